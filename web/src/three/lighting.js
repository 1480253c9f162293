// The film's lights and sky, added to the game's.

import * as THREE from "three";

/** @import { Light, Shown } from "../playback.js" */

/** The sun's shadows reach this many metres each way from a point this far ahead of the camera. */
const SHADOW_REACH = 12;
const SKY_ROWS = 64;

export class Lighting {
  #group = new THREE.Group();
  #ambient = new THREE.HemisphereLight();
  /** @type {Map<number, THREE.DirectionalLight | THREE.PointLight | THREE.SpotLight>} */
  #lights = new Map();
  /** The film's sky, and the game's own while that shows. @type {{ key: string, texture: THREE.Texture, own: THREE.Scene["background"] } | undefined} */
  #sky;
  #scene;

  /** @param {THREE.Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    scene.add(this.#group.add(this.#ambient));
  }

  /** @param {Shown} shown @param {THREE.Camera} camera */
  show(shown, camera) {
    const gone = new Map(this.#lights);
    for (const light of shown.lights) {
      gone.delete(light.id);
      this.#shine(light, camera);
    }
    for (const [id, light] of gone) {
      light.removeFromParent().dispose();
      this.#lights.delete(id);
    }
    this.#ambient.intensity = Math.PI * (shown.sky?.ambient ?? 0) * shown.share;
    const key = JSON.stringify(shown.sky?.colors);
    if (key === this.#sky?.key) return;
    this.#removeSky();
    if (!shown.sky) return;
    const [zenith, horizon, ground] = shown.sky.colors.map((color) => new THREE.Color().fromArray(color));
    this.#ambient.color.lerpColors(zenith, horizon, 0.4);
    this.#ambient.groundColor.lerpColors(ground, horizon, 0.2);
    const texels = new Uint16Array(2 * SKY_ROWS * SKY_ROWS * 4);
    for (let texel = 0; texel < texels.length / 4; texel++) {
      const rise = Math.sin(((Math.floor(texel / (2 * SKY_ROWS)) + 0.5) / SKY_ROWS - 0.5) * Math.PI);
      const color = horizon.clone().lerp(rise > 0 ? zenith : ground, Math.abs(rise) ** (rise > 0 ? 0.5 : 0.2));
      texels.set([color.r, color.g, color.b, 1].map(THREE.DataUtils.toHalfFloat), 4 * texel);
    }
    const texture = new THREE.DataTexture(texels, 2 * SKY_ROWS, SKY_ROWS, THREE.RGBAFormat, THREE.HalfFloatType);
    Object.assign(texture, {
      mapping: THREE.EquirectangularReflectionMapping,
      magFilter: THREE.LinearFilter,
      needsUpdate: true,
    });
    this.#sky = { key, texture, own: this.#scene.background };
    this.#scene.background = texture;
  }

  /** @param {Light} light @param {THREE.Camera} camera */
  #shine({ id, kind, place, color, intensity, shadows, cone }, camera) {
    let light = this.#lights.get(id);
    if (!light) {
      light = new { sun: THREE.DirectionalLight, point: THREE.PointLight, spot: THREE.SpotLight }[kind]();
      Object.assign(light.shadow, { normalBias: 0.02, bias: -0.0005, radius: 2 }).mapSize.setScalar(
        kind === "sun" ? 2048 : 1024,
      );
      Object.assign(light.shadow.camera, { near: 0.1, far: 8 * SHADOW_REACH });
      if ("target" in light) light.add(light.target);
      this.#lights.set(id, light);
      this.#group.add(light);
    }
    light.color.fromArray(color);
    light.intensity = Math.PI * intensity;
    light.castShadow = shadows;
    light.position.fromArray(place);
    if (light instanceof THREE.DirectionalLight) {
      const [low, high] = [-SHADOW_REACH, SHADOW_REACH];
      Object.assign(light.shadow.camera, { left: low, bottom: low, right: high, top: high });
      const middle = camera.localToWorld(new THREE.Vector3(0, 0, -0.8 * SHADOW_REACH));
      light.target.position.copy(light.position).negate();
      light.position.multiplyScalar(4 * SHADOW_REACH).add(middle);
    } else if (light instanceof THREE.SpotLight && cone) {
      light.target.position.fromArray(cone.direction);
      [light.angle, light.penumbra] = [THREE.MathUtils.degToRad(cone.outer), 1 - cone.inner / cone.outer];
    }
  }

  #removeSky() {
    if (!this.#sky) return;
    this.#scene.background = this.#sky.own;
    this.#sky.texture.dispose();
    this.#sky = undefined;
  }

  remove() {
    this.#removeSky();
    this.#lights.forEach((light) => light.dispose());
    this.#group.removeFromParent();
  }
}
