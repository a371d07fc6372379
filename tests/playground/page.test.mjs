// The playground, as readers use it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { build, forEachReader, repository, visit } from "../browser/browser.mjs";
import { pageOf } from "../site/site.mjs";
import { follow, ifBuilt, ownPage, statusOf } from "./playground_page.mjs";

/** @import { Page, Visit } from "../browser/browser.mjs" */

/** @param {Page} page */
const milliseconds = async (page) => Number((await statusOf(page).innerText()).match(/takes ([\d.]+) ms/)?.[1]);

/** @param {Page} page */
const findings = (page) => page.locator("cuda-playground #findings").innerText();

/** @param {Page} page */
const code = (page) => page.getByRole("group", { name: "CUDA code" }).innerText();

/** @type {(tab: Visit, name: string) => Promise<void>} */
const press = (tab, name) => tab.activate(tab.page.getByRole("button", { name, exact: true }));

/**
 * Picks from a menu. Its pop-up is the browser's own, so only the keyboard can really work it.
 * @param {Visit} tab
 * @param {string} name
 * @param {string} word
 */
async function pick(tab, name, word) {
  const menu = tab.page.getByRole("combobox", { name, exact: true });
  if (tab.reader.input !== "keyboard") return void (await menu.selectOption(word));
  await tab.tabTo(menu);
  await tab.page.keyboard.press("Home");
  for (let presses = 0; (await menu.inputValue()) !== word; presses++) {
    assert.ok(presses < 20, `the arrow keys never reach ${word}`);
    await tab.page.keyboard.press("ArrowDown");
  }
}

/**
 * Moves a slider to its right end.
 * @param {Visit} tab
 * @param {string} name
 */
async function slideToEnd(tab, name) {
  const slider = tab.page.getByRole("slider", { name });
  if (tab.reader.input === "keyboard") return tab.activate(slider, "End");
  const { width, height } = /** @type {{width: number, height: number}} */ (await slider.boundingBox());
  return slider[tab.reader.input === "touch" ? "tap" : "click"]({ position: { x: width - 2, y: height / 2 } });
}

describe("the playground", ifBuilt, () => {
  forEachReader((reader) => {
    test("follows each kind of edit", () =>
      visit(pageOf("lessons/06_copy_compute_overlap/README.md"), reader, async (tab) => {
        const { page } = tab;
        const serial = await milliseconds(page);
        assert.match(await findings(page), /same-stream/);

        await pick(tab, "Call 2 stream", "i");
        assert.match(await findings(page), /Nothing orders them/);
        assert.match(await statusOf(page).innerText(), /error: race/);
        assert.equal(await page.locator(".calls .mark.error").count(), 3);
        assert.match(await code(page), /cudaMemcpyHostToDevice, stream\[1 \+ i\]/);
        await page.locator("cuda-playground").evaluate((element) => element.scrollIntoView());
        await tab.screenshot("playground-race");
        await tab.checkAccessibility();
        for (const call of [3, 4]) await pick(tab, `Call ${call} stream`, "i");
        assert.doesNotMatch(await findings(page), /\brace|same-stream/);
        const overlapped = await milliseconds(page);
        assert.ok(overlapped < 0.7 * serial);

        await slideToEnd(tab, "Chunks");
        assert.ok((await milliseconds(page)) < overlapped);
        await pick(tab, "Buffer a memory", "pageable");
        assert.match(await findings(page), /pageable-copy/);
        await press(tab, "Start again");
        await pick(tab, "Card", "t4");
        assert.ok((await milliseconds(page)) > 2 * serial);

        await pick(tab, "Call to add", "read");
        await press(tab, "Add the call");
        assert.match(await findings(page), /host-race/);
        await press(tab, "Move call 6 up");
        assert.match(await code(page), /sum \+= ai\.host/);
        await press(tab, "Remove call 5");
        assert.doesNotMatch(await findings(page), /host-race/);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }));

    test("checks a challenge, and keeps it in a link", () =>
      visit(ownPage, reader, async (tab) => {
        await press(tab, "Challenge 1");
        assert.match(await statusOf(tab.page).innerText(), /^Not yet/);
        await pick(tab, "Call 2 stream", "3");
        assert.match(await statusOf(tab.page).innerText(), /^Solved/);
        const edited = await tab.page.getByRole("combobox", { name: "Call 2 stream" }).boundingBox();
        assert.ok(edited && edited.y > 0 && edited.y < 800, `the edit scrolled its control to ${edited?.y}`);
        await tab.screenshot("playground-challenge");
        await tab.checkAccessibility();
        await visit(tab.page.url(), reader, async ({ page }) => assert.match(await statusOf(page).innerText(), /^Solved/));
      }));
  });

  test("looks as in the README's picture", () =>
    visit(ownPage, {}, async (tab) => {
      await pick(tab, "Call 4 stream", "1");
      await tab.page.locator("cuda-playground #findings button").first().click();
      await press(tab, "Fit");
      await tab.page.evaluate(() => scrollTo(0, 0));
      const box = await tab.page.locator("cuda-playground").boundingBox();
      const [top, bottom] = await Promise.all([".settings", "#picked"].map((part) => tab.page.locator(`cuda-playground ${part}`).boundingBox()));
      assert.ok(box && top && bottom);
      const clip = { x: box.x - 10, y: top.y - 10, width: box.width + 20, height: bottom.y + bottom.height - top.y + 20 };
      await tab.page.screenshot({ path: path.join(build, "screenshots/playground.png"), fullPage: true, clip });
      assert.match(await tab.page.locator("#finding-words").innerText(), /Nothing orders them/);
    }));

  test("accepts the solution of every challenge", () =>
    visit(ownPage, {}, async ({ page }) => {
      const folder = path.join(repository, "tests/playground/solutions");
      for (const name of readdirSync(folder)) {
        await follow(page, { program: readFileSync(path.join(folder, name), "utf8"), challenge: path.parse(name).name });
        assert.match(await statusOf(page).innerText(), /^Solved/, name);
      }
    }));

  test("says why a link is refused, as text, and goes on working", () =>
    visit(ownPage, {}, async (tab) => {
      const { page } = tab;
      for (const [program, reason] of [["<img src=x onerror=alert(1)>", /"<img src=x.*no such call/], ["x".repeat(1e6), /at most 8192/]]) {
        await follow(page, { program: String(program) });
        assert.match(await statusOf(page).innerText(), new RegExp(reason));
      }
      await pick(tab, "Card", "h200");
      assert.ok((await milliseconds(page)) > 0);
    }));

  test("removes a loop's two ends together, and draws a program with no calls", () =>
    visit(ownPage, {}, async (tab) => {
      await follow(tab.page, { program: "for.end.for.work 100.end" });
      for (const [call, left] of [[5, 3], [1, 1], [1, 0]]) {
        await press(tab, `Remove call ${call}`);
        assert.equal(await tab.page.locator(".calls li").count(), left);
      }
    }));

  test("hands over a lesson's edited program, as code and as a link", () =>
    visit(pageOf("lessons/01_first_stream/README.md"), {}, async (tab) => {
      const { page } = tab;
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      const copied = async (/** @type {string} */ name) => {
        await press(tab, name);
        await page.getByText(`The ${name.split(" ").at(-1)} is copied.`).waitFor();
        return page.evaluate(() => navigator.clipboard.readText());
      };
      await pick(tab, "Call 2 stream", "2");
      assert.match(await copied("Copy the code"), /^\/\/ From the playground[^]*stream\[2\]>>>[^]*int main/);
      const time = await milliseconds(page);
      await visit(await copied("Copy a link"), {}, async (other) => assert.equal(await milliseconds(other.page), time));
    }));
});
