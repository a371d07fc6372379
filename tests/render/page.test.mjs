// The timeline page tells the truth about awkward traces, and can be a part of another page.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { build, repository, visit } from "../browser/browser.mjs";
import { assertInView, colours, drawn, folder, pageOf, pixelsOf, press, samplePage, shown, textOf } from "./timeline_page.mjs";

/** @import { Page } from "../browser/browser.mjs" */

const sample = samplePage("small");
const sparse = samplePage("sparse", "sparse");
const threads = samplePage("threads", "threads");

/**
 * The texts of the next picture, with the colour of each.
 * @param {Page} page
 * @returns {Promise<Record<string, string>>}
 */
function canvasTexts(page) {
  return page.locator("#canvas").evaluate(async (/** @type {HTMLCanvasElement} */ canvas) => {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Record<string, string>} */
    const texts = {};
    pen.fillText = (text) => void (texts[text] = pen.globalAlpha === 1 ? String(pen.fillStyle) : "faded");
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
    await new Promise((done) => requestAnimationFrame(done));
    Reflect.deleteProperty(pen, "fillText");
    return texts;
  });
}

/**
 * @param {Page} page
 * @param {...string} keys
 */
async function typeOnCanvas(page, ...keys) {
  for (const key of keys) await page.locator("#canvas").press(key);
}

test("a lesson's variants have their names", () =>
  visit(pageOf(path.join(repository, "docs/results/gpu/06_copy_compute_overlap/trace.json"), "variants"), {}, async ({ page }) => {
    const texts = await canvasTexts(page);
    for (const name of ["pinned, 20 streams", "pageable, 1 stream"]) assert.ok(name in texts, name);
  }));

test("names stay text, and the source is named", () =>
  visit(sample, {}, async ({ page }) => {
    assert.equal(await textOf(page, "#source"), "simulated, profile reference");
    await typeOnCanvas(page, ...Array(6).fill("ArrowDown"), "ArrowRight");
    assert.match(await textOf(page, "#bar-text"), /^<\/script><img src=x>/);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("a sync says what it waited for", () =>
  visit(sample, {}, async ({ page }) => {
    await typeOnCanvas(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight");
    assert.match(await textOf(page, "#bar-text"), /^cudaDeviceSynchronize\n[^]*Waited for second in stream 2/);
  }));

test("a first launch does not call other work its kernel", () =>
  visit(pageOf(path.join(repository, "tests/recorded/first_launch.json"), "first-launch"), {}, async (tab) => {
    await press(tab, /lazy-load/);
    const { x, y } = await pixelsOf(tab.page, colours.kernel);
    await tab.page.mouse.move(x, y);
    assert.match(await textOf(tab.page, "#tooltip"), /Waited for .*: this kernel had to be loaded, and loading waits/);
  }));

test("engines, dependencies and the critical path", () =>
  visit(sample, { scheme: "dark" }, async (tab) => {
    const { page } = tab;
    const picture = () => drawn(page).then(() => page.locator("#canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL()));
    const plain = await picture();
    await press(tab, "Dependencies");
    assert.notEqual(await picture(), plain);
    await press(tab, "Dependencies");
    assert.equal(await picture(), plain);

    const downloads = (await pixelsOf(page, colours.download)).count;
    await press(tab, "Critical path");
    assert.ok(Math.abs((await pixelsOf(page, colours.download)).count / downloads - 1 / 3) < 0.1);
    assert.equal((await canvasTexts(page)).cudaDeviceSynchronize, "#f0f6fc", "a dimmed label");
    await press(tab, "Engines");
    const texts = await canvasTexts(page);
    assert.ok("multiprocessors" in texts && "download engine" in texts && !("stream 1" in texts));
  }));

test("the wheel zooms around the mouse, and the tooltip keeps up", () =>
  visit(sample, {}, async ({ page }) => {
    const { x, y } = await pixelsOf(page, colours.kernel);
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -600);
    assert.match(await textOf(page, "#tooltip"), /^first\n/);
    for (let i = 0; i < 10; i++) await page.keyboard.press("ArrowRight");
    await page.locator("#tooltip").waitFor({ state: "hidden" });
    await page.keyboard.press("0");
    await page.mouse.dblclick(x, y);
    assert.ok(Math.abs((await shown(page)).length - 1.5 * 2.99) < 0.01);
  }));

test("100,000 kernels that take turns", () =>
  visit(sparse, {}, async (tab) => {
    const { page } = tab;
    // Together the eight streams are as solid as one row that is busy for 41 of every 45 µs.
    const oneRow = 1052 * 20 * (41 / 45);
    const solid = (await pixelsOf(page, colours.kernel)).count;
    assert.ok(Math.abs(solid / oneRow - 1) < 0.15, `${solid} solid pixels`);
    assert.match(await textOf(page, "#remarks"), /share of the time/);
    await tab.screenshot("timeline-sparse");

    await press(tab, /host-sync/);
    await press(tab, "Previous case");
    assert.match(await textOf(page, "#case-text"), /^Case [\d,]+ of 99,999: cudaDeviceSynchronize; dashed, [^.]*\.$/);
    await press(tab, "Fit");
    // A line two pixels high, but for where the current case's frame covers it.
    const marked = (await pixelsOf(page, colours.mark)).count;
    assert.ok(marked >= 2 * (1052 - 8), `${marked} pixels are marked`);
    await page.keyboard.press("Escape");

    await typeOnCanvas(page, "+", "+", "+", ...Array(20).fill("ArrowRight"), "ArrowDown", "ArrowDown");
    const times = /41\.0 µs, from (\d\.\d{7}) s to \d\.\d{7} s/;
    const first = Number((await textOf(page, "#bar-text")).match(times)?.[1]);
    await typeOnCanvas(page, "ArrowRight", "Enter");
    const second = Number((await textOf(page, "#bar-text")).match(times)?.[1]);
    assert.equal(Math.round((second - first) * 1e6), 8 * 45);

    assert.equal((await page.locator("#bar-name").textContent())?.length, 3007);
    await page.setViewportSize({ width: 390, height: 500 });
    const { x, y } = await pixelsOf(page, colours.kernel);
    await page.mouse.move(x + 100, y);
    await assertInView(page, "#tooltip");
  }));

test("many threads leave the streams in view, and a gap is not called clean", () =>
  visit(threads, { width: 390 }, async (tab) => {
    const { page } = tab;
    await tab.screenshot("timeline-threads");
    const texts = await canvasTexts(page);
    assert.ok("64 threads" in texts && "stream 2" in texts);
    assert.equal(await textOf(page, "#findings-heading"), "No findings in what could be checked");
    assert.match(await textOf(page, "#limits"), /Incomplete: 312 records were dropped[^]*own reads and writes/);
    await press(tab, "All host rows");
    assert.match(await textOf(page, "#remarks"), /Rows 1 to \d+ of 66/);
  }));

test("several timelines share a page, follow its theme and take new data", async () => {
  /** @param {string} page */
  const dataOf = (page) => readFileSync(page, "utf8").match(/application\/json">(.*)<\/script>/)?.[1];
  const host = path.join(folder, "host.html");
  writeFileSync(
    host,
    `<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Host</title>
    <style>body { color: red; text-align: right; height: 300vh } canvas { display: none }</style>
    <div id="one"></div><div id="two"></div><button id="fit">Mine</button>
    <script>const before = Object.keys(window);</script>
    <script src="${path.join(build, "common/render/timeline.js")}"></script>
    <script>
      const [small, other] = [${dataOf(sample)}, ${dataOf(threads)}];
      const mounted = [one, two].map((element) => mountTimeline(element, small, {compact: true}));
    </script>`,
  );
  await visit(host, {}, async (tab) => {
    const { page } = tab;
    assert.deepEqual(await page.evaluate("Object.keys(window).filter((key) => !before.includes(key))"), ["mountTimeline"]);
    assert.equal(await page.getByRole("heading", { level: 1 }).count(), 0);
    await page.locator("#one #canvas").press("+");
    assert.notEqual(await textOf(page, "#one #shown"), await textOf(page, "#two #shown"));
    await page.evaluate("mounted[1].update(other)");
    assert.match(await textOf(page, "#two #shown"), /to 3\.300 ms/);
    assert.match(await textOf(page, "#one #summary"), /^12 operations/);

    await page.locator("#one #canvas").hover();
    await page.mouse.wheel(0, 100);
    await page.waitForFunction(() => scrollY > 0);
    await page.locator("#two").evaluate((element) => element.remove());
    const picture = () => page.locator("#canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL());
    const before = await picture();
    await page.evaluate(() => (document.documentElement.style.colorScheme = "dark"));
    for (let frames = 0; (await picture()) === before; frames++) {
      assert.ok(frames < 50, "not drawn again");
      await drawn(page);
    }
    assert.equal((await canvasTexts(page)).host, "#9ba5b0");
  });
});
