// The course week by week, as the instructor's schedule has it.

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

import { PageError, readPage, textOf } from "./page.mjs";

/**
 * @typedef {object} Week
 * @property {number} number
 * @property {string} subject
 * @property {import("./page.mjs").Page[]} lessons
 * @property {Element[]} setting What the names in the questions mean.
 */

/** @type {(course: string) => {weeks: Week[], unscheduled: string[]}} */
export function readCourse(course) {
  const folders = readdirSync(path.join(course, "lessons"))
    .filter((name) => /^\d+_/.test(name) && existsSync(path.join(course, "lessons", name, "README.md")))
    .sort();
  const unscheduled = new Set(folders);
  const setting = readPage(path.join(course, "docs/questions.md")).sections.get("The setting") ?? [];
  const guide = readPage(path.join(course, "docs/instructors.md"));
  const headings = ["Week", "Subject", "Lessons"];
  const columnsOf = (/** @type {Element} */ block) => headings.map((name) => [...block.querySelectorAll("th")].map(textOf).indexOf(name));
  const schedule = [...guide.sections.values()].flat().find((block) => !columnsOf(block).includes(-1));
  if (!schedule) throw new PageError(`${guide.file} has no table with the columns ${headings.join(", ")}`);

  const numbers = new Set();
  const weeks = [...schedule.querySelectorAll("tbody tr")].map((row) => {
    const [week, subject, ranges] = columnsOf(schedule).map((column) => textOf(row.children[column]));
    const refuse = (/** @type {string} */ need) => new PageError(`${guide.file}: week "${week}" needs ${need}`);
    if (!/^\d+$/.test(week) || numbers.has(+week)) throw refuse("a number of its own");
    numbers.add(+week);
    const lessons = ranges.split(",").filter((range) => /\d/.test(range)).flatMap((range) => {
      const [, first, last = first] = /^(\d+)(?: *(?:to|-|–) *(\d+))?$/.exec(range.trim()) ?? [];
      const named = folders.filter((name) => parseInt(name) >= +first && parseInt(name) <= +last);
      if (!named.length) throw refuse(`lessons that exist, as in "05 to 08, 11", not "${range.trim()}"`);
      return named;
    });
    for (const name of lessons) unscheduled.delete(name);
    const pages = [...new Set(lessons)].map((name) => readPage(path.join(course, "lessons", name, "README.md")));
    return { number: +week, subject, lessons: pages, setting };
  });
  return { weeks: weeks.filter(({ lessons }) => lessons.length), unscheduled: [...unscheduled] };
}
