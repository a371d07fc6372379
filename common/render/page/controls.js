// Fills in the page's text and answers the mouse and the keyboard. Text from the trace is only ever
// assigned to textContent or drawn on the canvas, so it is never read as markup.

const byId = (id) => document.getElementById(id);
const tooltip = byId("tooltip");

function addElement(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function fillHeader() {
  document.title = `${data.title} · streamscope`;
  byId("title").textContent = data.title;
  byId("source").textContent = data.source;
  byId("summary").textContent = data.summary;
  byId("incomplete").hidden = data.complete;
  const used = new Set(bars.map((bar) => bar.look));
  for (const look of data.looks.filter((each) => used.has(each))) {
    const entry = addElement(byId("legend"), "span", "");
    addElement(entry, "span", "swatch").style.background = look.colour;
    entry.append(look.name);
  }
}

function selectFinding(finding) {
  view.finding = view.finding === finding ? null : finding;
  for (const each of findings) each.card.setAttribute("aria-pressed", each === view.finding);
  const involved = [...(view.finding?.bars ?? [])];
  if (involved.length) {
    const inView = involved.some((bar) => bar.end >= view.start && bar.start <= view.end);
    if (!inView) showTimes(0, data.span);
    const y = geometry().middle(involved[0].row);
    if (y < axisHeight || y > scroller.clientHeight) scroller.scrollTop += y - 2 * axisHeight;
    scroller.scrollIntoView({ block: "nearest" });
  }
  draw();
}

function fillFindings() {
  if (!findings.length) byId("findings-heading").textContent = "No findings";
  for (const finding of findings) {
    const card = (finding.card = addElement(byId("findings"), "button", "finding"));
    const heading = addElement(card, "span", "heading");
    addElement(heading, "span", `badge ${finding.severity}`, finding.severity);
    addElement(heading, "strong", "", finding.id);
    if (finding.cost) addElement(heading, "span", "muted", formatTime(finding.cost));
    addElement(card, "span", "", finding.message);
    const lesson = finding.lesson && ` (lesson ${finding.lesson})`;
    addElement(card, "span", "muted", `Fix: ${finding.fix}${lesson}`);
    card.setAttribute("aria-pressed", false);
    card.onclick = () => selectFinding(finding);
  }
}

function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** The bar under the pointer. Where several are within reach the shortest wins: it is the hardest to hit. */
function barAt({ x, y }) {
  const place = geometry();
  const row = view.rows[place.row(y)];
  if (!row || y < axisHeight || x < place.left - 2) return null;
  let found = null;
  forBarsBetween(row, place.time(x - 2), place.time(x + 2), (bar) => {
    if (!found || bar.end - bar.start < found.end - found.start) found = bar;
  });
  return found;
}

function describe(bar) {
  const lines = [
    `${formatTime(bar.end - bar.start)} from ${formatTime(bar.start)}, ${bar.stream}`,
    bar.details,
  ];
  if (bar.waitedFor) {
    const blocker = bar.waitedFor.bar;
    lines.push(`waited for ${bar.waitedFor.reason}${blocker ? `: ${blocker.name}, ${blocker.stream}` : ""}`);
  }
  if (criticalPath.has(bar)) lines.push("on the critical path");
  return lines.filter(Boolean).join("\n");
}

function hover(bar, event) {
  tooltip.hidden = !bar;
  if (bar) {
    tooltip.replaceChildren();
    addElement(tooltip, "strong", "", bar.name);
    addElement(tooltip, "div", "muted", describe(bar));
    const room = document.documentElement;
    const left = Math.min(event.clientX + 14, room.clientWidth - tooltip.offsetWidth - 6);
    const below = event.clientY + 18 + tooltip.offsetHeight < innerHeight;
    tooltip.style.left = `${Math.max(left, 0)}px`;
    tooltip.style.top = `${event.clientY + (below ? 18 : -tooltip.offsetHeight - 10)}px`;
  }
  if (bar === view.hovered) return;
  view.hovered = bar;
  draw();
}

/** Multiplies the time on show by `factor`, keeping `anchor` where it is. */
function zoom(factor, anchor = (view.start + view.end) / 2) {
  const length = view.end - view.start;
  const next = Math.max(length * factor, 100);
  showTimes(anchor - ((anchor - view.start) * next) / length, next);
  draw();
}

function pan(share) {
  const length = view.end - view.start;
  showTimes(view.start + share * length, length);
  draw();
}

function wirePointer() {
  let dragged = null;
  canvas.onpointerdown = (event) => (dragged = event);
  window.onpointerup = window.onpointercancel = () => (dragged = null);
  window.onpointermove = (event) => {
    hover(!dragged && event.target === canvas ? barAt(pointOf(event)) : null, event);
    if (!dragged) return;
    scroller.scrollTop += dragged.clientY - event.clientY;
    pan((dragged.clientX - event.clientX) / plotWidth());
    dragged = event;
  };
  canvas.onpointerleave = () => hover(null);
  canvas.ondblclick = (event) => {
    const bar = barAt(pointOf(event));
    const length = bar ? bar.end - bar.start : data.span;
    showTimes(bar ? bar.start - length / 4 : 0, length * 1.5);
    draw();
  };
  canvas.onwheel = (event) => {
    const { x } = pointOf(event);
    if (x < plotLeft()) return; // Over the labels, the wheel scrolls the rows.
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan((event.deltaX * pixels) / plotWidth());
    else zoom(Math.exp((event.deltaY * pixels) / 400), geometry().time(x));
  };
}

function wireButtons() {
  let engineRows = null;
  const groupBy = (engines) => () => {
    showRows(engines ? (engineRows ??= makeEngineRows()) : streamRows);
    byId("by-engine").setAttribute("aria-pressed", engines);
    byId("by-stream").setAttribute("aria-pressed", !engines);
    draw();
  };
  const toggle = (option) => (event) => {
    view[option] = !view[option];
    event.target.setAttribute("aria-pressed", view[option]);
    draw();
  };
  const zoomIn = () => zoom(0.5);
  const zoomOut = () => zoom(2);
  const fit = () => zoom(data.span);
  byId("by-stream").onclick = groupBy(false);
  byId("by-engine").onclick = groupBy(true);
  byId("toggle-arrows").onclick = toggle("arrows");
  byId("toggle-path").onclick = toggle("path");
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("zoom-fit").onclick = fit;

  const keys = { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit };
  keys.ArrowLeft = () => pan(-0.2);
  keys.ArrowRight = () => pan(0.2);
  window.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
  };
}

fillHeader();
fillFindings();
wirePointer();
wireButtons();
scroller.onscroll = window.onresize = draw;
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
showRows(streamRows);
draw();
