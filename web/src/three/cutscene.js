// Plays a film in a three.js scene, with Web Audio and an overlay of elements.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fetchBytes, loadFilm } from "../index.js";
import { Overlay } from "../overlay.js";
import { Sounds } from "../sounds.js";
import { poseOf } from "./actors.js";
import { Performance, viewOf } from "./performance.js";

/** @import { Film, FilmOptions, Stage } from "../index.js" */
/** @import { FilmEvent, Raycast, Shown, SoundChange } from "../playback.js" */
/** @import { Frame } from "../frame.js" */

/**
 * @typedef {object} Game
 * @property {THREE.Scene} scene
 * @property {THREE.WebGLRenderer} renderer
 * @property {THREE.PerspectiveCamera} [camera] The game's own, which is never changed. With none, the film has a world of its own.
 * @property {GLTFLoader} [loader] Give one with decoders, for compressed models.
 * @property {AudioContext | false} [audio]
 * @property {boolean} [overlay] With `false`, the game draws subtitles and options itself, from `shown`.
 * @property {Raycast} [raycast] The game's walls, for live lines and `keep_in_view`.
 */

/**
 * @typedef {object} PlayOptions
 * @property {Record<string, THREE.Object3D>} [objects] The game's objects, by the names of their actors and landmarks.
 *   One in the scene that has such a name needs no entry.
 * @property {THREE.Object3D} [at] Its place and yaw are the film's anchor.
 * @property {"finish" | "hold" | "loop"} [atEnd]
 * @property {number} [blendIn]
 * @property {number} [blendOut]
 * @property {boolean} [carryOn] Starts where the film that is playing has got to, as when the language changes.
 */

/** A film's events go by their kinds. `sound` is for the game's own mixer, and has the ids that Shotlist cannot play.
 * @extends {THREE.EventDispatcher<Record<FilmEvent["kind"], FilmEvent> & { sound: SoundChange }>} */
export class Cutscene extends THREE.EventDispatcher {
  /** What the last update showed. @type {Shown | undefined} */
  shown;
  /** @type {Frame | undefined} */
  frame;
  #game;
  /** @type {Map<string, THREE.Object3D>} */
  #models = new Map();
  /** @type {Performance | undefined} */
  #current;
  #exposure = 1;
  #now = 0;
  /** Counts the calls of `play` and `stop`, so that a slow load does not start after a later call. */
  #requests = 0;

  /** @param {string | URL} address A cooked film's. @param {Game} game */
  static async load(address, game) {
    return new Cutscene(await loadFilm(address), game);
  }

  /** @param {Film} film @param {Game} game */
  constructor(film, game) {
    super();
    this.film = film;
    this.#game = game;
    this.sounds = game.audio === false ? undefined : new Sounds(game.audio ?? new AudioContext());
    this.overlay =
      game.overlay === false ? undefined : new Overlay(game.renderer.domElement, (id) => this.playback?.choose(id));
  }

  /** What is playing: skip it, seek it, choose or give it lines. */
  get playback() {
    return this.#current?.playback;
  }

  /** The object that plays an actor just now. @param {string} actor */
  objectOf(actor) {
    return this.#current?.objectOf(actor);
  }

  /** Prepares the film, fetches what it needs, and starts it at the next update. @param {FilmOptions & PlayOptions} [options] */
  async play(options = {}) {
    const [request, { scene, camera }] = [++this.#requests, this.#game];
    this.sounds?.context.resume();
    const objects = this.#findObjects(options.objects ?? {});
    const marked = this.film.actors.flatMap(({ landmark = "" }) => {
      const object = objects.get(landmark);
      return object ? [[landmark, poseOf(object)]] : [];
    });
    const stage = this.film.prepare({
      anchor: options.at && anchorOf(options.at),
      landmarks: Object.fromEntries(marked),
      ...options,
    });
    stage.warnings.forEach((warning) => console.warn(warning));
    await this.#fetch(stage);
    if (request === this.#requests) {
      const playback = stage.play({ ...options, objects: [...objects.keys()], from: camera && viewOf(camera) });
      const earlier = this.#current?.playback;
      if (earlier && options.carryOn) playback.carryOnFrom(earlier);
      this.#end(!options.carryOn);
      this.#exposure = this.#game.renderer.toneMappingExposure;
      this.#current = new Performance({ film: this.film, stage, playback, scene }, objects, this.#models);
    }
    stage.free();
  }

  /** Ends the film at once, with no blend. `playback.stop()` blends back to the game. */
  stop() {
    this.#requests++;
    this.#end(true);
  }

  /** Makes a recording ready for `playback.say`. @param {string} file From the folder of the cooked film. */
  async loadVoice(file) {
    await this.sounds?.load(file, () => fetchBytes(this.film.locate(file)));
  }

  /**
   * Call it once for each picture, after the game's own logic and animation.
   * @param {number} now The game's time, in seconds.
   * @returns {THREE.PerspectiveCamera} The camera to draw with: the film's, or else the game's.
   */
  update(now) {
    const camera = this.#current?.camera;
    this.#advance(now).forEach((event) => this.dispatchEvent({ ...event, type: event.kind }));
    return (this.shown ? camera : this.#game.camera) ?? camera ?? new THREE.PerspectiveCamera();
  }

  /** @param {number} now */
  #advance(now) {
    this.#now = now;
    const [current, { renderer, camera, raycast }] = [this.#current, this.#game];
    if (!current) return [];
    const { x: width, y: height } = renderer.getSize(new THREE.Vector2());
    const audio = this.sounds?.context;
    // A page may not make a sound until it is clicked. Its audio clock stands still till then, so sounds keep being put right.
    const update = current.update(now, { width, height, raycast, wall: audio?.currentTime ?? now }, camera);
    [this.shown, this.frame] = [update.shown, update.frame];
    for (const change of update.sounds) {
      this.sounds?.change(change);
      this.dispatchEvent({ ...change, type: "sound" });
    }
    this.overlay?.show(update.shown);
    renderer.toneMappingExposure = this.#exposure * 2 ** (update.shown?.stops ?? 0);
    if (!update.shown) {
      current.playback.free();
      this.#current = undefined;
    }
    return update.events;
  }

  /** @param {boolean} isTold Whether the game hears that it has ended. */
  #end(isTold) {
    this.playback?.stop();
    // The first update starts any blend back to the game, and the second is past its end.
    const now = this.#now;
    const events = [now, now + 1e6].flatMap((time) => this.#advance(time));
    this.#now = now;
    if (isTold) events.forEach((event) => this.dispatchEvent({ ...event, type: event.kind }));
  }

  /** @param {Record<string, THREE.Object3D>} given */
  #findObjects(given) {
    const wanted = new Set(this.film.actors.flatMap(({ name, landmark }) => [name, landmark ?? name]));
    const objects = new Map(Object.entries(given));
    for (const name of objects.keys()) {
      if (!wanted.has(name)) throw new Error(`the film has no actor or landmark \`${name}\``);
    }
    // Nearest the top wins, and what a film has spawned is not the game's.
    const queue = this.#game.camera ? [...this.#game.scene.children] : [];
    for (const object of queue) {
      if (object.userData.isShotlists) continue;
      if (wanted.has(object.name) && !objects.has(object.name) && !(object instanceof THREE.Bone))
        objects.set(object.name, object);
      queue.push(...object.children);
    }
    return objects;
  }

  /** @param {Stage} stage */
  async #fetch(stage) {
    /** @param {string} file */
    const reader = (file) => () => fetchBytes(this.film.locate(file));
    /** @param {string} file @returns {(error: Error) => void} */
    const doWithout = (file) => (error) => console.warn(`cannot use ${file}: ${error.message}`);
    const fonts = this.film.files.filter((file) => file.kind === "font");
    await Promise.all([
      ...[...new Set(stage.models)].map((file) => this.#loadModel(file)),
      ...[...new Set(stage.sounds)].map((file) => this.sounds?.load(file, reader(file)).catch(doWithout(file))),
      ...fonts.map(({ path }) => this.overlay?.loadFont(path, reader(path)).catch(doWithout(path))),
    ]);
  }

  /** @param {string} file */
  async #loadModel(file) {
    if (this.#models.has(file)) return;
    if (!/\.(glb|gltf|vrm)$/i.test(file))
      throw new Error(`cannot draw ${file}: on the web, a model must be glTF or VRM`);
    const { scene, parser } = await (this.#game.loader ?? new GLTFLoader()).loadAsync(this.film.locate(file).href);
    const nodes = await parser.getDependencies("node");
    nodes.forEach((node, index) => (node.userData.shotlistNode = index));
    this.#models.set(file, scene);
  }
}

/** @param {THREE.Object3D} object */
function anchorOf(object) {
  const back = new THREE.Vector3(0, 0, 1).applyQuaternion(object.getWorldQuaternion(new THREE.Quaternion()));
  return { position: poseOf(object).position, yaw: THREE.MathUtils.radToDeg(Math.atan2(back.x, back.z)) };
}
