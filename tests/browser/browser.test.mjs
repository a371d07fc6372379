// The helper's checks can fail.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";

import { allReaders, build, visit } from "./browser.mjs";

/** @param {string} body */
function pageWith(body) {
  const file = path.join(build, "pages/helper.html");
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `<!DOCTYPE html><html lang="en"><title>Test</title>${body}`);
  return file;
}

const look = async () => {};

test("an error in the page fails the visit", async () => {
  await assert.rejects(visit(pageWith("<script>console.error('logged')</script>"), {}, look), /logged/);
  await assert.rejects(visit(pageWith("<script>throw Error('thrown')</script>"), {}, look), /thrown/);
});

test("a request to the network fails the visit", async (context) => {
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const page = pageWith(`<script src="http://127.0.0.1:${port}/"></script>`);
  await assert.rejects(visit(page, {}, look), /asked for http/);
});

test("a button with no name fails the accessibility check", async () => {
  const check = visit(pageWith("<button></button>"), {}, (tab) => tab.checkAccessibility());
  await assert.rejects(check, /button-name/);
});

test("each input presses a button", async () => {
  const page = pageWith(`<button>No</button><button onclick="document.title = event.pointerType || 'keyboard'">Yes</button>`);
  for (const reader of allReaders.filter(({ width, scheme }) => width === 390 && scheme === "dark")) {
    await visit(page, reader, async (tab) => {
      await tab.activate(tab.page.getByText("Yes"));
      assert.equal(await tab.page.title(), reader.input);
    });
  }
});
