// Starts a studio on a film in a folder of its own, and opens it in Chromium, or with BROWSER=firefox, in Firefox.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** @param {string} variable It may name the program. @param {string[]} names */
function program(variable, names) {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    names.map((name) => path.join(folder, name)),
  );
  const found = process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to a browser`);
  return found;
}

export function launch() {
  // This channel drives a stock Firefox, through WebDriver BiDi.
  if (process.env.BROWSER === "firefox")
    return firefox.launch({ channel: "moz-firefox", executablePath: program("FIREFOX", ["firefox", "firefox-esr"]) });
  const executablePath = program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** `files` maps names to contents, and `copy` is a folder to start from. */
export async function start(browser, { files = {}, copy, args = [], hash = "", size = [1280, 720], prepare } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "shotlist-studio-"));
  const write = (name, contents) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  };
  if (copy) fs.cpSync(copy, folder, { recursive: true });
  for (const [name, contents] of Object.entries(files)) write(name, contents);

  const binary = process.env.SHOTLIST ?? path.join(ROOT, "target/debug/shotlist");
  const server = spawn(binary, ["studio", "film.toml", "--no-open", ...args], { cwd: folder });
  process.on("exit", () => server.kill());
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const ended = once(server, "close");
  const failed = ended.then(() => Promise.reject(new Error(`the studio did not start: ${log}`)));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);

  const page = await browser.newPage({ viewport: { width: size[0], height: size[1] } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => request.url().startsWith(address) || problems.push(`asked for ${request.url()}`));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()));
  if (process.env.SHOTLIST_LIVE_PAGE) {
    // The page's files as they are on disk, for working on them without building the binary again.
    await page.route(/\/\w{32}\/(?!api\/)[\w./]*$/, (route) => {
      const name = new URL(route.request().url()).pathname.slice(34) || "index.html";
      return route.fulfill({ path: path.join(ROOT, "crates/shotlist-studio/page", name) });
    });
  }
  await prepare?.(page);
  await page.goto(address + hash);

  return {
    page,
    address,
    folder,
    write,
    read: (name = "film.toml") => fs.readFileSync(path.join(folder, name), "utf8"),
    /** Stops everything, and fails if the page or the server went wrong meanwhile. */
    async stop() {
      await page.close();
      server.kill();
      await ended;
      fs.rmSync(folder, { recursive: true });
      if (log.includes("panicked")) problems.push(log);
      if (problems.length > 0) throw new Error(problems.join("\n"));
    },
  };
}

/** Waits until every part of the page shows the film as it is saved, at the playhead. */
export async function settled(page) {
  const state = await page.evaluateHandle(async () => (await import("./core/state.js")).state);
  await page.waitForFunction((state) => {
    const { frame, version } = document.getElementById("picture").dataset;
    const versions = [Number(version), state.version, state.seen, state.outline?.version, state.detail?.version];
    return (
      Number(frame) === state.frame &&
      versions.every((each) => each === state.saved) &&
      state.detail.index === state.shot
    );
  }, state);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
