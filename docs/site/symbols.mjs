// Where Doxygen puts each source file and each name, from its tag file.

import { readFileSync } from "node:fs";
import path from "node:path";

import { DOMParser } from "linkedom";

import { repository } from "./contents.mjs";

/**
 * Maps a source's path to its listing, and a name such as lab::split to its description.
 * @param {string} tagFile
 */
export function readSymbols(tagFile) {
  /** @type {(element: Element, tag: string) => string} */
  const field = (element, tag) => element.querySelector(tag)?.textContent ?? "";
  /** @type {Map<string, string>} */
  const addresses = new Map();
  const tags = new DOMParser().parseFromString(readFileSync(tagFile, "utf8"), "text/xml");
  for (const compound of tags.querySelectorAll("compound")) {
    const [name, page] = [field(compound, "name"), field(compound, "filename").replace(/\.html$/, "")];
    if (compound.getAttribute("kind") === "file") {
      const file = path.resolve(repository, field(compound, "path"), name);
      addresses.set(path.relative(repository, file), `${page}_source.html`);
      continue;
    }
    addresses.set(name, `${page}.html`);
    for (const member of compound.querySelectorAll("member")) {
      addresses.set(`${name}::${field(member, "name")}`, `${field(member, "anchorfile")}#${field(member, "anchor")}`);
    }
  }
  return addresses;
}
