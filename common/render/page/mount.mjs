// Puts a timeline into an element. bundle.cmake makes this the script's only global, and
// render/html.hpp describes it.

import { showSelected, showTooltip } from "./details.mjs";
import { Picture } from "./draw.mjs";
import { Findings } from "./findings.mjs";
import { answerKey, stepAlongRow } from "./keys.mjs";
import { wirePointer } from "./pointer.mjs";
import { foldsHost } from "./rows.mjs";
import { formatInterval, make, part } from "./text.mjs";
import { View } from "./view.mjs";

/** @import { Bars, PageData } from "./bars.mjs" */

const markup = `<style>{{timeline.css}}</style>{{timeline.html}}`;

/**
 * @param {ShadowRoot} root
 * @param {Bars} bars
 */
function fillHeader(root, bars) {
  const { data } = bars;
  part(root, "title").textContent = data.title;
  part(root, "source").textContent = data.source;
  part(root, "summary").textContent = data.summary;
  part(root, "incomplete").hidden = data.complete;
  part(root, "threads").hidden = !foldsHost(bars);
  const used = new Set(data.kinds.map((kind) => kind.look));
  const entries = data.looks.filter((_, i) => used.has(i)).map((look) => {
    const swatch = make("span", "swatch");
    swatch.style.background = look.colour;
    return make("span", "", swatch, look.name);
  });
  part(root, "legend").replaceChildren(...entries);
}

/**
 * @param {ShadowRoot} root
 * @param {View} view
 */
function wireButtons(root, view) {
  /** @param {Partial<View["choices"]>} change */
  const choose = (change) => {
    Object.assign(view.choices, change);
    for (const [id, chosen] of Object.entries({ ...view.choices, streams: !view.choices.engines })) {
      part(root, id).ariaPressed = String(chosen);
    }
    if ("engines" in change || "threads" in change) view.rearrange();
    view.changed();
  };
  const actions = {
    streams: () => choose({ engines: false }),
    engines: () => choose({ engines: true }),
    threads: () => choose({ threads: !view.choices.threads }),
    arrows: () => choose({ arrows: !view.choices.arrows }),
    path: () => choose({ path: !view.choices.path }),
    "zoom-out": () => view.zoom(2),
    "zoom-in": () => view.zoom(0.5),
    "zoom-fit": () => view.fit(),
    "bar-previous": () => stepAlongRow(view, -1),
    "bar-next": () => stepAlongRow(view, 1),
    "bar-zoom": () => view.zoomTo([view.selected]),
    "bar-blocker": () => view.select(view.bars.blockers[view.selected]),
    "bar-close": () => view.select(-1),
  };
  for (const [id, action] of Object.entries(actions)) part(root, id).onclick = action;
  choose({});
}

/**
 * @param {HTMLElement} element It gets a shadow root, so it must have none.
 * @param {PageData} data
 * @param {{compact?: boolean}} options
 * @returns {{update(data: PageData): void}}
 */
export function mountTimeline(element, data, { compact = false } = {}) {
  const root = element.attachShadow({ mode: "open" });
  root.innerHTML = markup;
  part(root, "timeline").classList.toggle("compact", compact);
  part(root, "limits").toggleAttribute("open", !compact);
  const [canvas, scroller] = [part(root, "canvas"), part(root, "scroller")];

  let frame = 0;
  /** @type {number | null} The bar in the panel. A screen reader says the panel whenever it is filled. */
  let described = null;
  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    if (described !== view.selected) {
      const hadFocus = part(root, "bar").contains(root.activeElement);
      showSelected(root, view);
      if (hadFocus && !root.activeElement?.checkVisibility()) canvas.focus({ preventScroll: true });
      // With a mouse the tooltip says the same, and scrolling would spoil a double click.
      if (view.selected >= 0 && !view.mouse) part(root, "bar").scrollIntoView({ block: "nearest" });
      described = view.selected;
    }
    part(root, "sheet").style.height = `${view.fullHeight}px`;
    const hovered = view.mouse ? view.barAt(view.mouse) : -1;
    const picture = new Picture(root, view, hovered);
    picture.draw();
    showTooltip(root, view, hovered);
    part(root, "shown").textContent = `Showing ${formatInterval(view.start, view.end)}.`;
    part(root, "remarks").textContent = picture.remarks.join(" ");
  };
  const changed = () => void (frame ||= requestAnimationFrame(redraw));
  const view = new View(data, scroller, changed);
  const findings = new Findings(root, view);
  /** @param {string} [picked] */
  const fill = (picked) => {
    fillHeader(root, view.bars);
    findings.fill(picked);
    described = null;
    redraw();
  };

  wireButtons(root, view);
  wirePointer(canvas, view, compact);
  (compact ? element : document.body).addEventListener("keydown", (event) =>
    answerKey(event, view, findings, root.activeElement === canvas),
  );
  // The canvas's colour has a transition only so that a change of light or dark ends in an event.
  scroller.onscroll = canvas.ontransitionend = changed;
  new ResizeObserver(changed).observe(scroller);
  fill();
  return {
    update(next) {
      const picked = view.bars.data.findings[findings.picked]?.id;
      view.replace(next);
      fill(picked);
    },
  };
}
