// Each shot as a strip of small pictures: one when it is narrow, and more as the timeline is zoomed in.

import { picture } from "../core/api.js";
import { html } from "../core/dom.js";
import { state } from "../core/state.js";
import { clamp, framesOf } from "../core/time.js";
import { paint } from "../viewer/screen.js";
import { inView, stretch, xOf } from "./scale.js";

/** @import {Outline} from "../core/types.js" */

const HEIGHT = 44;
/** A shot narrower than this many pixels has no pictures. */
const NARROWEST = 22;
const KEPT = 600;

/** `offset` is in frames from the shot's start. An old picture stands in until the right one comes. @type {{shot: string, offset: number, version: number, canvas: HTMLCanvasElement}[]} */
let kept = [];

const density = () => Math.max(1.5, devicePixelRatio);

/** The pictures of a shot that are in view. @param {Outline} outline @param {number} index */
function tiles({ shots, aspect, version }, index) {
  const { name, start, end } = shots[index];
  const [left, right, size] = [xOf(start), xOf(end), HEIGHT * clamp(aspect, 0.5, 4)];
  if (!inView(start, end) || right - left < NARROWEST) return [];
  const [[first, after], seen] = [framesOf(index), stretch(start, end)];
  const own = kept.filter(({ shot }) => shot === name);
  const found = [];
  for (let x = left + Math.floor((seen.left - left) / size) * size; x < seen.left + seen.width; x += size) {
    const middle = (x + Math.min(x + size, right)) / 2;
    const offset = Math.floor(((middle - left) / (right - left)) * (after - first));
    const away = (/** @type {{offset: number}} */ other) => Math.abs(other.offset - offset);
    const nearest = own.toSorted((a, b) => away(a) - away(b)).at(0);
    const isRight = nearest?.version === version && away(nearest) <= (0.25 * size * (after - first)) / (right - left);
    found.push({ x: x - seen.left, size, offset, frame: first + offset, nearest, isRight });
  }
  return found;
}

/** @param {Outline} outline @param {number} index */
export function filmstrip(outline, index) {
  const all = tiles(outline, index);
  if (all.length === 0) return null;
  const { width } = stretch(outline.shots[index].start, outline.shots[index].end);
  const version = all.every(({ isRight }) => isRight) && outline.version;
  const canvas = html("canvas", {
    width: Math.ceil(width * density()),
    height: HEIGHT * density(),
    "data-version": version,
  });
  const pen = canvas.getContext("2d");
  pen?.scale(density(), density());
  for (const { x, size, nearest } of all) if (nearest) pen?.drawImage(nearest.canvas, x, 0, size + 0.5, HEIGHT);
  return canvas;
}

/** Fetches one picture that is missing or old: first for shots that have none. False if there is none to fetch. */
export async function fetchThumbnail() {
  const { outline } = state;
  if (!outline) return false;
  const due = outline.shots.flatMap(({ name }, index) =>
    tiles(outline, index).flatMap((tile) => (tile.isRight ? [] : { name, ...tile })),
  );
  const next = due.find(({ nearest }) => !nearest) ?? due.at(0);
  if (!next) return false;
  const [{ name, offset, frame, size, nearest }, { version }, canvas] = [next, outline, html("canvas")];
  paint(canvas, (await picture({ version, frame, width: Math.round(size * density()), idle: true })).image);
  kept = kept.filter((old) => old !== nearest || old.version === version).slice(-KEPT);
  kept.push({ shot: name, offset, version, canvas });
  return true;
}
