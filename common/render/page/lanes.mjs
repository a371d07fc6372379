// Answers questions about a row's times by binary search, so that drawing costs the same for a
// million bars as for a thousand.

/** @import { Bars } from "./bars.mjs" */

/** The bars of one row that are drawn alike, by start time. They may overlap. */
export class Lane {
  /**
   * @param {Bars} bars
   * @param {number[]} members
   * @param {boolean} marked
   */
  constructor(bars, members, marked) {
    this.look = bars.data.looks[bars.kind(members[0]).look];
    this.marked = marked;
    this.members = Int32Array.from(members);
    this.starts = new Float64Array(members.length);
    /** Of the members up to each: the one that ends last, its end, and the time that they cover. */
    this.holders = new Int32Array(members.length);
    this.reaches = new Float64Array(members.length);
    this.covered = new Float64Array(members.length);
    for (let i = 0, holder = members[0], reach = -Infinity, covered = 0; i < members.length; i++) {
      const bar = members[i];
      if (bars.ends[bar] >= reach) {
        covered += bars.ends[bar] - Math.max(bars.starts[bar], reach);
        reach = bars.ends[bar];
        holder = bar;
      }
      this.starts[i] = bars.starts[bar];
      this.holders[i] = holder;
      this.reaches[i] = reach;
      this.covered[i] = covered;
    }
  }

  /**
   * How many members start before `time`. At least `known` do.
   * @param {number} time
   */
  countBefore(time, known = 0) {
    const starts = this.starts;
    let low = known;
    let stride = 1;
    for (; low + stride <= starts.length && starts[low + stride - 1] < time; stride *= 2) low += stride;
    for (let high = Math.min(low + stride - 1, starts.length); low < high; ) {
      const middle = (low + high) >> 1;
      if (starts[middle] < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * For how long before `time` any member ran.
   * @param {number} time
   * @param {number} count countBefore(time)
   */
  busyUntil(time, count) {
    return count ? this.covered[count - 1] - Math.max(this.reaches[count - 1] - time, 0) : 0;
  }
}

/**
 * A lane for each look, those of marked bars first.
 * @param {Bars} bars
 * @param {Int32Array} members
 * @param {Uint8Array | null} marks
 */
export function makeLanes(bars, members, marks) {
  const looks = bars.data.looks.length;
  /** @type {number[][]} */
  const groups = Array.from({ length: 2 * looks }, () => []);
  for (const bar of members) groups[(marks?.[bar] ? 0 : looks) + bars.kind(bar).look].push(bar);
  return groups.flatMap((group, i) => (group.length ? [new Lane(bars, group, i < looks)] : []));
}
