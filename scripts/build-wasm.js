// Compiles the two wasm modules into www/wasm/, each as a JavaScript module that holds its bytes.
// So one loader serves Node, every bundler, file:// pages and servers with wrong MIME types.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { compress } from "lzma1";
import { root, run, say } from "./process.js";

const out = join(root, "www", "wasm");

/** @type {(name: string, bytes: Uint8Array) => string} */
const exported = (name, bytes) =>
  `/** @type {string} */\nexport const ${name} = "${Buffer.from(bytes).toString("base64")}";\n`;
/** @param {Uint8Array} bytes */
const pack = (bytes) => exported("packed", deflateSync(bytes, { level: 9, memLevel: 9 }));

/**
 * Writes a generated module, unless it was made from the same inputs by the same scripts.
 * @param {string} name
 * @param {string} input
 * @param {string} tool The script that does the work.
 * @param {() => Promise<string>} generate
 */
async function refresh(name, input, tool, generate) {
  const digest = createHash("sha256");
  for (const file of [input, join(root, "scripts/build-wasm.js"), join(root, "scripts", tool)])
    digest.update(readFileSync(file));
  const [path, stamp] = [join(out, name), `// Generated from ${digest.digest("hex")}\n`];
  if (!existsSync(path) || !readFileSync(path, "utf8").startsWith(stamp))
    writeFileSync(path, stamp + (await generate()));
}

export async function buildWasm() {
  mkdirSync(out, { recursive: true });
  say("compiling the simulation (about two minutes the first time)");
  // Panic messages would otherwise carry this machine's paths.
  const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}/registry/src=`;
  const config = `target.wasm32-unknown-unknown.rustflags=[${JSON.stringify(remap)}]`;
  run("cargo", [
    // Cargo links with LTO only when a crate has no `rlib`, which this one keeps for its tests.
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    "--locked",
    "-p",
    "flockwork-wasm",
    "--profile",
    "web",
    "--target",
    "wasm32-unknown-unknown",
    "--config",
    config,
  ]);
  const compiled = resolve(
    root,
    process.env.CARGO_TARGET_DIR ?? "target",
    "wasm32-unknown-unknown/web/flockwork_wasm.wasm",
  );

  await refresh("core.js", compiled, "shrink.js", async () => {
    const wasm = join(out, "bindings_bg.wasm");
    run("wasm-bindgen", [
      compiled,
      "--target",
      "web",
      "--out-dir",
      out,
      "--out-name",
      "bindings",
      "--omit-default-module-path",
      "--remove-producers-section",
    ]);
    say("shrinking the wasm module (under a minute)");
    writeFileSync(wasm, (await import("./shrink.js")).shrink(readFileSync(wasm)));
    const bindings = await import(pathToFileURL(join(out, "bindings.js")).href);
    bindings.initSync({ module: readFileSync(wasm) });
    return `${pack(readFileSync(wasm))}${exported("packedTightly", compress(readFileSync(wasm), 9))}export const sceneNames = ${JSON.stringify(bindings.scenes())};\n`;
  });

  const quickjs = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
  await refresh("quickjs.js", quickjs, "meter.js", async () => {
    say("preparing the sandbox (under a minute)");
    return pack((await import("./meter.js")).meter(readFileSync(quickjs)));
  });
}
