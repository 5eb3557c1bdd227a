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
import { boxOf, changed, onChange, page, selection, session } from "./state.js";

export const canvas = find("cells", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const MOST_LABELS = 250;

/** @type {Frame | null} */
let latest = null;
let [front, back] = [new Plate(), new Plate()];
/** @type {WetInk[]} */
let wet = [];
let theme = { colors: /** @type {Color[]} */ ([]), line: "", accent: "", warning: "", beyond: "" };

export const frame = () => latest;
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
  } finally {
    ink.isDrawn = true;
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

/** A box's left, top, width and height in pixels, cut off a little outside the stage. @param {Box} box */
export function areaOf({ x, y, width, height }) {
  /** @param {Cell} cell */
  const near = (cell) => eye.pair((i) => Math.max(-99, Math.min(2 * eye.center()[i] + 99, eye.pointOf(cell)[i])));
  const [[left, top], [right, bottom]] = [near([x, y]), near([x + width, y + height])];
  return /** @type {const} */ ([left, top, Math.max(1, right - left), Math.max(1, bottom - top)]);
}

/** @param {Cell} cell @returns {Box} */
const boxAt = ([x, y]) => ({ x, y, width: 1n, height: 1n });

/** @param {Plate} plate */
function paintPlate({ canvas: image, frame }) {
  const size = frame ? 2 ** (frame.level - eye.zoom()) : 0;
  if (!frame || size > 4096 || size < 1 / 64) return;
  pen.imageSmoothingEnabled = size < 1;
  pen.drawImage(image, ...eye.pointOf(frame.corner), frame.columns * size, frame.rows * size);
}

function paintGrid() {
  const size = 2 ** -eye.zoom();
  const strength = Math.min(1, size / devicePixelRatio / 4 - 1);
  if (!page.gridLines || strength <= 0) return;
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
  const { width, height } = canvas;
  pen.fillStyle = theme.beyond;
  if (columns) {
    pen.fillRect(0, 0, Math.max(0, edge(0, columns[0])), height);
    pen.fillRect(Math.max(0, edge(0, columns[1]) + 1), 0, width, height);
  }
  if (rows) {
    pen.fillRect(0, 0, width, Math.max(0, edge(1, rows[0])));
    pen.fillRect(0, Math.max(0, edge(1, rows[1]) + 1), width, height);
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
  if (session.findings?.labelledAt !== session.status?.generation) return;
  const unit = devicePixelRatio;
  const [gap, high] = [3 * unit, 17 * unit];
  /** @type {[number, number, number][]} */
  const taken = [];
  pen.font = `600 ${11 * unit}px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  pen.lineWidth = unit;
  for (const { name, bounds } of session.findings?.labels ?? []) {
    const [x, y, width, height] = areaOf(boxOf(bounds));
    if (x + width < 0 || y + height < 0 || x > canvas.width || y > canvas.height) continue;
    pen.fillStyle = pen.strokeStyle = name ? theme.accent : theme.warning;
    pen.beginPath();
    pen.roundRect(x - gap + 0.5, y - gap + 0.5, width + 2 * gap, height + 2 * gap, gap);
    pen.stroke();
    if (taken.length >= MOST_LABELS) continue;
    const text = name && name.length > 26 ? `${name.slice(0, 24)}…` : (name ?? "unresolved");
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
    front.expose(latest, theme.colors);
  }
  pen.fillStyle = css(theme.colors[0]);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  // On the way in, the frame before has the edges that the new one lacks.
  if (eye.zoom() > eye.aimedZoom()) paintPlate(back);
  paintPlate(front);
  for (const { cells, state } of wet) {
    pen.fillStyle = css(theme.colors[state]);
    for (const cell of cells) pen.fillRect(...areaOf(boxAt(cell)));
  }
  paintGrid();
  paintEdges();
  paintLabels();
  const selected = selection();
  if (selected) paintBox(selected, 0.1);
  const isDrawing = (page.tool === "draw" || page.tool === "erase") && eye.zoom() <= -2;
  const pointed = page.cursor ?? (isDrawing && page.pointer ? eye.cellAt(page.pointer) : null);
  if (pointed) paintBox(boxAt(pointed), 0);
}

onChange(paint);
