import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CAST,
  FILM,
  centre,
  changedLines,
  colourAt,
  drag,
  eventually,
  onPicture,
  open,
  roughly,
  slide,
} from "./fixture.js";
import { settled } from "./studio.js";

test("dragging a beat changes one line, and undo gives back the same bytes", async (t) => {
  const { page, read, edited } = await open(t);
  const [from, to] = [await onPicture(page, [0.2, 0.3]), await onPicture(page, [0.3, 0.7])];
  const whileHeld = async () => {
    await eventually(async () => assert.equal(await colourAt(page, [0.3, 0.7]), "red"));
    assert.equal(read(), FILM, "nothing is written until the beat is let go");
  };
  const moved = await edited(() => drag(page, from, to, whileHeld));
  assert.deepEqual(changedLines(FILM, roughly(moved)), ['  { at = 0, x = 0.3, y = 0.7, range = "0.02km" },   # far\r']);
  assert.match(roughly(await page.textContent("#news")), /film\.toml:14.*x = 0\.2, y = 0\.3.*x = 0\.3, y = 0\.7/);

  assert.equal(await edited(() => page.keyboard.press("Control+z")), FILM);
  assert.equal(await colourAt(page, [0.2, 0.3]), "red");
  assert.equal(await edited(() => page.keyboard.press("Control+Shift+z")), moved);
  assert.equal(read("cast.toml"), CAST);
});

test("Escape cancels a drag, and the wheel sets a beat's range in its own unit", async (t) => {
  const { page, edited } = await open(t);
  const beat = await onPicture(page, [0.2, 0.3]);
  await drag(page, beat, await onPicture(page, [0.4, 0.2]), () => page.keyboard.press("Escape"));
  assert.match(await page.textContent("#news"), /^cancelled; nothing was changed$/);
  await settled(page);
  await page.mouse.move(...beat);
  assert.equal(await edited(() => page.mouse.wheel(0, Math.round(1200 * Math.LN2))), FILM.replace("0.02km", "0.04km"));
});

test("dragging the camera's mark moves its subject there", async (t) => {
  const { page, edited } = await open(t, { hash: "#frame=100" });
  const film = await edited(async () =>
    drag(page, await onPicture(page, [0.5, 0.5]), await onPicture(page, [0.25, 0.4])),
  );
  assert.equal(roughly(film), FILM.replace('look_at = "ball"', 'look_at = "ball", screen = [0.25, 0.4]'));
  assert.equal(await colourAt(page, [0.25, 0.4]), "red");
});

test("keys, cues, titles and shot edges drag in time, in their own spelling", async (t) => {
  const { page, edited } = await open(t);
  let film = FILM;
  for (const [selector, seconds, old, now] of [
    [".keys .key >> nth=1", 2.5, '"48f"', '"60f"'],
    [".cues .key >> nth=1", 5, "+ 12f", "+ 24f"],
    [".titles .bar", 6.5, "at = 1, length", "at = 1.5, length"],
    [".shots .edge >> nth=0", 3.5, "length = 4", "length = 3.5"],
  ]) {
    film = film.replace(old, now);
    assert.equal(await edited(() => slide(page, page.locator(selector), seconds)), film);
  }
});

test("keys and cues are added and deleted, and curves drag", async (t) => {
  const { page, edited } = await open(t, { hash: "#frame=24" });
  const added = await edited(() => page.keyboard.press("i"));
  assert.match(added, /# far\r\n {2}\{ at = 1, x = 0\.35, y = 0\.\d+, range = "0\.01\d+km" \},\r\n/);
  await page.locator(".keys .key").nth(1).click();
  assert.equal(await edited(() => page.keyboard.press("Delete")), FILM);

  await page.keyboard.press("m");
  await page.keyboard.type("breach");
  const cued = await edited(() => page.keyboard.press("Enter"));
  assert.match(cued, /breach\.at = \[1\]\r\n/);

  await eventually(async () => assert.equal(await page.locator("#curve-plot circle").count(), 9));
  const [x, y] = await centre(page.locator("#curve-plot .part-0 circle").nth(1));
  const [line] = changedLines(cued, await edited(() => drag(page, [x, y], [x, y - 6])));
  assert.match(line, /at = "48f", x = 0\.[56]\d*, y = 0\.6, range = 15 /);
});

test("a new key does not take over the selection of the one after it", async (t) => {
  const { page, edited } = await open(t, { hash: "#frame=24" });
  await page.mouse.click(...(await onPicture(page, [0.5, 0.6])));
  await page.locator(".keys .key.selected").waitFor();
  await edited(() => page.keyboard.press("i"));
  const keys = await page.locator(".keys .key").evaluateAll((keys) => keys.map((key) => key.matches(".selected")));
  assert.deepEqual(keys, [false, false, true, false]);
});

test("shots are split, added and reordered", async (t) => {
  const { page, edited } = await open(t, { hash: "#frame=120" });
  const names = (film) => [...film.matchAll(/^name = "(.*)"/gm)].map((match) => match[1]);
  const split = await edited(() => page.keyboard.press("b"));
  assert.deepEqual(split.match(/^length.*/gm), ["length = 4", 'length = "24f"', 'length = "72f"']);
  assert.deepEqual(names(await edited(() => page.keyboard.press("n"))), ["approach", "chase", "chase-2", "shot-2"]);
  const moved = await edited(() => slide(page, page.locator('.shot[title="shot-2"]'), 0.2, 10));
  assert.deepEqual(names(moved), ["shot-2", "approach", "chase", "chase-2"]);
  assert.match(moved, /# Far to near.\r\n\[\[shots\]\]\r\nname = "approach"/);
});

test("the inspector edits the lens and an included actor, and refuses what would break the film", async (t) => {
  const { page, read, edited } = await open(t, { hash: "#frame=100" });
  await page.getByLabel("lens.fov").fill("-5");
  await page.keyboard.press("Enter");
  assert.match(await page.textContent("#news .refusal"), /fov/);
  await page.getByLabel("lens.fov").fill("30");
  const film = await edited(() => page.keyboard.press("Enter"));
  assert.equal(film, FILM.replace("fov = 45", "fov = 30"));

  await page.getByLabel("Actor", { exact: true }).selectOption("ball");
  await page.getByLabel("color", { exact: true }).fill("#00ff00");
  assert.equal(await edited(() => page.keyboard.press("Enter")), film);
  assert.equal(read("cast.toml"), CAST.replace("#ff0000", "#00ff00"));
  assert.equal(await colourAt(page, [0.5, 0.53]), "green");
});

test("the free view shows the frustum, flies, and keys the camera", async (t) => {
  const { page, edited } = await open(t, { hash: "#frame=144" });
  await page.keyboard.press("v");
  await page.locator("#stage-lines .frustum:not(.travel)").waitFor();
  await page.getByRole("button", { name: "From camera" }).click();
  // At 0.3° a pixel this is a quarter turn about the ball, which is 12 m ahead.
  const [x, y] = await centre(page.locator("#stage-gate"));
  await drag(page, [x + 150, y], [x - 150, y]);
  const film = await edited(() => page.getByRole("button", { name: "Key camera" }).click());
  assert.match(film, /\{ at = 2, value = \[12, 0, -12\] \}/);
  assert.match(film, /\{ at = 2, value = \[90, 0, 0\] \}/);
  assert.equal(await colourAt(page, [0.5, 0.53]), "red");
});
