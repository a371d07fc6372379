// The timeline's data, as src/html.cpp writes it, arranged into rows. Times are in nanoseconds.

const data = JSON.parse(document.getElementById("data").textContent);

/** Every bar, at the number by which arrows, findings and the critical path name it. */
const bars = [];

const streamRows = data.rows.map((row) => ({
  label: row.label,
  bars: row.bars.map(([start, duration, look, name, details, engine]) => {
    const bar = {
      start,
      end: start + duration,
      look: data.looks[look],
      name: data.texts[name],
      details: data.texts[details],
      engine: data.texts[engine],
      stream: row.label,
      row: 0,
      waitedFor: null,
    };
    bars.push(bar);
    return bar;
  }),
}));

/** The bars with these numbers; -1 stands for something outside the picture. */
const barsAt = (numbers) => new Set(numbers.map((number) => bars[number]).filter(Boolean));

const criticalPath = barsAt(data.criticalPath);
const findings = data.findings.map((finding) => ({ ...finding, bars: barsAt(finding.bars) }));

for (const [from, to, reason] of data.arrows) {
  if (bars[to]) bars[to].waitedFor = { bar: bars[from], reason };
}

/** Spreads bars over as few rows as keep them from covering each other. */
function packIntoRows(label, unsorted) {
  const mostRows = 64;
  const rows = [];
  for (const bar of unsorted.sort((a, b) => a.start - b.start)) {
    let row = rows.find((candidate) => candidate.bars.at(-1).end <= bar.start);
    if (!row && rows.length < mostRows) rows.push({ label: rows.length ? "" : label, bars: [] });
    (row ?? rows.at(-1)).bars.push(bar);
  }
  return rows;
}

/** The host's rows as they are, then the device's work by engine, in order of first use. */
function makeEngineRows() {
  const engines = new Map();
  for (const bar of bars.filter((each) => each.engine).sort((a, b) => a.start - b.start)) {
    if (!engines.has(bar.engine)) engines.set(bar.engine, []);
    engines.get(bar.engine).push(bar);
  }
  const hostRows = streamRows.filter((row) => !row.bars[0]?.engine);
  return hostRows.concat([...engines].flatMap(([label, work]) => packIntoRows(label, work)));
}

/** What is on show. controls.js changes it and draw.js draws it. */
const view = {
  rows: [],
  start: 0,
  end: Math.max(data.span, 1),
  arrows: false,
  path: false,
  finding: null,
  hovered: null,
};

function showRows(rows) {
  view.rows = rows;
  rows.forEach((row, index) => {
    row.longest = 0;
    for (const bar of row.bars) {
      bar.row = index;
      row.longest = Math.max(row.longest, bar.end - bar.start);
    }
  });
}

/** Shows `length` nanoseconds from `start`, as far as the run reaches. */
function showTimes(start, length) {
  const whole = Math.max(data.span, 1);
  const shown = Math.min(Math.max(length, 100), whole);
  view.start = Math.min(Math.max(start, 0), whole - shown);
  view.end = view.start + shown;
}

/** Calls `visit` with each bar of `row` that touches the times from `start` to `end`. */
function forBarsBetween(row, start, end, visit) {
  let low = 0;
  for (let high = row.bars.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (row.bars[middle].start < start - row.longest) low = middle + 1;
    else high = middle;
  }
  for (let i = low; i < row.bars.length && row.bars[i].start <= end; i++) {
    if (row.bars[i].end >= start) visit(row.bars[i]);
  }
}

/** A time in the unit that suits `scale`, fine enough to tell times `step` apart. */
function formatTime(time, scale = time, step = time / 100) {
  const units = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]];
  const [size, unit] = units.find(([candidate]) => scale >= candidate) ?? units.at(-1);
  const decimals = Math.max(0, Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9));
  return `${(time / size).toFixed(decimals)} ${unit}`;
}
