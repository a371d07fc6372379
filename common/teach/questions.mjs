// The questions of a lesson's page. docs/questions.md gives their form.

import { escapeHtml, PageError, textOf } from "./page.mjs";

/**
 * @typedef {object} Choice
 * @property {string} html
 * @property {Record<string, string>} [timeline] Its rows, such as {A: "##.."}.
 * @property {string} [text] Otherwise, the words that it has as code.
 */

/**
 * @typedef {object} Question
 * @property {number} number
 * @property {Element} stem
 * @property {Element} code
 * @property {Element} offer The choices as the page shows them.
 * @property {Choice[]} choices
 * @property {number} right An index in `choices`.
 * @property {string} reason As HTML.
 */

/** @type {(block: Element) => Choice[]} */
function choicesOf(block) {
  if (block.tagName === "UL") {
    return [...block.children].map((item) => ({
      html: item.innerHTML.replace(/^\(.\) /, ""),
      text: textOf(item.querySelector("code")),
    }));
  }
  const [letters, ...rows] = textOf(block).trim().split("\n").map((line) => line.trim().split(/\s+/));
  if (rows.some((row) => row.length !== letters.length + 1)) return [];
  const width = Math.max(...rows.map(([name]) => name.length));
  return letters.map((_, column) => {
    const timeline = Object.fromEntries(rows.map(([name, ...bars]) => [name, bars[column]]));
    const lines = Object.entries(timeline).map(([name, bars]) => `${name.padEnd(width)}  ${bars}`);
    return { html: `<pre>${escapeHtml(lines.join("\n"))}</pre>`, timeline };
  });
}

/** @type {(page: import("./page.mjs").Page) => Question[]} */
export function questionsOf(page) {
  const blocks = page.sections.get("Questions") ?? [];
  return blocks.flatMap((block, index) => {
    const number = /^<strong>(\d+)\.<\/strong> /.exec(block.innerHTML);
    if (!number) return [];
    const [code, offer, answer] = blocks.slice(index + 1);
    const refuse = (/** @type {string} */ need) => new PageError(`${page.file}: question ${number[1]} needs ${need}`);
    if (code?.tagName !== "PRE" || answer?.tagName !== "DETAILS") throw refuse("code, choices and a folded answer, in that order");
    const choices = choicesOf(offer);
    if (choices.length < 2) throw refuse("two choices or more, each with every row");
    const [, letter = "", reason] = /<p><strong>\(([a-z])\)<\/strong> ([^]*)/.exec(answer.innerHTML) ?? [];
    const right = letter.charCodeAt(0) - "a".charCodeAt(0);
    if (!choices[right]) throw refuse("an answer that starts with a choice, such as **(b)**");
    const stem = /** @type {Element} */ (block.cloneNode());
    stem.innerHTML = block.innerHTML.slice(number[0].length);
    return [{ number: +number[1], stem, code, offer, choices, right, reason: `<p>${reason.trim()}` }];
  });
}
