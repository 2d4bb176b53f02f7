import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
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
