// The exported quizzes, as other people's parsers read them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";
import gift from "gift-pegjs";
import { DOMParser, parseHTML } from "linkedom";

import { readCourse } from "../../common/teach/course.mjs";
import { textOf } from "../../common/teach/page.mjs";
import { questionsOf } from "../../common/teach/questions.mjs";
import { assertXml, awkwardCode, lesson, make, repository, smallCourse } from "./small-course.mjs";

/** @typedef {{code: string, choices: string[], right: number, reason: string}} Read */

/** @type {(html: string) => Element} */
const parse = (html) => parseHTML(`<html><body>${html}</body></html>`).document.body;

/** @type {(html: string, choices: string[], right: number, reason: string) => Read} */
const asText = (html, choices, right, reason) => ({
  code: textOf(parse(html).querySelector("pre")),
  choices: choices.map((choice) => textOf(parse(choice))),
  right,
  reason: textOf(parse(reason)),
});

/** @type {(stem: string) => Read[]} */
function readGift(stem) {
  const [category, ...questions] = gift.parse(readFileSync(`${stem}.gift.txt`, "utf8"));
  assert.equal(category.type, "Category");
  return questions.map((question) => {
    assert.ok(question.type === "MC");
    assert.equal(question.choices.filter(({ isCorrect }) => isCorrect).length, 1);
    const choices = question.choices.map(({ text }) => text.text);
    return asText(question.stem.text, choices, question.choices.findIndex(({ isCorrect }) => isCorrect), question.globalFeedback?.text ?? "");
  });
}

/** @type {(stem: string) => Read[]} */
function readQti(stem) {
  const files = unzipSync(readFileSync(`${stem}.qti.zip`));
  const open = (/** @type {string} */ name) => {
    assertXml(name, files[name]);
    return new DOMParser().parseFromString(strFromU8(files[name]), "text/xml");
  };
  /** @type {Element[]} */
  const items = [...open(open("imsmanifest.xml").querySelector("file").getAttribute("href")).querySelectorAll("item")];
  assert.equal(new Set(items.map((item) => item.getAttribute("ident"))).size, items.length);
  return items.map((item) => {
    const labels = [...item.querySelectorAll("response_label")];
    const right = labels.findIndex((label) => label.getAttribute("ident") === textOf(item.querySelector("varequal")));
    return asText(textOf(item.querySelector("presentation mattext")), labels.map(textOf), right, textOf(item.querySelector("itemfeedback")));
  });
}

for (const read of [readGift, readQti]) {
  test(`${read.name} gives back three questions for each lesson`, () => {
    const { folder } = make("quizzes", repository);
    for (const { number, lessons } of readCourse(repository).weeks) {
      const questions = lessons.flatMap(questionsOf);
      assert.equal(questions.length, 3 * lessons.length);
      const expected = questions.map(({ code, choices, right, reason }) => asText(code.outerHTML, choices.map(({ html }) => html), right, reason));
      assert.deepEqual(read(path.join(folder, `week-${number}`)), expected);
    }
  });

  test(`${read.name} gives back awkward text`, () => {
    const page = lesson.replace("- (b)", "\n- (b)").replace("**1.** ", "**1.**\n").replace("**(b)** ", "**(b)**\n");
    const { folder, said } = make("quizzes", smallCourse({ page, schedule: "| 1 | Copies | 07, 7 |\n| 2 | Exam | none |" }));
    assert.match(said, /^Week 1: 1 questions\n.*left out: 08_later\n/);
    assert.deepEqual(read(path.join(folder, "week-1")), [
      { code: awkwardCode, choices: ["%50% = ~1", "{#}"], right: 1, reason: "As lesson 01 says: a = b." },
    ]);
  });
}

for (const [changes, message] of /** @type {const} */ ([
  [{ page: lesson.replace("**(b)**", "**(c)**") }, "README.md: question 1 needs an answer that starts with a choice"],
  [{ page: lesson.replace(/<details><summary>Answer[^]*/, "") }, "question 1 needs code, choices and a folded answer"],
  [{ page: lesson.replace(/- \(a\)[^]*?\n\n/, "```text\n (a) (b)\nA #.\n```\n\n") }, "each with every row"],
  [{ page: lesson.replace("- (a)", "- (c)") }, "choices lettered (a), (b) and so on"],
  [{ page: lesson.replace("**1.**", "1.") }, "question 1 needs to start with **1.**"],
  [{ page: lesson.replace("**1.**", "### 1.") }, "needs to start with **1.**"],
  [{ page: `${lesson}\nOne more thing.\n` }, "question 2 needs to start"],
  [{ page: lesson.replace(/<\/details>\n$/, lesson.slice(lesson.indexOf("**1.**"))) }, "ends with </details>"],
  [{ page: lesson.replace("print?", "print? ![](t.png)") }, "without pictures"],
  [{ page: "No title" }, 'must open with a "# Title" line'],
  [{ schedule: "| 1 | Copies | 07, 11 to 12 |" }, 'week "1" needs lessons that exist'],
  [{ schedule: "| 1 | Copies | 07 |\n| 1 | Later | 08 |" }, "a number of its own"],
])) {
  test(`one line says: ${message}`, () => {
    const { status, said } = make("quizzes", smallCourse(changes));
    assert.equal(status, 1);
    assert.ok(said.includes(message) && !said.trimEnd().includes("\n"), said);
  });
}
