// `npm run build`: the package in dist/ and, without `--package`, the static site in site/.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fail, root, say } from "./process.js";
import { installPackages, installWasmTools } from "./setup.js";

/** The most that the one-file script may weigh, gzipped. */
const BUDGET = 250_000;

/**
 * The gzipped size of a file, or the sum over a folder.
 * @param {string} path
 * @returns {number}
 */
function weigh(path) {
  if (!statSync(path).isDirectory()) return gzipSync(readFileSync(path)).length;
  return readdirSync(path).reduce((sum, name) => sum + weigh(join(path, name)), 0);
}

const hasSite = !process.argv.includes("--package");
installPackages();
installWasmTools();
// These import packages, which may only just have been installed.
await (await import("./build-wasm.js")).buildWasm();
say("bundling (a few seconds)");
await (await import("./build-package.js")).buildPackage();
if (hasSite) await (await import("./build-site.js")).buildSite();
for (const path of ["dist/flockwork.js", "dist/flockwork-sandbox.js", "dist", ...(hasSite ? ["site"] : [])]) {
  say(`${(weigh(join(root, path)) / 1000).toFixed(1).padStart(7)} KB gzipped  ${path}`);
}
if (weigh(join(root, "dist/flockwork.js")) > BUDGET)
  fail(`dist/flockwork.js is over its budget of ${BUDGET / 1000} KB.`);
