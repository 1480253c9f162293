// The line at the top that says what the last edit changed, or why it was not made.

import { Refusal } from "./api.js";
import { byId, html, present } from "./dom.js";

/** @import {Outcome} from "./types.js" */

/** @param {import("./dom.js").Child[]} parts */
function show(...parts) {
  const news = byId("news");
  news.classList.toggle(
    "long",
    parts.some((part) => part instanceof HTMLElement && part.matches(".note, .refusal")),
  );
  news.replaceChildren(...present(parts));
  news.title = present(parts)
    .map((part) => (typeof part === "string" ? part : part.textContent))
    .join("\n");
}

/** Characters that are kept on each side of what changed in a line. */
const CONTEXT = 14;

/** Two lines, less the ends that they share. @param {string} old @param {string} changed */
function excerpts(old, changed) {
  const most = Math.min(old.length, changed.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === changed[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  [head, tail] = [head, tail].map((shared) => (shared > 2 * CONTEXT ? shared - CONTEXT : 0));
  return [old, changed].map((line) => `${head ? "…" : ""}${line.slice(head, line.length - tail)}${tail ? "…" : ""}`);
}

/** @param {Outcome} outcome @param {string} prefix */
export function announce({ label, note, diffs, repairs }, prefix = "") {
  const diff = diffs.at(0);
  const small = diff && diff.removed.length <= 1 && diff.added.length <= 1;
  const [removed, added] = small ? excerpts(diff.removed.join("").trim(), diff.added.join("").trim()) : [];
  show(
    note && html("span", { class: "note" }, note),
    diff && html("span", { class: "where" }, `${prefix}${label} · ${diff.file}:${diff.line}`),
    repairs.length > 0 && html("span", {}, `and ${repairs.length} more that depended on it`),
    removed && html("del", {}, `− ${removed}`),
    added && html("ins", {}, `+ ${added}`),
  );
}

/** @param {string} text */
export const mention = (text) => show(html("span", { class: "note" }, text));

/** @param {unknown} error */
export function complain(error) {
  const lost = error instanceof TypeError && /fetch|network|load failed/i.test(error.message);
  const text = lost
    ? "the studio has stopped; every edit that it showed here is saved"
    : error instanceof Refusal
      ? error.message
      : `${error}`;
  show(html("span", { class: "refusal" }, text));
}
