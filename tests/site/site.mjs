// The site that site.bats built, for the tests that read it.

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

import { idOf } from "../../docs/site/contents.mjs";
import { build } from "../browser/browser.mjs";

export const site = path.join(build, "tests/site/the site/html");

/** Options for a suite: without Doxygen there is nothing to test. */
export const ifBuilt = { skip: !existsSync(path.join(site, "index.html")) && "the site was not built" };

/**
 * The built page of a Markdown file.
 * @param {string} file
 */
export const pageOf = (file) => path.join(site, `${idOf(file)}.html`);

/** @param {RegExp} pattern */
export const pagesNamed = (pattern) =>
  readdirSync(site)
    .filter((name) => name.endsWith(".html") && pattern.test(name))
    .map((name) => path.join(site, name));
