// What the timeline fills in when nothing else is going on: thumbnails, the waveform, and effects' levels.

import { get, latest, picture } from "./api.js";
import { html } from "./dom.js";
import { inView, perPixel, width } from "./scale.js";
import { paint } from "./screen.js";
import { measureNext, peak } from "./sound.js";
import { state, watch } from "./state.js";
import { fps, framesOf } from "./time.js";

/** @import {Levels, Shot} from "./types.js" */

/** A shot narrower than this many pixels has no thumbnail. */
const NARROWEST = 22;
const KEPT_THUMBNAILS = 400;
/** Milliseconds without a change that count as rest. */
const REST = 200;

/** By shot name. An old picture stays until the new one comes. @type {Map<string, HTMLCanvasElement>} */
const thumbnails = new Map();
/** @type {Levels & {stamp: string, names: string[]}} */
let levels = { from: 0, to: 1, levels: [], stamp: "", names: [] };

/** @param {Shot} shot */
export function thumbnail(shot) {
  if ((shot.end - shot.start) / perPixel() < NARROWEST) return null;
  const canvas = thumbnails.get(shot.name) ?? html("canvas", { width: 1, height: 1 });
  thumbnails.delete(shot.name);
  thumbnails.set(shot.name, canvas);
  if (thumbnails.size > KEPT_THUMBNAILS) thumbnails.delete([...thumbnails.keys()][0]);
  return canvas;
}

async function drawNextThumbnail() {
  if (!state.outline) return false;
  const { shots, version, aspect } = state.outline;
  const isDue = (/** @type {Shot} */ shot) =>
    inView(shot.start, shot.end) &&
    thumbnails.has(shot.name) &&
    thumbnails.get(shot.name)?.dataset.version !== `${version}`;
  const index = shots.findIndex(isDue);
  const canvas = thumbnails.get(shots[index]?.name);
  if (!canvas) return false;
  const [first, end] = framesOf(index);
  const query = {
    version,
    frame: Math.floor((first + end) / 2),
    width: Math.round(44 * aspect * Math.max(1.5, devicePixelRatio)),
    idle: true,
  };
  paint(canvas, (await picture(query)).image);
  canvas.dataset.version = `${version}`;
  return true;
}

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
      else if (state.speed === 0 && (await drawNextThumbnail())) continue;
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
