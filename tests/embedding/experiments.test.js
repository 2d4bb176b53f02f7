// Installs the package outside the checkout, and runs the docs' experiments with real pandas, PedPy, freud
// and GNU parallel. The tests follow the page, and each uses the files of those before it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { installGnuParallel, installPythonPackages } from "../../scripts/setup.js";
import { inWorld, serve, visit } from "../browser/harness.js";
import { blocksOf } from "../support.js";
import { project, shell } from "./projects.js";

const NOISE = "/prefabs/particle/steering/noise";
const COUNT = "/spawn/0/count";

installGnuParallel();
installPythonPackages("experiments", ["pandas~=3.1", "matplotlib~=3.11", "pedpy~=1.5.1", "freud-analysis~=3.4"]);

const folder = project("experiments", {});
const load = (name) => readFileSync(join(folder, name), "utf8");
const rowsOf = (name) => parse(load(name), { columns: true });
const linesOf = (name) => load(name).trimEnd().split("\n");

const blocks = blocksOf("docs/experiments.md");
const unusedBlocks = new Set(blocks);

/** The code of the page's first block that has these words. */
function snippet(words) {
  const block = blocks.find(({ code }) => code.includes(words));
  unusedBlocks.delete(block);
  return block.code;
}

const runShell = (code, env) => shell(folder, `set -e\n${code}`, env);
const runPython = (code) => execFileSync("python", ["-"], { cwd: folder, input: code, encoding: "utf8" });

test("the package installs nothing else, and npx runs each command of the reference", () => {
  const packages = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(packages, ["flockwork"]);
  const [commands, assets, ...others] = blocksOf("docs/command-line.md").filter(({ language }) => language === "sh");
  assert.deepEqual(others, []);
  const printed = runShell(commands.code);
  assert.match(printed, /^tick,time,polarization,.*,immune\n0,0,/);
  assert.equal(printed.match(/,[0-9a-f]{16},s[0-9a-f]+$/gm).length, 10 * 2 * 2);
  assert.match(printed, /ants: ok\ndoor: ok\nThe hash matches: \w+ at tick 200\.\n$/);
  assert.equal(rowsOf("out.csv").length, 51 * 100);
  assert.match(runShell(assets.code), /^0,0,2,orangeBird,\w+,2,1.5,0.5,/m);
});

test("the export for tables has types", () => {
  const program = `import { createWorld } from "flockwork"; import { trajectories } from "flockwork/tables";
    export const pieces: string[] = [...trajectories(await createWorld(), { ticks: 1 })];
    // @ts-expect-error
    trajectories(await createWorld(), {});`;
  writeFileSync(join(folder, "typed.mts"), program);
  shell(folder, "tsc --noEmit --strict --module nodenext --target es2022 typed.mts");
});

test("a sweep gives the phase diagram that the page describes", () => {
  const order = parse(runShell(snippet("--every 50")), { columns: true }).map((row) => Number(row.polarization));
  assert.ok(order[0] < 0.2 && order.slice(4).every((value) => value > 0.6), String(order));

  runShell(snippet("--out phases.csv"));
  const checks = `
assert len(runs) == 132 and runs.polarization.dtype == float
assert (order[0.0] > 0.9).all() and (order[5.0] < 0.3).all()
assert order[3.0][200] > order[3.0][25] + 0.1`;
  runPython(snippet("pcolormesh") + checks);
  assert.ok(existsSync(join(folder, "phases.png")));
});

test("killed in mid-row, and run again with another number of jobs, a sweep ends with the same file", async () => {
  const command = snippet("--out phases.csv").trim().replace("phases.csv", "killed.csv");
  // The shell, npx and the program form a group of their own, which is killed as a whole.
  const child = spawn(`${command} --jobs 1`, { cwd: folder, shell: true, detached: true, stdio: "ignore" });
  const ended = once(child, "exit");
  while (!existsSync(join(folder, "killed.csv")) || linesOf("killed.csv").length < 40) {
    assert.equal(child.exitCode, null);
    await setTimeout(5);
  }
  process.kill(-child.pid, "SIGKILL");
  await ended;
  assert.ok(linesOf("killed.csv").length < 133);
  // A row is written in one call, so a kill seldom lands within one. This makes sure that it has.
  truncateSync(join(folder, "killed.csv"), load("killed.csv").length - 40);
  runShell(`${command} --jobs 2`);
  assert.equal(load("killed.csv"), load("phases.csv"));
});

test("shards under GNU parallel add up to the whole, and the job array's script writes the same shard", () => {
  runShell(snippet("parallel npx"));
  const [header, ...rows] = linesOf("phases.csv");
  const shards = [1, 2, 3, 4].map((number) => linesOf(`shard-${number}.csv`));
  for (const lines of shards) assert.equal(lines[0], header);
  assert.deepEqual(shards.flatMap((lines) => lines.slice(1)).sort(), rows.sort());
  runPython(snippet("pd.concat"));

  rmSync(join(folder, "shard-3.csv"));
  runShell(snippet("#SBATCH"), { SLURM_ARRAY_TASK_ID: "3", SLURM_CPUS_PER_TASK: "2" });
  assert.deepEqual(linesOf("shard-3.csv"), shards[2]);
});

test("a row's seed and settings give its hash again in the browser, and as a live figure", async (t) => {
  const rows = rowsOf("phases.csv");
  const row = rows.find((cells) => cells[NOISE] === "2" && cells[COUNT] === "100" && cells.seed === "3");
  assert.ok(runShell(snippet("--recording row.json")).includes(row.hash));

  const page = await visit(t, `${await serve(folder, { "row.html": snippet("<flock-work") })}row.html`, {
    reducedMotion: "reduce",
  });
  await page.waitForFunction(() => document.querySelector("flock-work").world?.seed === 3);
  const shownHash = await inWorld(page, (world) => {
    world.step(600 - world.tick);
    return world.hash();
  });
  assert.equal(shownHash, row.hash);

  for (const other of [rows[0], rows[70], rows.at(-1)]) {
    const hash = await page.evaluate(async ([noise, count, seed]) => {
      const scene = await Flockwork.parseScene("vicsek");
      scene.prefabs.particle.steering.noise = noise;
      scene.spawn[0].count = count;
      const world = await Flockwork.createWorld(scene, { seed });
      world.step(600);
      return world.hash();
    }, [other[NOISE], other[COUNT], other.seed].map(Number));
    assert.equal(hash, other.hash);
  }
});

test("pandas and PedPy read a door run, and PedPy's count equals the scene's once all have left", () => {
  runShell(snippet("run door"));
  assert.equal(rowsOf("door-measures.csv").at(-1).count, "0");
  const checks = `
assert list(rows.columns[:10]) == "tick time id prefab groups x y heading speed size".split()
assert rows.id.dtype == int and rows.x.dtype == float and not rows.isna().any().any()
assert set(rows.prefab) == {"person", "leaver"} and crossings.id.nunique() == 50`;
  assert.equal(runPython(snippet("import pedpy") + checks), "PedPy counts 50 and the scene 50\n");
});

test("freud reads unwrapped paths, which have no jumps and give a plain sum's displacement", () => {
  runShell(snippet("--trajectories paths.csv"));
  // An agent goes 0.03 in a tick, and so at most 0.3 between samples.
  const checks = `
assert np.linalg.norm(np.diff(positions, axis=0), axis=2).max() <= 0.3001
assert positions.min() < 0 and positions.max() > 7
assert np.isclose(msd[-1], ((positions[-1] - positions[0]) ** 2).sum(axis=1).mean(), rtol=1e-4)
assert abs(rdf.rdf[-5:].mean() - 1) < 0.15`;
  assert.match(runPython(snippet("import freud") + checks), /^Mean squared displacement/);
});

test("every snippet of the page has been run", () => {
  assert.deepEqual([...unusedBlocks], []);
});
