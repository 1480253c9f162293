// The inspector: the selection, or the shot under the playhead, as it is written.

import { get, latest } from "./api.js";
import { byId, html } from "./dom.js";
import { adder, innerRows, rows } from "./fields.js";
import { loadSchema } from "./schema.js";
import { holds, join, same, select, state, update, watch } from "./state.js";
import { brief, distance } from "./time.js";

/** @import {Field, Fields, Shot, Target} from "./types.js" */

const FILM = { file: 0, path: [] };
const ANGLES_OF_VIEW = ["fov", "hfov", "focal", "hold"];
/** More lines than this are marked in the text by their first alone. */
const MOST_MARKED = 12;
const panel = byId("inspector");

/** @param {Target} target @returns {Promise<Fields | null>} */
const fieldsOf = (target) => get("fields", { version: state.saved, target });

/** @param {string} title @param {Target} target @param {Field | null} field @param {number} version @param {HTMLElement[]} content @param {Fields | null} [place] */
function section(title, target, field, version, content, place) {
  const link =
    place &&
    html(
      "button",
      { title: "Show it in the text", click: () => update({ beside: "text", place }) },
      `line ${place.line}`,
    );
  const menu = !field || field.kind === "table" ? adder(target, field, version, 0) : null;
  return html(
    "section",
    {},
    html("h2", {}, html("span", { title }, title), link ?? html("button", { disabled: true }), menu),
    ...content,
  );
}

/** The lens always has rows, which show the values in force until the shot sets its own. @param {Shot} shot @param {Fields} fields */
function lensSection(shot, { children, version }) {
  const [target, lens] = [join(shot.target, "lens"), children?.find(({ step }) => step === "lens") ?? null];
  const written = lens?.children?.map(({ step }) => step) ?? [];
  const usual = [
    ...(ANGLES_OF_VIEW.some((key) => written.includes(key)) ? [] : ["fov", "focal"]),
    "f_number",
    "focus",
    "exposure",
  ];
  const unset = usual
    .filter((key) => !written.includes(key))
    .flatMap((key) => rows(join(target, key), null, version, 0));
  return section("Lens", target, lens, version, [...innerRows(target, lens, version, 0), ...unset]);
}

function showLensInForce() {
  for (const [key, value] of Object.entries(state.instant?.lens ?? {})) {
    const text = key !== "focus" ? brief(value ?? 0) : value === null ? "infinity" : distance(value);
    panel.querySelector(`input[aria-label="lens.${key}"]`)?.setAttribute("placeholder", text);
  }
}

/** @param {string} title @param {Target} target @param {Fields | null} fields */
function plainSection(title, target, fields) {
  const version = fields?.version ?? state.saved;
  const content =
    !fields || fields.kind === "table" || fields.kind === "list"
      ? innerRows(target, fields, version, 0)
      : rows(target, fields, version, 0);
  return section(title, target, fields, version, content, fields);
}

/** @param {Shot} shot */
async function sections(shot) {
  const { selection } = state;
  if (selection?.actor) {
    const own = join(shot.target, "actors", selection.actor);
    const [here, everywhere] = await Promise.all([fieldsOf(own), fieldsOf(selection.target)]);
    return {
      place: here ?? everywhere,
      content: [plainSection("In this shot", own, here), plainSection("Throughout", selection.target, everywhere)],
    };
  }
  const chosen = selection && !same(selection.target, shot.target) ? await fieldsOf(selection.target) : null;
  if (selection && chosen) {
    const knot = chosen.children?.find(({ step }) => step === "knot")?.text;
    const knots = knot ? (state.status?.files ?? []).map((_, file) => ({ file, path: ["knots", knot] })) : [];
    const found = await Promise.all(knots.map(fieldsOf));
    const shared = knots.flatMap((target, index) =>
      found[index] ? plainSection(`Knot ${knot}`, target, found[index]) : [],
    );
    return { place: chosen, content: [plainSection(selection.label, selection.target, chosen), ...shared] };
  }
  const fields = await fieldsOf(shot.target);
  if (!fields) return { place: null, content: [] };
  const isPlain = (/** @type {Field} */ { kind }) => kind !== "table" && kind !== "list";
  const [plain, tables] = [true, false].map(
    (wanted) => fields.children?.filter((child) => isPlain(child) === wanted).map(({ step }) => `${step}`) ?? [],
  );
  const staging = tables
    .filter((key) => key !== "lens")
    .map((key) => {
      const [target, field] = [join(shot.target, key), fields.children?.find(({ step }) => step === key) ?? null];
      return section(
        key[0].toUpperCase() + key.slice(1),
        target,
        field,
        fields.version,
        innerRows(target, field, fields.version, 0),
      );
    });
  const own = section(
    "Shot",
    shot.target,
    fields,
    fields.version,
    innerRows(shot.target, fields, fields.version, 0, plain.length > 0 ? tables : []),
    fields,
  );
  return { place: fields, content: [own, lensSection(shot, fields), ...staging] };
}

/** @param {Shot} shot */
function trail(shot) {
  const { selection } = state;
  const actors = state.instant?.actors.filter((actor) => actor.target) ?? [];
  const menu = html(
    "select",
    { "aria-label": "Actor", "aria-current": `${!!selection?.actor}` },
    html("option", {}, "Actor…"),
    ...actors.map(({ name }) => html("option", { selected: name === selection?.actor }, name)),
  );
  menu.addEventListener("change", () => {
    const actor = actors[menu.selectedIndex - 1];
    select(actor?.target ? { label: actor.name, target: actor.target, actor: actor.name } : null);
  });
  return html(
    "div",
    { class: "trail" },
    html(
      "button",
      { "aria-current": `${same(selection?.target, FILM)}`, click: () => select({ label: "Film", target: FILM }) },
      "Film",
    ),
    html(
      "button",
      { "aria-current": `${!selection || same(selection.target, shot.target)}`, click: () => select(null) },
      shot.name,
    ),
    menu,
  );
}

/** The input that has the focus, if it is one of the inspector's. */
function focused() {
  const input = document.activeElement;
  return (input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement) && panel.contains(input)
    ? input
    : null;
}

/** @type {Promise<void> | undefined} */
let schema;
let subject = "";

const draw = latest(async () => {
  const shot = state.outline?.shots[state.shot];
  if (!shot || state.outline?.version !== state.saved) return;
  await (schema ??= loadSchema());
  const { place, content } = await sections(shot);
  // What is being typed is kept. It then stands on the old version, so it cannot overwrite a newer change.
  const input = focused();
  if (input && input.value !== input.defaultValue) return;
  panel.replaceChildren(trail(shot), ...content);
  showLensInForce();
  const again = [...panel.querySelectorAll("input")].find(
    ({ dataset }) => input && dataset.path === input.dataset.path,
  );
  again?.focus();
  again?.select();

  const about = JSON.stringify(state.selection?.target ?? shot.target);
  if (about === subject) return;
  [subject, panel.scrollTop] = [about, 0];
  // The text follows the inspector, unless it has just been opened at a finding.
  if (place && (state.selection || state.panel === "inspector"))
    update({ place: { ...place, lines: state.selection && place.lines <= MOST_MARKED ? place.lines : 1 } });
});

export function setUpInspector() {
  // A shot, or a part of one, is not selected once the playhead has left it.
  watch(["shot"], () => {
    const [target, shot] = [state.selection?.target, state.outline?.shots[state.shot]];
    if (target?.path[0] === "shots" && !holds(shot?.target, target) && !state.dragging) select(null);
  });
  watch(["outline", "shot", "selection"], draw);
  let cast = -1;
  watch(["instant"], () => {
    showLensInForce();
    if (cast !== state.instant?.actors.length) void draw();
    cast = state.instant?.actors.length ?? -1;
  });
}
