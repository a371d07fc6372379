// Runs the code of each question of the lesson STREAMS_LESSON on the simulator. The choice that its
// answer names must be what happens, and no other choice may be.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { readPage, textOf } from "../../common/teach/page.mjs";
import { questionsOf } from "../../common/teach/questions.mjs";

const here = import.meta.dirname;
const repository = path.resolve(here, "../..");
const bin = path.join(process.env.STREAMS_BUILD ?? path.join(repository, "build/sim"), "bin");
const scratch = mkdtempSync(path.join(tmpdir(), "questions-"));
const [source, program, trace] = ["questions.cu", "questions", "trace.json"].map((name) => path.join(scratch, name));
after(() => rmSync(scratch, { recursive: true }));

/** @type {(tool: string, words: string[], settings?: Record<string, string>) => string} */
const run = (tool, words, settings = {}) =>
  execFileSync(path.join(bin, tool), words, { encoding: "utf8", env: { ...process.env, ...settings } });

/** @typedef {{cat: string, name: string, ts: number, dur: number, args: {kind?: string, transfer?: {to?: string}}}} Event */

/** @type {(event: Event) => string | undefined} */
function rowOf({ cat, name, args }) {
  if (cat === "range") return name === "CPU" ? name : undefined;
  if (cat !== "operation") return undefined;
  if (args.kind === "copy") return args.transfer?.to === "device" ? "upload" : "download";
  if (args.kind === "host-function") return "save";
  return args.kind === "kernel" ? name.replace(/\(.*/, "") : args.kind;
}

/**
 * The last run, at least `width` ms of it. Work of microseconds leaves no mark.
 * @type {(width: number) => Record<string, string>}
 */
function timeline(width) {
  /** @type {Event[]} */
  const events = JSON.parse(readFileSync(trace, "utf8")).traceEvents;
  const origin = events.find(({ name }) => name === "question")?.ts ?? NaN;
  /** @type {Record<string, string>} */
  const rows = {};
  for (const event of events) {
    const row = rowOf(event);
    if (!row || event.ts < origin) continue;
    const [from, to] = [event.ts, event.ts + event.dur].map((time) => {
      const ms = (time - origin) / 1000;
      assert.ok(Math.abs(ms - Math.round(ms)) < 0.25, `${row} has an edge at ${ms} ms, which no character shows`);
      return Math.round(ms);
    });
    const before = (rows[row] ?? "").padEnd(Math.max(width, to), ".");
    if (from < to) rows[row] = before.slice(0, from) + "#".repeat(to - from) + before.slice(to);
  }
  return rows;
}

const lesson = process.env.STREAMS_LESSON ?? "";
const questions = questionsOf(readPage(path.resolve(repository, "lessons", lesson, "README.md")));
const headers = ["setting.cuh", `settings/${lesson}.cuh`].filter((name) => existsSync(path.join(here, name)));

test("there are three questions, which compile", { skip: !questions.length && "the page has no questions" }, () => {
  assert.deepEqual(questions.map(({ number }) => number), [1, 2, 3]);
  const cases = questions.map(({ number, code }) => `if (argv[1][0] == '${number}') ask([] {\n${textOf(code)}});\n`);
  const includes = headers.map((name) => `#include "${name}"\n`);
  writeFileSync(source, `${includes.join("")}int main(int, char** argv) {\n${cases.join("")}}\n`);
  run("streamscope-simcc", [source, "-o", program, "-I", here, "-I", path.join(repository, "common/lab/include"), "-Xcompiler", "-fopenmp"]);
});

for (const { number, stem, choices, right } of questions) {
  test(`question ${number}`, () => {
    const settings = [...stem.matchAll(/\b([A-Z_]+)=(\w+)/g)].map(([, name, value]) => [name, value]);
    const options = ["--quiet", "--device", path.join(here, "setting.profile"), "-o", trace];
    const printed = run("streamscope", ["sim", ...options, program, "--", `${number}`], Object.fromEntries(settings));
    /** @type {{races_checked: boolean, findings: {id: string, severity: string}[]}} */
    const report = JSON.parse(run("streamscope", ["explain", trace, "--json"]));
    const errors = report.findings.filter(({ severity }) => severity === "error").map(({ id }) => id);
    assert.ok(report.races_checked);

    const offered = choices.map((choice) => choice.timeline ?? choice.text);
    if (offered.includes("no race")) assert.equal(errors.join(" ") || "no race", offered[right]);
    else {
      assert.deepEqual(errors, [], "the answer must not hold by luck");
      const rows = Object.values(choices[right].timeline ?? {});
      assert.deepEqual(rows.length ? timeline(rows[0].length) : printed.trim().replace(/\s+/g, " "), offered[right]);
    }
    assert.equal(offered.filter((choice) => isDeepStrictEqual(choice, offered[right])).length, 1, "two choices are right");
  });
}
