// The playground's element, for a lesson's page and for its own.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { repository } from "./contents.mjs";
import { escapeHtml } from "./markdown.mjs";

/** @import { Task } from "../../common/playground/page/playground.mjs" */

/**
 * A program's first line is a comment that says what to try.
 * @param {string} file
 * @returns {Task}
 */
function readTask(file) {
  const program = readFileSync(path.join(repository, file), "utf8");
  return { title: "Free play", question: program.match(/^\s*#(.*)/)?.[1].trim() ?? "", program };
}

/** @param {Task[]} tasks */
const element = (tasks) =>
  `<link rel="stylesheet" href="playground.css"><cuda-playground data-tasks="${escapeHtml(JSON.stringify(tasks))}">` +
  `The playground needs JavaScript and WebAssembly.</cuda-playground><script src="playground.js" defer></script>`;

/**
 * @param {string} folder A lesson's.
 * @returns {string} Nothing if it has no program.
 */
export function lessonPlayground(folder) {
  const file = path.join(folder, "playground.txt");
  if (!existsSync(path.join(repository, file))) return "";
  return `<section data-added><h2 id="playground">Play</h2>${element([readTask(file)])}</section>`;
}

export function wholePlayground() {
  const folder = "common/playground/challenges";
  const challenges = readdirSync(path.join(repository, folder)).sort().map((name, i) => ({
    ...readTask(path.join(folder, name)),
    title: `Challenge ${i + 1}`,
    challenge: path.parse(name).name,
  }));
  return `<div data-added>${element([readTask("common/playground/first.txt"), ...challenges])}</div>`;
}
