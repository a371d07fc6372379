// Has pandoc make a week's slides, for the browser and as PowerPoint.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { escapeHtml, PageError } from "./page.mjs";
import { writePictures } from "./pictures.mjs";
import { fitType } from "./powerpoint.mjs";
import { slidesOf } from "./slides.mjs";

/** @param {import("./slides.mjs").Slide} slide */
const slideHtml = ({ title, body, notes }) =>
  `<h2>${escapeHtml(title)}</h2>${body}${notes && `<div class="notes">${notes}</div>`}`;

/**
 * Writes STEM.html and STEM.pptx.
 * @type {(week: import("./course.mjs").Week, stem: string) => void}
 */
export function writeDeck({ number, subject, lessons, setting }, stem) {
  const scratch = mkdtempSync(path.join(tmpdir(), "slides-"));
  process.on("exit", () => rmSync(scratch, { recursive: true }));
  let pictures = 0;
  const parts = lessons.map((page) => {
    const picture = (/** @type {Element} */ image) => {
      const source = decodeURI(image.getAttribute("src") ?? "");
      const file = path.resolve(path.dirname(page.file), source);
      if (!existsSync(file)) throw new PageError(`${page.file}: the picture ${source} is not a file of the course`);
      const words = escapeHtml(image.getAttribute("alt") ?? "");
      return writePictures(file, path.join(scratch, `${++pictures}`)).map((copy) => `<p><img src="${encodeURI(copy)}" alt="${words}"></p>`);
    };
    const slides = slidesOf(page, picture, page === lessons[0] ? setting : []);
    return `<h1>${escapeHtml(page.title)}</h1>${slides.map(slideHtml).join("")}`;
  });
  const input = parts.join("");
  const metadata = [`title:CUDA streams, week ${number}`, `subtitle:${subject}`, "lang:en"].map((item) => `--metadata=${item}`);
  /** @type {(...options: string[]) => unknown} */
  const pandoc = (...options) =>
    execFileSync("pandoc", ["--from=html", "--slide-level=2", "--wrap=none", ...metadata, ...options], { input, stdio: ["pipe", "inherit", "inherit"] });

  pandoc(`--output=${stem}.pptx`);
  fitType(`${stem}.pptx`);
  const reveal = path.resolve(import.meta.dirname, "../../node_modules/reveal.js");
  const settings = [`revealjs-url=${reveal}`, "theme=white", "width=1280", "height=720", "center=false", "transition=none", "navigationMode=linear", "slideNumber=true"];
  pandoc("--to=revealjs", "--standalone", "--self-contained", `--css=${path.join(import.meta.dirname, "slides.css")}`, ...settings.map((setting) => `--variable=${setting}`), `--output=${stem}.html`);
}
