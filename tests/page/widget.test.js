// The widget in a real Jupyter, whose `jupyter` must be on the PATH with the module and anywidget installed.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { eventually, launch, start, Viewer } from "./support.js";

const CELLS = [
  'import hashlife\nviewer = hashlife.load("glider").viewer(height=420)\nviewer',
  'print("read", viewer.generation, viewer.pattern.rule, list(viewer.pattern), tuple(viewer.selection))',
  // It lives long enough to be seen running.
  "import os, time; time.sleep(3); os.kill(os.getpid(), 9)",
];

function notebook() {
  const cells = CELLS.map((source, id) => ({
    id: `c${id}`,
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const metadata = { kernelspec: { name: "python3", display_name: "Python 3" } };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells });
}

test("a pattern is run and edited in a notebook, and read back in Python", { timeout: 150_000 }, async (t) => {
  const token = randomUUID();
  const folders = Object.fromEntries(["CONFIG", "DATA", "RUNTIME"].map((kind) => [`JUPYTER_${kind}_DIR`, kind]));
  const flags = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
  ];
  const jupyter = start("jupyter", ["notebook", ...flags], { ...folders, JUPYTER_TOKEN: token });
  t.after(jupyter.stop);
  writeFileSync(join(jupyter.folder, "test.ipynb"), notebook());
  const browser = await launch();
  t.after(() => browser.close());
  let origin;
  for await (const line of createInterface(jupyter.child.stderr)) {
    [origin] = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line) ?? [];
    if (origin) break;
  }
  jupyter.child.stderr.resume();

  const tab = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  await tab.goto(`${origin}/notebooks/test.ipynb?token=${token}`);
  // Jupyter ignores the keys for a moment after it first calls its kernel idle.
  const run = (index) =>
    eventually(async () => {
      await tab.locator(".jp-Cell .cm-content").nth(index).click();
      await tab.keyboard.press("Control+Enter");
      await tab.waitForTimeout(1000);
      return tab.locator(".jp-InputPrompt").nth(index).innerText();
    }, /\[[*\d]\]/);
  await tab
    .locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')
    .waitFor({ state: "attached", timeout: 90_000 });
  await run(0);
  const view = new Viewer(tab, tab.frameLocator('iframe[title="hashlife"]'));
  await view.shows("generation", "0");
  await view.shows("name", "Glider");
  await view.button("Draw").click();
  await view.survey();
  await view.pictures([0, 0], ".O.", "..O", "OOO");
  await view.press("Space", "Space", "Space", "Space");
  await view.shows("generation", "4");
  await view.drag([6, 0]);
  // In the notebook itself, these keys would add a cell and cut one.
  await view.press("a", "x");
  await view.pictures([1, 0], "O.....", "....O.", "...O..", "...OOO");
  await run(1);
  const cells = "[(1, 0), (5, 1), (4, 2), (4, 3), (5, 3), (6, 3)]";
  await eventually(
    () => tab.locator(".jp-OutputArea-output").last().innerText(),
    `read 4 B3/S23 ${cells} (1, 0, 6, 4)\n`,
  );
  await eventually(() => tab.locator(".jp-Cell").count(), 3);

  await run(2);
  await view.shows("offline", /kernel does not answer/);
  const kept = readdirSync(jupyter.state, { recursive: true }).filter((name) => name.endsWith(".mc"));
  assert.match(kept.join(), /Glider at generation 4/);
});
