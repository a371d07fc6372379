// A benchmark: drags the timeline of a million operations, and fails below 30 frames a second.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";

import { visit } from "../browser/browser.mjs";
import { press, samplePage, shown, textOf } from "./timeline_page.mjs";

/** @import { Page } from "../browser/browser.mjs" */

/**
 * Moves the pressed mouse in every frame. The best of three runs, since other work slows a machine.
 * @param {Page} page
 */
async function framesPerSecond(page) {
  const before = await shown(page);
  await page.mouse.move(900, 250);
  await page.mouse.down();
  const best = await page.locator("#canvas").evaluate(async (canvas) => {
    const frames = 60;
    const rates = [];
    for (let x = 900; rates.length < 3; ) {
      const start = performance.now();
      for (let frame = 0; frame < frames; frame++) {
        canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX: (x -= 2), clientY: 250 }));
        await new Promise((done) => requestAnimationFrame(done));
      }
      rates.push((1000 * frames) / (performance.now() - start));
    }
    return Math.max(...rates);
  });
  await page.mouse.up();
  assert.ok((await shown(page)).start > before.start, "the view did not move");
  return best;
}

test("a million operations pan at 30 frames a second", async () => {
  const file = samplePage("million", "million");
  const opened = performance.now();
  await visit(file, {}, async (tab) => {
    const { page } = tab;
    console.log(await textOf(page, "#summary"));
    console.log(`a page of ${statSync(file).size >> 20} MiB, open after ${((performance.now() - opened) / 1000).toFixed(1)} s`);
    const rates = [];
    for (const choice of ["Streams", /host-sync/, "Dependencies", "Engines"]) {
      await press(tab, choice);
      await page.evaluate(() => scrollTo(0, 0));
      for (const halvings of [1, 6, 9, 12]) {
        for (const key of `0${"+".repeat(halvings)}`) await page.keyboard.press(key);
        rates.push(await framesPerSecond(page));
        console.log(`${String(choice).padEnd(13)} 1/${String(2 ** halvings).padEnd(4)} of the run: ${rates.at(-1)?.toFixed(0)} frames a second`);
      }
    }
    assert.ok(Math.min(...rates) >= 30, "MISSED");
  });
});
