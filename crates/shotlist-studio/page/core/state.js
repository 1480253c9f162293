// Everything that the parts of the page share. They change it with `update` and follow it with `watch`.

/** @import {Detail, Finding, Instant, Library, Outline, Selection, Status, Address, Track} from "./types.js" */

export const state = {
  status: /** @type {Status | null} */ (null),
  /** The version that is on disk, or the last that worked. */
  saved: 0,
  /** The version that is shown: the saved one, or an edit that is being dragged. */
  version: 0,
  /** The saved version that the outline and the selection are of. */
  seen: 0,
  /** Rises when an edit is refused because the film has changed, so that the inputs show what is there now. */
  conflicts: 0,
  library: /** @type {Library | null} */ (null),
  outline: /** @type {Outline | null} */ (null),
  frame: 0,
  /** The index of the shot under the playhead. */
  shot: 0,
  /** Times real time; negative is backwards, and 0 is paused. */
  speed: 0,
  /** Whether playing has stopped at a choice, and goes on once that is answered. */
  waiting: false,
  loop: false,
  muted: false,
  detail: /** @type {Detail | null} */ (null),
  instant: /** @type {Instant | null} */ (null),
  findings: /** @type {Finding[] | null} */ (null),
  /** What the inspector shows; null is the shot under the playhead. */
  selection: /** @type {Selection | null} */ (null),
  /** The list of keys whose curves are shown. */
  track: /** @type {Address | null} */ (null),
  /** What is beside the picture. */
  beside: /** @type {"stage" | "text" | null} */ (null),
  panel: "inspector",
  /** What is on the left. */
  drawer: /** @type {"scene" | "script" | "assets" | null} */ ("scene"),
  /** The lines that the text is opened at. */
  place: /** @type {{file: string, line: number, lines: number} | null} */ (null),
  /** The times at the timeline's left and right. */
  view: /** @type {[number, number]} */ ([0, 1]),
  dragging: false,
};

/** @typedef {keyof typeof state} Name */

/** @type {[Name[], () => unknown][]} */
const watchers = [];
/** @type {Set<string>} */
const changed = new Set();

/** @param {Partial<typeof state>} values */
export function update(values) {
  for (const [name, value] of Object.entries(values)) {
    if (state[/** @type {Name} */ (name)] === value) continue;
    if (changed.size === 0) queueMicrotask(notify);
    changed.add(name);
  }
  Object.assign(state, values);
}

function notify() {
  const due = watchers.filter(([names]) => names.some((name) => changed.has(name)));
  changed.clear();
  for (const [, react] of due) react();
}

/** Calls `react` once after any run of changes to these. @param {Name[]} names @param {() => unknown} react */
export function watch(names, react) {
  watchers.push([names, react]);
}

/** Waits until the page shows the film as it is saved. @returns {Promise<void>} */
export function caughtUp() {
  return new Promise((resolve) => (state.seen === state.saved ? resolve() : waiters.push(resolve)));
}

/** @type {(() => void)[]} */
const waiters = [];
watch(["seen", "saved"], () => state.seen === state.saved && waiters.splice(0).forEach((resolve) => resolve()));

/** @type {Address} */
export const FILM = { file: 0, path: [] };

/** @param {Address} target @param {...(string | number)} steps @returns {Address} */
export const join = (target, ...steps) => ({ file: target.file, path: [...target.path, ...steps] });

/** Whether `inner` is `outer` or lies in it. @param {Address | null | undefined} outer @param {Address | null | undefined} inner */
export const holds = (outer, inner) =>
  !!outer && !!inner && outer.file === inner.file && outer.path.every((step, index) => step === inner.path[index]);

/** @param {Address | null | undefined} a @param {Address | null | undefined} b */
export const same = (a, b) => holds(a, b) && holds(b, a);

/** @param {Address | null} target */
export const isSelected = (target) => same(target, state.selection?.target);

/** The track whose curves are shown: the one chosen, or else the shot's beats, or its first. */
export function currentTrack() {
  const isBeats = (/** @type {Track} */ track) => !track.wide && track.target.path.at(-1) === "screen";
  const tracks = state.detail?.tracks ?? [];
  return tracks.find((track) => same(track.target, state.track)) ?? tracks.find(isBeats) ?? tracks.at(0);
}

/** Selects something, and the track that it is a key of. @param {Selection | null} selection */
export function select(selection) {
  const track = state.detail?.tracks.find((track) => holds(track.target, selection?.target));
  update({ selection, track: track?.target ?? state.track });
}

/** Selects what is written at an address, under its own name. @param {Address} target @param {string} [label] */
export function selectAt(target, label) {
  select(
    named({
      label:
        label ??
        target.path
          .slice(-2)
          .map((step) => (typeof step === "number" ? step + 1 : step))
          .join(" "),
      target,
    }),
  );
}

/** A selection with the name that its target now has. @param {Selection} selection @returns {Selection} */
export function named(selection) {
  const [table, name, ...rest] = selection.target?.path ?? [];
  if (typeof name !== "string" || rest.length > 0) return selection;
  return { ...selection, label: name, actor: table === "actors" ? name : undefined };
}

/** @param {string} name */
export function selectActor(name) {
  const target = state.outline?.actors.find((actor) => actor.name === name)?.target;
  if (target) selectAt(target);
  else select(null);
}
