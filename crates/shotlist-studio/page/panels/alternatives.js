// The other standard shots that could stand in a shot's place, as thumbnails. Choosing one pins it.
import { picture } from "../core/api.js";
import { html } from "../core/dom.js";
import { commit } from "../core/edits.js";
import { state } from "../core/state.js";
import { framesOf } from "../core/time.js";
import { paint } from "../viewer/screen.js";

const WIDTH = 200;

/** The section for one shot of one version. It is kept, since each picture takes the film to be cut again. */
let kept = { key: "", section: html("section") };

/** @param {HTMLCanvasElement[]} canvases @param {number} version @param {number} index @param {string} key */
async function fill(canvases, version, index, key) {
  const [first, end] = framesOf(index);
  for (const [alternative, canvas] of canvases.entries()) {
    if (kept.key !== key || version !== state.saved) return;
    const query = { version, index, alternative, frame: (first + end) >> 1, width: WIDTH, idle: true };
    const drawn = await picture(query, "alternative").catch((error) => void (canvas.title = error.message));
    if (drawn) paint(canvas, drawn.image);
    canvas.dataset.drawn = `${!!drawn}`;
    if (!canvas.isConnected) return void (kept.key === key && (kept.key = ""));
  }
}

export function alternativesSection() {
  const { version = 0, index = 0, alternatives = [] } = state.detail ?? {};
  const key = `${version} ${index}`;
  if (alternatives.length === 0 || index !== state.shot) return null;
  if (kept.key === key) return kept.section;
  const canvases = alternatives.map(() =>
    html("canvas", { width: WIDTH, height: Math.round(WIDTH / (state.outline?.aspect ?? 1)) }),
  );
  const buttons = alternatives.map((label, alternative) =>
    html(
      "button",
      { click: () => commit({ kind: "pin-shot", shot: index, alternative }, version) },
      canvases[alternative],
      label,
    ),
  );
  kept = {
    key,
    section: html("section", {}, html("h2", {}, "Alternatives"), html("div", { class: "alternatives" }, ...buttons)),
  };
  void fill(canvases, version, index, key);
  return kept.section;
}
