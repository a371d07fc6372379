// Arranges the bars into the rows on show.

import { makeLanes } from "./lanes.mjs";

/** @import { Bars, DataRow } from "./bars.mjs" */
/** @import { Lane } from "./lanes.mjs" */

/** More host threads than this, or deeper ranges, would push the streams out of view. */
const mostThreads = 3;
const mostDepths = 3;
const mostRowsOfAnEngine = 32;

export class Row {
  /** @type {Lane[] | null} */
  #lanes = null;
  /** @type {Uint8Array | null} */
  #marks = null;

  /**
   * @param {Bars} bars
   * @param {string} label
   * @param {Int32Array} members In any order.
   */
  constructor(bars, label, members) {
    const starts = bars.starts;
    const isSorted = members.every((bar, i) => !i || starts[members[i - 1]] <= starts[bar]);
    this.bars = bars;
    this.label = label;
    this.members = isSorted ? members : members.sort((a, b) => starts[a] - starts[b] || a - b);
  }

  /** @param {Uint8Array | null} marks */
  lanes(marks) {
    if (!this.#lanes || marks !== this.#marks) this.#lanes = makeLanes(this.bars, this.members, marks);
    this.#marks = marks;
    return this.#lanes;
  }
}

/**
 * @param {Bars} bars
 * @param {string} label
 * @param {(row: DataRow) => boolean} wanted
 */
function joinRows(bars, label, wanted) {
  const members = [];
  for (const row of bars.data.rows.filter(wanted)) {
    for (let bar = row.first; bar < row.end; bar++) members.push(bar);
  }
  return new Row(bars, label, Int32Array.from(members));
}

/**
 * @param {Bars} bars
 * @param {DataRow[]} rows
 */
const asTheyAre = (bars, rows) =>
  rows.map(({ label, depth, first, end }) =>
    new Row(bars, depth ? "" : label, new Int32Array(end - first).map((_, i) => first + i)));

/**
 * @param {Bars} bars
 * @param {DataRow["role"]} role
 */
const rowsOf = (bars, role) => bars.data.rows.filter((row) => row.role === role);

/**
 * Whether there are host rows that only "All host rows" shows.
 * @param {Bars} bars
 */
export const foldsHost = (bars) =>
  rowsOf(bars, "thread").length > mostThreads || rowsOf(bars, "ranges").length > mostDepths;

/**
 * @param {Bars} bars
 * @param {boolean} all
 */
function hostRows(bars, all) {
  const [ranges, threads] = [rowsOf(bars, "ranges"), rowsOf(bars, "thread")];
  const rows = [];
  if (all || ranges.length <= mostDepths) {
    rows.push(...asTheyAre(bars, ranges));
  } else {
    for (let depth = 0; depth < mostDepths && ranges.some((row) => row.depth === depth); depth++) {
      rows.push(joinRows(bars, depth ? "" : "ranges", (row) => row.role === "ranges" && row.depth === depth));
    }
  }
  if (all || threads.length <= mostThreads) rows.push(...asTheyAre(bars, threads));
  else rows.push(joinRows(bars, `${threads.length} threads`, (row) => row.role === "thread"));
  return rows.concat(asTheyAre(bars, rowsOf(bars, "accesses")));
}

/**
 * Each engine's work, over as few rows as keep its bars from covering each other.
 * @param {Bars} bars
 */
function engineRows(bars) {
  /** @type {Map<string, number[][]>} */
  const engines = new Map();
  for (const bar of joinRows(bars, "", (row) => row.role === "device").members) {
    const { engine, look } = bars.kind(bar);
    const label = engine || bars.data.looks[look].name;
    const rows = engines.get(label) ?? [];
    engines.set(label, rows);
    const free = rows.find((row) => bars.ends[row[row.length - 1]] <= bars.starts[bar]);
    if (!free && rows.length < mostRowsOfAnEngine) rows.push([]);
    (free ?? rows[rows.length - 1]).push(bar);
  }
  return [...engines].flatMap(([label, rows]) =>
    rows.map((row, i) => {
      const later = i === mostRowsOfAnEngine - 1 ? "and the rest" : "";
      return new Row(bars, i ? later : label, Int32Array.from(row));
    }),
  );
}

/**
 * @param {Bars} bars
 * @param {{engines: boolean, threads: boolean}} choices
 */
export const arrange = (bars, { engines, threads }) =>
  hostRows(bars, threads).concat(engines ? engineRows(bars) : asTheyAre(bars, rowsOf(bars, "device")));
