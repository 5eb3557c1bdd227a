// What the tools do, whether a pointer or the keyboard holds them. Each starts a drag, which is told where it goes.

/** @import { Point } from "./eye.js" */
/** @import { Cell } from "./state.js" */
/** @typedef {{ to(cell: Cell): void, end?(): void, abandon?(): void }} Drag */

import { toast } from "./dom.js";
import * as eye from "./eye.js";
import { ask, tell } from "./link.js";
import * as stage from "./stage.js";
import { choose, page, selection } from "./state.js";

/** A pointer that leaves the window can be very far away. */
const LONGEST_LINE = 8192;
/** How near to something a zoom must be aimed to be held to it, in CSS pixels. */
const MAGNET = 14;

/** The pieces of one drag share a number, by which they are undone together. */
export const newGesture = () => Math.floor(Math.random() * 2 ** 48);

/** @param {boolean} erases @param {Cell} first @returns {Drag | null} */
export function draw(erases, first) {
  if (page.isOffline) {
    toast("The session does not answer, so nothing can be drawn", "error");
    return null;
  }
  if (eye.aimedZoom() > 0) {
    toast("Zoom in to draw: a pixel holds many cells here");
    return null;
  }
  // As in Golly, a stroke that starts on its own state erases.
  const state = erases || stage.frame()?.stateOf(first) === page.ink ? 0 : page.ink;
  const gesture = newGesture();
  let last = first;
  /** @param {[number, number][]} cells */
  const send = (cells) => {
    const [x, y] = last;
    const drawn = ask("task", "draw", { x, y, cells, state, gesture });
    stage.sketch(
      cells.map(([dx, dy]) => [x + BigInt(dx), y + BigInt(dy)]),
      state,
      drawn,
    );
  };
  send([[0, 0]]);
  return {
    to(cell) {
      const way = eye.pair((i) => Number(cell[i] - last[i]));
      const steps = Math.max(...way.map(Math.abs));
      if (steps > 0 && steps <= LONGEST_LINE) {
        send(Array.from({ length: steps }, (_, step) => eye.pair((i) => Math.round((way[i] * (step + 1)) / steps))));
      }
      last = cell;
    },
    abandon: () => tell("task", "retract", gesture),
  };
}

/** @param {Cell} first @returns {Drag} */
export function select(first) {
  return {
    to(cell) {
      const [x, y] = eye.pair((i) => (first[i] < cell[i] ? first : cell)[i]);
      const [width, height] = eye.pair((i) => (first[i] < cell[i] ? cell[i] - first[i] : first[i] - cell[i]) + 1n);
      if (page.marquee || width * height > 1n) choose({ marquee: { x, y, width, height } });
    },
    async end() {
      const box = page.marquee;
      try {
        await (box ? ask("select", "rect", [box.x, box.y, box.width, box.height]) : ask("select", "nothing"));
      } finally {
        if (page.marquee === box) choose({ marquee: null });
      }
    },
    abandon: () => choose({ marquee: null }),
  };
}

/** @param {Cell} first @returns {Drag} */
export function carry(first) {
  const gesture = newGesture();
  let last = first;
  return {
    to(cell) {
      const [dx, dy] = eye.pair((i) => cell[i] - last[i]);
      // Only an even shift keeps triangles the right way up.
      if (eye.tiling() === "triangles" && (dx + dy) % 2n) return;
      if (dx || dy) tell("task", "move", { dx, dy, gesture });
      last = cell;
    },
    abandon: () => tell("task", "retract", gesture),
  };
}

/** @param {Point} point */
export function isOnSelection(point) {
  const { x, y } = eye.slant().inverse().transformPoint({ x: point[0], y: point[1] });
  const box = selection();
  const [left, top, width, height] = box ? stage.areaOf(box) : [0, 0, 0, 0];
  return x >= left && x < left + width && y >= top && y < top + height;
}

/**
 * Zooms in (a negative `change`) or out. An error of a pixel doubles with each level, and would soon lose a far glider,
 * so from far out a zoom holds on to the nearest thing that shows.
 * @param {number} change
 */
export function zoomBy(change, point = eye.center()) {
  const frame = stage.frame();
  const reach = MAGNET * devicePixelRatio;
  const held = change < 0 && frame && frame.level > 2 ? frame.nearestTo(eye.cellAt(point), reach) : null;
  eye.zoomTo(eye.aimedZoom() + change, point, held);
}

/** The selection that the keyboard is making. @type {Drag | null} */
let marking = null;

/** Where a paste or a key takes effect. */
export const pointedCell = () => page.cursor ?? eye.cellAt(page.pointer ?? eye.center());

/** Moves the keyboard's cursor, which first appears in the middle. @param {Point} direction */
export function moveCursor(direction) {
  const from = page.cursor;
  const stride = BigInt(Math.max(0, eye.aimedZoom() + 3));
  const cursor = from ? eye.pair((i) => from[i] + (BigInt(direction[i]) << stride)) : eye.cellAt(eye.center());
  const [x, y] = eye.pointOf(cursor);
  const shown = eye.slant().transformPoint({ x, y });
  if ([shown.x, shown.y].some((at, i) => at < 0 || at >= 2 * (eye.center()[i] ?? 0) - 8)) eye.lookAt(cursor);
  marking?.to(cursor);
  choose({ cursor });
}

/** Marks one corner of a selection at the cursor, and then the other. */
export function mark() {
  const cursor = pointedCell();
  marking?.end?.();
  marking = marking ? null : select(cursor);
  if (marking) choose({ cursor, marquee: { x: cursor[0], y: cursor[1], width: 1n, height: 1n } });
}

/** Makes a selection that is still being stretched the session's, so that the next command acts on what is shown. */
export function settleSelection() {
  const box = page.marquee;
  if (marking) mark();
  else if (box) tell("select", "rect", [box.x, box.y, box.width, box.height]);
}

/** The mouse has moved, so it says again where keys take effect. @param {Point} pointer */
export function pointAt(pointer) {
  const hasMoved = pointer.some((at, i) => at !== page.pointer?.[i]);
  choose({ pointer, ...(hasMoved && !marking && { cursor: null }) });
}

export function dropCursor() {
  marking?.abandon?.();
  marking = null;
  choose({ cursor: null });
}
