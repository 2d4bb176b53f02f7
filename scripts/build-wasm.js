// Compiles the two wasm modules into www/wasm/, each as a JavaScript module that holds its bytes.
// That way one loader serves Node, every bundler, file:// pages and servers with wrong MIME types.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bindgenVersion, externalCrates, sysroot, targetFolder, WASM_CRATE, WASM_TARGET } from "./cargo.js";
import { cache, fail, root, run, runInBackground, say } from "./process.js";

const outFolder = join(root, "www/wasm");
const generatorFolder = join(root, "tools/bindgen");
const generatorManifest = join(generatorFolder, "Cargo.toml");
/** Binaryen rewrites both modules, and this file has its version. */
const binaryenManifest = join(root, "node_modules/binaryen/package.json");

/** The arguments with which Cargo builds or runs the generator of the bindings. */
const GENERATOR_ARGS = [
  "--quiet",
  "--locked",
  `--manifest-path=${generatorManifest}`,
  `--target-dir=${join(cache, "bindgen")}`,
];

/**
 * The largest function that LLVM inlines for a mere `#[inline]`, in its own units of cost. Its default
 * of 325 holds even in a build for size, and copies much of the standard library and of serde into
 * cold code. This is what any other function gets there. Hot code asks for `#[inline(always)]`.
 */
const INLINE_HINT_THRESHOLD = 50;

/** More take longer, and save less than a kilobyte. */
const ZOPFLI_ITERATIONS = 5;

const WASM_OPT_ARGS = [
  // Merging every function into its one caller would hurt the engine's register allocation.
  "--one-caller-inline-max-function-size=200",
  // Rust puts its stack first, so the lowest kilobyte is reached only just before that overflows. Knowing
  // this, Binaryen folds the small offsets of loads and stores into their instructions.
  "--low-memory-unused",
  "-Oz",
  // Copies of one generic function compress best side by side.
  "--reorder-functions-by-name",
];

/**
 * The text of a JavaScript module that exports these bytes as base64, for `unpack` in www/api/packing.js.
 * @param {Uint8Array} bytes
 */
async function packedModule(bytes) {
  // Zopfli writes what any inflater reads, about 4% smaller than zlib does. It may only just have been installed.
  const { default: zopfli } = await import("@gfx/zopfli");
  const deflated = Buffer.from(await zopfli.zlibAsync(bytes, { numiterations: ZOPFLI_ITERATIONS }));
  return `/** @type {string} */\nexport const packed = "${deflated.toString("base64")}";\n`;
}

/**
 * Writes a generated module, unless its first line shows that this script made it from the same inputs.
 * @param {string} name
 * @param {string[]} inputs The paths of the files that it is made from.
 * @param {() => Promise<string>} generate
 */
async function refresh(name, inputs, generate) {
  const digest = createHash("sha256");
  for (const input of [fileURLToPath(import.meta.url), binaryenManifest, ...inputs]) digest.update(readFileSync(input));
  const stamp = `// Generated from ${digest.digest("hex")}\n`;
  const path = join(outFolder, name);
  if (existsSync(path) && readFileSync(path, "utf8").startsWith(stamp)) return;
  writeFileSync(path, stamp + (await generate()));
}

/** Compiles the generator of the bindings into the cache. */
function compileGenerator() {
  const requirement = `wasm-bindgen-cli-support = "=${bindgenVersion()}"`;
  if (!readFileSync(generatorManifest, "utf8").includes(requirement)) {
    fail(
      `the generator of the bindings must be of the same version as wasm-bindgen. Put ${requirement} in ` +
        'tools/bindgen/Cargo.toml, and run "cargo update" in that folder.',
    );
  }
  return runInBackground("cargo", ["build", ...GENERATOR_ARGS]);
}

/** Compiles the simulation into Cargo's target folder. */
function compileSimulation() {
  // A panic's message names its source file. These flags cut this machine's folders off such names.
  const crateFolders = externalCrates().map((crate) => dirname(crate.manifest_path));
  const machineFolders = new Set([sysroot(), ...crateFolders.map(dirname)]);
  const remappings = [...machineFolders].map((folder) => `--remap-path-prefix=${folder}=`);
  const rustflags = [...remappings, `-Cllvm-args=-inlinehint-threshold=${INLINE_HINT_THRESHOLD}`];
  return runInBackground("cargo", [
    // Cargo links with LTO only when a crate has no `rlib`, which this one keeps for its tests.
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    "--locked",
    `--package=${WASM_CRATE}`,
    "--profile=web",
    `--target=${WASM_TARGET}`,
    `--config=target.${WASM_TARGET}.rustflags=${JSON.stringify(rustflags)}`,
    // A trap leaves the stack pointer where it was, and www/api/memory/arena.js puts it back.
    "--",
    "-Clink-arg=--export=__stack_pointer",
  ]);
}

/** Writes the simulation's bindings, its optimised bytes and the names of its scenes. */
function packSimulation() {
  const compiled = join(targetFolder(), WASM_TARGET, "web/flockwork_wasm.wasm");
  return refresh("core.js", [compiled, join(generatorFolder, "src/main.rs")], async () => {
    say("optimising the wasm module (under a minute)");
    run("cargo", ["run", ...GENERATOR_ARGS, "--", compiled, outFolder]);
    const modulePath = join(outFolder, "bindings_bg.wasm");
    run("wasm-opt", [modulePath, "--output", modulePath, ...WASM_OPT_ARGS]);
    const bytes = readFileSync(modulePath);

    // The names have a file of their own, so that a page can list them without loading the bytes.
    const bindings = await import(pathToFileURL(join(outFolder, "bindings.js")).href);
    bindings.initSync({ module: bytes });
    const names = `export const sceneNames = ${JSON.stringify(bindings.scenes())};\n`;
    writeFileSync(join(outFolder, "scene-names.js"), names);
    return packedModule(bytes);
  });
}

/** Writes the bytes of QuickJS, with a meter on its work. */
function packSandbox() {
  const quickjs = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
  const scripts = ["meter.js", "heap-counter.js"].map((name) => join(root, "scripts", name));
  return refresh("quickjs.js", [quickjs, ...scripts], async () => {
    say("preparing the sandbox (under a minute)");
    // Binaryen is slow to load, so it is imported only when there is work for it.
    const { meter } = await import("./meter.js");
    return packedModule(meter(readFileSync(quickjs)));
  });
}

export async function buildWasm() {
  mkdirSync(outFolder, { recursive: true });
  say("compiling the simulation (about two minutes the first time)");
  // The last part of the simulation's build keeps only one core busy, so the other jobs run beside it.
  await Promise.all([compileGenerator(), compileSimulation(), packSandbox()]);
  await packSimulation();
}
