// Draws `view` on the canvas. The canvas is only as tall as the scroller, however many rows there are.

const canvas = document.getElementById("canvas");
const scroller = document.getElementById("scroller");
const pen = canvas.getContext("2d");

const axisHeight = 28;
const mostArrows = 500;

const rowPitch = () => (view.rows.length > 16 ? 18 : 26);
const plotLeft = () => Math.min(150, scroller.clientWidth / 3.5);
const plotWidth = () => scroller.clientWidth - plotLeft() - 14;

/** The mapping between the view and the canvas's pixels, as it is now. */
function geometry() {
  const left = plotLeft();
  const pixelsPerTime = plotWidth() / (view.end - view.start);
  const pitch = rowPitch();
  const top = axisHeight - scroller.scrollTop;
  return {
    left,
    right: left + plotWidth(),
    height: scroller.clientHeight,
    pitch,
    x: (time) => left + (time - view.start) * pixelsPerTime,
    time: (x) => view.start + (x - left) / pixelsPerTime,
    middle: (row) => top + (row + 0.5) * pitch,
    row: (y) => Math.floor((y - top) / pitch),
  };
}

function themeColours() {
  const style = getComputedStyle(document.documentElement);
  const names = ["card", "line", "text", "muted", "accent", "error"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
}

/** Writes as much of `text` as fits in `width`. */
function writeClipped(text, x, y, width) {
  let shown = text.slice(0, 200);
  while (shown.length > 1 && pen.measureText(shown).width > width) {
    shown = `${shown.slice(0, Math.floor(shown.length * 0.8) - 1)}…`;
  }
  if (shown.length > 3 || shown === text) pen.fillText(shown, x, y);
}

function drawAxis(place, theme) {
  const rough = (view.end - view.start) / Math.max((place.right - place.left) / 90, 1);
  const decade = 10 ** Math.floor(Math.log10(Math.max(rough, 1)));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough);
  pen.textAlign = "center";
  for (let time = Math.ceil(view.start / step) * step; time <= view.end; time += step) {
    const x = Math.round(place.x(time));
    pen.fillStyle = theme.line;
    pen.fillRect(x, axisHeight - 5, 0.5, place.height);
    pen.fillStyle = theme.muted;
    if (x < place.right - 14) pen.fillText(time ? formatTime(time, view.end, step) : "0", x, 14);
  }
}

function drawBars(row, middle, place, theme) {
  const height = place.pitch - (place.pitch > 20 ? 6 : 4);
  const top = middle - height / 2;
  const paintedTo = new Map();
  pen.textAlign = "left";
  forBarsBetween(row, view.start, view.end, (bar) => {
    const left = Math.max(place.x(bar.start), place.left);
    const length = Math.min(place.x(bar.end), place.right) - left;
    const width = length > 6 ? length - 1 : Math.max(length, 1.5);
    const inFinding = view.finding?.bars.has(bar);
    const onPath = view.path && criticalPath.has(bar);
    const marked = inFinding || onPath || bar === view.hovered;
    if (!marked && left + width < (paintedTo.get(bar.look) ?? 0) + 0.5) return;
    paintedTo.set(bar.look, left + width);

    pen.globalAlpha = !marked && (view.finding?.bars.size || view.path) ? 0.25 : 1;
    pen.fillStyle = bar.look.colour;
    pen.fillRect(left, top, width, height);
    pen.fillStyle = bar.look.faint ? theme.muted : "#0d1117";
    if (width > 36) writeClipped(bar.name, left + 5, middle + 0.5, width - 9);
    pen.globalAlpha = 1;
    pen.strokeStyle = inFinding ? theme.error : theme.text;
    if (marked) pen.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
  });
}

function drawArrow(from, to, place) {
  const [x0, y0] = [place.x(Math.min(from.end, to.start)), place.middle(from.row)];
  const [x1, y1] = [place.x(to.start), place.middle(to.row)];
  pen.beginPath();
  pen.moveTo(x0 - 2, y0);
  pen.bezierCurveTo(x0 + 12, y0, x1 - 22, y1, x1 - 4, y1);
  pen.stroke();
  pen.beginPath();
  pen.arc(x0 - 2, y0, 2, 0, 2 * Math.PI);
  pen.moveTo(x1 + 1, y1);
  pen.lineTo(x1 - 5, y1 - 3.5);
  pen.lineTo(x1 - 5, y1 + 3.5);
  pen.fill();
}

/** Arrows between rows. Within a row they would only say that one bar follows the last. */
function drawArrows(rows, place, theme) {
  const targets = [];
  const consider = (bar) => {
    const wanted = view.arrows || bar === view.hovered || (view.path && criticalPath.has(bar));
    if (wanted && bar.waitedFor?.bar && bar.waitedFor.bar.row !== bar.row) targets.push(bar);
  };
  if (view.arrows || view.path) {
    for (const row of rows) forBarsBetween(row, view.start, view.end, consider);
  } else if (view.hovered) {
    consider(view.hovered);
  }
  pen.strokeStyle = pen.fillStyle = theme.text;
  if (targets.length <= mostArrows) {
    for (const bar of targets) drawArrow(bar.waitedFor.bar, bar, place);
    return;
  }
  pen.textAlign = "right";
  pen.fillText(`Zoom in to see these ${targets.length} arrows`, place.right, axisHeight + 10);
}

function fitCanvas() {
  const rowsHeight = axisHeight + Math.max(view.rows.length, 1) * rowPitch() + 6;
  document.getElementById("sheet").style.height = `${rowsHeight}px`;
  canvas.style.width = `${scroller.clientWidth}px`;
  canvas.style.height = `${Math.min(rowsHeight, scroller.clientHeight)}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11.5px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";
}

function clipTo(left, place) {
  pen.beginPath();
  pen.rect(left, axisHeight, place.right + 14 - left, place.height);
  pen.clip();
}

function draw() {
  fitCanvas();
  const place = geometry();
  const theme = themeColours();
  const first = Math.max(place.row(axisHeight), 0);
  const rows = view.rows.slice(first, place.row(place.height) + 1);
  drawAxis(place, theme);

  clipTo(0, place);
  pen.fillStyle = theme.muted;
  if (!rows.length) pen.fillText("No CUDA activity", (place.left + place.right) / 2, place.middle(0));
  pen.textAlign = "right";
  rows.forEach((row, i) => {
    writeClipped(row.label, place.left - 10, place.middle(first + i), place.left - 16);
  });

  clipTo(place.left - 6, place);
  rows.forEach((row, i) => drawBars(row, place.middle(first + i), place, theme));
  drawArrows(rows, place, theme);
}
