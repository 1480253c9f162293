// A dialog of labelled inputs, some of which depend on others.
import { html, typed } from "../core/dom.js";

/** @typedef {Record<string, string>} Values */
/**
 * @typedef {object} Input
 * @property {string} label It is the key of its value too.
 * @property {"text" | "number" | "color" | "checkbox"} [type]
 * @property {(string | [string, string])[]} [options] Each is a value, or a value and what is shown for it.
 * @property {string} [value]
 * @property {boolean} [optional]
 */

/** @param {Input} input @param {string | undefined} typedIn */
function control({ label: name, type = "text", options, value = "", optional }, typedIn) {
  const shown = typedIn ?? value;
  if (!options) {
    const state = type === "checkbox" ? { checked: shown === "on" } : { value: shown, required: !optional };
    return html("input", { name, type, step: type === "number" && "any", autocomplete: "off", ...state });
  }
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return html(
    "select",
    { name, "aria-label": name, required: !optional },
    ...pairs.map(([own, text]) => html("option", { value: own, selected: own === shown }, text)),
  );
}

/**
 * @param {string} title
 * @param {(values: Values) => (Input | false)[]} inputs It is asked again whenever a menu changes.
 * @param {(values: Values) => Promise<string | null>} submit It gives why that cannot be done, and the form then stays up.
 */
export function showForm(title, inputs, submit) {
  const [dialog, rows, fault] = [
    typed("form", HTMLDialogElement),
    html("div", { class: "rows" }),
    html("p", { class: "refusal", role: "alert" }),
  ];
  const add = html("button", { class: "strong" }, "Add");
  const form = html(
    "form",
    {},
    html("h2", {}, title),
    rows,
    fault,
    html("footer", {}, html("button", { type: "button", click: () => dialog.close() }, "Cancel"), add),
  );
  const read = () => /** @type {Values} */ (Object.fromEntries(new FormData(form)));
  const draw = () => {
    const values = read();
    rows.replaceChildren(
      ...inputs(values).flatMap((input) =>
        input ? html("label", {}, html("span", {}, input.label), control(input, values[input.label])) : [],
      ),
    );
  };
  form.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    draw();
    /** @type {HTMLElement | null} */ (form.elements.namedItem(target.name))?.focus();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    add.disabled = true;
    fault.textContent = await submit(read());
    add.disabled = false;
    if (!fault.textContent) dialog.close();
  });
  // The second time, each input knows what the menus start at.
  draw();
  draw();
  dialog.replaceChildren(form);
  dialog.showModal();
  rows.querySelector("input")?.select();
}
