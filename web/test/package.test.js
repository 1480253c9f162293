import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { ROOT, install, open, run } from "./package.js";

const project = install();
const installed = path.join(project, "node_modules/shotlist");
const shotlist = (...words) => run(project, process.env.SHOTLIST, ...words);
const { loadFilm } = await import(pathToFileURL(path.join(installed, "src/index.js")));
shotlist("cook", "parcel", "-o", "parcel/film.shotlist", "--shared", "cast");
shotlist("cook", "parcel/live.toml", "-o", "parcel/live.shotlist");
fs.copyFileSync(new URL("game.html", import.meta.url), path.join(project, "game.html"));

test("all that a page fetches of the package keeps to its size, gzipped", (t) => {
  const files = [];
  for (const folder of ["src", "wasm"]) {
    const names = fs.readdirSync(path.join(installed, folder), { recursive: true });
    files.push(...names.filter((name) => /\.(js|wasm)$/.test(name)).map((name) => path.join(installed, folder, name)));
  }
  const size = files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(file), { level: 9 }).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 1_000_000, `${size} bytes`);
});

test("its numbers are the native ones, bit for bit", async () => {
  const films = [["parcel", { language: "fr", choose: ["sign"] }, ["--language=fr", "--choose=sign"]]];
  films.push(...["convoy", "dialogue", "flyby", "visor"].map((name) => [path.join(ROOT, "examples", name), {}, []]));
  for (const [film, options, flags] of films) {
    shotlist("cook", film, "-o", "any.shotlist");
    const stage = (await loadFilm(pathToFileURL(path.join(project, "any.shotlist")))).prepare(options);
    const times = Array.from({ length: 60 }, (_, index) => Math.floor((index / 60) * stage.length * 8) / 8);
    const expected = shotlist("sample", film, "--bones", ...flags, ...times.map((time) => `--at=${time}`));
    for (const native of expected.trim().split("\n").map(JSON.parse)) {
      const { camera, actors, signals, effects, shot } = stage.sample(native.time);
      assert.deepEqual(
        [shot, camera.position, camera.rotation, camera.fov, signals, effects],
        [native.shot, native.camera.position, native.camera.rotation, native.lens.fov, native.signals, native.effects],
      );
      for (const { name, position, rotation, scale } of actors) {
        const own = native.actors[name];
        assert.deepEqual([position, rotation, scale], [own.position, own.rotation, own.scale]);
        for (const [bone, pose] of Object.entries(own.bones ?? {})) assert.deepEqual(stage.bone(name, bone), pose);
      }
    }
  }
});

test("its types check a user's code", () => {
  const user = `import { loadFilm } from "shotlist";
    const fov: number = (await loadFilm("a.shotlist")).prepare({ language: "fr" }).sample(1).camera.fov;
    // @ts-expect-error
    (await loadFilm("a.shotlist")).prepare({ langauge: fov });`;
  fs.writeFileSync(path.join(project, "user.ts"), user);
  const tsc = path.join(ROOT, "web/node_modules/typescript/bin/tsc");
  run(
    project,
    "node",
    tsc,
    "--strict",
    "--noEmit",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    "user.ts",
  );
});

test("three.js puts heads and hands where probe does, events come once, and the camera comes back", async (t) => {
  const marks = JSON.parse(
    run(project, "python3", path.join(ROOT, ".ci/checks/engine_marks.py"), process.env.SHOTLIST, "parcel"),
  );
  const { page, close } = await open(project, "game.html");
  t.after(close);
  await page.waitForFunction(() => window.game);
  const seen = await page.evaluate(async (marks) => {
    const { THREE, Cutscene, renderer, scene, camera, wren } = window.game;
    const cutscene = await Cutscene.load("parcel/film.shotlist", { scene, camera, renderer });
    const [events, sounds, errors, before] = [[], [], [], scene.children.length];
    for (const kind of ["line", "offer", "choice", "cue", "finished"]) {
      cutscene.addEventListener(kind, (event) => events.push(`${kind} ${event.name} ${event.data.item ?? ""}`.trim()));
    }
    cutscene.addEventListener("sound", (change) => change.kind === "start" && sounds.push(change.file));

    await cutscene.play({ choose: ["give"], blendIn: 0 });
    for (const { time, actor, node, screen } of marks) {
      cutscene.playback.seek(time);
      cutscene.playback.pause();
      const shown = cutscene.update(0);
      let bone;
      cutscene.objectOf(actor).traverse((object) => object.userData.name === node && (bone = object));
      const { x, y } = bone.getWorldPosition(new THREE.Vector3()).project(shown);
      errors.push(Math.hypot((0.5 + x / 2 - screen[0]) * 1920, (0.5 - y / 2 - screen[1]) * 1080));
    }
    const isBorrowed = cutscene.objectOf("wren") === wren;
    cutscene.stop();
    events.length = 0;

    await cutscene.play({ blendIn: 1, blendOut: 1 });
    let [shown, frames, waited] = [undefined, 0, 0];
    const start = performance.now();
    while (shown !== camera && frames < 6000) {
      shown = cutscene.update(frames++ / 60);
      if (cutscene.shown?.options.length > 0 && waited++ === 90)
        document.querySelector(".shotlist-options button").click();
    }
    const cost = (performance.now() - start) / frames;
    return { errors, isBorrowed, events, sounds, cost, isBack: shown === camera, left: scene.children.length - before };
  }, marks);
  t.diagnostic(`${marks.length} marks, at worst ${Math.max(...seen.errors)} px; ${seen.cost.toFixed(3)} ms an update`);
  assert.ok(marks.length >= 20 && Math.max(...seen.errors) < 0.5);
  assert.deepEqual([seen.isBorrowed, seen.isBack, seen.left], [true, true, 0]);
  const played = shotlist("play", "parcel", "--choose=give", "--json").trim().split("\n").map(JSON.parse);
  const lines = played.filter((event) => event.kind === "line").map((event) => event.name);
  assert.deepEqual(
    seen.events.filter((event) => event.startsWith("line")),
    lines.map((id) => `line ${id}`),
  );
  assert.deepEqual(
    [...new Set(seen.sounds)],
    lines.map((id) => `voices/en/${id}.ogg`),
  );
  assert.deepEqual(
    seen.events.filter((event) => !event.startsWith("line")),
    ["offer gently", "choice give", "cue delivered clock", "finished The Parcel"],
  );
});

test("a live line stays text", async (t) => {
  const { page, close } = await open(project, "game.html");
  t.after(close);
  await page.waitForFunction(() => window.game);
  const text = "<img src=x onerror=alert(1)>";
  await page.evaluate(async (text) => {
    const { Cutscene, renderer, scene, camera } = window.game;
    const cutscene = await Cutscene.load("parcel/live.shotlist", { scene, camera, renderer });
    await cutscene.play();
    cutscene.playback.say({ who: "hale", text });
    [0, 0.1, 0.5].forEach((now) => cutscene.update(now));
  }, text);
  assert.equal(await page.textContent(".shotlist-subtitles"), text);
  assert.equal(await page.locator("img").count(), 0);
});

test("a site plays by itself, with a transport, languages and choices", async (t) => {
  run(project, "npx", "shotlist-site", "parcel", "-o", "site");
  assert.throws(() => run(project, "npx", "shotlist-site", "parcel", "-o", "parcel"), /did not write/);
  const { page, close } = await open(path.join(project, "site"), "index.html", { width: 800, height: 300 });
  t.after(close);
  await page.waitForFunction(() => Number(document.querySelector("#time").max) > 1);
  assert.equal(await page.title(), "The Parcel");
  await page.locator("#time").evaluate((time) => ((time.value = time.max), time.oninput()));
  await page.getByRole("button", { name: "Ask for a signature" }).click();
  await page.click("#play");
  await page.waitForFunction(() => document.querySelector(".shotlist-subtitles").textContent !== "");
  await page.selectOption("#language", "fr");
  await page.waitForSelector(".shotlist[lang=fr]");
  assert.equal(await page.locator(".shotlist-options button").count(), 0);
});
