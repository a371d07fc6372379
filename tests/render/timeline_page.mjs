// Makes timeline pages, and reads them as a person would: by their text and their pixels.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";

import { build } from "../browser/browser.mjs";

/** @import { Page, Visit } from "../browser/browser.mjs" */

export const folder = path.join(build, "pages/timeline");
mkdirSync(folder, { recursive: true });

export const colours = { upload: "#4a94fa", kernel: "#1fb286", download: "#f5a524", mark: "#f0383f" };

/**
 * @param {string} trace
 * @param {string} name
 */
export function pageOf(trace, name) {
  const page = path.join(folder, `${name}.html`);
  execFileSync(path.join(build, "bin/streamscope"), ["show", trace, "--html", page]);
  return page;
}

/**
 * The page of one of write_sample_trace.cpp's traces.
 * @param {string} name Each test file has its own, since they run side by side.
 */
export function samplePage(name, sample = "") {
  const trace = path.join(folder, `${name}.json`);
  execFileSync(path.join(build, "test-bin/write_sample_trace"), [trace, sample]);
  const page = pageOf(trace, name);
  rmSync(trace);
  return page;
}

/** @param {Page} page */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function textOf(page, selector) {
  await drawn(page);
  return page.locator(selector).innerText();
}

/**
 * The times on show, in milliseconds.
 * @param {Page} page
 */
export async function shown(page) {
  /** @type {Record<string, number>} */
  const units = { s: 1e3, ms: 1, µs: 1e-3, ns: 1e-6 };
  const times = (await textOf(page, "#shown")).matchAll(/([\d.]+) (s|ms|µs|ns)/g);
  const [start, end] = [...times].map(([, number, unit]) => Number(number) * units[unit]);
  return { start, end, length: end - start };
}

/**
 * The pixels of the canvas that have exactly this colour: how many, and the window's coordinates of
 * the first of them that begins a run of `run`.
 * @param {Page} page
 * @param {string} colour
 */
export async function pixelsOf(page, colour, run = 12) {
  await drawn(page);
  return page.locator("#canvas").evaluate(
    (/** @type {HTMLCanvasElement} */ canvas, { colour, run }) => {
      const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      const pixels = new DataView(image?.data.buffer ?? new ArrayBuffer(0));
      const wanted = parseInt(`${colour.slice(1)}ff`, 16);
      const box = canvas.getBoundingClientRect();
      const found = { count: 0, x: NaN, y: NaN };
      for (let i = 0, length = 0; i < pixels.byteLength / 4; i++) {
        length = pixels.getUint32(4 * i) === wanted ? length + 1 : 0;
        if (length) found.count++;
        if (length !== run || !isNaN(found.x)) continue;
        found.x = box.left + (i % canvas.width) - run / 2;
        found.y = box.top + Math.floor(i / canvas.width) + 5;
      }
      return found;
    },
    { colour, run },
  );
}

/**
 * Presses the button of this name in the reader's own way.
 * @param {Visit} tab
 * @param {string | RegExp} name
 */
export const press = (tab, name) => tab.activate(tab.page.getByRole("button", { name, exact: true }));

/**
 * Fails unless the whole of an element is in the window.
 * @param {Page} page
 * @param {string} selector
 */
export async function assertInView(page, selector) {
  await drawn(page);
  const [box, size] = [await page.locator(selector).boundingBox(), page.viewportSize()];
  assert.ok(box && size, `${selector} is hidden`);
  const fits = box.x >= 0 && box.y >= -1 && box.x + box.width <= size.width && box.y + box.height <= size.height + 1;
  assert.ok(fits, `${selector} is at ${JSON.stringify(box)}`);
}
