// Asks the server for edits, one after another. Each names the version that the user was looking at.
import { Refusal, get, latest, post } from "./api.js";
import { askAboutDependants } from "./dependants.js";
import { accept } from "./film.js";
import { announce, complain, mention } from "./news.js";
import { caughtUp, selectAt, state, update, watch } from "./state.js";
/** @import {Edit, Outcome, View} from "./types.js" */

/** After these, every path into the film means what it did. @type {Edit["kind"][]} */
const IN_PLACE = ["set", "number", "beat", "mark", "retime", "span", "point", "set-line"];
/** These may break what depends on their target. @type {Edit["kind"][]} */
const UNSETTLING = ["remove", "remove-line", "move-shot", "add-shot", "duplicate"];

/**
 * Versions that this page has replaced itself, and previews, with the version that stands for each. An edit that is
 * made before the page has caught up with its own last edit is no conflict.
 * @type {Map<number, number>}
 */
const successors = new Map();
/** @param {number} version @returns {number} */
const current = (version) => (successors.has(version) ? current(successors.get(version) ?? 0) : version);

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** The last version that this page has made or has told of, and its own last edit. */
let known = 0;
/** @type {Outcome | null} */
let lastEdit = null;

/** @param {() => Promise<Outcome | null>} send @param {string} [prefix] @returns {Promise<Outcome | null>} Null if it was not made. */
function enqueue(send, prefix) {
  const attempt = async () => {
    try {
      const outcome = await send();
      if (!outcome) return null;
      known = outcome.version;
      accept(outcome.status);
      announce(outcome, prefix);
      const diff = outcome.diffs.at(0);
      if (diff) update({ place: { file: diff.file, line: diff.line, lines: diff.added.length } });
      if (diff) lastEdit = outcome;
      return outcome;
    } catch (error) {
      complain(error);
      if (error instanceof Refusal && error.isConflict) {
        accept(await get("status"));
        known = state.saved;
        update({ conflicts: state.conflicts + 1 });
      }
      return null;
    } finally {
      update({ version: state.saved });
    }
  };
  const done = queue.then(attempt);
  queue = done.catch(() => {});
  return done;
}

/** @param {Edit} edit @param {number} base */
async function send(edit, base) {
  const outcome = await post("edit", { base, edit }).catch(async (error) => {
    if (!(error instanceof Refusal) || error.isConflict || !UNSETTLING.includes(edit.kind)) throw error;
    const mend = await askAboutDependants(edit, base, error);
    if (!mend) mention("nothing was changed");
    return mend && post("edit", { base, edit, mend });
  });
  if (outcome && outcome.version !== base && IN_PLACE.includes(edit.kind)) successors.set(base, outcome.version);
  return outcome;
}

/** @param {Edit} edit @param {number} seen */
export const commit = (edit, seen = state.seen) => enqueue(() => send(edit, current(seen)));

/**
 * An edit for a key or a button. It is worked out when its turn comes, from the film and the selection as they then are.
 * @param {() => Edit | null | undefined} make
 * @param {(outcome: Outcome) => unknown} [after] It runs once the page shows the result, and before the next edit.
 */
export function command(make, after) {
  const done = enqueue(async () => {
    await caughtUp();
    const edit = make();
    return edit ? send(edit, state.saved) : null;
  });
  const finished = done.then(async (outcome) => {
    if (outcome && after) await caughtUp().then(() => after(outcome));
    return outcome;
  });
  queue = finished.catch(() => {});
  return finished;
}

/** Selects what an edit has added. @param {Outcome} outcome */
export function selectMade({ made }) {
  if (made) selectAt(made);
  update({ panel: "inspector" });
}

/** @param {"undo" | "redo"} way */
export const travel = (way) => enqueue(() => post(way, { base: state.saved }), `${way}: `);

/** Shows another language, cast, place or route. @param {Partial<View>} change */
export const lookAt = (change) =>
  enqueue(async () => state.status && post("view", { base: state.saved, view: { ...state.status.view, ...change } }));

/** An edit that is shown as it changes, and written once at its end. @param {number} seen */
export function gesture(seen) {
  /** @type {Edit | null} */
  let edit = null;
  const preview = latest(async () => {
    await queue;
    if (!edit) return;
    try {
      const base = current(seen);
      const outcome = await post("preview", { base, edit });
      if (outcome.version !== base) successors.set(outcome.version, base);
      if (!edit) return;
      update({ version: outcome.version });
      announce(outcome);
    } catch (error) {
      if (edit) complain(error);
    }
  });
  return {
    /** @param {Edit} next */
    show(next) {
      if (JSON.stringify(next) === JSON.stringify(edit)) return;
      edit = next;
      void preview();
    },
    async end() {
      const last = edit;
      edit = null;
      if (last) await commit(last, seen);
    },
    cancel() {
      if (edit) mention("cancelled; nothing was changed");
      edit = null;
      update({ version: state.saved });
    },
  };
}

/** @param {Outcome["diffs"][number]} diff */
async function isStillThere({ file, added, removed }) {
  const text = `\n${await get("text", { index: state.status?.files.indexOf(file) ?? 0 })}\n`.replaceAll("\r", "");
  return added.length > 0 ? text.includes(`\n${added.join("\n")}\n`) : !text.includes(`\n${removed.join("\n")}\n`);
}

/** Replaces the news of this page's last edit when an editor or another tab has had its say since. */
async function tellOfOthers() {
  await queue;
  const [isFirst, edit] = [known === 0, lastEdit];
  if (known === state.saved) return;
  known = state.saved;
  if (isFirst) return;
  const isLost = edit && (await Promise.all(edit.diffs.map(isStillThere))).includes(false);
  if (edit !== lastEdit) return;
  if (isLost) lastEdit = null;
  const loss = isLost ? `, and no longer has this page's last edit (${edit.label})` : "";
  mention([`the film was changed outside this page${loss}`, state.status?.blocked].filter(Boolean).join("; "));
  update({ place: null });
}

watch(["saved"], tellOfOthers);
