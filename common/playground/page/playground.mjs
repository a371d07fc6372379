// The element <cuda-playground data-tasks="...">. Its tasks are a JSON list of Task. With several,
// it is the playground's own page, whose address holds its state.

import { make } from "../../render/page/text.mjs";
import { codeView } from "./code.mjs";
import { adder, button, callRows, settingMenus, slider } from "./controls.mjs";
import { loadEngine, textOf } from "./engine.mjs";

/**
 * @import { Editor } from "./controls.mjs"
 * @import { Engine } from "./engine.mjs"
 * @typedef {{title: string, question: string, program: string, challenge?: string}} Task
 */

const ownPage = "guide-playground.html";

/** @type {typeof import("../../render/page/mount.mjs").mountTimeline} */
const mountTimeline = Reflect.get(globalThis, "mountTimeline");

class Playground {
  question = make("p", "question");
  picker = make("p", "row");
  menus = make("div", "menus");
  calls = make("ol", "calls");
  status = Object.assign(make("p", "status"), { role: "status" });
  link = make("a", "", "Open this in the playground's own page");
  copied = Object.assign(make("span", ""), { role: "status" });
  picture = make("div", "");
  code = codeView();
  /** Of the program that was shown last. */
  time = "";

  /**
   * @param {HTMLElement} element
   * @param {Engine} engine
   */
  constructor(element, engine) {
    this.element = element;
    this.engine = engine;
    /** @type {Task[]} */
    this.tasks = JSON.parse(element.dataset.tasks ?? "");
    this.isOwnPage = this.tasks.length > 1;
    this.task = this.tasks[0];
    /** @type {Editor} */
    this.editor = {
      verbs: engine.verbs,
      program: engine.answer(this.task.program, ""),
      edited: (focus) => this.run(textOf(this.editor.program), focus),
    };
    /** The last text that the engine took. */
    this.text = this.task.program;
    this.sliders = ["chunks", "connections"].map((word) => slider(this.editor, word));
    const settings = make("div", "settings", ...this.sliders.map((each) => each.element), this.menus);
    const actions = make(
      "p",
      "row",
      button("Start again", "Start again", "again", () => this.run(this.task.program)),
      button("Copy the code", "Copy the code", "code", () => this.copy(this.editor.program.code, "code")),
      button("Copy a link", "Copy a link", "link", () => this.copy(this.link.href, "link")),
      this.link,
      this.copied,
    );
    this.link.hidden = this.isOwnPage;
    this.picker.hidden = !this.isOwnPage;
    element.replaceChildren(this.picker, this.question, settings, this.calls, adder(this.editor), this.status, this.picture, actions, this.code.element);
    this.timeline = mountTimeline(this.picture, this.editor.program.timeline, { compact: true });
    this.show();
    if (!this.isOwnPage) return;
    addEventListener("hashchange", () => this.follow());
    this.follow();
  }

  /** Takes the state from the page's address, if that has one. */
  follow() {
    const state = new URLSearchParams(location.hash.slice(1));
    const text = state.get("program");
    if (text === null) return;
    this.task = this.tasks.find(({ challenge }) => challenge === state.get("challenge")) ?? this.tasks[0];
    this.time = "";
    this.run(text);
  }

  /**
   * Shows what a program does, or else the last good one and why this one is refused.
   * @param {string} text
   */
  run(text, focus = "") {
    const challenge = this.task.challenge ? this.task.program : "";
    let refusal = "";
    try {
      this.editor.program = this.engine.answer(text, challenge);
      this.text = text;
    } catch (error) {
      refusal = `That program is refused: ${error instanceof Error ? error.message : error}.`;
      this.editor.program = this.engine.answer(this.text, challenge);
    }
    this.timeline.update(this.editor.program.timeline);
    this.show();
    if (refusal) this.say(refusal, "error");
    else if (this.isOwnPage) history.replaceState(history.state, "", this.link.hash);
    /** @type {HTMLElement | null} */ (this.element.querySelector(`[data-key="${focus}"]`))?.focus();
  }

  show() {
    const { program } = this.editor;
    const choices = this.tasks.map((task, i) => {
      const choose = () => {
        this.task = task;
        this.time = "";
        this.run(task.program, `task ${i}`);
      };
      return Object.assign(button(task.title, task.title, `task ${i}`, choose), { ariaPressed: String(task === this.task) });
    });
    this.picker.replaceChildren(...choices);
    this.question.textContent = this.task.question;
    for (const each of this.sliders) each.show();
    this.menus.replaceChildren(...settingMenus(this.editor));
    this.calls.replaceChildren(...callRows(this.editor));
    this.code.show(program);
    this.copied.textContent = "";
    const error = program.marks.find((mark) => mark?.severity === "error");
    const before = this.time && this.time !== program.time ? `; it took ${this.time}` : "";
    const outcome = `It takes ${program.time}, simulated${before}.${error ? ` But it has an error: ${error.id}.` : ""}`;
    this.say(program.verdict?.text ?? outcome, program.verdict?.met ? "solved" : error ? "error" : "");
    this.time = program.time;
    const state = new URLSearchParams({ program: textOf(program) });
    if (this.task.challenge) state.set("challenge", this.task.challenge);
    this.link.href = `${ownPage}#${state}`;
  }

  /**
   * @param {string} text
   * @param {"" | "solved" | "error"} tone
   */
  say(text, tone) {
    this.status.textContent = text;
    this.status.className = `status ${tone}`;
  }

  /**
   * @param {string} text
   * @param {string} what
   */
  async copy(text, what) {
    try {
      await navigator.clipboard.writeText(text);
      this.copied.textContent = `The ${what} is copied.`;
    } catch {
      this.copied.textContent = "The browser forbids copying here.";
    }
  }
}

loadEngine().then((engine) => {
  for (const element of document.querySelectorAll("cuda-playground")) new Playground(/** @type {HTMLElement} */ (element), engine);
});
