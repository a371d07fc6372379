// Every page fits its screen, and each kind of page is accessible.

import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { readers, visit } from "../browser/browser.mjs";
import { ifBuilt, pageOf, pagesNamed, site } from "./site.mjs";

/** Runs in the page. */
function layoutProblems() {
  const scrolls = (/** @type {Element} */ box) => box.scrollWidth > box.clientWidth + 1;
  const problems = scrolls(document.documentElement) ? ["is wider than the screen"] : [];
  for (const table of document.querySelectorAll("div.table")) {
    if (scrolls(table)) problems.push(`cuts off the table "${table.querySelector("th")?.textContent}"`);
  }
  for (const image of document.querySelectorAll("article img")) {
    const { naturalWidth, width, src } = /** @type {HTMLImageElement} */ (image);
    if (!naturalWidth) problems.push(`does not load ${src}`);
    if (src.endsWith(".svg") && width < naturalWidth) problems.push(`shrinks the labels of ${src}`);
  }
  return problems;
}

/** A page of each kind, and an element to show in its screenshot. */
const kinds = [
  [pageOf("README.md"), ".title"],
  [pageOf("lessons/06_copy_compute_overlap/README.md"), ".figure"],
  [pageOf("docs/troubleshooting.md"), "div.table"],
  [path.join(site, "find.html?q=race"), ".title"],
  [path.join(site, "classpipeline_1_1Pipeline.html"), ".tparams"],
  [path.join(site, "namespacepipeline.html"), ".title"],
  [path.join(site, "files.html"), ".title"],
  [path.join(site, "plan_8hpp_source.html"), ".title"],
];

describe("the site", ifBuilt, () => {
  for (const width of /** @type {const} */ ([390, 1280])) {
    test(`has no page that is cut off or shrunk at ${width} px`, () =>
      visit(pageOf("README.md"), { width }, async ({ page }) => {
        const problems = [];
        for (const file of pagesNamed(/^(index|guide-|lessons-|(class|struct|namespace)pipeline\w*\.)/)) {
          await page.goto(pathToFileURL(file).href);
          for (const problem of await page.evaluate(layoutProblems)) problems.push(`${path.basename(file)} ${problem}`);
        }
        assert.deepEqual(problems, []);
      }));
  }

  for (const reader of readers.filter(({ width, input }) => input === (width === 390 ? "touch" : "mouse"))) {
    for (const [address, shown] of kinds) {
      const name = path.basename(address).split(".")[0];
      test(`has nothing serious for axe-core in ${name} at ${reader.width} px in ${reader.scheme}`, () =>
        visit(pathToFileURL(address).href.replace("%3F", "?"), reader, async (tab) => {
          await tab.page.locator(shown).first().evaluate((element) => element.scrollIntoView());
          await tab.screenshot(`site-${name}`);
          await tab.checkAccessibility();
        }));
    }
  }
});
