// Writes each week's slides or quizzes. Usage: node main.mjs slides|quizzes COURSE FOLDER

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { readCourse } from "./course.mjs";
import { writeDeck } from "./deck.mjs";
import { toGift } from "./gift.mjs";
import { PageError } from "./page.mjs";
import { toQti } from "./qti.mjs";
import { questionsOf } from "./questions.mjs";
import { quizOf } from "./quiz.mjs";

/** @type {typeof writeDeck} */
function writeQuizzes(week, stem) {
  const quiz = quizOf(week);
  console.log(`Week ${week.number}: ${week.lessons.map((page) => questionsOf(page).length).join(" + ")} questions`);
  if (!quiz.items.length) return;
  writeFileSync(`${stem}.gift.txt`, toGift(quiz));
  writeFileSync(`${stem}.qti.zip`, toQti(quiz));
}

const [what, course, folder] = process.argv.slice(2);
try {
  const { weeks, unscheduled } = readCourse(course);
  mkdirSync(folder, { recursive: true });
  for (const week of weeks) (what === "slides" ? writeDeck : writeQuizzes)(week, path.join(folder, `week-${week.number}`));
  if (unscheduled.length) console.log(`In no week of docs/instructors.md, and so left out: ${unscheduled.join(", ")}`);
  console.log(`The ${what} are in ${folder}/`);
} catch (error) {
  if (!(error instanceof PageError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
