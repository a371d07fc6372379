// The results page. Doxygen's own search knows only the beginnings of symbols and titles, and a
// reader looks for words in the text.

import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

/** @typedef {import("./sections.mjs").Section} Section */
/** @typedef {{section: Section, score: number, terms: string[]}} Hit */

/** @type {Section[]} */
const sections = Reflect.get(window, "siteSections");

const word = /[\p{L}\p{N}]+/gu;
const wordsOf = (/** @type {string} */ text) => text.toLowerCase().match(word) ?? [];
const fillers = new Set("a an and are can do does how i in is it my of the to what when why".split(" "));

const index = new MiniSearch({
  fields: ["page", "heading", "text"],
  tokenize: wordsOf,
  processTerm: (term) => (fillers.has(term) ? null : stemmer(term)),
  searchOptions: { boost: { page: 3, heading: 2 } },
});
// A title counts for its page's opening only, so that a word of the title leads there.
index.addAll(sections.map((section, id) => ({ ...section, id, page: section.heading ? "" : section.page })));

/**
 * Sections with any of the words, and with every quoted phrase. Only where whole words find nothing
 * do the beginning of a word and a slip of the keys count.
 * @param {string} query
 * @returns {Hit[]}
 */
function search(query) {
  const spaced = (/** @type {string} */ text) => ` ${wordsOf(text).join(" ")} `;
  const phrases = [...query.matchAll(/["“](.+?)["”]/g)].map(([, phrase]) => spaced(phrase));
  let results = index.search(query);
  if (!results.length) results = index.search(query, { prefix: true, fuzzy: 0.2 });
  return results
    .map(({ id, score, terms }) => ({ section: sections[id], score, terms }))
    .filter(({ section: { page, heading, text } }) =>
      phrases.every((phrase) => spaced(`${page} ${heading} ${text}`).includes(phrase)),
    );
}

/**
 * The hits of each page, best first. A page's later hits add less and less to its rank.
 * @param {Hit[]} hits
 */
function byPage(hits) {
  /** @type {Map<string, Hit[]>} */
  const pages = new Map();
  for (const hit of hits) {
    const file = hit.section.address.split("#")[0];
    pages.set(file, [...(pages.get(file) ?? []), hit]);
  }
  const rank = (/** @type {Hit[]} */ own) => own.reduce((sum, { score }, place) => sum + score / 2 ** place, 0);
  return [...pages.values()].sort((a, b) => rank(b) - rank(a));
}

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The words around the first match, with the matches marked.
 * @param {Hit} hit
 */
function snippet({ section, terms }) {
  const [before, length] = [16, 64]; // A word and the gap after it are two pieces.
  const pieces = section.text.split(new RegExp(`(${word.source})`, "u"));
  const matches = (/** @type {string} */ piece) => terms.includes(stemmer(piece));
  const start = Math.max(0, pieces.findIndex(matches) - before);
  const shown = pieces.slice(start, start + length).map((piece) => (matches(piece) ? element("mark", {}, piece) : piece));
  return element("div", {}, start ? "…" : "", ...shown, start + length < pieces.length ? "…" : "");
}

/** @param {Hit[]} hits */
function listItem([best]) {
  const { address, page, heading } = best.section;
  return element("li", {}, element("a", { href: address }, heading ? `${page}: ${heading}` : page), snippet(best));
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
const pages = byPage(search(query));
document.querySelector("#bar input")?.setAttribute("value", query);
document.getElementById("results")?.append(...pages.map(listItem));
document
  .getElementById("found")
  ?.append(query ? `${pages.length} ${pages.length === 1 ? "page" : "pages"} for: ${query}` : "Type in the search box.");
