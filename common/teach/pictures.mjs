// A page's pictures as files that fit a slide. PowerPoint cannot be given an SVG alone.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import path from "node:path";

const tallest = 400; // In the picture's pixels; any more, and its labels are too small to read.

/**
 * A tall picture of timelines, cut above their titles. Each piece keeps the legend and the source.
 * @type {(svg: string) => string[]}
 */
function inPieces(svg) {
  const [, width, height, content] = /^<svg [^>]*viewBox="0 0 (\d+) (\d+)"[^>]*>([^]*)<\/svg>/.exec(svg) ?? [];
  const tops = [...svg.matchAll(/<text class="title" x="20" y="([\d.]+)"/g)].map(([, y]) => +y - 18);
  const foot = Number(/stroke-width="10" d="M20 ([\d.]+)h10"/.exec(svg)?.[1]) - 12;
  if (tops.length < 2 || !(foot > tallest)) return [svg];

  const cuts = [0];
  const bottoms = [...tops.slice(1), foot];
  tops.forEach((top, index) => {
    if (index > 0 && bottoms[index] - cuts[cuts.length - 1] > tallest) cuts.push(top);
  });
  /** @type {(at: number, from: number, to: number) => string} */
  const band = (at, from, to) => `<svg y="${at}" width="${width}" height="${to - from}" viewBox="0 ${from} ${width} ${to - from}">${content}</svg>`;
  return cuts.map((from, index) => {
    const to = cuts[index + 1] ?? foot;
    const size = `width="${width}" height="${to - from + +height - foot}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${band(0, from, to)}${band(to - from, foot, +height)}</svg>`;
  });
}

/**
 * Writes the picture `file` as one image or more, whose paths start with `stem`, and lists them.
 * @type {(file: string, stem: string) => string[]}
 */
export function writePictures(file, stem) {
  if (!file.endsWith(".svg")) {
    copyFileSync(file, stem + path.extname(file));
    return [stem + path.extname(file)];
  }
  return inPieces(readFileSync(file, "utf8")).map((input, index) => {
    const image = `${stem}-${index}.png`;
    execFileSync("rsvg-convert", ["--zoom=2", "--background-color=white", `--output=${image}`], { input });
    return image;
  });
}
