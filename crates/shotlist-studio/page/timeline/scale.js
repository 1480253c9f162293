// The timeline's scale: which times are in view, and where each is.

import { byId } from "../core/dom.js";
import { state, update } from "../core/state.js";
import { clamp, fps } from "../core/time.js";

const FEWEST_FRAMES = 8;
/** Room after the film's end, for dragging its last edge out. */
const SPARE = 1.02;

let [left, pixels] = [0, 1];

/** Reading the layout for every item would be slow, so it is read when it changes. */
export function measure() {
  const box = byId("ruler").getBoundingClientRect();
  [left, pixels] = [box.left, Math.max(1, box.width)];
}

export const width = () => pixels;
export const perPixel = () => (state.view[1] - state.view[0]) / pixels;
export const whole = () => Math.max((state.outline?.length ?? 1) * SPARE, FEWEST_FRAMES / fps());

/** @param {number} time */
export const xOf = (time) => (time - state.view[0]) / perPixel();

/** @param {MouseEvent} event */
export const timeAt = (event) => state.view[0] + (event.clientX - left) * perPixel();

/** The left and width of a stretch of time, cut down to what can be seen. @param {number} start @param {number} end */
export function stretch(start, end) {
  const [from, to] = [start, end].map((time) => clamp(xOf(time), -4, pixels + 4));
  return { left: from, width: Math.max(1, to - from - 1) };
}

/** @param {number} start @param {number} end */
export const inView = (start, end = start) => end >= state.view[0] && start <= state.view[1];

/** @param {number} from @param {number} span */
export function look(from, span) {
  span = clamp(span, FEWEST_FRAMES / fps(), whole());
  from = clamp(from, 0, whole() - span);
  update({ view: [from, from + span] });
}

/** @param {number} factor More than 1 shows more time. @param {number} about The time that stays put. */
export function zoom(factor, about) {
  const [from, to] = state.view;
  const span = clamp((to - from) * factor, FEWEST_FRAMES / fps(), whole());
  look(about - ((about - from) * span) / (to - from), span);
}

export const fit = () => look(0, whole());

export function fitShot() {
  const shot = state.outline?.shots[state.shot];
  if (shot) look(shot.start - 0.06 * (shot.end - shot.start), 1.12 * (shot.end - shot.start));
}
