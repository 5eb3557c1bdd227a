// The words and figures around the picture.

/** @import { About, PopulationChart, JobProgress, PageStatus } from "./messages.js" */

import { find, make, part, write } from "./dom.js";
import * as eye from "./eye.js";
import { icon } from "./icons.js";
import { exact, scale, short, typable } from "./numbers.js";
import * as stage from "./stage.js";
import { choose, page, selection, session } from "./state.js";

/** @param {About} about */
export function showAbout({ name, author, comments, rule, colors, states }) {
  document.title = `${name ?? "Untitled"} · hashlife`;
  write("name", name ?? "Untitled");
  write("rule-name", rule);
  write("author", author ?? "");
  // Comments are wrapped for a wider page than the panel.
  write("comments", comments.replace(/^(.{55,})\n *(?=\p{L}|\()/gmu, "$1 ").trim());
  part("about").hidden = !author && !comments;
  stage.recolor();
  const swatches = stage.colors().map((color, ink) => {
    const swatch = make("button", "swatch");
    swatch.style.backgroundColor = stage.css(color);
    swatch.ariaLabel = `Draw state ${ink}`;
    swatch.title = `${swatch.ariaLabel}${states[ink] ? `, ${states[ink]}` : ""}`;
    swatch.addEventListener("click", (event) => {
      choose({ ink, tool: "draw" });
      if (event.detail > 0) stage.canvas.focus();
    });
    return swatch;
  });
  part("inks").replaceChildren(...swatches.slice(1));
  if (page.ink >= colors.length) choose({ ink: 1 });
}

/** @param {PopulationChart} chart */
export function showChart({ axes: [[across, generations], [up, populations]], peak, points }) {
  const line = points.map(([x, y]) => `${x},${1000 - y}`).join(" ");
  find("chart-line", SVGPolylineElement).setAttribute("points", line);
  find("chart-area", SVGPolygonElement).setAttribute(
    "points",
    `${points[0]?.[0]},1000 ${line} ${points.at(-1)?.[0]},1000`,
  );
  const levels = populations.map((_, at) => `M0 ${(1000 * at) / (populations.length - 1)}h1000`);
  find("chart-levels", SVGPathElement).setAttribute("d", levels.join(""));
  part("chart").classList.toggle("blank", points.length < 2);
  /** @param {string} tick */
  const label = (tick) => make("span", "", make("span", "", tick));
  part("chart-x").replaceChildren(...generations.map(label));
  part("chart-y").replaceChildren(...populations.map(label));
  write("chart-axes", `${up} by ${across}`);
  write("chart-high", short(peak[1], 9));
  write("chart-peak", short(peak[0], 9));
}

/** @param {JobProgress | null} job */
function paintJob(job) {
  part("job").hidden = !job;
  if (!job) return;
  const goal = job.goal && (typable(job.goal).includes("^") ? typable(job.goal) : short(job.goal));
  write("job-title", goal ? `Running to generation ${goal}` : `${job.activity}…`);
  write("job-detail", `${job.reached ? `at ${short(job.reached)} · ` : ""}${job.seconds} s`);
  part("job-bar").style.width = `${job.percent ?? 0}%`;
}

/** @param {PageStatus} status */
function paintStatus({ population, bounds, fate, isPlaying, keeping, rate, job }) {
  write("population", short(population));
  part("population").title = exact(population);
  write("size", bounds ? `${short(bounds[2])} × ${short(bounds[3])}` : "none");
  write("corner", bounds ? `${short(bounds[0])}, ${short(bounds[1])}` : "none");
  write("fate", fate ?? "");
  part("fate").hidden = !fate || !bounds;
  write("rate", `${rate}/s`);
  part("edited").hidden = !keeping;
  write("edited", keeping ?? "");
  part("empty").hidden = Boolean(bounds) || page.tool !== "move" || Boolean(session.status?.canUndo);
  const [play, label] = [part("play"), isPlaying ? "Pause" : "Play"];
  if (play.ariaLabel !== label) play.replaceChildren(icon(isPlaying ? "pause!" : "play!"));
  play.ariaLabel = label;
  paintJob(job);
}

function paintPointer() {
  const cell = page.cursor ?? (page.pointer && eye.cellAt(page.pointer));
  part("pointed").hidden = !cell;
  if (!cell) return;
  write("pointed-x", exact(cell[0]));
  write("pointed-y", exact(cell[1]));
  const state = stage.frame()?.stateOf(cell);
  write(
    "pointed-state",
    !state ? "" : stage.colors().length > 2 ? (session.about?.states[state] ?? `state ${state}`) : "alive",
  );
}

function whyOffline() {
  const rescue = "Save and Copy still give the cells on the screen, and the next start offers your edits.";
  if (window.frameElement) return `The kernel does not answer: it is busy, or has been restarted. ${rescue}`;
  if (session.hello) return `The server cannot be reached. ${rescue}`;
  return `The server cannot be reached. If this is through a proxy, it must pass WebSockets on, and the server must be started with --allow-host ${location.hostname}.`;
}

export function paintPanel() {
  if (session.status) paintStatus(session.status);
  paintPointer();
  part("offline").hidden = !page.isOffline;
  write("offline", page.isOffline ? whyOffline() : "");
  part("offer").hidden = page.hasSeenOffers || !session.offers?.some((offer) => !offer.isDownloaded);
  write("ink-name", `${page.ink}${session.about?.states[page.ink] ? `: ${session.about.states[page.ink]}` : ""}`);
  part("panel").hidden = !page.showsPanel;
  write("scale", scale(eye.aimedZoom()));
  const box = selection();
  part("selection").hidden = !box;
  if (box) write("selection-size", `${short(box.width, 7)} × ${short(box.height, 7)}`);
  const inks = part("inks");
  part("palette").hidden = page.tool !== "draw" || inks.children.length < 2;
  for (const [index, swatch] of [...inks.children].entries()) swatch.ariaPressed = String(index + 1 === page.ink);
}
