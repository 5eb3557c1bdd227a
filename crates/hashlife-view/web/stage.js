// Paints the pattern, and over it the grid, the labels, the selection and strokes that the session has yet to draw.
//
// A frame knows which cells it shows, so it is painted wherever the eye now sees them. That keeps a drag or a zoom
// smooth however late the next frame is.

/** @import { Color } from "./frame.js" */
/** @import { FrameHead } from "./messages.js" */
/** @import { Box, Cell } from "./state.js" */
/** @typedef {{ cells: Cell[], state: number, isDrawn: boolean }} WetInk */

import { find } from "./dom.js";
import * as eye from "./eye.js";
import { Frame, Plate } from "./frame.js";
import * as polygons from "./polygons.js";
import { boxOf, changed, onChange, page, selection, session } from "./state.js";

export const canvas = find("cells", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const MOST_LABELS = 250;
/** The pixels of the smallest hexagon or triangle that has grid lines. */
const SMALLEST_MESH = 16;

/** @type {Frame | null} */
let latest = null;
let [front, back] = [new Plate(), new Plate()];
/** @type {WetInk[]} */
let wet = [];
let theme = { colors: /** @type {Color[]} */ ([]), line: "", accent: "", warning: "", beyond: "" };

export const frame = () => latest;
export const wetInk = () => wet;
export const colors = () => theme.colors;
/** @param {Color | undefined} color */
export const css = (color) => `rgb(${color?.join(" ")})`;

/** @param {FrameHead} head @param {Uint8Array} runs */
export function show(head, runs) {
  latest = new Frame(head, runs);
  wet = wet.filter((ink) => !ink.isDrawn);
  eye.adopt(head.camera);
}

/** Shows cells at once, until a frame comes after `drawn`. @param {Cell[]} cells @param {number} state @param {Promise<unknown>} drawn */
export async function sketch(cells, state, drawn) {
  const ink = { cells, state, isDrawn: false };
  wet.push(ink);
  changed();
  try {
    await drawn;
    ink.isDrawn = true;
  } catch (error) {
    wet = wet.filter((other) => other !== ink);
    changed();
    throw error;
  }
}

/** Takes the style sheet's colours and the rule's. A rule's own are made for a dark ground. */
export function recolor() {
  if (page.theme) document.documentElement.dataset.theme = page.theme;
  const own = session.about?.colors ?? [];
  const [red = 0, green = 0, blue = 0] = own[0] ?? [];
  canvas.style.colorScheme = own.some(Boolean) ? (red + 2 * green + blue > 600 ? "light" : "dark") : "";
  const style = getComputedStyle(canvas);
  /** @param {string} color */
  const parse = (color) => /** @type {Color} */ (color.match(/\d+/g)?.slice(0, 3).map(Number));
  const colors = own.map((color, state) => color ?? parse(state ? style.color : style.backgroundColor));
  const { borderTopColor: line, borderRightColor: accent, borderBottomColor: warning, borderLeftColor: beyond } = style;
  theme = { colors, line, accent, warning, beyond };
  front.frame = back.frame = null;
  changed();
}

export function measure() {
  const { width, height } = canvas.getBoundingClientRect();
  const size = eye.pair((i) => Math.max(1, Math.round((i ? height : width) * devicePixelRatio)));
  if (width === 0 || height === 0) return;
  [canvas.width, canvas.height] = size;
  eye.resize(...size);
  paint();
}

/** How far outside the stage a flat point can be that shows on it. */
const margin = () => 99 + canvas.height;

/** A box's left, top, width and height in flat points, cut off outside the stage. @param {Box} box */
export function areaOf({ x, y, width, height }) {
  /** @param {Cell} cell */
  const near = (cell) =>
    eye.pair((i) => Math.max(-margin(), Math.min(2 * eye.center()[i] + margin(), eye.pointOf(cell)[i])));
  const [[left, top], [right, bottom]] = [near([x, y]), near([x + width, y + height])];
  return /** @type {const} */ ([left, top, Math.max(1, right - left), Math.max(1, bottom - top)]);
}

/** The same on the screen. @param {Box} box */
function screenAreaOf(box) {
  const [left, top, width, height] = areaOf(box);
  const [a, b] = [
    { x: left, y: top + height },
    { x: left + width, y: top },
  ].map((at) => eye.slant().transformPoint(at));
  return /** @type {const} */ ([a?.x ?? 0, b?.y ?? 0, (b?.x ?? 0) - (a?.x ?? 0), (a?.y ?? 0) - (b?.y ?? 0)]);
}

/** @param {Cell} cell @returns {Box} */
const boxAt = ([x, y]) => ({ x, y, width: 1n, height: 1n });

/** @param {Plate} plate */
function paintPlate({ canvas: image, frame }) {
  const size = frame ? 2 ** (frame.level - eye.zoom()) : 0;
  if (!frame || size > 4096 || size < 1 / 64) return;
  if (polygons.areDrawn() && frame.level === 0) {
    for (const [state, cells] of polygons.byState(frame)) {
      pen.fillStyle = css(theme.colors[state]);
      pen.fill(cells);
    }
    return;
  }
  // A row of hexagons is lower than a pixel, and must not be skipped.
  pen.imageSmoothingEnabled = size < (eye.tiling() === "hexagons" ? 2 : 1);
  pen.drawImage(image, ...eye.pointOf(frame.corner), frame.columns * size, frame.rows * size);
}

function paintGrid() {
  const size = 2 ** -eye.zoom();
  const strength = Math.min(1, size / devicePixelRatio / 4 - 1);
  if (!page.gridLines || strength <= 0) return;
  if (eye.tiling() !== "squares") {
    [pen.strokeStyle, pen.lineWidth] = [theme.line, 0.5];
    if (size >= SMALLEST_MESH) pen.stroke(polygons.mesh([canvas.width, canvas.height]));
    return;
  }
  const first = eye.cellAt([0, 0]);
  // The lines are opaque, so that they part live cells too. Every tenth is stronger.
  const faint = `color-mix(in srgb, ${theme.line} 45%, ${css(theme.colors[0])})`;
  pen.globalAlpha = strength;
  for (const isTenth of [false, true]) {
    pen.fillStyle = isTenth ? theme.line : faint;
    for (let step = 0n; Number(step) * size <= Math.max(canvas.width, canvas.height) + size; step++) {
      const [x, y] = eye.pointOf([first[0] + step, first[1] + step]);
      if (((first[0] + step) % 10n === 0n) === isTenth) pen.fillRect(x, 0, 1, canvas.height);
      if (((first[1] + step) % 10n === 0n) === isTenth) pen.fillRect(0, y, canvas.width, 1);
    }
  }
  pen.globalAlpha = 1;
}

function paintEdges() {
  const [columns, rows] = session.about?.grid ?? [];
  /** @param {0 | 1} axis @param {number} at */
  const edge = (axis, at) => eye.pointOf([BigInt(at), BigInt(at)])[axis];
  const far = margin() + Math.max(canvas.width, canvas.height);
  /** @param {0 | 1} axis @param {number} at */
  const near = (axis, at) => Math.max(-far, Math.min(far, edge(axis, at)));
  pen.fillStyle = theme.beyond;
  if (columns) {
    pen.fillRect(near(0, columns[0]), -far, -2 * far, 2 * far);
    pen.fillRect(near(0, columns[1]) + 1, -far, 2 * far, 2 * far);
  }
  if (rows) {
    pen.fillRect(-far, near(1, rows[0]), 2 * far, -2 * far);
    pen.fillRect(-far, near(1, rows[1]) + 1, 2 * far, 2 * far);
  }
}

/** @param {Box} box @param {number} tint */
function paintBox(box, tint) {
  const [left, top, width, height] = areaOf(box);
  const line = Math.round(1.5 * devicePixelRatio);
  pen.fillStyle = pen.strokeStyle = theme.accent;
  pen.globalAlpha = tint;
  pen.fillRect(left, top, width, height);
  pen.globalAlpha = 1;
  pen.lineWidth = line;
  pen.strokeRect(left - line / 2, top - line / 2, width + line + 1, height + line + 1);
}

/** A name is left out where it would cover another. */
function paintLabels() {
  const [, labels] = session.findings?.labels.find(([at]) => at === session.status?.generation) ?? [];
  if (!labels) return;
  const unit = devicePixelRatio;
  const [gap, high] = [3 * unit, 17 * unit];
  /** @type {[number, number, number][]} */
  const taken = [];
  pen.font = `600 ${11 * unit}px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  pen.lineWidth = unit;
  for (const { name, bounds } of labels) {
    const [x, y, width, height] = screenAreaOf(boxOf(bounds));
    if (x + width < 0 || y + height < 0 || x > canvas.width || y > canvas.height) continue;
    pen.fillStyle = pen.strokeStyle = name ? theme.accent : theme.warning;
    pen.beginPath();
    pen.roundRect(x - gap + 0.5, y - gap + 0.5, width + 2 * gap, height + 2 * gap, gap);
    pen.stroke();
    if (taken.length >= MOST_LABELS) continue;
    const text = name && name.length > 32 ? `${name.slice(0, 30)}…` : (name ?? "unresolved");
    const wide = pen.measureText(text).width + 4 * gap;
    const [left, top] = [x + (width - wide) / 2, y - 2 * gap - high];
    if (taken.some(([l, t, w]) => left < l + w + gap && l < left + wide + gap && Math.abs(top - t) < high + gap))
      continue;
    taken.push([left, top, wide]);
    pen.beginPath();
    pen.roundRect(left, top, wide, high, high / 2);
    pen.fill();
    pen.fillStyle = css(theme.colors[0]);
    pen.fillText(text, left + 2 * gap, top + high / 2 + unit / 2);
  }
}

function paint() {
  if (!latest) return;
  eye.glide();
  if (front.frame !== latest) {
    [front, back] = [back, front];
    front.expose(latest, theme.colors, eye.aimedZoom() >= 0 ? Math.round(devicePixelRatio) : 1);
  }
  pen.fillStyle = css(theme.colors[0]);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(eye.slant());
  // On the way in, the frame before has the edges that the new one lacks.
  if (eye.zoom() > eye.aimedZoom()) paintPlate(back);
  paintPlate(front);
  for (const { cells, state } of wet) {
    pen.fillStyle = css(theme.colors[state]);
    for (const cell of cells) {
      if (polygons.areDrawn()) pen.fill(polygons.outline(cell));
      else pen.fillRect(...areaOf(boxAt(cell)));
    }
  }
  paintGrid();
  paintEdges();
  const selected = selection();
  if (selected) paintBox(selected, 0.1);
  const isDrawing = (page.tool === "draw" || page.tool === "erase") && eye.zoom() <= -2;
  const pointed = page.cursor ?? (isDrawing && page.pointer ? eye.cellAt(page.pointer) : null);
  [pen.strokeStyle, pen.lineWidth] = [theme.accent, 1.5 * devicePixelRatio];
  if (pointed && polygons.areDrawn()) pen.stroke(polygons.outline(pointed));
  else if (pointed) paintBox(boxAt(pointed), 0);
  pen.resetTransform();
  paintLabels();
}

onChange(paint);
