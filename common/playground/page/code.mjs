// The CUDA code, and the ways to take it along.

import { make } from "../../render/page/text.mjs";

/** @import { Answer } from "./engine.mjs" */

/** Shows the reader's own function, or on request the whole program. */
export function codeView() {
  const whole = Object.assign(make("input", ""), { type: "checkbox" });
  const listing = Object.assign(make("pre", "cuda"), { tabIndex: 0, role: "group", ariaLabel: "CUDA code" });
  const download = Object.assign(make("a", "", "Download playground.cu"), { download: "playground.cu" });
  return {
    element: make("div", "", make("p", "row", make("label", "", whole, "Show the whole program"), download), listing),

    /** @param {Answer} answer */
    show({ code, job }) {
      const lines = code.trimEnd().split("\n");
      const draw = () => {
        const [first, last] = whole.checked ? [1, lines.length] : job;
        listing.style.counterSet = `line ${first - 1}`;
        listing.replaceChildren(...lines.slice(first - 1, last).map((line) => make("span", "", `${line}\n`)));
      };
      whole.onchange = draw;
      draw();
      download.href = `data:text/plain;charset=utf-8,${encodeURIComponent(code)}`;
    },
  };
}
