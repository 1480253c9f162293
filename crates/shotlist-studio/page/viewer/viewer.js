// The picture, and the guides, paths and reference over it.

import { address } from "../core/api.js";
import { byId, classes, polyline, present, svg, typed } from "../core/dom.js";
import { currentTrack, state, update, watch } from "../core/state.js";
import { drawHandles, setUpHandles } from "./handles.js";
import { screen } from "./screen.js";

/** @import {Mark} from "../core/types.js" */

/** The shares of the frame that action and titles should keep within. */
const SAFE = { action: 0.93, title: 0.9 };
/** Marks further out than this many frames are as good as behind the camera. */
const FAR = 20;

const menu = typed("overlay-menu", HTMLFormElement);
const gate = byId("gate");

/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (menu.elements.namedItem(name));

/** @param {Mark | null} mark */
const place = (mark) =>
  mark && Math.hypot(...mark) < FAR ? [mark[0] * gate.clientWidth, mark[1] * gate.clientHeight] : null;

/** The outline of a box of this size about a mark. @param {number[]} size @param {Mark} about */
function box([w, h], [x, y] = [0.5, 0.5]) {
  const corners = [
    [-w, -h],
    [w, -h],
    [w, h],
    [-w, h],
  ];
  return polyline(corners.map(([dx, dy]) => place([x + dx / 2, y + dy / 2]))) + "Z";
}

function guides() {
  const ratio = Number(control("crop").value) / (state.outline?.aspect ?? 1);
  const crop = ratio > 1 ? [1, 1 / ratio] : [ratio, 1];
  return [
    ratio > 0 && svg("path", { class: "crop", d: box([1, 1]) + box(crop) }),
    control("thirds").checked && svg("path", { class: "rule thirds", d: box([1 / 3, 1.1]) + box([1.1, 1 / 3]) }),
    control("safe").checked && svg("path", { class: "rule", d: box([SAFE.action, SAFE.action]) }),
    control("safe").checked && svg("path", { class: "rule title-safe", d: box([SAFE.title, SAFE.title]) }),
  ];
}

/** Each actor's way across the frame. Its dots are evenly spaced in time, so they show its pace. */
function paths() {
  const chosen = state.selection?.actor ?? currentTrack()?.owner;
  return (state.detail?.actors ?? []).flatMap(({ name, marks }) => {
    const points = marks.map(place);
    const first = points.find(Boolean);
    if (!points.some((point) => point && first && Math.hypot(point[0] - first[0], point[1] - first[1]) > 8)) return [];
    const selected = name === chosen && "selected";
    const dots = points.filter((_, index) => index % 4 === 0).map((point) => (point ? `${polyline([point])}h0` : ""));
    return [
      svg("path", { class: "halo", d: polyline(points) }),
      svg("path", { class: classes("path", selected), d: polyline(points), "data-actor": name }),
      selected && svg("path", { class: "ticks selected", d: dots.join("") }),
    ];
  });
}

function referenceTrack() {
  const { subject, landmarks } = state.instant?.reference ?? { subject: null, landmarks: {} };
  const crosses = [...(subject ? [subject.mark] : []), ...Object.values(landmarks)].map(place);
  return [
    svg("path", { class: "reference", opacity: 0.5, d: polyline(state.detail?.reference.map(place) ?? []) }),
    subject && svg("path", { class: "reference subject", d: box(subject.size, subject.mark) }),
    ...crosses.map((at) => at && svg("path", { class: "reference", d: `M${at[0] - 5} ${at[1]}h10m-5 -5v10` })),
  ];
}

function drawOverlays() {
  const working = control("paths").checked && state.speed === 0;
  const tracked = control("track").checked && state.status?.reference.track;
  const layers = [...guides(), ...(working ? paths() : []), ...(tracked ? referenceTrack() : [])];
  typed("guides", SVGSVGElement).replaceChildren(...present(layers));
  drawHandles(working);
}

function setUpReferenceFrames() {
  const image = typed("reference", HTMLImageElement);
  let loading = false;
  const refresh = () => {
    const [opacity, url] = [control("frames").value, address("reference", { frame: state.frame })];
    image.style.opacity = opacity;
    if (
      loading ||
      !state.status?.reference.frames ||
      !state.version ||
      opacity === "0" ||
      image.getAttribute("src") === url
    )
      return;
    loading = true;
    image.src = url;
  };
  image.onload = image.onerror = () => {
    [loading, image.hidden] = [false, image.naturalWidth === 0];
    refresh();
  };
  menu.addEventListener("input", refresh);
  watch(["frame", "status"], refresh);
}

export function setUpViewer() {
  const refresh = screen(
    typed("picture", HTMLCanvasElement),
    (atRest) => ({ blur: atRest && control("blur").checked }),
    ({ instant, image }) => {
      byId("quality").textContent = `${image.width} × ${image.height}`;
      update({ instant });
    },
  );
  watch(["version", "frame", "speed"], refresh);
  control("blur").addEventListener("input", refresh);
  watch(["outline"], () => byId("panes").style.setProperty("--aspect", `${state.outline?.aspect}`));
  watch(["status"], () => {
    control("track").disabled = !state.status?.reference.track;
    control("frames").disabled = !state.status?.reference.frames;
  });
  watch(["detail", "selection", "track", "speed"], drawOverlays);
  let view = "";
  watch(["instant"], () => {
    const [was, isAimed] = [view, state.detail?.handles.some(({ aims }) => aims)];
    view = JSON.stringify([state.instant?.camera.turn, state.instant?.lens.fov]);
    if (state.status?.reference.track || (isAimed && view !== was)) drawOverlays();
  });
  menu.addEventListener("input", drawOverlays);
  new ResizeObserver(drawOverlays).observe(gate);
  setUpHandles();
  setUpReferenceFrames();
}
