// The engine, which is C++: it alone reads programs, and knows what they do.

/** @import { PageData } from "../../render/page/bars.mjs" */

/**
 * @typedef {string[]} Line A verb, and a word for each of its fields.
 * @typedef {{name: string, choices: {word: string, label: string}[]}} Field
 * @typedef {{word: string, label: string, isCall: boolean, fields: Field[]}} Verb
 * @typedef {{settings: Line[], calls: Line[]}} Program
 * @typedef {object} Outcome
 * @property {number[]} lines By call, its line in the code.
 * @property {({id: string, severity: string} | null)[]} marks By call, the gravest finding that names it.
 * @property {string} code
 * @property {[number, number]} job The first and last line of the function that holds the calls.
 * @property {string} time From the first call until all work has ended.
 * @property {{met: boolean, text: string} | null} verdict In a challenge.
 * @property {PageData} timeline
 * @typedef {Program & Outcome} Answer
 * @typedef {{verbs: Map<string, Verb>, answer(text: string, challenge: string): Answer}} Engine
 * @typedef {{ccall(name: string, result: "string", types: "string"[], values: string[]): string}} Module
 */

/** The engine refuses more. It is cut off first, since it travels on a small stack. */
const longestText = 8193;

/**
 * The text of a program, as a link holds it.
 * @param {Program} program
 */
export const textOf = ({ settings, calls }) => [...settings, ...calls].map((line) => line.join(" ")).join(".");

/** @returns {Promise<Engine>} Its `answer` throws an Error that says what is wrong with a text. */
export async function loadEngine() {
  /** @type {() => Promise<Module>} */
  const load = Reflect.get(globalThis, "loadPlaygroundEngine");
  const { ccall } = await load();
  /** @type {Verb[]} */
  const verbs = JSON.parse(ccall("forms", "string", [], []));
  return {
    verbs: new Map(verbs.map((verb) => [verb.word, verb])),
    answer(text, challenge) {
      const answer = JSON.parse(ccall("answer", "string", ["string", "string"], [text.slice(0, longestText), challenge]));
      if (answer.error) throw new Error(answer.error);
      return { ...answer, timeline: JSON.parse(answer.timeline) };
    },
  };
}
