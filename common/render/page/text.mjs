// Words and elements. Text from the trace only ever becomes a text node or is drawn on the canvas,
// so it is never read as markup.

/** @type {[number, string][]} */
const units = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]];

/**
 * Nanoseconds in the unit that suits `scale`, fine enough to tell times `step` apart.
 * @param {number} time
 */
export function formatTime(time, scale = time, step = time / 100) {
  const [size, unit] = units.find(([candidate]) => Math.abs(scale) >= candidate) ?? [1, "ns"];
  const decimals = Math.max(0, Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9));
  return `${(time / size).toFixed(decimals)} ${unit}`;
}

/**
 * "4.450120 s to 4.450123 s": to a hundredth of the length, and at least to the microsecond.
 * @param {number} start
 * @param {number} end
 */
export function formatInterval(start, end) {
  const step = Math.min((end - start) / 100, 1000);
  const scale = Math.max(-start, end);
  return `${formatTime(start, scale, step)} to ${formatTime(end, scale, step)}`;
}

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString("en");

/**
 * Cuts the middle out where there is room for both ends, since names often differ only at the last.
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  if (text.length <= most) return text;
  const tail = most < 12 ? 0 : Math.floor(most / 3);
  return `${text.slice(0, most - 1 - tail)}…${text.slice(text.length - tail)}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * The element of timeline.html that has this id.
 * @param {ShadowRoot} root
 * @param {string} id
 */
export const part = (root, id) => /** @type {HTMLElement} */ (root.getElementById(id));
