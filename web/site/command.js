#!/usr/bin/env node
// `shotlist-site FILM -o FOLDER` writes a static site that plays a film, and loads nothing from elsewhere.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { loadFilm } from "../src/index.js";

const USAGE = `Usage: shotlist-site FILM -o FOLDER

FILM is a film's .toml file, a folder that holds film.toml, or a cooked film. Cooking needs the shotlist command, on the
PATH or named by SHOTLIST. FOLDER must be new, empty, or one that this command wrote.`;
const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
/** This file marks a folder as one that may be replaced. It lists what was written. */
const LIST = "written-by-shotlist.txt";
const ADDONS = [
  "loaders/GLTFLoader.js",
  "loaders/DRACOLoader.js",
  "loaders/KTX2Loader.js",
  "libs/meshopt_decoder.module.js",
  "utils/SkeletonUtils.js",
];

/** Each file of the site by its path there, with the file that it is a copy of or with its contents. @typedef {Map<string, { from: string } | { text: string }>} Site */

/** The cooked film. @param {string} film @param {string} scratch */
function cook(film, scratch) {
  if (/\.shotlist$/i.test(film)) return film;
  const cooked = path.join(scratch, "film.shotlist");
  const { error, status } = spawnSync(process.env.SHOTLIST ?? "shotlist", ["cook", "-o", cooked, "--", film], {
    stdio: "inherit",
  });
  if (error) throw new Error(`cannot run the shotlist command (${error.message}); install it, or give a cooked film`);
  if (status !== 0) throw new Error(`${film} could not be cooked`);
  return cooked;
}

/** The buffers and pictures that a glTF model keeps in other files. @param {string} file */
function partsOf(file) {
  const bytes = fs.readFileSync(file);
  const json = bytes.toString("latin1", 0, 4) === "glTF" ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes;
  const { buffers = [], images = [] } = JSON.parse(new TextDecoder().decode(json));
  return [...buffers, ...images].flatMap(({ uri }) =>
    uri && !uri.startsWith("data:") ? [decodeURIComponent(uri)] : [],
  );
}

/** Adds a film and its files, and gives its path in the site. @param {Site} site @param {string} cooked @param {string} folder */
async function addFilm(site, cooked, folder) {
  const files = [];
  for (const { kind, path: file } of (await loadFilm(pathToFileURL(cooked))).files) {
    if (path.isAbsolute(file)) throw new Error(`${file}: a site cannot hold this; name it from the film's own folder`);
    if (kind === "model" && !/\.(glb|gltf|vrm)$/i.test(file))
      throw new Error(`${file}: on the web, a model must be glTF or VRM`);
    const parts =
      kind === "model" ? partsOf(path.join(folder, file)).map((part) => path.posix.join(file, "..", part)) : [];
    files.push(file, ...parts.filter((part) => fs.existsSync(path.join(folder, part))));
  }
  // The film goes as deep as its files climb, so that they all stay inside the site.
  const climb = Math.max(0, ...files.map((file) => file.split("/").filter((part) => part === "..").length));
  const home = ["film", ...Array(climb).fill("in")].join("/");
  for (const file of files) site.set(path.posix.join(home, file), { from: path.join(folder, file) });
  site.set(`${home}/film.shotlist`, { from: cooked });
  return `${home}/film.shotlist`;
}

/** Adds a module, and those that it imports by path. @param {Site} site @param {string} name @param {string} from */
function addModule(site, name, from) {
  if (site.has(name)) return;
  site.set(name, { from });
  for (const [, other] of fs
    .readFileSync(from, "utf8")
    .matchAll(/^(?:import|export|\})[^\n;]* from ["'](\.[^"']+)["']/gm)) {
    addModule(site, path.posix.join(name, "..", other), path.join(from, "..", other));
  }
}

/** @param {Site} site @param {string} film */
function addPlayer(site, film) {
  const three = fileURLToPath(new URL("..", import.meta.resolve("three")));
  addModule(site, "three/three.module.js", path.join(three, "build/three.module.js"));
  for (const addon of ADDONS) addModule(site, `three/addons/${addon}`, path.join(three, "examples/jsm", addon));
  for (const decoder of [
    "draco/gltf/draco_decoder.wasm",
    "draco/gltf/draco_wasm_wrapper.js",
    "basis/basis_transcoder.js",
    "basis/basis_transcoder.wasm",
  ]) {
    site.set(`three/addons/libs/${decoder}`, { from: path.join(three, "examples/jsm/libs", decoder) });
  }
  site.set("three/LICENSE", { from: path.join(three, "LICENSE") });
  addModule(site, "shotlist/site/player.js", path.join(PACKAGE, "site/player.js"));
  for (const file of ["site/player.css", "wasm/runtime_bg.wasm", "wasm/LICENSE-MIT"])
    site.set(`shotlist/${file}`, { from: path.join(PACKAGE, file) });
  site.set("index.html", {
    text: fs.readFileSync(path.join(PACKAGE, "site/index.html"), "utf8").replace("FILM", film),
  });
}

/** @param {Site} site @param {string} folder */
function write(site, folder) {
  const list = path.join(folder, LIST);
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0 && !fs.existsSync(list)) {
    throw new Error(`${folder} holds files that this command did not write; choose another folder`);
  }
  for (const file of site.values()) if ("from" in file) fs.accessSync(file.from);
  // What an earlier film left must not be sent along with this one.
  const earlier = fs.existsSync(list) ? fs.readFileSync(list, "utf8").split("\n") : [];
  for (const name of earlier.filter(
    (name) => name.startsWith("film/") && !name.split(/[/\\]/).includes("..") && !site.has(name),
  )) {
    fs.rmSync(path.join(folder, name), { force: true });
  }
  for (const [name, file] of new Map([[LIST, { text: [...site.keys()].join("\n") }], ...site])) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), "from" in file ? fs.readFileSync(file.from) : file.text);
  }
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "shotlist-site-"));
try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { output: { type: "string", short: "o" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(USAGE);
  } else if (positionals.length !== 1 || !values.output) {
    throw new Error(`name one film, and a folder with -o\n\n${USAGE}`);
  } else {
    const [[film], site] = [positionals, new Map()];
    const folder = fs.statSync(film).isDirectory() ? film : path.dirname(film);
    addPlayer(site, await addFilm(site, cook(film, scratch), folder));
    write(site, values.output);
    console.error(
      `wrote ${values.output}. Put it on any web server; a browser will not play it straight from the disk.`,
    );
  }
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
} finally {
  fs.rmSync(scratch, { recursive: true });
}
