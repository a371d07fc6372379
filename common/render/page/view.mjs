// What is on show, and where on the canvas. Input changes it, and draw.mjs draws it.

import { Bars } from "./bars.mjs";
import { arrange } from "./rows.mjs";

/** @import { PageData } from "./bars.mjs" */
/** @import { Row } from "./rows.mjs" */

export const axisHeight = 26;
export const rightMargin = 12;
const shortestView = 100;

export class View {
  choices = { engines: false, threads: false, arrows: false, path: false };
  start = 0;
  end = 1;
  /** @type {Row[]} */
  rows = [];
  /** By bar: its row, or -1. */
  rowOf = new Int32Array();
  #labelWidth = 0;
  selected = -1;
  /** @type {{x: number, y: number} | null} Where the mouse is, in the window. */
  mouse = null;
  /** @type {Uint8Array | null} By bar: whether it is the picked finding's. */
  findingMarks = null;
  /** @type {number[]} The bars of the case on show, as in Finding.cases. */
  currentCase = [];

  /**
   * @param {PageData} data
   * @param {HTMLElement} scroller
   * @param {() => void} changed Asks for a new picture.
   */
  constructor(data, scroller, changed) {
    this.bars = new Bars(data);
    this.scroller = scroller;
    this.changed = changed;
    this.rearrange();
    this.fit();
  }

  /** @param {PageData} data */
  replace(data) {
    const wasWhole = this.length >= this.span;
    this.bars = new Bars(data);
    this.selected = -1;
    this.rearrange();
    this.showTimes(this.start, wasWhole ? this.span : this.length);
  }

  rearrange() {
    this.rows = arrange(this.bars, this.choices);
    this.rowOf = new Int32Array(this.bars.count).fill(-1);
    this.rows.forEach((row, i) => row.members.forEach((bar) => (this.rowOf[bar] = i)));
    if (this.rowOf[this.selected] < 0) this.selected = -1;
    this.#labelWidth = Math.min(this.rows.reduce((most, row) => Math.max(most, 7 * row.label.length), 150), 260);
  }

  get span() {
    return Math.max(this.bars.data.span, 1);
  }

  get length() {
    return this.end - this.start;
  }

  /** By bar: whether it stands out. Null if none is dimmed. */
  get marks() {
    return this.findingMarks ?? (this.choices.path ? this.bars.critical : null);
  }

  get pitch() {
    return this.rows.length > 16 ? 18 : 26;
  }

  /** Of all the rows and the axis. The canvas is only as tall as the scroller. */
  get fullHeight() {
    return axisHeight + Math.max(this.rows.length, 1) * this.pitch + 6;
  }

  /** The mapping between the view and the canvas's pixels, as it is now. */
  geometry() {
    const { start, pitch } = this;
    const { clientWidth, clientHeight, scrollTop } = this.scroller;
    const left = Math.round(Math.min(this.#labelWidth, clientWidth / 3.6));
    const width = Math.max(clientWidth - left - rightMargin, 1);
    const timePerPixel = this.length / width;
    const top = axisHeight - Math.round(scrollTop);
    return {
      left,
      width,
      right: left + width,
      height: clientHeight,
      timePerPixel,
      barHeight: pitch - (pitch > 20 ? 6 : 4),
      x: (/** @type {number} */ time) => left + (time - start) / timePerPixel,
      time: (/** @type {number} */ x) => start + (x - left) * timePerPixel,
      middle: (/** @type {number} */ row) => top + (row + 0.5) * pitch,
      row: (/** @type {number} */ y) => Math.floor((y - top) / pitch),
    };
  }

  /**
   * Shows as much of these times as the run has.
   * @param {number} start
   * @param {number} length
   */
  showTimes(start, length) {
    const shown = Math.min(Math.max(length, shortestView), this.span);
    this.start = Math.min(Math.max(start, 0), this.span - shown);
    this.end = shown === this.span ? shown : this.start + shown;
    this.changed();
  }

  fit() {
    this.showTimes(0, this.span);
  }

  /**
   * Multiplies the time on show by `factor`, keeping `anchor` where it is.
   * @param {number} factor
   */
  zoom(factor, anchor = this.#focus()) {
    const next = Math.max(this.length * factor, shortestView);
    this.showTimes(anchor - ((anchor - this.start) * next) / this.length, next);
  }

  /** The middle of the selected bar, if that is on show, or else of the view. */
  #focus() {
    const middle = (this.bars.starts[this.selected] + this.bars.ends[this.selected]) / 2;
    return middle >= this.start && middle <= this.end ? middle : this.start + this.length / 2;
  }

  /** @param {number} share Of the time on show. */
  pan(share) {
    this.showTimes(this.start + share * this.length, this.length);
  }

  /**
   * Fills the view with these bars, and a little of what is around them.
   * @param {number[]} some
   * @param {number} context How many times their length to show on each side, if they are short.
   */
  zoomTo(some, context = 0) {
    const start = Math.min(...some.map((bar) => this.bars.starts[bar]));
    const end = Math.max(...some.map((bar) => this.bars.ends[bar]));
    const margin = Math.max((end - start) / 4, Math.min(context * (end - start), this.span / 50)) || this.span / 50;
    this.showTimes(start - margin, end - start + 2 * margin);
    for (const bar of [...some].reverse()) this.#scrollTo(bar);
  }

  /**
   * Selects a bar, or none, and moves only if it is out of view.
   * @param {number} bar
   */
  select(bar) {
    this.selected = bar;
    this.changed();
    if (bar < 0) return;
    if (this.bars.ends[bar] < this.start || this.bars.starts[bar] > this.end) {
      this.showTimes(this.bars.starts[bar] - this.length / 2, this.length);
    }
    this.#scrollTo(bar);
  }

  /** @param {number} bar */
  #scrollTo(bar) {
    const place = this.geometry();
    const y = place.middle(this.rowOf[bar]);
    this.scroller.scrollTop += Math.min(y - this.pitch - axisHeight, 0) || Math.max(y + this.pitch - place.height, 0);
  }

  /**
   * The bar of a row that is nearest to `time`, or -1 if none is within `reach`. Of those that are
   * as near, give or take two pixels, the shortest wins: it is the hardest to hit.
   * @param {number} row
   * @param {number} time
   * @param {number} reach
   */
  barNear(row, time, reach) {
    const { starts, ends } = this.bars;
    const slack = 2 * this.geometry().timePerPixel;
    /** @param {number} bar */
    const distance = (bar) =>
      Math.max(starts[bar] - time, time - ends[bar], 0) - (ends[bar] - starts[bar] < 2 * slack ? slack : 0);
    const candidates = (this.rows[row]?.lanes(this.marks) ?? []).flatMap((lane) => {
      const count = lane.countBefore(time);
      return [lane.members[count - 1], lane.holders[count - 1], lane.members[count]];
    });
    return (
      candidates
        .filter((bar) => distance(bar) <= reach)
        .sort((a, b) => distance(a) - distance(b) || ends[a] - starts[a] - (ends[b] - starts[b]))[0] ?? -1
    );
  }

  /**
   * The bar at a point of the window, or within `reach` pixels of it, or else -1.
   * @param {{x: number, y: number}} point
   */
  barAt(point, reach = 1) {
    const box = this.scroller.getBoundingClientRect();
    const [x, y] = [point.x - box.left, point.y - box.top];
    const place = this.geometry();
    if (y < axisHeight || y > place.height || x < place.left - 2) return -1;
    return this.barNear(place.row(y), place.time(x), reach * place.timePerPixel);
  }
}

/** @typedef {ReturnType<View["geometry"]>} Geometry */
