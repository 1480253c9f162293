// Switching the language, the cast, the place and the route, and answering choices as they come up.
import { byId, html, present } from "../core/dom.js";
import { lookAt } from "../core/edits.js";
import { caughtUp, state, watch } from "../core/state.js";
import { frameFrom, now } from "../core/time.js";
import { play, seek } from "./transport.js";
/** @import {Choice, View} from "../core/types.js" */

/** Changes the view, and stays at the line that is being said. @param {Partial<View>} change */
async function switchTo(change) {
  const said = (state.outline?.lines ?? []).flatMap(({ id, spans }) =>
    spans.map(([start], count) => ({ id, count, start })),
  );
  const line = said
    .filter(({ start }) => start <= now())
    .sort((a, b) => a.start - b.start)
    .at(-1);
  const since = now() - (line?.start ?? 0);
  await lookAt(change);
  await caughtUp();
  const span = line && state.outline?.lines.find(({ id }) => id === line.id)?.spans[line.count];
  if (span) seek(frameFrom(Math.min(span[0] + since, span[1])));
}

/** The route as far as a choice, and then one of its options. @param {number} index @param {string} option */
const routeThrough = (index, option) => [
  ...(state.outline?.choices ?? []).slice(0, index).map(({ taken }) => taken ?? ""),
  option,
];

/** @param {string} label @param {string[]} options @param {number} chosen @param {(index: number) => Partial<View>} change */
function menu(label, options, chosen, change) {
  const select = html(
    "select",
    { "aria-label": label, title: label },
    ...options.map((option, index) => html("option", { selected: index === chosen }, option)),
  );
  select.addEventListener("change", () => switchTo(change(select.selectedIndex)));
  return options.length > 1 && select;
}

function drawMenus() {
  if (!state.outline || !state.status || state.outline.version !== state.saved) return;
  const [{ languages, language, castings, places, choices }, { view }] = [state.outline, state.status];
  const casts = castings.map((cast) => cast.map((pair) => pair.join(" as ")).join(", "));
  const menus = [
    menu("Language", languages, language ?? 0, (index) => ({ language: languages[index] })),
    menu("Casting", ["usual cast", ...casts], (view.casting ?? -1) + 1, (index) => ({
      casting: index > 0 ? index - 1 : null,
    })),
    menu("Place", ["usual place", ...places], places.indexOf(view.place ?? "") + 1, (index) => ({
      place: places[index - 1] ?? null,
    })),
    ...choices.map(({ line, options, taken }, choice) =>
      menu(
        `Choice after ${line}`,
        options.map(([, text]) => text),
        options.findIndex(([id]) => id === taken),
        (index) => ({ route: routeThrough(choice, options[index][0]) }),
      ),
    ),
  ];
  byId("views").replaceChildren(...present(menus));
}

/** @param {number} index @param {string} option */
async function answer(index, option) {
  const goesOn = state.speed > 0 || state.waiting;
  play(0);
  if (option !== state.outline?.choices[index].taken) await lookAt({ route: routeThrough(index, option) });
  await caughtUp();
  seek(frameFrom(state.outline?.choices[index]?.end ?? 0));
  if (goesOn) play(1);
}

/** @type {Choice | undefined} */
let offered;

function drawOptions() {
  const choices = state.outline?.choices ?? [];
  const index = choices.findIndex(({ start, end }) => state.frame >= frameFrom(start) && state.frame < frameFrom(end));
  if (offered === choices[index]) return;
  offered = choices[index];
  byId("options").replaceChildren(
    ...(offered?.options ?? []).map(([id, text]) => html("button", { click: () => answer(index, id) }, text)),
  );
}

export function setUpViews() {
  watch(["outline"], drawMenus);
  watch(["outline", "frame"], drawOptions);
}
