// The way to the session. A message is the length of its JSON in four bytes, the JSON, and then any file or picture.

/** @import { PageMessage } from "./messages.js" */
/** @typedef {"view" | "run" | "select" | "task"} Group */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/**
 * What carries messages: a WebSocket, or a notebook's channel to its kernel.
 * @typedef {(receive: (message: Bytes) => void, lost: () => void) => (message: Bytes) => void} Transport
 */

import { toast } from "./dom.js";
import { choose, page } from "./state.js";

/** After this many milliseconds of silence the session is asked for a word, and after as many again it is given up. */
const PATIENCE = 2500;
const UNREACHABLE = "the session does not answer, so nothing can be changed";

/** A command that the session has turned down, with the cause as its message. */
export class Refusal extends Error {}

/** @type {Map<number, { resolve: (file: Bytes) => void, reject: (error: Error) => void, again?: () => void }>} */
const awaited = new Map();
let lastId = 0;
/** @type {(message: Bytes) => void} */
let transmit = () => {};

/** @type {Transport} */
function overWebSocket(receive, lost) {
  /** @type {WebSocket} */
  let socket;
  const open = () => {
    socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => receive(new Uint8Array(event.data));
    // A tunnel that has dropped may come back.
    socket.onclose = () => {
      lost();
      setTimeout(open, 1000);
    };
  };
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
}

/** @param {(message: PageMessage, payload: Bytes) => void} handle */
export function connect(handle) {
  const host = /** @type {{ transport?: Transport } | null} */ (window.frameElement);
  let silences = 0;
  transmit = (host?.transport ?? overWebSocket)(
    (bytes) => {
      silences = 0;
      if (page.isOffline) choose({ isOffline: false });
      const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
      /** @type {PageMessage} */
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
      if ("hello" in message) for (const { again } of awaited.values()) again?.();
      if ("reply" in message) settle(message.reply, bytes.subarray(end));
      else handle(message, bytes.subarray(end));
    },
    () => {
      for (const [id, { again }] of [...awaited])
        if (!again) settle({ id, notes: [], error: "the connection was lost" });
      choose({ isOffline: true });
    },
  );
  // A kernel that has been restarted, or a tunnel that hangs, closes nothing.
  setInterval(() => {
    if (document.hidden) return;
    silences++;
    if (silences % 8 === 2) tell("view", "ping");
    if (silences === 3) choose({ isOffline: true });
  }, PATIENCE);
}

/** @param {Extract<PageMessage, { reply: unknown }>["reply"]} reply */
function settle({ id, notes, error }, file = new Uint8Array()) {
  const promise = awaited.get(id ?? 0);
  awaited.delete(id ?? 0);
  for (const note of notes) toast(note);
  if (error === null) promise?.resolve(file);
  else if (promise) promise.reject(new Refusal(error));
  else toast(error, "error");
}

/** @param {object} envelope */
function send(envelope, payload = new Uint8Array()) {
  const text = JSON.stringify(envelope, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const json = new TextEncoder().encode(text);
  const message = new Uint8Array(4 + json.length + payload.length);
  new DataView(message.buffer).setUint32(0, json.length, true);
  message.set(json, 4);
  message.set(payload, 4 + json.length);
  transmit(message);
}

/** Sends a command, whose failure is shown. @param {Group} group @param {string} name @param {unknown} details */
export function tell(group, name, details = null) {
  if (page.isOffline && group !== "view") toast(UNREACHABLE, "error");
  else send({ command: { [group]: { [name]: details } } });
}

/**
 * Sends a command and waits for it, and for any file that it makes.
 * @param {Group} group
 * @param {string} name
 * @param {unknown} details
 * @param {Bytes} [payload]
 * @returns {Promise<Bytes>}
 */
export function ask(group, name, details = null, payload = undefined) {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    if (page.isOffline) return reject(new Refusal(UNREACHABLE));
    const post = () => send({ id, command: { [group]: { [name]: details } } }, payload);
    // A stroke that may have been lost on the way is sent again, which does no harm if it was not.
    awaited.set(id, { resolve, reject, ...(name === "draw" && { again: post }) });
    post();
  });
}
