import assert from "node:assert/strict";
import { test } from "node:test";
import { FILM, eventually, news, open, shownFrame, stateOf } from "./fixture.js";
import { settled } from "./studio.js";

const LONG = FILM.replace('"96f"', "3000");

/** A WAV file of a steady level. */
function tone(seconds) {
  const samples = Buffer.from(new Int16Array(48000 * seconds).fill(12000).buffer);
  const header = Buffer.from(
    "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0data....",
    "latin1",
  );
  header.writeUInt32LE(36 + samples.length, 4);
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, samples]);
}

/** Runs in the page. For each reel, it notes the film time that the picture's clock gives as its first loud sample is heard. */
function listen() {
  const { start } = AudioBufferSourceNode.prototype;
  window.heard = [];
  AudioBufferSourceNode.prototype.start = function (when, offset, length) {
    const loud = this.buffer.getChannelData(0).findIndex((sample) => sample > 0.1) / this.buffer.sampleRate;
    const { currentTime, outputLatency } = this.context;
    if (loud >= offset)
      window.heard.push(
        performance.now() + 1000 * (when + (loud - offset) / this.playbackRate.value + outputLatency - currentTime),
      );
    start.call(this, when, offset, length);
  };
}

/** Plays from a frame, and gives the film time that is shown when the beep sounds. */
async function timeOfBeep(page, frame, keys) {
  await page.fill("#timecode", `${frame}`);
  await page.keyboard.press("Enter");
  await page.evaluate(async () => {
    const { state, watch } = await import("./core/state.js");
    [window.heard, window.shown] = [[], []];
    watch(["frame"], () => window.shown.push([performance.now(), state.frame / 24, state.speed]));
  });
  for (const key of keys) await page.keyboard.press(key);
  await page.waitForFunction(() => window.heard.length > 0 && window.shown.at(-1)?.[0] > window.heard.at(-1) + 300);
  await page.keyboard.press("k");
  // A frame is never shown early, so the least late one gives the clock. That holds however busy the machine is.
  return page.evaluate(() => {
    const speed = window.shown.at(-1)[2];
    return Math.max(
      ...window.shown
        .filter((own) => own[2] === speed)
        .map(([at, time]) => time + (speed * (window.heard.at(-1) - at)) / 1000),
    );
  });
}

test("sound is in step with the picture: across reels, at double speed, and after its cue moves", async (t) => {
  const film = `${LONG}[cues.beep]\r\nat = 11\r\n[sounds.beep]\r\nfile = "beep.wav"\r\non = "beep"\r\n`;
  const { page, write, edited } = await open(t, {
    files: { "film.toml": film, "beep.wav": tone(0.25) },
    prepare: (page) => page.addInitScript(listen),
  });
  const isInStep = (time, wanted) =>
    assert.ok(Math.abs(time - wanted) < 2 / 24, `the beep at ${wanted} s was heard at ${time} s`);
  isInStep(await timeOfBeep(page, 204, ["Space"]), 11);
  isInStep(await timeOfBeep(page, 144, ["l", "l"]), 11);
  await edited(() => write("film.toml", film.replace("at = 11", "at = 12.5")));
  isInStep(await timeOfBeep(page, 252, ["Space"]), 12.5);
});

test("moving a cue that a gain is keyed on changes the waveform", async (t) => {
  const keys =
    '[{ at = "dip", value = 1 }, { at = "dip + 0.02", value = 0 }, { at = "dip + 0.2", value = 0 }, { at = "dip + 0.22", value = 1 }]';
  const film = `${FILM}[cues.dip]\r\nat = 1.01\r\n[sounds.hum]\r\nfile = "hum.wav"\r\ngain.keys = ${keys}\r\n`;
  const { page, write } = await open(t, { files: { "film.toml": film, "hum.wav": tone(8) } });
  const levels = () =>
    page.evaluate(async () =>
      import("./transport/sound.js").then(({ peak }) => [1.1, 2.1].map((time) => peak(time, time + 0.05) > 0.1)),
    );
  await eventually(async () => assert.deepEqual(await levels(), [false, true]));
  write("film.toml", film.replace("1.01", "2.01"));
  await eventually(async () => assert.deepEqual(await levels(), [true, false]));
});

test("a reload during play keeps the place, and Up leaves a shot", async (t) => {
  const { page } = await open(t, { files: { "film.toml": LONG }, hash: "#frame=2400" });
  await page.keyboard.press("Space");
  await page.waitForURL(({ hash }) => Number(hash.slice(7)) > 2424);
  await page.reload();
  await settled(page);
  assert.ok((await shownFrame(page)) > 2424);

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.keyboard.press("Space");
  for (const shot of [1, 0]) {
    await page.keyboard.press("ArrowUp");
    await page.clock.runFor(200);
    assert.equal(await stateOf(page, "shot"), shot);
  }
});

test("the time field reads the ruler's labels, seconds and names, and says what it cannot", async (t) => {
  const { page } = await open(t, { files: { "film.toml": LONG } });
  const type = async (text) => {
    await page.fill("#timecode", text);
    await page.keyboard.press("Enter");
  };
  await page.locator("#ruler .tick", { hasText: "35:00" }).waitFor();
  for (const [text, frame] of Object.entries({ "35:00": 50400, 4.5: 108, chase: 96, "fire.2 + 1": 132, "7f": 7 })) {
    await type(text);
    await eventually(async () => assert.equal(await stateOf(page, "frame"), frame, text));
  }
  await type("chse.start");
  await news(page, /`chse.start` is not.*did you mean `chase.start`/);
  await type("99:00");
  await news(page, /past the film's end/);
});

test("keys go on working after a drop-down", async (t) => {
  const { page } = await open(t);
  const menu = page.getByLabel("Actor", { exact: true });
  await menu.focus();
  await menu.selectOption("ball");
  await page.keyboard.press("End");
  assert.equal(await stateOf(page, "frame"), 191);
  await page.keyboard.press("t");
  await page.click("#source-file");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Home");
  assert.equal(await stateOf(page, "frame"), 0);
});
