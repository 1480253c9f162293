import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { FILM, centre, colourAt, drag, eventually, near, onPicture, onRuler, open, shownFrame } from "./fixture.js";
import { ROOT, settled } from "./studio.js";

test("scrubbing shows each frame, sharpens at rest, and the address carries the frame", async (t) => {
  const { page } = await open(t);
  assert.deepEqual([await colourAt(page, [0.2, 0.3]), await colourAt(page, [0.5, 0.6])], ["red", "dark"]);
  await drag(page, await onRuler(page, 0.5), await onRuler(page, 2));
  await page.locator('#picture[data-frame="48"][data-sharp="true"]').waitFor();
  assert.deepEqual([await colourAt(page, [0.2, 0.3]), await colourAt(page, [0.5, 0.6])], ["dark", "red"]);
  assert.ok(await page.locator("#picture").evaluate((canvas) => canvas.width === canvas.clientWidth));
  assert.equal(await page.inputValue("#timecode"), "00:00:02:00");

  await page.getByRole("tab", { name: "Probe" }).click();
  assert.deepEqual((await page.locator("#probe .cast td").allTextContents()).slice(0, 4), [
    "ball",
    "0.500",
    "0.600",
    "15 m",
  ]);

  await page.waitForURL(/#frame=48$/);
  await page.reload();
  await settled(page);
  assert.equal(await shownFrame(page), 48);
});

test("the keys of editing programs move the playhead", async (t) => {
  const { page } = await open(t);
  const presses = {
    End: 191,
    ArrowLeft: 190,
    ArrowUp: 96,
    "Shift+ArrowLeft": 72,
    ArrowRight: 73,
    ArrowDown: 96,
    Home: 0,
  };
  for (const [key, frame] of Object.entries(presses)) {
    await page.keyboard.press(key);
    await settled(page);
    assert.equal(await shownFrame(page), frame, key);
  }
  await page.fill("#timecode", "00:05:12");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.equal(await shownFrame(page), 132);
});

test("a drop-frame timecode can be typed", async (t) => {
  const film = 'format = 1\nfps = 29.97\n[[shots]]\nname = "long"\nlength = 3700\n';
  const { page } = await open(t, { files: { "film.toml": film } });
  for (const label of ["01:00:02;05", "00:59:58:17"]) {
    await page.keyboard.press("Home");
    await page.fill("#timecode", label);
    await page.keyboard.press("Enter");
    assert.equal(parseInt(await page.textContent("#frame")), 107957, label);
  }
});

test("playing follows the clock, shuttles with J, K and L, and loops a shot", async (t) => {
  const { page } = await open(t, { prepare: (page) => page.clock.install() });
  await page.clock.pauseAt(Date.now() + 3_600_000);
  const playFor = async (keys, milliseconds) => {
    for (const key of keys) await page.keyboard.press(key);
    await page.clock.fastForward(milliseconds);
    await page.keyboard.press("k");
    const frame = parseInt(await page.textContent("#frame"));
    await page.locator(`#picture[data-frame="${frame}"]`).waitFor();
    return frame;
  };
  assert.equal(await playFor(["Space"], 2010), 48);
  assert.equal(await playFor(["l", "l"], 1010), 96);
  assert.equal(await playFor(["j"], 510), 84);
  assert.equal(await playFor(["r", "l"], 510), 0);
  assert.equal(await playFor(["r", "l"], 20_000), 191);
});

test("slow pictures get smaller while the film plays on, with its sound", async (t) => {
  const files = {
    "film.toml": FILM.replace('"96f"', "600") + '[sounds.hum]\r\nfile = "hum.ogg"\r\nloop = true\r\n',
    "hum.ogg": fs.readFileSync(`${ROOT}/examples/visor/shot.ogg`),
  };
  const listen = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...when) {
      window.loudest = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample));
      start.apply(this, when);
    };
  };
  const { page } = await open(t, { files, prepare: (page) => page.addInitScript(listen) });
  await page.route(/api\/picture/, (route) => setTimeout(() => route.continue().catch(() => {}), 100));
  await page.keyboard.press("Space");
  await page.waitForFunction(() => window.loudest > 0.1 && document.getElementById("picture").width < 300);
  assert.ok((await shownFrame(page)) > 0);
  await page.keyboard.press("Space");
  await page.locator('#picture[data-sharp="true"]').waitFor();
});

test("at rest, the picture can show depth of field", async (t) => {
  const film = FILM.replace("fov = 45", "fov = 45, f_number = 0.1, focus = 1");
  const { page } = await open(t, { files: { "film.toml": film }, hash: "#frame=100" });
  // The ball's edge is at x = 0.557, and the blur reaches 0.1 of the frame beyond it.
  const redBeside = () =>
    page
      .locator("#picture")
      .evaluate(
        (canvas) => canvas.getContext("2d").getImageData(0.58 * canvas.width, 0.5 * canvas.height, 1, 1).data[0],
      );
  await page.locator('#picture[data-sharp="true"]').waitFor();
  const sharp = await redBeside();
  await page.getByRole("button", { name: "Overlays" }).click();
  await page.getByLabel("depth of field").check();
  await eventually(async () => assert.ok((await redBeside()) > sharp + 40));
});

test("a finding jumps to its frame and line", async (t) => {
  const film = FILM + '[[shots.expect]]\r\nactor = "ball"\r\nat = 2\r\nscreen = [0.1, 0.1]\r\n';
  const { page } = await open(t, { files: { "film.toml": film } });
  await page.getByRole("tab", { name: "Findings" }).click();
  await page.locator("#findings button", { hasText: "expect" }).click();
  await settled(page);
  assert.equal(await shownFrame(page), 144);
  await eventually(async () => assert.equal(await page.textContent("#source .marked"), "[[shots.expect]]"));
});

test("guides, paths and the reference lie where they should", async (t) => {
  const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const files = {
    "track.csv": "frame,cx,cy,w,h,area\n0,0.7,0.4,0.1,0.2,0.01\n",
    "frames/f_000.png": Buffer.from(pixel, "base64"),
  };
  const args = ["--reference", "track.csv", "--reference", "frames", "--reference-start", "3"];
  const { page } = await open(t, { files, args, hash: "#frame=3" });

  near(await centre(page.locator(".reference.subject")), await onPicture(page, [0.7, 0.4]), 2);
  near(await centre(page.locator('#guides [data-actor="ball"]')), await onPicture(page, [0.5, 0.45]), 2);
  await page.locator("#reference").waitFor();
  await page.keyboard.press("ArrowRight");
  await page.locator("#reference").waitFor({ state: "hidden" });

  await page.getByRole("button", { name: "Overlays" }).click();
  await page.getByLabel("Safe areas").check();
  // The guides are drawn again when the next picture comes.
  await eventually(async () => {
    const [gate, safe] = await Promise.all(
      ["#gate", ".title-safe"].map((selector) => page.locator(selector).boundingBox()),
    );
    assert.ok(Math.abs(safe.width / gate.width - 0.9) < 0.01);
  });
});

test("a film of a thousand shots opens, zooms and edits at its far end", async (t) => {
  const shot = (_, index) => `[[shots]]\nname = "s${index}"\nlength = 2\nlens.fov = ${20 + (index % 50)}\n`;
  const film = `format = 1\n${Array.from({ length: 1000 }, shot).join("\n")}`;
  const { page, edited } = await open(t, { files: { "film.toml": film } });
  assert.ok((await page.locator("#timeline *").count()) < 1000);
  await page.keyboard.press("End");
  await settled(page);
  await page.keyboard.press("z");
  await page.locator(".shot.current canvas[data-version]").waitFor();
  await eventually(async () => assert.equal(await page.getByLabel("name", { exact: true }).inputValue(), "s999"));
  await page.getByLabel("lens.fov").fill("33");
  assert.equal(await edited(() => page.keyboard.press("Enter")), film.replace(/69\n$/, "33\n"));
});
