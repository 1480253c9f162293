// Keeps the page in step with the film on disk.

import { Refusal, get, latest } from "./api.js";
import { complain } from "./news.js";
import { state, update, watch } from "./state.js";
import { clamp, lastFrame, shotAt } from "./time.js";

/** @import {Outline, Status} from "./types.js" */

/** Milliseconds after a change before it is checked, so that its picture comes first. */
const CHECK_DELAY = 300;

/** @param {Status} status */
export function accept(status) {
  if (status.serial <= (state.status?.serial ?? 0)) return;
  update({ status, saved: status.version ?? 0, version: status.version ?? 0 });
}

async function listen() {
  for (;;) {
    try {
      accept(await get("status", { seen: state.status?.serial ?? 0 }));
      document.body.dataset.connected = "true";
    } catch (error) {
      document.body.dataset.connected = "false";
      complain(error);
      // A studio that was started again has another token.
      if (error instanceof Refusal) return;
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

const loadOutline = latest(async () => {
  /** @type {Outline} */
  const outline = await get("outline", { version: state.version });
  update({ outline });
  // A film that is shorter only while an edge is dragged does not move the playhead for good.
  const frame = state.dragging ? state.frame : clamp(state.frame, 0, lastFrame());
  update({ frame, shot: shotAt(frame) });
});

const loadDetail = latest(async () => {
  if (state.outline) update({ detail: await get("shot", { version: state.version, index: state.shot }) });
});

const loadFindings = latest(async () => update({ findings: await get("findings", { version: state.saved }) }));

export function followFilm() {
  let timer = 0;
  watch(["version"], () => state.version && loadOutline());
  watch(["frame"], () => update({ shot: shotAt(state.frame) }));
  watch(["outline", "shot"], loadDetail);
  watch(["saved"], () => {
    clearTimeout(timer);
    timer = setTimeout(loadFindings, CHECK_DELAY);
  });
  void listen();
}
