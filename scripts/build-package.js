// Bundles www/ into dist/: the ES modules, the one-file script and its sandbox, and the types.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { root, run } from "./process.js";

const dist = join(root, "dist");

/**
 * @param {import("vite").LibraryOptions} lib
 * @param {import("vite").InlineConfig} [more]
 */
function bundle(lib, more = {}) {
  const output = { chunkFileNames: "[name].js" };
  const settings = { lib, outDir: dist, emptyOutDir: false, target: "es2022", rolldownOptions: { output } };
  return build({
    configFile: false,
    root,
    logLevel: "warn",
    publicDir: false,
    plugins: [noWasmUrl],
    build: settings,
    ...more,
  });
}

/**
 * QuickJS's loader names its .wasm file by URL, which makes bundlers embed it. It is never
 * fetched here, since the sandbox brings its own metered copy.
 * @type {import("vite").Plugin}
 */
export const noWasmUrl = {
  name: "no-wasm-url",
  enforce: "pre",
  transform: (code, id) =>
    id.includes("emscripten-module")
      ? code
          .replace(/new URL\("emscripten-module\.wasm",\s*import\.meta\.url\)/, '({href:""})')
          .replaceAll("import.meta.url", '""')
      : undefined,
};

export async function buildPackage() {
  rmSync(dist, { recursive: true, force: true });
  const entry = {
    index: "www/api/index.js",
    element: "www/element/index.js",
    "element-server": "www/element/server.js",
  };
  await bundle({ entry, formats: ["es"], fileName: (_, name) => `${name}.js` });
  const byTag = {
    resolve: {
      alias: {
        "#sandbox-loader": join(root, "www/api/loading/sandbox-by-tag.js"),
      },
    },
  };
  await bundle({ entry: "www/element/script.js", formats: ["iife"], name: "_", fileName: () => "flockwork.js" }, byTag);
  await bundle({
    entry: "www/sandbox/sandbox.js",
    formats: ["iife"],
    name: "flockworkSandbox",
    fileName: () => "flockwork-sandbox.js",
  });
  // A page may declare any charset, or none, so the classic scripts are plain ASCII.
  for (const path of ["flockwork.js", "flockwork-sandbox.js"].map((name) => join(dist, name))) {
    const escaped = (/** @type {string} */ char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
    writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
  }
  copyFileSync(join(root, "scenes/scene.schema.json"), join(dist, "scene.schema.json"));
  copyFileSync(join(root, "www/element/custom-elements.json"), join(dist, "custom-elements.json"));
  run("tsc", ["-p", "tsconfig.types.json"]);
}
