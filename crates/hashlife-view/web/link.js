// The way to the session. A message is the length of its JSON in four bytes, the JSON, and then any file or picture.

/** @import { PageMessage } from "./messages.js" */
/** @typedef {"view" | "run" | "select" | "task"} Group */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/**
 * What carries messages: a WebSocket, or a notebook's channel to its kernel.
 * @typedef {(receive: (message: Bytes) => void, lost: () => void) => (message: Bytes) => void} Transport
 */

import { toast } from "./dom.js";

/** A command that the session has turned down, with the cause as its message. */
export class Refusal extends Error {}

/** @type {Map<number, { resolve: (file: Bytes) => void, reject: (error: Error) => void }>} */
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

/** @param {(message: PageMessage, payload: Bytes) => void} handle @param {() => void} lost */
export function connect(handle, lost) {
  const host = /** @type {{ transport?: Transport } | null} */ (window.frameElement);
  transmit = (host?.transport ?? overWebSocket)(
    (bytes) => {
      const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
      /** @type {PageMessage} */
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
      if ("reply" in message) settle(message.reply, bytes.subarray(end));
      else handle(message, bytes.subarray(end));
    },
    () => {
      for (const id of [...awaited.keys()]) settle({ id, notes: [], error: "the connection was lost" });
      lost();
    },
  );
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
  send({ command: { [group]: { [name]: details } } });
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
    awaited.set(id, { resolve, reject });
    send({ id, command: { [group]: { [name]: details } } }, payload);
  });
}
