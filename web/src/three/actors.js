// The objects that play a film's actors: the game's own, or ones that are made for it.

import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { Figure } from "./figure.js";

/** @import { ActorState, Body, Pose } from "../frame.js" */

const [matrix, inverse, rotation] = [new THREE.Matrix4(), new THREE.Matrix4(), new THREE.Quaternion()];
const [position, scale] = [new THREE.Vector3(), new THREE.Vector3()];

/** An object's pose in the world, turned in its own axes. @param {THREE.Object3D} object @param {THREE.Quaternion} [turn] @returns {Pose} */
export function poseOf(object, turn = new THREE.Quaternion()) {
  const { x, y, z, w } = object.getWorldQuaternion(rotation).multiply(turn);
  return { position: object.getWorldPosition(position).toArray(), rotation: [x, y, z, w] };
}

/** One of the game's objects, while a film has it. */
export class Borrowed {
  #turn = new THREE.Quaternion();
  #own;

  /** @param {THREE.Object3D} object @param {Body} [body] */
  constructor(object, body) {
    this.object = object;
    this.#own = { scale: object.scale.clone(), visible: object.visible };
    this.figure = body?.file ? new Figure(object, body) : undefined;
    if (body && this.figure?.model) {
      // The game may have turned its model inside the object, and the film must not turn it again.
      const within = object.getWorldQuaternion(new THREE.Quaternion()).invert();
      within.multiply(this.figure.model.getWorldQuaternion(rotation));
      this.#turn.fromArray(body.turn).multiply(within.invert());
    }
    // A prop stays as the film has left it, as a door stays open. A body goes back to its own animation.
    if (object.getObjectByProperty("isBone", true)) this.figure?.remember();
  }

  /** Where the game has it. */
  pose() {
    return poseOf(this.object, this.#turn.clone().invert());
  }

  /** @param {ActorState} state */
  place(state) {
    const { object } = this;
    object.visible = state.visible && this.#own.visible;
    if (state.live) return;
    matrix.compose(
      position.fromArray(state.position),
      rotation.fromArray(state.rotation).multiply(this.#turn),
      scale.setScalar(1),
    );
    object.parent?.updateWorldMatrix(true, false);
    if (object.parent) matrix.premultiply(inverse.copy(object.parent.matrixWorld).invert());
    matrix.decompose(object.position, object.quaternion, scale);
    object.scale.fromArray(state.scale).multiply(this.#own.scale);
  }

  restore() {
    this.object.scale.copy(this.#own.scale);
    this.object.visible = this.#own.visible;
    this.figure?.restore();
  }
}

/** An actor that the game has no object for. */
export class Spawned {
  object = new THREE.Group();
  /** Each material, with the one that it is a copy of if it is a model's. @type {[THREE.MeshStandardMaterial, THREE.MeshStandardMaterial?][]} */
  #materials = [];
  /** @type {THREE.BufferGeometry | undefined} */
  #geometry;

  /** @param {Body} body @param {THREE.Object3D} [model] */
  constructor(body, model) {
    const drawn = model ? clone(model) : this.#shape(body);
    drawn.quaternion.fromArray(body.turn);
    this.object.add(drawn);
    this.figure = model && new Figure(drawn, body);
    drawn.traverse((part) => {
      // The preview and the checks know only the film's own lights.
      if (part instanceof THREE.Light) part.layers.disableAll();
      if (!(part instanceof THREE.Mesh)) return;
      part.castShadow = part.receiveShadow = true;
      // A skin's bounds are those of its first pose.
      part.frustumCulled = !(part instanceof THREE.SkinnedMesh);
      const own = model && part.material;
      part.material = part.material.clone();
      this.#materials.push([part.material, own]);
    });
  }

  /** @param {Body} body */
  #shape({ mesh }) {
    if (!mesh) return new THREE.Group();
    this.#geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(mesh.positions, 3))
      .setAttribute("normal", new THREE.BufferAttribute(mesh.normals, 3))
      .setIndex(new THREE.BufferAttribute(mesh.triangles, 1));
    const side = mesh.doubleSided ? THREE.DoubleSide : THREE.FrontSide;
    return new THREE.Mesh(this.#geometry, new THREE.MeshStandardMaterial({ side }));
  }

  /** @param {ActorState} state */
  place(state) {
    this.object.visible = state.visible;
    this.object.position.fromArray(state.position);
    this.object.quaternion.fromArray(state.rotation);
    this.object.scale.fromArray(state.scale);
    for (const [material, own] of this.#materials) {
      material.color.fromArray(state.color);
      material.emissive?.fromArray(state.emission);
      material.opacity = state.opacity * (own?.opacity ?? 1);
      if (own) {
        material.color.multiply(own.color);
        material.emissive?.add(own.emissive);
      } else {
        // A film gives a metal so little to reflect that a whole one would be black.
        [material.metalness, material.roughness] = [0.75 * state.metallic, state.roughness];
      }
      const transparent = state.opacity < 1 || (own?.transparent ?? false);
      if (material.transparent !== transparent) Object.assign(material, { transparent, needsUpdate: true });
    }
  }

  remove() {
    this.object.removeFromParent();
    this.#geometry?.dispose();
    this.#materials.forEach(([material]) => material.dispose());
    this.object.traverse((part) => part instanceof THREE.SkinnedMesh && part.skeleton.dispose());
  }
}
