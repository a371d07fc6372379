// A benchmark: how soon the playground answers an edit, and what it adds to a page.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { repository, visit } from "../browser/browser.mjs";
import { follow, ownPage, script } from "./playground_page.mjs";

/** @import { Page } from "../browser/browser.mjs" */

/**
 * From a change of card until code, findings and picture are there and laid out: the median of 9.
 * @param {Page} page
 * @param {string} program
 */
async function editTime(page, program) {
  await follow(page, { program });
  return page.evaluate(async () => {
    const times = [];
    for (let i = 0; i < 9; i++) {
      await new Promise((done) => requestAnimationFrame(done));
      const card = /** @type {HTMLSelectElement} */ (document.querySelector("[aria-label=Card]"));
      card.value = i % 2 ? "reference" : "h200";
      const start = performance.now();
      card.dispatchEvent(new Event("change"));
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[4];
  });
}

test("it adds under 1 MB to a page", () => {
  const bytes = gzipSync(Buffer.concat([script, script.replace(/js$/, "css")].map((file) => readFileSync(file)))).length;
  console.log(`${(bytes / 1e6).toFixed(2)} MB with gzip`);
  assert.ok(bytes < 1e6);
});

test("it answers an edit within 50 ms", () =>
  visit(ownPage, {}, async ({ page }) => {
    const challenges = path.join(repository, "common/playground/challenges");
    const programs = [
      ...readdirSync(path.join(repository, "lessons")).map((name) => path.join(repository, "lessons", name, "playground.txt")).filter(existsSync),
      ...readdirSync(challenges).map((name) => path.join(challenges, name)),
    ].map((file) => readFileSync(file, "utf8"));
    const slowest = [];
    for (const [name, setting] of [["as they start", ""], ["with 64 chunks", "chunks 64"]]) {
      const times = [];
      for (const program of programs) times.push(await editTime(page, `${program}\n${setting}`));
      times.sort((a, b) => a - b);
      slowest.push(times[times.length - 1]);
      console.log(`${times.length} programs ${name}: median ${times[times.length >> 1].toFixed(1)} ms, slowest ${slowest.at(-1)?.toFixed(1)} ms`);
    }
    const pass = "upload a i.kernel a 1000 large 1.sync 1.kernel b 100 small 0.download a i.scratch.";
    console.log(`the limit, 38 calls in a loop of 64: ${(await editTime(page, `chunks 64.for.${pass.repeat(6)}work 20.read a.end`)).toFixed(0)} ms`);
    assert.ok(Math.max(...slowest) < 50);
  }));
