// The film's text, to read beside the picture, and the errors in it.

import { get, latest } from "../core/api.js";
import { byId, classes, html, present, typed } from "../core/dom.js";
import { state, update, watch } from "../core/state.js";

/** @import {Fault} from "../core/types.js" */

const LINE_HEIGHT = 18;
const LONGEST_LINE = 2000;
const TOKENS =
  /(?<comment>#.*)|(?<string>"(?:\\.|[^"\\])*"|'[^']*')|(?<header>^\s*\[+[A-Za-z_][^#]*)|(?<number>(?<![\w-])-?\d[\d._e]*)|[^]/g;

const [menu, scroller] = [typed("source-file", HTMLSelectElement), byId("source-scroll")];

let file = "";
/** @type {string[]} */
let lines = [];
/** The place that was last scrolled to. @type {unknown} */
let reached = null;

/** @param {string} name @returns {Promise<string[]>} */
async function linesOf(name) {
  const index = state.status?.files.indexOf(name) ?? -1;
  return (index < 0 ? null : await get("text", { index }))?.split(/\r?\n/) ?? [];
}

/** @param {string} line */
function coloured(line) {
  return [...line.slice(0, LONGEST_LINE).matchAll(TOKENS)].map(({ 0: text, groups = {} }) => {
    const kind = Object.keys(groups).find((name) => groups[name]);
    return kind ? html("span", { class: kind }, text) : text;
  });
}

function drawLines() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / LINE_HEIGHT) - 10);
  const { place, status } = state;
  const shown = lines.slice(first, first + Math.ceil(scroller.clientHeight / LINE_HEIGHT) + 20).map((text, offset) => {
    const line = first + offset + 1;
    const marked = place?.file === file && line >= place.line && line < place.line + place.lines;
    const faulty = status?.faults.some((fault) => fault.file === file && fault.line === line);
    const attributes = {
      class: classes("line", marked && "marked", faulty && "faulty"),
      "data-line": line,
      style: { top: (line - 1) * LINE_HEIGHT },
    };
    const element = html("div", attributes, ...coloured(text));
    element.normalize();
    return element;
  });
  byId("source-lines").replaceChildren(...shown);
}

const load = latest(async () => {
  const { place, status } = state;
  if (state.beside !== "text" || !status) return;
  if (place && place !== reached) file = place.file;
  if (!status.files.includes(file)) file = status.file;
  lines = await linesOf(file);
  menu.replaceChildren(...status.files.map((name) => html("option", { value: name, selected: name === file }, name)));
  byId("source-lines").style.height = `${lines.length * LINE_HEIGHT}px`;
  const top = ((place?.line ?? 1) - 1) * LINE_HEIGHT;
  const isInSight = top >= scroller.scrollTop && top < scroller.scrollTop + scroller.clientHeight - 4 * LINE_HEIGHT;
  if (place !== reached && !isInSight) scroller.scrollTop = top - scroller.clientHeight / 4;
  reached = place;
  drawLines();
});

const drawFaults = latest(async () => {
  const faults = state.status?.faults ?? [];
  const names = [...new Set(faults.map(({ file }) => file))];
  const texts = await Promise.all(names.map(linesOf));
  /** @param {Fault} fault */
  const entry = ({ file, line, message, hint }) => {
    const excerpt = texts[names.indexOf(file)][line - 1]?.trim().slice(0, 300);
    return html(
      "button",
      { click: () => update({ beside: "text", place: { file, line, lines: 0 } }) },
      html("b", {}, line > 0 ? `${file}:${line}` : file),
      message,
      excerpt && html("pre", {}, excerpt),
      html("div", { class: "dim" }, hint),
    );
  };
  const heading = html(
    "summary",
    {},
    state.saved ? "The film on disk has errors. This is the last version that worked." : "The film has errors.",
  );
  byId("faults").replaceChildren(...present([heading, ...faults.map(entry)]));
  byId("faults").hidden = faults.length === 0;
});

export function setUpSource() {
  menu.addEventListener("change", () => {
    [file, scroller.scrollTop] = [menu.value, 0];
    void load();
  });
  scroller.addEventListener("scroll", drawLines);
  new ResizeObserver(drawLines).observe(scroller);
  watch(["status"], () => {
    const fault = state.status?.faults.at(0);
    if (fault) update({ place: { file: fault.file, line: fault.line, lines: 0 } });
    void drawFaults();
  });
  watch(["status", "beside", "place"], load);
}
