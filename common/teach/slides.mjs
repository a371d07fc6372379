// Cuts a lesson's page into slides. Code, pictures, tables, lists and the bold openings of
// paragraphs are shown. Other prose becomes the speaker's notes, unless it sets the problem.

import { escapeHtml, textOf } from "./page.mjs";
import { letterOf, questionsOf } from "./questions.mjs";

/** @typedef {{title: string, body: string, notes: string}} Slide */
/** @typedef {(image: Element) => string[]} Picture Gives the HTML of each slide that shows an image. */

const linesOnSlide = 20;
const proseOnSlide = 700; // In characters.

/** @type {(block: Element) => Element | undefined} */
function boldOpening(block) {
  const first = block.querySelector("strong");
  return first && textOf(block).trimStart().startsWith(textOf(first)) ? first : undefined;
}

/**
 * A paragraph in short: from its bold opening to the first full stop after that, or else nothing.
 * @type {(block: Element) => string}
 */
function pointOf(block) {
  const opening = boldOpening(block);
  if (!opening) return "";
  const html = block.innerHTML.trim().replace(/^<p>/, "");
  const from = opening.outerHTML.length;
  // A myth, in quotes, must not be left without its whole answer.
  const end = textOf(opening).startsWith('"') ? -1 : html.slice(from).search(/[.?!](\s+[A-Z<*]|$)|:$/);
  return `<li>${end < 0 ? html : html.slice(0, from + end + 1).replace(/:$/, ".")}</li>`;
}

/**
 * A listing in pieces that fit, cut between functions if it can be, or else at a blank line.
 * @type {(listing: Element) => string[]}
 */
function inScreens(listing) {
  // pandoc keeps a listing's lines apart in PowerPoint only if it knows the language.
  const language = listing.querySelector("code.language-cpp") ? "cpp" : "default";
  const screens = [];
  for (const lines = textOf(listing).trimEnd().split("\n"); lines.length; ) {
    const gaps = [...lines.keys()].filter((at) => at > 2 && at <= linesOnSlide && !lines[at]).reverse();
    const cut = gaps.find((at) => /^\S/.test(lines[at + 1])) ?? gaps[0] ?? linesOnSlide;
    const text = lines.splice(0, lines.length > linesOnSlide ? cut : linesOnSlide).join("\n");
    screens.push(`<pre class="${language}"><code>${escapeHtml(text.replace(/^\n/, ""))}</code></pre>`);
  }
  return screens;
}

/**
 * Whether it is a listing so short that it can share a slide with the text that leads to it.
 * @type {(block: Element | undefined) => boolean}
 */
const isSketch = (block) => block?.tagName === "PRE" && textOf(block).trim().split("\n").length <= 5;

/** @type {(title: string, blocks: Element[], picture: Picture) => Slide[]} */
function sectionSlides(title, blocks, picture) {
  const showsProse = ["The question", "Predict", "The setting of the questions"].includes(title);
  /** @type {Slide[]} */
  const slides = [];
  let [prose, points, notes] = ["", "", ""];
  const show = (/** @type {string} */ body) => {
    slides.push({ title, body, notes });
    notes = "";
  };
  const showText = () => {
    if (prose || points) show(prose + (points && `<ul>${points}</ul>`));
    prose = points = "";
  };
  // Prose that leads to nothing joins the notes of the last slide, or is shown if this title has none.
  const flushNotes = () => {
    const last = slides.at(-1);
    if (last?.title.startsWith(title)) last.notes += notes;
    else if (notes) slides.push({ title, body: notes, notes: "" });
    notes = "";
  };
  for (const [index, whole] of blocks.entries()) {
    const images = whole.tagName === "IMG" ? [whole] : [...whole.querySelectorAll("img")];
    const block = /** @type {Element} */ (whole.cloneNode(true));
    for (const image of block.querySelectorAll("img")) image.remove();
    const leadsIn = block.tagName === "P" && !boldOpening(block) && textOf(block).endsWith(":") && isSketch(blocks[index + 1]);
    const items = block.tagName === "UL" ? [...block.children] : [block];
    if (/^H\d$/.test(block.tagName)) {
      showText();
      flushNotes();
      title = textOf(block);
    } else if (isSketch(block)) {
      prose += (points && `<ul>${points}</ul>`) + inScreens(block).join("");
      points = "";
      if (!showsProse) showText();
    } else if (!textOf(block).trim()) {
      showText();
    } else if (!["P", "UL", "OL"].includes(block.tagName)) {
      showText();
      const summary = block.querySelector("summary");
      summary?.remove();
      if (summary) slides.push({ title: `${title}: ${textOf(summary).toLowerCase()}`, body: block.innerHTML, notes: "" });
      else (block.tagName === "PRE" ? inScreens(block) : [block.outerHTML]).forEach(show);
    } else if (showsProse || leadsIn || (block.tagName !== "P" && !items.every(boldOpening))) {
      if (points || prose.replace(/<[^>]*>/g, "").length + textOf(block).length > proseOnSlide) showText();
      prose += block.outerHTML;
    } else {
      const more = items.map(pointOf).join("");
      if (more && points.length + more.length > 1.5 * proseOnSlide) showText();
      points += more;
      notes += block.outerHTML;
    }
    if (images.length) showText();
    images.flatMap(picture).forEach(show);
  }
  showText();
  flushNotes();
  return slides;
}

/** @type {(question: import("./questions.mjs").Question) => Slide[]} */
function questionSlides({ number, stem, code, offer, choices, right, reason }) {
  const isDrawn = offer.tagName === "PRE";
  const offered = isDrawn ? inScreens(offer) : choices.map(({ html }, index) => `<p>${letterOf(index)} ${html}</p>`);
  const shown = [...inScreens(code), ...offered].join("");
  return [
    { title: `Question ${number}`, body: stem + shown, notes: "" },
    { title: `Question ${number}: it is ${letterOf(right)}`, body: shown + reason, notes: "" },
  ];
}

/**
 * @param {import("./page.mjs").Page} page
 * @param {Picture} picture
 * @param {Element[]} setting What to show before the questions.
 */
export function slidesOf(page, picture, setting) {
  const leftOut = ["", "Further experiments", "Try", "Questions", "Next"];
  const opening = (page.sections.get("") ?? []).filter((block) => !textOf(block).startsWith("make run"));
  const slides = [
    ...sectionSlides("The question", opening, picture),
    ...[...page.sections].flatMap(([title, blocks]) => (leftOut.includes(title) ? [] : sectionSlides(title, blocks, picture))),
    ...sectionSlides("The setting of the questions", setting, picture),
    ...questionsOf(page).flatMap(questionSlides),
  ];
  return slides.map((slide) => ({ ...slide, title: `${page.title.split(" ")[0]} · ${slide.title}` }));
}
