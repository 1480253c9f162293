// Asks the server for edits, one after another. Each names the version that the user was looking at.

import { latest, post } from "./api.js";
import { accept } from "./film.js";
import { announce, complain } from "./news.js";
import { state, update } from "./state.js";

/** @import {Edit, Outcome} from "./types.js" */

/** After these, a path into the film may mean something else. */
const RESHAPING = ["remove", "move-shot", "split-shot", "add-shot"];
/** These renumber the keys or entries after theirs. */
const INSERTING = ["add-key", "add-cue", "camera-key"];

/**
 * Versions that this page has replaced itself, and previews, with the version that stands for each. An edit that is
 * made before the page has caught up with its own last edit is no conflict.
 * @type {Map<number, number>}
 */
const successors = new Map();

/** @param {number} version @returns {number} */
const current = (version) => (successors.has(version) ? current(successors.get(version) ?? 0) : version);

let queue = Promise.resolve(true);

/** @param {() => Promise<Outcome>} send @param {string} [prefix] @returns {Promise<boolean>} Whether it was made. */
function enqueue(send, prefix) {
  const attempt = async () => {
    try {
      const outcome = await send();
      accept(outcome.status);
      announce(outcome, prefix);
      const diff = outcome.diffs.at(0);
      if (diff) update({ place: { file: diff.file, line: diff.line, lines: diff.added.length } });
      return true;
    } catch (error) {
      complain(error);
      return false;
    } finally {
      update({ version: state.saved });
    }
  };
  return (queue = queue.then(attempt));
}

/** @param {Edit} edit @param {number} seen */
export function commit(edit, seen = state.saved) {
  return enqueue(async () => {
    const base = current(seen);
    const outcome = await post("edit", base, edit);
    if (outcome.version !== base && !RESHAPING.includes(edit.kind)) successors.set(base, outcome.version);
    // Otherwise the selection would pass to its neighbour, and Delete would take the wrong key.
    const path = state.selection?.target.path ?? [];
    if (INSERTING.includes(edit.kind) && path.length > 2 && typeof path.at(-1) === "number")
      update({ selection: null });
    return outcome;
  });
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  update({ selection: state.selection?.actor ? state.selection : null });
  return enqueue(() => post(way, state.saved), `${way}: `);
}

/** An edit that is shown as it changes, and written once at its end. @param {number} seen */
export function gesture(seen) {
  /** @type {Edit | null} */
  let edit = null;
  const preview = latest(async () => {
    await queue;
    if (!edit) return;
    try {
      const base = current(seen);
      const outcome = await post("preview", base, edit);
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
      edit = null;
      update({ version: state.saved });
    },
  };
}
