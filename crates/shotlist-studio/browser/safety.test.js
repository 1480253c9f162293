import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { CAST, FILM, colourAt, drag, eventually, onPicture, open, shownFrame } from "./fixture.js";
import { settled } from "./studio.js";

const shows = (page, mark, colour) => eventually(async () => assert.equal(await colourAt(page, mark), colour));

test("outside edits of the film and its includes show, and the playhead stays", async (t) => {
  const { page, write, folder } = await open(t, { hash: "#frame=48" });
  write("film.toml", FILM.replace("x = 0.5, y = 0.6", "x = 0.7, y = 0.2"));
  await shows(page, [0.7, 0.2], "red");
  // As many editors save: to another name, then renamed.
  write("new", CAST.replace("#ff0000", "#0000ff"));
  fs.renameSync(`${folder}/new`, `${folder}/cast.toml`);
  await shows(page, [0.7, 0.2], "blue");
  assert.equal(await shownFrame(page), 48);
});

test("a broken file leaves the last good film up, with the error at its line", async (t) => {
  const { page, write, read } = await open(t);
  const broken = FILM.replace("length = 4", "lenght = 4");
  write("film.toml", broken);
  const fault = page.locator("#faults button", { hasText: "film.toml:12" });
  assert.match(await fault.textContent(), /lenght = 4.*`length`/);
  await fault.click();
  await page.locator('#source .faulty[data-line="12"]').waitFor();

  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Shift+ArrowRight");
  await shows(page, [0.5, 0.6], "red");
  await page.keyboard.press("b");
  assert.match(await page.textContent("#news .refusal"), /has errors/);
  assert.equal(read(), broken);

  write("film.toml", FILM);
  await page.locator("#faults").waitFor({ state: "hidden" });
});

test("a film that is broken from the start opens once it is mended", async (t) => {
  const { page, write } = await open(t, { files: { "cast.toml": "[actors" }, broken: true });
  assert.match(await page.textContent("#faults button"), /^cast\.toml:1/);
  write("cast.toml", CAST);
  await shows(page, [0.2, 0.3], "red");
});

test("an edit that conflicts with a newer change on disk is refused, and undo keeps that change", async (t) => {
  const { page, write, read, edited } = await open(t);
  await edited(() => page.keyboard.press("n"));
  const theirs = `${read()}# A note from the text editor.\r\n`.replace('"Test"', '"Theirs"');
  await page.keyboard.press("Home");
  await settled(page);
  const answer = page.waitForResponse(/api\/edit$/);
  await drag(page, await onPicture(page, [0.2, 0.3]), await onPicture(page, [0.4, 0.2]), async () => {
    write("film.toml", theirs);
    await page.locator("#title", { hasText: "Theirs" }).waitFor();
  });
  assert.equal((await answer).status(), 409);
  assert.match(await page.textContent("#news .refusal"), /changed on disk/);
  await shows(page, [0.2, 0.3], "red");
  assert.equal(read(), theirs);
  assert.equal(
    await edited(() => page.keyboard.press("Control+z")),
    `${FILM}# A note from the text editor.\r\n`.replace('"Test"', '"Theirs"'),
  );
});

test("markup in titles and names stays text", async (t) => {
  const markup = "<img id=planted src=x onerror=alert(1)><b id=planted>";
  const rename = (text) =>
    text.replace(/"(Test|Chase|approach|ball)"/g, `"${markup}"`).replace(/\.(ball|fire)/g, `."${markup}"`);
  const { page, write } = await open(t, { files: { "film.toml": rename(FILM), "cast.toml": rename(CAST) } });
  const reads = (selector) => page.locator(selector, { hasText: markup }).first().waitFor({ state: "attached" });
  for (const selector of [
    "#title",
    ".shot span",
    ".titles .bar",
    ".cues .label",
    ".handle text",
    "#curve-name",
    ".trail",
    "#scene .row",
  ])
    await reads(selector);
  assert.equal(await page.title(), `${markup} · Shotlist studio`);
  await page.getByRole("tab", { name: "Probe" }).click();
  await reads("#probe td");
  await page.keyboard.press("v");
  await reads("#stage-lines text");
  await page.keyboard.press("t");
  await reads("#source .line");
  write("film.toml", `${rename(FILM)}"${markup}" = 1`);
  await reads("#faults button");
  assert.equal(await page.locator("#planted").count(), 0);
});

test("requests without the token, or for another host, origin or file, are refused", async (t) => {
  const { page, address, read } = await open(t, { files: { "private.txt": "not the film's" } });
  const { port, pathname: home } = new URL(address);
  const status = (path, headers = {}, body) =>
    new Promise((resolve, reject) => {
      const options = { host: "127.0.0.1", port, path, method: body ? "POST" : "GET", agent: false };
      const request = http.request({ ...options, headers: { "content-type": "application/json", ...headers } });
      request
        .on("response", (response) => resolve(response.resume().statusCode))
        .on("error", reject)
        .end(body);
    });
  const base = Number(await page.getAttribute("#picture", "data-version"));
  const edit = JSON.stringify({ base, edit: { kind: "add-shot", after: 0 } });

  for (const [path, body] of [
    [""],
    ["main.js"],
    ["api/status"],
    ["api/text"],
    ["api/picture?width=16"],
    ["api/library"],
    ["api/contents?name=private.txt"],
    ["api/render?width=64", "{}"],
    ["api/edit", edit],
  ]) {
    assert.equal(await status(`/${path}`, {}, body), 403, path);
    assert.equal(await status(`/${"0".repeat(32)}/${path}`, {}, body), 403, path);
    assert.equal(await status(home + path, { host: `other.test:${port}` }, body), 403, path);
    assert.equal(await status(home + path, { origin: "http://other.test" }, body), 403, path);
    assert.equal(await status(home + path, { origin: "http://127.0.0.1:1" }, body), 403, path);
  }
  for (const path of ["private.txt", "film.toml", "../private.txt", "..%2Fprivate.txt"])
    assert.equal(await status(home + path), 404, path);
  for (const name of ["private.txt", "..%2Ffilm.glb"])
    assert.equal(await status(`${home}api/contents?name=${name}`), 422, name);
  assert.equal(await status(`${home}api/edit`, {}, "{"), 400);
  assert.equal(read(), FILM);

  assert.equal(await status(`${home}api/edit`, { origin: `http://127.0.0.1:${port}` }, edit), 200);
  assert.notEqual(read(), FILM);
});
