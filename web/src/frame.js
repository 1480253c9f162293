// The data of one instant. Lengths are metres and angles degrees, +Y is up, things face −Z, and colours are linear.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[number, number, number, number]} Rotation A quaternion: x, y, z, w. */
/** @typedef {{ position: Vector, rotation: Rotation }} Pose */
/** @typedef {Pose & { fov: number, near: number }} View `fov` is the vertical field of view of the film's frame. */
/** @typedef {View & { focus?: number, fNumber: number }} Camera */

/**
 * @typedef {object} ActorState
 * @property {string} name
 * @property {Vector} position
 * @property {Rotation} rotation
 * @property {Vector} scale
 * @property {boolean} visible
 * @property {boolean} live Whether the game moves it in this shot.
 * @property {number | undefined} body What it is drawn as, for `body()`.
 * @property {Vector} color
 * @property {Vector} emission
 * @property {number} opacity
 * @property {number} metallic
 * @property {number} roughness
 */

/**
 * @typedef {object} Frame
 * @property {number} time
 * @property {string} shot
 * @property {Camera} camera
 * @property {ActorState[]} actors
 * @property {Record<string, number>} signals
 * @property {Record<string, number>} effects
 */

/**
 * @typedef {object} Body A model or a shape.
 * @property {Rotation} turn From its own axes to its actor's.
 * @property {string} [file] A model's file, from the folder of the cooked film.
 * @property {string[]} nodes The names of a model's nodes, in its file's order.
 * @property {number[]} morphs The node of each of its morph targets.
 * @property {{ positions: Float32Array, normals: Float32Array, triangles: Uint32Array, doubleSided: boolean }} [mesh]
 */

/** A model's pose has this many numbers for each node: its position, rotation and scale, and 1 if it shows. The weights
 * of the morph targets follow the last node. */
export const NODE_STRIDE = 11;
const ACTOR_STRIDE = 22;

/**
 * @param {any} packed A frame as the run-time gives it.
 * @param {{ actors: string[], signals: string[], effects: string[] }} names
 * @returns {Frame}
 */
export function unpackFrame(packed, names) {
  /** @param {string[]} keys @param {number[]} values */
  const byName = (keys, values) => Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  const actors = names.actors.map((name, index) => {
    const n = packed.actors.subarray(index * ACTOR_STRIDE);
    /** @type {ActorState} */
    const state = {
      name,
      position: [n[0], n[1], n[2]],
      scale: [n[3], n[4], n[5]],
      color: [n[6], n[7], n[8]],
      emission: [n[9], n[10], n[11]],
      rotation: [n[12], n[13], n[14], n[15]],
      opacity: n[16],
      metallic: n[17],
      roughness: n[18],
      visible: n[19] === 1,
      live: n[20] === 1,
      body: n[21] < 0 ? undefined : n[21],
    };
    return state;
  });
  const [signals, effects] = [byName(names.signals, packed.signals), byName(names.effects, packed.effects)];
  return { ...packed, actors, signals, effects };
}
