// A command acts on what is shown.

import assert from "node:assert/strict";
import { clipboard, paste, scenario, upload } from "./scenario.js";
import { ENDLESS, eventually } from "./support.js";

const rle = (width, height, cells, rule = "B3/S23") => `x = ${width}, y = ${height}, rule = ${rule}\n${cells}\n`;

scenario("selecting all after a paste takes what lay below it too", ["block"], async (view, tab) => {
  await view.survey();
  await tab.mouse.move(...view.pointOf([1, 1]));
  await paste(view, "2o6b2o$2o6b2o7$2o6b2o$2o6b2o!");
  await view.shows("population", "20");
  await view.press("k", "a", "Control+c");
  await eventually(() => clipboard(tab), rle(10, 10, "2o6b2o$2o6b2o3$4b2o$4b2o3$2o6b2o$2o6b2o!"));
});

scenario("a selection that the keyboard is stretching is the one that counts", ["2o4b3o$2o!"], async (view, tab) => {
  await view.survey();
  await view.press("a");
  await tab.mouse.move(...view.pointOf([6, 0]));
  await view.press("Shift+D", "Shift+ArrowRight", "Delete");
  await view.pictures([0, 0], "OO......O");
});

scenario("a torus is pasted on a blank page as a torus", [], async (view) => {
  await paste(view, rle(3, 1, "3o!", "B3/S23:T12,12"));
  await view.shows("rule-name", "B3/S23:T12,12");
});

scenario("a cut during play clears what it copies", ["o10b3o!"], async (view, tab) => {
  await view.press("F4");
  await view.survey();
  await view.press("Enter");
  await view.drag([9, -3], [15, 3]);
  await view.press("Control+x");
  await view.shows("population", "0");
  // It may have played on since, which is undone first.
  await eventually(async () => {
    await tab.evaluate(async () => (await import("./link.js")).ask("task", "undo"));
    await tab.waitForTimeout(500);
    return tab.innerText("#population");
  }, "3");
  const isFlat = (await tab.innerText("#size")) === "3 × 1";
  await eventually(() => clipboard(tab), isFlat ? rle(3, 1, "3o!") : rle(1, 3, "o$o$o!"));
});

scenario(
  "Ctrl+C copies cells again after text, and the mouse takes over from the cursor",
  ["block"],
  async (view, tab) => {
    await view.survey();
    await tab.dblclick("#population");
    await view.drag([5, 5]);
    await view.press("Control+c");
    await eventually(() => clipboard(tab), rle(2, 2, "2o$2o!"));
    await view.press("Shift+ArrowLeft", "Shift+ArrowLeft");
    await tab.mouse.move(...view.pointOf([8, 8]));
    await view.press("Control+v");
    await view.pictures([7, 7], "OO", "OO");
  },
);

scenario("the keys work in a Russian layout", ["glider"], async (view, tab) => {
  const press = (key, code, more) => tab.dispatchEvent("#cells", "keydown", { key, code, ...more });
  await press("т", "KeyN");
  await view.shows("generation", "1");
  await press("я", "KeyZ", { ctrlKey: true });
  await view.shows("generation", "0");
  await press("х", "BracketLeft");
  await view.shows("scale", "8:1");
});

scenario("going back to the start is undone by itself", ["glider"], async (view) => {
  await view.enter("generation", "40");
  await view.shows("corner", "10, 10");
  await view.button("Back to the start").click();
  await view.shows("corner", "0, 0");
  await view.press("Control+z");
  await view.shows("generation", "40");
});

scenario(
  "a pan with two fingers leaves the cells and the redo alone",
  ["block"],
  async (view, tab) => {
    await view.press("F2");
    await view.survey();
    await view.drag([5, 5]);
    await view.press("Control+z");
    await eventually(() => view.button("Redo").isEnabled(), true);
    const browser = await tab.context().newCDPSession(tab);
    const touch = (type, ...cells) =>
      browser.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: cells.map(view.pointOf).map(([x, y], id) => ({ x, y, id })),
      });
    await touch("touchStart", [-5, 0]);
    await view.shows("population", "5");
    await touch("touchStart", [-5, 0], [-5, 4]);
    await touch("touchEnd");
    await view.shows("population", "4");
    await view.press("Control+y");
    await view.pictures([5, 5], "O");
  },
  { hasTouch: true },
);

scenario("a selection is advanced in a rule with B0", ["o!", "--rule", "B013/S23"], async (view, tab) => {
  await view.press("Space");
  await view.shows("generation", "1");
  const population = await tab.innerText("#population");
  await view.press("b", "a");
  await view.shows("population", "1");
  await view.press("Control+Space");
  await view.shows("population", population);
});

scenario(
  "a typed step counts at once, and a long step that is cancelled keeps its generations",
  [],
  async (view, tab) => {
    await upload(tab, "endless.rle", ENDLESS);
    await view.shows("rule-name", "B2/S");
    await tab.fill("#step", "2^40");
    await view.button("Play").click();
    await view.shows("job", /Running to generation 2\^40at \d/);
    const count = (text) => Number(text.replaceAll(",", ""));
    const reported = count(/at ([\d,]+)/.exec(await tab.innerText("#job-detail"))[1]);
    await view.button("Cancel").click();
    await tab.locator("#job").waitFor({ state: "hidden" });
    const shown = await tab.evaluate(async () => (await import("./state.js")).session.status.generation);
    assert.ok(reported > 0 && count(shown) >= reported, `${shown} of ${reported}`);
  },
);

scenario("the Generation field keeps up under the focus, and Enter does not rewind", ["gun"], async (view, tab) => {
  await view.press("Enter", "g");
  await eventually(async () => Number(await tab.inputValue("#generation")) > 20, true);
  await view.press("Enter");
  await eventually(async () => Number(await tab.inputValue("#generation")) > 40, true);
});
