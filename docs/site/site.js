// The search box, the results page and the dark mode switch. Doxygen's own search matches only the
// beginnings of symbols and titles, and a reader looks for words in the text.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The sections that hold every word, best first. A word in a title counts most.
function search(sections, words) {
  const count = (text, word) => text.toLowerCase().split(word).length - 1;
  const weigh = ([, page, heading, text], word) =>
    (heading ? 3 * count(page, word) : 40 * count(page, word)) +
    15 * count(heading, word) + Math.min(count(text, word), 8);
  return sections
    .map((section) => ({ section, weights: words.map((word) => weigh(section, word)) }))
    .filter(({ weights }) => weights.every((weight) => weight > 0))
    .map(({ section, weights }) => ({ section, score: weights.reduce((a, b) => a + b) }))
    .sort((a, b) => b.score - a.score)
    .map(({ section }) => section);
}

function showResults(container, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = words.length ? search(window.siteSections, words) : [];
  const items = found.slice(0, 40).map(([href, page, heading, text]) => {
    const start = Math.max(0, text.toLowerCase().indexOf(words[0]) - 60);
    return element("li", {},
      element("a", { href }, heading ? `${page}: ${heading}` : page),
      element("div", {}, `${start ? "…" : ""}${text.slice(start, start + 180)}…`));
  });
  container.append(element("p", {}, `Sections that mention "${query}": ${found.length}`),
                   element("ul", {}, ...items));
}

document.addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search).get("q") || "";
  const darkMode = element("doxygen-awesome-dark-mode-toggle", { title: "Light or dark" });
  darkMode.updateIcon();
  const field = element("input", { type: "search", name: "q", value: query,
                                   placeholder: "Search", ariaLabel: "Search" });
  document.getElementById("titlearea").append(
    element("form", { id: "site-search", action: "find.html" }, field, darkMode));

  const results = document.getElementById("search-results");
  if (results) showResults(results, query);
});

DoxygenAwesomeFragmentCopyButton.init();
