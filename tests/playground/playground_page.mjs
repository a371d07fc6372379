// The playground in the site that the tests built.

import { existsSync } from "node:fs";
import path from "node:path";

import { pageOf, site } from "../site/site.mjs";

/** @import { Page } from "../browser/browser.mjs" */

export const script = path.join(site, "playground.js");
export const ownPage = pageOf("docs/playground.md");

/** Options for a suite. */
export const ifBuilt = { skip: !existsSync(script) && "the site has no playground" };

/** @param {Page} page */
export const statusOf = (page) => page.locator("cuda-playground > .status");

/**
 * Opens a program on the playground's own page, as a link would.
 * @param {Page} page
 * @param {Record<string, string>} state
 */
export async function follow(page, state) {
  await statusOf(page).waitFor();
  await page.evaluate(async (hash) => {
    const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    location.hash = hash;
    await changed;
  }, String(new URLSearchParams(state)));
}
