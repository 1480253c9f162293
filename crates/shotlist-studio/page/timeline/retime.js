// Dragging things along the timeline. They land on frames.

import { byId, drag } from "../core/dom.js";
import { commit, gesture } from "../core/edits.js";
import { join, select, selectAt, state, update } from "../core/state.js";
import { clamp, fps, framesOf, now, snap, timecode } from "../core/time.js";
import { goToLine } from "../making/script.js";
import { seek } from "../transport/transport.js";
import { perPixel, timeAt, xOf } from "./scale.js";

/** @import {Address, Edit, Key, Line, Span} from "../core/types.js" */

/** Pixels within which the playhead attracts. */
const MAGNET = 5;
/** The seconds before a line that gives no `gap`. */
const USUAL_GAP = 0.3;

/** @param {number | null} time @param {string} label */
function guide(time, label = "") {
  const line = byId("guide");
  line.hidden = time === null;
  line.style.left = `${xOf(time ?? 0)}px`;
  line.dataset.label = label;
}

/**
 * @param {PointerEvent} down @param {number} version @param {number} time Where the thing is.
 * @param {[number, number]} limits Times that it must stay strictly between.
 * @param {(by: number) => Edit} edit @param {() => void} [clicked]
 */
function slide(down, version, time, [before, after], edit, clicked) {
  if (down.button !== 0) return;
  const change = gesture(version);
  const [first, last] = [Math.floor(before * fps() + 0.05) + 1, Math.ceil(after * fps() - 0.05) - 1];
  drag(down, {
    move(dx) {
      const wanted = time + dx * perPixel();
      const drawn = Math.abs(wanted - now()) < MAGNET * perPixel() ? now() : snap(wanted);
      const frame = clamp(Math.round(drawn * fps()), first, last);
      const frames = frame - Math.round(time * fps());
      if (first > last) return;
      guide(frame / fps(), `${timecode(Math.max(0, frame))}  ${frames < 0 ? "−" : "+"}${Math.abs(frames)}f`);
      change.show(edit(frames === 0 ? 0 : frame / fps() - time));
    },
    end(moved) {
      guide(null);
      void change.end();
      if (!moved) clicked?.();
    },
    cancel() {
      guide(null);
      change.cancel();
    },
  });
}

/** The times of a key's neighbours. @param {Key[]} keys @param {number} index @returns {[number, number]} */
export const room = (keys, index) => [
  keys[index - 1]?.time ?? Math.min(0, keys[index].time) - 0.5 / fps(),
  keys[index + 1]?.time ?? Infinity,
];

/** @param {PointerEvent} down @param {number} version @param {Key[]} keys @param {number} index @param {string} label @param {boolean} ownShot */
export function dragKey(down, version, keys, index, label, ownShot) {
  const key = keys[index];
  // A key on its shot's end must not take the playhead into the next shot, whose keys are others.
  const [first, end] = ownShot ? framesOf(state.shot) : [0, Infinity];
  select({ label, target: key.target });
  /** @type {(by: number) => Edit} */
  const edit = (by) => ({ kind: "retime", moves: [[key.at, by]] });
  slide(down, version, key.time, room(keys, index), edit, () =>
    seek(clamp(Math.ceil(key.time * fps() - 0.05), first, end - 1)),
  );
}

/** @param {PointerEvent} down @param {Span} span @param {"start" | "end" | "both"} part */
export function dragSpan(down, span, part) {
  const { name, target, start, end } = span;
  if (!target) return;
  selectAt(target, name);
  if (span.fixed) return down.stopPropagation();
  /** @type {[number, number]} */
  const limits =
    part === "end" ? [start, Infinity] : [Math.min(0, start) - 0.5 / fps(), part === "start" ? end : Infinity];
  slide(down, state.outline?.version ?? 0, part === "end" ? end : start, limits, (by) => {
    return {
      kind: "span",
      target,
      from: [start, end],
      to: [start + (part === "end" ? 0 : by), end + (part === "start" ? 0 : by)],
    };
  });
}

/** Moving a line changes the silence before it. @param {PointerEvent} down @param {Line} line @param {number} start */
export function dragLine(down, line, start) {
  const gap = Number(line.keys.gap ?? USUAL_GAP);
  select({ label: "Line", target: null, line: line.id });
  slide(
    down,
    state.outline?.version ?? 0,
    start,
    [0, Infinity],
    (by) => ({ kind: "set-line", line: line.id, key: "gap", text: `${Number((gap + by).toFixed(3))}` }),
    () => goToLine(line),
  );
}

/**
 * Later shots follow the edge; with Alt, the next shot gives or takes the difference. In a film with lines, only the cut moves.
 * @param {PointerEvent} down @param {number} index
 */
export function dragEdge(down, index) {
  if (!state.outline) return;
  const { shots, lines, version } = state.outline;
  const [shot, next] = [shots[index], down.altKey || lines.length > 0 ? shots.at(index + 1) : undefined];
  /** @type {(by: number) => Edit} */
  const edit = (by) => {
    if (lines.length > 0 || !shot.target) return { kind: "move-cut", shot: index, by };
    /** @type {[Address, number][]} */
    const following = next?.target ? [[join(next.target, "length"), -by]] : [];
    return { kind: "retime", moves: [[join(shot.target, "length"), by], ...following] };
  };
  slide(down, version, shot.end, [shot.start, next?.end ?? Infinity], edit, () => seek(shot.end * fps()));
}

/** A click goes to the shot, and a drag moves it among the others. @param {PointerEvent} down @param {number} index */
export function dragShot(down, index) {
  if (!state.outline || down.button !== 0) return;
  const { shots, version } = state.outline;
  let to = index;
  drag(down, {
    move(_x, _y, event) {
      const gap = shots.filter((shot) => (shot.start + shot.end) / 2 < timeAt(event)).length;
      to = gap > index ? gap - 1 : gap;
      guide(to === index ? null : (shots[gap]?.start ?? shots[gap - 1].end), shots[index].name);
    },
    end(moved) {
      guide(null);
      select(moved ? null : { label: shots[index].name, target: shots[index].target, shot: true });
      if (!moved) update({ panel: "inspector" });
      const [first, end] = framesOf(index);
      if (!moved) seek(clamp(timeAt(down) * fps(), first, end - 1));
      else if (to !== index) void commit({ kind: "move-shot", shot: index, to }, version);
    },
    cancel: () => guide(null),
  });
}
