// Builds small apps on the package with Vite, and watches what a browser fetches from them.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { root } from "../../scripts/process.js";
import { assertBirdsMove, serve, visit } from "./harness.js";

/** The most that a page with no figure may load, gzipped. */
const NO_FIGURE_BUDGET_BYTES = 40_000;

const WASM_CHUNK = /\/core-[\w-]+\.js/;

const scratch = mkdtempSync(join(tmpdir(), "flockwork-bundler-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
for (const name of ["package.json", "dist"]) {
  cpSync(join(root, name), join(scratch, "node_modules/flockwork", name), { recursive: true });
}

// The app holds on to the whole API, so that none of it is shaken out, and keeps legal comments,
// as webpack and esbuild do by default. Both make it as large as such an app can be.
const app = 'import "flockwork/element"; import * as api from "flockwork"; globalThis.api = api;';
writeFileSync(join(scratch, "index.html"), `<!doctype html><body><script type="module">${app}</script></body>`);
await build({
  configFile: false,
  root: scratch,
  base: "./",
  logLevel: "error",
  build: { rolldownOptions: { output: { comments: { legal: true } } } },
});
const url = await serve(join(scratch, "dist"));

const addFigure = (page) => page.evaluate(() => document.body.append(document.createElement("flock-work")));

test("a page with no figure loads under 40 KB, and fetches the wasm when it gets one", async (t) => {
  const page = await visit(t, "about:blank");
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto(url, { waitUntil: "networkidle" });
  assert.ok(await page.evaluate(() => customElements.get("flock-work") && api.scenes.includes("three-flocks")));
  const bodies = await Promise.all(responses.filter((it) => it.status() === 200).map((it) => it.body()));
  const loadedBytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${loadedBytes} bytes gzipped`);
  assert.ok(loadedBytes < NO_FIGURE_BUDGET_BYTES, `${loadedBytes} bytes`);

  await addFigure(page);
  await assertBirdsMove(page);
  assert.equal(responses.filter((response) => WASM_CHUNK.test(response.url())).length, 1);
});

/** Whether the browser fetches a module again after a failure, as HTML asks. Older browsers do not. */
async function retriesImports(page) {
  let requests = 0;
  await page.route("**/missing.js", (route) => {
    requests++;
    return route.abort();
  });
  const importMissing = () => page.evaluate('import("./missing.js").catch(() => {})');
  await importMissing();
  await importMissing();
  return requests === 2;
}

for (const [fault, answer] of [
  ["a lost connection", (route) => route.abort()],
  ["a server's error", (route) => route.fulfill({ status: 503 })],
]) {
  test(`after ${fault} the wasm fails with load-failed, and the next try fetches it`, async (t) => {
    const page = await visit(t, url, { allow: /Failed to load resource/ });
    await page.route(WASM_CHUNK, answer);
    assert.equal(await page.evaluate(() => api.createWorld().catch((error) => error.code)), "load-failed");
    await addFigure(page);
    assert.match(await page.getByRole("alert").textContent(), /WebAssembly could not be loaded/);

    if (!(await retriesImports(page))) return t.skip("This browser remembers a failed import until a reload.");
    await page.unroute(WASM_CHUNK);
    await page.evaluate(async () => void (await document.querySelector("flock-work").reset()));
    await assertBirdsMove(page);
  });
}

test("if the renderer cannot be fetched, the element says so", async (t) => {
  const page = await visit(t, url, { allow: /Failed to load resource/ });
  await page.route(/\/renderer-[\w-]+\.js/, (route) => route.abort());
  await addFigure(page);
  assert.match(await page.getByRole("alert").textContent(), /renderer could not be loaded/);
});

test("the licence notices come through a bundler that keeps legal comments", () => {
  const assets = join(scratch, "dist/assets");
  const code = readdirSync(assets).map((name) => readFileSync(join(assets, name), "utf8"));
  for (const holder of ["Flockwork (MIT)", "Google LLC", "The Rust Project Developers", "Fabrice Bellard"]) {
    assert.ok(code.join("").includes(holder), holder);
  }
});
