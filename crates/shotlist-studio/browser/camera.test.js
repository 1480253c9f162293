// The free view, and the handles in the picture.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FILM, centre, drag, eventually, near, news, onPicture, open, reading, slide, stateOf } from "./fixture.js";
import { settled } from "./studio.js";

/** The share of a picture that is red. */
const redShare = (page, id) =>
  page.locator(id).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 120 && red > data[at + 2] + 30).length / (data.length / 4);
  });

async function goTo(page, name) {
  await page.fill("#timecode", name);
  await page.keyboard.press("Enter");
  await eventually(async () => assert.notEqual(await stateOf(page, "frame"), 0));
  await settled(page);
}

test("the free view has the shot's lens, so a key keeps its framing", async (t) => {
  const { page, edited } = await open(t, {
    files: { "film.toml": FILM.replace("fov = 45", "fov = 20") },
    hash: "#frame=120",
  });
  await page.keyboard.press("v");
  await eventually(async () => assert.ok((await redShare(page, '#stage-picture[data-sharp="true"]')) > 0.005));
  const seen = await redShare(page, "#stage-picture");
  await edited(() => page.keyboard.press("c"));
  await eventually(async () => assert.ok(Math.abs((await redShare(page, "#picture")) / seen - 1) < 0.1));
});

test("after 0 in a close-up, a drag orbits the face", async (t) => {
  const { page, edited } = await open(t, { example: "dialogue" });
  await goTo(page, "doubt.start + 1");
  const range = ({ subject, camera }) => Math.hypot(...subject.map((part, axis) => part - camera.position[axis]));
  const before = await stateOf(page, "instant");
  await page.keyboard.press("v");
  await page.keyboard.press("0");
  const [x, y] = await centre(page.locator("#stage-gate"));
  await drag(page, [x - 100, y - 60], [x + 50, y - 60]);
  await edited(() => page.keyboard.press("Shift+C"));
  const after = await stateOf(page, "instant");
  assert.ok(Math.abs(after.camera.angles[0] - before.camera.angles[0]) > 30);
  assert.ok(Math.abs(range(after) / range(before) - 1) < 0.15, `${range(after)} and ${range(before)}`);
});

test("a handle that is off the frame follows a drag from where it is drawn", async (t) => {
  const { page, edited } = await open(t, { files: { "film.toml": FILM.replace("x = 0.2,", "x = -0.6,") } });
  const film = await edited(async () =>
    drag(page, await centre(page.locator(".handle.outside circle").first()), await onPicture(page, [0.25, 0.3])),
  );
  near([Number(/at = 0, x = ([^,]*)/.exec(film)[1])], [0.25], 0.003);
});

test("on a banked camera, the subject lands where its mark is dragged", async (t) => {
  const film = FILM.replace(
    'look_at = "ball" }',
    'look_at = "ball", screen = [0.15, 0.7] }\r\ncamera.attitude.bank = -14',
  );
  const { page, edited } = await open(t, { files: { "film.toml": film }, hash: "#frame=100" });
  const [from, to] = [await onPicture(page, (await reading(page, "ball")).mark), await onPicture(page, [0.8, 0.3])];
  await eventually(async () => near(await centre(page.locator(".handle.mark circle").first()), from, 1));
  await edited(() => drag(page, from, to));
  near(await onPicture(page, (await reading(page, "ball")).mark), to, 2);
});

test("a title with no end keeps its length when it is dragged into the next shot", async (t) => {
  const film = FILM.replace("length = 4", 'length = 4\r\ntitles.first = { text = "First", at = 2 }');
  const { page, edited } = await open(t, { files: { "film.toml": film } });
  assert.match(await edited(() => slide(page, page.locator('.bar[title="First"]'), 6)), /"First", at = 5, length = 2 /);
});

test("an Alt drag of a cut leaves the film's end alone", async (t) => {
  const { page, edited } = await open(t, { files: { "film.toml": FILM.replace('"96f"', "4") } });
  await page.keyboard.down("Alt");
  assert.deepEqual(
    (await edited(() => slide(page, page.locator(".shots .edge").first(), 4 + 1 / 3))).match(/^length = [\d.]+/gm),
    ["length = 4.333", "length = 3.667"],
  );
});

test("after ◇, I keys that track, and its last key leaves a constant", async (t) => {
  const film = FILM.replace(
    "lens = {",
    "effects.flash.keys = [{ at = 0, value = 0 }, { at = 4, value = 0 }]\r\nlens = {",
  );
  const { page, edited } = await open(t, { files: { "film.toml": film }, hash: "#frame=120" });
  await page.locator('.keys[data-name^="flash"] .label').click();
  await edited(() => page.getByLabel("Animate fov").click());
  await page.keyboard.press("Shift+ArrowRight");
  await settled(page);
  assert.match(
    await edited(() => page.keyboard.press("i")),
    /fov = \{ keys = \[\{ at = 1, value = 45 \}, \{ at = 2, value = 45 \}\] \}/,
  );
  for (const count of [2, 1]) {
    const keys = page.locator('.keys[data-name$="fov"] .key');
    await eventually(async () => assert.equal(await keys.count(), count));
    await keys.first().click();
    assert.equal((await edited(() => page.keyboard.press("Delete"))) === film, count === 1);
  }
});

test("a key inside a blend says so", async (t) => {
  const { page, edited } = await open(t, {
    files: { "film.toml": FILM.replace("lens = {", "blend = 2\r\nlens = {") },
    hash: "#frame=120",
  });
  await page.keyboard.press("v");
  await edited(() => page.keyboard.press("c"));
  await news(page, /inside the shot's blend, which has 1 s to go/);
});

test("the probe's cells are whole at 1280 pixels", async (t) => {
  const { page } = await open(t, { example: "flyby", hash: "#frame=400" });
  await page.getByRole("tab", { name: "Probe" }).click();
  await page.locator("#probe .cast td").first().waitFor();
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  assert.deepEqual(
    await page
      .locator("#probe, #probe td")
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent)),
    [],
  );
  assert.ok(!(await page.locator("#side").evaluate(overflows)));
});
