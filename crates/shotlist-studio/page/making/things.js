// The things that can be added to a film: what each one's form asks, and what that writes.
import { get } from "../core/api.js";
import { byId } from "../core/dom.js";
import { command, selectMade } from "../core/edits.js";
import { loadLibrary } from "../core/film.js";
import { STANDARD_CLIPS, actorNames, filesOf } from "../core/names.js";
import { FILM, join, select, state, update } from "../core/state.js";
import { now } from "../core/time.js";
import { pickAhead } from "../stage/stage.js";
import { showForm } from "./forms.js";
/** @import {Input, Values} from "./forms.js" */
/** @import {Address, Contents, Edit, NewThing, Point} from "../core/types.js" */

/** Each shape at about a metre across, and the height of its middle when it stands on the floor. @type {Record<string, [unknown, number]>} */
const SHAPES = {
  box: [[1, 1, 1], 0.5],
  sphere: [0.5, 0.5],
  cylinder: [{ radius: 0.5, height: 1 }, 0.5],
  cone: [{ radius: 0.5, height: 1 }, 0.5],
  capsule: [{ radius: 0.3, height: 1.1 }, 0.85],
  plane: [20, 0],
};
/** Metres above the floor at which a new light hangs. */
const LAMP_HEIGHT = 2.2;

/** @param {Point} point @param {number} rise */
const place = ([x, y, z], rise = 0) => [x, y + rise, z].map((metres) => Math.round(metres * 100) / 100);
const playhead = () => ({ $time: now() });
/** @param {string} table */
const top = (table) => join(FILM, table);
/** @param {...NewThing} things @returns {Edit} */
const adding = (...things) => ({ kind: "add", things });
/** @param {string} name */
const member = (name) => state.outline?.actors.find((actor) => actor.name === name);
/** @param {string} actor @param {string} list @param {NewThing["value"]} value */
const addingTo = (actor, list, value) => adding({ to: join(member(actor)?.target ?? FILM, list), name: null, value });

/** A name like some words or a file's that is not among those that are taken. @param {string} like @param {string[]} taken */
function freeName(like, taken) {
  const stem =
    like
      .replace(/^.*\/|\.\w+$/g, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 3)
      .join("-") ?? "new";
  for (let count = 1, name = stem; ; name = `${stem}-${++count}`) if (!taken.includes(name)) return name;
}

/** @param {{target: Address | null}[] | undefined} things */
const keysOf = (things = []) => things.map(({ target }) => `${target?.path.at(-1)}`);
const characterNames = () => (state.outline?.characters ?? []).map(([name]) => name);

/** @param {string} name @param {string} body A character's name, or a model's file. @param {Point} point */
function addingCharacter(name, body, point) {
  const isNew = !characterNames().includes(body);
  const character = isNew ? freeName(body, characterNames()) : body;
  // It starts out facing the camera.
  const [x, , z] = state.instant?.camera.position ?? point;
  const yaw = Math.round((Math.atan2(point[0] - x, point[2] - z) * 180) / Math.PI);
  const definition = { to: top("characters"), name: character, value: { model: { $file: body } } };
  return adding(...(isNew ? [definition] : []), {
    to: top("actors"),
    name,
    value: { character, position: place(point), aim: { yaw } },
  });
}

/** @param {string} file @param {NewThing["value"]} more */
const addingSound = (file, more) =>
  adding({
    to: top("sounds"),
    name: freeName(file, keysOf(state.outline?.sounds)),
    value: { file: { $file: file }, ...more },
  });

/** @param {string} like @returns {Input} */
const nameInput = (like) => ({ label: "Name", value: freeName(like, actorNames()) });
/** @param {string[]} options @returns {Input} */
const whoInput = (options) => ({ label: "Who", options, value: state.selection?.actor });
/** @param {string} actor */
const clipsOf = (actor) => [
  ...new Set([...(member(actor)?.kind === "character" ? STANDARD_CLIPS : []), ...(member(actor)?.clips ?? [])]),
];
/** @param {string} actor */
const others = (actor) => actorNames().filter((name) => name !== actor && member(name)?.kind !== "light");
/** @type {[string, string]} */
const A_POINT = ["*", "a point, to drag later"];

/** The line that is selected, or else the last one to have started. */
export function currentLine() {
  const lines = state.outline?.lines.filter(({ who }) => who) ?? [];
  return (
    lines.find(({ id }) => id === state.selection?.line) ??
    lines.findLast(({ spans }) => spans.some(([start]) => start <= now()))
  );
}

/** @type {Record<string, {inputs: (values: Values) => (Input | false)[], edit: (values: Values, point: Point) => Edit}>} */
export const THINGS = {
  actor: {
    inputs: ({ Body }) => [
      nameInput("prop"),
      { label: "Body", options: [...Object.keys(SHAPES), ...filesOf("model")] },
      Body in SHAPES && { label: "Colour", type: "color", value: "#c8a070" },
    ],
    edit({ Name: name, Body, Colour: color }, point) {
      const [size, rise] = SHAPES[Body] ?? [];
      const body = size ? { shape: { [Body]: size }, color } : { model: { $file: Body } };
      return adding({ to: top("actors"), name, value: { ...body, position: place(point, rise) } });
    },
  },
  character: {
    inputs: () => [nameInput("someone"), { label: "Body", options: [...characterNames(), ...filesOf("model")] }],
    edit: ({ Name, Body }, point) => addingCharacter(Name, Body, point),
  },
  light: {
    inputs: () => [
      nameInput("lamp"),
      { label: "Kind", options: ["point", "spot"] },
      { label: "Colour", type: "color", value: "#ffe2b8" },
      { label: "Intensity", type: "number", value: "2" },
    ],
    edit({ Name: name, Kind: kind, Colour: color, Intensity }, point) {
      const value = { position: place(point, LAMP_HEIGHT), light: { kind, color, intensity: Number(Intensity) } };
      return adding({ to: top("actors"), name, value: kind === "spot" ? { ...value, aim: { pitch: -90 } } : value });
    },
  },
  line: {
    inputs: () => [
      whoInput(actorNames("character").length > 0 ? actorNames("character") : actorNames()),
      { label: "Text" },
    ],
    edit: ({ Who: who, Text: text }) => ({ kind: "add-line", after: currentLine()?.id ?? null, who, text }),
  },
  action: {
    inputs: ({ Who, Does }) => [
      whoInput(actorNames("character")),
      { label: "Does", options: ["walk", "run", "face", "sit", "stand", "play", "take", "put", "give"] },
      ["walk", "run", "face"].includes(Does) && {
        label: "To",
        options: [
          A_POINT,
          ...others(Who),
          ...(Does === "face" ? [] : (state.outline?.paths ?? []).map(([name]) => name)),
        ],
      },
      ["sit", "take", "put", "give"].includes(Does) && {
        label: Does === "sit" ? "Seat" : "Prop",
        options: actorNames("actor"),
      },
      Does === "put" && { label: "On", options: [A_POINT, ...actorNames("actor")] },
      Does === "give" && { label: "To", options: actorNames("character").filter((name) => name !== Who) },
      Does === "play" && { label: "Clip", options: clipsOf(Who) },
      { label: "When", options: ["after the last action", "at the playhead"] },
    ],
    edit({ Who, Does, To, Seat, Prop, On, Clip, When }, point) {
      const spot = (/** @type {string} */ name) => (name === A_POINT[0] ? place(point) : name);
      const more = {
        ...(On && { on: spot(On) }),
        ...(Does === "give" && { to: To }),
        ...(When === "at the playhead" && { at: playhead() }),
      };
      return addingTo(Who, "do", { [Does]: Seat ?? Prop ?? Clip ?? (To ? spot(To) : true), ...more });
    },
  },
  look: {
    inputs: ({ Who }) => [
      whoInput(actorNames("character")),
      { label: "At", options: [...others(Who), "camera", ["*", "nothing"]] },
    ],
    edit: ({ Who, At }) => addingTo(Who, "gaze", { at: playhead(), to: At === "*" ? false : At }),
  },
  clip: {
    inputs: ({ Who }) => [
      whoInput(actorNames().filter((name) => clipsOf(name).length > 0)),
      { label: "Clip", options: clipsOf(Who) },
    ],
    edit: ({ Who, Clip: clip }) => addingTo(Who, "clips", { clip, at: playhead() }),
  },
  title: {
    inputs: () => [{ label: "Text" }, { label: "Seconds", type: "number", value: "2" }],
    edit({ Text: text, Seconds }) {
      const to = join(state.outline?.shots[state.shot].target ?? FILM, "titles");
      return adding({
        to,
        name: freeName(text, keysOf(state.outline?.titles)),
        value: { text, at: playhead(), length: Number(Seconds) },
      });
    },
  },
  subtitle: {
    inputs: () => [
      { label: "Text" },
      { label: "Speaker", optional: true },
      { label: "Seconds", type: "number", value: "2" },
    ],
    edit({ Text: text, Speaker: speaker, Seconds }) {
      const language = state.outline?.languages[state.outline.language ?? 0] ?? "en";
      const beside = state.outline?.subtitles.find(({ target }) => target?.path[0] === "subtitles")?.target;
      const to = { file: beside?.file ?? 0, path: ["subtitles", language, "lines"] };
      return adding({
        to,
        name: null,
        value: { at: playhead(), length: Number(Seconds), ...(speaker && { speaker }), text },
      });
    },
  },
  sound: {
    inputs: () => [
      { label: "File", options: filesOf("sound") },
      { label: "Kind", options: ["effect", "music", "voice"] },
      { label: "Loop", type: "checkbox" },
    ],
    edit: ({ File, Kind: kind, Loop }) => addingSound(File, { kind, at: playhead(), ...(Loop && { loop: true }) }),
  },
};

/** Selects the line that has just been added. @param {string[]} known */
export function selectNewLine(known) {
  const line = state.outline?.lines.find(({ id }) => !known.includes(id));
  if (line) select({ label: "Line", target: null, line: line.id });
  update({ drawer: "script" });
}

export const lineIds = () => (state.outline?.lines ?? []).map(({ id }) => id);

/** @param {string} kind */
export async function askFor(kind) {
  const [{ inputs, edit }, known] = [THINGS[kind], lineIds()];
  const [point] = await Promise.all([pickAhead(), loadLibrary()]);
  showForm(`Add ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}`, inputs, async (values) => {
    const outcome = await command(() => edit(values, point), kind === "line" ? () => selectNewLine(known) : selectMade);
    return outcome ? null : byId("news").textContent;
  });
}

/** Puts a model at a point, as a character if it has the bones for that, or starts a sound at a time. @param {string} file @param {Point} point @param {number} time */
export async function bringIn(file, point, time) {
  /** @type {Contents} */
  const { bounds, humanoid } = await get("contents", { name: file });
  const edit = () => {
    const name = freeName(file, actorNames());
    if (!bounds) return addingSound(file, { at: { $time: time } });
    if (humanoid) return addingCharacter(name, file, point);
    return adding({ to: top("actors"), name, value: { model: { $file: file }, position: place(point) } });
  };
  await command(edit, selectMade);
}
