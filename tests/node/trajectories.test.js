// Trajectories as a stream of CSV, which `flockwork/tables` gives.
import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { createWorld, FlockworkError } from "flockwork";
import { trajectories } from "flockwork/tables";
import { shortestFloat } from "../../www/tables/shortest-float.js";
import { picker } from "../support.js";

const textOf = async (scene, options) => [...trajectories(await createWorld(scene, { seed: 1 }), options)].join("");
const rowsOf = async (scene, options) => parse(await textOf(scene, options), { columns: true });
const flying = (move) => ({ body: { maxSpeed: 100 }, steering: { drive: 1, rules: [{ type: "formula", move }] } });

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-2, `${actual} is not ${expected}`);
}

test("a row has the fixed columns and then the vars, and a var that clashes with one gets a prefix", async () => {
  const prefabs = { dot: { groups: ["a", "b"], vars: { energy: 0.1, groups: 2, prefab: 3 } } };
  const spawn = [{ prefab: "dot", at: [0.1, -2], heading: 0 }];
  assert.equal(
    await textOf({ dt: 0.1, prefabs, spawn }, { ticks: 3 }),
    "tick,time,id,prefab,groups,x,y,heading,speed,energy,vars.groups,vars.prefab\n" +
      "0,0,1,dot,a|b,0.1,-2,0,0,0.1,2,3\n" +
      "3,0.3,1,dot,a|b,0.1,-2,0,0,0.1,2,3\n",
  );
  assert.equal(await textOf({ dimensions: 3 }, { ticks: 3 }), "tick,time,id,prefab,groups,x,y,z,heading,pitch,speed\n");
});

test("each sample reads back as the world's own bits, through births and deaths, and ends at the last tick", async () => {
  for (const scene of ["ecosystem", "three-flocks-3d"]) {
    const rows = await rowsOf(scene, { ticks: 100, every: 40, unwrap: false });
    const world = await createWorld(scene, { seed: 1 });
    let rowCount = 0;
    for (const tick of [0, 40, 80, 100]) {
      world.step(tick - world.tick);
      const sample = rows.filter((row) => row.tick === String(tick));
      const { count, id, vars, ...motion } = world.agents();
      const read = (Type, name) => Type.from(sample, (row) => Number(row[name]));
      assert.deepEqual(read(Uint32Array, "id"), id);
      for (const [name, column] of Object.entries({ ...motion, ...vars })) {
        assert.deepEqual(
          read(Float32Array, name),
          column.map((value) => value + 0),
          name,
        );
      }
      for (const row of sample) assert.equal(row.prefab, world.inspect(Number(row.id)).prefab);
      rowCount += count;
    }
    assert.equal(rows.length, rowCount);
  }
});

test("a float has as few digits as a search through every length finds, and reads back", () => {
  const pick = picker(5);
  const bytes = Array.from({ length: 256 }, (_, byte) => byte);
  const anyFloats = new Float32Array(Uint8Array.from({ length: 80_000 }, () => pick(bytes)).buffer);
  const decimals = Float32Array.from({ length: 20_000 }, (_, index) => (index - 10_000) / 1000);
  const digitsOf = (value) => value.toExponential().replace(/[-.]|e.*/g, "").length;
  // Below this, an `f32` has fewer than its 24 bits.
  const smallestNormal = 2 ** -126;
  for (const value of [...anyFloats, ...decimals].filter(Number.isFinite)) {
    const short = shortestFloat(value);
    assert.equal(Math.fround(short), value);
    let fewest = 1;
    while (Math.fround(Number(value.toPrecision(fewest))) !== value) fewest++;
    if (Math.abs(value) >= smallestNormal) assert.equal(digitsOf(short), fewest, String(value));
  }
});

test("unwrapped paths are straight lines, however far apart the samples and however fast the birds", async () => {
  const bounds = { type: "wrap", min: [-1, 0, 2], max: [4, 7, 5] };
  for (const velocity of [
    [0.3, -0.7, 0.2],
    [-4.5, 16, 2.5],
  ]) {
    const scene = {
      dt: 1,
      dimensions: 3,
      bounds,
      prefabs: { dot: flying(JSON.stringify(velocity)) },
      spawn: [{ prefab: "dot", count: 20 }],
    };
    const rows = await rowsOf(scene, { ticks: 200, every: 200, unwrap: true });
    assert.equal(rows.length, 40);
    for (let index = 0; index < 20; index++) {
      for (const [axis, name] of ["x", "y", "z"].entries()) {
        assertNear(rows[index + 20][name] - rows[index][name], 200 * velocity[axis]);
      }
    }
  }
});

test("solid bodies are unwrapped as a plain pass over every tick's wrapped rows does it", async () => {
  const walker = { ...flying("[30, 11]"), body: { type: "walker", speed: 100, speedMultiplier: 1 } };
  const scene = {
    dt: 0.25,
    bounds: { type: "wrap", min: [0, 0], max: [8, 8] },
    prefabs: { walker },
    spawn: [{ prefab: "walker", count: 5 }],
  };
  const wrapped = await rowsOf(scene, { ticks: 100, every: 1 });
  const ends = (await rowsOf(scene, { ticks: 100, every: 100, unwrap: true })).slice(5);
  for (const end of ends) {
    const xs = wrapped.filter(({ id }) => id === end.id).map(({ x }) => Number(x));
    const laps = xs.slice(1).filter((x, index) => x < xs[index] - 4).length;
    assert.ok(laps > 3);
    assertNear(Number(end.x), xs.at(-1) + 8 * laps);
  }
});

test("an agent that is born between samples is unwrapped from its birthplace, while others die", async () => {
  const dot = {
    ...flying("[1, 0]"),
    vars: { flown: 0 },
    update: [{ set: { flown: "flown + 1" } }, { when: "flown > 70", die: true }],
  };
  const scene = {
    dt: 1,
    bounds: { type: "wrap", min: [0, 0], max: [5, 5] },
    prefabs: { dot },
    update: [{ spawn: { prefab: "dot", at: "[2.5, 1]" } }],
  };
  const rows = await rowsOf(scene, { ticks: 150, every: 50, unwrap: true });
  assert.ok(rows.length > 150 && rows.at(-1).id === "150");
  for (const { x, flown } of rows) assertNear(Number(x), 2.5 + Number(flown));
});

test("unwrapping changes neither the run nor the rows of a world that does not wrap", async () => {
  assert.equal(await textOf("swarm", { ticks: 20, unwrap: true }), await textOf("swarm", { ticks: 20 }));
  const watched = await createWorld("vicsek", { seed: 1 });
  const plain = await createWorld("vicsek", { seed: 1 });
  Array.from(trajectories(watched, { ticks: 30, unwrap: true }));
  plain.step(30);
  assert.equal(watched.hash(), plain.hash());
});

test("labels stay text in a spreadsheet, and in their own cell", async () => {
  for (const [label, cell] of [
    ["=cmd|x", "'=cmd|x"],
    ["-2+3", "'-2+3"],
    ['a,"b";c', 'a,"b";c'],
    ["Möwe", "Möwe"],
  ]) {
    const [row] = await rowsOf({ spawn: [{ prefab: "bird", at: [-1, 0], groups: [label] }] }, { ticks: 0 });
    assert.deepEqual([row.groups, row.x], [cell, "-1"]);
  }
});

test("the world waits for a slow reader, and a large sample comes in small pieces", async () => {
  const world = await createWorld({ spawn: [{ prefab: "bird", count: 5000 }] }, { seed: 1 });
  let pieceCount = 0;
  const reader = new Writable({
    write(piece, _, done) {
      assert.ok(piece.length < 100_000);
      const tick = Number.parseInt(String(piece), 10) || 0;
      assert.ok(world.tick <= tick + 1);
      pieceCount++;
      setTimeout(done, 1);
    },
  });
  await pipeline(trajectories(world, { ticks: 4, every: 1 }), reader);
  assert.ok(pieceCount > 5 * 2);
});

test("bad options are refused at once, and a var that the header lacks is not dropped in silence", async () => {
  const world = await createWorld({ prefabs: { dot: {} }, spawn: [{ prefab: "dot" }] });
  for (const options of [{}, { ticks: 1.5 }, { ticks: 1, every: 0 }, { ticks: 1, unwrap: "no" }, { tics: 1 }]) {
    assert.throws(() => trajectories(world, options), FlockworkError);
  }
  assert.throws(() => trajectories("vicsek", { ticks: 1 }), /a world/);
  const pieces = trajectories(world, { ticks: 10 });
  pieces.next();
  world.set("/prefabs/dot/vars", { energy: 1 });
  assert.throws(() => [...pieces], { code: "wrong-state" });
});
