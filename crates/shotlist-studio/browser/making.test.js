import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { centre, colourAt, drag, eventually, near, news, onPicture, open, reading, stateOf } from "./fixture.js";
import { ROOT, settled } from "./studio.js";

const EMPTY =
  'format = 1\n\n[[shots]]\nname = "wide"\nlength = 4\ncamera.position = [0, 2, 7]\ncamera.aim.pitch = -8\n';
const asset = (name) => fs.readFileSync(`${ROOT}/examples/${name}`);
const FILES = {
  "film.toml": EMPTY,
  "people/hale.glb": asset("parcel/models/hale.glb"),
  "people/otto.glb": asset("dialogue/models/otto.glb"),
  "stool.glb": asset("parcel/models/stool.glb"),
  "horn.ogg": asset("dialogue/sounds/horn.ogg"),
};

/** Fills in the form for a kind of thing. */
async function add({ page, edited }, kind, values) {
  await page.click("#add");
  await page.locator("#add-menu").getByText(kind, { exact: true }).click();
  for (const [label, value] of Object.entries(values)) {
    const input = page.locator(`#form [name="${label}"]`);
    await ((await input.evaluate((input) => input.matches("select"))) ? input.selectOption(value) : input.fill(value));
  }
  const film = await edited(() => page.locator("#form").getByRole("button", { name: "Add" }).click());
  await page.locator("#form").waitFor({ state: "hidden" });
  return film;
}

const choose = (page, name) => page.locator("#scene .row").getByText(name, { exact: true }).first().click();

test("a whole scene is made from forms, and the command checks it", async (t) => {
  const studio = await open(t, { files: FILES });
  const { page, edited, folder } = studio;
  await add(studio, "Actor", { Name: "floor", Body: "plane" });
  await add(studio, "Actor", { Name: "seat", Body: "stool.glb" });
  await page.getByLabel("position", { exact: true }).fill("-2, 0, 0");
  await edited(() => page.keyboard.press("Enter"));
  await add(studio, "Character", { Name: "ana", Body: "people/hale.glb" });
  await edited(() => page.keyboard.press("Control+d"));
  await page.getByLabel("name", { exact: true }).fill("bo");
  await edited(() => page.keyboard.press("Enter"));
  await add(studio, "Light", { Name: "lamp", Kind: "spot" });
  await add(studio, "Action", { Who: "ana", Does: "sit", Seat: "seat" });
  await add(studio, "Look", { Who: "bo", At: "ana" });
  await add(studio, "Clip", { Who: "bo", Clip: "talk" });
  await add(studio, "Title", { Text: 'Act "one"' });
  await add(studio, "Subtitle", { Text: "[A door shuts]" });
  await add(studio, "Sound", { File: "horn.ogg", Kind: "music" });
  await add(studio, "Line", { Who: "ana", Text: "At last." });
  await add(studio, "Line", { Who: "bo", Text: "Do sit down." });

  const { actors, lines, titles, sounds } = await stateOf(page, "outline");
  assert.deepEqual(
    actors.map(({ name, kind }) => `${kind} ${name}`),
    ["actor floor", "actor seat", "character ana", "character bo", "light lamp"],
  );
  assert.deepEqual(
    [lines.map(({ text }) => text), titles[0].name, sounds[0].name],
    [["At last.", "Do sit down."], 'Act "one"', "horn"],
  );
  assert.deepEqual([actors[2].actions[0].name, actors[3].gaze[0].name], ["sit seat", "ana"]);
  const probe = execFileSync(process.env.SHOTLIST ?? `${ROOT}/target/debug/shotlist`, ["probe", folder, "--at", "1"], {
    stdio: "pipe",
  });
  assert.match(`${probe}`, /ana[^]*bo/);

  await page.keyboard.press("1");
  for (const name of ['Act "one"', "[A door shuts]", "horn", "lamp"]) {
    await choose(page, name);
    await edited(() => page.keyboard.press("Control+d"));
    await edited(() => page.keyboard.press("Delete"));
    await choose(page, name);
    assert.ok(!(await edited(() => page.keyboard.press("Delete"))).includes(name.replaceAll('"', '\\"')), name);
  }
});

test("a form that is refused stays up, and says why", async (t) => {
  const { page } = await open(t);
  await page.getByLabel("Add to Actors").click();
  await page.locator('#form [name="Name"]').fill("ball");
  await page.keyboard.press("Enter");
  await page.locator("#form .refusal", { hasText: "there is already an actor `ball`" }).waitFor();
});

test("a shape and a rig change kind in one step, and a click selects what it hits", async (t) => {
  const { page, read, edited } = await open(t, { hash: "#frame=100" });
  await page.mouse.click(...(await onPicture(page, [0.54, 0.53])));
  await edited(() => page.getByLabel("Kind of shape").selectOption("box"));
  assert.match(read("cast.toml"), /shape = \{ box = \[2, 2, 2\] \}/);
  await page.keyboard.press("Escape");
  await page.getByLabel("lens.fov").waitFor();
  assert.match(
    await edited(() => page.getByLabel("Kind of position").selectOption("orbit")),
    /camera.position = \{ orbit = "ball", range = 12,/,
  );
  assert.equal(await colourAt(page, [0.5, 0.53]), "red");
});

test("a model is browsed, and dragged onto the floor", async (t) => {
  const { page, edited } = await open(t, { files: FILES });
  await page.keyboard.press("3");
  await page.locator("#assets summary", { hasText: "otto.glb" }).click({ position: { x: 12, y: 8 } });
  await page.locator("#assets details", { hasText: /humanoid.*wave \([\d.]+ s\).*hand\.L/ }).waitFor();
  const film = await edited(async () =>
    drag(page, await centre(page.locator('#assets [title="people/otto.glb"]')), await onPicture(page, [0.3, 0.8])),
  );
  assert.match(film, /\[characters.otto\]\nmodel = "people\/otto.glb"/);
  near((await reading(page, "otto")).mark, [0.3, 0.8], 0.005);
});

test("a part of a model is hidden with its check box", async (t) => {
  const buffer = Buffer.from(new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0]).buffer);
  const model = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: "Sword 1", mesh: 0 },
      { name: "Shield", mesh: 0, translation: [9, 0, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ emissiveFactor: [1, 0, 0], doubleSided: true }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "arms.bin", byteLength: 36 }],
  };
  const files = {
    "film.toml": `${EMPTY}[actors.arms]\nmodel = "arms.gltf"\nposition = [0, 1, 0]\n`,
    "arms.gltf": JSON.stringify(model),
    "arms.bin": buffer,
  };
  const { page, edited } = await open(t, { files });
  const isShown = () =>
    page.evaluate(
      async () => (await (await import("./core/api.js")).get("pick", { mark: [0.5, 0.5] })).actor === "arms",
    );
  await choose(page, "arms");
  assert.ok(await isShown());
  assert.match(
    await edited(() => page.getByLabel("Sword 1", { exact: true }).click()),
    /nodes."Sword 1".visible = false/,
  );
  assert.ok(!(await isShown()));
  await eventually(async () =>
    assert.deepEqual(await page.locator(".part input").evaluateAll((all) => all.map((box) => box.defaultChecked)), [
      false,
      true,
    ]),
  );
});

test("handles drag an actor along the floor, up and round, and a walk's point", async (t) => {
  const scene =
    '\n[characters.c]\nmodel = "people/hale.glb"\n\n[actors.ana]\ncharacter = "c"\nposition = [-1, 0, 0]\naim.yaw = 0\ndo = [{ walk = [1, 0, 1] }]\n';
  const { page, edited } = await open(t, { files: { ...FILES, "film.toml": EMPTY + scene }, size: [1600, 900] });
  await page.keyboard.press("v");
  await page.locator('#stage-lines [data-actor="ana"]').click();
  const knob = (kind) => page.locator(`.grip.${kind} circle`);
  /** The handle ends under the pointer. */
  const pull = async (kind, [dx, dy]) => {
    const [x, y] = await centre(knob(kind));
    const film = await edited(() => drag(page, [x, y], [x + dx, y + dy]));
    if (kind !== "turn") await eventually(async () => near(await centre(knob(kind)), [x + dx, y + dy], 4));
    return film;
  };
  assert.match(await pull("floor", [-40, 10]), /position = \[(?!-1,)-?[\d.]+, 0, -?[\d.]+\]/);
  assert.match(await pull("waypoint", [15, 20]), /walk = \[(?!1,)-?[\d.]+, 0, -?[\d.]+\]/);
  const [[x, y], [middleX, middleY]] = [await centre(knob("turn")), await centre(knob("floor"))];
  const yaw = Number(/aim.yaw = (.*)/.exec(await pull("turn", [2 * (middleX - x), 2 * (middleY - y)]))[1]);
  assert.ok(Math.abs(Math.abs(yaw) - 180) < 3, `${yaw}`);
  assert.match(await pull("y", [0, -12]), /position = \[-?[\d.]+, 0\.\d+, -?[\d.]+\]/);
});

test("deleting a shot shows what depends on it, and moves or removes that", async (t) => {
  const { page, read, edited } = await open(t, { example: "dialogue" });
  const [film, dialog] = [read(), page.locator("#dependants")];
  const ask = async () => {
    await page.locator('.shot[title="tower"]').click();
    await page.keyboard.press("Delete");
    await dialog.getByText("sound `why` is removed").waitFor();
  };
  await ask();
  await dialog.getByText("Cancel").click();
  await news(page, /nothing was changed/);
  assert.equal(read(), film);
  await ask();
  assert.match(
    await edited(() => dialog.getByText("Keep what can be kept").click()),
    /why.at = "arrival.start \+ 0.5"/,
  );
  await news(page, /of the subtitles in fr.srt.*fixed times/);
  assert.equal(await edited(() => page.keyboard.press("Control+z")), film);
  await settled(page);
  await ask();
  assert.doesNotMatch(await edited(() => dialog.getByText("Remove them too").click()), /why/);
});
