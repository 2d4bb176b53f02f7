// Bundles www/ into dist/: the ES modules, the one-file script and its sandbox, and the types.
import { appendFileSync, copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { buildCommandLine } from "./build-cli.js";
import { licenseNotices } from "./notices.js";
import { root, run } from "./process.js";
import { writeSceneType } from "./scene-type.js";

const dist = join(root, "dist");

/**
 * QuickJS's loader names its .wasm file by URL, which makes bundlers embed it. This plugin takes
 * the URL out. The file is never fetched, since the sandbox brings its own metered copy.
 * @type {import("vite").Plugin}
 */
export const noWasmUrl = {
  name: "no-wasm-url",
  enforce: "pre",
  transform(code, id) {
    if (!id.includes("emscripten-module")) return undefined;
    return code
      .replace(/new URL\("emscripten-module\.wasm",\s*import\.meta\.url\)/, '({href:""})')
      .replaceAll("import.meta.url", '""');
  },
};

/**
 * Has a classic script fetch the sandbox as flockwork-sandbox.js. Unlike an alias, a plugin leaves workers alone.
 * @type {import("vite").Plugin}
 */
export const sandboxByTag = {
  name: "sandbox-by-tag",
  enforce: "pre",
  resolveId(id) {
    if (id === "#sandbox-loader") return join(root, "www/api/loading/sandbox-by-tag.js");
    if (id === "#sandbox-script") return { id: "./flockwork-sandbox.js", external: true };
    return undefined;
  },
};

/**
 * Runs Vite in library mode, and adds what it makes to dist/.
 * @param {import("vite").LibraryOptions} lib
 * @param {import("vite").Plugin[]} plugins
 */
function bundle(lib, plugins) {
  return build({
    configFile: false,
    root,
    logLevel: "warn",
    publicDir: false,
    plugins: [noWasmUrl, ...plugins],
    build: {
      lib,
      outDir: dist,
      emptyOutDir: false,
      target: "es2022",
      rolldownOptions: { output: { chunkFileNames: "[name].js" } },
    },
  });
}

/** Builds what Node and bundlers import. The wasm bytes and the sandbox become chunks that load on demand. */
function bundleModules() {
  const entry = {
    index: "www/api/index.js",
    element: "www/element/index.js",
    "element-server": "www/element/server.js",
  };
  // The modules hold all the code that the classic scripts do, so their notices cover the whole package.
  const notices = licenseNotices({ writesFiles: true });
  return bundle({ entry, formats: ["es"], fileName: (_, name) => `${name}.js` }, [notices]);
}

/**
 * The JavaScript escape of one UTF-16 unit.
 * @param {string} character
 */
const unicodeEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * Builds one file for a plain script tag, with all that it imports inside.
 * @param {object} script
 * @param {string} script.entry
 * @param {string} script.fileName
 * @param {string} script.globalName The global that gets the entry's exports, if it has any.
 */
async function bundleClassicScript({ entry, fileName, globalName }) {
  await bundle({ entry, formats: ["iife"], name: globalName, fileName: () => fileName }, [
    sandboxByTag,
    licenseNotices(),
  ]);
  // A page may declare any charset, or none, so the script is made plain ASCII.
  const path = join(dist, fileName);
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, unicodeEscape));
}

export async function buildPackage() {
  rmSync(dist, { recursive: true, force: true });
  await bundleModules();
  await buildCommandLine();
  await bundleClassicScript({ entry: "www/element/script.js", fileName: "flockwork.js", globalName: "Flockwork" });
  await bundleClassicScript({
    entry: "www/sandbox/sandbox.js",
    fileName: "flockwork-sandbox.js",
    globalName: "flockworkSandbox",
  });
  // When the script is run as a module, its variable is not a global.
  appendFileSync(join(dist, "flockwork-sandbox.js"), "\nglobalThis.flockworkSandbox = flockworkSandbox;\n");
  copyFileSync(join(root, "scenes/scene.schema.json"), join(dist, "scene.schema.json"));
  copyFileSync(join(root, "www/element/custom-elements.json"), join(dist, "custom-elements.json"));
  await writeSceneType();
  run("tsc", ["-p", "tsconfig.types.json"]);
}
