// The inspector's rows: one for each value as it is written, edited in the author's own spelling.

import { byId, classes, drag, html } from "../core/dom.js";
import { commit, gesture } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { suggestions } from "../core/names.js";
import { describe, missingKeys } from "../core/schema.js";
import { caughtUp, join, select, update } from "../core/state.js";
import { now } from "../core/time.js";

/** @import {Edit, Field, Address} from "../core/types.js" */

/** @param {Address} target */
const nameOf = ({ path }) => {
  const step = path.at(-1) ?? "";
  return typeof step === "number" ? `${step + 1}` : step;
};

/** @param {Address} target @param {string} text @returns {Edit} */
function setting(target, text) {
  const owner = { ...target, path: target.path.slice(0, -1) };
  if (target.path.at(-1) === "name" && ["shots", "do"].includes(`${owner.path.at(-2)}`) && text !== "")
    return { kind: "rename", target: owner, name: text };
  return text === "" ? { kind: "remove", target } : { kind: "set", target, text, plain: describe(target.path).plain };
}

/** Dragging a number's name changes its last digit. @param {PointerEvent} down @param {HTMLInputElement} input @param {Address} target @param {number} version */
function scrub(down, input, target, version) {
  const [, digits, decimals = "", unit] = /^(-?\d+(?:\.(\d+))?)(\s*[a-z]*)$/i.exec(input.value) ?? [];
  if (!digits) return;
  const places = Math.max(decimals.length, Math.abs(Number(digits)) < 10 && unit !== "f" ? 2 : 0);
  const [edit, written] = [gesture(version), input.value];
  drag(down, {
    move(dx) {
      input.value =
        input.defaultValue = `${Number((Number(digits) + Math.round(dx / 3) * 10 ** -places).toFixed(places))}${unit}`;
      edit.show(setting(target, input.value));
    },
    end: edit.end,
    cancel() {
      edit.cancel();
      input.value = input.defaultValue = written;
    },
  });
}

/** @param {Address} target @param {Field | null} field @param {number} version */
function control(target, field, version) {
  const [{ choices }, text] = [describe(target.path), field?.text ?? ""];
  const attributes = {
    "aria-label": target.path.slice(2).join(".") || nameOf(target),
    "data-path": JSON.stringify(target),
  };
  const input = choices
    ? html(
        "select",
        attributes,
        ...[...(field ? [] : [""]), ...choices].map((choice) => html("option", { selected: choice === text }, choice)),
      )
    : text.includes("\n")
      ? html("textarea", attributes, text)
      : html("input", { ...attributes, value: text, spellcheck: "false", autocomplete: "off", list: "suggestions" });
  input.addEventListener("focus", () =>
    byId("suggestions").replaceChildren(...suggestions(target.path).map((value) => html("option", { value }))),
  );
  input.addEventListener("change", async () => {
    if (!field && input.value === "") return;
    const [typed, edit] = [input.value, setting(target, input.value)];
    // From here on the row may be drawn anew.
    if (!(input instanceof HTMLSelectElement)) input.defaultValue = typed;
    input.ariaInvalid = `${!(await commit(edit, version))}`;
  });
  input.addEventListener("keydown", (event) => {
    const key = event instanceof KeyboardEvent && event.key;
    if (key === "Escape") [input.value, input.ariaInvalid] = [text, null];
    if (key === "Escape" || (key === "Enter" && input instanceof HTMLInputElement)) input.blur();
  });
  return input;
}

/** @param {Address} target @param {Field | null} field @param {number} version */
function tools(target, field, version) {
  const tool = (/** @type {string} */ name, /** @type {string} */ title, /** @type {() => unknown} */ click) =>
    html("button", { "data-icon": name, title, "aria-label": title, tabindex: -1, click }, icon(name));
  const animate = async () => {
    if (await commit({ kind: "animate", target, time: now() }, version))
      await caughtUp().then(() => update({ track: join(target, "keys") }));
  };
  const keyable = field && field.kind !== "table" && field.kind !== "list" && describe(target.path).canBeKeyed;
  return html(
    "div",
    { class: "tools" },
    keyable && tool("key", `Animate ${nameOf(target)}`, animate),
    field && tool("cross", `Delete ${nameOf(target)}`, () => commit({ kind: "remove", target }, version)),
  );
}

/** A menu of the keys that a table lacks. A new key gets a row, and is written once it has a value. @param {Address} target @param {Field | null} field @param {number} version @param {number} depth */
export function adder(target, field, version, depth) {
  const keys = missingKeys(target.path, field?.children?.map(({ step }) => `${step}`) ?? []);
  if (keys.length === 0) return html("span");
  const options = keys.map((key) => html("option", { title: describe([...target.path, key]).help }, key));
  const menu = html(
    "select",
    { class: "add", "aria-label": `Add to ${nameOf(target) || "the film"}` },
    html("option", { value: "" }, "+ add"),
    ...options,
  );
  menu.addEventListener("change", () => {
    const added = rows(join(target, menu.value), null, version, depth);
    menu.value = "";
    menu.parentElement?.after(...added);
    /** @type {HTMLElement | null} */ (added[0].querySelector("input, select"))?.focus();
  });
  return menu;
}

/**
 * The row of a value, and those of everything in it.
 * @param {Address} target @param {Field | null} field Null if it is not written yet. @param {number} version
 * @param {number} depth @returns {HTMLElement[]}
 */
export function rows(target, field, version, depth) {
  const { help, isTable } = describe(target.path);
  const name = html("span", { class: "name", title: classes(`${nameOf(target)}:`, help) }, nameOf(target));
  const row = (/** @type {string} */ kind, /** @type {HTMLElement} */ middle) =>
    html(
      "div",
      { class: `field ${kind}`, style: { "--depth": `${depth}` } },
      name,
      middle,
      tools(target, field, version),
    );

  if (field ? field.kind !== "table" && field.kind !== "list" : !isTable) {
    const input = control(target, field, version);
    if (input instanceof HTMLInputElement && /^-?[\d.]+\s*[a-z]*$/i.test(input.value) && !describe(target.path).plain) {
      name.classList.add("scrub");
      name.addEventListener("pointerdown", (down) => scrub(down, input, target, version));
    }
    return [row("", input)];
  }
  if (field && !field.children) {
    const label = target.path
      .slice(-2)
      .map((_, index, last) => nameOf({ file: 0, path: last.slice(0, index + 1) }))
      .join(" ");
    const summary =
      field.text?.replace(/^\{\s*|\s*\}$/g, "").replaceAll(" = ", " ") ??
      `${field.count} ${field.count === 1 ? "entry" : "entries"}`;
    const open = html("button", { class: "open", title: summary, click: () => select({ label, target }) }, summary);
    return [row(typeof target.path.at(-1) === "number" ? "item" : "", open)];
  }
  return [row("group", adder(target, field, version, depth + 1)), ...innerRows(target, field, version, depth + 1)];
}

/** @param {Address} target @param {Field | null} field @param {number} version @param {number} depth @param {string[]} omitted */
export function innerRows(target, field, version, depth, omitted = []) {
  const children = field?.children ?? [];
  const more = (field?.count ?? 0) - children.length;
  return [
    ...children
      .filter(({ step }) => !omitted.includes(`${step}`))
      .flatMap((child) => rows(join(target, child.step), child, version, depth)),
    ...(more > 0 ? [html("p", { class: "empty" }, `and ${more} more, in the text`)] : []),
  ];
}
