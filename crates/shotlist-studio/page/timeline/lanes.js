// The timeline's rows. Only what is in view becomes an element, so a long film costs no more than a short one.

import { classes, html } from "../core/dom.js";
import { command, commit } from "../core/edits.js";
import { currentTrack, isSelected, select, selectActor, state, update } from "../core/state.js";
import { snap } from "../core/time.js";
import { dragEdge, dragKey, dragLine, dragShot, dragSpan } from "./retime.js";
import { inView, perPixel, stretch, timeAt, xOf } from "./scale.js";
import { effectLevel, waveform } from "./strips.js";
import { filmstrip } from "./thumbnails.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Key, Line, Outline, Span, Track} from "../core/types.js" */

const MOST_ROWS = 5;
const MOST_LANES = 150;
/** Milliseconds between the presses of a double click. */
const DOUBLE = 400;

/** The rows are drawn anew between two clicks, so the browser would see no double click. */
let lastPress = { time: -Infinity, x: 0, y: 0 };

/** @param {PointerEvent} event */
function isDouble({ timeStamp, clientX, clientY }) {
  const double = timeStamp - lastPress.time < DOUBLE && Math.hypot(clientX - lastPress.x, clientY - lastPress.y) < 4;
  lastPress = { time: double ? -Infinity : timeStamp, x: clientX, y: clientY };
  return double;
}

/**
 * @param {string} kind @param {Child[]} label @param {Child[]} items
 * @param {{choose?: () => void, add?: (time: number) => unknown}} actions
 */
function lane(kind, label, items, { choose, add } = {}) {
  const name = html("div", { class: "label", pointerdown: choose }, ...label);
  name.title = [...name.childNodes].map((node) => node.textContent).join(" ");
  const press = (/** @type {PointerEvent} */ event) => isDouble(event) && add?.(snap(timeAt(event)));
  return html(
    "div",
    { class: `lane ${kind}`, "data-name": name.title },
    name,
    html("div", { class: "strip", pointerdown: press }, ...items),
  );
}

/** @param {Key[]} keys @param {number} version @param {string} label @param {boolean} ownShot */
function diamonds(keys, version, label, ownShot = false) {
  let last = -Infinity;
  return keys.flatMap((key, index) => {
    const [left, selected] = [xOf(key.time), isSelected(key.target)];
    if (!inView(key.time) || (Math.abs(left - last) < 3 && !selected)) return [];
    last = left;
    const pointerdown = (/** @type {PointerEvent} */ event) =>
      dragKey(event, version, keys, index, `${label} ${index + 1}`, ownShot);
    return html("div", { class: classes("key", selected && "selected"), style: { left }, pointerdown });
  });
}

/** @param {Outline} outline */
function shotLane(outline) {
  const { shots } = outline;
  /** @type {[HTMLElement[], HTMLElement[]]} */
  const [blocks, edges] = [[], []];
  let last = -Infinity;
  for (const [index, shot] of shots.entries()) {
    const style = stretch(shot.start, shot.end);
    const current = index === state.shot;
    if (!inView(shot.start, shot.end) || (style.left - last < 3 && style.width < 3 && !current)) continue;
    last = style.left;
    const wide = style.width > 12;
    const attributes = {
      class: classes("shot", shot.directed && "directed", current && "current", !wide && "thin"),
      title: shot.name,
      style: { ...style, width: Math.max(2, style.width) },
    };
    blocks.push(
      html(
        "div",
        { ...attributes, pointerdown: (event) => dragShot(event, index) },
        filmstrip(outline, index),
        wide && shot.mix > 0 && html("div", { class: "mixing", style: { width: shot.mix / perPixel() } }),
        style.width > 28 && html("span", {}, shot.name),
      ),
    );
    if (wide || current)
      edges.push(
        html("div", { class: "edge", style: { left: xOf(shot.end) }, pointerdown: (event) => dragEdge(event, index) }),
      );
  }
  return lane("shots", [html("b", {}, "Shots"), `${shots.length}`], [...blocks, ...edges]);
}

/**
 * Spans on as few rows as keep them apart. Those of an actor last as long as they must, so they have no ends to drag.
 * @param {string} kind @param {string} label @param {(Span & {line?: Line})[]} spans @param {string} [actor]
 */
function spanLanes(kind, label, spans, actor) {
  /** @type {{end: number, last: number, items: Child[]}[]} */
  const rows = [];
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    let row = rows.find(({ end }) => end <= span.start);
    if (!row && rows.length < MOST_ROWS) rows.push((row = { end: 0, last: -Infinity, items: [] }));
    row ??= rows[MOST_ROWS - 1];
    row.end = span.end;
    const style = stretch(span.start, span.end);
    if (!inView(span.start, span.end) || (style.left - row.last < 3 && style.width < 3)) continue;
    row.last = style.left;
    const part = (/** @type {"start" | "end" | "both"} */ part) => (/** @type {PointerEvent} */ event) =>
      span.line ? dragLine(event, span.line, span.start) : dragSpan(event, span, part);
    const selected = span.line ? span.line.id === state.selection?.line : isSelected(span.target);
    row.items.push(
      html(
        "div",
        {
          class: classes("bar", selected && "selected", !span.target && !span.line && "implied"),
          title: span.name,
          style,
          pointerdown: part("both"),
        },
        span.name,
      ),
    );
    if (style.width < 20 || span.fixed || actor) continue;
    row.items.push(html("div", { class: "edge", style: { left: xOf(span.start) }, pointerdown: part("start") }));
    row.items.push(html("div", { class: "edge", style: { left: xOf(span.end) }, pointerdown: part("end") }));
  }
  const choose = actor ? () => selectActor(actor) : undefined;
  return rows.map(({ items }, index) =>
    lane(kind, index === 0 ? [html("b", {}, actor ?? label), actor && label] : [], items, { choose }),
  );
}

/** A track's owner and what it moves, as people say them. @param {Track} track */
export function trackName({ owner, property }) {
  const steps = property.split(".").filter((step) => !["actors", "shots"].includes(step));
  if (owner)
    return [
      owner,
      steps
        .filter((step, index) => index > 0 || !["effects", "titles", "overlays", "sounds"].includes(step))
        .join(".") || "effect",
    ];
  return steps[0] === "camera" || steps[0] === "lens"
    ? [steps[0], steps.slice(1).join(".")]
    : [["light", "sky", "visor"].includes(steps[0]) ? "scene" : "camera", steps.join(".")];
}

/** @param {Track} track @param {number} version */
function trackLane(track, version) {
  const [owner, property] = trackName(track);
  const reach = html("div", {
    class: "reach",
    style: stretch(track.keys[0].time, track.keys[track.keys.length - 1].time),
  });
  return lane(
    classes("keys", track === currentTrack() && "selected"),
    [html("b", {}, owner), property],
    [reach, ...diamonds(track.keys, version, `${owner} ${property} key`, !track.wide)],
    {
      choose: () => update({ track: track.target }),
      add: (time) => commit({ kind: "add-key", track: track.index, time }, version),
    },
  );
}

/** The rows that never scroll away. @param {Outline} outline */
export function pinnedLanes(outline) {
  return [shotLane(outline), ...(outline.sounds.length > 0 ? [lane("mix", [html("b", {}, "Mix")], [waveform()])] : [])];
}

/** @param {Outline} outline */
export function scrollingLanes({ cues, effects, titles, subtitles, sounds, lines, actors, version }) {
  const said = lines.flatMap((line) =>
    line.spans.map(([start, end]) => ({
      name: `${line.who}: ${line.text || line.original}`,
      start,
      end,
      target: null,
      fixed: true,
      line,
    })),
  );
  const people = actors.filter(({ actions, gaze }) => actions.length + gaze.length > 0).slice(0, MOST_LANES / 2);
  const tracks = state.detail?.tracks.slice(0, MOST_LANES) ?? [];
  const keyed = (/** @type {boolean} */ wide) =>
    tracks.filter((track) => track.wide === wide).map((track) => trackLane(track, state.detail?.version ?? 0));
  const shownCues =
    cues.length > MOST_LANES ? cues.filter(({ entries }) => entries.some(({ time }) => inView(time))) : cues;
  return [
    ...spanLanes("lines", "Lines", said),
    ...keyed(false),
    ...people.flatMap(({ name, actions, gaze }) => [
      ...spanLanes("actions", "actions", actions, name),
      ...spanLanes("gaze", "gaze", gaze, name),
    ]),
    ...spanLanes("titles", "Titles", titles),
    ...spanLanes("subtitles", "Subtitles", subtitles),
    ...shownCues.slice(0, MOST_LANES).map(({ name, target, entries }) =>
      lane("cues", [html("b", {}, name), "cue"], diamonds(entries, version, `${name} cue`), {
        choose: () => select({ label: name, target }),
        add: (time) => command(() => ({ kind: "add-cue", name, time })),
      }),
    ),
    ...effects.slice(0, MOST_LANES).map(({ name, entries }) => {
      const alone = entries.length < 2000 ? entries.flatMap((entry) => diamonds([entry], version, name)) : [];
      return lane("effects", [html("b", {}, name), "effect"], [effectLevel(name), ...alone]);
    }),
    ...keyed(true),
    ...spanLanes(
      "sounds",
      "Sounds",
      sounds.filter(({ target }) => target),
    ),
  ];
}
