// Where the page is looking. The camera is the session's: this guesses where it will be, and glides there.
//
// A place is a pair of big integers in 256ths of a cell, so that it is exact at any scale and distance. A point is a
// pair of the screen's own pixels. A pixel is 2^zoom cells wide, and at rest the zoom is whole.
//
// Hexagons and triangles are stored as squares. A flat point is where it would be if they were drawn so. On the screen,
// rows of hexagons lean to the left, and rows of triangles are tall.

/** @import { About, CameraState } from "./messages.js" */
/** @import { Cell } from "./state.js" */
/** @typedef {[x: bigint, y: bigint]} Place */
/** @typedef {[x: number, y: number]} Point */

import { tell } from "./link.js";
import { changed, choose, page, session } from "./state.js";

const FINE = 8n;
const [CLOSEST, FARTHEST] = [-7, 65536];
/** Canvases lose precision beyond this. */
const FAR_OFF = 2 ** 23;
/** In milliseconds. */
const GLIDE = 45;

/** How far each row is left of the one above, and how high it is. @type {Record<About["tiling"], Point>} */
const SLANTS = { squares: [0, 1], hexagons: [0.5, Math.sqrt(0.75)], triangles: [0, Math.sqrt(3)] };

/** @typedef {{ center: Place, zoom: number }} View */
/** @type {View} */
let shown = { center: [0n, 0n], zoom: 0 };
/** @type {View} */
let aim = shown;
/** What stays put during a zoom. @type {{ place: Place, point: Point } | null} */
let pivot = null;
/** @type {Point} */
let middle = [0, 0];
let turn = 0;
let lastGlide = 0;
let hasSeen = false;

/** @template T @param {(axis: 0 | 1) => T} of @returns {[T, T]} */
export const pair = (of) => [of(0), of(1)];

export const tiling = () => session.about?.tiling ?? "squares";

/** From flat points to those of the screen. */
export function slant() {
  const [lean, tall] = SLANTS[tiling()];
  return new DOMMatrix([1, 0, -lean, tall, lean * middle[1], (1 - tall) * middle[1]]);
}

/** @param {Point} pixels a distance on the screen @returns {Point} */
function flattened([x, y]) {
  const [lean, tall] = SLANTS[tiling()];
  return [x + (lean * y) / tall, y / tall];
}

/** @param {Point} point */
const fromMiddle = (point) => flattened(pair((i) => point[i] - middle[i]));

/** Whether the triangle at a cell points down. @param {Cell} cell */
export const pointsDown = ([x, y]) => (x + y) % 2n === 0n;

/** @param {bigint} distance @param {number} zoom */
function toPixels(distance, zoom) {
  const shift = Math.max(0, Math.floor(zoom));
  return Math.max(-FAR_OFF, Math.min(FAR_OFF, Number(distance >> BigInt(shift)) * 2 ** (shift - zoom - Number(FINE))));
}

/** @param {number} pixels @param {number} zoom */
function toDistance(pixels, zoom) {
  const shift = Math.max(0, Math.floor(zoom));
  return BigInt(Math.round(pixels * 2 ** (zoom - shift + Number(FINE)))) << BigInt(shift);
}

/** @param {Place} place @param {Point} point @param {number} zoom @returns {View} */
const holding = (place, point, zoom) => ({
  center: pair((i) => place[i] - toDistance(fromMiddle(point)[i], zoom)),
  zoom,
});

/** @param {Point} point @returns {Place} */
const placeAt = (point) => pair((i) => shown.center[i] + toDistance(fromMiddle(point)[i], shown.zoom));

/** @param {Point} point @returns {Cell} */
export function cellAt(point) {
  const place = placeAt(pair((i) => Math.floor(point[i]) + 0.5));
  const square = pair((i) => place[i] >> FINE);
  // From the middle of the square, in cells. Its corners belong to the neighbours of a hexagon or a triangle.
  const [u, v] = pair((i) => Number(place[i] - (square[i] << FINE)) / 2 ** Number(FINE) - 0.5);
  const step = [0, 0];
  if (tiling() === "triangles" && Math.abs(u) > 0.5 + (pointsDown(square) ? -v : v)) step[0] = Math.sign(u);
  if (tiling() === "hexagons") {
    const axis = Math.abs(u) > Math.abs(v) ? 0 : 1;
    const beyond = axis ? 2 * v - u : 2 * u - v;
    if (Math.abs(beyond) > 1) step[axis] = Math.sign(beyond);
  }
  return pair((i) => square[i] + BigInt(step[i] ?? 0));
}

/** The flat point of the top left corner of a cell. @param {Cell} cell @returns {Point} */
export const pointOf = (cell) =>
  pair((i) => Math.round(middle[i] + toPixels((cell[i] << FINE) - shown.center[i], shown.zoom)));

export const zoom = () => shown.zoom;
export const aimedZoom = () => aim.zoom;
export const center = () => middle;

/** @param {number} width @param {number} height */
export function resize(width, height) {
  middle = [width >> 1, height >> 1];
  tell("view", "resize", { width, height, density: devicePixelRatio });
}

/** A new connection counts from the start. */
export function forgetTurns() {
  turn = 0;
}

function announce(follows = false) {
  tell("view", "look", { x: aim.center[0] >> FINE, y: aim.center[1] >> FINE, zoom: aim.zoom, turn: ++turn, follows });
  choose({ follows });
}

/** Takes the session's camera, unless that has yet to hear of a move. @param {CameraState} camera */
export function adopt(camera) {
  if (camera.turn !== turn) return;
  choose({ follows: camera.follows });
  /** @type {Cell} */
  const cell = [BigInt(camera.x), BigInt(camera.y)];
  if (hasSeen && camera.zoom === aim.zoom && cell.every((at, i) => at === (aim.center[i] ?? 0n) >> FINE)) return;
  aim = { center: pair((i) => cell[i] << FINE), zoom: camera.zoom };
  pivot = null;
  const isNear = pointOf(cell).every((at) => Math.abs(at) < 4 * middle[0]) && Math.abs(aim.zoom - shown.zoom) <= 3;
  if (!isNear || !hasSeen) shown = aim;
  hasSeen = true;
}

/** Moves the picture, at once or in a glide. @param {Point} pixels */
export function pan(pixels, glides = false) {
  /** @param {View} view */
  const moved = (view) => ({
    ...view,
    center: pair((i) => view.center[i] - toDistance(flattened(pixels)[i], view.zoom)),
  });
  const isAtRest = shown === aim;
  aim = moved(aim);
  if (!glides) shown = isAtRest ? aim : moved(shown);
  const held = glides ? null : pivot;
  pivot = held && { place: held.place, point: pair((i) => held.point[i] + pixels[i]) };
  announce();
}

/** Zooms about a point, or about a cell that then comes to that point. @param {number} to @param {Cell | null} cell */
export function zoomTo(to, point = middle, cell = null) {
  // A view that follows the pattern keeps it where it is.
  if (page.follows) pivot = { place: aim.center, point: middle };
  else pivot = { place: cell ? pair((i) => cell[i] << FINE) : placeAt(point), point };
  aim = holding(pivot.place, pivot.point, Math.max(CLOSEST, Math.min(FARTHEST, to)));
  if (Math.abs(aim.zoom - shown.zoom) > 4) shown = aim;
  announce(page.follows);
}

/** @param {Cell} cell */
export function lookAt(cell) {
  aim = { center: pair((i) => cell[i] << FINE), zoom: aim.zoom };
  pivot = null;
  announce();
}

/** Comes a frame's worth closer to the aim. */
export function glide() {
  const now = performance.now();
  const share = 1 - Math.exp(-(now - lastGlide > 250 ? 16 : now - lastGlide) / GLIDE);
  lastGlide = now;
  if (shown === aim) return;
  const way = pair((i) => toPixels(aim.center[i] - shown.center[i], shown.zoom));
  const zoom = shown.zoom + (aim.zoom - shown.zoom) * share;
  const isThere = Math.abs(aim.zoom - zoom) < 0.02 && (pivot || Math.hypot(...way) < 2);
  if (isThere || matchMedia("(prefers-reduced-motion)").matches) shown = aim;
  else if (pivot) shown = holding(pivot.place, pivot.point, zoom);
  else shown = { center: pair((i) => shown.center[i] + toDistance(way[i] * share, shown.zoom)), zoom };
  changed();
}
