// The nodes of a model, posed as the film has them.

import { Mesh } from "three";
import { NODE_STRIDE } from "../frame.js";

/** @import { Object3D } from "three" */
/** @import { Body } from "../frame.js" */

export class Figure {
  /** The object of each of the model's nodes, where there is one. @type {(Object3D | undefined)[]} */
  #nodes;
  /** Each list of weights, with where its numbers are in a pose. @type {[number[], number][]} */
  #weights = [];
  /** @type {(() => void)[]} */
  #undo = [];

  /** @param {Object3D} root @param {Body} body */
  constructor(root, body) {
    /** @type {Map<string | number, Object3D[]>} */
    const found = new Map();
    root.traverse((object) => {
      // A model that the film loaded has its nodes numbered. The game's own goes by the names in its file.
      const key = object.userData.shotlistNode ?? object.userData.name;
      found.set(key, [...(found.get(key) ?? []), object]);
    });
    this.#nodes = body.nodes.map((name, index) => (found.get(index) ?? found.get(name))?.shift());
    const isNode = new Set(this.#nodes);
    this.#nodes.forEach((node, index) => {
      const first = body.morphs.indexOf(index);
      // A mesh of several primitives is a group, with a child for each.
      for (const part of node && first >= 0 ? [node, ...node.children.filter((child) => !isNode.has(child))] : []) {
        if (part instanceof Mesh && part.morphTargetInfluences) {
          this.#weights.push([part.morphTargetInfluences, body.nodes.length * NODE_STRIDE + first]);
        }
      }
    });
    /** The object that stands for the whole model, if any of it was found. */
    this.model = this.#nodes.find((node) => node && !isNode.has(node.parent ?? undefined))?.parent ?? undefined;
  }

  /** Notes how the nodes are now, for `restore`. */
  remember() {
    for (const node of this.#nodes) {
      if (!node) continue;
      const [position, quaternion, scale] = [node.position.clone(), node.quaternion.clone(), node.scale.clone()];
      const { visible } = node;
      this.#undo.push(() => {
        node.position.copy(position);
        node.quaternion.copy(quaternion);
        node.scale.copy(scale);
        node.visible = visible;
      });
    }
    for (const [weights] of this.#weights) {
      const own = [...weights];
      this.#undo.push(() => Object.assign(weights, own));
    }
  }

  restore() {
    this.#undo.splice(0).forEach((undo) => undo());
  }

  /** @param {Float64Array} pose @param {boolean} moves If it is false, nodes are only hidden and shown. */
  pose(pose, moves) {
    this.#nodes.forEach((node, index) => {
      if (!node) return;
      const at = index * NODE_STRIDE;
      node.visible = pose[at + 10] === 1;
      if (!moves) return;
      node.position.fromArray(pose, at);
      node.quaternion.fromArray(pose, at + 3);
      node.scale.fromArray(pose, at + 7);
    });
    for (const [weights, first] of moves ? this.#weights : []) {
      for (let index = 0; index < weights.length; index++) weights[index] = pose[first + index];
    }
  }
}
