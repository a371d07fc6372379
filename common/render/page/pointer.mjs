// Answers the mouse and fingers. The browser keeps vertical swipes, which scroll the rows or the page.

/** @import { View } from "./view.mjs" */

/** In pixels: how far a click may slip, and how far from a bar a finger may land. */
const slip = 6;
const fingerReach = 14;

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/**
 * @param {HTMLElement} canvas
 * @param {View} view
 * @param {boolean} sharesWheel Whether the wheel zooms only with Ctrl.
 */
export function wirePointer(canvas, view, sharesWheel) {
  /** @type {Map<number, {x: number, y: number}>} Those that are down. */
  const pointers = new Map();
  let travelled = 0;
  let reach = 1;
  let origin = { x: 0, y: 0 };
  /** @param {number} x In the window. */
  const timeAt = (x) => view.geometry().time(x - canvas.getBoundingClientRect().left);

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    travelled = pointers.size ? Infinity : 0;
    reach = event.pointerType === "touch" ? fingerReach : 1;
    origin = pointOf(event);
    pointers.set(event.pointerId, origin);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = () => {
    view.mouse = null;
    view.changed();
  };
  canvas.onpointermove = (event) => {
    const now = pointOf(event);
    const last = pointers.get(event.pointerId);
    view.mouse = (last && travelled > slip) || event.pointerType === "touch" ? null : now;
    view.changed();
    if (!last) return;
    pointers.set(event.pointerId, now);
    travelled += Math.hypot(now.x - last.x, now.y - last.y);
    const other = [...pointers.values()].find((point) => point !== now);
    if (other) {
      const apart = (/** @type {typeof now} */ point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), slip);
      view.zoom(apart(last) / apart(now), timeAt(other.x));
      return;
    }
    view.pan((last.x - now.x) / view.geometry().width);
    if (event.pointerType !== "touch") view.scroller.scrollTop += last.y - now.y;
  };
  // Left to the browser, a pinch could become a scroll, and a quick swipe would swallow the next tap.
  canvas.addEventListener("touchmove", (event) => {
    const { clientX, clientY } = event.touches[0];
    const isOurs = event.touches.length > 1 || Math.abs(clientX - origin.x) > Math.abs(clientY - origin.y);
    if (isOurs && event.cancelable) event.preventDefault();
  });

  canvas.onclick = (event) => {
    if (travelled <= slip) view.select(view.barAt(pointOf(event), reach));
  };
  canvas.ondblclick = (event) => {
    const bar = view.barAt(pointOf(event), reach);
    if (bar < 0) view.fit();
    else view.zoomTo([bar]);
  };
  canvas.onwheel = (event) => {
    const place = view.geometry();
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // Over the labels, the wheel scrolls the rows.
    if (event.offsetX < place.left || (sharesWheel && !event.ctrlKey && !isSideways)) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (isSideways) view.pan((event.deltaX * pixels) / place.width);
    else view.zoom(Math.exp((event.deltaY * pixels) / 400), timeAt(event.clientX));
  };
}
