// Patterns in and out: files, drops and the clipboard. The browser reads and writes them; the session sees only bytes.

import { find, toast } from "./dom.js";
import { ask, Refusal, tell } from "./link.js";
import { rescue } from "./rescue.js";
import { choose, page, selection, session } from "./state.js";
import { newGesture, pointedCell, settleSelection } from "./tools.js";

/** The last file that could not be opened for want of its rule. @type {File | undefined} */
let waiting;

/** @param {Blob} blob */
async function bytesOf(blob) {
  if (session.hello && blob.size > session.hello.upload) throw new Refusal(session.hello.tooLarge);
  return new Uint8Array(await blob.arrayBuffer());
}

/** Loads the rule files, and opens the first of the others. A rule alone is given to the pattern. @param {File[]} files */
export async function openFiles(files) {
  const rules = files.filter((file) => /\.(rule|table|tree)$/i.test(file.name));
  const pattern = files.find((file) => !rules.includes(file)) ?? waiting;
  for (const rule of rules) await ask("task", "ruleFile", [rule.name, !pattern], await bytesOf(rule));
  waiting = undefined;
  try {
    if (pattern) await ask("task", "open", pattern.name, await bytesOf(pattern));
  } catch (error) {
    if (error instanceof Refusal && error.message.includes(".rule file on this page")) waiting = pattern;
    throw error;
  }
}

/** @param {string} name @param {string} extension */
export async function save(name, extension) {
  const link = document.createElement("a");
  link.download = `${name}.${page.isOffline ? "rle" : extension}`;
  link.href = URL.createObjectURL(new Blob([page.isOffline ? rescue() : await ask("task", "save", extension)]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
export async function pasteText(text) {
  settleSelection();
  const [x, y] = pointedCell();
  await ask("task", "paste", { x, y }, await bytesOf(new Blob([text])));
  choose({ tool: "select" });
}

export async function paste() {
  const text = await navigator.clipboard?.readText().catch(() => undefined);
  if (text === undefined) throw new Refusal("the browser lets this page paste only from the keyboard");
  await pasteText(text);
}

/** @param {Promise<Uint8Array<ArrayBuffer>>} rle */
async function putOnClipboard(rle) {
  const text = rle.then((bytes) => new Blob([bytes], { type: "text/plain" }));
  try {
    // The clipboard must be claimed while the key is down, before the text has come.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  } catch {
    await text;
    throw new Refusal("the browser keeps the clipboard from this page; save the pattern as RLE instead");
  }
}

export async function copy() {
  const subject = page.isOffline ? "the cells on the screen" : selection() ? "the selection" : "the pattern";
  await putOnClipboard(page.isOffline ? Promise.resolve(rescue()) : ask("task", "copy"));
  toast(`Copied ${subject} as RLE`);
}

/** The same generation is copied and cleared. If the clipboard does not take the cells, they come back. */
export async function cut() {
  const gesture = newGesture();
  try {
    await putOnClipboard(ask("task", "cut", gesture));
  } catch (error) {
    tell("task", "retract", gesture);
    throw error;
  }
  toast("Cut the selection, as RLE");
}

/** @param {DataTransfer | null} data */
function receive(data) {
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain") ?? ""];
  const opens = files.length > 0 || find("open", HTMLDialogElement).open;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  return opens ? openFiles(files.length > 0 ? files : [new File([text], "Pasted text")]) : pasteText(text);
}

export function watchTransfers() {
  document.addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    receive(event.clipboardData);
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    receive(event.dataTransfer);
  });
}
