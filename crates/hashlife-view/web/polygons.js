// The outlines of hexagons and triangles, in flat points.

/** @import { Point } from "./eye.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Cell } from "./state.js" */

import * as eye from "./eye.js";

/** The corners from the middle of a cell, in cells. A triangle that points up has the opposite ones. */
const HEXAGON = [-1, -2, 1, -1, 2, 1, 1, 2, -1, 1, -2, -1].map((thirds) => thirds / 3);
const TRIANGLE = [-1, -0.5, 1, -0.5, 0, 0.5];
/** Smaller cells look the same as squares that lean. */
const SMALLEST = 4;

/** Whether cells are now drawn one by one, by their outlines. */
export const areDrawn = () => eye.tiling() !== "squares" && 2 ** -eye.zoom() >= SMALLEST;

/** Gives a function that adds to a path the cell at a column and a row from `corner`. @param {Cell} corner */
export function tracer(corner) {
  const [size, [left, top], isHexagon] = [2 ** -eye.zoom(), eye.pointOf(corner), eye.tiling() === "hexagons"];
  const [corners, parity] = [isHexagon ? HEXAGON : TRIANGLE, eye.pointsDown(corner) ? 0 : 1];
  /** @param {Path2D} path @param {number} column @param {number} row */
  return (path, column, row) => {
    const scale = isHexagon || (column + row + parity) % 2 === 0 ? size : -size;
    for (let at = 0; at <= corners.length; at += 2) {
      const [dx = 0, dy = 0] = [corners[at % corners.length], corners[(at + 1) % corners.length]];
      path[at ? "lineTo" : "moveTo"](left + (column + 0.5) * size + dx * scale, top + (row + 0.5) * size + dy * scale);
    }
  };
}

/** @param {Cell} cell */
export function outline(cell) {
  const path = new Path2D();
  tracer(cell)(path, 0, 0);
  return path;
}

/** The cells of each state that a frame has. @param {Frame} frame */
export function byState(frame) {
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  const trace = tracer(frame.corner);
  frame.forEach((sample, state) => {
    const path = paths.get(state) ?? new Path2D();
    paths.set(state, path);
    trace(path, sample % frame.columns, Math.floor(sample / frame.columns));
  });
  return paths;
}

/** The outlines of all cells on a screen. @param {Point} size */
export function mesh([width, height]) {
  const [first, last] = [eye.cellAt([0, 0]), eye.cellAt([width, height])];
  const [path, trace] = [new Path2D(), tracer([first[0] - 1n, first[1] - 1n])];
  const [columns, rows] = eye.pair((i) => Number(last[i] - first[i]) + 3);
  for (let at = 0; at < columns * rows; at++) trace(path, at % columns, Math.floor(at / columns));
  return path;
}
