// Every command, with its keys. The buttons and the help are made from this one list.

import { byId, html, typed } from "./core/dom.js";
import { command, commit, travel } from "./core/edits.js";
import { icon } from "./core/icons.js";
import { mention } from "./core/news.js";
import { currentTrack, select, state, update, watch } from "./core/state.js";
import { fps, lastFrame, now } from "./core/time.js";
import { openFind } from "./making/find.js";
import { THINGS, askFor } from "./making/things.js";
import { duplicateSelection, removeSelection } from "./panels/controls.js";
import { keyCamera, lookThroughCamera, survey } from "./stage/stage.js";
import { fit, fitShot, zoom } from "./timeline/scale.js";
import { play, seek, shuttle, step, toCut } from "./transport/transport.js";
import { openVideo } from "./transport/video.js";
/** @import {Edit} from "./core/types.js" */

/**
 * @typedef {object} Command
 * @property {string} help
 * @property {string[]} keys
 * @property {() => unknown} run
 * @property {() => boolean} [can]
 * @property {() => boolean} [on] Whether a switch is on.
 * @property {boolean} [repeats] Whether holding its key repeats it.
 */

/** @param {"stage" | "text"} pane */
const toggle = (pane) => ({
  run: () => update({ beside: state.beside === pane ? null : pane }),
  on: () => state.beside === pane,
});
/** @param {"scene" | "script" | "assets"} drawer */
const open = (drawer) => ({
  run: () => update({ drawer: state.drawer === drawer ? null : drawer }),
  on: () => state.drawer === drawer,
});
const hasSelection = () => !!(state.selection?.target?.path.length || state.selection?.line);
const flying = () => state.beside === "stage";

/** @returns {Edit | undefined} */
function newKey() {
  const track = currentTrack();
  if (!track) mention("this shot has no keys yet; animate a value with its ◇ in the inspector");
  return track && { kind: "add-key", track: track.index, time: now() };
}

function addCue() {
  const [dialog, name, time] = [typed("prompt", HTMLDialogElement), typed("cue-name", HTMLInputElement), now()];
  byId("cue-names").replaceChildren(...(state.outline?.cues ?? []).map((cue) => html("option", { value: cue.name })));
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && commit({ kind: "add-cue", name: name.value, time });
  dialog.showModal();
  name.select();
}

function addShot() {
  let after = 0;
  const toNewShot = () => update({ frame: state.outline?.shots[after + 1]?.first ?? state.frame, shot: after + 1 });
  return command(() => ({ kind: "add-shot", after: (after = state.shot) }), toNewShot);
}

/** @type {Record<string, Command>} */
const COMMANDS = {
  play: { help: "Play or pause", keys: ["Space"], run: () => play(state.speed === 0 ? 1 : 0) },
  reverse: { help: "Play backwards; again for faster", keys: ["J"], run: () => shuttle(-1) },
  pause: { help: "Pause", keys: ["K"], run: () => play(0) },
  onward: { help: "Play; again for faster", keys: ["L"], run: () => shuttle(1) },
  back: { help: "Back a frame", keys: ["Left"], run: () => step(-1), repeats: true },
  forward: { help: "Forward a frame", keys: ["Right"], run: () => step(1), repeats: true },
  "leap-back": { help: "Back a second", keys: ["Shift+Left"], run: () => step(-Math.round(fps())), repeats: true },
  leap: { help: "Forward a second", keys: ["Shift+Right"], run: () => step(Math.round(fps())), repeats: true },
  "previous-cut": { help: "Previous cut", keys: ["Up"], run: () => toCut(-1), repeats: true },
  "next-cut": { help: "Next cut", keys: ["Down"], run: () => toCut(1), repeats: true },
  start: { help: "First frame", keys: ["Home"], run: () => seek(0) },
  end: { help: "Last frame", keys: ["End"], run: () => seek(lastFrame()) },
  loop: { help: "Loop this shot", keys: ["R"], run: () => update({ loop: !state.loop }), on: () => state.loop },
  mute: { help: "Mute", keys: ["U"], run: () => update({ muted: !state.muted }), on: () => state.muted },
  "zoom-in": { help: "Zoom in", keys: ["+", "="], run: () => zoom(0.6, now()), repeats: true },
  "zoom-out": { help: "Zoom out", keys: ["-"], run: () => zoom(1 / 0.6, now()), repeats: true },
  "fit-shot": { help: "Zoom to this shot", keys: ["Z"], run: fitShot },
  fit: { help: "Zoom to the whole film", keys: ["Shift+Z"], run: fit },
  "add-shot": { help: "Add a shot after this one", keys: ["N"], run: addShot },
  split: { help: "Split the shot here", keys: ["B"], run: () => command(() => ({ kind: "split-shot", time: now() })) },
  "add-key": { help: "Add a key to the selected track", keys: ["I"], run: () => command(newKey) },
  "add-cue": { help: "Add a cue here", keys: ["M"], run: addCue },
  delete: {
    help: "Delete the selection",
    keys: ["Delete", "Backspace"],
    run: removeSelection,
    can: hasSelection,
  },
  duplicate: { help: "Duplicate the selection", keys: ["Ctrl+D"], run: duplicateSelection, can: hasSelection },
  add: { help: "Add something", keys: ["Ctrl+A"], run: () => byId("add-menu").showPopover() },
  find: { help: "Find a shot, line or actor", keys: ["/", "Ctrl+F"], run: openFind },
  render: { help: "Render a video", keys: ["Ctrl+M"], run: openVideo },
  scene: { help: "Everything in the scene", keys: ["1"], ...open("scene") },
  script: { help: "The script", keys: ["2"], ...open("script") },
  assets: { help: "The project's models and sounds", keys: ["3"], ...open("assets") },
  deselect: {
    help: "Select nothing, or cancel a drag",
    keys: ["Escape"],
    run: () => select(null),
    can: () => !!state.selection,
  },
  undo: {
    help: "Undo",
    keys: ["Ctrl+Z"],
    run: () => travel("undo"),
    can: () => !!(state.status?.undo ?? state.status?.blocked),
  },
  redo: { help: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: () => travel("redo"), can: () => !!state.status?.redo },
  stage: { help: "Free view of the stage", keys: ["V"], ...toggle("stage") },
  text: { help: "The film's text", keys: ["T"], ...toggle("text") },
  survey: { help: "Free view: frame camera and subject", keys: ["F"], run: survey, can: flying },
  through: { help: "Free view: go to the camera", keys: ["0"], run: lookThroughCamera, can: flying },
  "key-camera": { help: "Key the camera from the free view", keys: ["C"], run: () => keyCamera(true), can: flying },
  "key-position": { help: "Key only its position", keys: ["Shift+C"], run: () => keyCamera(false), can: flying },
  help: { help: "Keys and gestures", keys: ["?"], run: () => typed("help", HTMLDialogElement).showModal() },
};

const GESTURES = [
  ["W A S D Q E", "Free view: fly"],
  ["Drag", "Free view: orbit; right button looks; Shift pans"],
  ["Click", "In either picture: select an actor"],
  ["Wheel", "On a beat: range. On the ruler: zoom"],
  ["Shift+drag", "Move a beat or mark along one axis"],
  ["Alt+drag", "Move a cut, and leave later shots alone"],
  ["Double-click", "On a row: add a key or cue"],
  ["Drag a name", "In the inspector: change its number"],
];

/** A key press as the list spells it. ⌘ counts as Ctrl. @param {KeyboardEvent} event */
function chord({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  const shifted = shiftKey && /^[A-Z]/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shifted ? "Shift+" : ""}${name}`;
}

/** @param {Command} command */
const canRun = (command) => !!state.outline && (command.can?.() ?? true);

/** What the pointer last went down on. @type {EventTarget | null} */
let clicked = null;

/** @param {KeyboardEvent} event */
function press(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest("input, textarea, dialog") || state.dragging) return;
  // A drop-down keeps the keys that work it only for someone who has tabbed to it.
  if (target.matches("select") && target !== clicked) return;
  if (event.key === " " && target.matches("button:focus-visible")) return;
  const command = Object.values(COMMANDS).find(({ keys }) => keys.includes(chord(event)));
  if (!command || !canRun(command)) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) void command.run();
}

/** @param {HTMLButtonElement} button */
function wire(button) {
  const command = COMMANDS[button.dataset.command ?? ""];
  button.title = `${command.help} (${command.keys[0]})`;
  if (button.dataset.icon) button.ariaLabel = command.help;
  button.addEventListener("click", command.run);
  let drawn = "";
  const show = () => {
    button.disabled = !canRun(command);
    button.ariaPressed = command.on ? `${command.on()}` : null;
    const own = button.dataset.icon ?? "";
    const name = own === "play" && state.speed !== 0 ? "pause" : own === "sound" && state.muted ? "muted" : own;
    if (name !== drawn) button.replaceChildren(icon((drawn = name)));
  };
  show();
  watch(["outline", "status", "speed", "loop", "muted", "beside", "drawer", "selection"], show);
}

export function setUpCommands() {
  addEventListener("keydown", press);
  addEventListener("pointerdown", ({ target }) => (clicked = target), { capture: true });
  addEventListener(
    "change",
    ({ target }) => target instanceof HTMLSelectElement && !target.closest("dialog") && target.blur(),
    { capture: true },
  );
  const addition = (/** @type {string} */ kind) =>
    html(
      "button",
      { class: "row", popovertarget: "add-menu", click: () => askFor(kind) },
      kind[0].toUpperCase() + kind.slice(1),
    );
  byId("add-menu").replaceChildren(...Object.keys(THINGS).map(addition));
  for (const button of document.querySelectorAll("button")) if (button.dataset.command) wire(button);
  // After a click, Space should play the film, not press the button again.
  addEventListener("click", ({ target, detail }) => {
    const control = target instanceof Element && target.closest("button, [type=checkbox], [type=range]");
    if (detail > 0 && control instanceof HTMLElement) control.blur();
  });
  const entries = [...Object.values(COMMANDS).map(({ keys, help }) => [keys[0], help]), ...GESTURES];
  byId("help-list").replaceChildren(...entries.flatMap(([keys, help]) => [html("dt", {}, keys), html("dd", {}, help)]));
}
