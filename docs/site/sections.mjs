// Cuts the built pages into the sections that search looks in, and writes them as a script, since a
// page that is opened from a file can load nothing else. Usage: node sections.mjs HTML_FOLDER

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { parseHTML } from "linkedom";

/** @typedef {{address: string, page: string, heading: string, text: string}} Section */

/** @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/[\s◆]+/g, " ").trim();

/** @param {string} file */
function sectionsOf(file) {
  const { document } = parseHTML(readFileSync(file, "utf8"));
  for (const extra of document.querySelectorAll("[data-added], script")) extra.remove();
  const [name, page] = [path.basename(file), tidy(document.querySelector(".title")?.textContent)];
  /** @type {Section[]} */
  const sections = [{ address: name, page, heading: "", text: "" }];
  for (const block of (document.querySelector("article") ?? document.querySelector(".contents"))?.children ?? []) {
    // Doxygen gives a member's anchor to the element before its heading.
    const anchor = block.matches(".memtitle") ? block.previousElementSibling?.id : block.matches("h2, h3, h4") && block.id;
    if (anchor) sections.push({ address: `${name}#${anchor}`, page, heading: tidy(block.textContent), text: "" });
    else sections[sections.length - 1].text += ` ${block.textContent}`;
  }
  // A lesson's last section only names other pages.
  return sections.filter(({ heading }) => heading !== "Next").map((section) => ({ ...section, text: tidy(section.text) }));
}

const folder = process.argv[2];
const searched = /^(index|guide-.*|lessons-.*|(class|struct|namespace)(lab|pipeline)\w*)\.html$/;
const sections = readdirSync(folder)
  .filter((name) => searched.test(name))
  .flatMap((name) => sectionsOf(path.join(folder, name)));
writeFileSync(path.join(folder, "sections.js"), `var siteSections = ${JSON.stringify(sections)};\n`);
