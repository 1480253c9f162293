// What the film format allows at a place, from its JSON Schema.

import { get } from "./api.js";

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [description]
 * @property {string | string[]} [type]
 * @property {string[]} [enum]
 * @property {Schema[]} [allOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | false} [additionalProperties]
 * @property {Record<string, Schema>} [definitions]
 */

/** @type {Schema} */
let root = {};

export async function loadSchema() {
  root = await get("schema");
}

/** The plain forms that a schema allows. @param {Schema} schema @returns {Schema[]} */
function forms(schema) {
  if (schema.$ref) return forms(root.definitions?.[schema.$ref.split("/").at(-1) ?? ""] ?? {});
  return (schema.allOf ?? schema.anyOf)?.flatMap(forms) ?? [schema];
}

/** @param {(string | number)[]} path */
function schemasAt(path) {
  let found = [root];
  for (const step of path) {
    const inner = (/** @type {Schema} */ form) => {
      if (typeof step === "number") return form.items ?? [];
      return form.properties && Object.hasOwn(form.properties, step)
        ? form.properties[step]
        : form.additionalProperties || [];
    };
    found = found.flatMap(forms).flatMap(inner);
  }
  return found;
}

/** @param {(string | number)[]} path */
export function describe(path) {
  const found = schemasAt(path);
  const all = found.flatMap(forms);
  const only = (/** @type {(form: Schema) => unknown} */ test) => all.length > 0 && all.every(test);
  return {
    help: found.find((schema) => schema.description)?.description ?? "",
    /** Whether whatever is typed is text. */
    plain: only((form) => form.type === "string" || form.enum),
    /** Every value, where they can be listed. */
    choices: only((form) => form.enum || form.type?.includes("boolean"))
      ? [...new Set(all.flatMap((form) => form.enum ?? ["true", "false"]))]
      : null,
    isTable: only((form) => form.properties),
    canBeKeyed: all.some((form) => form.properties?.keys),
  };
}

/** The keys that a table could gain. @param {(string | number)[]} path @param {string[]} written */
export function missingKeys(path, written) {
  const tables = schemasAt(path)
    .flatMap(forms)
    .flatMap((form) => form.properties ?? []);
  const fitting = tables.filter((keys) => written.every((key) => key in keys));
  return [...new Set(fitting.flatMap(Object.keys))].filter((key) => !written.includes(key)).sort();
}
