// The mouse, the pen and fingers. One holds the tool; two fingers, or another button, move the view.

/** @import { Point } from "./eye.js" */
/** @import { Drag } from "./tools.js" */

import * as eye from "./eye.js";
import { canvas } from "./stage.js";
import { choose, onChange, page } from "./state.js";
import * as tools from "./tools.js";

/** How far a wheel turns, or fingers spread, for one level of zoom. */
const [NOTCH, SPREAD] = [80, 1.6];

/** The pointers that are down. @type {Map<number, Point>} */
const down = new Map();
/** Without one, a pointer that is down moves the view. @type {Drag | null} */
let drag = null;
let spread = 0;
let turned = 0;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
}

function grip() {
  const [a = [0, 0], b = a] = down.values();
  return { middle: eye.pair((i) => ((a[i] ?? 0) + (b[i] ?? 0)) / 2), spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
}

/** @param {Point} point */
function start(point) {
  const cell = eye.cellAt(point);
  if (page.tool === "select") return tools.isOnSelection(point) ? tools.carry(cell) : tools.select(cell);
  return page.tool === "move" ? null : tools.draw(page.tool === "erase", cell);
}

/** @param {PointerEvent} event */
function lift(event) {
  if (!down.delete(event.pointerId)) return;
  if (event.type === "pointerup") drag?.end?.();
  else drag?.abandon?.();
  drag = null;
  choose({});
}

export function watchPointers() {
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    tools.dropCursor();
    getSelection()?.removeAllRanges();
    // A second finger shows that the first was not meant to draw.
    drag?.abandon?.();
    drag = down.size === 1 && event.button === 0 ? start(pointOf(event)) : null;
    spread = grip().spread;
  });
  canvas.addEventListener("pointermove", (event) => {
    tools.pointAt(pointOf(event));
    if (!down.has(event.pointerId)) return;
    const before = grip();
    down.set(event.pointerId, pointOf(event));
    if (drag) return drag.to(eye.cellAt(pointOf(event)));
    const now = grip();
    eye.pan(eye.pair((i) => now.middle[i] - before.middle[i]));
    if (down.size > 1 && Math.max(now.spread / spread, spread / now.spread) > SPREAD) {
      tools.zoomBy(now.spread > spread ? -1 : 1, now.middle);
      spread = now.spread;
    }
  });
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => choose({ pointer: null }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      // Until it is clicked, a widget lets its notebook scroll past.
      if (window.frameElement && !document.hasFocus()) return;
      event.preventDefault();
      // A pinch on a trackpad comes as small turns with Ctrl.
      const turn = event.deltaY * (event.deltaMode ? NOTCH : event.ctrlKey ? 3 : 1);
      turned = turn * turned < 0 ? turn : turned + turn;
      if (Math.abs(turned) < NOTCH) return;
      tools.zoomBy(Math.sign(turned), pointOf(event));
      turned = 0;
    },
    { passive: false },
  );

  onChange(() => {
    const carries = page.tool === "select" && !page.marquee && page.pointer && tools.isOnSelection(page.pointer);
    const resting = page.tool === "move" ? "grab" : carries ? "move" : "crosshair";
    canvas.style.cursor = down.size > 0 && !drag ? "grabbing" : resting;
  });
}
