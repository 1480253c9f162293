// The film that the tests edit, and what they do with the mouse.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, launch, settled, start } from "./studio.js";

/** With Windows line ends, which every edit must keep. */
export const FILM = `format = 1
title = "Test"
include = ["cast.toml"]
sky = { stars = 0 }

[cues.fire]
at = [1.0, "chase.start + 12f"]

# Far to near.
[[shots]]
name = "approach"
length = 4
actors.ball.position.screen = [
  { at = 0, x = 0.2, y = 0.3, range = "0.02km" },   # far
  { at = "48f", x = 0.5, y = 0.6, range = 15 },
  { at = 4, x = 0.8, y = 0.5, range = 10 },
]

[[shots]]
name = "chase"
length = "96f"
lens = { fov = 45 }
camera.aim = { look_at = "ball" }
titles.name = { text = "Chase", at = 1, length = 2, screen = [0.5, 0.9] }
`.replaceAll("\n", "\r\n");

export const CAST = `[actors.ball]
shape = { sphere = 1 }
position = [0, 0, -12]
color = "#ff0000"
glow = 0.8
`;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** With `example`, it opens a copy of that in place of the usual film. */
export async function open(test, { files, example, ...options } = {}) {
  const usual = example
    ? { copy: `${ROOT}/examples/${example}`, files }
    : { files: { "film.toml": FILM, "cast.toml": CAST, ...files } };
  const studio = await start(browser, { ...usual, ...options });
  test.after(() => studio.stop());
  const { page, read } = studio;
  if (!options.broken) await settled(page);
  return {
    ...studio,
    /** Does something that edits the film, and waits until the page shows the result. */
    async edited(act) {
      const before = await stateOf(page, "saved");
      await act();
      await eventually(async () =>
        assert.notEqual(await stateOf(page, "saved"), before, await page.textContent("#news")),
      );
      await settled(page);
      return read();
    },
    /** Opens the same studio in a second tab. */
    async otherTab(hash = "") {
      const other = await browser.newPage({ viewport: page.viewportSize() });
      test.after(() => other.close());
      await other.goto(studio.address + hash);
      await settled(other);
      return other;
    },
  };
}

export const stateOf = (page, name) =>
  page.evaluate(async (name) => (await import("./core/state.js")).state[name], name);

export const news = (page, pattern) => eventually(async () => assert.match(await page.textContent("#news"), pattern));

export const near = (a, b, within) =>
  assert.ok(Math.hypot(...a.map((part, axis) => part - b[axis])) <= within, `${a} is not ${b}`);

/** The probe's reading of an actor. */
export const reading = async (page, name) =>
  (await stateOf(page, "instant")).actors.find((actor) => actor.name === name);

/** Drags something on the timeline to a time. */
export async function slide(page, locator, seconds, length) {
  const from = await centre(locator);
  await drag(page, from, [(await onRuler(page, seconds, length))[0], from[1]]);
}

/** Retries an assertion until it holds. */
export async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ; await sleep(30)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const centre = (locator) =>
  eventually(async () => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  });

/** Where a mark of the frame is in the window. */
export async function onPicture(page, [x, y]) {
  const box = await page.locator("#gate").boundingBox();
  return [box.x + x * box.width, box.y + y * box.height];
}

/** Where a time is across the window, with the whole of a film this long in view. */
export async function onRuler(page, seconds, length = 8) {
  const box = await page.locator("#ruler").boundingBox();
  return [box.x + (box.width * seconds) / (1.02 * length), box.y + 12];
}

export async function drag(page, from, to, midway) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await midway?.();
  await page.mouse.up();
}

/** The strongest of red, green and blue at a mark of the picture, or "dark". */
export function colourAt(page, [x, y], id = "picture") {
  return page.locator(`#${id}`).evaluate(
    (canvas, [x, y]) => {
      const rgb = [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data].slice(0, 3);
      return Math.max(...rgb) < 120 ? "dark" : ["red", "green", "blue"][rgb.indexOf(Math.max(...rgb))];
    },
    [x, y],
  );
}

export const shownFrame = async (page) => Number(await page.locator("#picture").getAttribute("data-frame"));

/** Firefox puts the pointer on whole pixels, so a mark that is dragged is good to a hundredth of the frame. */
export const roughly = (text) => text.replace(/\b0\.\d{3}\b/g, (share) => Number(Number(share).toFixed(2)));

/** The lines that differ between two texts of the same length. */
export function changedLines(before, after) {
  const [old, changed] = [before, after].map((text) => text.split("\n"));
  assert.equal(changed.length, old.length);
  return changed.filter((line, index) => line !== old[index]);
}
