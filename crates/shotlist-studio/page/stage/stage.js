// The free view: the stage from anywhere, with the camera's frustum and everything's paths.

import { get } from "../core/api.js";
import { byId, drag, polyline, present, svg, typed, wheeled } from "../core/dom.js";
import { command } from "../core/edits.js";
import { currentTrack, selectActor, state, watch } from "../core/state.js";
import { clamp, now } from "../core/time.js";
import { screen } from "../viewer/screen.js";
import { along, axes, dot, facing, moved, pivot, sight } from "./eye.js";
import { gizmos } from "./gizmo.js";

/** @import {Eye} from "./eye.js" */
/** @import {Instant, Mark, Pick, Point} from "../core/types.js" */

const DEGREES_PER_PIXEL = 0.3;
/** The least metres that the view takes in, from top to bottom, of a scene with people in it. */
const ROOM = 5;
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
let eye = { position: [0, 0, 0], yaw: 0, pitch: 0, fov: 50, reach: 10, room: Infinity };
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

/** The point that the shot is about. @param {Instant} instant @returns {Point} */
function subjectPoint(instant) {
  const { position, angles } = instant.camera;
  const ahead = along(position, axes({ ...eye, yaw: angles[0], pitch: angles[1] })[2], instant.lens.focus ?? 10);
  return (state.selection?.actor ? null : instant.subject) ?? subject(instant)?.position ?? ahead;
}

/** @param {Instant} instant */
const subjectRange = (instant) =>
  clamp(Math.hypot(...along(subjectPoint(instant), instant.camera.position, -1)), 0.1, 1e15);

/** Stands off to one side, with the camera and its subject in view. A longer lens has to stand further back. */
export function survey() {
  if (!state.instant) return;
  const [{ position, angles }, { fov }] = [state.instant.camera, state.instant.lens];
  const middle = along(position, along(subjectPoint(state.instant), position, -1), 0.5);
  const hasPeople = state.outline?.actors.some(({ kind }) => kind === "character");
  // People are looked at in the eyes, and moved by their feet.
  if (hasPeople) middle[1] -= 0.7;
  const span = Math.max(0.87 * subjectRange(state.instant), hasPeople ? ROOM : 0);
  const reach = span / 2 / Math.tan((fov * Math.PI) / 360);
  fly(
    facing(
      {
        position,
        yaw: angles[0] + 62,
        pitch: hasPeople ? -30 : -22,
        fov,
        reach,
        room: hasPeople ? 0.45 * span : Infinity,
      },
      middle,
    ),
  );
  flown = false;
}

export function lookThroughCamera() {
  if (!state.instant) return;
  const { camera, lens } = state.instant;
  const through = {
    position: camera.position,
    yaw: camera.angles[0],
    pitch: camera.angles[1],
    fov: lens.fov,
    reach: 0,
    room: Infinity,
  };
  const depth = dot(axes(through)[2], along(subjectPoint(state.instant), camera.position, -1));
  fly({ ...through, reach: depth > 0.05 ? depth : subjectRange(state.instant) });
}

const eyeQuery = () => ({
  eye: [...eye.position, eye.yaw, eye.pitch, eye.fov],
  near: Math.max(0, eye.reach - eye.room),
});

/** @param {Mark} mark @param {boolean} isFree Whether it is a mark of the free view. @returns {Promise<Pick>} */
const pick = (mark, isFree) =>
  get("pick", { version: state.version, frame: state.frame, mark, ...(isFree && eyeQuery()) });

/** What is under the pointer in either picture. @param {PointerEvent} event @param {Element} picture */
export function pickUnder({ clientX, clientY }, picture) {
  const { left, top, width, height } = picture.getBoundingClientRect();
  return pick([(clientX - left) / width, (clientY - top) / height], picture === gate);
}

/** Somewhere on the floor that is in view, for a new thing to go. @returns {Promise<Point>} */
export async function pickAhead() {
  const { point } = await pick([0.5, 0.8], state.beside === "stage");
  return [point[0], point[1] < 3 ? 0 : point[1], point[2]];
}

/** @param {boolean} aimed */
export function keyCamera(aimed) {
  const { position, yaw, pitch } = eye;
  return command(() => ({ kind: "camera-key", time: now(), position, angles: aimed ? [yaw, pitch] : null }));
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
      svg("text", { x: at[0] + 7, y: at[1] - 7, "data-actor": name }, name),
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
    ...gizmos(from, instant),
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
    async end(moved) {
      if (moved || down.button !== 0) return;
      // A light has no body to hit, so its label selects it.
      const label = down.target instanceof SVGElement ? down.target.dataset.actor : undefined;
      selectActor(label ?? (await pickUnder(down, gate)).actor ?? "");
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
    return eyeQuery();
  };
  let redraw = () => {};
  refresh = screen(typed("stage-picture", HTMLCanvasElement), request, ({ instant }) => {
    const from = asked;
    (redraw = () => drawLines(from, instant))();
  });
  watch(["selection", "dragging"], () => redraw());
  // It always has the shot's lens, so that what is keyed from it is framed as it was seen.
  watch(["instant"], () => {
    const fov = state.instant?.lens.fov ?? eye.fov;
    if (fov === eye.fov || state.dragging) return;
    eye = { ...eye, fov };
    refresh();
  });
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
