// One playing of a film in a three.js scene.

import * as THREE from "three";
import { Borrowed, Spawned, poseOf } from "./actors.js";
import { Lighting } from "./lighting.js";

/** @import { Film, Stage } from "../index.js" */
/** @import { ActorChange, Playback, Raycast, Update } from "../playback.js" */
/** @import { Frame, View } from "../frame.js" */

/** How far a film with a world of its own sees, in metres. */
const FAR = 1e12;

/**  @param {THREE.PerspectiveCamera} camera @returns {View} */
export function viewOf(camera) {
  return { ...poseOf(camera), fov: camera.getEffectiveFOV(), near: camera.near };
}

export class Performance {
  camera = new THREE.PerspectiveCamera();
  #root = new THREE.Group();
  /** @type {Map<number, Borrowed>} */
  #borrowed = new Map();
  /** @type {Map<number, Spawned>} */
  #spawned = new Map();
  #lighting;
  #film;
  #models;

  /**
   * @param {{ film: Film, stage: Stage, playback: Playback, scene: THREE.Scene }} what
   * @param {Map<string, THREE.Object3D>} objects The game's, by the names of their actors.
   * @param {Map<string, THREE.Object3D>} models By their files.
   */
  constructor({ film, stage, playback, scene }, objects, models) {
    this.playback = playback;
    this.actors = stage.actors;
    this.#film = film;
    this.#models = models;
    this.#lighting = new Lighting(scene);
    this.#root.userData.isShotlists = true;
    scene.add(this.#root);
    for (const [index, { name, body }] of objects.size > 0 ? stage.sample(0).actors.entries() : []) {
      const object = objects.get(name);
      if (object) this.#borrowed.set(index, new Borrowed(object, body === undefined ? undefined : stage.body(body)));
    }
  }

  /** @param {string} name */
  objectOf(name) {
    const actor = this.actors.indexOf(name);
    return (this.#borrowed.get(actor) ?? this.#spawned.get(actor))?.object;
  }

  /**
   * @param {number} now
   * @param {{ width: number, height: number, wall: number, raycast?: Raycast }} display
   * @param {THREE.PerspectiveCamera} [gameCamera]
   * @returns {Update}
   */
  update(now, display, gameCamera) {
    if (gameCamera) this.playback.setGameplay(viewOf(gameCamera));
    for (const [actor, borrowed] of this.#borrowed) {
      if (this.#film.actors[actor]?.live) this.playback.report(this.actors[actor], now, borrowed.pose());
    }
    const update = this.playback.update(now, display);
    update.actors.forEach((change) => this.#change(change, update.frame));
    const { shown } = update;
    if (!shown) {
      this.#lighting.remove();
      this.#root.removeFromParent();
      return update;
    }
    const { camera } = this;
    camera.position.fromArray(shown.camera.position);
    camera.quaternion.fromArray(shown.camera.rotation);
    camera.layers.mask = gameCamera?.layers.mask ?? 1;
    const far = gameCamera?.far ?? FAR;
    Object.assign(camera, { fov: shown.fov, aspect: display.width / display.height, near: shown.camera.near, far });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.#lighting.show(shown, camera);
    return update;
  }

  /** @param {ActorChange} change @param {Frame} [frame] */
  #change(change, frame) {
    const actor = change[1];
    const [borrowed, spawned] = [this.#borrowed.get(actor), this.#spawned.get(actor)];
    if (change[0] === "draw") {
      const body = this.playback.body(change[2]);
      const made = new Spawned(body, this.#models.get(body.file ?? ""));
      made.object.name = this.actors[actor];
      this.#spawned.set(actor, made);
      this.#root.add(made.object);
    } else if (change[0] === "erase") {
      spawned?.remove();
      this.#spawned.delete(actor);
    } else if (change[0] === "place" && frame) {
      (borrowed ?? spawned)?.place(frame.actors[actor]);
    } else if ((change[0] === "pose" || change[0] === "hideNodes") && change[2]) {
      (borrowed ?? spawned)?.figure?.pose(change[2], change[0] === "pose");
    } else if (change[0] === "restore") {
      borrowed?.restore();
      this.#borrowed.delete(actor);
    }
  }
}
