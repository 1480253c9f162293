// The free view's handles: those that move and turn the selected actor, and the points that people walk to.
import { byId, drag, polyline, svg } from "../core/dom.js";
import { gesture } from "../core/edits.js";
import { same, selectActor, state } from "../core/state.js";
import { now } from "../core/time.js";
import { along, axes, dot, sight } from "./eye.js";
/** @import {Eye} from "./eye.js" */
/** @import {Actor, Edit, Instant, Point, Waypoint} from "../core/types.js" */

/** Pixels from an actor to the ends of its arrows, and to its ring. */
const ARROW = 54;
const RING = 36;
/** @type {Record<string, Point>} */
const AXES = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] };
const UP = AXES.y;

const gate = byId("stage-gate");
/** The point that is being dragged, which follows the pointer without waiting for the server. @type {Waypoint | null} */
let held = null;

/**
 * Drags a point over a plane.
 * @param {PointerEvent} down @param {Eye} eye @param {Point} on @param {Point} normal
 * @param {(from: Point, to: Point) => Edit} edit
 */
function slide(down, eye, on, normal, edit) {
  if (down.button !== 0) return;
  const [box, change] = [gate.getBoundingClientRect(), gesture(state.seen)];
  const meet = (/** @type {PointerEvent} */ { clientX, clientY }) =>
    sight(eye, box.width, box.height).meet([clientX - box.left, clientY - box.top], on, normal);
  drag(down, {
    move(_x, _y, event) {
      const [from, to] = [meet(down), meet(event)];
      if (from && to) change.show(edit(from, to));
    },
    end: () => change.end().then(() => (held = null)),
    cancel() {
      held = null;
      change.cancel();
    },
  });
}

/** @param {Eye} eye @param {Actor} actor */
function actorHandles(eye, { name, home, yaw }) {
  const { point, line, grain } = sight(eye, gate.clientWidth, gate.clientHeight);
  const [middle, forward] = [point(home), axes(eye)[2]];
  if (!middle) return [];
  /** @param {Point} by @returns {Edit} */
  const moving = (by, turn = 0) => ({ kind: "move-actor", actor: name, time: now(), by, turn });
  /** @param {number} degrees @returns {Point} */
  const onRing = (degrees) => along(home, axes({ ...eye, yaw: degrees, pitch: 0 })[2], RING * grain(home));
  const bearing = (/** @type {Point} */ [x, , z]) => (Math.atan2(home[0] - x, home[2] - z) * 180) / Math.PI;
  /** @param {string} kind @param {number[] | null} knob @param {string} outline @param {Point} normal @param {(from: Point, to: Point) => Edit} edit */
  const handle = (kind, knob, outline, normal, edit) =>
    knob &&
    svg(
      "g",
      { class: `grip ${kind}`, pointerdown: (down) => slide(down, eye, home, normal, edit) },
      svg("path", { class: "reach", d: outline }),
      svg("path", { d: outline }),
      svg("circle", { cx: knob[0], cy: knob[1], r: 5 }),
    );
  const arrows = Object.entries(AXES).map(([kind, axis]) => {
    const tip = along(home, axis, ARROW * grain(home));
    // Of the planes that hold the axis, this one faces the eye.
    const normal = along(forward, axis, -dot(forward, axis));
    return handle(kind, point(tip), polyline(line([home, tip])), normal, (from, to) =>
      moving(along([0, 0, 0], axis, dot(axis, along(to, from, -1)))),
    );
  });
  const ring = polyline(line(Array.from({ length: 37 }, (_, step) => onRing(10 * step))));
  return [
    handle("turn", point(onRing(yaw)), ring, UP, (from, to) =>
      moving([0, 0, 0], ((bearing(to) - bearing(from) + 540) % 360) - 180),
    ),
    ...arrows,
    handle("floor", middle, "", UP, (from, to) => moving([to[0] - from[0], 0, to[2] - from[2]])),
  ];
}

/** @param {Eye} eye @param {Waypoint} waypoint */
function pointHandle(eye, waypoint) {
  const {
    actor,
    target,
    point: [x, y, z],
  } = waypoint;
  const at = sight(eye, gate.clientWidth, gate.clientHeight).point(
    held && same(held.target, target) ? held.point : waypoint.point,
  );
  /** @param {PointerEvent} down */
  const pointerdown = (down) => {
    selectActor(actor);
    slide(down, eye, waypoint.point, UP, (from, to) => {
      held = { ...waypoint, point: [x + to[0] - from[0], y, z + to[2] - from[2]] };
      return { kind: "point", target, point: held.point };
    });
  };
  return (
    at &&
    svg(
      "g",
      { class: "grip waypoint", pointerdown },
      svg("title", {}, `${actor} walks here`),
      svg("circle", { cx: at[0], cy: at[1], r: 5 }),
    )
  );
}

/** @param {Eye} eye @param {Instant} instant */
export function gizmos(eye, instant) {
  const actor = instant.actors.find(({ name }) => name === state.selection?.actor);
  return [
    ...(state.detail?.waypoints ?? []).map((waypoint) => pointHandle(eye, waypoint)),
    ...(actor ? actorHandles(eye, actor) : []),
  ];
}
