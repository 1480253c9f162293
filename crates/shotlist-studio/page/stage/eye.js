// The free view's own camera: a level eye with a pivot in front of it.

/** @import {Point} from "../core/types.js" */
/** @typedef {{position: Point, yaw: number, pitch: number, fov: number, reach: number, room: number}} Eye
 * `reach` is the distance to the pivot. Whatever is more than `room` in front of that is cut away, as a near wall must be.
 */

const RADIANS = Math.PI / 180;

/** @param {Point} from @param {Point} way @param {number} times @returns {Point} */
export const along = (from, way, times) => [
  from[0] + way[0] * times,
  from[1] + way[1] * times,
  from[2] + way[2] * times,
];

/** @param {Point} a @param {Point} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Its right, up and forward. @param {Eye} eye @returns {Point[]} */
export function axes({ yaw, pitch }) {
  const [sy, cy, sp, cp] = [
    Math.sin(yaw * RADIANS),
    Math.cos(yaw * RADIANS),
    Math.sin(pitch * RADIANS),
    Math.cos(pitch * RADIANS),
  ];
  return [
    [cy, 0, -sy],
    [sy * sp, cp, cy * sp],
    [-sy * cp, sp, -cy * cp],
  ];
}

/** @param {Eye} eye */
export const pivot = (eye) => along(eye.position, axes(eye)[2], eye.reach);

/** The eye, moved so that its pivot is at a point. @param {Eye} eye @param {Point} point @returns {Eye} */
export const facing = (eye, point) => ({ ...eye, position: along(point, axes(eye)[2], -eye.reach) });

/** The eye, moved along its own right, up and forward by shares of its reach. @param {Eye} eye @param {number[]} shares @returns {Eye} */
export const moved = (eye, shares) => ({
  ...eye,
  position: axes(eye).reduce((position, axis, index) => along(position, axis, shares[index] * eye.reach), eye.position),
});

/**
 * Draws in the world, as the eye sees it in a picture of this size.
 * @param {Eye} eye @param {number} width @param {number} height
 */
export function sight(eye, width, height) {
  const [basis, near] = [axes(eye), eye.reach * 1e-3];
  const scale = height / 2 / Math.tan((eye.fov * RADIANS) / 2);
  const local = (/** @type {Point} */ point) =>
    /** @type {Point} */ (basis.map((axis) => dot(axis, along(point, eye.position, -1))));
  const flat = (/** @type {Point} */ [x, y, depth]) => [
    width / 2 + (x / depth) * scale,
    height / 2 - (y / depth) * scale,
  ];
  /** The end `a` of a segment, cut at the near plane. @param {Point} a @param {Point} b */
  const cut = (a, b) => flat(a[2] >= near ? a : along(a, along(b, a, -1), (near - a[2]) / (b[2] - a[2])));
  return {
    /** @param {Point} point */
    point: (point) => (local(point)[2] >= near ? flat(local(point)) : null),
    /** Where the ray through a pixel meets a plane, if it does. @param {number[]} pixel @param {Point} on @param {Point} normal */
    meet([x, y], on, normal) {
      const ray = along(along(basis[2], basis[0], (x - width / 2) / scale), basis[1], (height / 2 - y) / scale);
      const depth = dot(normal, along(on, eye.position, -1)) / dot(normal, ray);
      return depth > 0 && depth < 100 * eye.reach ? along(eye.position, ray, depth) : null;
    },
    /** The metres that a pixel covers at a point. @param {Point} point */
    grain: (point) => local(point)[2] / scale,
    /** Points for `polyline`. @param {(Point | null)[]} points */
    line: (points) =>
      points
        .map((point) => point && local(point))
        .flatMap((b, index, all) => {
          const a = all[index - 1];
          if (!a || !b || (a[2] < near && b[2] < near)) return [null];
          return [cut(a, b), cut(b, a)];
        }),
  };
}
