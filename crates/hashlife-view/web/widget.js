// The page as an anywidget. It runs in a frame of its own, so that its keys and styles and the notebook's keep apart.

/** @import { Transport } from "./link.js" */
/**
 * @typedef {(content: { page: string }, buffers: DataView<ArrayBuffer>[]) => void} Listener
 * @typedef {object} Model
 * @property {((name: "_assets") => Record<string, string>) & ((name: "height") => number)} get
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 * @property {(content: object, callbacks: undefined, buffers?: ArrayBuffer[]) => void} send
 */

/** @param {{ model: Model, el: HTMLElement }} view */
function render({ model, el }) {
  const assets = model.get("_assets");
  /** @type {Map<string, string>} */
  const urls = new Map();
  /** No server has the files, so each is given a URL in memory. @param {string} name @returns {string} */
  const linked = (name) => (assets[name] ?? "").replace(/"\.\/([\w.]+)"(?=[;>])/g, (_, file) => `"${urlOf(file)}"`);
  /** @param {string} name */
  function urlOf(name) {
    const type = { js: "text/javascript", css: "text/css" }[name.split(".")[1] ?? ""] ?? "image/svg+xml";
    const url = urls.get(name) ?? URL.createObjectURL(new Blob([linked(name)], { type }));
    urls.set(name, url);
    return url;
  }

  let leave = () => {};
  /** The frame loads again whenever the notebook moves it. @type {Transport} */
  const transport = (receive) => {
    leave();
    const page = String(Math.random());
    /** @type {Listener} */
    const listener = (content, [view]) => {
      if (content.page === page && view) receive(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    };
    model.on("msg:custom", listener);
    model.send({ page, event: "join" }, undefined);
    leave = () => {
      model.off("msg:custom", listener);
      model.send({ page, event: "leave" }, undefined);
    };
    // The notebook knows a buffer by its class, which in the frame is another.
    return (message) => model.send({ page, event: "say" }, undefined, [new Uint8Array(message).buffer]);
  };

  const frame = Object.assign(document.createElement("iframe"), { transport, title: "hashlife" });
  const resize = () => {
    frame.style.cssText = `display:block; box-sizing:border-box; width:100%; height:${model.get("height")}px;
      border:1px solid #8884; border-radius:8px`;
  };
  resize();
  model.on("change:height", resize);
  const isDark = document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark");
  frame.srcdoc = linked("index.html").replace("<html", `<html data-theme="${isDark ? "dark" : "light"}"`);
  el.append(frame);
  return () => {
    leave();
    for (const url of urls.values()) URL.revokeObjectURL(url);
  };
}

export default { render };
