// A week's questions, each complete in itself, since a learning system may show it alone.

import path from "node:path";

import { htmlOf } from "./page.mjs";
import { questionsOf } from "./questions.mjs";

/** @typedef {{id: string, name: string, html: string, choices: string[], right: number, reason: string}} Item */
/** @typedef {{id: string, title: string, items: Item[]}} Quiz */

/** @type {(week: import("./course.mjs").Week) => Quiz} */
export function quizOf({ number, lessons, setting }) {
  const items = lessons.flatMap((page) =>
    questionsOf(page).map((question) => ({
      id: `streams_lesson${parseInt(path.basename(path.dirname(page.file)))}_${question.number}`,
      name: `${page.title}, question ${question.number}`,
      html: `${question.stem}${question.code.outerHTML}<hr>${htmlOf(setting)}`,
      choices: question.choices.map(({ html }) => html),
      right: question.right,
      reason: question.reason,
    })),
  );
  return { id: `streams_week${number}`, title: `CUDA streams, week ${number}`, items };
}
