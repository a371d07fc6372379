// Reads a Markdown page for use outside the course: in slides and in quizzes.

import { readFileSync } from "node:fs";

import { parseHTML } from "linkedom";
import MarkdownIt from "markdown-it";

/**
 * @typedef {object} Page
 * @property {string} file
 * @property {string} title
 * @property {Map<string, Element[]>} sections The blocks under each `##`; under "", those before the first.
 */

/** A mistake in a page, which its author can mend from the message alone. */
export class PageError extends Error {}

const markdown = new MarkdownIt({ html: true });
export const { escapeHtml } = markdown.utils;

/** @type {(node: Node | null | undefined) => string} */
export const textOf = (node) => node?.textContent ?? "";

/** @type {(blocks: Element[]) => string} */
export const htmlOf = (blocks) => blocks.map((block) => block.outerHTML).join("");

/** @type {(file: string) => Page} */
export function readPage(file) {
  const article = parseHTML("<html></html>").document.createElement("article");
  article.innerHTML = markdown.render(new TextDecoder().decode(readFileSync(file)));
  for (const link of article.querySelectorAll("a[href]")) {
    if (!/^https?:/.test(link.getAttribute("href") ?? "")) link.replaceWith(...link.childNodes);
  }
  const title = article.querySelector("h1");
  if (!title) throw new PageError(`${file} must open with a "# Title" line`);
  title.remove();

  /** @type {Element[]} */
  let blocks = [];
  const sections = new Map([["", blocks]]);
  for (const block of article.children) {
    if (/^H[12]$/.test(block.tagName)) sections.set(textOf(block), (blocks = sections.get(textOf(block)) ?? []));
    else if (block.tagName !== "HR") blocks.push(block);
  }
  return { file, title: textOf(title), sections };
}
