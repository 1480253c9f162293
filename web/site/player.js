// The page of a site: one film in a world of its own, with a transport.

import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { Cutscene } from "../src/three/cutscene.js";

/** @param {string} selector @returns {any} */
const find = (selector) => document.querySelector(selector);
const [canvas, notice, time, languages] = ["canvas", "#notice", "#time", "#language"].map(find);

/** @param {unknown} error */
function report(error) {
  notice.textContent = error instanceof Error ? error.message : String(error);
}

async function main() {
  // A film may hold a hand and a planet in one picture.
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, logarithmicDepthBuffer: true });
  renderer.toneMapping = THREE.LinearToneMapping;
  renderer.shadowMap.enabled = true;
  const loader = new GLTFLoader()
    .setDRACOLoader(new DRACOLoader().setDecoderPath("three/addons/libs/draco/gltf/"))
    .setKTX2Loader(new KTX2Loader().setTranscoderPath("three/addons/libs/basis/").detectSupport(renderer))
    .setMeshoptDecoder(MeshoptDecoder);
  const scene = new THREE.Scene();
  const cutscene = await Cutscene.load(document.body.dataset.film ?? "", { scene, renderer, loader });
  const { film } = cutscene;
  document.title = film.title || document.title;
  languages.append(...film.languages.map((language) => new Option(language)));
  languages.value = film.nearestLanguage(navigator.language) ?? film.languages[0];
  languages.hidden = film.languages.length < 2;

  /** @param {boolean} carryOn */
  const start = (carryOn) => cutscene.play({ language: languages.value || undefined, atEnd: "hold", carryOn });
  await start(false);
  cutscene.playback?.pause();
  notice.textContent = "";
  find("footer").hidden = false;

  const toggle = () => {
    const { shown, frame, playback } = cutscene;
    cutscene.sounds?.context.resume();
    if (shown?.paused && frame && frame.time >= shown.end && shown.options.length === 0) start(false).catch(report);
    else if (shown?.paused) playback?.resume();
    else playback?.pause();
  };
  find("#play").onclick = canvas.onclick = toggle;
  find("#restart").onclick = () => start(false).catch(report);
  find("#next").onclick = () => cutscene.playback?.skipLine();
  find("#full").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
  languages.onchange = () => start(true).catch(report);
  time.oninput = () => cutscene.playback?.seek(time.valueAsNumber);
  cutscene.addEventListener("end", () => cutscene.playback?.pause());

  addEventListener("keydown", (event) => {
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (frames && event.target !== languages) cutscene.playback?.step(frames);
    else if (event.key === " " && event.target === document.body) toggle();
    else return;
    event.preventDefault();
  });
  // A hidden page draws nothing, so its sound would run on alone.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) cutscene.playback?.pause();
    cutscene.update(performance.now() / 1000);
  });

  new ResizeObserver(() =>
    renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio),
  ).observe(canvas);
  renderer.setAnimationLoop(() => {
    renderer.render(scene, cutscene.update(performance.now() / 1000));
    const { shown, frame } = cutscene;
    if (!shown || !frame) return;
    find("#play").textContent = shown.paused ? "Play" : "Pause";
    Object.assign(time, { max: shown.end, value: frame.time });
    find("#place").textContent = `${frame.time.toFixed(2)} s  ${frame.shot}`;
  });
}

main().catch(report);
