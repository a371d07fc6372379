// The timeline's data. A bar is a number, and its facts are in columns: there may be millions.

/**
 * As src/page_data.cpp writes it. Times are in nanoseconds, and the bar -1 is none.
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} source
 * @property {string} summary
 * @property {boolean} complete
 * @property {number} span
 * @property {string[]} gaps
 * @property {string[]} unchecked
 * @property {Look[]} looks
 * @property {{look: number, name: string, details: string, engine: string}[]} kinds
 * @property {DataRow[]} rows
 * @property {number[]} steps By bar: from the previous bar's start to its own.
 * @property {number[]} lengths
 * @property {number[]} barKinds
 * @property {number[]} arrows In threes: a bar, the bar that waited for it, and the reason.
 * @property {string[]} reasons
 * @property {number[]} criticalPath
 * @property {Finding[]} findings
 */

/** @typedef {{name: string, colour: string, waits?: boolean, isRange?: boolean}} Look */

/**
 * @typedef {object} DataRow
 * @property {string} label
 * @property {"ranges" | "thread" | "accesses" | "device"} role
 * @property {number} depth How deep its ranges are nested.
 * @property {number} first Its first bar.
 * @property {number} end One past its last.
 */

/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {string} severity
 * @property {string} message
 * @property {string} fix
 * @property {string} lesson
 * @property {string} cost
 * @property {number} count
 * @property {number[]} cases In threes: two bars at fault, and the one that they met.
 */

export class Bars {
  /** @param {PageData} data */
  constructor(data) {
    const count = data.steps.length;
    this.data = data;
    this.count = count;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    for (let bar = 0, time = 0; bar < count; bar++) {
      this.starts[bar] = time += data.steps[bar];
      this.ends[bar] = time + data.lengths[bar];
    }
    /** What each bar waited for. */
    this.blockers = new Int32Array(count).fill(-1);
    this.reasons = new Int8Array(count).fill(-1);
    for (let i = 0; i < data.arrows.length; i += 3) {
      const waiter = data.arrows[i + 1];
      if (waiter < 0) continue;
      this.blockers[waiter] = data.arrows[i];
      this.reasons[waiter] = data.arrows[i + 2];
    }
    this.critical = this.flags(data.criticalPath);
  }

  /**
   * By bar: 1 if it is among these.
   * @param {number[]} some
   */
  flags(some) {
    const flags = new Uint8Array(this.count);
    for (const bar of some) if (bar >= 0) flags[bar] = 1;
    return flags;
  }

  /** @param {number} bar */
  kind(bar) {
    return this.data.kinds[this.data.barKinds[bar]];
  }

  /**
   * The label of its stream or thread.
   * @param {number} bar
   */
  home(bar) {
    return this.data.rows.find((row) => bar < row.end)?.label ?? "";
  }
}
