// `npm run build`: the package in dist/ and, without `--package`, the static site in site/.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildWasm } from "./build-wasm.js";
import { fail, root, say } from "./process.js";
import { installPackages, installWasmTarget } from "./setup.js";

const BYTES_PER_KB = 1000;

/** What the one-file script is meant to weigh at most, gzipped. With formulas, plots, space and tables it misses that. */
const SCRIPT_BUDGET_KB = 450;
/** The build fails above this, which is a little over what it does weigh, so that it cannot grow unseen. */
const SCRIPT_CEILING_KB = 790;

/**
 * The gzipped size of a file in KB, or the sum over a folder.
 * @param {string} path
 * @returns {number}
 */
function gzippedKb(path) {
  if (!statSync(path).isDirectory()) return gzipSync(readFileSync(path)).length / BYTES_PER_KB;
  return readdirSync(path).reduce((sum, name) => sum + gzippedKb(join(path, name)), 0);
}

const includesSite = !process.argv.includes("--package");
installPackages();
installWasmTarget();
await buildWasm();

say("bundling (a few seconds)");
// These two import Vite, which may only just have been installed.
const { buildPackage } = await import("./build-package.js");
const { buildSite } = await import("./build-site.js");
await buildPackage();
if (includesSite) {
  await buildSite();
  say("taking the gallery's pictures (a few seconds)");
  // This imports the wasm module, which has only just been built.
  const { writeGalleryPictures } = await import("./pictures.js");
  await writeGalleryPictures(join(root, "site/gallery"));
}

for (const path of ["dist/flockwork.js", "dist/flockwork-sandbox.js", "dist", ...(includesSite ? ["site"] : [])]) {
  const size = gzippedKb(join(root, path)).toFixed(1);
  say(`${size.padStart(7)} KB gzipped  ${path}`);
}
const scriptKb = gzippedKb(join(root, "dist/flockwork.js"));
if (scriptKb > SCRIPT_BUDGET_KB) say(`dist/flockwork.js is over its budget of ${SCRIPT_BUDGET_KB} KB.`);
if (scriptKb > SCRIPT_CEILING_KB) fail(`dist/flockwork.js is over its ceiling of ${SCRIPT_CEILING_KB} KB.`);
