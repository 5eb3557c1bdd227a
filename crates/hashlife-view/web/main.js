// Starts the page, and passes each message from the session to the part that shows it.

/** @import { PageMessage } from "./messages.js" */

import { paintFields, showOffers, watchDialogs } from "./dialogs.js";
import { toast } from "./dom.js";
import * as eye from "./eye.js";
import { watchTransfers } from "./files.js";
import { paintFindings, showFindings } from "./findings.js";
import { watchKeys } from "./keys.js";
import { connect, Refusal, tell } from "./link.js";
import { paintPanel, showAbout, showChart } from "./panel.js";
import { watchPointers } from "./pointer.js";
import * as stage from "./stage.js";
import { changed, onChange, session } from "./state.js";

/** Updates that have come since the last paint. The session holds back the next until they are drawn. */
let unseen = 0;

/** @param {PageMessage} message @param {Uint8Array} picture */
function receive(message, picture) {
  if ("hello" in message) {
    session.hello = message.hello;
    eye.forgetTurns();
    stage.measure();
  }
  if ("update" in message) {
    const { frame, ...parts } = message.update;
    Object.assign(session, parts);
    if (parts.about) showAbout(parts.about);
    if (parts.offers) showOffers(parts.offers);
    if (parts.chart) showChart(parts.chart);
    if (parts.findings !== undefined) showFindings(parts.findings);
    if (frame) stage.show(frame, picture);
    unseen++;
  }
  changed();
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "error");
});

stage.recolor();
paintPanel();
watchKeys();
watchPointers();
watchDialogs();
watchTransfers();
onChange(paintPanel);
onChange(paintFields);
onChange(paintFindings);
onChange(() => {
  for (; unseen > 0; unseen--) tell("view", "seen");
});
document.addEventListener("focusin", changed);
document.addEventListener("focusout", changed);
new ResizeObserver(stage.measure).observe(stage.canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", stage.recolor);
connect(receive);
if (!window.frameElement) stage.canvas.focus();
