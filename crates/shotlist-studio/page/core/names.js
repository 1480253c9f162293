// The names that a value could be, for menus and suggestions.
import { state } from "./state.js";
/** @import {AssetKind, Member} from "./types.js" */

export const STANDARD_CLIPS = ["idle", "walk", "run", "talk", "sit"];
const ACTOR_KEYS = [
  "look_at",
  "follow",
  "orbit",
  "shoulder",
  "on",
  "with",
  "parent",
  "actor",
  "focus",
  "to",
  "who",
  "walk",
  "run",
  "face",
  "sit",
  "seated",
  "take",
  "put",
  "give",
  "relative_to",
  "target",
];

/** @param {Member["kind"]} [kind] */
export const actorNames = (kind) =>
  (state.outline?.actors ?? []).filter((actor) => !kind || actor.kind === kind).map(({ name }) => name);

/** The library's files of a kind. @param {AssetKind} kind */
export const filesOf = (kind) => (state.library?.files ?? []).filter((file) => file[1] === kind).map(([name]) => name);

/** @param {(string | number)[]} path @returns {string[]} */
export function suggestions(path) {
  if (!state.outline) return [];
  const [key, { shots, lines, cues, actors, characters, paths }] = [`${path.at(-1)}`, state.outline];
  const files = (/** @type {AssetKind} */ kind) => filesOf(kind).map((name) => state.library?.prefix + name);
  const [cueNames, isSound] = [cues.map(({ name }) => name), path.includes("sounds")];
  if (["at", "until", "from"].includes(key)) {
    const spans = [
      ...shots.filter(({ target }) => target).map(({ name }) => name),
      ...lines.filter(({ who }) => who).map(({ id }) => id),
    ];
    return [...cueNames, ...spans.flatMap((name) => [`${name}.start`, `${name}.end`])];
  }
  if (key === "on" && (isSound || path.includes("effects"))) return cueNames;
  if (key === "model" || key === "file") return files(isSound ? "sound" : "model");
  if (key === "font") return files("font");
  if (key === "character" || key === "path") return (key === "path" ? paths : characters).map(([name]) => name);
  if (["clip", "clips", "play"].includes(key))
    return [...STANDARD_CLIPS, ...(actors.find(({ name }) => path.includes(name))?.clips ?? [])];
  return ACTOR_KEYS.includes(key) ? actorNames() : [];
}
