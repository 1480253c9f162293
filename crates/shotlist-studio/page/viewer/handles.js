// Beats and marks in the frame: drag them, or wheel over a beat for its range.

import { byId, classes, drag, svg, typed, wheeled } from "../core/dom.js";
import { gesture } from "../core/edits.js";
import { isSelected, same, select, selectActor, state } from "../core/state.js";
import { clamp, distance, fps, framesOf } from "../core/time.js";
import { along, dot } from "../stage/eye.js";
import { pickUnder } from "../stage/stage.js";
import { seek } from "../transport/transport.js";

/** @import {Handle, Mark, Point} from "../core/types.js" */

const SHAPES = {
  beat: "M0 -6 6 0 0 6 -6 0Z",
  mark: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0M0 -9v4M0 9v-4M-9 0h4M9 0h-4",
};
/** Range is multiplied by e for so many pixels of the wheel. */
const WHEEL = 1200;
/** Milliseconds after the wheel stops before the range is written. */
const WHEEL_REST = 350;

const gate = byId("gate");

/** The handle that is being dragged, which follows the pointer without waiting for the server. @type {Handle | null} */
let held = null;
/** @type {WeakMap<EventTarget, Handle>} */
const drawn = new WeakMap();

/** @param {Handle} handle */
const choose = (handle) => select({ label: `${handle.name} ${handle.kind}`, target: handle.select ?? handle.target });

/** A handle that is off the frame waits at its edge. @param {Mark} mark @returns {Mark} */
const inReach = ([x, y]) => [clamp(x, 0, 1), clamp(y, 0, 1)];

/**
 * A camera aims by a mark and then banks, which takes its subject off that mark. This gives where the subject of a mark
 * is seen, or with `back`, the mark that has it seen there.
 * @param {Mark} mark @returns {Mark}
 */
function banked([x, y], back = false) {
  if (!state.instant || !state.outline) return [x, y];
  const [{ turn }, up] = [state.instant.camera, Math.tan((state.instant.lens.fov * Math.PI) / 360)];
  const across = up * state.outline.aspect;
  /** @type {Point} */
  const ray = [(2 * x - 1) * across, (1 - 2 * y) * up, -1];
  const seen = back
    ? turn.reduce((sum, axis, index) => along(sum, axis, ray[index]), [0, 0, 0])
    : turn.map((axis) => dot(axis, ray));
  return seen[2] < 0 ? [0.5 - seen[0] / seen[2] / across / 2, 0.5 + seen[1] / seen[2] / up / 2] : [x, y];
}

/** @param {boolean} shown */
export function drawHandles(shown) {
  const written = (shown && state.detail?.handles) || [];
  const handles = written.map((handle) => (handle.aims ? { ...handle, mark: banked(handle.mark) } : handle));
  const elements = handles.map((listed) => {
    const handle = held && same(held.target, listed.target) ? held : listed;
    const [x, y] = inReach(handle.mark);
    const selected = isSelected(handle.select ?? handle.target);
    const label = [handle.name, handle.knot, handle.range && distance(handle.range)].filter(Boolean).join(" · ");
    const element = svg(
      "g",
      {
        class: classes(
          "handle",
          handle.kind,
          selected && "selected",
          (x !== handle.mark[0] || y !== handle.mark[1]) && "outside",
        ),
        transform: `translate(${x * gate.clientWidth} ${y * gate.clientHeight})`,
        pointerdown: (event) => grab(event, handle),
      },
      svg("circle", { r: 11 }),
      svg("circle", { r: 9, class: "backing" }),
      svg("path", { d: SHAPES[handle.kind] }),
      svg("text", { x: x > 0.7 ? -13 : 13, y: y < 0.08 ? 18 : -9, "text-anchor": x > 0.7 ? "end" : "start" }, label),
    );
    drawn.set(element, handle);
    return element;
  });
  typed("handles", SVGSVGElement).replaceChildren(...elements);
}

/** @param {PointerEvent} down @param {Handle} handle */
function grab(down, handle) {
  if (down.button !== 0) return;
  const [edit, again] = [gesture(state.detail?.version ?? 0), isSelected(handle.select ?? handle.target)];
  const release = () => {
    held = null;
    drawHandles(true);
  };
  choose(handle);
  drag(down, {
    move(dx, dy, event) {
      if (event.shiftKey) [dx, dy] = Math.abs(dx) > Math.abs(dy) ? [dx, 0] : [0, dy];
      /** @type {Mark} */
      const mark = [inReach(handle.mark)[0] + dx / gate.clientWidth, inReach(handle.mark)[1] + dy / gate.clientHeight];
      held = { ...handle, mark };
      drawHandles(true);
      const { kind, target, mirrored } = handle;
      edit.show(
        kind === "beat"
          ? { kind, target, mark, farther: 1, mirrored }
          : { kind, target, mark: handle.aims ? banked(mark, true) : mark },
      );
    },
    async end(moved) {
      const [first, end] = framesOf(state.shot);
      if (!moved && again && handle.time !== null) seek(clamp(handle.time * fps(), first, end - 1));
      await edit.end();
      held = null;
      if (state.detail?.version === state.saved) release();
    },
    cancel() {
      edit.cancel();
      release();
    },
  });
}

function setUpWheel() {
  /** @type {{handle: Handle, edit: ReturnType<typeof gesture>, pixels: number, timer: number} | null} */
  let turning = null;
  /** @param {WheelEvent} event */
  const turn = (event) => {
    const under = event
      .composedPath()
      .map((element) => drawn.get(element))
      .find(Boolean);
    const handle = turning?.handle ?? under ?? state.detail?.handles.find((handle) => isSelected(handle.target));
    if (handle?.kind !== "beat" || event.ctrlKey) return;
    event.preventDefault();
    if (!turning) choose(handle);
    const { edit } = (turning ??= { handle, edit: gesture(state.detail?.version ?? 0), pixels: 0, timer: 0 });
    turning.pixels += wheeled(event)[1];
    edit.show({
      kind: "beat",
      target: handle.target,
      mark: null,
      farther: Math.exp(turning.pixels / WHEEL),
      mirrored: false,
    });
    clearTimeout(turning.timer);
    turning.timer = setTimeout(() => {
      turning = null;
      void edit.end();
    }, WHEEL_REST);
  };
  byId("viewer").addEventListener("wheel", turn, { passive: false });
}

export function setUpHandles() {
  setUpWheel();
  gate.addEventListener("pointerdown", async (event) => {
    const { actor: hit } = await pickUnder(event, gate);
    if (hit) return selectActor(hit);
    // What is too small or too thin to hit goes by its origin.
    const box = gate.getBoundingClientRect();
    const away = (/** @type {Mark} */ [x, y]) =>
      Math.hypot(box.left + x * box.width - event.clientX, box.top + y * box.height - event.clientY);
    const near = (state.instant?.actors ?? [])
      .flatMap((actor) => (actor.visible && actor.mark ? [{ actor, pixels: away(actor.mark) }] : []))
      .filter(({ actor, pixels }) => pixels < Math.min(40, Math.max(20, (actor.width * box.width) / 2)))
      .sort((a, b) => a.pixels - b.pixels)
      .at(0)?.actor;
    selectActor(near?.name ?? "");
  });
}
