// Playing. The clock alone decides the frame, so a slow picture is skipped and never slows the film.

import { byId, typed } from "./dom.js";
import { playSound, silence } from "./sound.js";
import { state, update, watch } from "./state.js";
import { clamp, fps, framesOf, lastFrame, parseFrame, shotAt, timecode } from "./time.js";

const FASTEST = 8;
/** Faster than this, sound is only noise. */
const FASTEST_HEARD = 2;

/** Where playing last began, and the frames that it runs over. */
let run = { frame: 0, began: 0, first: 0, end: 1 };
let animation = 0;

function begin(frame = state.frame, began = performance.now()) {
  const [first, end] = state.loop ? framesOf(shotAt(frame)) : [0, lastFrame() + 1];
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
    update({ frame: clamp(frame, 0, lastFrame()), speed: 0 });
  }
}

/** @param {number} frame */
export function seek(frame) {
  update({ frame: clamp(Math.round(frame), 0, lastFrame()) });
  if (state.speed !== 0) begin();
}

/** @param {number} speed */
export function play(speed) {
  const atEnd = speed > 0 && state.frame >= lastFrame() && !state.loop;
  update({ speed, frame: atEnd ? 0 : state.frame });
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
  seek(way > 0 ? framesOf(state.shot)[1] : framesOf(shotAt(state.frame - 1))[0]);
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
    if (event.key === "Enter" && !Number.isNaN(parseFrame(field.value))) seek(parseFrame(field.value));
    if (event.key === "Enter" || event.key === "Escape") field.blur();
  });
  watch(["frame", "shot", "speed", "outline"], showTime);
  watch(["speed", "loop", "muted", "outline"], () => begin());

  // Browsers limit how often the address may change.
  let timer = 0;
  watch(["frame", "speed"], () => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#frame=${state.frame}`), 150);
  });
  addEventListener("hashchange", () => seek(frameInAddress()));
  update({ frame: Math.min(frameInAddress(), 2 ** 31) });
}
