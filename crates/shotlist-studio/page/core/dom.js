// Building elements. Strings only ever become text nodes and attribute values, never markup.

import { update } from "./state.js";

/** @typedef {Record<string, string | number | boolean | null | undefined | Record<string, string | number> | ((event: any) => unknown)>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * A function is a listener, an object is style properties (numbers are pixels), and false or null is left out.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name, value);
    else if (typeof value !== "object") element.setAttribute(name, `${value}`);
    else
      for (const [key, part] of Object.entries(value))
        element.style.setProperty(key, typeof part === "number" ? `${part}px` : part);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
export const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {...Child} children */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {...Child} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {...(string | false | null | undefined)} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @template {Element} E @param {string} id @param {new () => E} type @returns {E} */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/** An SVG path through points, broken wherever one is null. @param {(number[] | null)[]} points */
export function polyline(points) {
  return points
    .map((point, index) =>
      point ? `${points[index - 1] ? "L" : "M"}${point[0].toFixed(1)} ${point[1].toFixed(1)}` : "",
    )
    .join("");
}

/** Pixels that the pointer may slip before a click is a drag. */
const SLIP = 3;

/**
 * Follows a drag on the window, since what was grabbed may be drawn anew meanwhile. Escape cancels it.
 * @param {PointerEvent} down
 * @param {{move: (dx: number, dy: number, event: PointerEvent) => void, end?: (moved: boolean) => void, cancel?: () => void}} handlers
 */
export function drag(down, { move, end, cancel }) {
  down.preventDefault();
  down.stopPropagation();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let moved = false;
  const stop = (/** @type {boolean} */ done) => {
    listening.abort();
    update({ dragging: false });
    if (done) end?.(moved);
    else cancel?.();
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    moved ||= Math.hypot(dx, dy) >= SLIP;
    if (!moved) return;
    update({ dragging: true });
    move(dx, dy, event);
  };
  const escape = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    stop(false);
  };
  addEventListener("pointermove", follow, options);
  addEventListener("pointerup", () => stop(true), options);
  addEventListener("pointercancel", () => stop(false), options);
  addEventListener("keydown", escape, options);
}

/** How far a wheel turned, in pixels. @param {WheelEvent} event @returns {[number, number]} */
export function wheeled(event) {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33;
  return [event.deltaX * unit, event.deltaY * unit];
}
