import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { eventually, open, reading, shownFrame, slide, stateOf } from "./fixture.js";
import { ROOT, settled } from "./studio.js";

const lineOf = async (page, id) => (await stateOf(page, "outline")).lines.find((line) => line.id === id);

test("the script pane edits a line in its screenplay, and its translation in its sheet", async (t) => {
  const { page, read, edited } = await open(t, { example: "parcel" });
  const [film, words] = [read(), page.getByLabel("Words of closed")];
  await page.keyboard.press("2");
  const hasInk = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, 10).data.some(Boolean);
  await eventually(async () => assert.ok(await page.locator(".said canvas").first().evaluate(hasInk)));
  for (const lane of ["Lines", "wren actions", "hale gaze"])
    await page.locator(`.lane[data-name="${lane}"] .bar`).first().waitFor();

  await words.fill("<b>Shut</b>, I said.");
  await edited(() => page.keyboard.press("Enter"));
  assert.match(read("parcel.fountain"), /\nHALE\n<b>Shut<\/b>, I said. \[\[id: closed\]\] \[\[at: /);
  await edited(() => page.getByLabel("size", { exact: true }).selectOption("close-up"));
  assert.match(read("parcel.fountain"), /\+ 0.4\]\] \[\[size: close-up\]\]\n/);
  await edited(() => page.getByLabel("Language").selectOption("fr"));
  await eventually(async () => assert.match(await words.inputValue(), /^C'est fermé/));
  await words.fill("Fermé.");
  await edited(() => page.keyboard.press("Enter"));
  assert.match(read("french.csv"), /\nclosed,[^\n]*,Fermé.\n/);
  assert.equal(read(), film);
});

test("the language can be given, and the casting and the place switched", async (t) => {
  const more =
    'castings = [{ hale = "courier" }]\nplaces.far.anchor = [9, 0, 0, 0]\nplaces.far.model = "models/stool.glb"\n';
  const film = fs.readFileSync(`${ROOT}/examples/parcel/film.toml`, "utf8").replace("voices =", `${more}voices =`);
  const { page, edited } = await open(t, {
    example: "parcel",
    files: { "film.toml": film },
    args: ["--language", "fr"],
  });
  assert.equal(await page.getByLabel("Language").inputValue(), "fr");
  const size = async () => reading(page, "hale").then(({ width, range }) => width * range);
  const [usual, lens] = [await size(), (await stateOf(page, "instant")).lens.focal];
  await edited(() => page.getByLabel("Casting").selectOption("hale as courier"));
  assert.notEqual((await size()) / (await stateOf(page, "instant")).lens.focal, usual / lens);
  assert.equal(await edited(() => page.getByLabel("Place").selectOption("far")), film);
  assert.ok(await reading(page, "<place>"));
});

test("playing waits at a choice, and goes on by the option that is clicked", async (t) => {
  const { page } = await open(t, { example: "parcel" });
  const [{ start, end }] = (await stateOf(page, "outline")).choices;
  await page.fill("#timecode", `${start - 0.3}s`);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Space");
  await eventually(async () => assert.ok(await stateOf(page, "waiting")));
  assert.equal(await stateOf(page, "frame"), Math.ceil(end * 24) - 1);
  assert.deepEqual((await lineOf(page, "rule")).spans, []);
  await page.locator("#options").getByText("Ask for a signature").click();
  await eventually(async () =>
    assert.ok((await stateOf(page, "frame")) / 24 > (await lineOf(page, "rule")).spans[0][0]),
  );
  assert.equal(await page.getByLabel("Choice after gently").inputValue(), "Ask for a signature");
});

test("one of the director's shots is pinned by choosing an alternative", async (t) => {
  const { page, read, edited } = await open(t, { example: "parcel" });
  const film = read();
  await page.locator(".shot.directed").nth(2).click();
  await page.locator('.alternatives canvas[data-drawn="true"]').nth(1).waitFor();
  const pictures = await page
    .locator(".alternatives canvas")
    .evaluateAll((all) => all.slice(0, 2).map((canvas) => canvas.toDataURL()));
  assert.notEqual(pictures[0], pictures[1]);
  const added = (await edited(() => page.locator(".alternatives").getByText("close-up of hale").click())).slice(
    film.length,
  );
  assert.match(
    added,
    /^\n\[\[shots\]\]\nname = "hale-close-up"\nfrom = ".*"\nuntil = ".*"\ncamera.position = \{ cover = "close-up", on = "hale", with = "wren".*\}\n$/,
  );
  assert.ok((await reading(page, "hale")).seen);
});

test("dragging the director's cut pins its shot, and dragging a line changes its gap", async (t) => {
  const { page, read, edited } = await open(t, { example: "parcel" });
  const { shots, length, lines } = await stateOf(page, "outline");
  const film = await edited(() => slide(page, page.locator(".shots .edge").nth(1), shots[1].end + 1, length));
  assert.ok(film.includes(`name = "${shots[1].name}"`));
  assert.ok(Math.abs((await stateOf(page, "outline")).shots[1].end - shots[1].end - 1) < 0.1);
  const [start, end] = lines[2].spans[0];
  await edited(() => slide(page, page.locator(".lines .bar").nth(2), (start + end) / 2 + 1, length));
  assert.match(read("parcel.fountain"), /dear. \[\[gap: 1\.[234]\d*\]\]\n/);
});

test("shots, lines and actors are found by name, number or words", async (t) => {
  const { page } = await open(t, { example: "parcel" });
  const { shots, lines } = await stateOf(page, "outline");
  const find = async (text) => {
    await page.keyboard.press("/");
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
    await settled(page);
    return shownFrame(page);
  };
  assert.equal(await find("7"), shots[6].first);
  assert.equal(await find(shots[3].name), shots[3].first);
  assert.equal(await find("line 4"), Math.ceil(lines[3].spans[0][0] * 24));
  assert.equal(await find("LISBON"), Math.ceil(lines.find(({ text }) => text.includes("Lisbon")).spans[0][0] * 24));
  await find("odile");
  assert.equal((await stateOf(page, "selection")).actor, "odile");
});

test("a video is rendered and saved from the page", async (t) => {
  const film = 'format = 1\nsounds.horn.file = "horn.ogg"\nshots = [{ name = "a", length = "30f" }]\n';
  const { page, folder } = await open(t, {
    files: { "film.toml": film, "horn.ogg": fs.readFileSync(`${ROOT}/examples/dialogue/sounds/horn.ogg`) },
  });
  await page.click("#render");
  await page.selectOption("#video-size", "640");
  await page.click("#video-start");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#video-link")]);
  const video = fs.readFileSync(await download.path());
  // The first table of sample sizes is the picture's, and gives its count of frames.
  assert.equal(video.readUInt32BE(video.indexOf("stsz") + 12), 30);
  assert.ok(video.includes("soun"));
  assert.deepEqual(fs.readdirSync(folder).sort(), ["cast.toml", "film.toml", "horn.ogg"]);
});
