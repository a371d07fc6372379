// Describes a bar: in a tooltip beside the mouse, and in a panel once it is selected.

import { formatInterval, formatTime, make, part, shorten } from "./text.mjs";

/** @import { Bars } from "./bars.mjs" */
/** @import { View } from "./view.mjs" */

const longestName = 120;

/**
 * "add in stream 3"
 * @param {Bars} bars
 * @param {number} bar
 */
export function mention(bars, bar) {
  const { name, engine } = bars.kind(bar);
  return engine ? `${shorten(name, 60)} in ${shorten(bars.home(bar), 40)}` : shorten(name, 60);
}

/**
 * @param {Bars} bars
 * @param {number} bar
 */
function waitOf(bars, bar) {
  const { look, engine } = bars.kind(bar);
  const blocker = bars.blockers[bar];
  const reason = bars.data.reasons[bars.reasons[bar]];
  if (!reason) {
    if (bars.data.looks[look].waits) return "The trace shows no work that it waited for.";
    return engine ? "The trace shows nothing that it waited for but its own call." : "";
  }
  if (blocker < 0) return `Waited: ${reason}.`;
  // A delay of more than a handover has some other cause, which the reader should not miss.
  const delay = (engine ? bars.starts[bar] : bars.ends[bar]) - bars.ends[blocker];
  const rest = delay > 100e3 ? ` It ${engine ? "started" : "returned"} only ${formatTime(delay)} after that ended.` : "";
  return `Waited for ${mention(bars, blocker)}: ${reason}.${rest}`;
}

/**
 * @param {Bars} bars
 * @param {number} bar
 */
function describe(bars, bar) {
  const { name, details } = bars.kind(bar);
  const [start, end] = [bars.starts[bar], bars.ends[bar]];
  const lines = [
    `${formatTime(end - start)}, from ${formatInterval(start, end)}`,
    [bars.home(bar), ...details.split("\n").filter(Boolean)].join(" · "),
    waitOf(bars, bar),
    bars.critical[bar] ? "On the critical path." : "",
  ];
  return [
    make("strong", "", shorten(name, longestName)),
    ...lines.filter(Boolean).map((line) => make("div", "muted", shorten(line, 400))),
  ];
}

/**
 * @param {ShadowRoot} root
 * @param {View} view
 * @param {number} bar The one under the mouse, or -1.
 */
export function showTooltip(root, view, bar) {
  const tooltip = part(root, "tooltip");
  tooltip.hidden = bar < 0;
  if (bar < 0 || !view.mouse) return;
  tooltip.replaceChildren(...describe(view.bars, bar));
  const { x, y } = view.mouse;
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth, offsetHeight } = tooltip;
  const top = y + 18 + offsetHeight < clientHeight ? y + 18 : y - offsetHeight - 10;
  tooltip.style.left = `${Math.max(Math.min(x + 14, clientWidth - offsetWidth - 6), 0)}px`;
  tooltip.style.top = `${Math.max(top, 0)}px`;
}

/**
 * @param {ShadowRoot} root
 * @param {View} view
 */
export function showSelected(root, { bars, selected }) {
  part(root, "bar").hidden = selected < 0;
  part(root, "bar-text").replaceChildren(...(selected < 0 ? [] : describe(bars, selected)));
  if (selected < 0) return;
  const { name } = bars.kind(selected);
  part(root, "bar-blocker").hidden = bars.blockers[selected] < 0;
  part(root, "bar-long").hidden = name.length <= longestName;
  part(root, "bar-name").textContent = name;
}
