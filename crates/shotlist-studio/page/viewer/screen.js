// A canvas that keeps up with the playhead: quick pictures at whatever size is fast enough, then a sharp one at rest.

import { latest, picture } from "../core/api.js";
import { state } from "../core/state.js";
import { clamp, fps } from "../core/time.js";

/** @import {Picture} from "../core/types.js" */

/** Milliseconds that a picture may take while scrubbing, and the least that it is given while playing. */
const SCRUB_BUDGET = 34;
const PLAY_BUDGET = 15;
/** Milliseconds at rest before the sharp picture is asked for. */
const REST = 160;
/** Each step down has two thirds of the pixels. The server keeps a renderer for each size, so sizes are few. */
const STEP = Math.sqrt(2 / 3);
const NARROWEST = 240;

/** @param {HTMLCanvasElement} canvas @param {ImageData} image */
export function paint(canvas, image) {
  if (canvas.width !== image.width || canvas.height !== image.height)
    [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(atRest: boolean) => import("../core/api.js").Query} extra More of the request.
 * @param {(picture: Picture) => void} shown
 * @returns {() => void} Call it whenever the picture is out of date.
 */
export function screen(canvas, extra, shown) {
  let [steps, spare, slow, changes, timer, full] = [2, 0, 0, 0, 0, 0];

  const fetchAt = (/** @type {number} */ width, /** @type {boolean} */ idle) =>
    picture({ version: state.version, frame: state.frame, width, idle, ...extra(idle) });

  /** @param {Picture} picture @param {boolean} sharp */
  function show(picture, sharp) {
    paint(canvas, picture.image);
    Object.assign(canvas.dataset, { frame: picture.frame, version: picture.version, sharp });
    shown(picture);
  }

  /** @param {number} took */
  function adapt(took) {
    const budget = state.speed === 0 ? SCRUB_BUDGET : Math.max(PLAY_BUDGET, 850 / fps());
    slow = took > budget ? slow + 1 : 0;
    spare = took < budget * 0.6 ? spare + 1 : 0;
    // One slow picture may only be the first of its size.
    const change = slow >= 2 ? (took > 2 * budget ? 2 : 1) : spare >= 4 ? -1 : 0;
    if (change !== 0) [slow, spare] = [0, 0];
    steps = clamp(steps + change, 0, Math.max(0, Math.floor(Math.log(NARROWEST / full) / Math.log(STEP))));
  }

  const sharpen = latest(async () => {
    const wanted = changes;
    if (state.speed !== 0 || full === 0) return;
    const picture = await fetchAt(full, true);
    if (wanted === changes) show(picture, true);
  });

  const draft = latest(async () => {
    if (!state.version || full === 0) return;
    const [wanted, sharp, began] = [changes, steps === 0 && !extra(true).blur, performance.now()];
    show(await fetchAt(Math.round(full * STEP ** steps), false), sharp);
    adapt(performance.now() - began);
    if (!sharp && wanted === changes) timer = setTimeout(sharpen, REST);
  });

  function refresh() {
    changes++;
    clearTimeout(timer);
    void draft();
  }

  new ResizeObserver(() => {
    full = Math.round(canvas.clientWidth * devicePixelRatio);
    refresh();
  }).observe(canvas);
  return refresh;
}
