// Finding a shot, a line or an actor by its name, its number or its words.
import { byId, html, typed } from "../core/dom.js";
import { select, selectActor, state } from "../core/state.js";
import { seek } from "../transport/transport.js";
import { goToLine } from "./script.js";

const MOST = 40;
const [dialog, field] = [typed("find", HTMLDialogElement), typed("find-text", HTMLInputElement)];

function everything() {
  const { shots = [], lines = [], actors = [] } = state.outline ?? {};
  const goToShot = (/** @type {number} */ first) => {
    select(null);
    seek(first);
  };
  return [
    ...shots.map(({ name, first }, index) => ({
      kind: "shot",
      number: index + 1,
      name,
      words: "",
      go: () => goToShot(first),
    })),
    ...lines
      .filter(({ who }) => who)
      .map((line, index) => ({
        kind: "line",
        number: index + 1,
        name: line.id,
        words: `${line.who}: ${line.text || line.original}`,
        go: () => goToLine(line),
      })),
    ...actors.map(({ name }, index) => ({
      kind: "actor",
      number: index + 1,
      name,
      words: "",
      go: () => selectActor(name),
    })),
  ];
}

function draw() {
  const wanted = field.value.trim().toLowerCase();
  const rank = (/** @type {ReturnType<typeof everything>[number]} */ { kind, number, name, words }) => {
    const [own, said] = [name.toLowerCase(), words.toLowerCase()];
    return [
      [own, `${number}`, `${kind} ${number}`, `${kind} ${own}`].includes(wanted),
      own.includes(wanted),
      said.includes(wanted),
    ].indexOf(true);
  };
  const found = everything()
    .filter((thing) => rank(thing) >= 0)
    .sort((a, b) => rank(a) - rank(b));
  const rows = found
    .slice(0, MOST)
    .map(({ kind, number, name, words, go }) =>
      html(
        "button",
        { class: "row", click: go },
        html("span", { class: "dim" }, `${kind} ${number}`),
        html("b", {}, name),
        words,
      ),
    );
  byId("found").replaceChildren(
    ...(rows.length > 0 ? rows : [html("p", { class: "empty" }, "No shot, line or actor is like that.")]),
  );
}

export function openFind() {
  draw();
  dialog.showModal();
  field.select();
}

export const setUpFind = () => field.addEventListener("input", draw);
