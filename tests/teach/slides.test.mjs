// The decks, in Chromium and as PowerPoint files. STREAMS_WHOLE_COURSE adds those of the real course.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { readCourse } from "../../common/teach/course.mjs";
import { visit } from "../browser/browser.mjs";
import { assertXml, awkwardCode, make, repository, smallCourse } from "./small-course.mjs";

const missing = ["pandoc", "rsvg-convert"].some((tool) => spawnSync(tool, ["--version"]).error);

/**
 * Steps through a deck with the keyboard. Nothing may stick out of a slide or come from the network.
 * @type {(file: string) => Promise<{shown: string, notes: string}[]>}
 */
async function present(file) {
  /** @type {{shown: string, notes: string}[]} */
  const slides = [];
  await visit(file, {}, async ({ page }) => {
    await page.waitForSelector(".reveal.ready");
    for (let left = await page.locator(".slides section:not(.stack)").count(); left > 0; --left) {
      const { fits, ...slide } = await page.locator("section.present:not(.stack)").evaluate((/** @type {HTMLElement} */ section) => ({
        shown: section.innerText,
        notes: section.querySelector(".notes")?.textContent ?? "",
        fits: section.scrollHeight <= 720 && [section, ...section.querySelectorAll("pre, pre code, div")].every((box) => box.scrollWidth <= box.clientWidth + 1),
      }));
      assert.ok(fits, `this does not fit: ${slide.shown}`);
      slides.push(slide);
      await page.keyboard.press("ArrowRight");
    }
  });
  return slides;
}

/** @type {(file: string) => string[]} */
function powerPointSlides(file) {
  const parts = Object.entries(unzipSync(readFileSync(file))).filter(([name]) => /^ppt\/slides\/slide\d+\.xml$/.test(name));
  for (const [name, bytes] of parts) assertXml(name, bytes);
  return parts.map(([, bytes]) => strFromU8(bytes));
}

describe("decks", { skip: missing && "pandoc or rsvg-convert is missing" }, () => {
  test("a page's points are shown, its prose is in the notes, and its code stays text", async () => {
    const { folder, said } = make("slides", smallCourse());
    assert.match(said, /^In no week.*\nThe slides are in .*\n$/);
    const slides = await present(path.join(folder, "week-1.html"));
    const point = slides.find(({ shown }) => shown.includes("The point. Its first sentence."));
    assert.ok(point && !point.shown.includes("speaker") && point.notes.includes("Only for the speaker."), JSON.stringify(point));
    const all = slides.map(({ shown, notes }) => shown + notes).join("");
    for (let word = 1; word <= 9; ++word) assert.ok(all.includes(`word${word}`), `word${word} is lost`);
    assert.ok(slides.some(({ shown }) => shown.trim().endsWith("Use e.g. word5.")));
    const [question, answer] = slides.slice(-2).map(({ shown }) => shown);
    assert.ok(question.includes(awkwardCode.trimEnd()) && !question.includes("lesson 01"), question);
    assert.match(answer, /it is \(b\)[^]*As lesson 01 says/);

    const sheets = powerPointSlides(path.join(folder, "week-1.pptx"));
    assert.equal(sheets.length, slides.length);
    assert.equal(sheets.filter((xml) => xml.includes("<p:pic>")).length, 2);
    assert.ok(sheets.some((xml) => /<a:rPr sz="\d+"[^]*&lt;script&gt;/.test(xml)));
  });

  if (!process.env.STREAMS_WHOLE_COURSE) return;
  test("each week has a deck in which every slide fits", async () => {
    const { folder } = make("slides", repository);
    const { weeks } = readCourse(repository);
    assert.equal(readdirSync(folder).length, 2 * weeks.length);
    for (const { number, lessons } of weeks) {
      const slides = await present(path.join(folder, `week-${number}.html`));
      for (const { title } of lessons) assert.ok(slides.some(({ shown }) => shown.trim() === title), title);
      assert.equal(powerPointSlides(path.join(folder, `week-${number}.pptx`)).length, slides.length);
    }
  });
});
