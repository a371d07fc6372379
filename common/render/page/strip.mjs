// Paints the bars that are too short to draw one by one. Each column of pixels is pale where it
// holds any work, and solid to the share of its time that the work fills.

/** @import { Lane } from "./lanes.mjs" */
/** @import { Geometry, View } from "./view.mjs" */

/** In pixels: the narrowest bar that is drawn by itself, and the room around one that is alone. */
const narrowest = 3;

export const dimmedAlpha = 0.25;

/**
 * A CSS colour, "#rrggbb" or "#rrggbbaa", as a pixel of an image.
 * @param {string} colour
 * @param {number} alpha
 */
function pixelOf(colour, alpha) {
  const [red, green, blue, own] = [1, 3, 5, 7].map((at) => parseInt(`${colour}ff`.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(red, green, blue, own * alpha).buffer)[0];
}

export class Strips {
  /** How many columns are mostly pale. */
  paleColumns = 0;

  /**
   * @param {View} view
   * @param {Geometry} place
   * @param {string} markColour
   */
  constructor(view, place, markColour) {
    this.view = view;
    this.place = place;
    this.mark = pixelOf(markColour, 1);
    this.image = new ImageData(place.width, Math.max(place.height, 1));
    this.pixels = new Uint32Array(this.image.data.buffer);
    /** By column: the share that a lane fills, or -1; and how much of the row is solid so far. */
    this.shares = new Float32Array(place.width);
    this.solid = new Float32Array(place.width);
  }

  /**
   * Paints a row's short bars, and returns each lane's other bars.
   * @param {Lane[]} lanes
   * @param {number} top
   */
  paintRow(lanes, top) {
    this.solid.fill(-1);
    return lanes.map((lane) => {
      const wide = this.#measure(lane);
      this.#paint(lane, top);
      return wide;
    });
  }

  /** @param {Lane} lane */
  #measure(lane) {
    const { starts, ends } = this.view.bars;
    const { width, timePerPixel } = this.place;
    /** @type {number[]} */
    const wide = [];
    let from = this.view.start;
    let before = lane.countBefore(from);
    for (let column = 0; column < width; column++) {
      // The last column also takes what starts at the very end.
      const to = this.view.start + (column + (column === width - 1 ? 1.001 : 1)) * timePerPixel;
      const count = lane.countBefore(to, before);
      let share = -1;
      if (count > before || (count && lane.reaches[count - 1] > from)) {
        const holder = lane.holders[count - 1];
        const isWide = ends[holder] - starts[holder] >= narrowest * timePerPixel;
        if (isWide && holder !== wide[wide.length - 1]) wide.push(holder);
        if (!isWide || (starts[holder] >= from && count - before > 1)) {
          share = (lane.busyUntil(to, count) - lane.busyUntil(from, before)) / timePerPixel;
        }
      }
      this.shares[column] = share;
      from = to;
      before = count;
    }
    return wide;
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   */
  #paint(lane, top) {
    const { shares, solid } = this;
    const { width, barHeight } = this.place;
    const alpha = this.view.marks && !lane.marked ? dimmedAlpha : 1;
    const [full, pale] = [pixelOf(lane.look.colour, alpha), pixelOf(lane.look.colour, alpha / 5)];
    const bottom = top + barHeight;
    for (let first = 0; first < width; first++) {
      if (shares[first] < 0) continue;
      let end = first + 1;
      for (let next = end; next < Math.min(end + narrowest, width); next++) {
        if (shares[next] >= 0) end = next + 1;
      }
      // Work with nothing near it would be missed if it were pale.
      const isAlone = end - first <= narrowest;
      for (let column = first; column < end; column++) {
        if (shares[column] < 0) continue;
        if (solid[column] < 0) this.#fill(column, top, bottom, pale);
        const below = Math.max(solid[column], 0);
        solid[column] = Math.min(below + (isAlone ? 1 : shares[column]) * barHeight, barHeight);
        this.#fill(column, bottom - Math.max(Math.round(solid[column]), 1), bottom - Math.round(below), full);
        if (lane.marked) this.#fill(column, bottom, bottom + 2, this.mark);
        if (solid[column] < 0.75 * barHeight) this.paleColumns++;
      }
      first = end;
    }
  }

  /**
   * @param {number} column
   * @param {number} from
   * @param {number} to
   * @param {number} pixel
   */
  #fill(column, from, to, pixel) {
    const { width, height } = this.place;
    const pixels = this.pixels;
    const end = Math.min(to, height) * width;
    for (let at = Math.max(from, 0) * width + column; at < end; at += width) pixels[at] = pixel;
  }
}
