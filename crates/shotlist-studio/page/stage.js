// The free view: the stage from anywhere, with the camera's frustum and everything's paths.

import { byId, drag, polyline, present, svg, typed, wheeled } from "./dom.js";
import { commit } from "./edits.js";
import { along, facing, moved, pivot, sight } from "./eye.js";
import { screen } from "./screen.js";
import { currentTrack, state, watch } from "./state.js";
import { clamp, now } from "./time.js";

/** @import {Eye} from "./eye.js" */
/** @import {Instant, Point} from "./types.js" */

const DEGREES_PER_PIXEL = 0.3;
/** Keys that fly, by where they are on the keyboard: right, up and forward. @type {Record<string, number[]>} */
const FLIGHT = {
  KeyD: [1, 0, 0],
  KeyA: [-1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
};

const gate = byId("stage-gate");

/** @type {Eye} */
let eye = { position: [0, 0, 0], yaw: 0, pitch: 0, fov: 50, reach: 10 };
/** Until it is moved by hand, the eye frames each shot by itself. */
let flown = false;
let refresh = () => {};

/** @param {Eye} next */
function fly(next) {
  [eye, flown] = [next, true];
  refresh();
}

/** What the shot is about: the chosen actor, or one that it stages, or the nearest in frame. @param {Instant} instant */
function subject({ actors }) {
  const chosen = state.selection?.actor ?? currentTrack()?.owner;
  const staged = new Set(state.detail?.actors.filter((actor) => actor.staged).map((actor) => actor.index));
  const seen = actors.filter(
    ({ visible, rig, mark }) => visible && !rig && mark?.every((part) => part >= 0 && part <= 1),
  );
  seen.sort((a, b) => Number(staged.has(b.index)) - Number(staged.has(a.index)) || a.range - b.range);
  return actors.find((actor) => actor.name === chosen && !actor.rig) ?? seen.at(0);
}

/** @param {Instant} instant */
const subjectRange = (instant) => clamp(subject(instant)?.range ?? 10, 0.1, 1e15);

/** Stands off to one side, with the camera and its subject in view. */
export function survey() {
  if (!state.instant) return;
  const { position, angles } = state.instant.camera;
  const other = subject(state.instant)?.position ?? position;
  const middle = along(position, along(other, position, -1), 0.5);
  fly(
    facing({ position, yaw: angles[0] + 62, pitch: -22, fov: 45, reach: 1.05 * subjectRange(state.instant) }, middle),
  );
  flown = false;
}

export function lookThroughCamera() {
  if (!state.instant) return;
  const { camera, lens } = state.instant;
  fly({
    position: camera.position,
    yaw: camera.angles[0],
    pitch: camera.angles[1],
    fov: lens.fov,
    reach: subjectRange(state.instant),
  });
}

/** @param {boolean} aimed */
export function keyCamera(aimed) {
  return commit({
    kind: "camera-key",
    time: now(),
    position: eye.position,
    angles: aimed ? [eye.yaw, eye.pitch] : null,
  });
}

/** @param {Eye} from The eye that the picture was made from. @param {Instant} instant */
function drawLines(from, instant) {
  const { point, line } = sight(from, gate.clientWidth, gate.clientHeight);
  const path = (/** @type {string} */ name, /** @type {(Point | null)[]} */ points) =>
    svg("path", { class: name, d: polyline(line(points)) });
  const { position, corners } = instant.camera;
  const far = corners.map((ray) => along(position, ray, 0.22 * Math.min(from.reach, subjectRange(instant))));
  /** @type {number[][]} */
  const labelled = [];
  const label = (/** @type {string} */ name, /** @type {Point} */ where) => {
    const at = point(where);
    if (!at || labelled.some(([x, y]) => Math.abs(x - at[0]) < 48 && Math.abs(y - at[1]) < 13)) return null;
    labelled.push(at);
    return svg(
      "g",
      {},
      svg("circle", { class: "spot", cx: at[0], cy: at[1], r: 2 }),
      svg("text", { x: at[0] + 7, y: at[1] - 7 }, name),
    );
  };
  const named = instant.actors
    .filter((actor) => actor.visible && !actor.rig)
    .sort((a, b) => a.range - b.range)
    .slice(0, 12);
  const lines = [
    ...(state.detail?.actors ?? []).map(({ points }) => path("path", points)),
    path("frustum travel", state.detail?.camera ?? []),
    path("frustum", [...far, far[0], ...far.flatMap((corner) => [null, position, corner])]),
    label("camera", position),
    ...named.map((actor) => label(actor.name, actor.position)),
  ];
  typed("stage-lines", SVGSVGElement).replaceChildren(...present(lines));
}

/** @param {PointerEvent} down */
function steer(down) {
  let [x, y] = [0, 0];
  drag(down, {
    move(dx, dy) {
      const [right, below] = [dx - x, dy - y];
      [x, y] = [dx, dy];
      const shares = (2 * Math.tan((eye.fov * Math.PI) / 360)) / gate.clientHeight;
      if (down.button === 1 || down.shiftKey) return fly(moved(eye, [-right * shares, below * shares, 0]));
      const rate = DEGREES_PER_PIXEL * (down.button === 2 ? eye.fov / 90 : 1);
      const turned = { ...eye, yaw: eye.yaw - right * rate, pitch: clamp(eye.pitch - below * rate, -89.9, 89.9) };
      fly(down.button === 2 ? turned : facing(turned, pivot(eye)));
    },
  });
}

function setUpFlight() {
  /** @type {Set<string>} */
  const held = new Set();
  let [last, hurry, animation] = [0, false, 0];
  const glide = () => {
    const seconds = Math.min(0.1, (performance.now() - last) / 1000) * (hurry ? 3 : 0.6);
    last = performance.now();
    for (const key of held)
      fly(
        moved(
          eye,
          FLIGHT[key].map((share) => share * seconds),
        ),
      );
    animation = held.size > 0 ? requestAnimationFrame(glide) : 0;
  };
  addEventListener("keydown", (event) => {
    hurry = event.shiftKey;
    const typing = event.target instanceof HTMLElement && event.target.matches("input, select, textarea");
    if (state.beside !== "stage" || typing || event.ctrlKey || event.metaKey || !(event.code in FLIGHT)) return;
    held.add(event.code);
    if (animation === 0) [last, animation] = [performance.now(), requestAnimationFrame(glide)];
  });
  addEventListener("keyup", (event) => {
    hurry = event.shiftKey;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());
}

export function setUpStage() {
  let asked = eye;
  const request = () => {
    asked = eye;
    return { eye: [...eye.position, eye.yaw, eye.pitch, eye.fov] };
  };
  refresh = screen(typed("stage-picture", HTMLCanvasElement), request, ({ instant }) => drawLines(asked, instant));
  watch(["version", "frame", "speed", "detail"], refresh);

  let framed = -1;
  watch(["beside", "instant", "detail"], () => {
    const shot = state.instant?.shot ?? -1;
    if (state.beside !== "stage" || flown || shot === framed || shot !== state.detail?.index) return;
    framed = shot;
    survey();
  });
  gate.addEventListener("pointerdown", steer);
  gate.addEventListener("contextmenu", (event) => event.preventDefault());
  const dolly = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    fly(facing({ ...eye, reach: clamp(eye.reach * Math.exp(wheeled(event)[1] / 600), 1e-3, 1e18) }, pivot(eye)));
  };
  gate.addEventListener("wheel", dolly, { passive: false });
  setUpFlight();
}
