// Installs what `npm pack` makes into a new project, as a user would, and serves that.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const WEB = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = path.join(WEB, "..");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export function run(cwd, program, ...words) {
  return execFileSync(program, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "pipe"] });
}

export function install() {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "shotlist-web-"));
  process.on("exit", () => fs.rmSync(project, { recursive: true }));
  const [{ filename }] = JSON.parse(run(WEB, "npm", "pack", "--json", "--pack-destination", project));
  const { version } = JSON.parse(fs.readFileSync(path.join(WEB, "node_modules/three/package.json")));
  fs.writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", "install", "--prefer-offline", "--no-audit", `./${filename}`, `three@${version}`);
  fs.cpSync(path.join(ROOT, "examples/parcel"), path.join(project, "parcel"), { recursive: true });
  return project;
}

/** Opens a page of a folder. `close` fails if the page has had an error, or has asked for anything from elsewhere. */
export async function open(folder, name, viewport = { width: 640, height: 360 }) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, decodeURIComponent(new URL(request.url, "http://localhost").pathname));
    fs.readFile(file, (error, bytes) =>
      response.writeHead(error ? 404 : 200, { "content-type": TYPES[path.extname(file)] ?? "" }).end(bytes),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${server.address().port}/`;
  const executablePath = process.env.CHROMIUM ?? run(folder, "sh", "-c", "command -v chromium").trim();
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--autoplay-policy=no-user-gesture-required",
    "--disable-quic",
  ];
  const browser = await chromium.launch({ executablePath, args });
  const [page, problems] = [await browser.newPage({ viewport, locale: "en" }), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on(
    "request",
    (request) => request.url().replace("blob:", "").startsWith(origin) || problems.push(`asked for ${request.url()}`),
  );
  await page.goto(origin + name);
  const close = async () => {
    await browser.close();
    if (problems.length > 0) throw new Error(problems.join("\n"));
  };
  return { page, close };
}
