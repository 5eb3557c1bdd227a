// What the page knows: the session's last word, and the choices that belong to this page alone.

/** @import { DecimalRect, PageMessage, Update } from "./messages.js" */
/** @typedef {"move" | "draw" | "erase" | "select"} Tool */
/** @typedef {[x: bigint, y: bigint]} Cell */
/** @typedef {{ x: bigint, y: bigint, width: bigint, height: bigint }} Box */

/** @type {Update & Partial<Extract<PageMessage, { hello: unknown }>>} */
export const session = {};

export const page = {
  /** @type {Tool} */
  tool: "move",
  /** The state that the pencil draws. */
  ink: 1,
  gridLines: true,
  showsPanel: innerWidth >= 1000,
  /** Without one, the system's is used. @type {string | undefined} */
  theme: document.documentElement.dataset.theme,
  follows: false,
  /** Whether the session has stopped answering. */
  isOffline: false,
  /** Whether the user has seen what earlier sessions left. */
  hasSeenOffers: false,
  /** Where the pointer is on the stage, in its pixels. @type {[number, number] | null} */
  pointer: null,
  /** The cell that the keyboard points at. @type {Cell | null} */
  cursor: null,
  /** The selection while it is being dragged out. @type {Box | null} */
  marquee: null,
};

// A reload keeps the choices. A widget's storage is its notebook's, so it keeps none.
if (!window.frameElement) {
  Object.assign(page, JSON.parse(sessionStorage.getItem("choices") ?? "{}"));
  const kept = ["tool", "ink", "gridLines", "showsPanel", "theme", "hasSeenOffers"];
  addEventListener("pagehide", () => sessionStorage.setItem("choices", JSON.stringify(page, kept)));
}

/** @type {(() => void)[]} */
const painters = [];
let isDue = false;

/** Has `paint` called before the next frame whenever something has changed. @param {() => void} paint */
export function onChange(paint) {
  painters.push(paint);
}

export function changed() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const paint of painters) paint();
  });
}

/** @param {Partial<typeof page>} choices */
export function choose(choices) {
  Object.assign(page, choices);
  changed();
}

/** @param {DecimalRect} rect @returns {Box} */
export function boxOf([x, y, width, height]) {
  return { x: BigInt(x), y: BigInt(y), width: BigInt(width), height: BigInt(height) };
}

export function selection() {
  return page.marquee ?? (session.status?.selection ? boxOf(session.status.selection) : null);
}
