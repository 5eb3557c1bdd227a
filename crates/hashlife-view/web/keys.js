// Ties the table of commands to the keyboard, the buttons and the help.

/** @import { Command } from "./commands.js" */
/** @import { Point } from "./eye.js" */

import { COMMANDS, GROUPS, perform } from "./commands.js";
import { make, part } from "./dom.js";
import { icon } from "./icons.js";
import { canvas } from "./stage.js";
import { onChange } from "./state.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BY_KEY = new Map(Object.values(COMMANDS).flatMap((command) => command.keys?.map((key) => [key, command]) ?? []));

/** Keys that have a letter in other alphabets, with the signs that they have here, without Shift and with it. @type {Record<string, string>} */
const SIGNS = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };

/** A letter of another alphabet counts as the key in its place. @param {KeyboardEvent} event */
function keyOf({ key, code, shiftKey }) {
  if (!/^[\p{L}\p{M}]+$/u.test(key) || /\p{Script=Latin}/u.test(key)) return key;
  return /^Key(.)$/.exec(code)?.[1] ?? SIGNS[code]?.[Number(shiftKey)] ?? key;
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
  const [key, { ctrlKey, metaKey, shiftKey, altKey }] = [keyOf(event), event];
  const name = key === " " ? "Space" : key in ARROWS ? "Arrows" : key.length === 1 ? key.toUpperCase() : key;
  // Shift and AltGr are part of how a keyboard makes a sign.
  const isSign = /^[^A-Z]$/.test(name);
  if (altKey) return isSign && !metaKey ? name : "";
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && !isSign ? "Shift+" : ""}${name}`;
}

/** @param {string} key */
const spelling = (key) =>
  (/Mac|iPad/.test(navigator.platform) ? key.replace(/Ctrl\+(?!.*Space)/, "⌘") : key).replace("Escape", "Esc");

/** Whether the key means something of its own where it was pressed. @param {string} name @param {EventTarget | null} target */
function isTheBrowsers(name, target) {
  if (target instanceof HTMLInputElement || document.querySelector("dialog:modal")) return true;
  // Tab steps only on the picture, which Shift+Tab leaves.
  if (name === "Tab") return target !== canvas;
  if (name === "Enter" || name === "Space") return target instanceof HTMLButtonElement;
  // The paste event needs no permission.
  return name === "Ctrl+V" || (name === "Ctrl+C" && getSelection()?.isCollapsed === false);
}

/** @param {HTMLButtonElement} button @param {Command} command */
function wire(button, command) {
  const [key] = command.keys ?? [];
  if (command.icon) button.prepend(icon(command.icon));
  if (!button.textContent) button.ariaLabel = command.label;
  button.title = key ? `${command.label} (${spelling(key)})` : command.label;
  button.addEventListener("click", (event) => {
    // After a click, as opposed to a key, Space and Enter are the pattern's again.
    if (event.detail > 0) canvas.focus();
    perform(command);
  });
  onChange(() => {
    if (command.can) button.disabled = !command.can();
    if (command.isOn) button.ariaPressed = String(command.isOn());
  });
}

/** @param {[string, Record<string, Command>]} group */
function helpFor([title, commands]) {
  const rows = Object.values(commands).flatMap(({ label, keys: [key] = [] }) =>
    key && label ? [make("dt", "", label), make("dd", "", make("kbd", "", spelling(key)))] : [],
  );
  return make("section", "", make("h3", "", title), make("dl", "", ...rows));
}

export function watchKeys() {
  document.addEventListener("keydown", (event) => {
    const command = BY_KEY.get(nameOf(event));
    if (!command || isTheBrowsers(nameOf(event), event.target)) return;
    event.preventDefault();
    perform(command, ARROWS[event.key]);
  });
  for (const button of document.querySelectorAll("button")) {
    const command = COMMANDS[button.dataset.do ?? ""];
    if (command) wire(button, command);
    if (button.classList.contains("close")) button.append(icon("close"));
  }
  part("keys").append(...Object.entries(GROUPS).map(helpFor));
}
