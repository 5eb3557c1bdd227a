// The dialogs. One whose answer is refused stays open and shows the cause.

/** @import { Classic, Offer } from "./messages.js" */

import { find, make, part, sentence } from "./dom.js";
import * as eye from "./eye.js";
import { openFiles, save } from "./files.js";
import { ask, Refusal, tell } from "./link.js";
import { brief, typable } from "./numbers.js";
import { choose, page, session } from "./state.js";

/** Larger patterns are offered a macrocell file, which does not list their cells. */
const MOST_CELLS_FOR_RLE = 1_000_000n;

/** @param {string} id */
const input = (id) => find(id, HTMLInputElement);

/** @param {string} id */
export function show(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.querySelector(".cause")?.replaceChildren();
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

/** @param {string} id @param {() => Promise<unknown>} action */
async function attempt(id, action) {
  const dialog = find(id, HTMLDialogElement);
  // What takes long has its progress and its Cancel button on the stage.
  const slow = setTimeout(() => dialog.close(), 1500);
  try {
    await action();
    dialog.close();
  } catch (error) {
    if (!(error instanceof Refusal) || !dialog.open) throw error;
    dialog.querySelector(".cause")?.replaceChildren(sentence(error.message));
  } finally {
    clearTimeout(slow);
  }
}

/** @param {string} id @param {() => Promise<unknown>} action */
function onSubmit(id, action) {
  part(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(id, action);
  });
}

/** @param {string} cells */
function thumbnail(cells) {
  const rows = cells.trimEnd().split("\n");
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const side = Math.max(width, height, 9) + 2;
  const squares = rows.flatMap((row, y) => [...row].map((cell, x) => (cell === "O" ? `M${x} ${y}h1v1h-1z` : "")));
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  svg.setAttribute("viewBox", `${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`);
  path.setAttribute("d", squares.join(""));
  svg.append(path);
  return svg;
}

/** @param {Classic} builtin */
function card({ key, name, about, cells }) {
  const button = make("button", "card", thumbnail(cells ?? ""), make("span", "", name ?? key));
  button.type = "button";
  button.title = about ?? "";
  button.addEventListener("click", () => attempt("open", () => ask("task", "builtin", key)));
  return button;
}

/** @param {Offer} offer */
function offerRow({ key, title, written, isDownloaded }) {
  const [open, discard] = [make("button", "outlined", "Open"), make("button", "outlined", "Discard")];
  open.type = discard.type = "button";
  [open.ariaLabel, discard.ariaLabel] = [`Open ${title}`, `Discard ${title}`];
  open.addEventListener("click", () => attempt("open", () => ask("task", "restore", key)));
  discard.addEventListener("click", () => {
    if (discard.textContent === "Discard") discard.textContent = "Discard for good?";
    else tell("task", "discard", key);
  });
  const when = new Date(written * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return make(
    "li",
    "",
    make("p", "", title, make("span", "quiet", isDownloaded ? `${when}, downloaded` : when)),
    open,
    discard,
  );
}

/** @param {Offer[]} offers */
export function showOffers(offers) {
  part("leftovers").hidden = offers.length === 0;
  part("offers").replaceChildren(...offers.map(offerRow));
}

export function showOpen() {
  choose({ hasSeenOffers: true });
  part("builtins").replaceChildren(...(session.hello?.builtins ?? []).map(card));
  part("upload-limit").textContent = String(Math.round(((session.hello?.upload ?? 0) / 2 ** 20) * 10) / 10);
  show("open");
}

export function showSave() {
  const name = session.about?.name?.replace(/(\.[a-z]+)+$/i, "").replace(/[^\p{L}\p{N}_.+]+/gu, "-");
  input("save-name").value = name?.toLowerCase().slice(0, 60) || "pattern";
  if (BigInt(session.status?.population ?? 0) > MOST_CELLS_FOR_RLE) find("save-format", HTMLSelectElement).value = "mc";
  show("save");
}

export function showRule() {
  input("rule-text").value = session.about?.rule ?? "";
  show("rule");
}

export function showVisit() {
  [input("visit-x").value, input("visit-y").value] = eye.pair((i) => String(eye.cellAt(eye.center())[i]));
  show("visit");
}

/** The fields that show a count of the session's, except while they hold what somebody has typed. */
const COUNTS = /** @type {const} */ (["generation", "step"]);
/** @type {Set<string>} */
const typedIn = new Set();

/**
 * @param {string} id
 * @param {string} command
 * @param {boolean} countsOnLeaving Whether what has been typed counts without Enter.
 */
function countField(id, command, countsOnLeaving) {
  const field = input(id);
  field.addEventListener("focus", () => field.select());
  field.addEventListener("input", () => typedIn.add(id));
  field.addEventListener("blur", () => typedIn.delete(id) && countsOnLeaving && tell("run", command, field.value));
  field.addEventListener("keydown", async (event) => {
    if (event.key === "Enter" && typedIn.has(id)) await ask("run", command, field.value);
    if (event.key !== "Enter" && event.key !== "Escape") return;
    typedIn.delete(id);
    part("cells").focus();
  });
}

export function paintFields() {
  for (const id of COUNTS) {
    const [field, count] = [input(id), session.status?.[id]];
    if (!count || typedIn.has(id)) continue;
    // A field is too narrow for a long number, which is given in full only to be edited.
    const text = document.activeElement === field ? typable(count) : brief(count);
    if (field.value === text) continue;
    field.value = text;
    if (document.activeElement === field) field.select();
  }
}

export function watchDialogs() {
  countField("generation", "goTo", false);
  countField("step", "stepSize", true);
  onSubmit("save", () => save(input("save-name").value, find("save-format", HTMLSelectElement).value));
  onSubmit("rule", () => ask("task", "rule", input("rule-text").value));
  onSubmit("visit", () => ask("view", "visit", { x: input("visit-x").value, y: input("visit-y").value }));
  onSubmit("random", () => ask("task", "randomize", { percent: input("percent").valueAsNumber, state: page.ink }));
  part("choose").addEventListener("click", () => input("file").click());
  part("blank").addEventListener("click", () => attempt("open", () => ask("task", "new")));
  input("file").addEventListener("change", async () => {
    const files = [...(input("file").files ?? [])];
    if (files.length > 0) await attempt("open", () => openFiles(files));
    input("file").value = "";
  });
  for (const example of part("rule").querySelectorAll("button[value]")) {
    example.addEventListener("click", () => attempt("rule", () => ask("task", "rule", example.getAttribute("value"))));
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    // The dialog's own padding is in its form, so this is a click beside it.
    dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => part("cells").focus());
  }
}
