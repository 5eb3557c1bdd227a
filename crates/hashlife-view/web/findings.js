// What Identify found, in words. The stage draws its labels.

/** @import { Findings } from "./messages.js" */

import { make, part, write } from "./dom.js";
import { tell } from "./link.js";
import { grouped, short } from "./numbers.js";
import { session } from "./state.js";

/** @param {[string, string]} row */
const entry = ([name, value]) => [make("dt", "", name), make("dd", "", value)];

/** @param {Findings | null} findings */
export function showFindings(findings) {
  part("findings").hidden = !findings;
  part("invitation").hidden = Boolean(findings);
  if (!findings) return;
  const { subject, headline, facts, census, labels } = findings;
  const [settled = "0"] = labels[1] ?? [];
  write("subject", subject);
  write("headline", headline);
  part("facts").replaceChildren(...facts.flatMap(entry));
  part("census").replaceChildren(...census.flatMap(([name, count]) => entry([name, grouped(count)])));
  write("labelled", `Go to generation ${short(settled)}`);
  part("labelled").onclick = () => tell("run", "goTo", settled);
}

export function paintFindings() {
  const [at] = session.findings?.labels[1] ?? [];
  part("labelled").hidden = !at || at === session.status?.generation;
}
