// The line at the top that says what the last edit changed, or why it was not made.

import { Refusal } from "./api.js";
import { byId, html, present } from "./dom.js";

/** @import {Outcome} from "./types.js" */

/** @param {import("./dom.js").Child[]} parts */
function show(...parts) {
  const news = byId("news");
  news.replaceChildren(...present(parts));
  news.title = present(parts)
    .map((part) => (typeof part === "string" ? part : part.textContent))
    .join("\n");
}

/** @param {Outcome} outcome @param {string} prefix */
export function announce({ label, note, diffs }, prefix = "") {
  const diff = diffs.at(0);
  const small = diff && diff.removed.length <= 1 && diff.added.length <= 1;
  show(
    note && html("span", { class: "note" }, note),
    diff && html("span", {}, `${prefix}${label} · ${diff.file}:${diff.line}`),
    small && diff.removed.length > 0 && html("del", {}, `− ${diff.removed[0].trim()}`),
    small && diff.added.length > 0 && html("ins", {}, `+ ${diff.added[0].trim()}`),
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
