// What can still be had of a pattern whose session has gone: the cells on the screen.

import { toast } from "./dom.js";
import { Refusal } from "./link.js";
import * as stage from "./stage.js";
import { boxOf, session } from "./state.js";

/** The last frame as RLE, if it shows single cells. */
export function rescue() {
  const [frame, states] = [stage.frame(), stage.colors().length];
  if (!frame || frame.level > 0) throw new Refusal("the session has gone, and the picture does not show single cells");
  /** @type {[x: number, y: number, state: number][]} */
  const cells = [];
  frame.forEach((sample, state) => {
    cells.push([sample % frame.columns, Math.floor(sample / frame.columns), state]);
  });
  for (const { cells: stroke, state } of stage.wetInk()) {
    for (const [x, y] of stroke.map((cell) => frame.sampleOf(cell))) cells.push([x, y, state]);
  }
  const kept = [...new Map(cells.map((cell) => [`${cell[0]} ${cell[1]}`, cell])).values()].filter((cell) => cell[2]);
  kept.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const columns = kept.map((cell) => cell[0]);
  const [left, right] = [Math.min, Math.max].map((pick) => columns.reduce((a, b) => pick(a, b), columns[0] ?? 0));
  const [top, bottom] = [kept[0]?.[1] ?? 0, kept.at(-1)?.[1] ?? 0];
  /** @param {number} count @param {string} sign */
  const run = (count, sign) => (count > 1 ? count + sign : sign.repeat(count));
  /** @param {number} state */
  const letters = (state) =>
    (state > 24 ? String.fromCharCode(111 + Math.floor((state - 1) / 24)) : "") +
    String.fromCharCode(65 + ((state - 1) % 24));
  let [body, x, y] = ["", left ?? 0, top];
  for (const [column, row, state] of kept) {
    if (row > y) [body, x, y] = [`${body}${run(row - y, "$")}\n`, left ?? 0, row];
    body += run(column - x, states > 2 ? "." : "b") + (states > 2 ? letters(state) : "o");
    x = column + 1;
  }
  const bounds = session.status?.bounds && boxOf(session.status.bounds);
  const [width, height] = [(right ?? 0) - (left ?? 0) + 1, bottom - top + 1];
  if (bounds && (bounds.width > width || bounds.height > height))
    toast("Only the cells on the screen could be had", "error");
  const place = `Pos=${frame.corner[0] + BigInt(left ?? 0)},${frame.corner[1] + BigInt(top)} Gen=${session.status?.generation}`;
  return new TextEncoder().encode(
    `#CXRLE ${place}\nx = ${width}, y = ${height}, rule = ${session.about?.rule}\n${body}!\n`,
  );
}
