// Keeps the page in step with the film on disk.
import { Refusal, get, latest } from "./api.js";
import { complain } from "./news.js";
import { named, state, update, watch } from "./state.js";
import { lastFrame, shotAt } from "./time.js";
/** @import {Address, Detail, Outline, Status} from "./types.js" */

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

/** Where something that the page has seen is now. The server knows it by an id. @param {Address | null | undefined} target @returns {Promise<Address | null>} */
const follow = async (target) => (target ? (await get("follow", { version: state.seen, target }))[1] : null);

/** Where the playhead was before the film got too short for it, and where that left it. @type {[number, number] | null} */
let cutShort = null;

/** The outline, the shot and the selection change together, so that none is ever read against another version. */
const loadOutline = latest(async () => {
  const { version, selection, track } = state;
  const moves = version === state.saved && version !== state.seen;
  /** @type {[Outline, Address | null, Address | null]} */
  const [outline, target, keys] = await Promise.all([
    get("outline", { version }),
    follow(moves ? selection?.target : null),
    follow(moves ? track : null),
  ]);
  const wanted = () => (cutShort?.[1] === state.frame ? cutShort[0] : state.frame);
  const reachable = () => Math.min(wanted(), outline.frames - 1);
  /** @type {Detail | null} */
  const detail = await get("shot", { version, index: shotAt(reachable(), outline) });
  if (outline.version !== version || detail?.version !== version) return;
  if (moves && (version !== state.saved || selection !== state.selection || track !== state.track))
    return void loadOutline();

  const frame = state.dragging ? state.frame : reachable();
  cutShort = frame < wanted() ? [wanted(), frame] : null;
  update({ outline, detail, frame, shot: shotAt(frame, outline) });
  if (!moves) return;
  update({ seen: version, track: keys });
  if (selection?.target) update({ selection: target && named({ ...selection, target }) });
});

const loadDetail = latest(async () => {
  const { outline, shot } = state;
  if (!outline || (state.detail?.version === outline.version && state.detail.index === shot)) return;
  const detail = await get("shot", { version: outline.version, index: shot });
  if (detail?.version === state.outline?.version) update({ detail });
});

const loadFindings = latest(async () => update({ findings: await get("findings", { version: state.saved }) }));

export const loadLibrary = latest(async () => update({ library: await get("library") }));

export function followFilm() {
  let timer = 0;
  watch(["version"], () => state.version && loadOutline());
  watch(["frame"], () => update({ shot: shotAt(Math.min(state.frame, lastFrame())) }));
  watch(["outline", "shot"], loadDetail);
  watch(["saved"], () => {
    clearTimeout(timer);
    timer = setTimeout(loadFindings, CHECK_DELAY);
    if (state.saved && !state.library) void loadLibrary();
  });
  void listen();
}
