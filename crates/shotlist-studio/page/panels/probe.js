// The numbers behind the picture.

import { byId, classes, html, present } from "../core/dom.js";
import { select, state, update, watch } from "../core/state.js";
import { brief, distance } from "../core/time.js";

/** @import {Actor} from "../core/types.js" */

/** @param {string} title @param {string[][]} rows */
function table(title, rows) {
  const row = (/** @type {string[]} */ cells) =>
    html("tr", {}, ...cells.map((cell) => html("td", { title: cell }, cell)));
  return rows.length > 0 && html("section", {}, html("h2", {}, title), html("table", {}, ...rows.map(row)));
}

/** @param {Actor} actor */
function actorRow({ name, visible, seen, mark, range, width, target }) {
  const [x, y] = mark?.map((part) => (Math.abs(part) < 10 ? part.toFixed(3) : brief(part, 2))) ?? ["behind", ""];
  const cells = [name, x, y, distance(range), !visible ? "hidden" : mark ? `${brief(100 * width, 2)}%` : ""];
  const pointerdown = () => {
    if (!target) return;
    select({ label: name, target, actor: name });
    update({ panel: "inspector" });
  };
  return html(
    "tr",
    { class: classes(!seen && "unseen"), pointerdown },
    ...cells.map((cell) => html("td", { title: cell }, cell)),
  );
}

function draw() {
  if (state.panel !== "probe" || !state.instant) return;
  const { camera, lens, actors, signals, effects } = state.instant;
  const values = (/** @type {[string, number][]} */ pairs) => pairs.map(([name, value]) => [name, brief(value)]);
  const heading = html("tr", {}, ...["", "x", "y", "range", "width"].map((name) => html("th", {}, name)));
  const sections = [
    table("Camera", [
      ["position", camera.position.map((part) => brief(part)).join(",  ")],
      ["angles", camera.angles.map((part) => `${brief(part, 3)}°`).join(",  ")],
      ["lens", `${brief(lens.fov)}° · ${brief(lens.focal, 3)} mm · f/${brief(lens.f_number, 2)}`],
      ["focus", lens.focus === null ? "infinity" : distance(lens.focus)],
    ]),
    html("section", {}, html("h2", {}, "Actors"), html("table", { class: "cast" }, heading, ...actors.map(actorRow))),
    table("Signals", values(signals)),
    table("Effects", values(effects)),
  ];
  byId("probe").replaceChildren(...present(sections));
}

export const setUpProbe = () => watch(["instant", "panel"], draw);
