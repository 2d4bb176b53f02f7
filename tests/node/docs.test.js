import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { createWorld, parseScene, scenes } from "flockwork";
import { csv } from "../../www/playground/files/csv.js";
import { blocksOf, read } from "../support.js";

const root = new URL("../..", import.meta.url);
const pages = [
  "README.md",
  ...readdirSync(new URL("docs", root))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const schema = JSON.parse(read("dist/scene.schema.json"));
const squeezed = (code) => code.replace(/\s+/g, " ").trim();

for (const page of pages) {
  test(`the snippets and links of ${page} work`, async () => {
    // The JavaScript of a page is one program. Blocks with a title are run by other tests.
    const blocks = blocksOf(page);
    const program = blocks.filter(({ language, title }) => language === "js" && !title).map(({ code }) => code);
    execFileSync(process.execPath, ["--input-type=module"], { cwd: root, input: program.join("\n") });
    for (const { language, title, code } of blocks) {
      if (language === "json" && !title) (await createWorld(code)).step(10);
      if (language === "rust") assert.ok(squeezed(read(title)).includes(squeezed(code)), `not cut from ${title}`);
    }
    for (const [, target] of read(page).matchAll(/\]\(([\w./-]+)[#)]/g)) read(`${page.replace(/[^/]*$/, "")}${target}`);
  });
}

test("the docs have each rule with a figure, each setting, each command and each member of a world", async () => {
  for (const { properties } of schema.definitions.Rule.oneOf) {
    const { type, ...settings } = properties;
    for (const words of [`<!-- figure: ${type.const} -->`, ...Object.keys(settings).map((key) => `\`${key}\``)])
      assert.ok(read("docs/steering.md").includes(words), words);
  }
  for (const key of Object.keys({ ...schema.properties, ...schema.definitions.Prefab.properties }))
    assert.ok(read("docs/scenes.md").includes(`\`${key}\``), key);
  const world = await createWorld();
  for (const command of world.names().commands) assert.ok(read("docs/groups.md").includes(`\`${command}`), command);
  for (const member of Object.getOwnPropertyNames(Object.getPrototypeOf(world)).filter(
    (name) => !/^(_|constructor)/.test(name),
  )) {
    assert.match(read("docs/api.md"), new RegExp(`\`(await )?${member}[\`(]`));
  }
});

/** Checks that a scene opens, and runs for a while with nothing to say. */
async function assertRunsQuietly(scene, name) {
  const world = await createWorld(scene, { seed: 1 });
  world.step(300);
  world.measures();
  assert.deepEqual(world.messages(), [], name);
  world.free();
}

/** Lays `changes` over `base` key by key. A list is replaced whole. */
function overlaid(base, changes) {
  const isTable = (value) => value?.constructor === Object;
  if (!isTable(base) || !isTable(changes)) return changes;
  const changed = Object.entries(changes).map(([key, value]) => [key, overlaid(base[key], value)]);
  return { ...base, ...Object.fromEntries(changed) };
}

test("the scenes and figures of the pages on models run without messages", async () => {
  for (const page of ["README.md", "docs/own-model.md", "docs/models.md"]) {
    for (const { language, title, code } of blocksOf(page)) {
      if (language === "json") await assertRunsQuietly(title ? read(title) : code, title || code);
    }
  }
  await assertRunsQuietly(read("scenes/figures/formula.json"), "formula");
});

test("the tutorial's listings add up to each of its figures, and to its finished scene", () => {
  const modelOf = ({ version, seed, caption, legend, sliders, ...model }) => model;
  const listings = blocksOf("docs/own-model.md").filter(({ language }) => language === "json");
  const finished = listings.pop();
  let scene = {};
  for (const { title, code } of listings) {
    scene = overlaid(scene, JSON.parse(code));
    assert.deepEqual(modelOf(JSON.parse(read(title))), modelOf(scene), title);
    assert.ok(read("docs/own-model.md").includes(`<!-- figure: ${basename(title, ".json")} -->`), title);
  }
  assert.deepEqual(JSON.parse(finished.code), scene);
});

test("the reference on figures lists its own figure, and has each key and each silhouette", async () => {
  const [{ title, code }] = blocksOf("docs/figures.md");
  assert.deepEqual(JSON.parse(code), JSON.parse(read(title)));
  await assertRunsQuietly(code, title);
  const { definitions } = schema;
  const keys = ["Plot", "Highlight", "ColorBy", "PatchLayer"].flatMap((part) =>
    Object.keys(definitions[part].properties),
  );
  for (const word of [...keys, ...definitions.Silhouette.enum, ...definitions.Overlay.enum])
    assert.ok(read("docs/figures.md").includes(`\`${word}\``), word);
});

test("the reference on models has each function, each built-in name and each key", async () => {
  const reference = read("docs/models.md");
  const world = await createWorld({ dimensions: 3, prefabs: { probe: { update: [{ when: "true" }] } } });
  const { functions, names } = world._formulaWords("/prefabs/probe/update/0/when");
  assert.ok(functions.includes("laplacian") && functions.includes("cross") && names.includes("heading"));
  for (const name of functions) assert.ok(reference.includes(`\`${name}(`), name);
  const keys = ["Step", "Offspring", "Sense", "Patches"].flatMap((part) =>
    Object.keys(schema.definitions[part].properties),
  );
  const bareNames = names.filter((name) => !name.startsWith("other."));
  for (const word of [...bareNames, ...keys]) assert.ok(reference.includes(`\`${word}\``), word);
});

test("the schema accepts every built-in scene, as written and as filled in, and refuses a misspelt key", async () => {
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  for (const name of scenes) {
    for (const scene of [await parseScene(name), (await createWorld(name)).scene()])
      assert.ok(isValid(scene), `${name}: ${JSON.stringify(isValid.errors?.at(0))}`);
  }
  assert.equal(isValid({ prefabs: { a: { steering: { rules: [{ type: "cohesion", wieght: 1 }] } } } }), false);
});

test("in CSV a label that looks like a formula stays text, and a negative number a number", () => {
  assert.equal(csv([["=1+1", "@a", "-x", -2, 'a,"b"', undefined]]), `\ufeff'=1+1,'@a,'-x,-2,"a,""b""",\r\n`);
});
