// Sizes the type in pandoc's PowerPoint files. It is too large for listings, and no option sets it.

import { readFileSync, writeFileSync } from "node:fs";

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

// In hundredths of a point.
const [titleSize, proseSize, tableSize] = [2600, 1600, 1200];
const [bodyWidth, bodyHeight] = [63000, 26000];

/** @type {(paragraph: string) => string[]} */
const linesOf = (paragraph) => paragraph.split(/<a:br ?\/>/).map((line) => line.replace(/<[^>]*>/g, "").replace(/&\w+;/g, "&"));

/** @type {(paragraph: string) => boolean} */
const isListing = (paragraph) => linesOf(paragraph).length > 1 && paragraph.includes('typeface="Courier"');

/** @type {(xml: string, size: number) => string} */
const inSize = (xml, size) =>
  xml.replace(/<a:rPr\b/g, `$& sz="${size}"`).replace(/<a:br ?\/>/g, `<a:br><a:rPr sz="${size}"/></a:br>`);

/** @type {(slide: string) => string} */
function fitSlide(slide) {
  const paragraph = /<a:p>.*?<\/a:p>/gs;
  const body = [...slide.matchAll(paragraph)].slice(1).map(([xml]) => xml);
  const lines = body.filter(isListing).flatMap(linesOf);
  const proseLines = body.filter((xml) => !isListing(xml)).reduce((sum, xml) => sum + Math.ceil(linesOf(xml)[0].length / 90), 0);
  // A character of Courier is 0.6 of its size wide, and a line 1.2 of it high.
  const byWidth = bodyWidth / (0.6 * Math.max(...lines.map((line) => line.length)));
  const byHeight = (bodyHeight - 1.4 * proseSize * proseLines) / (1.2 * lines.length);
  const size = 50 * Math.floor(Math.max(800, Math.min(proseSize, byWidth, byHeight)) / 50);
  return slide
    .replace(paragraph, (xml) => (isListing(xml) ? inSize(xml, size).replace(/<a:pPr (?![^>]*marL)/, '$&marL="0" ') : xml))
    .replace(/<a:tbl>.*?<\/a:tbl>/gs, (table) => inSize(table, tableSize));
}

/** @param {string} file */
export function fitType(file) {
  const parts = unzipSync(readFileSync(file));
  for (const [name, bytes] of Object.entries(parts)) {
    if (/^ppt\/slides\/\w+\.xml$/.test(name)) parts[name] = strToU8(fitSlide(strFromU8(bytes)));
    if (/^ppt\/slideMasters\/\w+\.xml$/.test(name)) {
      const master = strFromU8(bytes).replaceAll('sz="3300"', `sz="${titleSize}"`).replaceAll('sz="2400"', `sz="${proseSize}"`);
      parts[name] = strToU8(master);
    }
  }
  writeFileSync(file, zipSync(parts));
}
