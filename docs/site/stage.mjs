// Prepares what Doxygen reads in FOLDER/pages: each Markdown page as HTML, and the header with the
// menu. Usage: node stage.mjs FOLDER, once FOLDER has Doxygen's tag file and its default header.

import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { isLesson, readContents, repository } from "./contents.mjs";
import { escapeHtml, render } from "./markdown.mjs";
import { lessonPlayground, wholePlayground } from "./playground.mjs";
import { readSymbols } from "./symbols.mjs";

const site = process.argv[2];
const symbols = readSymbols(path.join(site, "symbols.xml"));
const pages = readContents().map((page) => ({ ...page, ...render(page, symbols) }));

/** @typedef {(typeof pages)[number]} Page */

/** @param {string} name */
const template = (name) => readFileSync(path.join(import.meta.dirname, name), "utf8");

/** @type {(page: {id: string, title: string}, prefix?: string) => string} */
const linkTo = (page, prefix = "") => `<a href="${page.id}.html">${prefix}${escapeHtml(page.title)}</a>`;

/**
 * Puts a link under each picture of a stored run that build.sh made a timeline page of.
 * @param {Element} article
 */
function linkTimelines(article) {
  for (const image of article.querySelectorAll(".figure img")) {
    const timeline = path.join(path.dirname(image.getAttribute("src") ?? ""), "timeline.html");
    if (!existsSync(path.join(site, "html", timeline))) continue;
    const link = `<a class="timeline" href="${timeline}" data-added>Open this run in the interactive timeline</a>`;
    image.parentElement?.insertAdjacentHTML("afterend", link);
  }
}

/**
 * Puts the playground before a lesson's last section, or its own page's first, if build.sh made it.
 * @param {Page} page
 */
function addPlayground(page) {
  if (!existsSync(path.join(site, "html/playground.js"))) return;
  const headings = [...page.article.querySelectorAll("h2")];
  if (isLesson(page)) headings.at(-1)?.insertAdjacentHTML("beforebegin", lessonPlayground(path.dirname(page.path)));
  if (page.path === "docs/playground.md") headings[0].insertAdjacentHTML("beforebegin", wholePlayground());
}

/**
 * A page's HTML. Whatever is not in its Markdown is marked `data-added`.
 * @param {Page} page
 */
function bodyOf(page) {
  const { article } = page;
  linkTimelines(article);
  addPlayground(page);
  // A lesson's own text leads to its neighbours.
  if (!isLesson(page)) {
    const [previous, next] = [-1, 1].map((step) => pages[pages.indexOf(page) + step]);
    const links = (previous ? linkTo(previous, "Previous: ") : "") + (next ? linkTo(next, "Next: ") : "");
    article.insertAdjacentHTML("beforeend", `<p class="neighbours" data-added>${links}</p>`);
  }
  return article.outerHTML;
}

/**
 * @param {{id: string, title: string}} page
 * @param {string} body
 */
function stage({ id, title }, body) {
  const command = id === "index" ? "\\mainpage" : `\\page ${id}`;
  const plainTitle = title.replace(/[\\@&$#<>%"]|---?/g, "\\$&");
  writeFileSync(path.join(site, "pages", `${id}.body`), body);
  writeFileSync(path.join(site, "pages", `${id}.dox`), `/// ${command} ${plainTitle}\n/// \\htmlinclude[block] ${id}.body\n`);
}

/** The first part, the course, starts open. */
function menu() {
  const parts = new Set(pages.slice(1).map(({ part }) => part));
  return [...parts].map((part, index) => {
    const items = pages.filter((page) => page.part === part).map((page) => `<li>${linkTo(page)}</li>`);
    return `<details${index ? "" : " open"}><summary>${escapeHtml(part)}</summary><ul>${items.join("")}</ul></details>`;
  });
}

for (const page of pages) stage(page, bodyOf(page));
stage({ id: "find", title: "Search" }, template("find.html"));
for (const file of new Set(pages.flatMap(({ files }) => files))) {
  // A handout lacks tests/, which pages quote. In the whole course, a test finds broken links.
  if (!existsSync(path.join(repository, file))) continue;
  cpSync(path.join(repository, file), path.join(site, "html/files", file), { recursive: true });
}

// Which scripts and styles Doxygen's pages need depends on its version, so the head stays its own.
const head = readFileSync(path.join(site, "theme/header.html"), "utf8").replace(/^[^]*<head>|<\/head>[^]*$/g, "");
const top = template("top.html").replace("<!-- menu -->", () => menu().join("\n"));
const header = `<!DOCTYPE html>\n<html lang="en">\n<head>${head}${template("head.html")}</head>\n${top}`;
writeFileSync(path.join(site, "header.html"), header);
