// Turns a Markdown page, written for a git host, into HTML. Doxygen's own dialect would garble it:
// it reads "--", "%", "@", quotes and emphasis in other ways.

import { readFileSync } from "node:fs";
import path from "node:path";

import Slugger from "github-slugger";
import highlighter from "highlight.js";
import { parseHTML } from "linkedom";
import MarkdownIt from "markdown-it";

import { idOf, repository } from "./contents.mjs";

/** @typedef {import("./contents.mjs").Page} Page */

const markdown = new MarkdownIt({ html: true });
export const { escapeHtml } = markdown.utils;

/**
 * The numbers of an excerpt's lines, from the "7-9,12-14 20-25" that `make pages` puts after its
 * language. A blank stands for the empty line between two parts.
 * @param {string[]} parts
 */
function lineNumbers(parts) {
  const numbersOf = (/** @type {string} */ range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  };
  return parts.map((part) => part.split(",").flatMap(numbersOf).join("\n")).join("\n\n");
}

markdown.renderer.rules.fence = (tokens, index) => {
  const { content, info } = tokens[index];
  const [language, ...parts] = info.trim().split(" ");
  const known = highlighter.getLanguage(language) ? language : "text";
  const code = highlighter.highlight(content.replace(/\n$/, ""), { language: known }).value;
  const numbers = parts.length ? `<pre class="numbers" aria-hidden="true" data-added>${lineNumbers(parts)}</pre>` : "";
  return `<div class="listing"><div tabindex="0">${numbers}<pre><code>${code}</code></pre></div></div>\n`;
};

/**
 * A figure keeps its size and scrolls, since its labels cannot be read any smaller.
 * @param {Element} image
 * @param {string} file
 */
function frameFigure(image, file) {
  const drawing = parseHTML(readFileSync(path.join(repository, file), "utf8")).document.querySelector("svg");
  const box = drawing?.getAttribute("viewBox")?.split(" ").slice(2) ?? [];
  // With its size known before it loads, the text below it never moves.
  ["width", "height"].forEach((side, index) => image.setAttribute(side, drawing?.getAttribute(side) ?? box[index]));
  image.outerHTML = `<span class="figure" tabindex="0">${image.outerHTML}</span>`;
}

/**
 * Marks a table that a phone has no room for, and gives each cell its heading to show there.
 * @param {Element} table
 */
function fitTable(table) {
  const [phoneWidth, wrappedCellWidth, padding] = [40, 12, 2]; // In characters.
  const rows = [...table.querySelectorAll("tr")].map((row) => [...row.children]);
  let width = 0;
  rows[0].forEach((heading, column) => {
    const texts = rows.map((row) => row[column].textContent ?? "");
    const needs = texts.flatMap((text) => [
      Math.min(text.length, wrappedCellWidth),
      ...text.split(" ").map((word) => word.length),
    ]);
    width += Math.max(...needs) + padding;
    for (const row of rows.slice(1)) row[column].setAttribute("data-heading", texts[0]);
    heading.setAttribute("scope", "col");
  });
  table.className = width > phoneWidth ? "prose wide" : "prose";
  table.outerHTML = `<div class="table">${table.outerHTML}</div>`;
}

/**
 * @param {Page} page
 * @param {Map<string, string>} symbols See readSymbols.
 * @returns {{title: string, article: Element, files: string[]}} `files` are the other files that it
 * refers to, which it expects under files/.
 */
export function render(page, symbols) {
  const text = readFileSync(path.join(repository, page.path), "utf8").replace(/^\uFEFF/, "");
  const article = parseHTML("<html></html>").document.createElement("article");
  article.innerHTML = markdown.render(text);
  const title = article.querySelector("h1");
  if (!title) throw new Error(`${page.path} must open with a "# Title" line`);
  title.remove();

  /** @type {string[]} */
  const files = [];
  const addressOf = (/** @type {string} */ target) => {
    if (/^[a-z]+:/.test(target)) return target;
    const [relative, anchor] = decodeURI(target).split("#");
    const file = relative ? path.join(path.dirname(page.path), relative) : page.path;
    if (file.endsWith(".md")) return `${idOf(file)}.html${anchor ? `#${idOf(file)}-${anchor}` : ""}`;
    const line = anchor?.match(/^L(\d+)/)?.[1];
    if (symbols.has(file)) return symbols.get(file) + (line ? `#l${line.padStart(5, "0")}` : "");
    files.push(file);
    return `files/${file}`;
  };
  for (const link of article.querySelectorAll("a[href]")) {
    link.setAttribute("href", addressOf(link.getAttribute("href") ?? ""));
  }
  for (const image of article.querySelectorAll("img")) {
    const address = addressOf(image.getAttribute("src") ?? "");
    image.setAttribute("src", address);
    if (/^files\/.*\.svg$/.test(address)) frameFigure(image, address.slice("files/".length));
  }
  for (const code of article.querySelectorAll("code:not(a code)")) {
    code.innerHTML = code.innerHTML.replace(/\b(lab|pipeline)(::\w+)+/g, (name) =>
      symbols.has(name) ? `<a href="${symbols.get(name)}">${name}</a>` : name,
    );
  }
  const slugger = new Slugger();
  for (const heading of article.querySelectorAll("h2, h3, h4")) {
    heading.id = `${page.id}-${slugger.slug(heading.textContent ?? "")}`;
  }
  article.querySelectorAll("table").forEach(fitTable);
  return { title: title.textContent ?? "", article, files };
}
