// The studio beside a text editor, and beside itself in another tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FILM, eventually, news, open, shownFrame, stateOf } from "./fixture.js";
import { settled } from "./studio.js";

async function setFov(page, degrees) {
  await page.getByLabel("lens.fov").fill(degrees);
  await page.keyboard.press("Enter");
}

test("a tab says when an editor or another tab has taken its edit away", async (t) => {
  const { page, write, edited, otherTab } = await open(t, { hash: "#frame=100" });
  await edited(() => setFov(page, "30"));
  write("film.toml", FILM);
  await news(
    page,
    /^the film was changed outside this page, and no longer has this page's last edit \(set a value\); cannot undo/,
  );
  await settled(page);
  await edited(() => setFov(page, "20"));
  await news(page, /fov = 20/);
  await (await otherTab()).keyboard.press("Control+z");
  await news(page, /no longer has this page's last edit/);
});

test("undo goes on past a save elsewhere in the file", async (t) => {
  const { page, read, write, edited } = await open(t, { hash: "#frame=100" });
  await edited(() => setFov(page, "30"));
  await edited(() => write("film.toml", read().replace("Test", "Theirs")));
  await news(page, /^the film was changed outside this page$/);
  assert.equal(await edited(() => page.keyboard.press("Control+z")), FILM.replace("Test", "Theirs"));
});

test("after a conflict the inspector shows what is there, and takes the edit again", async (t) => {
  const { page, write, edited } = await open(t, { hash: "#frame=100" });
  await page.getByLabel("lens.fov").fill("30");
  await edited(() => write("film.toml", FILM.replace("fov = 45", "fov = 60")));
  await page.keyboard.press("Enter");
  await news(page, /changed on disk/);
  await eventually(async () => assert.equal(await page.getByLabel("lens.fov").inputValue(), "60"));
  assert.equal(await edited(() => setFov(page, "30")), FILM.replace("fov = 45", "fov = 30"));
});

test("Delete takes the selected key, though another tab has put one before it", async (t) => {
  const { page, edited, otherTab } = await open(t);
  await page.locator(".keys .key").nth(1).click();
  const other = await otherTab("#frame=24");
  await edited(() => other.keyboard.press("i"));
  const film = await edited(() => page.keyboard.press("Delete"));
  assert.deepEqual(film.match(/\{ at = [^,]*/g), ["{ at = 0", "{ at = 1", "{ at = 4"]);
});

test("two quick presses of N add two shots", async (t) => {
  const { page, read } = await open(t, { hash: "#frame=100" });
  await page.keyboard.type("nn");
  await eventually(() =>
    assert.deepEqual(
      read()
        .match(/^name = .*"/gm)
        .slice(2),
      ['name = "shot-2"', 'name = "shot-3"'],
    ),
  );
});

test("a save that briefly shortens the film leaves the playhead where it was", async (t) => {
  const { page, write, edited } = await open(t, { hash: "#frame=150" });
  await edited(() => write("film.toml", FILM.replace('"96f"', '"9f"')));
  assert.equal(await shownFrame(page), 104);
  await edited(() => write("film.toml", FILM));
  assert.equal(await shownFrame(page), 150);
});

test("the marked line follows a save", async (t) => {
  const { page, write, edited } = await open(t);
  await page.locator(".keys .key").nth(1).click();
  await page.keyboard.press("t");
  await edited(() => write("film.toml", FILM.replace("title", "# One.\r\n# Two.\r\ntitle")));
  await eventually(async () => assert.match(await page.textContent("#source .marked"), /at = "48f"/));
});

test("a broken film's errors are its findings, and their box folds and covers nothing", async (t) => {
  const { page, write } = await open(t, { files: { "bad.ttf": "not a font" } });
  await page.getByRole("tab", { name: "Findings" }).click();
  write("film.toml", FILM.replace('text = "Chase"', 'font = "bad.ttf", text = "Chase"'));
  await page.locator("#faults button", { hasText: /^film.toml:24.*bad.ttf/ }).click();
  assert.match(await page.textContent("#findings"), /^errorfilm.toml:24/);
  const box = (selector) => page.locator(selector).boundingBox();
  await eventually(async () => {
    const [line, faults] = [await box("#source .faulty"), await box("#faults")];
    assert.ok(line.y + line.height <= faults.y);
  });
  await page.click("#faults summary");
  assert.ok((await box("#faults")).height < 40);
  assert.equal((await stateOf(page, "status")).faults.length, 1);
});
