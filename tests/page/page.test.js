import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { clipboard, scenario, upload } from "./scenario.js";
import { ENDLESS, eventually } from "./support.js";

scenario("a glider is shown, stepped, dragged and followed", ["glider"], async (view, tab) => {
  await view.survey();
  await view.pictures([0, 0], ".O..", "..O.", "OOO.", "....");
  await view.press("Space", "Space", "+", "Tab");
  await view.shows("generation", "4");
  await view.pictures([0, 0], "....", "..O.", "...O", ".OOO");
  await view.shows("fate", "spaceship (1, 1)/4");
  await view.drag([0, 0], [5, 2]);
  await view.pictures([5, 2], "....", "..O.", "...O", ".OOO");

  await view.press("t");
  await view.enter("generation", "2^102");
  await view.shows("corner", "1.267e30, 1.267e30");
  await view.press("Shift+G");
  await tab.fill("#visit-x", "2^100+1");
  await view.enter("visit-y", "2^100");
  await tab.locator("#visit").waitFor({ state: "hidden" });
  await tab.mouse.move(...view.middle);
  await view.shows(
    "pointed",
    /1,267,650,600,228,229,401,496,703,205,377y1,267,650,600,228,229,401,496,703,205,376alive/,
  );
});

// The gun's population at 2^40 is the published one.
scenario("the gun plays, jumps, zooms from far out to single cells, and is reset", ["gun"], async (view, tab) => {
  await view.button("Play").click();
  await eventually(async () => Number(await tab.inputValue("#generation")) > 5, true);
  await view.button("Pause").click();
  await view.enter("generation", "2^40");
  await view.shows("population", "183,251,938,004");
  await view.shows("chart-peak", "1.099e12");
  await view.press("f");
  await view.shows("scale", "1:2^30");
  await tab.mouse.move(406, 320);
  for (let zoom = 29; zoom >= 0; zoom--) {
    await tab.mouse.wheel(0, -120);
    await eventually(() => tab.evaluate(async () => (await import("./stage.js")).frame().level), zoom);
  }
  await view.shows("scale", "1:1");
  const isLit = (canvas) =>
    canvas
      .getContext("2d")
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.some((v) => v < 99);
  await eventually(() => tab.locator("#cells").evaluate(isLit), true);
  await view.button("Back to the start").click();
  await view.shows("population", "36");
});

scenario(
  "cells are drawn, turned, traded through the clipboard, undone, and kept by a reload",
  [],
  async (view, tab) => {
    await view.button("Draw").click();
    await view.survey();
    await view.drag([0, 0], [0, 2]);
    await view.drag([1, 2], [2, 2]);
    await view.drag([2, 2]);
    await view.pictures([0, 0], "O..", "O..", "OO.");
    await view.press("F4");
    await view.drag([0, 0], [1, 2]);
    await view.shows("selection-size", "2 × 3");
    await view.press(">");
    await view.pictures([0, 0], "OOO", "O..", "...");
    await view.drag([1, 0], [3, 1]);
    await view.pictures([0, 0], ".....", "..OOO", "..O..");
    await view.press("Control+x");
    await view.shows("population", "0");
    assert.equal(await clipboard(tab), "x = 3, y = 2, rule = B3/S23\n3o$o!\n");
    await tab.mouse.move(...view.pointOf([-5, -5]));
    await view.press("Control+v");
    await view.pictures([-6, -6], "OOO", "O..");

    await tab.reload();
    await view.pictures([-6, -6], "OOO", "O..");
    await view.press("Control+z", "Control+z", "Control+z", "Control+z");
    await view.pictures([0, 0], "O..", "O..", "OO.");
    await view.press("Control+Shift+z");
    await view.pictures([0, 0], "OOO", "O..", "...");
  },
);

scenario("a selection is identified, and labelled on the picture", ["2o4b3o$2o!"], async (view) => {
  await view.press("F4");
  await view.survey();
  await view.drag([4, -4], [10, 3]);
  // A label is the one solid patch of the accent's colour, whose red is 59, just above the blinker.
  const [x, y] = view.pointOf([7, 0]).map((at, i) => at - view.corner[i]);
  const reds = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x - 20, y - 30, 40, 20).data];
  const isLabelled = async () => (await view.frame.locator("#cells").evaluate(reds, [x, y])).includes(59);
  await view.shows("selection-size", "7 × 8");
  assert.equal(await isLabelled(), false);
  await view.button("Identify").click();
  await view.shows("headline", "An oscillator of period 2");
  await view.shows("facts", /blinker.*xp2_7/);
  await eventually(isLabelled, true);
});

scenario("the keyboard alone draws, selects and fills", [], async (view) => {
  await view.press(
    "Shift+ArrowRight",
    "d",
    "Shift+ArrowRight",
    "d",
    "Shift+D",
    "Shift+ArrowDown",
    "Shift+ArrowRight",
    "Shift+D",
  );
  await view.shows("population", "2");
  await view.shows("selection-size", "2 × 2");
  await view.press("%");
  await view.enter("percent", "100");
  await view.shows("population", "5");
});

scenario("a rule's states are drawn in its colours", ["--rule", "WireWorld"], async (view) => {
  await view.press("F2");
  await view.survey();
  await view.button("Draw state 3").click();
  await view.drag([0, 0], [2, 0]);
  await view.press(".");
  await view.drag([0, 0]);
  await view.shows("population", "3");
  await view.press("Space");
  // The head moves on along the wire, and leaves a tail.
  const [head, tail, wire] = [
    [0, 128, 255, 255],
    [255, 255, 255, 255],
    [255, 128, 0, 255],
  ];
  await eventually(
    () =>
      view.colors([
        [0, 0],
        [1, 0],
        [2, 0],
      ]),
    [tail, head, wire],
  );
});

scenario("a long run shows its progress, takes a stroke and is cancelled", [], async (view, tab) => {
  await upload(tab, "endless.rle", ENDLESS);
  await view.shows("rule-name", "B2/S");
  await view.press("F2");
  await view.survey();
  await view.enter("generation", "2^60");
  await view.shows("job", /Running to generation 2\^60at \d/);
  await view.drag([-5, -5], [-3, -5]);
  await view.shows("population", "14");
  await view.button("Cancel").click();
  await tab.locator("#job").waitFor({ state: "hidden" });
});

scenario("files open by dialog and drop, stay text, and are saved", ["glider"], async (view, tab) => {
  await view.button("Open").click();
  await upload(tab, "bad.rle", "x = 1, y = 1, rule = B9\no!");
  await eventually(() => tab.locator("#open .cause").innerText(), /bad\.rle/);
  await view.shows("population", "5");
  await view.button("Pulsar").click();
  await view.shows("population", "48");

  const markup = "<img src=x onerror=alert(1)>";
  const dataTransfer = await tab.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.rle"));
    return data;
  }, `#N ${markup}\n#C ${markup}\nx = 3, y = 1\n3o!`);
  await tab.dispatchEvent("#cells", "drop", { dataTransfer });
  await view.shows("name", markup);
  await view.shows("comments", markup);

  await view.press("r");
  await view.enter("rule-text", "B3/S23:X");
  await eventually(() => tab.locator("#rule .cause").innerText(), /B3\/S23:X/);
  await view.enter("rule-text", "B36/S23");
  await view.shows("rule-name", "B36/S23");

  await view.press("Control+s");
  const formats = await tab.locator("#save-format option").evaluateAll((all) => all.map((option) => option.value));
  const saved = {};
  for (const format of formats) {
    // Chromium drops the eleventh download in a second.
    await tab.waitForTimeout(120);
    await tab.selectOption("#save-format", format);
    const [download] = await Promise.all([tab.waitForEvent("download"), view.enter("save-name", "line")]);
    assert.equal(download.suggestedFilename(), `line.${format}`);
    saved[format] = readFileSync(await download.path(), "latin1");
    await tab.locator("#save").waitFor({ state: "hidden" });
    await view.press("Control+s");
  }
  assert.match(saved.rle, /rule = B36\/S23\n3o!/);
  assert.match(saved.apgcode, /^xp2_7/);
  assert.match(saved.png, /^\x89PNG/);
});

scenario(
  "on a tablet, in the dark, every control is in sight and a finger draws",
  ["glider"],
  async (view, tab, server) => {
    await view.press("a");
    await view.shows("selection-size", "3 × 3");
    const outside = (all) =>
      all
        .map((part) => part.getBoundingClientRect())
        .filter((box) => box.right > innerWidth || box.bottom > innerHeight);
    assert.deepEqual(await tab.locator("button, input").evaluateAll(outside), []);
    await view.survey();
    assert.ok((await view.colors([[9, 9]]))[0][0] < 40);
    await view.button("Draw").tap();
    await tab.touchscreen.tap(...view.pointOf([6, 6]));
    await view.shows("population", "6");
    await server.stop();
    await tab.locator("#offline").waitFor();
  },
  { viewport: { width: 768, height: 1024 }, hasTouch: true, colorScheme: "dark" },
);
