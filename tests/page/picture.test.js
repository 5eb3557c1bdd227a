// The picture and the chart are true.

import assert from "node:assert/strict";
import { drop, scenario } from "./scenario.js";
import { eventually } from "./support.js";

/** The colours on the canvas, each with its number of pixels. */
const palette = (tab) =>
  tab.locator("#cells").evaluate((canvas) => {
    const [{ data }, counts] = [canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), {}];
    for (let at = 0; at < data.length; at += 4) {
      const color = `${data[at]},${data[at + 1]},${data[at + 2]}`;
      counts[color] = (counts[color] ?? 0) + 1;
    }
    return counts;
  });
const INK = "26,31,43";
const labels = (tab) =>
  tab.evaluate(async () => {
    const { findings, status } = (await import("./state.js")).session;
    return findings?.labels.find(([at]) => at === status.generation)?.[1].map((label) => label.name);
  });

// By LifeWiki, the acorn has its greatest population of 1,057 in generation 4,408.
scenario("the chart has the whole of a jump, also after going back", ["acorn"], async (view, tab) => {
  const points = async () => (await tab.getAttribute("#chart-line", "points")).split(" ").length;
  await view.enter("generation", "5000");
  await view.shows("chart-peak", "4,408");
  await view.shows("chart-high", "1,057");
  await view.shows("chart-x", "02,0004,0006,000");
  await view.enter("generation", "1000");
  await view.shows("chart-x", "05001,000");
  assert.ok((await points()) > 100);
});

// A hexagon that is 16 pixels wide has an area of 222, and a triangle that is 32 wide has 443.
for (const [rule, area, below] of [
  ["B2/S34H", 222, [-8, 14]],
  ["R1,C2,S3-4,B4-6,NL", 443, [0, 28]],
]) {
  scenario(
    `cells of ${rule} have their shape, and are drawn where the pointer is`,
    ["--rule", rule],
    async (view, tab) => {
      await view.press("F2", "l");
      await view.shows("scale", "16:1");
      const { x, y, width, height } = await tab.locator("#cells").boundingBox();
      // The middle of the picture is the corner of a square.
      const first = [x + Math.floor(width / 2) + 8 + below[0] / 2, y + Math.floor(height / 2) + below[1] / 2];
      await tab.waitForTimeout(400);
      await tab.mouse.click(...first);
      await view.shows("population", "1");
      await tab.mouse.click(first[0] + 4 * below[0], first[1] + 4 * below[1]);
      await view.shows("size", "1 × 5");
      await tab.mouse.move(0, 0);
      await eventually(async () => {
        const share = (await palette(tab))[INK] / (2 * area);
        return share > 0.75 && share <= 1;
      }, true);
    },
  );
}

scenario(
  "from far out a live cell wins over a trail, and states have names",
  ["4B$4B$3BA!", "--rule", "LifeHistory"],
  async (view, tab) => {
    await view.survey();
    await tab.mouse.move(...view.pointOf([1, 1]));
    await view.shows("pointed-state", "once alive");
    await view.press("1", "[", "[", "[", "[");
    await view.shows("scale", "1:16");
    await eventually(async () => (await palette(tab))["0,255,0"], 1);
  },
);

scenario(
  "a lone cell is as large as a point of a dense screen",
  ["o!"],
  async (view, tab) => {
    await view.press("1", "[");
    await eventually(async () => (await palette(tab))[INK], 9);
  },
  { deviceScaleFactor: 3 },
);

scenario(
  "a huge generation shows its magnitude, and zooming keeps the glider in view",
  ["glider"],
  async (view, tab) => {
    await view.press("t");
    await eventually(() => view.button("Keep it in view").getAttribute("aria-pressed"), "true");
    await view.press("[");
    await view.enter("generation", "10^300+4");
    await view.shows("generation", "≈ 1.000e300");
    await view.shows("scale", "8:1");
    await eventually(async () => (await palette(tab))[INK] > 200, true);
    await tab.mouse.move(400, 300);
    await view.shows("pointed-x", /…[\d,]+ \(2\.(500|499)e299\)$/);
  },
);

scenario("Identify labels the generation on the screen, and lists all with periods", ["gun"], async (view, tab) => {
  await view.button("Identify").click();
  await eventually(async () => (await labels(tab))?.join(), /p30 gun/);
  await drop(tab, { "mixed.rle": "x = 0, y = 0\nb2o97b3o$2o$bo!" });
  await view.shows("population", "8");
  await view.button("Identify").click();
  await eventually(() => labels(tab), [null, "blinker, p2"]);
  await view.shows("census", /blinker, p2/);
});

scenario(
  "on a phone every control is in sight",
  ["gun"],
  async (view, tab) => {
    await view.press("a");
    await view.shows("selection-size", "36 × 9");
    const outside = (all) =>
      all.filter((part) => part.getBoundingClientRect().right > innerWidth).map((part) => part.title);
    assert.deepEqual(await tab.locator("button, input").evaluateAll(outside), []);
  },
  { viewport: { width: 390, height: 780 }, hasTouch: true },
);

scenario("a missing rule says how to load it, and its file then opens the pattern", [], async (view, tab) => {
  await drop(tab, { "seed.rle": "x = 1, y = 1, rule = Drift\nA!" });
  await view.shows("toasts", /Drop the rule's \.rule file/);
  const table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
  await drop(tab, { "Drift.rule": `@RULE Drift\n${table}@NAMES\n1 seed\n` });
  await view.shows("name", "seed.rle");
  await view.press("F2");
  await view.shows("ink-name", "1: seed");
});
