// The controls that edit a program. Each changes the program in place, and then calls `edited`.

import { make } from "../../render/page/text.mjs";

/** @import { Answer, Engine, Field, Line, Verb } from "./engine.mjs" */

/**
 * @typedef {object} Editor
 * @property {Engine["verbs"]} verbs
 * @property {Answer} program
 * @property {(focus: string) => void} edited Takes the `data-key` of the control that is to have the focus.
 */

/** @type {(editor: Editor, line: Line) => Verb} */
const verbOf = (editor, line) => /** @type {Verb} */ (editor.verbs.get(line[0]));

/** @param {Line | undefined} line */
const marksLoop = (line) => line?.[0] === "for" || line?.[0] === "end";

/**
 * @param {string} text
 * @param {string} name For a screen reader.
 * @param {string} key
 * @param {(() => void) | null} action A button with none keeps its place in the order of the Tab key.
 */
export function button(text, name, key, action) {
  const made = Object.assign(make("button", "", text), { type: "button", ariaLabel: name, onclick: action });
  made.ariaDisabled = String(!action);
  made.dataset.key = key;
  return made;
}

/**
 * @param {Field["choices"]} choices
 * @param {string} name
 * @param {string} key
 */
function menu(choices, name, key) {
  const made = make("select", "", ...choices.map(({ word, label }) => new Option(label, word)));
  made.ariaLabel = name;
  made.dataset.key = key;
  return made;
}

/**
 * A menu for each field of a line.
 * @param {Editor} editor
 * @param {Line} line
 * @param {string} name Of the line.
 */
function menusOf(editor, line, name) {
  return verbOf(editor, line).fields.map((field, i) => {
    const key = `${name} ${field.name}`;
    const made = menu(field.choices, key, key);
    made.value = line[i + 1];
    made.onchange = () => {
      line[i + 1] = made.value;
      editor.edited(key);
    };
    return made;
  });
}

/**
 * A slider would lose the pointer if it were made anew, so it stays, and `show` moves it.
 * @param {Editor} editor
 * @param {string} word Its setting's verb.
 */
export function slider(editor, word) {
  const { label, fields } = verbOf(editor, [word]);
  const words = fields[0].choices.map((choice) => choice.word);
  const setting = () => /** @type {Line} */ (editor.program.settings.find((line) => line[0] === word));
  const input = Object.assign(make("input", ""), { type: "range", max: String(words.length - 1), ariaLabel: label });
  const value = make("b", "");
  input.oninput = () => {
    setting()[1] = words[input.valueAsNumber];
    editor.edited("");
  };
  return {
    element: make("label", "", label, input, value),
    show() {
      input.ariaValueText = value.textContent = setting()[1];
      input.valueAsNumber = words.indexOf(setting()[1]);
    },
  };
}

/**
 * The settings that are menus, with only the buffers that are in use.
 * @param {Editor} editor
 */
export function settingMenus(editor) {
  const { settings, calls } = editor.program;
  return settings.flatMap((line) => {
    const { label } = verbOf(editor, line);
    if (["card", "streams", "urgent"].includes(line[0])) {
      const [only] = menusOf(editor, line, label);
      only.ariaLabel = label;
      return [make("label", "", label, only)];
    }
    if (line[0] !== "buffer" || !calls.some((call) => call[1] === line[1])) return [];
    const name = `${label} ${line[1]}`;
    return [make("span", "", name, ...menusOf(editor, line, name).slice(1))];
  });
}

/**
 * A loop's two ends go together, and neither passes another.
 * @param {Editor} editor
 * @param {number} at
 */
function buttonsOf(editor, at) {
  const { calls } = editor.program;
  /** @type {(arrow: string, way: string, to: number) => HTMLElement} */
  const mover = (arrow, way, to) => {
    const move = () => {
      [calls[at], calls[to]] = [calls[to], calls[at]];
      editor.edited(`${way} ${to}`);
    };
    const canMove = calls[to] && !(marksLoop(calls[at]) && marksLoop(calls[to]));
    return button(arrow, `Move call ${at + 1} ${way}`, `${way} ${at}`, canMove ? move : null);
  };
  const remove = () => {
    const isEnd = calls[at][0] === "end";
    const other = isEnd
      ? calls.findLastIndex((line, i) => i < at && marksLoop(line))
      : calls.findIndex((line, i) => i > at && marksLoop(line));
    editor.program.calls = calls.filter((_, i) => i !== at && !(marksLoop(calls[at]) && i === other));
    editor.edited(at < editor.program.calls.length ? `remove ${at}` : "add");
  };
  return [mover("↑", "up", at - 1), mover("↓", "down", at + 1), button("×", `Remove call ${at + 1}`, `remove ${at}`, remove)];
}

/**
 * A row for each call.
 * @param {Editor} editor
 */
export function callRows(editor) {
  const { calls, lines, marks } = editor.program;
  let inLoop = false;
  return calls.map((line, at) => {
    if (marksLoop(line)) inLoop = !inLoop;
    const mark = marks[at];
    const words = make("span", "words", make("b", "", verbOf(editor, line).label), ...menusOf(editor, line, `Call ${at + 1}`));
    if (mark) words.append(make("span", `mark ${mark.severity}`, mark.id));
    words.append(make("span", "moves", ...buttonsOf(editor, at)));
    const className = inLoop && !marksLoop(line) ? "looped" : "";
    return make("li", className, make("span", "number", String(lines[at])), words);
  });
}

/**
 * Adds a call at the end, where a new loop is too.
 * @param {Editor} editor
 */
export function adder(editor) {
  const verbs = [...editor.verbs.values()].filter(({ isCall, word }) => isCall && word !== "end");
  const which = menu(verbs, "Call to add", "which");
  /** @type {Record<string, string>} */
  const usual = { stream: "1", time: "1000" };
  const add = () => {
    const { word, fields } = verbOf(editor, [which.value]);
    editor.program.calls.push([word, ...fields.map(({ name, choices }) => usual[name] ?? choices[0].word)]);
    if (word === "for") editor.program.calls.push(["end"]);
    editor.edited("add");
  };
  return make("p", "row", which, button("Add", "Add the call", "add", add));
}
