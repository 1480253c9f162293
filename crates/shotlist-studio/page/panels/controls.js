// The inspector's rows that are not one written value: a thing's name and kinds, and the keys of a line.
import { html } from "../core/dom.js";
import { command, commit, selectMade } from "../core/edits.js";
import { actorNames } from "../core/names.js";
import { describe } from "../core/schema.js";
import { join, select, state, update } from "../core/state.js";
import { now } from "../core/time.js";
import { askFor, lineIds, selectNewLine } from "../making/things.js";
/** @import {Address, Edit, Field, Line, Member} from "../core/types.js" */

const KINDS = {
  shape: ["box", "sphere", "cylinder", "cone", "capsule", "prism", "torus", "ring", "plane"],
  position: ["fixed", "follow", "orbit", "path"],
  aim: ["angles", "look_at"],
};
const CAMERA_RIGS = ["shoulder", "cover"];

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
const row = (label, control, help) =>
  html("div", { class: "field" }, html("span", { class: "name", title: help }, label), control);

/** @param {string} label @param {string} value @param {string[] | null} options @param {(text: string) => Promise<unknown>} change */
function control(label, value, options, change) {
  const attributes = { "aria-label": label, "data-path": label };
  const input = options
    ? html(
        "select",
        attributes,
        ...[...new Set([value, ...options])].map((option) =>
          html("option", { value: option }, option.replace("_", " ")),
        ),
      )
    : html("input", { ...attributes, value, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("change", async () => {
    if (input instanceof HTMLInputElement) input.defaultValue = input.value;
    input.ariaInvalid = `${!(await change(input.value))}`;
  });
  input.addEventListener("keydown", (event) => {
    const key = event instanceof KeyboardEvent && event.key;
    if (key === "Escape") input.value = value;
    if (key === "Escape" || key === "Enter") input.blur();
  });
  return input;
}

/** @param {Address} target @param {number} version */
export function nameRow(target, version) {
  const name = target.path.at(-1);
  const isNamed = target.path.length === 2 || ["titles", "sounds"].includes(`${target.path.at(-2)}`);
  return (
    typeof name === "string" &&
    isNamed &&
    row(
      "name",
      control("name", name, null, (name) => commit({ kind: "rename", target, name }, version)),
    )
  );
}

/** Menus that change the shape and the rigs of an actor, or the rigs of a camera. @param {Address} owner @param {Field | null | undefined} field @param {number} version */
export function kindRows(owner, field, version) {
  const isCamera = owner.path.at(-1) === "camera";
  return Object.entries(KINDS).flatMap(([key, own]) => {
    const written = field?.children?.find(({ step }) => step === key);
    if (key === "shape" && !written) return [];
    const kinds = isCamera && key === "position" ? [...own, ...CAMERA_RIGS] : own;
    const keys = written?.children?.map(({ step }) => `${step}`) ?? [];
    const plain =
      written?.kind === "vector" ? "fixed" : keys.some((key) => ["yaw", "pitch", "roll"].includes(key)) && "angles";
    const kind = kinds.find((kind) => keys.includes(kind)) || plain || keys[0] || written?.text || "not set here";
    /** @param {string} to @returns {Edit} */
    const edit = (to) => ({ kind: "change-kind", target: join(owner, key), to, time: now() });
    return row(
      `${key} is`,
      control(`Kind of ${key}`, kind, kinds, (to) => commit(edit(to), version)),
    );
  });
}

/** Stock characters often come holding every weapon at once. @param {Member} actor @param {number} version */
export function partsSection({ target, parts }, version) {
  const part = (/** @type {[string, boolean]} */ [name, checked]) => {
    const change = () =>
      commit(
        { kind: "set", target: join(target, "nodes", name, "visible"), text: `${!checked}`, plain: false },
        version,
      );
    return html("label", { class: "part" }, html("input", { type: "checkbox", checked, change }), name);
  };
  return parts.length > 1 && html("section", {}, html("h2", {}, "Parts of its model"), ...parts.map(part));
}

export function removeSelection() {
  return command(
    () => {
      const { target, line } = state.selection ?? {};
      return line ? { kind: "remove-line", line } : target?.path.length ? { kind: "remove", target } : null;
    },
    () => select(null),
  );
}

export function duplicateSelection() {
  const [line, known] = [state.outline?.lines.find(({ id }) => id === state.selection?.line), lineIds()];
  if (line)
    return command(
      () => ({ kind: "add-line", after: line.id, who: line.who, text: line.original }),
      () => selectNewLine(known),
    );
  return command(() => state.selection?.target && { kind: "duplicate", target: state.selection.target }, selectMade);
}

/** @param {string[]} additions The kinds of thing that can be added to it. */
export function buttonsRow(additions = []) {
  const button = (/** @type {string} */ label, /** @type {() => unknown} */ click) => html("button", { click }, label);
  return html(
    "div",
    { class: "buttons" },
    button("Duplicate", duplicateSelection),
    button("Delete", removeSelection),
    ...additions.map((kind) => button(`+ ${kind}`, () => askFor(kind))),
  );
}

/** @param {Line} line @param {number} version */
export function lineSection({ id, who, keys, file, line }, version) {
  const values = /** @type {Record<string, string | undefined>} */ ({ ...keys, id, who });
  /** @type {Record<string, string[] | null>} */
  const options = {
    who: actorNames(),
    to: ["", ...actorNames("character")],
    size: ["", ...(describe(["lines", 0, "size"]).choices ?? [])],
    next: ["", "false", ...lineIds().filter((id) => !id.includes("/"))],
  };
  const rows = (who ? ["id", "who", "to", "gap", "direction", "expression", "gesture", "size", "next"] : []).map(
    (key) => {
      const change = async (/** @type {string} */ text) => {
        const outcome = await commit({ kind: "set-line", line: id, key, text }, version);
        if (outcome && key === "id") select({ label: "Line", target: null, line: text.trim() });
        return outcome;
      };
      return row(key, control(key, values[key] ?? "", options[key] ?? null, change), describe(["lines", 0, key]).help);
    },
  );
  const link = html(
    "button",
    { click: () => update({ beside: "text", place: { file, line, lines: 1 } }) },
    `${file}:${line}`,
  );
  return html(
    "section",
    {},
    html("h2", {}, html("span", {}, who ? "Line" : `Option ${id}`), link),
    ...rows,
    who && buttonsRow(),
  );
}
