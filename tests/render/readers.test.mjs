// Each kind of reader can do everything on the timeline page.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { forEachReader, repository, visit } from "../browser/browser.mjs";
import { assertInView, colours, pageOf, pixelsOf, press, samplePage, shown, textOf } from "./timeline_page.mjs";

/** @import { Visit } from "../browser/browser.mjs" */

const sample = samplePage("readers");
const lesson = pageOf(path.join(repository, "docs/results/gpu/06_copy_compute_overlap/trace.json"), "lesson");

/** @param {Visit} tab */
async function selectFirstKernel(tab) {
  const { page } = tab;
  const { x, y } = await pixelsOf(page, colours.kernel);
  if (tab.reader.input === "mouse") return page.mouse.click(x, y);
  if (tab.reader.input === "touch") return page.touchscreen.tap(x, y);
  await tab.tabTo(page.locator("#canvas"));
  for (let row = 0; row < 4; row++) await page.keyboard.press("ArrowDown");
}

/**
 * Zooms in, and moves to later times.
 * @param {Visit} tab
 */
async function gestures(tab) {
  const { mouse, keyboard } = tab.page;
  const { x, y } = await pixelsOf(tab.page, colours.kernel);
  /** @param {number} further */
  const at = (further) => ({ x: x + further, y });
  return {
    mouse: {
      zoom: () => mouse.move(x + 130, y).then(() => mouse.wheel(0, -400)),
      move: () => mouse.down().then(() => mouse.move(x + 70, y, { steps: 3 })).then(() => mouse.up()),
    },
    keyboard: { zoom: () => keyboard.press("+"), move: () => keyboard.press("ArrowRight") },
    touch: {
      zoom: () => tab.swipe([at(100), at(40)], [at(160), at(220)]),
      move: () => tab.swipe([at(180), at(80)]),
    },
  }[tab.reader.input];
}

forEachReader((reader) => {
  test("zooms, moves and inspects bars", () =>
    visit(sample, reader, async (tab) => {
      const { page } = tab;
      const whole = await shown(page);
      const { zoom, move } = await gestures(tab);
      await zoom();
      const zoomed = await shown(page);
      assert.ok(zoomed.length < 0.51 * whole.length, `${zoomed.length} ms are on show`);
      await move();
      const moved = await shown(page);
      assert.ok(moved.start > zoomed.start + 0.1 && Math.abs(moved.length - zoomed.length) < 0.01);
      assert.ok(await page.locator("#bar").isHidden(), "a gesture selected a bar");
      await press(tab, "Fit");
      assert.deepEqual(await shown(page), whole);

      await selectFirstKernel(tab);
      assert.match(await textOf(page, "#bar-text"), /^first\n2\.99 ms, from 0\.010 ms to 3\.000 ms\nstream 1 · 1 block of 1 thread/);
      await press(tab, "Next bar");
      assert.match(await textOf(page, "#bar-text"), /^upload\n/);
      await press(tab, "What it waited for");
      assert.match(await textOf(page, "#bar-text"), /^second\n[^]*Waited for between in default stream: the default/);
      await tab.checkAccessibility();
      await tab.screenshot("timeline-bar");
      if (reader.input === "touch") await press(tab, "Deselect the bar");
      else await page.keyboard.press("Escape");
      await page.locator("#bar").waitFor({ state: "hidden" });
    }));

  test("steps through a finding's cases with its fix in view", () =>
    visit(lesson, reader, async (tab) => {
      const { page } = tab;
      const whole = await shown(page);
      await tab.screenshot("timeline-lesson");
      await press(tab, /pageable-copy 3 times, costs \d/);
      const named = await shown(page);
      assert.ok(named.length < whole.length / 3);
      assert.match(await textOf(page, "#case-text"), /^Case \d of 3, the one named below: cudaMemcpyAsync and/);
      await assertInView(page, "#canvas");
      await assertInView(page, "#picked .fix");
      assert.ok((await pixelsOf(page, colours.mark)).count > 0);
      await tab.checkAccessibility();
      await tab.screenshot("timeline-finding");

      await press(tab, "Next case");
      assert.match(await textOf(page, "#case-text"), /^Case \d of 3: /);
      assert.notDeepEqual(await shown(page), named);
      await press(tab, "Named case");
      assert.deepEqual(await shown(page), named);
      if (reader.input === "touch") await press(tab, "Clear the finding");
      else await page.keyboard.press("Escape");
      assert.equal((await pixelsOf(page, colours.mark)).count, 0);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }));
});

test("a tap brings the bar's details into view, below however many rows", () =>
  visit(lesson, { width: 390, input: "touch" }, async ({ page }) => {
    const { x, y } = await pixelsOf(page, colours.upload);
    await page.touchscreen.tap(x, y);
    await assertInView(page, "#bar");
  }));

test("a vertical swipe over the bars scrolls the page", () =>
  visit(sample, { width: 390, input: "touch" }, async (tab) => {
    const { y } = await pixelsOf(tab.page, colours.kernel);
    await tab.swipe([{ x: 250, y }, { x: 250, y: y - 150 }]);
    await tab.page.waitForFunction(() => scrollY > 20);
  }));
