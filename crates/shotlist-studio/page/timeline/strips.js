// What the timeline fills in when nothing else is going on: thumbnails, the waveform, and effects' levels.

import { get, latest } from "../core/api.js";
import { html } from "../core/dom.js";
import { state, watch } from "../core/state.js";
import { fps } from "../core/time.js";
import { measureNext, peak } from "../transport/sound.js";
import { perPixel, width } from "./scale.js";
import { fetchThumbnail } from "./thumbnails.js";

/** @import {Levels} from "../core/types.js" */

/** Milliseconds without a change that count as rest. */
const REST = 200;

/** @type {Levels & {stamp: string, names: string[]}} */
let levels = { from: 0, to: 1, levels: [], stamp: "", names: [] };

/** A graph with a column to a pixel. @param {string} color @param {boolean} centred @param {(from: number, to: number) => number} level */
function graph(color, centred, level) {
  const canvas = html("canvas", { width: Math.ceil(width()), height: 48 });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  pen.fillStyle = color;
  for (let x = 0; x < canvas.width; x++) {
    const time = state.view[0] + x * perPixel();
    const height = Math.min(1, level(time, time + perPixel())) * (canvas.height - 4);
    if (height > 0) pen.fillRect(x, (canvas.height - height) / (centred ? 2 : 1), 1, height);
  }
  return canvas;
}

export const waveform = () => graph("#4f9c7c", true, (from, to) => peak(from, to) ** 0.7);

/** @param {string} name */
export function effectLevel(name) {
  const columns = levels.levels[levels.names.indexOf(name)] ?? [];
  const most = Math.max(1, ...columns);
  return graph(
    "#d9c98a66",
    false,
    (time) => (columns[Math.floor(((time - levels.from) / (levels.to - levels.from)) * columns.length)] ?? 0) / most,
  );
}

async function loadLevels() {
  const [[from, to], version, names] = [
    state.view,
    state.version,
    state.outline?.effects.map(({ name }) => name) ?? [],
  ];
  const columns = Math.ceil(Math.min(width(), 4 * (to - from) * fps()));
  const stamp = JSON.stringify([from, to, version, columns, names]);
  if (stamp === levels.stamp || names.length === 0) return false;
  levels = { ...(await get("levels", { version, from, to, width: columns })), stamp, names };
  return true;
}

/** @param {() => void} redraw */
export function fillInAtRest(redraw) {
  let [timer, resting] = [0, false];
  const work = latest(async () => {
    while (resting && !state.dragging) {
      if (await loadLevels()) redraw();
      else if (state.speed === 0 && (await fetchThumbnail())) redraw();
      else if (await measureNext()) redraw();
      else break;
    }
  });
  const wait = () => {
    resting = false;
    clearTimeout(timer);
    timer = setTimeout(() => {
      resting = true;
      void work();
    }, REST);
  };
  watch(["outline", "view", "speed", "dragging"], wait);
  watch(["frame"], () => state.speed === 0 && wait());
}
