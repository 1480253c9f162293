// What `shotlist check` finds, each a link to its frame and its line.

import { byId, classes, html } from "./dom.js";
import { state, update, watch } from "./state.js";
import { seek } from "./transport.js";

/** @import {Finding} from "./types.js" */

const MOST = 300;

/** @param {Finding} finding */
export function goToFinding({ frame, file, line }) {
  update({ speed: 0, panel: "findings", beside: "text", selection: null, place: { file, line, lines: 1 } });
  seek(frame);
}

function draw() {
  const findings = state.findings ?? [];
  const count = byId("finding-count");
  count.textContent = findings.length > 0 ? `${findings.length}` : "";
  count.className = classes(findings.some(({ severity }) => severity === "error") && "error");
  if (state.panel !== "findings") return;
  const items = findings
    .slice(0, MOST)
    .map((finding) =>
      html(
        "button",
        { class: finding.severity, click: () => goToFinding(finding) },
        html(
          "span",
          { class: "dim" },
          html("b", {}, finding.code),
          `${finding.shot} · frame ${finding.frame} · line ${finding.line}`,
        ),
        html("span", {}, finding.message),
        html("span", { class: "dim" }, finding.hint),
      ),
    );
  const more = findings.length - items.length;
  const note = !state.findings
    ? "Checking…"
    : findings.length === 0
      ? "The film checks clean."
      : more > 0 && `and ${more} more, which shotlist check lists`;
  byId("findings").replaceChildren(...items, ...(note ? [html("p", { class: "empty" }, note)] : []));
}

export const setUpFindings = () => watch(["findings", "panel"], draw);
