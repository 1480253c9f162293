// The curves of the selected track, one band for each component. Keys drag up and down for their values.

import { get, latest } from "../core/api.js";
import { byId, classes, drag, html, polyline, svg, typed } from "../core/dom.js";
import { gesture } from "../core/edits.js";
import { currentTrack, isSelected, select, state, watch } from "../core/state.js";
import { brief, clamp, distance, now } from "../core/time.js";
import { trackName } from "./lanes.js";

/** @import {Graph, Edit, Part, Track} from "../core/types.js" */

const GAP = 4;
/** Pixels between a curve's extremes and its band's edges. */
const MARGIN = { top: 18, bottom: 7, side: 7 };

const area = byId("curve-area");

/** @type {{curve: Graph, track: Track, version: number} | null} */
let shown = null;
/** Each band's least and greatest height. They hold still during a drag. @type {[number, number][]} */
let extents = [];

/** @param {Part} part @param {number} value */
const heightOf = (part, value) => (part.logarithmic ? Math.log(Math.abs(value)) : value);

/** @param {Graph} curve @param {number} time */
const xOf = ({ from, to }, time) => MARGIN.side + ((time - from) / (to - from)) * (area.clientWidth - 2 * MARGIN.side);

/** @param {Part} part @returns {[number, number]} */
function extent(part) {
  const heights = part.samples.map((value) => heightOf(part, value));
  const [least, most] = [Math.min(...heights), Math.max(...heights)];
  const spare = most - least > 1e-9 ? 0 : Math.max(0.5, Math.abs(most) / 10);
  return [least - spare, most + spare];
}

/**
 * The edit that raises a key by `rise`, if it can be raised.
 * @param {{curve: Graph, track: Track}} from @param {number} band @param {number} index
 * @param {number} rise @param {number} step @returns {Edit | null}
 */
function raising({ curve, track }, band, index, rise, step) {
  const part = curve.parts[band];
  const { value, target } = part.keys[index];
  if (curve.beats) {
    const [x, y] = [0, 1].map((axis) => curve.parts[axis].keys[index].value + (axis === band ? rise : 0));
    return {
      kind: "beat",
      target: track.keys[index].target,
      mark: band < 2 ? [x, y] : null,
      farther: band < 2 ? 1 : Math.exp(rise),
      mirrored: curve.mirrored,
    };
  }
  const raised = part.logarithmic ? value * Math.exp(rise) : value + rise;
  return target && { kind: "number", target, value: raised, step: part.logarithmic ? Math.abs(raised) * 0.005 : step };
}

/** @param {Part} part @param {number} band */
function drawBand(part, band) {
  if (!shown) return "";
  const { curve, track, version } = shown;
  const height = (area.clientHeight + GAP) / curve.parts.length - GAP;
  const [[least, most], top] = [extents[band], band * (height + GAP)];
  const perPixel = (most - least) / Math.max(1, height - MARGIN.top - MARGIN.bottom);
  const yOf = (/** @type {number} */ value) =>
    top + clamp(MARGIN.top + (most - heightOf(part, value)) / perPixel, 0, height);
  const points = part.samples.map((value, index, all) => [
    xOf(curve, curve.from + ((curve.to - curve.from) * index) / (all.length - 1)),
    yOf(value),
  ]);
  const say = part.name === "range" ? distance : (/** @type {number} */ value) => brief(value, 3);
  const dots = part.keys.slice(0, 400).map(({ value }, index) => {
    const key = track.keys[index];
    /** @param {PointerEvent} down */
    const pointerdown = (down) => {
      const edit = gesture(version);
      select({ label: `${trackName(track).join(" ")} key ${index + 1}`, target: key.target });
      drag(down, {
        move(_x, dy) {
          const change = raising({ curve, track }, band, index, -dy * perPixel, perPixel);
          if (change) edit.show(change);
        },
        end: edit.end,
        cancel: edit.cancel,
      });
    };
    const attributes = {
      class: classes(isSelected(key.target) && "selected"),
      cx: xOf(curve, key.time),
      cy: yOf(value),
      r: 3,
      pointerdown,
    };
    return svg("circle", attributes, svg("title", {}, say(value)));
  });
  return svg(
    "g",
    { class: `part-${curve.parts.length === 1 ? 2 : band}` },
    svg("rect", { y: top, width: area.clientWidth, height, rx: 3 }),
    svg("text", { class: "part", x: 6, y: top + 12 }, part.name),
    svg(
      "text",
      { x: area.clientWidth - 6, y: top + 12, "text-anchor": "end" },
      `${say(Math.min(...part.samples))} to ${say(Math.max(...part.samples))}`,
    ),
    svg("path", { d: polyline(points) }),
    ...dots,
  );
}

const needle = svg("line", { y1: 0, y2: "100%" });

function placeNeedle() {
  const x = shown ? xOf(shown.curve, now()) : -1;
  needle.setAttribute("transform", `translate(${Math.round(x) + 0.5})`);
  needle.style.display = x >= 0 && x <= area.clientWidth ? "" : "none";
}

function draw() {
  const [owner, property] = shown ? trackName(shown.track) : ["Curves", "this shot has no keys"];
  byId("curve-name").replaceChildren(owner, html("span", { class: "dim" }, property));
  const parts = shown?.curve.parts ?? [];
  if (!state.dragging || extents.length !== parts.length) extents = parts.map(extent);
  typed("curve-plot", SVGSVGElement).replaceChildren(...parts.map(drawBand), needle);
  placeNeedle();
}

const load = latest(async () => {
  const [track, version] = [currentTrack(), state.detail?.version ?? 0];
  /** @type {Graph | null} */
  const curve = track ? await get("curve", { version, index: track.index }) : null;
  // The film may have changed since the shot was described; its new description is then on the way.
  shown =
    curve && track && curve.parts.every((part) => part.keys.length === track.keys.length)
      ? { curve, track, version }
      : null;
  draw();
});

export function setUpCurves() {
  watch(["detail", "track"], load);
  watch(["selection", "dragging"], draw);
  watch(["frame"], placeNeedle);
  new ResizeObserver(draw).observe(area);
}
