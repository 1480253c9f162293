// The assets drawer: the models and sounds under the project's folder. Drag one into either picture, or to the timeline.
import { get } from "../core/api.js";
import { byId, drag, html, present, typed } from "../core/dom.js";
import { loadLibrary } from "../core/film.js";
import { state, watch } from "../core/state.js";
import { brief, now, snap } from "../core/time.js";
import { pickAhead, pickUnder } from "../stage/stage.js";
import { timeAt } from "../timeline/scale.js";
import { bringIn } from "./things.js";
/** @import {Contents} from "../core/types.js" */

const MOST = 300;
const filter = typed("asset-filter", HTMLInputElement);

/** @param {string} title @param {string[]} names */
const list = (title, names) =>
  names.length > 0 && html("p", {}, html("b", {}, `${names.length} ${title} `), names.join(", "));

/** @param {Contents} contents */
function describe({ bounds, humanoid, clips, nodes, length }) {
  const size =
    bounds &&
    `${bounds[0].map((low, axis) => brief(bounds[1][axis] - low, 3)).join(" × ")} m${humanoid ? ", a humanoid" : ""}`;
  return present([
    html("p", {}, size ?? `${brief(length ?? 0, 3)} s`),
    list(
      "clips",
      clips.map(([name, seconds]) => `${name} (${brief(seconds, 2)} s)`),
    ),
    list("nodes", nodes),
  ]);
}

/** @param {PointerEvent} down @param {string} file */
function carry(down, file) {
  if (down.button !== 0) return;
  const ghost = byId("ghost");
  let last = down;
  drag(down, {
    move(_x, _y, event) {
      [last, ghost.hidden, ghost.textContent] = [event, false, file];
      ghost.style.translate = `${event.clientX + 12}px ${event.clientY + 8}px`;
    },
    async end(moved) {
      ghost.hidden = true;
      const under = moved ? document.elementFromPoint(last.clientX, last.clientY)?.closest(".gate, #timeline") : null;
      if (under?.matches(".gate")) await bringIn(file, (await pickUnder(last, under)).point, now());
      else if (under) await bringIn(file, await pickAhead(), Math.max(0, snap(timeAt(last))));
    },
    cancel: () => (ghost.hidden = true),
  });
}

/** @param {string} file @param {string} kind */
function row(file, kind) {
  const add = async (/** @type {Event} */ event) => {
    event.preventDefault();
    await bringIn(file, await pickAhead(), now());
  };
  const name = html("span", { title: file, pointerdown: (event) => carry(event, file) }, file);
  const details = html(
    "details",
    { class: kind },
    html("summary", {}, name, html("button", { "aria-label": `Add ${file}`, click: add }, "Add")),
  );
  const open = async () =>
    details.append(
      ...(await get("contents", { name: file }).then(describe, (error) => [
        html("p", { class: "refusal" }, error.message),
      ])),
    );
  details.addEventListener("toggle", open, { once: true });
  return details;
}

function draw() {
  if (state.drawer !== "assets" || !state.library) return;
  const files = state.library.files.filter(
    ([name, kind]) => kind !== "font" && name.toLowerCase().includes(filter.value.trim().toLowerCase()),
  );
  const more =
    files.length > MOST
      ? `and ${files.length - MOST} more; type a part of the name`
      : state.library.partial && "This folder is too large to list in full.";
  const note =
    state.library.files.length === 0
      ? "Put models and sounds in the film's folder, or start the studio with --project."
      : more;
  byId("asset-list").replaceChildren(
    ...present([
      ...files.slice(0, MOST).map(([name, kind]) => row(name, kind)),
      note && html("p", { class: "empty" }, note),
    ]),
  );
}

export function setUpAssets() {
  filter.addEventListener("input", draw);
  watch(["library", "drawer"], draw);
  watch(["drawer"], () => state.drawer === "assets" && loadLibrary());
}
