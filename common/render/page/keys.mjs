// Answers the keyboard.

/** @import { Findings } from "./findings.mjs" */
/** @import { View } from "./view.mjs" */

/**
 * Selects the bar before or after the selected one in its row.
 * @param {View} view
 * @param {number} by
 */
export function stepAlongRow(view, by) {
  const { members } = view.rows[view.rowOf[view.selected]];
  view.select(members[members.indexOf(view.selected) + by] ?? view.selected);
}

/**
 * Selects the nearest bar in the row above or below, or else begins in the first row on show.
 * @param {View} view
 * @param {number} by
 */
function stepAcrossRows(view, by) {
  const { selected } = view;
  const row = selected < 0 ? Math.ceil(view.scroller.scrollTop / view.pitch) : view.rowOf[selected] + by;
  const time = selected < 0 ? view.start : Math.max(view.bars.starts[selected], view.start);
  if (view.rows[row]) view.select(view.barNear(row, time, Infinity));
}

/**
 * @param {KeyboardEvent} event
 * @param {View} view
 * @param {Findings} findings
 * @param {boolean} onCanvas Elsewhere, Enter and the up and down arrows keep their usual jobs.
 */
export function answerKey(event, view, findings, onCanvas) {
  const hasBar = view.selected >= 0;
  /** @param {number} by */
  const sideways = (by) => (hasBar && !event.shiftKey ? stepAlongRow(view, by) : view.pan(0.2 * by));
  /** @type {Record<string, (() => void) | false>} */
  const actions = {
    "+": () => view.zoom(0.5),
    "=": () => view.zoom(0.5),
    "-": () => view.zoom(2),
    0: () => view.fit(),
    n: () => findings.step(1),
    p: () => findings.step(-1),
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    ArrowUp: onCanvas && (() => stepAcrossRows(view, -1)),
    ArrowDown: onCanvas && (() => stepAcrossRows(view, 1)),
    Enter: onCanvas && (() => (hasBar ? view.zoomTo([view.selected]) : stepAcrossRows(view, 1))),
    Escape: () => {
      view.mouse = null;
      view.select(-1);
      findings.clear();
    },
  };
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}
