// Builds what the package ships besides its source: the WebAssembly module, and the types.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** @param {string} program @param {string[]} words */
function run(program, ...words) {
  execFileSync(program, words, { stdio: "inherit" });
}

const target = "wasm32-unknown-unknown";
run("cargo", "build", "--locked", "--release", "--target", target);
const built = path.join(process.env.CARGO_TARGET_DIR ?? "target", target, "release/shotlist_web.wasm");
run("cargo", "run", "--locked", "--quiet", "--package", "bind", "--", built, "wasm");

run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) fs.copyFileSync(`../${licence}`, `wasm/${licence}`);
