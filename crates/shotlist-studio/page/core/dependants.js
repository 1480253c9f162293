// Shows what else an edit would change, and asks what is to become of that.
import { post } from "./api.js";
import { html, typed } from "./dom.js";
import { mention } from "./news.js";
/** @import {Edit, Mend, Repair} from "./types.js" */

/** @type {[Mend, string][]} */
const WAYS = [
  ["move", "Keep what can be kept"],
  ["remove", "Remove them too"],
];

/** @param {Repair} repair */
const entry = ({ thing, change, file, line }) =>
  html("li", {}, `${thing} ${change} `, html("span", { class: "dim" }, line > 0 ? `${file}:${line}` : file));

/**
 * @param {Edit} edit @param {number} base @param {Error} refusal It is thrown again if nothing can be done.
 * @returns {Promise<Mend | null>} Null if the user would rather not.
 */
export async function askAboutDependants(edit, base, refusal) {
  mention("looking for what depends on it…");
  const [sections, shown] = [/** @type {HTMLElement[]} */ ([]), new Set()];
  for (const [mend, label] of WAYS) {
    const repairs = (await post("preview", { base, edit, mend }).catch(() => null))?.repairs;
    if (!repairs || shown.has(JSON.stringify(repairs))) continue;
    shown.add(JSON.stringify(repairs));
    const keepsNone = repairs.every(({ change }) => change === "is removed");
    sections.push(
      html(
        "section",
        {},
        html("ul", {}, ...repairs.map(entry)),
        html("button", { class: "strong", value: mend }, keepsNone ? WAYS[1][1] : label),
      ),
    );
  }
  if (sections.length === 0) throw refusal;
  const dialog = typed("dependants", HTMLDialogElement);
  dialog.replaceChildren(
    html(
      "form",
      { method: "dialog" },
      html("h2", {}, "Other things depend on this"),
      ...sections,
      html("button", { value: "" }, "Cancel"),
    ),
  );
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return WAYS.find(([mend]) => mend === dialog.returnValue)?.[0] ?? null;
}
