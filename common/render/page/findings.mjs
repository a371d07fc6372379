// Lists the findings and what was not checked, and steps through the cases of the picked finding.

import { mention } from "./details.mjs";
import { formatCount, make, part } from "./text.mjs";

/** @import { Finding } from "./bars.mjs" */
/** @import { View } from "./view.mjs" */

/** @param {Finding} finding */
function headingOf(finding) {
  const times = finding.count > 1 ? `${formatCount(finding.count)} times` : "";
  return make(
    "span",
    "heading",
    make("span", `badge ${finding.severity}`, finding.severity),
    make("strong", "", finding.id),
    make("span", "muted", [times, finding.cost].filter(Boolean).join(", ")),
  );
}

/** @param {Finding} finding */
const wordsOf = (finding) => [
  make("span", "message", finding.message),
  make("span", "fix muted", `Fix: ${finding.fix}${finding.lesson && ` (lesson ${finding.lesson})`}`),
];

export class Findings {
  picked = -1;
  /** @type {number[]} The picked finding's cases that are drawn, in order of time. */
  #cases = [];
  #at = 0;

  /**
   * @param {ShadowRoot} root
   * @param {View} view
   */
  constructor(root, view) {
    this.root = root;
    this.view = view;
    part(root, "case-previous").onclick = () => this.step(-1);
    part(root, "case-next").onclick = () => this.step(1);
    part(root, "case-named").onclick = () => this.#show(this.#cases.indexOf(0), true);
    part(root, "finding-close").onclick = () => this.clear();
  }

  get #all() {
    return this.view.bars.data.findings;
  }

  /** @param {string | undefined} id That of a finding to keep picked, if it is still there. */
  fill(id) {
    const { root } = this;
    const { gaps, unchecked } = this.view.bars.data;
    const limits = [...gaps.map((gap) => `Incomplete: ${gap}`), ...unchecked];
    const none = limits.length ? "No findings in what could be checked" : "No findings";
    part(root, "findings-heading").textContent = this.#all.length ? "Findings" : none;
    part(root, "limits").hidden = !limits.length;
    part(root, "limits-list").replaceChildren(...limits.map((limit) => make("li", "", limit)));
    const cards = this.#all.map((finding, i) => {
      const card = make("button", "finding", headingOf(finding), ...wordsOf(finding));
      card.onclick = () => (i === this.picked ? this.clear() : this.#pick(i));
      return card;
    });
    part(root, "findings").replaceChildren(...cards);
    this.#mark(this.#all.findIndex((finding) => finding.id === id));
  }

  clear() {
    const card = part(this.root, "findings").children[this.picked];
    const hadFocus = part(this.root, "picked").contains(this.root.activeElement);
    this.#mark(-1);
    if (hadFocus && card instanceof HTMLElement) card.focus({ preventScroll: true });
  }

  /** @param {number} by */
  step(by) {
    const count = this.#cases.length;
    if (count) this.#show((this.#at + by + count) % count, true);
  }

  /** @param {number} index */
  #pick(index) {
    this.view.select(-1);
    this.#mark(index);
    this.#show(this.#at, true);
    part(this.root, "picked").focus({ preventScroll: true });
    const stage = part(this.root, "stage");
    stage.scrollIntoView({ block: stage.offsetHeight > innerHeight ? "start" : "nearest" });
  }

  /** @param {number} number Of a case of the picked finding. */
  #barsOf(number) {
    return this.#all[this.picked].cases.slice(3 * number, 3 * number + 3);
  }

  /** @param {number} index Of a finding, or -1. */
  #mark(index) {
    const { root, view } = this;
    const finding = this.#all[index];
    this.picked = index;
    [...part(root, "findings").children].forEach((card, i) => (card.ariaPressed = String(i === index)));
    part(root, "picked").hidden = !finding;
    const cases = finding?.cases ?? [];
    const times = Float64Array.from({ length: cases.length / 3 }, (_, number) =>
      view.bars.starts[cases[3 * number] >= 0 ? cases[3 * number] : cases[3 * number + 1]],
    );
    this.#cases = [...times.keys()].filter((number) => !isNaN(times[number])).sort((a, b) => times[a] - times[b]);
    view.findingMarks = this.#cases.length ? view.bars.flags(cases.filter((_, i) => i % 3 < 2)) : null;
    if (finding) {
      part(root, "finding-heading").replaceChildren(headingOf(finding));
      const [message, fix] = wordsOf(finding);
      fix.tabIndex = 0; // A long one scrolls.
      part(root, "finding-words").replaceChildren(message, fix);
    }
    this.#show(Math.max(this.#cases.indexOf(0), 0), false);
  }

  /**
   * @param {number} at A place in #cases.
   * @param {boolean} zoom
   */
  #show(at, zoom) {
    const { root, view } = this;
    const count = this.#cases.length;
    const isNamed = this.#cases[at] === 0;
    this.#at = at;
    view.currentCase = count ? this.#barsOf(this.#cases[at]) : [];
    view.changed();
    part(root, "stepper").hidden = count < 2;
    part(root, "case-named").hidden = !this.#cases.includes(0);
    part(root, "case-named").ariaPressed = String(isNamed);
    const text = part(root, "case-text");
    text.textContent = "No bar of this timeline stands for it, so nothing is marked.";
    if (!count) return;
    const [first, second, other] = view.currentCase.map((bar) => (bar < 0 ? "" : mention(view.bars, bar)));
    const missing = this.#all[this.picked].count - count;
    text.textContent =
      `Case ${formatCount(at + 1)} of ${formatCount(count)}${isNamed && count > 1 ? ", the one named below" : ""}: ` +
      `${[first, second].filter(Boolean).join(" and ")}${other && `; dashed, ${other}`}.` +
      (missing > 0 ? ` ${formatCount(missing)} more are not marked.` : "");
    if (zoom) view.zoomTo(view.currentCase.filter((bar) => bar >= 0), 3);
  }
}
