// Draws the view on the canvas.

import { dimmedAlpha, Strips } from "./strip.mjs";
import { formatTime, part, shorten } from "./text.mjs";
import { axisHeight, rightMargin } from "./view.mjs";

/** @import { Lane } from "./lanes.mjs" */
/** @import { Geometry, View } from "./view.mjs" */

const mostArrows = 500;
const mostBarsWithArrows = 20000;
/** A red that stands out on both light and dark. */
const markColour = "#f0383f";

/** One picture. */
export class Picture {
  /** @type {string[]} What a reader must know to trust it. */
  remarks = [];

  /**
   * @param {ShadowRoot} root
   * @param {View} view
   * @param {number} hovered
   */
  constructor(root, view, hovered) {
    const canvas = /** @type {HTMLCanvasElement} */ (part(root, "canvas"));
    const style = getComputedStyle(canvas);
    this.view = view;
    this.hovered = hovered;
    this.theme = { text: style.color, muted: style.caretColor, line: style.borderTopColor, accent: style.accentColor };
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Geometry} */
    this.place = view.geometry();
    const [width, height] = [view.scroller.clientWidth, this.place.height];
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11.5px ${style.fontFamily}`;
    this.pen.textBaseline = "middle";
    this.firstRow = Math.max(this.place.row(axisHeight), 0);
    this.rows = view.rows.slice(this.firstRow, this.place.row(height) + 1);
  }

  draw() {
    const { pen, place, view } = this;
    this.#drawAxis();
    this.#clip(0);
    pen.fillStyle = this.theme.muted;
    if (!view.rows.length) pen.fillText("No CUDA activity", place.left + place.width / 2, place.middle(0));
    pen.textAlign = "right";
    this.rows.forEach((row, i) => {
      this.#write(row.label, place.left - 8, place.middle(this.firstRow + i), place.left - 12);
    });
    this.#clip(place.left - 6);
    this.#drawBars();
    this.#drawArrows();
    const [first, second, other] = view.currentCase;
    this.#frame(other, this.theme.text, 1.5, [4, 3]);
    this.#frame(first, this.theme.text, 3);
    this.#frame(second, this.theme.text, 3);
    this.#frame(this.hovered, this.theme.text, 1);
    this.#frame(view.selected, this.theme.accent, 2.5);
    if (this.rows.length < view.rows.length) {
      this.remarks.push(`Rows ${this.firstRow + 1} to ${this.firstRow + this.rows.length} of ${view.rows.length}.`);
    }
  }

  /** @param {number} left */
  #clip(left) {
    this.pen.beginPath();
    this.pen.rect(left, axisHeight - 2, this.place.right + rightMargin - left, this.place.height);
    this.pen.clip();
  }

  /**
   * Writes as much of `text` as fits in `width`.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  #write(text, x, y, width) {
    let shown = shorten(text, Math.ceil(width / 3));
    for (let wanted; shown.length > 4 && (wanted = this.pen.measureText(shown).width) > width; ) {
      shown = shorten(text, Math.max(Math.floor((shown.length * width) / wanted), 4));
    }
    if (shown.length > 4 || shown === text) this.pen.fillText(shown, x, y, width);
  }

  #drawAxis() {
    const { pen, place, view } = this;
    const room = pen.measureText(formatTime(view.end, view.end, view.length / 10)).width + 24;
    const rough = Math.max(Math.min(room * place.timePerPixel, view.length / 2), 1);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
    pen.textAlign = "center";
    for (let tick = Math.ceil(view.start / step); tick * step <= view.end; tick++) {
      const x = Math.round(place.x(tick * step));
      const label = tick ? formatTime(tick * step, view.end, step) : "0";
      pen.fillStyle = this.theme.line;
      pen.fillRect(x, axisHeight - 5, 0.5, place.height);
      pen.fillStyle = this.theme.muted;
      if (x + pen.measureText(label).width / 2 < place.right + rightMargin) pen.fillText(label, x, 13);
    }
  }

  #drawBars() {
    const { pen, place, view } = this;
    const strips = new Strips(view, place, markColour);
    pen.textAlign = "left";
    this.rows.forEach((row, i) => {
      const top = place.middle(this.firstRow + i) - place.barHeight / 2;
      const lanes = row.lanes(view.marks);
      const wide = strips.paintRow(lanes, top);
      for (let j = lanes.length - 1; j >= 0; j--) this.#drawWide(lanes[j], wide[j], top);
    });
    const sheet = new OffscreenCanvas(strips.image.width, strips.image.height);
    sheet.getContext("2d")?.putImageData(strips.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(sheet, place.left, 0);
    if (strips.paleColumns > place.width / 10) {
      this.remarks.push("Where bars are too short to draw, the solid height is the share of the time that they fill.");
    }
  }

  /**
   * Where a bar begins on the canvas, and its width there.
   * @param {number} bar
   */
  #extent(bar, from = this.view.start) {
    const { place, view } = this;
    const left = place.x(Math.max(view.bars.starts[bar], from));
    return [left, Math.min(place.x(view.bars.ends[bar]), place.right) - left];
  }

  /**
   * @param {Lane} lane
   * @param {number[]} wide
   * @param {number} top
   */
  #drawWide(lane, wide, top) {
    const { pen, place, view } = this;
    const isDimmed = view.marks && !lane.marked;
    // Where threads share a row, each bar shows only from the end of the one before.
    const extents = wide.map((bar, i) => this.#extent(bar, i ? view.bars.ends[wide[i - 1]] : view.start));
    pen.globalAlpha = isDimmed ? dimmedAlpha : 1;
    pen.fillStyle = lane.look.colour;
    for (const [left, width] of extents) pen.fillRect(left, top, width > 6 ? width - 1 : width, place.barHeight);
    pen.globalAlpha = 1;
    pen.fillStyle = markColour;
    if (lane.marked) for (const [left, width] of extents) pen.fillRect(left, top + place.barHeight, width, 2);
    const isOpaque = !isDimmed && lane.look.colour.length === "#rrggbb".length;
    pen.fillStyle = isOpaque ? "#0d1117" : this.theme.text;
    extents.forEach(([left, width], i) => {
      // A range is nothing but its name, which may therefore run on into the gap behind it.
      const next = lane.look.isRange ? lane.starts[lane.countBefore(view.bars.ends[wide[i]])] : 0;
      const room = lane.look.isRange ? Math.min(place.x(next ?? Infinity), place.right + rightMargin) - left : width;
      if (room > 36) this.#write(view.bars.kind(wide[i]).name, left + 4, top + place.barHeight / 2 + 0.5, room - 8);
    });
  }

  /**
   * @param {number} bar
   * @param {string} colour
   * @param {number} thickness
   * @param {number[]} dashes
   */
  #frame(bar, colour, thickness, dashes = []) {
    const { pen, place, view } = this;
    if (!(view.rowOf[bar] >= 0)) return;
    const [left, width] = this.#extent(bar);
    if (width < 0) return;
    const top = place.middle(view.rowOf[bar]) - place.barHeight / 2;
    const out = thickness / 2;
    pen.strokeStyle = colour;
    pen.lineWidth = thickness;
    pen.setLineDash(dashes);
    pen.strokeRect(left - out, top - out, Math.max(width, 1) + thickness, place.barHeight + thickness);
  }

  /** The bars on show that the reader asked to see arrows to, or null if they are too many. */
  #waiters() {
    const { view } = this;
    const found = [];
    for (const lane of this.rows.flatMap((row) => row.lanes(view.marks))) {
      if (!view.choices.arrows && !(lane.marked && view.marks === view.bars.critical)) continue;
      const first = Math.max(lane.countBefore(view.start) - 1, 0);
      const members = lane.members.subarray(first, lane.countBefore(view.end));
      if (found.length + members.length > mostBarsWithArrows) return null;
      found.push(...members);
    }
    const waiters = found.filter((bar) => this.#hasArrow(bar));
    return waiters.length <= mostArrows ? waiters : null;
  }

  /**
   * Within a row, an arrow would only say that one bar follows the last.
   * @param {number} bar
   */
  #hasArrow(bar) {
    const from = this.view.rowOf[this.view.bars.blockers[bar]];
    return from >= 0 && from !== this.view.rowOf[bar];
  }

  #drawArrows() {
    const { pen, place, view } = this;
    const { starts, ends, blockers } = view.bars;
    const waiters = this.#waiters();
    if (!waiters) this.remarks.push("Zoom in to see the arrows.");
    pen.strokeStyle = pen.fillStyle = this.theme.text;
    for (const bar of [view.selected, this.hovered].filter((each) => this.#hasArrow(each)).concat(waiters ?? [])) {
      // Work waits before its start, and a call before its end.
      const freed = view.bars.kind(bar).engine ? starts[bar] : ends[bar];
      const [x0, y0] = [place.x(Math.min(ends[blockers[bar]], freed)), place.middle(view.rowOf[blockers[bar]])];
      const [x1, y1] = [place.x(freed), place.middle(view.rowOf[bar])];
      pen.beginPath();
      pen.moveTo(x0 - 2, y0);
      pen.bezierCurveTo(x0 + 12, y0, x1 - 22, y1, x1 - 4, y1);
      pen.stroke();
      pen.beginPath();
      pen.arc(x0 - 2, y0, 2, 0, 2 * Math.PI);
      pen.moveTo(x1 + 1, y1);
      pen.lineTo(x1 - 5, y1 - 3.5);
      pen.lineTo(x1 - 5, y1 + 3.5);
      pen.fill();
    }
  }
}
