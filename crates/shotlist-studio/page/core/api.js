// Requests to the server. Addresses are relative, so each carries the page's token.

/** @import {Edit, Mend, Outcome, Picture, View} from "./types.js" */
/** @typedef {Record<string, string | number | boolean | object>} Query */

/** The server answered, and said no. */
export class Refusal extends Error {
  /** Whether that is because the film has changed. */
  isConflict = false;
}

/** @param {string} name @param {Query} query */
export function address(name, query = {}) {
  const text = (/** @type {Query[string]} */ value) => (typeof value === "object" ? JSON.stringify(value) : `${value}`);
  return `api/${name}?${new URLSearchParams(Object.entries(query).map(([key, value]) => [key, text(value)]))}`;
}

/** @param {string} url @param {RequestInit} [options] */
async function request(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw Object.assign(new Refusal(await response.text()), { isConflict: response.status === 409 });
  return response;
}

/** @param {string} name @param {Query} [query] @param {RequestInit} [options] @returns {Promise<any>} */
export async function get(name, query, options) {
  return (await request(address(name, query), options)).json();
}

/** @param {string} name @param {Query} query */
export async function bytes(name, query) {
  return (await request(address(name, query))).arrayBuffer();
}

/** @param {"preview" | "edit" | "undo" | "redo" | "view"} name @param {{base: number, edit?: Edit, mend?: Mend, view?: View}} change @returns {Promise<Outcome>} */
export async function post(name, change) {
  const options = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(change),
  };
  return (await request(`api/${name}`, options)).json();
}

/** @param {Query} query @param {"picture" | "alternative"} name @returns {Promise<Picture>} */
export async function picture(query, name = "picture") {
  const buffer = await bytes(name, query);
  const length = new DataView(buffer).getUint32(0, true);
  const { size, ...about } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const [rgb, image] = [new Uint8Array(buffer, 4 + length), new ImageData(size[0], size[1])];
  const rgba = new Uint32Array(image.data.buffer);
  for (let pixel = 0, at = 0; pixel < rgba.length; pixel++, at += 3) {
    rgba[pixel] = rgb[at] | (rgb[at + 1] << 8) | (rgb[at + 2] << 16) | 0xff000000;
  }
  return { ...about, size, image };
}

/**
 * Runs `work` one at a time. However many calls come while it runs, it runs just once more.
 * @param {() => Promise<unknown>} work
 */
export function latest(work) {
  let [running, wanted] = [false, false];
  const run = async () => {
    wanted = true;
    if (running) return;
    [running, wanted] = [true, false];
    try {
      await work();
    } finally {
      running = false;
      if (wanted) void run();
    }
  };
  return run;
}
