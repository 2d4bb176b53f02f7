// What the built files must hold besides code, and what they must not.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { externalCrates, sysroot, targetFolder } from "../../scripts/cargo.js";
import { root } from "../../scripts/process.js";
import { packed } from "../../www/wasm/core.js";
import { read } from "../support.js";

const wasmText = inflateSync(Buffer.from(packed, "base64")).toString("latin1");

/** Words from each licence, which only its real text has. */
const OWN = read("LICENSE").trim();
const UPLOT = /uplot \S+ \(MIT\)[\s\S]*Leon Sorokin/;
const LIT = /lit-html \S+ \(BSD-3-Clause\)[\s\S]*Google LLC[\s\S]*Redistributions in binary form must reproduce/;
const RUST = /The Rust standard library[\s\S]*Copyright \(c\) The Rust Project Developers/;
const WASM_BINDGEN = /^wasm-bindgen \d[\s\S]*Copyright \(c\) 2014 Alex Crichton/m;
const QUICKJS = /Copyright \(c\) \S+ Fabrice Bellard/;
const CSV_STRINGIFY = /csv-stringify \S+ \(MIT\)[\s\S]*Adaltas/;
const COMMANDER = /commander \S+ \(MIT\)[\s\S]*TJ Holowaychuk/;
const CLI_PROGRESS = /cli-progress \S+ \(MIT\)[\s\S]*Andi Dittrich/;
const WORKERPOOL = /workerpool \S+ \(Apache-2.0\)[\s\S]*Apache License/;

/** The comment that a script starts with. */
const headerOf = (path) => read(path).match(/^(?:#!.*\n)?\/\*! @license\n([\s\S]*?)\*\//)?.[1] ?? "";

test("each script starts with the notices of the code in it", () => {
  // The bundler chooses which module holds Lit, which is known by the mark that it writes into templates.
  const litModule = readdirSync(new URL("../../dist", import.meta.url))
    .filter((name) => name.endsWith(".js") && name !== "flockwork.js")
    .find((name) => read(`dist/${name}`).includes("$lit$"));
  const expected = {
    "dist/flockwork.js": [LIT, UPLOT, RUST, WASM_BINDGEN],
    "dist/flockwork-sandbox.js": [QUICKJS],
    "dist/element.js": [],
    [`dist/${litModule}`]: [LIT],
    "dist/chart.js": [UPLOT],
    "dist/core.js": [RUST, WASM_BINDGEN],
    "dist/sandbox.js": [QUICKJS],
    "dist/tables.js": [CSV_STRINGIFY],
    "dist/cli/flockwork.js": [CSV_STRINGIFY, COMMANDER, CLI_PROGRESS],
  };
  for (const [path, notices] of Object.entries(expected)) {
    const header = headerOf(path);
    assert.ok(header.includes(OWN), `${path} lacks Flockwork's own licence`);
    for (const notice of notices) assert.ok(notice.test(header), `${path} lacks ${notice}`);
  }
});

test("every crate that the wasm module names in a panic has a notice", () => {
  // The module itself is the witness here, and not Cargo's list, from which the notices are made.
  const named = externalCrates().filter(({ name, version }) => wasmText.includes(`${name}-${version}`));
  assert.ok(named.length > 0);
  const header = headerOf("dist/flockwork.js");
  for (const { name, version } of named) assert.ok(header.includes(`${name} ${version} (`), name);
});

test("the package and the site each have a file of all their notices", () => {
  const expected = {
    dist: [LIT, RUST, WASM_BINDGEN, QUICKJS, CSV_STRINGIFY, COMMANDER, CLI_PROGRESS, WORKERPOOL],
    site: [LIT, RUST, WASM_BINDGEN, QUICKJS, /^@codemirror\/view /m, /Marijn Haverbeke/, /^uplot /m, /Leon Sorokin/],
  };
  for (const [folder, notices] of Object.entries(expected)) {
    const text = read(`${folder}/THIRD-PARTY-NOTICES.txt`);
    for (const notice of notices) assert.ok(notice.test(text), `${folder} lacks ${notice}`);
    assert.ok(read(`${folder}/THIRD-PARTY-NOTICES-rust-std.html`).includes("dlmalloc"));
  }
});

test("the package has no dependencies, and its command line has no copy of the wasm bytes or the sandbox", () => {
  const { dependencies, peerDependencies, optionalDependencies } = JSON.parse(read("package.json"));
  assert.deepEqual({ ...dependencies, ...peerDependencies, ...optionalDependencies }, {});
  const scripts = readdirSync(new URL("../../dist/cli", import.meta.url)).map((name) => read(`dist/cli/${name}`));
  assert.ok(read("dist/core.js").includes(packed.slice(0, 100)));
  assert.ok(!scripts.some((script) => script.includes(packed.slice(0, 100)) || QUICKJS.test(script)));
  assert.ok(scripts.some((script) => WORKERPOOL.test(script)));
});

test("the libraries for tables and the command line are in no script that a page with a figure can load", () => {
  const names = readdirSync(new URL("../../dist", import.meta.url)).filter((name) => name.endsWith(".js"));
  for (const name of names.filter((other) => other !== "tables.js")) {
    const script = read(`dist/${name}`);
    assert.doesNotMatch(script, /csv-stringify|commander|cli-progress|workerpool|\.\/tables\.js/, name);
  }
});

test("every crate that can be published carries the licence", () => {
  for (const crate of readdirSync(new URL("../../crates", import.meta.url))) {
    if (read(`crates/${crate}/Cargo.toml`).includes("publish = false")) continue;
    assert.equal(read(`crates/${crate}/LICENSE`), read("LICENSE"), crate);
  }
});

test("the wasm module keeps the messages and places of its panics", () => {
  assert.ok(wasmText.includes("index out of bounds"));
  assert.ok(/crates.flockwork.src.[\w/\\]+\.rs/.test(wasmText));
});

test("the wasm module holds no path of the machine that built it", () => {
  for (const path of [root, targetFolder(), sysroot(), `${homedir()}/`, "registry/src", "registry\\src"]) {
    assert.ok(!wasmText.includes(path), path);
  }
});
