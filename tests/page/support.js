// Starts the command and a browser. HASHLIFE is the binary, and CHROMIUM the browser if it is not `chromium`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const HASHLIFE = resolve(process.env.HASHLIFE ?? "target/debug/hashlife");

/** Seeds explodes from this and never repeats itself, so no engine gets it to a far generation. */
export const ENDLESS = "x = 5, y = 4, rule = B2/S\n2o2bo$bobo$o2b2o$b2obo!\n";

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts a program in a folder of its own, which also holds its `state`. `end` sends it a signal, and `stop` tidies up. */
export function start(program, args, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hashlife-page-"));
  const state = env.XDG_STATE_HOME ?? join(folder, "state");
  const child = spawn(program, args, { cwd: folder, env: { ...process.env, ...env, XDG_STATE_HOME: state } });
  const closed = once(child, "close");
  const end = (signal) => {
    child.kill(signal);
    return closed;
  };
  const stop = async () => {
    await end("SIGTERM");
    rmSync(folder, { recursive: true, force: true });
  };
  return { child, folder, state, end, stop };
}

export async function serve(args, env) {
  const server = start(HASHLIFE, ["view", "--no-open", ...args], env);
  let said = "";
  server.child.stderr.on("data", (text) => {
    said += text;
  });
  for await (const url of createInterface(server.child.stdout)) {
    server.child.stdout.resume();
    return { ...server, url };
  }
  throw new Error(`The server did not start: ${said}`);
}

/** Waits until `read` gives `expected`, or matches it. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((wake) => setTimeout(wake, 20))) {
    try {
      const value = await read();
      return expected instanceof RegExp ? assert.match(value, expected) : assert.deepEqual(value, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The page as its user has it. `frame` is where it is, if that is within `tab`. */
export class Viewer {
  constructor(tab, frame = tab) {
    Object.assign(this, { tab, frame });
  }

  button(name) {
    return this.frame.getByRole("button", { name, exact: true }).first();
  }

  shows(id, expected) {
    const text = (part) => (part.matches("input") ? part.value : part.textContent.trim());
    return eventually(() => this.frame.locator(`#${id}`).evaluate(text), expected);
  }

  async press(...keys) {
    for (const key of keys) await this.tab.keyboard.press(key);
  }

  async enter(id, text) {
    await this.frame.locator(`#${id}`).fill(text);
    await this.press("Enter");
  }

  /** Finds where the cells are by pointing and reading the coordinates, once the scale is 16:1 and at rest. */
  async survey() {
    await this.shows("scale", "16:1");
    const { x, y, width, height } = await this.frame.locator("#cells").boundingBox();
    const middle = [x + Math.floor(width / 2) + 8, y + Math.floor(height / 2) + 8];
    await this.tab.mouse.move(...middle);
    await this.tab.waitForTimeout(400);
    const read = async (id) => Number((await this.frame.locator(id).innerText()).replace("−", "-"));
    const cell = [await read("#pointed-x"), await read("#pointed-y")];
    this.pointOf = (at) => at.map((coordinate, i) => middle[i] + 16 * (coordinate - cell[i]));
    this.corner = [x, y];
    this.middle = middle;
  }

  async drag(from, to = from, button = "left") {
    await this.tab.mouse.move(...this.pointOf(from));
    await this.tab.mouse.down({ button });
    await this.tab.mouse.move(...this.pointOf(to), { steps: 2 });
    await this.tab.mouse.up({ button });
  }

  /** The colour on the canvas of each cell. */
  colors(cells) {
    const points = cells.map((cell) => this.pointOf(cell).map((at, i) => at - this.corner[i]));
    const read = (canvas, points) => points.map(([x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data]);
    return this.frame.locator("#cells").evaluate(read, points);
  }

  /** Waits until the canvas has these rows of `.` and `O` from a corner on, in the light theme. */
  pictures([left, top], ...rows) {
    const cells = rows.flatMap((row, y) => [...row].map((_, x) => [left + x, top + y]));
    const read = async () => (await this.colors(cells)).map(([red]) => (red < 128 ? "O" : ".")).join("");
    return eventually(read, rows.join(""));
  }
}
