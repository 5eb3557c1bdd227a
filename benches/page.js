// Times the page at 1920 by 1080, in headless Chromium without a GPU.
//
//     npm ci && HASHLIFE=target/release/hashlife node benches/page.js PATTERN
//
// The pattern must be slow to run to 2^60, as the pi calculator is.

import { resolve } from "node:path";
import { launch, serve } from "../tests/page/support.js";

const [ROUNDS, STROKES, SECONDS] = [5, 20, 2];
const pattern = resolve(process.argv[2] ?? process.exit(console.error("usage: node benches/page.js PATTERN") ?? 2));

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const times = (values) => `median ${median(values).toFixed(0)} ms, worst ${Math.max(...values).toFixed(0)} ms`;
const report = (measure, figure) => console.log(`${measure.padEnd(58)}${figure}`);

/** Runs in the page. It drives it with events, and watches what it paints. */
async function instrument() {
  const [stage, eye, link, { session, choose }] = await Promise.all(
    ["stage", "eye", "link", "state"].map((name) => import(`./${name}.js`)),
  );
  const { canvas } = stage;
  const painted = () => new Promise((wake) => requestAnimationFrame(() => setTimeout(wake)));
  const until = async (holds) => {
    do await painted();
    while (!holds());
  };
  const place = (x, y) => ({ clientX: x, clientY: y + canvas.getBoundingClientRect().top, pointerId: 1 });
  const point = (type, x, y) => canvas.dispatchEvent(new PointerEvent(type, place(x, y)));
  const wheel = (deltaY) => canvas.dispatchEvent(new WheelEvent("wheel", { ...place(...eye.center()), deltaY }));
  const settled = () => until(() => eye.zoom() === eye.aimedZoom() && stage.frame().level === Math.max(0, eye.zoom()));

  /** Frames from the engine that are painted in a second, while `act` is called for each frame of the screen. */
  async function rate(seconds, act) {
    const [start, frames] = [performance.now(), new Set()];
    for (let tick = 0; performance.now() - start < 1000 * seconds; tick++) {
      act(tick);
      await new Promise(requestAnimationFrame);
      frames.add(stage.frame());
    }
    return (1000 * (frames.size - 1)) / (performance.now() - start);
  }

  await until(stage.frame);
  window.bench = {
    fitted: eye.aimedZoom(),
    /** From the whole pattern, it comes in on a part that has cells. */
    async approach(zoom) {
      while (eye.aimedZoom() !== zoom) {
        const cell = stage.frame().nearestTo(eye.cellAt(eye.center()), 2000);
        eye.zoomTo(Math.max(zoom, eye.aimedZoom() - 1), eye.center(), cell);
        await settled();
      }
    },
    async pan(seconds) {
      point("pointerdown", 900, 500);
      const figure = await rate(seconds, (tick) =>
        point("pointermove", 900 + 200 * Math.sin(tick / 9), 300 + 200 * Math.cos(tick / 9)),
      );
      point("pointermove", 900, 500);
      point("pointerup", 900, 500);
      return figure;
    },
    zoom: (seconds, levels) => rate(seconds, (tick) => wheel(Math.floor(tick / levels) % 2 ? -120 : 120)),
    async runFar() {
      link.tell("run", "goTo", "2^60");
      await until(() => session.status.job?.seconds >= 1);
    },
    /** Milliseconds until a dot is on the canvas, and until it is in a frame from the engine. */
    async stroke(index) {
      choose({ tool: "draw" });
      const [x, y] = [200 + 48 * index, 200];
      const cell = eye.cellAt([x, y]);
      const [state, start] = [stage.frame().stateOf(cell), performance.now()];
      point("pointerdown", x, y);
      point("pointerup", x, y);
      await painted();
      const shown = performance.now() - start;
      if (stage.frame().stateOf(cell) === state) await until(() => stage.frame().stateOf(cell) !== state);
      const drawn = performance.now() - start;
      const [left, top] = eye.pointOf(cell);
      const [red] = canvas.getContext("2d").getImageData(left + 8, top + 8, 1, 1).data;
      if (red < 128 === Boolean(state)) throw new Error("The dot is not on the canvas.");
      return [shown, drawn];
    },
  };
}

const browser = await launch();
const firsts = [];
let server, tab;
try {
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all([server?.stop(), tab?.close()]);
    tab = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    const start = performance.now();
    server = await serve([pattern]);
    await tab.goto(server.url);
    await tab.evaluate(instrument);
    firsts.push(performance.now() - start);
  }
  report("from the command to the first picture, the browser running", times(firsts));

  const fitted = await tab.evaluate(() => bench.fitted);
  const zooms = [...new Set([fitted, fitted - 2, fitted - 4, 2, 0, -2, -4])]
    .filter((zoom) => zoom >= -4)
    .sort((a, b) => b - a);
  for (const zoom of [...zooms, 100]) {
    await tab.evaluate((zoom) => bench.approach(zoom), zoom);
    const figure = await tab.evaluate((seconds) => bench.pan(seconds), SECONDS);
    report(`new frames while panning at 2^${zoom} cells a pixel`, `${figure.toFixed(0)} a second`);
    if (zoom !== -4) continue;
    for (const isRunning of [false, true]) {
      const strokes = [];
      for (let index = 0; index < STROKES; index++) {
        if (isRunning) await tab.evaluate(() => bench.runFar());
        strokes.push(await tab.evaluate((index) => bench.stroke(index), index));
      }
      report(
        `a stroke on the screen${isRunning ? ", during a long step" : ""}`,
        times(strokes.map(([shown]) => shown)),
      );
      report("  and in a frame from the engine", times(strokes.map(([, drawn]) => drawn)));
    }
    await tab.keyboard.press("Escape");
    await tab.keyboard.press("F5");
    const zooming = await tab.evaluate(([seconds, levels]) => bench.zoom(seconds, levels), [2 * SECONDS, fitted + 4]);
    report("new frames while zooming between the ends", `${zooming.toFixed(0)} a second`);
  }
} finally {
  await Promise.all([server?.stop(), browser.close()]);
}
