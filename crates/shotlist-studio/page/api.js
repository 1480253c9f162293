// Requests to the server. Addresses are relative, so each carries the page's token.

/** @import {Edit, Outcome, Picture} from "./types.js" */
/** @typedef {Record<string, string | number | boolean | object>} Query */

/** The server answered, and said no. */
export class Refusal extends Error {}

/** @param {string} name @param {Query} query */
export function address(name, query = {}) {
  const text = (/** @type {Query[string]} */ value) => (typeof value === "object" ? JSON.stringify(value) : `${value}`);
  return `api/${name}?${new URLSearchParams(Object.entries(query).map(([key, value]) => [key, text(value)]))}`;
}

/** @param {string} url @param {RequestInit} [options] */
async function request(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @param {string} name @param {Query} [query] @returns {Promise<any>} */
export async function get(name, query) {
  return (await request(address(name, query))).json();
}

/** @param {string} name @param {Query} query */
export async function bytes(name, query) {
  return (await request(address(name, query))).arrayBuffer();
}

/** @param {"preview" | "edit" | "undo" | "redo"} name @param {number} base @param {Edit} [edit] @returns {Promise<Outcome>} */
export async function post(name, base, edit) {
  const options = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ base, edit }),
  };
  return (await request(`api/${name}`, options)).json();
}

/** @param {Query} query @returns {Promise<Picture>} */
export async function picture(query) {
  const buffer = await bytes("picture", query);
  const length = new DataView(buffer).getUint32(0, true);
  const { size, ...about } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const [rgb, image] = [new Uint8Array(buffer, 4 + length), new ImageData(size[0], size[1])];
  const rgba = new Uint32Array(image.data.buffer);
  for (let pixel = 0, at = 0; pixel < rgba.length; pixel++, at += 3) {
    rgba[pixel] = rgb[at] | (rgb[at + 1] << 8) | (rgb[at + 2] << 16) | 0xff000000;
  }
  return { ...about, image };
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
