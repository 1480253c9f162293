// What `shotlist check` finds, each a link to its frame and its line.

import { byId, classes, html } from "../core/dom.js";
import { state, update, watch } from "../core/state.js";
import { seek } from "../transport/transport.js";

/** @import {Fault, Finding} from "../core/types.js" */

const MOST = 300;

/** @param {Finding} finding */
export function goToFinding({ frame, file, line }) {
  update({ speed: 0, panel: "findings", beside: "text", selection: null, place: { file, line, lines: 1 } });
  seek(frame);
}

/** A film that does not load cannot be checked, so its errors are all that is known of it. @param {Fault} fault @returns {Finding} */
const asFinding = (fault) => ({ ...fault, code: "error", frame: state.frame, shot: null });

function draw() {
  const faults = state.status?.faults ?? [];
  const findings = faults.length > 0 ? faults.map(asFinding) : (state.findings ?? []);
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
          `${finding.shot ? `${finding.shot} · frame ${finding.frame} · ` : ""}${finding.file}:${finding.line}`,
        ),
        html("span", {}, finding.message),
        html("span", { class: "dim" }, finding.hint),
      ),
    );
  const more = findings.length - items.length;
  const note =
    !state.findings && faults.length === 0
      ? "Checking…"
      : findings.length === 0
        ? "The film checks clean."
        : more > 0 && `and ${more} more, which shotlist check lists`;
  byId("findings").replaceChildren(...items, ...(note ? [html("p", { class: "empty" }, note)] : []));
}

export const setUpFindings = () => watch(["findings", "panel", "status"], draw);
