// Spawning from columns and from CSV files, through the JavaScript API.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, replay, restoreWorld, toLink } from "flockwork";

const SCENE = { seed: 1, prefabs: { grazer: { parent: "deer", vars: { energy: 5 } } } };

test("spawnTable takes arrays and typed arrays, and a replay makes the same agents", async () => {
  const world = await createWorld(SCENE);
  world.step(2);
  const x = new Float64Array([9, 0.1, -4]).subarray(1);
  const ids = world.spawnTable("grazer", { x, y: [1, 2], vars: { energy: new Uint8Array([7, 200]) } });
  assert.deepEqual(ids, [1, 2]);
  const agents = world.agents();
  assert.deepEqual([...agents.x, ...agents.y, ...agents.vars.energy], [Math.fround(0.1), -4, 1, 2, 7, 200]);
  world.step(3);
  assert.equal((await replay(world.recording())).hash(), world.hash());
  assert.equal((await replay(world.recording(), { toTick: 1 })).count, 0);
});

test("spawnTable names the column and the row of a bad value, and then makes nobody", async () => {
  const world = await createWorld(SCENE);
  const place = { x: [0, 1], y: [0, 1] };
  for (const [columns, pointer] of [
    [undefined, "/x"],
    [{ x: [0] }, "/y"],
    [{ ...place, x: 3 }, "/x"],
    [{ ...place, x: "AACAPwAAgD8=" }, "/x"],
    [{ ...place, y: [0, "1"] }, "/y/1"],
    [{ ...place, y: new Float32Array([0, Number.NaN]) }, "/y/1"],
    [{ ...place, y: [1e300, 0] }, "/y/0"],
    [{ ...place, y: new Array(3_000_000) }, "/y"],
    [{ ...place, energy: [1, 2] }, "/energy"],
    [{ ...place, vars: [1, 2] }, "/vars"],
    [{ ...place, vars: { energy: [1, null] } }, "/vars/energy/1"],
  ]) {
    assert.throws(() => world.spawnTable("grazer", columns), { name: "FlockworkError", pointer });
  }
  assert.equal(world.count, 0);
});

test("a loaded table travels in a scene, a snapshot and a link", async () => {
  const world = await createWorld(SCENE);
  const { kind, rows, prefabs } = world.loadAsset("start.csv", "prefab;x;y\ngrazer;1,5;2\nbug;3;4\n");
  assert.deepEqual({ kind, rows, prefabs }, { kind: "table", rows: 2, prefabs: ["bug", "grazer"] });
  for (const copy of [
    await createWorld(world.scene()),
    await restoreWorld(world.snapshot()),
    await replay(await fromLink(await toLink(world.recording()))),
  ]) {
    copy.spawn("grazer", { table: "start.csv" });
    assert.deepEqual([...copy.agents().x], [1.5]);
  }
});
