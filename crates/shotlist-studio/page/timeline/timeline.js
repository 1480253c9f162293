// The timeline's ruler, playhead, scrubbing and zoom.

import { byId, drag, html, present, wheeled } from "../core/dom.js";
import { state, update, watch } from "../core/state.js";
import { clamp, fps, now, timecode } from "../core/time.js";
import { goToFinding } from "../panels/findings.js";
import { seek } from "../transport/transport.js";
import { pinnedLanes, scrollingLanes } from "./lanes.js";
import { fit, inView, look, measure, perPixel, stretch, timeAt, whole, width, xOf, zoom } from "./scale.js";
import { fillInAtRest } from "./strips.js";

/** The least pixels between labelled ticks. */
const TICK_SPACE = 72;

function ticks() {
  const second = Math.max(1, Math.round(fps()));
  const parts = Array.from({ length: second }, (_, index) => index + 1).filter((frames) => second % frames === 0);
  const spacings = [
    ...parts,
    ...[2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14400].map((seconds) => seconds * second),
  ];
  const pixels = (/** @type {number} */ frames) => frames / fps() / perPixel();
  const major = spacings.find((frames) => pixels(frames) >= TICK_SPACE) ?? spacings[spacings.length - 1];
  const minor = spacings.find((frames) => pixels(frames) >= 10 && major % frames === 0) ?? major;
  const marks = [];
  for (let frame = Math.floor((state.view[0] * fps()) / major) * major; frame / fps() < state.view[1]; frame += minor) {
    const label =
      frame % major === 0 &&
      xOf(frame / fps()) < width() - TICK_SPACE * 0.7 &&
      timecode(frame)
        .replace(/^00:/, "")
        .slice(0, major < second ? undefined : -3);
    marks.push(html("div", { class: label ? "tick" : "tick minor", style: { left: xOf(frame / fps()) } }, label));
  }
  return marks;
}

function findingMarks() {
  const taken = new Set();
  const worstFirst = [...(state.findings ?? [])].sort((a, b) => a.severity.localeCompare(b.severity));
  return worstFirst.map((finding) => {
    const left = xOf(finding.frame / fps());
    if (!inView(finding.frame / fps()) || taken.has(Math.round(left / 4))) return null;
    taken.add(Math.round(left / 4));
    const pointerdown = (/** @type {PointerEvent} */ event) => {
      event.stopPropagation();
      goToFinding(finding);
    };
    return html("div", {
      class: `finding ${finding.severity}`,
      title: `${finding.code}: ${finding.message}`,
      style: { left },
      pointerdown,
    });
  });
}

function draw() {
  if (!state.outline) return;
  const shot = state.outline.shots[state.shot];
  const looped = state.loop && shot && html("div", { class: "looped", style: stretch(shot.start, shot.end) });
  byId("ruler").replaceChildren(...present([...ticks(), looped, ...findingMarks().reverse()]));
  byId("pinned").replaceChildren(...pinnedLanes(state.outline));
  byId("lanes").replaceChildren(...scrollingLanes(state.outline));
  const [from, to] = state.view.map((time) => clamp((100 * time) / whole(), 0, 100));
  Object.assign(byId("range-thumb").style, {
    left: `${from}%`,
    width: `${to - from}%`,
    opacity: to - from > 99.9 ? 0 : 1,
  });
  placePlayhead();
}

let drawing = 0;

function redraw() {
  cancelAnimationFrame(drawing);
  drawing = requestAnimationFrame(draw);
}

function placePlayhead() {
  byId("playhead").style.translate = `${Math.round(xOf(now()))}px`;
}

/** @param {PointerEvent} down */
function scrub(down) {
  if (!(down.target instanceof Element) || !down.target.closest("#ruler, .strip")) return;
  const [from, to] = state.view;
  if (down.button === 1) return drag(down, { move: (dx) => look(from - dx * perPixel(), to - from) });
  if (down.button !== 0) return;
  update({ speed: 0 });
  seek(timeAt(down) * fps());
  drag(down, { move: (_x, _y, event) => seek(timeAt(event) * fps()) });
}

/** The wheel scrolls the rows; over the ruler and the shots, or with Ctrl, it zooms. @param {WheelEvent} event */
function wheel(event) {
  const [dx, dy] = wheeled(event);
  const overRows = event.target instanceof Element && event.target.closest("#lanes");
  if (event.shiftKey || Math.abs(dx) > Math.abs(dy))
    look(state.view[0] + (dx || dy) * perPixel(), state.view[1] - state.view[0]);
  else if (event.ctrlKey || event.metaKey || !overRows) zoom(Math.exp(clamp(dy, -120, 120) / 300), timeAt(event));
  else return;
  event.preventDefault();
}

export function setUpTimeline() {
  const timeline = byId("timeline");
  timeline.addEventListener("pointerdown", scrub);
  timeline.addEventListener("wheel", wheel, { passive: false });
  byId("range").addEventListener("pointerdown", (down) => {
    const [from, to] = state.view;
    drag(down, { move: (dx) => look(from + (dx / width()) * whole(), to - from) });
  });
  byId("splitter").addEventListener("pointerdown", (down) => {
    const height = timeline.clientHeight;
    drag(down, {
      move: (_x, dy) =>
        document.body.style.setProperty("--timeline", `${clamp(height - dy, 120, innerHeight - 220)}px`),
    });
  });
  new ResizeObserver(() => {
    measure();
    timeline.style.setProperty("--width", `${width()}px`);
    update({ view: [...state.view] });
  }).observe(byId("ruler"));

  // A view of the whole film stays one, but never changes scale under a drag.
  let known = 0;
  watch(["outline", "dragging"], () => {
    if (state.dragging || !state.outline || known === whole()) return;
    const [from, to] = state.view;
    if (to - from >= known - 1e-6) fit();
    else look(from, to - from);
    known = whole();
  });
  watch(["frame"], () => {
    const span = state.view[1] - state.view[0];
    if (state.outline && !state.dragging && !inView(now()))
      look(now() - (state.speed < 0 ? 0.95 : state.speed > 0 ? 0.05 : 0.5) * span, span);
    placePlayhead();
  });
  watch(["outline", "detail", "view", "selection", "track", "findings", "loop"], redraw);
  fillInAtRest(redraw);
}
