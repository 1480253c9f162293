// The inspector: the selection, or the shot under the playhead, as it is written.

import { get, latest } from "../core/api.js";
import { byId, html, present } from "../core/dom.js";
import { commit } from "../core/edits.js";
import { loadSchema } from "../core/schema.js";
import { FILM, holds, join, same, select, selectActor, state, update, watch } from "../core/state.js";
import { brief, distance } from "../core/time.js";
import { alternativesSection } from "./alternatives.js";
import { buttonsRow, kindRows, lineSection, nameRow, partsSection } from "./controls.js";
import { adder, innerRows, rows } from "./fields.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Field, Fields, Shot, Address} from "../core/types.js" */

const ANGLES_OF_VIEW = ["fov", "hfov", "focal", "hold"];
/** More lines than this are marked in the text by their first alone. */
const MOST_MARKED = 12;
const panel = byId("inspector");

/** @param {Address} target @returns {Promise<Fields | null>} */
const fieldsOf = (target) => get("fields", { version: state.saved, target });

/** @param {string} title @param {Address} target @param {Field | null} field @param {number} version @param {Child[]} content @param {Fields | null} [place] */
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

/** The lens always has rows, which show the values in force until the shot sets its own. @param {Address} shot @param {Fields} fields */
function lensSection(shot, { children, version }) {
  const [target, lens] = [join(shot, "lens"), children?.find(({ step }) => step === "lens") ?? null];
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

/** @param {string} title @param {Address} target @param {Fields | null} fields @param {Child[]} lead */
function plainSection(title, target, fields, lead = []) {
  const version = fields?.version ?? state.saved;
  const content =
    !fields || fields.kind === "table" || fields.kind === "list"
      ? innerRows(target, fields, version, 0)
      : rows(target, fields, version, 0);
  return section(title, target, fields, version, [...lead, ...content], fields);
}

/** @param {Shot} shot @param {string} name @param {Address} target */
async function actorSections(shot, name, target) {
  const own = shot.target && join(shot.target, "actors", name);
  const [here, everywhere] = await Promise.all([own && fieldsOf(own), fieldsOf(target)]);
  const [actor, version] = [state.outline?.actors.find((actor) => actor.name === name), everywhere?.version ?? 0];
  const additions = actor?.kind === "character" ? ["action", "look", "clip"] : actor?.clips.length ? ["clip"] : [];
  const lead = [nameRow(target, version), ...kindRows(target, everywhere, version), buttonsRow(additions)];
  return {
    place: here ?? everywhere,
    content: [
      own && plainSection("In this shot", own, here),
      plainSection("Throughout", target, everywhere, lead),
      actor && partsSection(actor, version),
    ],
  };
}

/** A shot that is not written in this film. @param {Shot} shot */
function unwrittenSections({ directed }) {
  const pin = () => commit({ kind: "pin-shot", shot: state.shot, alternative: null });
  const about = directed
    ? "The director has chosen this shot. Click it on the timeline for others that could stand in its place."
    : "This shot is written in another film.";
  const own = html(
    "section",
    {},
    html("p", { class: "empty" }, about),
    directed && html("div", { class: "buttons" }, html("button", { click: pin }, "Pin it as it is")),
  );
  return { place: null, content: [own, state.selection?.shot && alternativesSection()] };
}

/** @param {Shot} shot @returns {Promise<{place: {file: string, line: number, lines: number} | null, content: Child[]}>} */
async function sections(shot) {
  const { selection } = state;
  const line = state.outline?.lines.find(({ id }) => id === selection?.line);
  if (line) return { place: { file: line.file, line: line.line, lines: 1 }, content: [lineSection(line, state.saved)] };
  if (selection?.actor && selection.target) return actorSections(shot, selection.actor, selection.target);
  const chosen = selection?.target && !same(selection.target, shot.target) ? await fieldsOf(selection.target) : null;
  if (selection?.target && chosen) {
    const isThing = chosen.kind === "table" && selection.target.path.length > 1;
    const lead = isThing ? [nameRow(selection.target, chosen.version), buttonsRow()] : [];
    const knot = chosen.children?.find(({ step }) => step === "knot")?.text;
    const knots = knot ? (state.status?.files ?? []).map((_, file) => ({ file, path: ["knots", knot] })) : [];
    const found = await Promise.all(knots.map(fieldsOf));
    const shared = knots.flatMap((target, index) =>
      found[index] ? plainSection(`Knot ${knot}`, target, found[index]) : [],
    );
    return { place: chosen, content: [plainSection(selection.label, selection.target, chosen, lead), ...shared] };
  }
  return shot.target ? shotSections(shot.target) : unwrittenSections(shot);
}

/** @param {Address} shot */
async function shotSections(shot) {
  const fields = await fieldsOf(shot);
  if (!fields) return { place: null, content: [] };
  const isPlain = (/** @type {Field} */ { kind }) => kind !== "table" && kind !== "list";
  const [plain, tables] = [true, false].map(
    (wanted) => fields.children?.filter((child) => isPlain(child) === wanted).map(({ step }) => `${step}`) ?? [],
  );
  const staging = [...new Set(["camera", ...tables])]
    .filter((key) => key !== "lens")
    .map((key) => {
      const [target, field] = [join(shot, key), fields.children?.find(({ step }) => step === key) ?? null];
      return section(key[0].toUpperCase() + key.slice(1), target, field, fields.version, [
        ...(key === "camera" ? kindRows(target, field, fields.version) : []),
        ...innerRows(target, field, fields.version, 0),
      ]);
    });
  const own = section(
    "Shot",
    shot,
    fields,
    fields.version,
    innerRows(shot, fields, fields.version, 0, plain.length > 0 ? tables : []),
    fields,
  );
  return {
    place: fields,
    content: [own, state.selection?.shot && alternativesSection(), lensSection(shot, fields), ...staging],
  };
}

/** @param {Shot} shot */
function trail(shot) {
  const { selection } = state;
  const actors = state.outline?.actors ?? [];
  const menu = html(
    "select",
    { "aria-label": "Actor", "aria-current": `${!!selection?.actor}` },
    html("option", {}, "Actor…"),
    ...actors.map(({ name }) => html("option", { selected: name === selection?.actor }, name)),
  );
  menu.addEventListener("change", () => selectActor(actors[menu.selectedIndex - 1]?.name));
  return html(
    "div",
    { class: "trail" },
    html(
      "button",
      { "aria-current": `${same(selection?.target, FILM)}`, click: () => select({ label: "Film", target: FILM }) },
      "Film",
    ),
    html("button", { "aria-current": `${!selection || !!selection.shot}`, click: () => select(null) }, shot.name),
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
  if (input?.dataset.path && input.value !== input.defaultValue) return;
  panel.replaceChildren(trail(shot), ...present(content));
  showLensInForce();
  const again = [...panel.querySelectorAll("input")].find(
    ({ dataset }) => input?.dataset.path && dataset.path === input.dataset.path,
  );
  again?.focus();
  again?.select();

  const about = JSON.stringify(state.selection?.line ?? state.selection?.target ?? shot.target);
  if (about === subject && state.place) return;
  if (about !== subject) [subject, panel.scrollTop] = [about, 0];
  // The text follows the inspector, unless it has just been opened at a finding.
  if (place && (state.selection || state.panel === "inspector"))
    update({ place: { ...place, lines: state.selection && place.lines <= MOST_MARKED ? place.lines : 1 } });
});

export function setUpInspector() {
  // A shot, or a part of one, is not selected once the playhead has left it.
  watch(["shot"], () => {
    const [target, shot] = [state.selection?.target, state.outline?.shots[state.shot]];
    const hasLeft = target
      ? target.path[0] === "shots" && !holds(shot?.target, target)
      : state.selection?.shot && state.selection.label !== shot?.name;
    if (hasLeft && !state.dragging) select(null);
  });
  watch(["outline", "shot", "selection", "conflicts"], draw);
  watch(["detail"], () => state.selection?.shot && draw());
  watch(["place"], () => !state.place && draw());
  watch(["instant"], showLensInForce);
}
