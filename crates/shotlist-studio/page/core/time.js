// Frames, seconds, and how numbers are shown.

import { state } from "./state.js";

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const fps = () => (state.outline ? state.outline.rate[0] / state.outline.rate[1] : 24);
export const lastFrame = () => (state.outline?.frames ?? 1) - 1;
export const now = () => state.frame / fps();

/** The first frame that is at or after a time. @param {number} seconds */
export const frameFrom = (seconds) => Math.ceil(seconds * fps() - 1e-6);

/** The time of the nearest frame. @param {number} seconds */
export const snap = (seconds) => Math.round(seconds * fps()) / fps();

/** The index of the shot that shows on a frame. @param {number} frame */
export const shotAt = (frame, outline = state.outline) =>
  Math.max(0, outline?.shots.findLastIndex((shot) => shot.first <= frame) ?? 0);

/** A shot's first frame, and the frame after its last. @param {number} index @returns {[number, number]} */
export function framesOf(index) {
  const shots = state.outline?.shots ?? [];
  return [shots[index]?.first ?? 0, shots[index + 1]?.first ?? lastFrame() + 1];
}

const labelsPerSecond = () => Math.max(1, Math.round(fps()));

/** Without drop-frame. @param {number} frame */
export function timecode(frame) {
  const seconds = Math.floor(frame / labelsPerSecond());
  const fields = [seconds / 3600, (seconds / 60) % 60, seconds % 60, frame % labelsPerSecond()];
  return fields.map((field) => `${Math.floor(field)}`.padStart(2, "0")).join(":");
}

/** The frame that `96`, `96f`, `4.5`, `4s`, the ruler's `1:30` or a timecode means; NaN for other text. @param {string} text */
export function parseFrame(text) {
  if (/^\s*([\d.]+\s*s|\d*\.\d+)\s*$/.test(text)) return Math.round(Number(text.replace("s", "")) * fps());
  const [, minutesOnly, seconds] = /^\s*(\d+):(\d+(?:\.\d+)?)\s*$/.exec(text) ?? [];
  if (seconds) return Math.round((60 * Number(minutesOnly) + Number(seconds)) * labelsPerSecond());
  const fields = text.trim().replace(/f$/, "").split(/[:;]/).reverse();
  const sizes = [1, labelsPerSecond(), 60 * labelsPerSecond(), 3600 * labelsPerSecond()];
  const label = fields.reduce(
    (sum, field, index) => sum + (/^\d+$/.test(field) ? Number(field) : NaN) * sizes[index],
    0,
  );
  const dropsFrames = text.includes(";") && state.outline?.rate[1] === 1001 && labelsPerSecond() % 30 === 0;
  // Drop-frame skips two labels in thirty at the start of each minute but every tenth.
  const minutes = dropsFrames ? Math.floor(label / sizes[2]) : 0;
  return label - (labelsPerSecond() / 15) * (minutes - Math.floor(minutes / 10));
}

/** @param {number} value @param {number} digits Significant ones. */
export function brief(value, digits = 4) {
  const rounded = Number(value.toPrecision(Math.abs(value) < 10 ** digits ? digits : 7));
  return Math.abs(value) < 1e-6
    ? "0"
    : Math.abs(value) >= 1e7
      ? value.toExponential(2)
      : `${Math.abs(value) < 10 ** digits ? rounded : Math.round(value)}`;
}

/** @type {[string, number][]} */
const UNITS = [
  ["au", 149597870700],
  ["km", 1000],
  ["m", 1],
  ["cm", 0.01],
];

/** @param {number} metres */
export function distance(metres) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(metres) >= size) ?? ["m", 1];
  return `${brief(metres / size, 3)} ${unit}`;
}
