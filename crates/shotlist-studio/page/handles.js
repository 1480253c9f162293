// Beats and marks in the frame: drag them, or wheel over a beat for its range.

import { byId, classes, drag, svg, typed, wheeled } from "./dom.js";
import { gesture } from "./edits.js";
import { isSelected, same, select, state } from "./state.js";
import { clamp, distance, fps, framesOf } from "./time.js";
import { seek } from "./transport.js";

/** @import {Handle, Mark} from "./types.js" */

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

/** @param {boolean} shown */
export function drawHandles(shown) {
  const handles = (shown && state.detail?.handles) || [];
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
      const mark = [handle.mark[0] + dx / gate.clientWidth, handle.mark[1] + dy / gate.clientHeight];
      held = { ...handle, mark };
      drawHandles(true);
      const { kind, target, mirrored } = handle;
      edit.show(kind === "beat" ? { kind, target, mark, farther: 1, mirrored } : { kind, target, mark });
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
  // A click on the picture picks the actor whose origin is nearest.
  gate.addEventListener("pointerdown", (event) => {
    const box = gate.getBoundingClientRect();
    const away = (/** @type {Mark} */ [x, y]) =>
      Math.hypot(box.left + x * box.width - event.clientX, box.top + y * box.height - event.clientY);
    const near = (state.instant?.actors ?? [])
      .flatMap((actor) => (actor.visible && actor.mark ? [{ actor, pixels: away(actor.mark) }] : []))
      .filter(({ actor, pixels }) => pixels < Math.max(20, (actor.width * box.width) / 2))
      .sort((a, b) => a.pixels - b.pixels)
      .at(0)?.actor;
    select(near?.target ? { label: near.name, target: near.target, actor: near.name } : null);
  });
}
