// The folders of www/ are layers. Imports run one way between them, and no files import each other in a circle.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { parseSync, Visitor } from "vite";
import { read } from "../support.js";

/** The layers that each layer may import, besides itself. The build generates `wasm`. */
const LAYERS_BELOW = {
  playground: ["element", "tables", "api"],
  cli: ["tables", "api", "wasm"],
  tables: ["api"],
  element: ["render", "api"],
  render: [],
  sandbox: ["api", "wasm"],
  api: ["wasm"],
};

/** A JSDoc comment names a module in an `@import` tag, or in an `import()` type. */
const JSDOC_IMPORT = /(?:@import\b[^"']*|\bimport\(\s*)["']([^"']+)["']/g;
const { imports: packageImports = {} } = JSON.parse(read("package.json"));

/** The specifier in an `import()`. One that is computed could name anything, so it is refused. */
function specifierOf(node, file) {
  assert.equal(typeof node.value, "string", `${file} imports a path that is not a plain string`);
  return node.value;
}

/** Each module that a source text names, and whether it does so only for its types. */
function specifiersIn(file, source) {
  const { program, comments, errors } = parseSync(file, source);
  assert.deepEqual(errors, [], file);
  const found = [];
  const addSource = (node) => {
    if (node.source) found.push({ specifier: specifierOf(node.source, file), isTypeOnly: false });
  };
  const visitor = new Visitor({
    ImportDeclaration: addSource,
    ImportExpression: addSource,
    ExportAllDeclaration: addSource,
    ExportNamedDeclaration: addSource,
    // A worker's script is named as `new URL(path, import.meta.url)`.
    NewExpression({ callee, arguments: [path, base] }) {
      if (callee.name === "URL" && base?.object?.type === "MetaProperty") addSource({ source: path });
    },
  });
  visitor.visit(program);

  const jsdocs = comments.filter(({ type, value }) => type === "Block" && value.startsWith("*"));
  for (const { value } of jsdocs) {
    for (const [, specifier] of value.matchAll(JSDOC_IMPORT)) found.push({ specifier, isTypeOnly: true });
  }
  return found;
}

/** The paths in an entry of package.json's `imports`, under any condition. */
function pathsIn(entry) {
  return typeof entry === "string" ? [posix.normalize(entry)] : Object.values(entry ?? {}).flatMap(pathsIn);
}

/** The files of the project that a specifier can stand for. There are none for another package. */
function resolve(file, specifier) {
  if (specifier.startsWith("#")) return pathsIn(packageImports[specifier]);
  if (!specifier.startsWith(".")) return [];
  const [path] = specifier.split("?");
  return [posix.join(posix.dirname(file), path)];
}

/** Every import of a file in www/, given the source text of each file by its path. */
function importsOf(sources) {
  const imports = [];
  for (const [from, source] of Object.entries(sources)) {
    for (const { specifier, isTypeOnly } of specifiersIn(from, source)) {
      for (const to of resolve(from, specifier)) {
        if (to.startsWith("www/")) imports.push({ from, to, isTypeOnly });
      }
    }
  }
  return imports;
}

function layerOf(file) {
  return file.split("/")[1];
}

function isAllowed({ from, to, isTypeOnly }) {
  const fromLayer = layerOf(from);
  const toLayer = layerOf(to);
  if (fromLayer === toLayer || LAYERS_BELOW[fromLayer]?.includes(toLayer)) return true;
  // The renderer is handed a world. It names the API's types, and runs none of its modules.
  if (fromLayer === "render" && toLayer === "api") return isTypeOnly;
  // The sandbox is a plug-in, built on the API. The API's loaders fetch its entry on demand.
  return from.startsWith("www/api/loading/") && to === "www/sandbox/sandbox.js";
}

function upwardImports(sources) {
  const forbidden = importsOf(sources).filter((item) => !isAllowed(item));
  return forbidden.map(({ from, to }) => `${from} -> ${to}`);
}

/** The circles that a depth-first search meets. There is at least one whenever any exists. */
function importCircles(sources) {
  const imports = importsOf(sources);
  const finished = new Set();
  const circles = [];
  function visit(file, path) {
    if (path.includes(file)) {
      circles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
      return;
    }
    if (finished.has(file)) return;
    for (const { from, to } of imports) {
      if (from === file) visit(to, [...path, file]);
    }
    finished.add(file);
  }
  for (const file of Object.keys(sources)) visit(file, []);
  return circles;
}

function readSources() {
  const names = readdirSync(new URL("../../www", import.meta.url), { recursive: true });
  const files = names.map((name) => `www/${name.replaceAll("\\", "/")}`);
  const handWritten = files.filter((file) => file.endsWith(".js") && layerOf(file) !== "wasm");
  return Object.fromEntries(handWritten.map((file) => [file, read(file)]));
}

test("every file of www is in a layer, and every layer has files", () => {
  const layers = new Set(Object.keys(readSources()).map(layerOf));
  assert.deepEqual(layers, new Set(Object.keys(LAYERS_BELOW)));
});

test("no file of www imports from a layer above or beside its own", () => {
  assert.deepEqual(upwardImports(readSources()), []);
});

test("no files of www import each other in a circle", () => {
  assert.deepEqual(importCircles(readSources()), []);
});

test("an upward import is found however it is written", () => {
  const ways = [
    'import { a } from "../element/a.js";',
    'import "../element/a.js";',
    'import text from "../element/a.js?raw";',
    'export { a } from "../element/a.js";',
    'export * from "../element/a.js";',
    'const load = () => import("../element/a.js");',
    'new Worker(new URL("../element/a.js", import.meta.url));',
    '/** @import { A } from "../element/a.js" */',
    '/**\n * @import {\n *   A,\n * } from "../element/a.js"\n */',
    '/** @type {import("../element/a.js").A} */ let a;',
  ];
  for (const source of ways) {
    assert.deepEqual(upwardImports({ "www/api/b.js": source }), ["www/api/b.js -> www/element/a.js"], source);
  }
  assert.throws(() => upwardImports({ "www/api/b.js": "import(path);" }), /not a plain string/);
});

test("the renderer may name the API's types but not run it, and only a loader may fetch the sandbox", () => {
  const sources = {
    "www/render/types.js": '/** @import { World } from "../api/world.js" */',
    "www/render/code.js": 'import "../api/world.js";',
    "www/api/loading/loader.js": 'import("../../sandbox/sandbox.js");',
    "www/api/world.js": 'import("../sandbox/sandbox.js");',
  };
  assert.deepEqual(upwardImports(sources), [
    "www/render/code.js -> www/api/world.js",
    "www/api/world.js -> www/sandbox/sandbox.js",
  ]);
});

test("a circle is found even if only a type closes it, and two ways to one file are no circle", () => {
  const sources = {
    "www/api/a.js": 'import "./b.js"; import "./c.js";',
    "www/api/b.js": 'import("./c.js");',
    "www/api/c.js": "",
  };
  assert.deepEqual(importCircles(sources), []);
  sources["www/api/c.js"] = '/** @import { A } from "./a.js" */';
  assert.deepEqual(importCircles(sources), ["www/api/a.js -> www/api/b.js -> www/api/c.js -> www/api/a.js"]);
});
