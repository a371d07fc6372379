// A course of one lesson, with text that every format has to escape, and a way to export it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";

export const repository = path.resolve(import.meta.dirname, "../..");
const scratch = mkdtempSync(path.join(tmpdir(), "teach-"));
after(() => rmSync(scratch, { recursive: true }));

export const awkwardCode = 'if (a < b && ~c) { x = "é\\n"; }  // #1: ]]> $x$ ::\n\n// <script>alert(1)</script>\n';

export const lesson = `# 07 Copies & "<kernels"

Does it overlap?

\`\`\`cpp
int word1;
\`\`\`

## Why

**The point.** Its first sentence. Only for the speaker.

![A picture](<a picture.svg>) word2

<img src="a picture.svg" width="300">

---

### word3

word4

## Why

**Use** e.g. word5. Then stop.

<details><summary>More</summary>
word6
</details>

# word7

| word8 |
|---|
| word9 |

## Questions

**1.** What does this code print?

\`\`\`cpp
${awkwardCode}\`\`\`

- (a) \`%50% = ~1\`
- (b) \`{#}\`

<details><summary>Answer</summary>

**(b)** As [lesson 01](../01/README.md) says: a = b.

</details>
`;

/**
 * Writes the course, as Windows would save it, and gives its folder.
 * @param {{page?: string, schedule?: string}} changes
 */
export function smallCourse({ page = lesson, schedule = "| 1 | Copies: a & b | 07 |" } = {}) {
  const course = mkdtempSync(path.join(scratch, "a cöurse "));
  const files = {
    "docs/questions.md": "# Questions\n\n## The setting\n\nA is a kernel.\n",
    "docs/instructors.md": `# Guide\n\n| Date | Week | Subject | Lessons |\n|---|---|---|---|\n${schedule.replace(/^/gm, "| 8 May ")}\n`,
    "lessons/07_copies/README.md": page,
    "lessons/07_copies/a picture.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>',
    "lessons/08_later/README.md": "# 08 Later\n\nWhen?\n",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(course, name)), { recursive: true });
    writeFileSync(path.join(course, name), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  }
  return course;
}

/**
 * Has xmllint, where it is installed, check that an exported file is well-formed.
 * @type {(name: string, input: Uint8Array) => void}
 */
export function assertXml(name, input) {
  const strict = spawnSync("xmllint", ["--noout", "-"], { input, encoding: "utf8" });
  if (!strict.error) assert.equal(strict.stderr, "", name);
}

/** @type {(what: "slides" | "quizzes", course: string) => {status: number | null, said: string, folder: string}} */
export function make(what, course) {
  const folder = mkdtempSync(path.join(scratch, "out "));
  const { status, stdout, stderr } = spawnSync("node", [path.join(repository, "common/teach/main.mjs"), what, course, folder], { encoding: "utf8" });
  return { status, said: stdout + stderr, folder };
}
