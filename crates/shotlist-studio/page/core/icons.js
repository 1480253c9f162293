// Line icons, on a grid of 16.

import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const PATHS = {
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  help: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.9 8 10M8 12.7v.1",
  first: "M4 3.5v9M12 3.5 6.5 8l5.5 4.5z",
  last: "M12 3.5v9M4 3.5 9.5 8 4 12.5z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  loop: "M3 8V7a2.5 2.5 0 0 1 2.5-2.5H13l-2-2M13 8v1a2.5 2.5 0 0 1-2.5 2.5H3l2 2",
  sound: "M2.5 6v4H5l3.5 3V3L5 6zM11 6a3 3 0 0 1 0 4M12.8 4.2a5.5 5.5 0 0 1 0 7.6",
  muted: "M2.5 6v4H5l3.5 3V3L5 6zM11 6.5l3 3M14 6.5l-3 3",
  plus: "M2 3.5h12v9H2zM8 6v4M6 8h4",
  split: "M8 2v12M5.5 4.5H2v7h3.5M10.5 4.5H14v7h-3.5",
  key: "M8 3.5 12.5 8 8 12.5 3.5 8z",
  flag: "M4 14V3h8l-2 2.75 2 2.75H4",
  bin: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  fit: "M2 4v8M14 4v8M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  add: "M8 3.5v9M3.5 8h9",
  find: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.3 10.3 14 14",
  cross: "M5 5l6 6M11 5l-6 6",
};

/** @param {string} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
