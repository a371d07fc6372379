// The questions of a lesson's page. docs/questions.md gives their form.

import { escapeHtml, htmlOf, PageError, textOf } from "./page.mjs";

/**
 * @typedef {object} Choice
 * @property {string} html
 * @property {Record<string, string>} [timeline] Its rows, such as {A: "##.."}.
 * @property {string} [text] Otherwise, the words that it has as code.
 */

/**
 * @typedef {object} Question
 * @property {number} number
 * @property {string} stem As HTML.
 * @property {Element} code
 * @property {Element} offer The choices as the page shows them.
 * @property {Choice[]} choices
 * @property {number} right An index in `choices`.
 * @property {string} reason As HTML.
 */

/** @type {(index: number) => string} */
export const letterOf = (index) => `(${String.fromCharCode("a".charCodeAt(0) + index)})`;

/**
 * None unless they are lettered in order.
 * @type {(block: Element) => Choice[]}
 */
function choicesOf(block) {
  const inOrder = (/** @type {string[]} */ texts) => texts.every((text, index) => text.trim().startsWith(letterOf(index)));
  if (block.tagName === "UL") {
    const items = [...block.children];
    if (!inOrder(items.map(textOf))) return [];
    return items.map((item) => ({
      html: item.innerHTML.replace(/<\/?p>/g, " ").trim().replace(/\(.\)\s*/, ""),
      text: textOf(item.querySelector("code")),
    }));
  }
  const [letters, ...rows] = textOf(block).trim().split("\n").map((line) => line.trim().split(/\s+/));
  if (!inOrder(letters) || rows.some((row) => row.length !== letters.length + 1)) return [];
  const width = Math.max(...rows.map(([name]) => name.length));
  return letters.map((_, column) => {
    const timeline = Object.fromEntries(rows.map(([name, ...bars]) => [name, bars[column]]));
    const lines = Object.entries(timeline).map(([name, bars]) => `${name.padEnd(width)}  ${bars}`);
    return { html: `<pre>${escapeHtml(lines.join("\n"))}</pre>`, timeline };
  });
}

/** @type {(blocks: Element[], number: number, file: string) => Question} */
function readQuestion(blocks, number, file) {
  const refuse = (/** @type {string} */ need) => new PageError(`${file}: question ${number} needs ${need}`);
  const [code, offer, answer] = blocks.slice(-3);
  const label = `<p><strong>${number}.</strong>`;
  if (!blocks[0].outerHTML.startsWith(label)) throw refuse(`to start with **${number}.**`);
  if (blocks.length < 4 || code.tagName !== "PRE" || answer.tagName !== "DETAILS" || answer.querySelector("details")) {
    throw refuse("code, choices and a folded answer that ends with </details>, in that order");
  }
  if (htmlOf(blocks).includes("<img")) throw refuse("to do without pictures, which a quiz cannot carry");
  const choices = choicesOf(offer);
  if (choices.length < 2) throw refuse("choices lettered (a), (b) and so on, each with every row");
  const [, letter, reason] = /^<summary>.*<\/summary>\s*<p><strong>(\(.\))<\/strong>\s*([^]*)/.exec(answer.innerHTML.trim()) ?? [];
  const right = choices.findIndex((_, index) => letterOf(index) === letter);
  if (right < 0) throw refuse("an answer that starts with a choice, such as **(b)**, after a blank line");
  const stem = `<p>${htmlOf(blocks.slice(0, -3)).slice(label.length).trimStart()}`;
  return { number, stem, code, offer, choices, right, reason: `<p>${reason.trim()}` };
}

/**
 * Everything after the section's opening prose must be part of a question.
 * @type {(page: import("./page.mjs").Page) => Question[]}
 */
export function questionsOf({ sections, file }) {
  const blocks = [...(sections.get("Questions") ?? [])];
  while (blocks[0]?.tagName === "P" && !/^\d/.test(textOf(blocks[0]))) blocks.shift();
  /** @type {Question[]} */
  const questions = [];
  while (blocks.length) {
    const length = blocks.findIndex((block) => block.tagName === "DETAILS") + 1 || blocks.length;
    questions.push(readQuestion(blocks.splice(0, length), questions.length + 1, file));
  }
  return questions;
}
