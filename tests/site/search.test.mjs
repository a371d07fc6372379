// What readers search for, and where it must lead.

import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { visit } from "../browser/browser.mjs";
import { ifBuilt, site } from "./site.mjs";

/** @param {string} query */
async function search(query) {
  let found = { status: "", pages: [""], marked: [""] };
  await visit(`${pathToFileURL(path.join(site, "find.html"))}?q=${encodeURIComponent(query)}`, {}, async ({ page }) => {
    found = {
      status: await page.getByRole("status").innerText(),
      pages: await page.locator("#results a").evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? "")),
      marked: await page.locator("#results mark").allInnerTexts(),
    };
  });
  return found;
}

describe("search", ifBuilt, () => {
  for (const [query, page] of [
    ["race", "lessons-16-races.html"],
    ["race condition", "lessons-16-races.html"],
    ["pinned", "lessons-04-pinned-memory.html"],
    ['"pinned"', "lessons-04-pinned-memory.html"],
    ["“default stream”", "lessons-02-default-stream.html"],
    ["cudaStreamWaitEvent()", "lessons-11-stream-waits.html"],
    ["cudaStreamWaitEv", "lessons-11-stream-waits.html"],
    ["priority", "lessons-13-priorities.html"],
    ["prefecth", "lessons-17-managed-prefetch.html"],
    ["why don't my streams overlap?", "guide-troubleshooting.html"],
    ["CUDA_DEVICE_MAX_CONNECTIONS", "lessons-10-max-connections.html"],
    ["retune", "classpipeline_1_1Pipeline.html"],
  ]) {
    test(`for ${query} has ${page} among the first three`, async () => {
      const first = (await search(query)).pages.slice(0, 3);
      assert.ok(first.some((address) => address.startsWith(page)), first.join(" "));
    });
  }

  test("matches whole words", async () => {
    const { marked } = await search("race");
    assert.ok(marked.length > 0);
    for (const word of marked) assert.match(word, /^rac(e|es|ed|ing)$/i);
  });

  test("keeps a quoted phrase together", async () => {
    assert.ok((await search("memory pinned banana")).pages.length > 0);
    assert.deepEqual((await search('"memory pinned banana"')).pages, []);
  });

  test("lists all that it counts", async () => {
    const { status, pages } = await search("stream");
    assert.ok(pages.length > 40);
    assert.equal(status, `${pages.length} pages for: stream`);
  });

  test("shows a query as text", async () => {
    assert.match((await search('<img src="x"> (')).status, /for: <img src="x"> \($/);
    assert.equal((await search("")).status, "Type in the search box.");
  });
});
