// The real compiler checks small programs against the package's published types.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createWorld, parseScene, scenes } from "flockwork";
import { root } from "../../scripts/process.js";
import { read } from "../support.js";

const IMPORTS = 'import { createWorld, parseScene, type Scene, type SceneDefinition, sweep } from "flockwork";';

/** Compiles programs by their names, in a project outside the checkout. It gives each one's errors. */
function errorsOf(programs) {
  const project = mkdtempSync(join(tmpdir(), "flockwork-types-"));
  try {
    for (const name of ["package.json", "dist/types"]) {
      cpSync(join(root, name), join(project, "node_modules/flockwork", name), { recursive: true });
    }
    for (const [name, code] of Object.entries(programs)) {
      writeFileSync(join(project, `${name}.mts`), `${IMPORTS}\n${code}`);
    }
    const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    const compiler = join(root, "node_modules/typescript/bin/tsc");
    const { stdout, stderr } = spawnSync(process.execPath, [compiler], { cwd: project, encoding: "utf8" });
    assert.equal(stderr, "");
    const errors = {};
    // An error starts with the name of its file, and its further lines are indented.
    for (const error of stdout.split(/^(?=\S)/m).filter(Boolean)) {
      const [name] = error.split(".mts(");
      errors[name] = (errors[name] ?? "") + error;
    }
    return errors;
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

const defining = (scene) => `const scene: SceneDefinition = ${JSON.stringify(scene)};`;
const withRule = (rule) => ({ prefabs: { starling: { steering: { rules: [rule] } } } });

test("every built-in scene and every figure is a SceneDefinition, and so is what a world writes of itself", async () => {
  const programs = {};
  for (const name of scenes) programs[name] = defining(await parseScene(name));
  for (const file of readdirSync(join(root, "scenes/figures"))) {
    programs[`figure-${file}`] = defining(await parseScene(read(`scenes/figures/${file}`)));
  }
  const world = await createWorld("deer", { seed: 1 });
  programs.saved = defining(world.scene({ agents: "placed" }));
  programs.formulaWeight = defining(withRule({ type: "flee", weight: "2 * fear", target: { group: "wolves" } }));
  programs.treeAsMind = defining({ spawn: [{ prefab: "deer", mind: "critter" }] });
  assert.deepEqual(errorsOf(programs), {});
});

test("a misspelt rule, key or choice is a type error that quotes it", () => {
  const mistakes = {
    alinement: withRule({ type: "alinement" }),
    weigth: withRule({ type: "alignment", weigth: 2 }),
    smoothTime: withRule({ type: "alignment", smoothTime: 2 }),
    spawns: { spawns: [] },
    cuont: { spawn: [{ prefab: "bird", cuont: 3 }] },
    warp: { bounds: { type: "warp" } },
  };
  const errors = errorsOf(Object.fromEntries(Object.entries(mistakes).map(([word, scene]) => [word, defining(scene)])));
  for (const word of Object.keys(mistakes)) assert.match(errors[word] ?? "", new RegExp(`error TS.*${word}`, "s"));
});

test("the calls take a SceneDefinition, and still take any object", () => {
  const program = `${defining(withRule({ type: "alignment" }))}
    const loose = { bounds: { type: String("wrap"), min: [0, 0].map(Number) } };
    const parsed: Scene = await parseScene("vicsek");
    parsed.prefabs.particle.steering.noise = 1;
    for (const given of [scene, loose, parsed]) await createWorld(given);
    const [byValue] = await sweep(loose, { pointer: "/dt", values: [1] });
    const [byGrid] = await sweep(scene, { grid: { "/dt": [1] } });
    const numbers: number[] = [byValue.value, byValue.spread.count, byGrid.settings["/dt"], byGrid.runs[0].seed];`;
  assert.deepEqual(errorsOf({ program }), {});
});

test("the element's events have their details, and a listener that casts still compiles", () => {
  const start = `import type { FlockworkError } from "flockwork";
    import { type DrawDetail, FlockWork } from "flockwork/element";
    const figure = document.createElement("flock-work");`;
  const typed = `${start}
    figure.addEventListener("draw", (event) => event.detail satisfies DrawDetail);
    figure.addEventListener("error", (event) => event.detail.code, { once: true });
    figure.addEventListener("select", (event) => event.detail?.id.toFixed());
    figure.addEventListener("click", (event) => event.clientX);
    figure.removeEventListener("draw", (event: CustomEvent<DrawDetail>) => event.detail);`;
  const casting = `${start}
    figure.addEventListener("draw", (event) => (event as CustomEvent<DrawDetail>).detail);
    figure.addEventListener("draw", (event: Event) => (event as CustomEvent).detail);
    figure.addEventListener("draw", ((event: CustomEvent) => event.detail) as EventListener);
    figure.addEventListener("error", (event) => (event as unknown as CustomEvent<FlockworkError>).detail);
    figure.addEventListener("error", (event: ErrorEvent) => event.type);
    figure.addEventListener("mine", { handleEvent() {} });
    const element: HTMLElement = figure;
    class Mine extends FlockWork {}`;
  const wrong = `${start} figure.addEventListener("error", (event) => event.detail.cdoe);`;
  const { wrong: wrongError, ...others } = errorsOf({ typed, casting, wrong });
  assert.deepEqual(others, {});
  assert.match(wrongError, /cdoe/);
});

test("the type has each setting's description and default, for an editor to show", () => {
  const declarations = read("dist/types/api/scene-definition.d.ts");
  assert.match(declarations, /About how long the turn takes, in seconds\.\s+\* @default 0\.5\s+\*\/\s+smoothTime\?/);
});
