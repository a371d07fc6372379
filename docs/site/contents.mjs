// The site's pages and their order, from contents.txt. Paths start at the repository's root.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** @typedef {{path: string, id: string, part: string}} Page */

export const repository = path.resolve(import.meta.dirname, "../..");

/**
 * The name of a Markdown file's page, without ".html".
 * @param {string} file
 */
export function idOf(file) {
  if (file === "README.md") return "index";
  return file
    .replace(/(\/README)?\.md$/, "")
    .replace(/^docs\//, "guide/")
    .replace(/[^A-Za-z0-9]+/g, "-");
}

/** @param {Page} page */
export const isLesson = (page) => /^lessons\/[^/]+\/README\.md$/.test(page.path);

/** Every page in reading order, the front page first. */
export function readContents() {
  const unlisted = new Set(
    ["docs", "lessons"]
      .flatMap((top) =>
        readdirSync(path.join(repository, top), { recursive: true, encoding: "utf8" }).map((file) => `${top}/${file}`),
      )
      .filter((file) => file.endsWith(".md"))
      .sort(),
  );
  /** @type {Page[]} */
  const pages = [{ path: "README.md", id: "index", part: "" }];
  let part = "";
  for (const line of [...readFileSync(path.join(import.meta.dirname, "contents.txt"), "utf8").split(/\r?\n/), "**"]) {
    if (line.startsWith("= ")) part = line.slice(2);
    for (const file of unlisted) {
      if (path.matchesGlob(file, line) && unlisted.delete(file)) pages.push({ path: file, id: idOf(file), part });
    }
  }
  return pages;
}
