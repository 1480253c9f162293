// Rendering a video of the film as it is being looked at.
import { address, get } from "../core/api.js";
import { byId, typed } from "../core/dom.js";
import { state } from "../core/state.js";
/** @import {Progress} from "../core/types.js" */

/** Milliseconds between looks at how far it has got. */
const POLL = 400;

const [size, bar, link] = [
  typed("video-size", HTMLSelectElement),
  typed("video-progress", HTMLProgressElement),
  typed("video-link", HTMLAnchorElement),
];
let timer = 0;

/** @param {Progress | null} progress */
function show(progress) {
  const isBusy = !!progress && !progress.ready && !progress.fault;
  [bar.hidden, byId("video-stop").hidden, byId("video-start").hidden, link.hidden] = [
    !isBusy,
    !isBusy,
    isBusy,
    !progress?.ready,
  ];
  [bar.max, bar.value] = [progress?.frames || 1, progress?.done ?? 0];
  byId("video-news").textContent = progress?.fault ?? (isBusy ? `frame ${progress.done} of ${progress.frames}` : "");
  byId("render").textContent = isBusy ? `${Math.floor(100 * bar.position)}%` : "Render";
  link.download = `${state.outline?.title || "film"}.mp4`;
  clearTimeout(timer);
  if (isBusy) timer = setTimeout(async () => show(await get("render")), POLL);
}

export async function openVideo() {
  typed("video", HTMLDialogElement).showModal();
  show(await get("render"));
}

export function setUpVideo() {
  const start = async (/** @type {string} */ width) =>
    show(await get("render", { version: state.saved, width }, { method: "POST" }));
  link.href = address("video");
  byId("video-start").addEventListener("click", () => start(size.value));
  byId("video-stop").addEventListener("click", () => start("0"));
}
