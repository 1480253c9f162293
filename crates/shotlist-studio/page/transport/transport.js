// Playing. The clock alone decides the frame, so a slow picture is skipped and never slows the film.

import { get } from "../core/api.js";
import { byId, typed } from "../core/dom.js";
import { complain, mention } from "../core/news.js";
import { state, update, watch } from "../core/state.js";
import { clamp, fps, frameFrom, framesOf, lastFrame, parseFrame, shotAt, timecode } from "../core/time.js";
import { playSound, silence } from "./sound.js";

const FASTEST = 8;
/** Faster than this, sound is only noise. */
const FASTEST_HEARD = 2;

/** Milliseconds between changes of the address. Browsers limit how often it may change. */
const ADDRESS_REST = 350;
/** While the film plays, going back a cut passes over one that is this many seconds behind. */
const GRACE = 0.5;

/** Where playing last began, and the frames that it runs over. */
let run = { frame: 0, began: 0, first: 0, end: 1 };
let animation = 0;

function begin(frame = state.frame, began = performance.now()) {
  const waits = state.speed > 0 ? (state.outline?.choices ?? []).map((choice) => frameFrom(choice.end)) : [];
  const [first, end] = state.loop
    ? framesOf(shotAt(frame))
    : [0, waits.find((end) => end - 1 > frame) ?? lastFrame() + 1];
  run = { frame, began, first, end };
  cancelAnimationFrame(animation);
  silence();
  if (state.speed === 0) return;
  animation = requestAnimationFrame(tick);
  if (state.speed > 0 && state.speed <= FASTEST_HEARD && !state.muted)
    void playSound(frame / fps(), end / fps(), state.speed, began);
}

function tick() {
  const frame = run.frame + Math.trunc(((performance.now() - run.began) / 1000) * fps() * state.speed);
  if (frame >= run.first && frame < run.end) {
    update({ frame });
    animation = requestAnimationFrame(tick);
  } else if (state.loop) {
    update({ frame: state.speed > 0 ? run.first : run.end - 1 });
    begin();
  } else {
    update({ frame: clamp(frame, 0, run.end - 1), speed: 0, waiting: frame >= run.end && run.end <= lastFrame() });
  }
}

/** @param {number} frame */
export function seek(frame) {
  update({ frame: clamp(Math.round(frame), 0, lastFrame()), waiting: false });
  if (state.speed !== 0) begin();
}

/** @param {number} speed */
export function play(speed) {
  const atEnd = speed > 0 && state.frame >= lastFrame() && !state.loop;
  update({ speed, waiting: false, frame: atEnd ? 0 : state.frame });
}

/** As J and L do: each press the same way doubles the speed. @param {1 | -1} way */
export const shuttle = (way) => play(state.speed * way > 0 ? clamp(state.speed * 2, -FASTEST, FASTEST) : way);

/** @param {number} frames */
export function step(frames) {
  update({ speed: 0 });
  seek(state.frame + frames);
}

/** @param {1 | -1} way */
export function toCut(way) {
  const [first, end] = framesOf(state.shot);
  const isAtStart = state.frame - first <= (state.speed > 0 ? GRACE * fps() * state.speed : 0);
  seek(way > 0 ? end : isAtStart ? framesOf(shotAt(first - 1))[0] : first);
}

/** Goes to a frame, a time, or anything that has a name. @param {string} text */
async function seekTyped(text) {
  let frame = parseFrame(text);
  if (Number.isNaN(frame)) {
    const ask = (/** @type {string} */ name) => get("time", { version: state.saved, name });
    frame = frameFrom(await ask(text).catch((error) => ask(`${text}.start`).catch(() => Promise.reject(error))));
  }
  if (frame > lastFrame() + 1) mention(`${text} is past the film's end, at ${timecode(lastFrame() + 1)}`);
  seek(frame);
}

function frameInAddress() {
  return Math.max(0, parseInt(new URLSearchParams(location.hash.slice(1)).get("frame") ?? "") || 0);
}

export function setUpTransport() {
  const field = typed("timecode", HTMLInputElement);
  const showTime = () => {
    if (document.activeElement !== field) field.value = timecode(state.frame);
    const speed = state.speed !== 0 && state.speed !== 1 ? ` · ${state.speed}×` : "";
    byId("frame").textContent =
      `${state.frame} / ${lastFrame() + 1} · ${state.outline?.shots[state.shot]?.name ?? ""}${speed}`;
  };
  field.addEventListener("focus", () => field.select());
  field.addEventListener("blur", showTime);
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && field.value.trim()) seekTyped(field.value.trim()).catch(complain);
    if (event.key === "Enter" || event.key === "Escape") field.blur();
  });
  watch(["frame", "shot", "speed", "outline"], showTime);
  watch(["speed", "loop", "muted", "outline"], () => begin());

  let timer = 0;
  const noteFrame = () => {
    timer = 0;
    history.replaceState(null, "", `#frame=${state.frame}`);
  };
  watch(["frame"], () => (timer ||= setTimeout(noteFrame, ADDRESS_REST)));
  addEventListener("hashchange", () => seek(frameInAddress()));
  update({ frame: Math.min(frameInAddress(), 2 ** 31) });
}
