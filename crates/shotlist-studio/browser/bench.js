// How long the studio keeps its user waiting: `npm run bench [-- FOLDER…]`, with SHOTLIST naming a release build.
// Every time ends when the page has put the new picture on its canvas.

import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, launch, settled, start } from "./studio.js";

const SIZE = [1920, 1080];

function longFilm(shots) {
  const shot = (_, index) => `
[[shots]]
name = "shot-${index}"
length = "72f"
lens.fov = ${30 + (index % 30)}
actors.ship.position.screen = [
  { at = 0, x = 0.2, y = 0.3, range = "1km" },
  { at = 1.5, x = 0.4, y = 0.5, range = 400 },
  { at = 3, x = 0.7, y = 0.5, range = 150 },
]
effects.blackout.keys = [{ at = 0, value = 1 }, { at = 0.5, value = 0 }]
`;
  return `format = 1\nactors.ship.shape = { box = [20, 6, 60] }\n${Array.from({ length: shots }, shot).join("")}`;
}

/** Runs in the page. `nextPicture(wanted)` gives the wall-clock time of the next picture that is wanted. */
function instrument() {
  window.now = () => performance.timeOrigin + performance.now();
  window.nextPicture = (wanted) =>
    new Promise((resolve) => {
      const canvas = document.getElementById("picture");
      const observer = new MutationObserver(() => {
        if (!wanted(canvas.dataset)) return;
        observer.disconnect();
        resolve({ at: window.now(), width: canvas.width });
      });
      observer.observe(canvas, { attributeFilter: ["data-frame"] });
    });
}

/** Drags the playhead across the whole film, from each move of the pointer to that frame's picture. */
async function scrub() {
  const { state } = await import("./core/state.js");
  const ruler = document.getElementById("ruler");
  const { left, top, width } = ruler.getBoundingClientRect();
  const point = (type, share) =>
    ruler.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: left + share * width, clientY: top }));
  const samples = [];
  point("pointerdown", 0);
  for (let step = 1; step <= 120; step++) {
    await new Promise(requestAnimationFrame);
    const [began, before] = [window.now(), state.frame];
    point("pointermove", step / 124);
    if (state.frame === before) continue;
    const { at, width } = await window.nextPicture(({ frame }) => Number(frame) === state.frame);
    samples.push({ took: at - began, width });
  }
  point("pointerup", 1);
  return samples;
}

/** Plays four seconds from the middle, and gives each picture that was shown. */
async function play() {
  const [{ state }, transport] = await Promise.all([import("./core/state.js"), import("./transport/transport.js")]);
  transport.seek(state.outline.frames / 2);
  transport.play(1);
  const samples = [];
  for (let last = window.now(), end = last + 4000; last < end && state.speed !== 0;) {
    const { at, width } = await window.nextPicture(() => true);
    samples.push({ took: at - last, width });
    last = at;
  }
  transport.play(0);
  return samples;
}

/** Times `act` until the picture of a newer version, at twenty places in the film. */
async function changes(page, act) {
  const samples = [];
  for (let step = 0; step < 20; step++) {
    await page.evaluate(
      async (share) => {
        const [{ state }, { seek }] = await Promise.all([
          import("./core/state.js"),
          import("./transport/transport.js"),
        ]);
        seek(share * state.outline.frames);
      },
      (step + 0.5) / 20,
    );
    await settled(page);
    await sleep(1000);
    await page.evaluate(() => {
      const old = document.getElementById("picture").dataset.version;
      window.arrival = window.nextPicture(({ version }) => version !== old);
    });
    const began = performance.timeOrigin + performance.now();
    await act(step);
    const { at, width } = await page.evaluate(() => window.arrival);
    samples.push({ took: at - began, width });
  }
  return samples;
}

function report(name, samples) {
  const at = (key, share) =>
    samples.map((sample) => sample[key]).sort((a, b) => a - b)[Math.floor(share * (samples.length - 1))];
  const ms = (share) => `${at("took", share).toFixed(0)} ms`.padStart(8);
  console.log(`  ${name.padEnd(26)} median${ms(0.5)}   95th percentile${ms(0.95)}   ${at("width", 0.5)} pixels wide`);
}

async function measure(browser, title, film) {
  const began = performance.now();
  const { page, read, write, stop } = await start(browser, {
    ...film,
    size: SIZE,
    prepare: (page) => page.addInitScript(instrument),
  });
  await settled(page);
  console.log(`${title}: open in ${(performance.now() - began).toFixed(0)} ms`);
  await page.waitForFunction(
    (state) => state.findings,
    await page.evaluateHandle(async () => (await import("./core/state.js")).state),
    { timeout: 300_000 },
  );
  await sleep(2000);
  report("scrub to picture", await page.evaluate(scrub));
  report("between pictures, playing", await page.evaluate(play));
  const text = read();
  report("save to picture", await changes(page, (step) => write("film.toml", `${text}\n# Saved ${step} times.\n`)));
  const setLens = async (step) => {
    const [{ state, join }, { commit }] = await Promise.all([import("./core/state.js"), import("./core/edits.js")]);
    const target = join(state.outline.shots[state.shot].target, "lens", "f_number");
    void commit({ kind: "set", target, text: `${3.1 + step}`, plain: false });
  };
  const setLine = async (step) => {
    const [{ state }, { commit }] = await Promise.all([import("./core/state.js"), import("./core/edits.js")]);
    const said = state.outline.lines.filter(({ spans }) => spans.length > 0);
    const { id, text } = said[step % said.length];
    if (!(await commit({ kind: "set-line", line: id, key: "text", text: `${text} Yes.` })))
      throw new Error(document.getElementById("news").textContent);
  };
  const hasLines = await page.evaluate(async () => (await import("./core/state.js")).state.outline.lines.length > 0);
  report(
    hasLines ? "edit of a line to picture" : "edit to picture",
    await changes(page, (step) => page.evaluate(hasLines ? setLine : setLens, step)),
  );
  await stop();
}

const browser = await launch();
const folders =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["flyby", "parcel"].map((name) => path.join(ROOT, "examples", name));
for (const folder of folders)
  await measure(browser, path.basename(folder), { copy: path.resolve(process.env.INIT_CWD ?? "", folder) });
await measure(browser, "1,000 shots", { files: { "film.toml": longFilm(1000) } });
await browser.close();
