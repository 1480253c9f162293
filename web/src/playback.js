// One playing of a film by the game's clock. Each update says what the engine must do.

import { unpackFrame } from "./frame.js";

/** @import { Body, Camera, Frame, Pose, Vector, View } from "./frame.js" */

/**
 * @typedef {object} FilmEvent
 * @property {"cut" | "cue" | "marker" | "line" | "offer" | "choice" | "end" | "hold" | "release" | "missing" | "finished"} kind
 * @property {string} name The shot's, cue's, marker's or actor's name, or the line's or option's id.
 * @property {number} time
 * @property {string} [actor]
 * @property {number} strength
 * @property {"ended" | "skipped" | "stopped" | "abandoned"} [outcome]
 * @property {Record<string, string | number | boolean>} data
 */

/**
 * What to do to an actor's object, with the actor's index. `draw` has a body, and the poses have the numbers that
 * `NODE_STRIDE` describes.
 * @typedef {["draw", number, number] | ["pose" | "hideNodes", number, Float64Array | undefined] | ["erase" | "place" | "hold" | "free" | "restore", number]} ActorChange
 */

/** @typedef {"music" | "voice" | "effect"} Bus */
/** @typedef {{ kind: "start", id: number, file: string, bus: Bus, looped: boolean, from: number, gain: number, rate: number }} SoundStart */
/** @typedef {SoundStart | { kind: "play", id: number, gain: number, rate: number } | { kind: "pause" | "stop", id: number }} SoundChange */

/**
 * @typedef {object} Light
 * @property {number} id The same for as long as it is on.
 * @property {"sun" | "point" | "spot"} kind
 * @property {Vector} place Where it is, or the direction towards a sun.
 * @property {Vector} color
 * @property {number} intensity At 1, white paper is white; for a lamp, from one metre away.
 * @property {boolean} shadows
 * @property {{ direction: Vector, inner: number, outer: number }} [cone]
 */

/**
 * @typedef {object} Title
 * @property {string} name
 * @property {string} text Plain text, never markup.
 * @property {string} [label]
 * @property {string} [font]
 * @property {[number, number]} at In pixels.
 * @property {number} height Of its capitals, in pixels.
 * @property {-1 | 0 | 1} align Whether its left end, its middle or its right end is there.
 * @property {number} tracking
 * @property {Vector} color
 * @property {number} opacity
 */

/**
 * @typedef {object} Shown What to show. Whatever is the film's own is faded by its share.
 * @property {Camera} camera
 * @property {number} fov For a camera that fills the display, and has the bars painted over it.
 * @property {number} frameHeight In pixels.
 * @property {[number, number, number, number]} opening What the bars leave: left, top, width and height.
 * @property {number} share Below 1 while the film blends with the game.
 * @property {boolean} cut Whether this picture does not follow from the last.
 * @property {number} stops By which to brighten the picture.
 * @property {number} fade The opacity of whiteout and blackout.
 * @property {Vector} fadeColor
 * @property {{ colors: [Vector, Vector, Vector], ambient: number }} [sky] Its zenith, horizon and ground.
 * @property {Light[]} lights
 * @property {Title[]} titles
 * @property {string} subtitles Plain text, never markup.
 * @property {string} [language]
 * @property {string} [font] That of the subtitles.
 * @property {{ id: string, text: string }[]} options Those on offer.
 * @property {boolean} paused
 * @property {boolean} speaking
 * @property {number} end The time of the next choice, or else of the film's end.
 */

/**
 * @typedef {object} Update
 * @property {FilmEvent[]} events
 * @property {ActorChange[]} actors
 * @property {SoundChange[]} sounds
 * @property {Frame} [frame]
 * @property {Shown} [shown] It is missing once the film has given the camera back.
 */

/** @typedef {(from: Vector, to: Vector, subject: string) => number | undefined} Raycast How far the first obstacle is. */

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {string} [who] Leave it out for a voice with no body.
 * @property {string} [to]
 * @property {string} [id]
 * @property {string} [voice] A file, or an id of your own. It needs `seconds`.
 * @property {number} [seconds]
 * @property {boolean} [untilTold] Whether it goes on until the next line, or `hush`.
 */

/** @param {View} view */
export function viewNumbers({ position, rotation, fov, near }) {
  return Float64Array.of(...position, ...rotation, fov, near);
}

export class Playback {
  #inner;
  #names;

  /**
   * Get one from `Stage.play`.
   * @param {import("../wasm/runtime.js").Playback} inner
   * @param {Parameters<typeof unpackFrame>[1]} names
   */
  constructor(inner, names) {
    this.#inner = inner;
    this.#names = names;
  }

  /**
   * Plays up to the game's time, in seconds. Call it once for each picture.
   * @param {number} now
   * @param {{ width?: number, height?: number, raycast?: Raycast, wall?: number }} [display] `wall` is the time that
   *   sounds go by, if that is not `now`.
   * @returns {Update}
   */
  update(now, { width = 1280, height = 720, raycast, wall = now } = {}) {
    const update = this.#inner.update(now, wall, width, height, raycast);
    for (const event of update.events) event.data = Object.fromEntries(event.data);
    update.frame &&= unpackFrame(update.frame, this.#names);
    return update;
  }

  /** Tells it the game's own camera, which it blends back to. @param {View} view */
  setGameplay(view) {
    this.#inner.set_gameplay(viewNumbers(view));
  }

  /** Tells it where a live actor is. @param {string} actor @param {number} now @param {Pose} pose */
  report(actor, now, { position, rotation }) {
    this.#inner.report(actor, now, Float64Array.of(...position, ...rotation));
  }

  /** @param {number} index @returns {Body} */
  body(index) {
    return this.#inner.body(index);
  }

  /** Goes to where another version of the film has got to, past the same choices. @param {Playback} earlier */
  carryOnFrom(earlier) {
    this.#inner.carry_on_from(earlier.#inner);
  }

  /** @param {string} option The id of one that is on offer. */
  choose(option) {
    this.#inner.choose(option);
  }

  /** Gives a film with `live = true` its next line. @param {Line} line */
  say({ text, who, to, id, voice, seconds, untilTold = false }) {
    this.#inner.say(text, who, to, id, voice, seconds, untilTold);
  }

  hush() {
    this.#inner.ask("hush", 0);
  }

  /** Jumps to the next choice, or else to the end. Story cues still fire. */
  skip() {
    this.#inner.ask("skip", 0);
  }

  skipLine() {
    this.#inner.ask("skipLine", 0);
  }

  stop() {
    this.#inner.ask("stop", 0);
  }

  pause() {
    this.#inner.ask("pause", 0);
  }

  resume() {
    this.#inner.ask("resume", 0);
  }

  /** It fires nothing. @param {number} seconds */
  seek(seconds) {
    this.#inner.ask("seek", seconds);
  }

  /** Pauses, and moves by whole frames. @param {number} frames */
  step(frames) {
    this.#inner.ask("step", frames);
  }

  /** @param {number} rate */
  setRate(rate) {
    this.#inner.ask("rate", rate);
  }

  /** What the game reported and chose, as text for `shotlist --take`. */
  take() {
    return this.#inner.take();
  }

  /** Frees its memory now, and not when it is collected. */
  free() {
    this.#inner.free();
  }
}
