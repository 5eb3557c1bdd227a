// Nothing that is drawn is lost.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { clipboard, drop, scenario } from "./scenario.js";
import { eventually, serve } from "./support.js";

const files = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const journal = (server) => files(server.state, /\.mc$/);
/** The cells of the files that the server writes as it stops, from the first. */
async function recovered(server) {
  await server.end("SIGINT");
  const paths = files(server.folder, /^hashlife-recovered/).sort((a, b) => a.length - b.length || a.localeCompare(b));
  return paths.map((path) => readFileSync(path, "utf8").trim().split("\n").at(-1));
}

async function drawBlinker(view) {
  await view.press("F2");
  await view.survey();
  await view.drag([0, 0], [2, 0]);
  await view.shows("population", "3");
}

async function goTo(view, generation) {
  await view.enter("generation", generation);
  await view.shows("generation", generation);
}

/** Takes the tab to a new server that has the same journal. */
async function restart(tab, server, t) {
  const next = await serve([], { XDG_STATE_HOME: server.state });
  t.after(next.stop);
  await tab.goto(next.url);
  return next;
}

scenario(
  "after kill -9 the page still copies, and the next start offers the drawing",
  [],
  async (view, tab, server, t) => {
    await drawBlinker(view);
    await eventually(() => journal(server).map((path) => readFileSync(path, "utf8").includes("***")), [true]);
    for (const path of files(server.state, /journal(\/[^/]*(\/.*\.mc)?)?$/))
      assert.equal(statSync(path).mode & 0o077, 0, path);
    await server.end("SIGKILL");
    await view.shows("offline", /cannot be reached/);
    await view.drag([0, 3]);
    await view.shows("toasts", /nothing can be drawn/);
    await view.pictures([0, 3], ".");
    await view.press("Control+c");
    await eventually(() => clipboard(tab), "#CXRLE Pos=0,0 Gen=0\nx = 3, y = 1, rule = B3/S23\nooo!\n");

    await restart(tab, server, t);
    await view.button("Show them").click();
    await view.button("Open Untitled at generation 0").click();
    await view.shows("size", "3 × 1");
    await view.button("Open").click();
    await view.button("Discard Untitled at generation 0").dblclick();
    await eventually(() => journal(server), []);
  },
);

scenario("going back says what it drops, and the drawing on the screen is recovered", [], async (view, _, server) => {
  await drawBlinker(view);
  await goTo(view, "100");
  await view.drag([0, 5]);
  await view.button("Back to the start").click();
  await view.shows("toasts", /dropped the edits of generation 100/);
  await view.press("Control+z");
  await view.shows("population", "4");
  await view.press("Control+y");
  await view.shows("population", "3");
  assert.deepEqual(await recovered(server), ["3o!"]);
  assert.match(journal(server).join(), /^[^,]*at generation 100[^,]*$/);
});

scenario("saving a later generation does not count for the drawing", [], async (view, tab, server) => {
  await drawBlinker(view);
  await goTo(view, "101");
  await view.press("Control+s");
  await Promise.all([tab.waitForEvent("download"), view.enter("save-name", "line")]);
  await view.shows("edited", "Edited");
  assert.deepEqual(await recovered(server), ["3o!"]);
});

scenario(
  "a drawing outlives a download that the browser refuses",
  [],
  async (view, tab, server, t) => {
    await drawBlinker(view);
    await view.press("Control+s", "Enter");
    await view.shows("edited", "Downloaded");
    assert.deepEqual(await recovered(server), []);
    await restart(tab, server, t);
    await view.shows("population", "0");
    await view.button("Open").click();
    await view.button("Open Untitled at generation 0").click();
    await view.shows("size", "3 × 1");
  },
  { acceptDownloads: false },
);

const DRIFT =
  "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n@NAMES\n1 seed\n";

scenario(
  "an earlier pattern's edits and its dropped rule outlast the undo history",
  [],
  async (view, tab, server, t) => {
    await drop(tab, { "Drift.rule": DRIFT });
    await view.shows("rule-name", "Drift");
    await drawBlinker(view);
    await drop(tab, { "cell.rle": "x = 1, y = 1, rule = B3/S23\no!" });
    await view.shows("population", "1");
    await tab.evaluate(async () => {
      const { tell } = await import("./link.js");
      for (let x = 1; x <= 1001; x++) tell("task", "draw", { x: "0", y: "0", cells: [[x, 0]], state: 1, gesture: x });
    });
    await view.shows("population", "1,002");
    await eventually(() => journal(server).length, 2);
    await server.end("SIGKILL");
    await restart(tab, server, t);
    await view.button("Show them").click();
    await view.button("Open Untitled at generation 0").click();
    await view.shows("rule-name", "Drift");
    await view.shows("population", "3");
  },
);

scenario("a stroke that is cut off on its way arrives once the link is back", [], async (view, tab) => {
  let [cut, isLossy] = [() => {}, false];
  await tab.routeWebSocket(/socket$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isLossy || server.send(message));
    cut = () => socket.close();
  });
  await tab.reload();
  await view.shows("population", "0");
  await view.press("F2");
  await view.survey();
  isLossy = true;
  await view.drag([0, 0], [2, 0]);
  await view.shows("offline", /cannot be reached/);
  isLossy = false;
  await cut();
  await view.shows("population", "3");
  await view.shows("offline", "");
});

scenario("another host name is refused with the flag that admits it", [], async (_view, _tab, server) => {
  const response = await new Promise((resolve) => get(server.url, { headers: { Host: "lab.example:80" } }, resolve));
  assert.equal(response.statusCode, 403);
  assert.match(await text(response), /--allow-host lab\.example`/);
});
