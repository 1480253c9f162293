// Shotlist's run-time. It draws nothing: `shotlist/three` is an adapter that does.

import start, * as runtime from "../wasm/runtime.js";
import { unpackFrame } from "./frame.js";
import { Playback, viewNumbers } from "./playback.js";

export * from "./playback.js";
export * from "./frame.js";

/** @import { Body, Frame, Pose, Vector, View } from "./frame.js" */

/**
 * @typedef {object} FilmOptions
 * @property {string} [language]
 * @property {string} [voiceLanguage]
 * @property {Record<string, string>} [cast] The character that plays each actor: one of the film's `castings`.
 * @property {Record<string, string | number | boolean>} [params]
 * @property {string} [place]
 * @property {string[]} [choose] Choices to make in advance.
 * @property {{ position: Vector, yaw: number }} [anchor]
 * @property {Record<string, Pose & { size?: number }>} [landmarks]
 */

/** @type {Promise<unknown> | undefined} */
let started;

/** The bytes at an address. Under Node.js that may be a file. @param {URL} url */
export async function fetchBytes(url) {
  if (url.protocol === "file:" && globalThis.process?.getBuiltinModule) {
    return new Uint8Array(await globalThis.process.getBuiltinModule("node:fs/promises").readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The address of a file that a film names. @param {string} file @param {URL} film */
function locate(file, film) {
  return new URL(file.split("/").map(encodeURIComponent).join("/"), film);
}

/** Loads a film that `shotlist cook` wrote, with any shared cast that it uses. @param {string | URL} address */
export async function loadFilm(address) {
  const url = new URL(address, globalThis.document?.baseURI);
  started ??= fetchBytes(new URL("../wasm/runtime_bg.wasm", import.meta.url)).then((bytes) =>
    start({ module_or_path: bytes }),
  );
  const name = decodeURIComponent(url.pathname.split("/").at(-1) ?? "");
  const [bytes] = await Promise.all([fetchBytes(url), started]);
  const fetched = new Map([[name, bytes]]);
  // The run-time cannot wait for a file, so it is tried again with each one that it has asked for.
  for (;;) {
    /** @type {string[]} */
    const wanted = [];
    try {
      const read = (/** @type {string} */ file) => fetched.get(file) ?? void wanted.push(file);
      return new Film(new runtime.Film(name, read), url);
    } catch (error) {
      if (wanted.length === 0) throw error;
      fetched.set(wanted[0], await fetchBytes(locate(wanted[0], url)));
    }
  }
}

export class Film {
  #inner;
  #url;

  /** Get one from `loadFilm`. @param {runtime.Film} inner @param {URL} url */
  constructor(inner, url) {
    const about = inner.about();
    this.#inner = inner;
    this.#url = url;
    /** @type {string} */
    this.title = about.title;
    /** @type {number} */
    this.aspect = about.aspect;
    /** @type {string[]} */
    this.languages = about.languages;
    /** @type {string[]} */
    this.places = about.places;
    /** @type {{ name: string, live: boolean, landmark?: string }[]} */
    this.actors = about.actors;
    /** What it needs beside it. @type {{ kind: "cast" | "model" | "sound" | "font", path: string }[]} */
    this.files = about.files;
  }

  /** The address of one of its files. @param {string} file */
  locate(file) {
    return locate(file, this.#url);
  }

  /** Its language that suits a locale: `fr` will do for `fr-CA`. @param {string} locale */
  nearestLanguage(locale) {
    return this.#inner.nearest_language(locale);
  }

  /** Times, stages and cuts the film. It takes a moment, so do it ahead of time. @param {FilmOptions} [options] */
  prepare(options = {}) {
    const setting = new runtime.Setting();
    for (const key of /** @type {const} */ (["language", "voiceLanguage", "place"])) {
      if (options[key] !== undefined) setting.set(key, options[key], "");
    }
    for (const option of options.choose ?? []) setting.set("choose", option, "");
    for (const [actor, character] of Object.entries(options.cast ?? {})) setting.set("cast", character, actor);
    for (const [name, value] of Object.entries(options.params ?? {})) setting.set("param", String(value), name);
    for (const [name, { position, rotation, size }] of Object.entries(options.landmarks ?? {})) {
      setting.landmark(name, Float64Array.of(...position, ...rotation, ...(size ? [size] : [])));
    }
    if (options.anchor) setting.anchor(...options.anchor.position, options.anchor.yaw);
    return new Stage(this.#inner.prepare(setting));
  }

  /** Frees its memory now, and not when it is collected. Its stages live on. */
  free() {
    this.#inner.free();
  }
}

export class Stage {
  #inner;

  /** Get one from `Film.prepare`. @param {runtime.Stage} inner */
  constructor(inner) {
    const about = inner.about();
    this.#inner = inner;
    /** In seconds. @type {number} */
    this.length = about.length;
    /** @type {number} */
    this.fps = about.fps;
    /** @type {string[]} */
    this.actors = about.actors;
    /** @type {string[]} */
    this.signals = about.signals;
    /** @type {string[]} */
    this.effects = about.effects;
    /** @type {{ name: string, start: number, end: number }[]} */
    this.shots = about.shots;
    /** The files that any of its routes draws. @type {string[]} */
    this.models = about.models;
    /** The files that any of its routes plays. @type {string[]} */
    this.sounds = about.sounds;
    /** @type {string[]} */
    this.warnings = about.warnings;
  }

  /** Reads a time as a film writes it, such as `"chase.end - 2f"`. @param {string} text */
  time(text) {
    return this.#inner.time(text);
  }

  /** Any instant. Its numbers are those of `shotlist sample`, bit for bit. @param {number} seconds @returns {Frame} */
  sample(seconds) {
    return unpackFrame(this.#inner.sample(seconds), this);
  }

  /** A character's standard bone, in the frame that was sampled last. @param {string} actor @param {string} bone */
  bone(actor, bone) {
    return /** @type {Pose | undefined} */ (this.#inner.bone(actor, bone));
  }

  /** @param {number} index @returns {Body} */
  body(index) {
    return this.#inner.body(index);
  }

  /**
   * @param {object} [how]
   * @param {string[]} [how.objects] The names of the actors and landmarks that the game has objects for.
   * @param {View} [how.from] The game's camera. With none, the film has a world of its own, with its sky and lights.
   * @param {"finish" | "hold" | "loop"} [how.atEnd]
   * @param {number} [how.blendIn] Seconds, in place of the film's own blend.
   * @param {number} [how.blendOut]
   */
  play({ objects = [], from, atEnd = "finish", blendIn, blendOut } = {}) {
    return new Playback(
      new runtime.Playback(this.#inner, objects, from && viewNumbers(from), atEnd, blendIn, blendOut),
      this,
    );
  }

  /** Frees its memory now, and not when it is collected. Its playbacks live on. */
  free() {
    this.#inner.free();
  }
}
