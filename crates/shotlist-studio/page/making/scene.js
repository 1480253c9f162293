// The scene drawer: everything in the film by name.
import { byId, html } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { isSelected, selectAt, state, update, watch } from "../core/state.js";
import { askFor } from "./things.js";
/** @import {Address} from "../core/types.js" */

/** A group lists this many. The rest are found by name. */
const MOST = 200;

/** @param {string} title @param {string} kind What its button adds. @param {{name: string, target: Address | null}[]} things */
function group(title, kind, things) {
  const written = [...new Map(things.map((thing) => [JSON.stringify(thing.target), thing])).values()];
  const rows = written.slice(0, MOST).flatMap(({ name, target }) => {
    if (!target) return [];
    const click = () => {
      selectAt(target, name);
      update({ panel: "inspector" });
    };
    return html("button", { class: "row", title: name, "aria-current": `${isSelected(target)}`, click }, name);
  });
  const add = html(
    "button",
    { "data-icon": "add", "aria-label": `Add to ${title}`, title: `Add to ${title}`, click: () => askFor(kind) },
    icon("add"),
  );
  return html("section", {}, html("h2", {}, html("span", {}, title), add), ...rows);
}

function draw() {
  if (state.drawer !== "scene" || !state.outline || state.dragging) return;
  const { actors, characters, titles, subtitles, sounds } = state.outline;
  const ofKind = (/** @type {string} */ kind) => actors.filter((actor) => actor.kind === kind);
  byId("scene").replaceChildren(
    group("People", "character", ofKind("character")),
    group("Actors", "actor", ofKind("actor")),
    group("Lights", "light", ofKind("light")),
    group("Titles", "title", titles),
    group("Subtitles", "subtitle", subtitles),
    group("Sounds", "sound", sounds),
    group(
      "Characters",
      "character",
      characters.map(([name, target]) => ({ name, target })),
    ),
  );
}

export const setUpScene = () => watch(["outline", "drawer", "selection", "dragging"], draw);
