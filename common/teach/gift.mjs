// A quiz in GIFT, the text format that Moodle's question bank imports.

/** @type {(text: string) => string} */
const escape = (text) => text.replace(/[\\~=#{}:]/g, "\\$&").replace(/\n/g, "\\n");

/** @type {(quiz: import("./quiz.mjs").Quiz) => string} */
export function toGift({ title, items }) {
  const questions = items.map(({ name, html, choices, right, reason }) =>
    [
      `::${escape(name)}::[html]${escape(html)} {`,
      ...choices.map((choice, index) => `${index === right ? "=" : "~"}[html]${escape(choice)}`),
      `####[html]${escape(reason)}`,
      "}",
    ].join("\n"),
  );
  return `$CATEGORY: ${title}\n\n${questions.join("\n\n")}\n`;
}
