// The built pages say what their sources say.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { parseHTML } from "linkedom";
import { marked } from "marked";

import { isLesson, readContents, repository } from "../../docs/site/contents.mjs";
import { build } from "../browser/browser.mjs";
import { ifBuilt, pageOf, pagesNamed, site } from "./site.mjs";

/** @param {string} file */
const read = (file) => readFileSync(path.resolve(repository, file), "utf8");
/** @param {string} file */
const open = (file) => parseHTML(read(file)).document;
/** @param {Node | null | undefined} node */
const textOf = (node) => node?.textContent?.replaceAll("\u00a0", " ") ?? "";
/** @param {Node | null | undefined} node */
const wordsOf = (node) => textOf(node).trim().split(/\s+/);

/**
 * A page's title and text, without what the site adds.
 * @param {string} file
 */
function builtText(file) {
  const document = open(pageOf(file));
  for (const added of document.querySelectorAll("[data-added]")) added.remove();
  return { title: document.querySelector(".title"), article: /** @type {Element} */ (document.querySelector("article")) };
}

/** @param {Element} root */
const partsOf = (root) =>
  [...root.querySelectorAll("h2, h3, h4, li, tr, th, td, strong, em, code, summary")].map((part) =>
    part.closest("pre") ? textOf(part).trimEnd() : `${part.localName}: ${wordsOf(part).join(" ")}`,
  );

describe("a Markdown page", ifBuilt, () => {
  for (const { path: file } of readContents()) {
    test(`${file} reads as another Markdown library renders it`, () => {
      const { title, article } = builtText(file);
      const expected = parseHTML(`<html><body>${marked.parse(read(file))}</body></html>`).document.body;
      const heading = expected.querySelector("h1");
      heading?.remove();
      assert.deepEqual(wordsOf(title), wordsOf(heading));
      assert.deepEqual(wordsOf(article), wordsOf(expected));
      assert.deepEqual(partsOf(article), partsOf(expected));
    });

    // Both libraries would drop a <placeholder> and a row's extra cell, and keep stray asterisks.
    test(`${file} loses no word, and shows no markup`, () => {
      const { title, article } = builtText(file);
      const markup = /^<!--.*-->$|&#?\w+;|^ *```.*|<\/?(details|summary)>|!\[[^\]]*\]\([^ )]+\)|\]\([^ )]+\)/gm;
      const words = (/** @type {string} */ text) =>
        text.replace(markup, " ").replace(/[`*]/g, "").match(/[\p{L}\p{N}]+/gu);
      for (const list of article.querySelectorAll("ol")) {
        [...list.children].forEach((item, index) => item.prepend(`${Number(list.getAttribute("start") ?? 1) + index} `));
      }
      for (const summary of article.querySelectorAll("summary")) summary.after("\n");
      assert.deepEqual(words(`${textOf(title)}\n${textOf(article)}`), words(read(file)));
      for (const code of article.querySelectorAll("code")) code.remove();
      assert.doesNotMatch(textOf(article), /\*\*|`|\]\(|\|-/);
    });
  }
});

describe("a lesson's page", ifBuilt, () => {
  for (const { path: file } of readContents().filter(isLesson)) {
    const folder = path.dirname(file);

    test(`${folder} numbers its excerpts as its source does`, () => {
      const listings = [...open(pageOf(file)).querySelectorAll(".listing:has(.numbers)")];
      assert.equal(listings.length, read(file).match(/^<!-- code/gm)?.length);
      for (const listing of listings) {
        const source = read(path.join(folder, textOf(listing.nextElementSibling?.querySelector("code")))).split("\n");
        const numbers = textOf(listing.querySelector(".numbers")).split("\n");
        assert.deepEqual(
          textOf(listing.querySelector("code")).split("\n").map((line) => line.trim()),
          numbers.map((number) => (number ? source[Number(number) - 1].trim() : "")),
        );
      }
    });

    test(`${folder} links to the whole of its source`, () => {
      const links = [...open(pageOf(file)).querySelectorAll("article a")];
      for (const name of ["main.cu", "more.cu"].filter((name) => existsSync(path.join(repository, folder, name)))) {
        const listing = open(path.join(site, links.find((link) => textOf(link) === name)?.getAttribute("href") ?? ""));
        for (const number of listing.querySelectorAll(".lineno")) number.remove();
        const lines = [...listing.querySelectorAll(".line")].map((line) => textOf(line).trimEnd());
        assert.deepEqual(lines, read(path.join(folder, name)).trimEnd().split("\n"));
      }
    });

    const skip = !existsSync(path.join(build, "bin/streamscope")) && "streamscope was not built";
    test(`${folder} opens each stored run in the interactive timeline`, { skip }, () => {
      const runs = [...read(file).matchAll(/\(\.\.\/\.\.\/(docs\/results\/.*)\/.*\.svg\)/g)].filter(([, run]) =>
        read(`${run}/trace.json`).includes('"operation"'),
      );
      assert.ok(runs.length > 0);
      assert.deepEqual(
        [...open(pageOf(file)).querySelectorAll("a.timeline")].map((link) => link.getAttribute("href")),
        runs.map(([, run]) => `files/${run}/timeline.html`),
      );
    });
  }
});

describe("the pages from doc comments", ifBuilt, () => {
  test("show no markup, and none of Doxygen's dashes or quotes", () => {
    const pages = pagesNamed(/^(class|struct|namespace)|_8(hpp|cu)\.html/);
    assert.ok(pages.length > 100);
    for (const page of pages) {
      const contents = open(page).querySelector(".contents");
      for (const code of contents?.querySelectorAll(".fragment, .memproto, .memItemRight") ?? []) code.remove();
      assert.doesNotMatch(textOf(contents), /\*\*|`|[–—‘’“”]|<\/?(tt|code|em|b|td)>/, page);
      // Doxygen takes the word after a comma for another name.
      for (const name of contents?.querySelectorAll(".paramname") ?? []) assert.doesNotMatch(textOf(name), /,/, page);
    }
  });

  test("of the pipeline link to its guide", () => {
    const pages = pagesNamed(/^(class|struct|namespace)pipeline\w*\.html/);
    assert.ok(pages.length > 5);
    for (const page of pages) assert.ok(open(page).querySelector('.contents a[href="guide-pipeline.html"]'), page);
  });
});
