// Drives the page of write_sample_trace.cpp's trace with real events, and judges it by its pixels
// and its text. browse.bats reads the report that this adds to the page.

const tests = new Map();
const test = (name, body) => tests.set(name, body);
function check(condition, what) {
  if (!condition) throw new Error(what);
}

const named = (name) => bars.find((bar) => bar.name === name);
const picture = () => canvas.toDataURL();
const click = (id) => byId(id).click();
const shownTime = () => view.end - view.start;

/** Near the right end of a bar, clear of its name. */
function spotOn(bar) {
  const place = geometry();
  return { x: place.x(bar.start + 0.93 * (bar.end - bar.start)), y: place.middle(bar.row) };
}

function pixelOf(bar) {
  const { x, y } = spotOn(bar);
  return [...pen.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data];
}
const isSolid = (bar) => pixelOf(bar)[3] === 255;

function point(type, { x, y }, Event = PointerEvent, extra = {}) {
  const box = canvas.getBoundingClientRect();
  const where = { clientX: box.left + x, clientY: box.top + y, bubbles: true, cancelable: true };
  canvas.dispatchEvent(new Event(type, { ...where, ...extra }));
}

test("says that it is simulated", () => {
  check(document.querySelector("header").innerText.includes("simulated, profile reference"), "badge");
});

test("draws each kind of work in its colour", () => {
  for (const bar of [named("first"), named("upload"), named("download")]) {
    const hex = pixelOf(bar).map((part) => part.toString(16).padStart(2, "0"));
    check(`#${hex.join("")}` === `${bar.look.colour}ff`, `${bar.name} is ${hex}`);
  }
});

test("hovering describes a bar and what it waited for", () => {
  point("pointermove", spotOn(named("second")));
  check(!tooltip.hidden, "no tooltip");
  check(/second\s+3\.00 ms from 3\.02 ms, stream 2/.test(tooltip.innerText), tooltip.innerText);
  check(/waited for .*between, default stream/.test(tooltip.innerText), tooltip.innerText);
  point("pointermove", { x: 1, y: 1 });
  check(tooltip.hidden, "the tooltip stays");
});

test("names stay text", () => {
  point("pointermove", spotOn(bars.find((bar) => bar.name.includes("script"))));
  check(tooltip.innerText.includes("<\/script>"), tooltip.innerText);
  check(!document.querySelector("img"), "a name became an element");
  point("pointerleave", { x: 0, y: 0 });
});

test("the wheel zooms around the pointer", () => {
  const spot = spotOn(named("first"));
  point("wheel", spot, WheelEvent, { deltaY: -400 });
  check(shownTime() < data.span / 2, "not zoomed");
  check(Math.abs(spotOn(named("first")).x - spot.x) < 4, "the bar moved from under the pointer");
});

test("dragging moves the view", () => {
  const before = spotOn(named("first")).x;
  point("pointerdown", { x: 500, y: 40 });
  point("pointermove", { x: 400, y: 40 });
  point("pointerup", { x: 400, y: 40 });
  check(Math.abs(spotOn(named("first")).x - (before - 100)) < 1, "not moved by 100 pixels");
});

test("buttons and keys zoom, and never past the run", () => {
  click("zoom-fit");
  const whole = picture();
  window.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
  check(shownTime() === data.span / 2 && picture() !== whole, "+ does not zoom");
  click("zoom-out");
  click("zoom-out");
  check(view.start === 0 && picture() === whole, "not back at the whole run");
});

test("a double click fits a bar", () => {
  point("dblclick", spotOn(named("upload")), MouseEvent);
  check(shownTime() === 600e3, `shows ${shownTime()} ns`);
  click("zoom-fit");
});

test("rows can be engines", () => {
  click("by-engine");
  const labels = view.rows.map((row) => row.label).join("|");
  check(labels === "host|multiprocessors||upload engine|download engine", labels);
  check(isSolid(named("download")), "not redrawn");
  click("by-stream");
  check(view.rows.length === 5 && isSolid(named("download")), "streams are not back");
});

test("dependencies are drawn on request", () => {
  const without = picture();
  click("toggle-arrows");
  check(picture() !== without, "no arrows");
  click("toggle-arrows");
  check(picture() === without, "the arrows stay");
});

test("the critical path dims all other work", () => {
  click("toggle-path");
  const downloads = bars.filter((bar) => bar.name === "download");
  check(isSolid(downloads[2]) && !isSolid(downloads[0]), "the wrong bars are dimmed");
  click("toggle-path");
});

test("a finding highlights its operations", () => {
  const card = [...document.querySelectorAll(".finding")].find((each) =>
    each.innerText.includes("default-stream"),
  );
  card.click();
  check(isSolid(named("second")) && !isSolid(named("upload")), "the wrong bars are dimmed");
  card.click();
  check(isSolid(named("upload")), "the highlight stays");
});

const problems = [];
for (const [name, body] of tests) {
  try {
    body();
  } catch (error) {
    problems.push(`FAILED: ${name}: ${error.message}\n`);
  }
}
const report = document.body.appendChild(document.createElement("pre"));
report.id = "report";
report.textContent = `\n${problems.join("")}passed: ${tests.size - problems.length} of ${tests.size}\n`;
