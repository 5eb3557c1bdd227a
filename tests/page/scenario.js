// A test of the page, with its own server and tab.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serve, Viewer } from "./support.js";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A test with a server and a tab of its own, which must have no error and ask nothing of any other host. */
export function scenario(name, args, body, options = {}) {
  test(name, { timeout: 120_000 }, async (t) => {
    const server = await serve(["--threads", "1", ...args]);
    t.after(server.stop);
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1100, height: 640 }, permissions, ...options });
    t.after(() => context.close());
    const [tab, faults] = [await context.newPage(), []];
    tab.on("pageerror", (error) => faults.push(error));
    tab.on("console", (line) => line.type() === "error" && !/WebSocket/.test(line.text()) && faults.push(line.text()));
    tab.on("request", (request) => /^http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()));
    await tab.goto(server.url);
    const view = new Viewer(tab);
    await view.shows("generation", "0");
    await body(view, tab, server, t);
    assert.deepEqual(faults, []);
  });
}

export const clipboard = (tab) => tab.evaluate(() => navigator.clipboard.readText());
export const upload = (tab, name, text) =>
  tab.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Drops files, given by their names and texts, on the picture. */
export async function drop(tab, files) {
  const dataTransfer = await tab.evaluateHandle((files) => {
    const data = new DataTransfer();
    for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
    return data;
  }, files);
  await tab.dispatchEvent("#cells", "drop", { dataTransfer });
}

export async function paste(view, text) {
  await view.tab.evaluate((text) => navigator.clipboard.writeText(text), text);
  await view.press("Control+v");
}
