// Reading the site by mouse, keyboard and touch, on a phone and a desktop, in light and dark.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { build, forEachReader, visit } from "../browser/browser.mjs";
import { ifBuilt, pageOf } from "./site.mjs";

/** @typedef {import("playwright-core").Page} Page */

const lesson = pageOf("lessons/06_copy_compute_overlap/README.md");

/**
 * Waits until the page has moved from its top and come to rest, and tells where.
 * @param {Page} page
 */
async function restingPlace(page) {
  await page.waitForFunction(async () => {
    const before = scrollY;
    await new Promise((done) => setTimeout(done, 150));
    return before > 0 && scrollY === before;
  });
  return page.evaluate(() => scrollY);
}

describe("the site", ifBuilt, () => {
  forEachReader((reader) => {
    test("leads from the menu to a lesson and its source, and searches, in either scheme", () =>
      visit(pageOf("README.md"), reader, async (tab) => {
        const { page } = tab;
        if (reader.width === 390) await tab.activate(page.getByRole("button", { name: "Menu" }));
        await tab.screenshot("site-menu");
        await tab.activate(page.locator("#menu").getByRole("link", { name: "06 Overlapping" }));
        await page.waitForURL(/lessons-06/);
        await tab.screenshot("site-lesson");

        const darkMode = page.getByRole("button", { name: "Dark mode" });
        const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
        assert.equal(await scheme(), reader.scheme);
        await tab.activate(darkMode, "Space");
        const other = reader.scheme === "dark" ? "light" : "dark";
        assert.equal(await scheme(), other);
        assert.equal(await darkMode.getAttribute("aria-pressed"), String(other === "dark"));

        await tab.activate(page.locator('article a[href*="_source.html#l"]').first());
        await page.waitForURL(/_source/);
        assert.match(await page.locator(".line:has(:target)").innerText(), /The steps of a chunk/);
        assert.equal(await scheme(), other);

        await tab.activate(page.getByRole("searchbox"), "End");
        await page.keyboard.type("race\n");
        await tab.activate(page.locator('#results a[href^="lessons-16-races.html"]'));
        await page.waitForURL(/lessons-16/);
      }));

    if (reader.scheme === "dark") return;

    test("scrolls at once, and keeps the place after Back and a reload", () =>
      visit(lesson, reader, async (tab) => {
        const { page } = tab;
        if (reader.input === "keyboard") await page.keyboard.press(reader.width === 390 ? "Space" : "PageDown");
        else if (reader.input === "touch") await tab.swipe([{ x: 200, y: 600 }, { x: 200, y: 200 }]);
        else await page.mouse.move(reader.width - 100, 400).then(() => page.mouse.wheel(0, 500));
        await restingPlace(page);

        await tab.activate(page.locator("article summary").first());
        const link = page.locator("article").getByRole("link", { name: "Lesson 08" });
        await link.focus();
        await restingPlace(page);
        const top = await link.evaluate((element) => element.getBoundingClientRect().top);
        const isBackInPlace = async () => {
          await restingPlace(page);
          const now = await link.evaluate((element) => element.getBoundingClientRect().top);
          assert.ok(Math.abs(now - top) < 2, `the link was at ${top}, and is at ${now}`);
          assert.equal(await page.locator("article details[open]").count(), 1);
        };
        await tab.activate(link);
        await page.waitForURL(/lessons-08/);
        await page.goBack();
        await isBackInPlace();
        await page.reload();
        await isBackInPlace();
      }));
  });

  const skip = !existsSync(path.join(build, "bin/streamscope")) && "streamscope was not built";
  test("opens a lesson's run in the interactive timeline", { skip }, () =>
    visit(lesson, { width: 390, input: "touch" }, async (tab) => {
      await tab.activate(tab.page.locator("a.timeline").first());
      await tab.page.getByText("pageable-copy").first().waitFor();
      assert.match(await tab.page.title(), /06_copy_compute_overlap/);
    }));

  test("copies code without its line numbers", () =>
    visit(lesson, {}, async ({ page }) => {
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      const copy = async (/** @type {string} */ listing) => {
        await page.locator(listing).first().getByRole("button", { name: "Copy" }).click();
        await page.getByRole("button", { name: "Copied" }).waitFor();
        return page.evaluate(() => navigator.clipboard.readText());
      };
      assert.match(await copy(".listing:has(.numbers)"), /^\/\/ The steps .*\nvoid in_chunks[^]*\n}$/);
      await page.getByRole("link", { name: "main.cu", exact: true }).click();
      await page.waitForURL(/_source/);
      assert.match(await copy("div.fragment"), /^\/\/\/ @file\n\/\/\/ Lesson 06/);
    }));
});
