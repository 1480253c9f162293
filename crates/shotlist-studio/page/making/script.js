// The script drawer: each line with its speaker, its words and its recording. The words are edited in place.
import { get } from "../core/api.js";
import { byId, classes, html } from "../core/dom.js";
import { commit } from "../core/edits.js";
import { select, state, update, watch } from "../core/state.js";
import { frameFrom, now } from "../core/time.js";
import { seek } from "../transport/transport.js";
import { askFor } from "./things.js";
/** @import {Line} from "../core/types.js" */

const pane = byId("script");
/** Each recording's peaks, by the mix that it was fetched for and its name. @type {Map<string, Promise<number[] | null>>} */
const peaks = new Map();

/** @param {HTMLCanvasElement} canvas */
async function drawWaveform(canvas) {
  const name = canvas.dataset.voice ?? "";
  const key = `${state.outline?.mix} ${name}`;
  if (!peaks.has(key)) peaks.set(key, get("voice", { version: state.saved, name }));
  const [levels, pen] = [(await peaks.get(key)) ?? [], canvas.getContext("2d")];
  if (!pen) return;
  pen.fillStyle = "#4f9c7c";
  for (const [column, level] of levels.entries()) {
    const height = Math.max(1, level ** 0.7 * canvas.height);
    pen.fillRect(
      (column * canvas.width) / levels.length,
      (canvas.height - height) / 2,
      canvas.width / levels.length,
      height,
    );
  }
}

/** Only the recordings that are scrolled to are decoded. */
const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inSight.unobserve(target);
    if (target instanceof HTMLCanvasElement) void drawWaveform(target);
  }
});

/** Selects a line, and goes to it if this route says it. @param {Line} line */
export function goToLine({ id, spans }) {
  select({ label: "Line", target: null, line: id });
  update({ panel: "inspector" });
  if (spans.length > 0 && !spans.some(([start, end]) => now() >= start && now() < end)) seek(frameFrom(spans[0][0]));
}

/** @param {Line} line @param {number} number @param {number} version */
function row(line, number, version) {
  const { id, who, text, original, voice, spans } = line;
  const words = html(
    "textarea",
    {
      rows: Math.ceil((text || original).length / 34) || 1,
      placeholder: original,
      "aria-label": `Words of ${id}`,
      "data-id": id,
    },
    text,
  );
  words.addEventListener("focus", () => state.selection?.line !== id && goToLine(line));
  words.addEventListener("change", async () => {
    words.defaultValue = words.value;
    words.ariaInvalid = `${!(await commit({ kind: "set-line", line: id, key: "text", text: words.value }, version))}`;
  });
  words.addEventListener("keydown", (event) => {
    if (event.key === "Escape") words.value = text;
    if (event.key !== "Escape" && (event.key !== "Enter" || event.isComposing)) return;
    event.preventDefault();
    words.blur();
  });
  const waveform = voice && html("canvas", { width: 200, height: 28, title: voice, "data-voice": voice });
  if (waveform) inSight.observe(waveform);
  const heading = html(
    "button",
    { click: () => goToLine(line) },
    who ? html("b", {}, who) : "option",
    waveform,
    html("span", { class: "dim" }, who && `${number}`),
  );
  return html(
    "div",
    { class: classes("said", !who && "option", who && spans.length === 0 && "unsaid"), "data-id": id },
    heading,
    words,
  );
}

function mark() {
  const lines = state.outline?.lines ?? [];
  for (const [index, element] of [...pane.querySelectorAll(".said")].entries()) {
    const [isNow, isChosen] = [
      lines[index]?.spans.some(([start, end]) => now() >= start && now() < end),
      lines[index]?.id === state.selection?.line,
    ];
    const isNews =
      (isNow && state.speed !== 0 && !element.matches(".now")) || (isChosen && !element.matches(".selected"));
    element.classList.toggle("now", !!isNow);
    element.classList.toggle("selected", isChosen);
    if (isNews) element.scrollIntoView({ block: "nearest" });
  }
}

function draw() {
  const { outline } = state;
  if (state.drawer !== "script" || outline?.version !== state.saved) return;
  const typing = pane.querySelector("textarea:focus");
  if (typing instanceof HTMLTextAreaElement && typing.value !== typing.defaultValue) return;
  let number = 0;
  inSight.disconnect();
  pane.replaceChildren(
    ...outline.lines.map((line) => row(line, line.who ? ++number : 0, outline.version)),
    html("button", { class: "row strong", click: () => askFor("line") }, "Add a line"),
  );
  [...pane.querySelectorAll("textarea")].find(({ dataset }) => dataset.id === typing?.getAttribute("data-id"))?.focus();
  mark();
}

export function setUpScript() {
  watch(["outline", "drawer", "conflicts"], draw);
  watch(["frame", "selection"], () => state.drawer === "script" && mark());
}
