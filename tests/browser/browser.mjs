// Opens pages from files in Chromium, as readers do. For tests that streams_add_browser_test adds.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { after, describe } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").Locator} Locator
 * @typedef {{x: number, y: number}} Point
 * @typedef {{width: 390 | 1280, scheme: "light" | "dark", input: "mouse" | "keyboard" | "touch"}} Reader
 */

export const repository = path.resolve(import.meta.dirname, "../..");
export const build = path.resolve(process.env.STREAMS_BUILD ?? path.join(repository, "build/sim"));

/** Every way of reading: each input at each width, in light and in dark. */
export const allReaders = /** @type {Reader[]} */ (
  ["mouse", "keyboard", "touch"].flatMap((input) =>
    [390, 1280].flatMap((width) => ["light", "dark"].map((scheme) => ({ width, scheme, input }))),
  )
);

/** @param {Reader} reader */
const nameOf = (reader) => `${reader.input}-${reader.width}-${reader.scheme}`;

const few = ["mouse-1280-light", "keyboard-1280-dark", "touch-390-dark"];

/** All of them under `make test FULL=1`, and otherwise a few that have each input, width and scheme. */
export const readers = allReaders.filter((reader) => process.env.FULL || few.includes(nameOf(reader)));

/**
 * Declares the tests of `body` once for each reader.
 * @param {(reader: Reader) => void} body
 */
export function forEachReader(body) {
  for (const reader of readers) describe(nameOf(reader), () => body(reader));
}

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

/** A page in front of one reader. */
export class Visit {
  /**
   * @param {Page} page
   * @param {Reader} reader
   */
  constructor(page, reader) {
    this.page = page;
    this.reader = reader;
  }

  /**
   * Clicks or taps `target`, or tabs to it and presses `key`.
   * @param {Locator} target
   */
  async activate(target, key = "Enter") {
    if (this.reader.input === "mouse") return target.click();
    if (this.reader.input === "touch") return target.tap();
    await this.tabTo(target);
    return this.page.keyboard.press(key);
  }

  /**
   * Presses Tab, or Shift+Tab if `target` lies behind, until it has the focus.
   * @param {Locator} target
   */
  async tabTo(target) {
    for (let presses = 0; presses < 300; presses++) {
      const key = await target.evaluate((element) => {
        const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
        if (root.activeElement === element) return null;
        const [from, to] =
          root.activeElement || !(root instanceof ShadowRoot)
            ? [root.activeElement, element]
            : [document.activeElement, root.host];
        const behind = (from?.compareDocumentPosition(to) ?? 0) & Node.DOCUMENT_POSITION_PRECEDING;
        return behind ? "Shift+Tab" : "Tab";
      });
      if (!key) return;
      await this.page.keyboard.press(key);
    }
    assert.fail(`Tab never reaches ${target}`);
  }

  /**
   * Puts down a finger for each path, moves them all from start to end, and lifts them.
   * @param {...[Point, Point]} paths
   */
  async swipe(...paths) {
    const session = await this.page.context().newCDPSession(this.page);
    const steps = 8;
    for (let step = 0; step <= steps; step++) {
      const touchPoints = paths.map(([from, to], id) => ({
        id,
        x: from.x + ((to.x - from.x) * step) / steps,
        y: from.y + ((to.y - from.y) * step) / steps,
      }));
      await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await session.detach();
  }

  /** Fails if axe-core finds something serious or critical. */
  async checkAccessibility() {
    await this.page.evaluate(axe.source);
    /** @type {import("axe-core").AxeResults} */
    const { violations } = await this.page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
    assert.deepEqual(serious, []);
  }

  /**
   * Saves what the reader sees, or the whole page, in the build's screenshots/ folder.
   * @param {string} name
   */
  async screenshot(name, { fullPage = false } = {}) {
    const folder = path.join(build, "screenshots");
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: path.join(folder, `${name}-${nameOf(this.reader)}.png`), fullPage });
  }
}

/**
 * Opens `file` and hands it to `body`. Fails if the page logs an error, throws, or asks the network.
 * @param {string} file A path, or a file:// URL.
 * @param {Partial<Reader>} who By default with a mouse, at 1280 px, in light.
 * @param {(visit: Visit) => Promise<void>} body
 */
export async function visit(file, who, body) {
  /** @type {Reader} */
  const reader = { width: 1280, scheme: "light", input: "mouse", ...who };
  browser ??= chromium.launch({ executablePath: process.env.STREAMS_CHROMIUM, args: ["--disable-gpu"] });
  const context = await (await browser).newContext({
    viewport: { width: reader.width, height: 800 },
    colorScheme: reader.scheme,
    hasTouch: reader.input === "touch",
    isMobile: reader.input === "touch",
    offline: true,
  });
  /** @type {string[]} */
  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("weberror", (thrown) => problems.push(String(thrown.error().stack)));
  context.on("request", (request) => {
    if (!/^(file|data|blob):/.test(request.url())) problems.push(`asked for ${request.url()}`);
  });
  try {
    const page = await context.newPage();
    await page.goto(file.startsWith("file:") ? file : pathToFileURL(file).href);
    await body(new Visit(page, reader));
  } finally {
    await context.close();
    // An error in the page explains a failed step better than the step's own timeout does.
    assert.deepEqual(problems, []);
  }
}
