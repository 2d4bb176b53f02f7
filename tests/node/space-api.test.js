// The JavaScript API in three dimensions. Expected values are worked out by hand from the scenes here.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import Ajv from "ajv";
import { createWorld, fromLink, replay, restoreWorld, sweep, toLink } from "flockwork";
import { read } from "../support.js";

const open = (scene, options) => createWorld({ dimensions: 3, seed: 1, ...scene }, options);

/** Compares numbers, or lists of them, to within the rounding of `f32`. */
function assertNear(actual, expected, tolerance = 1e-5) {
  const values = typeof actual === "number" ? [actual] : [...actual];
  const wanted = [expected].flat();
  const isNear = values.length === wanted.length && values.every((v, i) => Math.abs(v - wanted[i]) <= tolerance);
  assert.ok(isNear, `${values} is not ${wanted}`);
}

/** It has every kind of mind and of body, and each key that only three dimensions have. */
const BUSY = {
  dimensions: 3,
  seed: 5,
  bounds: { type: "walls", min: [-12, -12, -4], max: [12, 12, 10] },
  brains: { riser: "(me) => ({ accel: 1, turn: Math.random(), climb: (me.memory.z = me.z) > 3 ? -1 : 1 })" },
  prefabs: {
    swift: {
      vars: { highest: "z" },
      update: [
        { set: { highest: "max(highest, z)" } },
        { rate: 0.2, spawn: { prefab: "kite", at: "position + [0, 0, 1]", heading: 0, pitch: 0.5 } },
      ],
      steering: {
        noise: 0.3,
        rules: [
          { type: "alignment" },
          { type: "wander" },
          { type: "avoidObstacles", weight: 3 },
          { type: "seek", target: [0, 0, 5], weight: 0.2 },
          {
            type: "flowField",
            min: [-9, -9, 0],
            max: [9, 9, 9],
            columns: 1,
            layers: 2,
            vectors: [
              [1, 0],
              [0, 0, -1],
            ],
          },
        ],
      },
    },
    kite: { brain: "riser" },
  },
  spawn: [
    { prefab: "swift", count: 30, at: [0, 0, 3], radius: 4 },
    { prefab: "kite", count: 3, min: [-5, -5, 1], max: [5, 5, 2], heading: 1, pitch: -0.2 },
    { prefab: "deer", count: 4 },
    { prefab: "bug", count: 4 },
  ],
  obstacles: [
    { shape: "sphere", at: [6, 0, 4], radius: 2 },
    { shape: "box", at: [-6, 0], size: [2, 4], bottom: 0, top: 3 },
  ],
  measures: { middle: "mean(agents, position)" },
};

describe("reading", () => {
  const seeker = (target) => ({ steering: { drive: 2, rules: [{ type: "seek", target, weight: 3 }] } });

  test("each answer has the third number", async () => {
    const world = await open({
      prefabs: { seeker: seeker([1, 5, 7]) },
      spawn: [
        { prefab: "seeker", at: [1, 2, 3], heading: Math.PI / 2, pitch: Math.PI / 6 },
        { prefab: "seeker", at: [3, 4], heading: 0 },
      ],
      measures: { middle: "mean(agents, position)" },
    });
    assert.equal(world.dimensions, 3);
    assertNear(world.agents().z, [3, 0]);
    assertNear(world.agents().pitch, [Math.PI / 6, 0]);

    const { id, z, dirX, dirY, dirZ } = world.view();
    const first = id.indexOf(1);
    assertNear([z[first], dirX[first], dirY[first], dirZ[first]], [3, 0, Math.sqrt(3) / 2, 0.5]);

    const inspection = world.inspect(1);
    assertNear([inspection.z, inspection.pitch], [3, Math.PI / 6]);
    assertNear(inspection.mind.rules[0].move, [0, 0.6, 0.8]);
    assertNear(inspection.mind.rules[0].weighted, [0, 1.8, 2.4]);
    assertNear(inspection.mind.wanted, [0, 3.6, 4.8]);

    assertNear(world.metrics().centroid, [2, 3, 1.5]);
    assertNear(world.metrics().nearestDistance, Math.sqrt(17));
    assert.equal(world.metrics("nobody").centroid, null);
    assertNear(world.measures().middle, [2, 3, 1.5]);
    assertNear(world.measure("cross([1, 0], [0, 2])"), [0, 0, 2]);
    assertNear(world.measure("[1, 2]"), [1, 2, 0]);
    world.setPlayer([4, 5]);
    assert.deepEqual(world.player, [4, 5, 0]);
  });

  /** All that a world answers about itself and its agents. */
  function answersOf(world) {
    const agents = world.agents();
    const inspections = Array.from(agents.id, (id) => world.inspect(id));
    return { agents, inspections, metrics: world.metrics(), measures: world.measures(), view: world.view() };
  }

  /** Every key at any depth, with its value. A tree's `state` is left out, since its keys are not promised. */
  function entriesWithin(value) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
    return Object.entries(value)
      .filter(([key]) => key !== "state")
      .flatMap((entry) => [entry, ...entriesWithin(entry[1])]);
  }

  for (const dimensions of [2, 3]) {
    test(`with ${dimensions} dimensions, every point of every kind of mind has ${dimensions} numbers`, async () => {
      const world = await open({
        dimensions,
        assets: { "glide.behavior": "{ steer: { rules: [{ type: wander }] } }" },
        prefabs: { seeker: seeker([1, 5]), glider: { behavior: "glide" }, thinker: { brain: "center" } },
        spawn: ["seeker", "glider", "thinker"].map((prefab) => ({ prefab, at: [1, 1], groups: [prefab] })),
        obstacles: [{ shape: "circle", at: [2, 1], radius: 0.5 }],
        measures: { middle: "mean(agents, position)" },
      });
      world.spawn("seeker", { groups: ["assigned"] });
      world.assign("assigned", "glide");
      world.step(2);
      world.setPlayer([0, 0]);
      const entries = entriesWithin(answersOf(world));
      const valuesOf = (name) => entries.filter(([key]) => key === name).map(([, value]) => value);
      const points = [...["move", "weighted", "wanted", "centroid", "middle"].flatMap(valuesOf), world.player];
      assert.equal(valuesOf("things").flat().length, 1);
      for (const point of [...points, ...valuesOf("things").flat()]) assert.equal(point.length, dimensions);
      const heightKeys = new Set(entries.map(([key]) => key).filter((key) => /^(z|pitch|climb)$|Z$/.test(key)));
      assert.deepEqual([...heightKeys].sort(), dimensions === 3 ? ["dirZ", "pitch", "z"] : []);
    });
  }

  test("a sweep gives the z of a vector measure", async () => {
    const scene = { dimensions: 3, params: { lift: 0 }, measures: { top: "[1, 2, 3 * lift]" } };
    const rows = await sweep(scene, { pointer: "/params/lift", values: [1, 2], seeds: 2, ticks: 2 });
    for (const row of rows) assert.deepEqual([row["top.x"], row["top.y"], row["top.z"]], [1, 2, 3 * row.value]);
  });

  test("a sweep can compare the plane with space", async () => {
    const scene = {
      prefabs: { mote: { steering: { neighborRadius: 99, noise: 3, rules: [{ type: "alignment" }] } } },
      spawn: [{ prefab: "mote", count: 200 }],
      measures: { fixed: "[1, 2]" },
    };
    const plan = { pointer: "/dimensions", values: [2, 3], seeds: 2, warmup: 10, ticks: 110, every: 1 };
    const [plane, space] = await sweep(scene, plan);
    assertNear([plane.polarization, space.polarization], [Math.sin(1.5) / 1.5, (1 + Math.cos(1.5)) / 2], 0.02);
    assert.deepEqual([plane["fixed.z"], space["fixed.z"]], [undefined, 0]);
  });
});

describe("saving", () => {
  /** A run with edits that have a z. `hashes` has the hash at some ticks on the way. */
  async function eventfulRun() {
    const world = await createWorld(BUSY);
    const hashes = new Map();
    const run = () => {
      world.step(20);
      hashes.set(world.tick, world.hash());
      world.step(10);
    };
    run();
    world.spawn("swift", { count: 5, at: [0, 5, 6], radius: 1, heading: 2, pitch: 1 });
    world.addObstacle({ shape: "sphere", at: [0, -5, 2], radius: 1 });
    run();
    const keyframe = world.keyframe();
    world.moveObstacle(1, [5, 1, 5]);
    world.set("/prefabs/swift/steering/rules/3/target", [2, 2, 8]);
    world.setPlayer([1, 1, 0]);
    run();
    return { world, hashes, keyframe };
  }

  const versionOf = (snapshot) => Buffer.from(snapshot).readUInt32LE(8);

  test("a snapshot is of version 4, and carries the run on", async () => {
    const { world } = await eventfulRun();
    world.moveObstacle(1, [4, 1, 4]);
    const snapshot = world.snapshot();
    assert.equal(versionOf(snapshot), 4);
    const copy = await restoreWorld(snapshot);
    assert.deepEqual(copy.snapshot(), snapshot);
    for (const each of [world, copy]) each.step(60);
    assert.deepEqual(copy.agents(), world.agents());
    assert.equal((await replay(copy.recording())).hash(), world.hash());
    assert.deepEqual(world.messages(), []);
  });

  test("a link replays the run", async () => {
    const { world } = await eventfulRun();
    const again = await replay(await fromLink(await toLink(world.recording())));
    assert.equal(again.matchesRecording, true);
    assert.deepEqual(again.agents(), world.agents());
  });

  test("a run rewinds to any tick, from its start or from a keyframe", async () => {
    const { world, hashes, keyframe } = await eventfulRun();
    for (const [toTick, hash] of hashes) assert.equal((await replay(world.recording(), { toTick })).hash(), hash);
    assert.equal((await replay(world.recording(), { toTick: 80, from: keyframe })).hash(), hashes.get(80));
  });

  test("a scene with placed agents keeps their heights and pitches", async () => {
    const { world } = await eventfulRun();
    const copy = await createWorld(world.scene({ agents: "placed" }));
    for (const key of ["z", "pitch"]) assertNear(copy.agents()[key].sort(), [...world.agents()[key].sort()], 0.003);
  });

  test("the schema accepts the scene as written, as filled in and with placed agents", async () => {
    const schema = JSON.parse(read("dist/scene.schema.json"));
    const isValid = new Ajv({ strict: false, validateFormats: false }).compile(schema);
    const { world } = await eventfulRun();
    for (const scene of [BUSY, world.scene(), world.scene({ agents: "placed" })]) {
      assert.ok(isValid(scene), JSON.stringify(isValid.errors?.at(0)));
    }
    assert.equal(isValid({ dimensions: 4 }), false);
    assert.equal(isValid({ dimensions: 3, spawn: [{ prefab: "bird", at: [1, 2, 3, 4] }] }), false);
  });

  test("setting /dimensions respawns, there and back, and replays", async () => {
    const world = await open({ dimensions: 2, spawn: [{ prefab: "bird", count: 20, radius: 3 }] });
    world.step(5);
    world.set("/dimensions", 3);
    assert.equal(world.agents().id[0], 21);
    assert.equal(new Set(world.agents().z).size, 20);
    world.spawn("bird", { at: [0, 0, 9] });
    world.step(5);
    world.set("/dimensions", 2);
    world.step(5);
    assert.deepEqual([world.dimensions, world.count, "z" in world.agents()], [2, 20, false]);
    assert.equal(versionOf(world.snapshot()), 2);
    assert.equal((await replay(world.recording())).matchesRecording, true);
  });

  test("a world with a z in its settings cannot become a plane, and stays as it was", async () => {
    const withHeights = [
      { obstacles: BUSY.obstacles },
      { spawn: [{ prefab: "bird", at: [0, 0, 1] }] },
      { prefabs: { seeker: { steering: { rules: [{ type: "seek", target: [0, 0, 1] }] } } } },
      { measures: { height: "mean(agents, z)" } },
    ];
    for (const scene of withHeights) {
      const world = await open(scene);
      const before = world.snapshot();
      assert.throws(() => world.set("/dimensions", 2), { name: "FlockworkError" }, JSON.stringify(scene));
      assert.deepEqual(world.snapshot(), before);
    }
  });

  test("a world whose bounds were given with two numbers can become a plane again", async () => {
    const world = await open({ dimensions: 2, bounds: { type: "wrap", min: [0, 0], max: [5, 5] } });
    const before = world.scene();
    world.set("/dimensions", 3);
    world.set("/dimensions", 2);
    assert.deepEqual(world.scene(), before);
  });
});

describe("edits", () => {
  test("a plane world refuses whatever has a z, and says what it needs", async () => {
    const world = await open({ dimensions: 2, obstacles: [{ shape: "circle", at: [0, 0], radius: 1 }] });
    for (const edit of [
      () => world.spawn("bird", { at: [0, 0, 1] }),
      () => world.spawn("bird", { pitch: 1 }),
      () => world.addObstacle({ shape: "sphere", at: [0, 0], radius: 1 }),
      () => world.addObstacle({ shape: "circle", at: [0, 0], radius: 1, top: 2 }),
      () => world.moveObstacle(1, [0, 0, 1]),
      () => world.measure("[1, 2, 3]"),
    ]) {
      assert.throws(edit, /dimensions/, String(edit));
    }
  });

  test("walkers, the player and outlines keep to the ground", async () => {
    const world = await open({});
    for (const edit of [
      () => world.spawn("deer", { at: [0, 0, 1] }),
      () => world.spawn("bug", { pitch: 1 }),
      () => world.spawn("deer", { min: [0, 0, 1], max: [5, 5, 2] }),
      () => world.setPlayer([0, 0, 1]),
      () => world.addObstacle({ shape: "circle", at: [0, 0, 1], radius: 1 }),
    ]) {
      assert.throws(edit, { code: "invalid-value" }, String(edit));
    }
    world.spawn("deer", { count: 3, min: [0, 0, -5], max: [5, 5, 5] });
    assert.deepEqual([...world.agents().z], [0, 0, 0]);
  });

  test("an obstacle that is moved with two numbers keeps its height", async () => {
    const pillar = { shape: "circle", at: [0, 0], radius: 1, top: 2 };
    const world = await open({ obstacles: [...BUSY.obstacles, pillar] });
    const heights = () => world.obstacles().map(({ at, bottom, top }) => [at[2] ?? 0, bottom ?? null, top ?? null]);
    const before = heights();
    for (const id of [1, 2, 3]) world.moveObstacle(id, [1, 1]);
    assert.deepEqual(heights(), before);
    for (const id of [1, 2, 3]) world.moveObstacle(id, [1, 1, 7]);
    assert.deepEqual(heights(), [[7, null, null], [0, 5.5, 8.5], before[2]]);
  });
});

/** Each way to give a world a brain, from its source. */
const BRAIN_KINDS = {
  "the page's own function": (world, source) => world.defineBrain("probe", new Function(`return ${source}`)()),
  "source text": (world, source) => world.loadBrain("probe", source),
};

for (const [kind, define] of Object.entries(BRAIN_KINDS)) {
  describe(`a brain that is ${kind}`, () => {
    /** A world in which the group `probes` runs the brain. */
    async function withBrain(source, scene) {
      const world = await open({ dt: 0.1, ...scene });
      await define(world, source);
      world.assign("probes", { brain: "probe" });
      return world;
    }
    const one = (body) => ({
      prefabs: { probe: { body, groups: ["probes"] } },
      spawn: [{ prefab: "probe", at: [0, 0], heading: 0 }],
    });
    const REPORTER = `(me, agents, things, tools) => {
      me.memory.seen = {
        me: [me.z, me.pitch],
        agents: agents.flatMap((agent) => [agent.z, agent.pitch]),
        things: things.flatMap((thing) => [thing.x, thing.y, thing.z]),
        bounds: [...tools.bounds.min, ...tools.bounds.max],
        keys: [me, ...agents, ...things].flatMap(Object.keys),
        mass: me.vars?.mass,
      };
      return { turn: 0 };
    }`;

    for (const vars of [{}, { mass: 4 }]) {
      test(`sees heights and pitches, ${vars.mass ? "with" : "without"} vars`, async () => {
        const world = await withBrain(REPORTER, {
          bounds: { type: "wrap", min: [-10, -11, -12], max: [10, 11, 12] },
          prefabs: { probe: { groups: ["probes"], sensorRadius: 4, vars } },
          spawn: [
            { prefab: "probe", at: [0, 0, 11], heading: 0, pitch: 0.25 },
            { prefab: "probe", at: [0, 0, -11], heading: 0, pitch: -0.5 },
            { prefab: "probe", at: [0, 0, 3], heading: 0 },
          ],
          obstacles: [{ shape: "sphere", at: [0, 0, 0], radius: 1 }],
        });
        for (let tick = 0; tick < 2; tick++) {
          world.step();
          const [high, low, middle] = [1, 2, 3].map((id) => world.inspect(id).mind.memory.seen);
          assertNear([...high.me, ...low.me, ...middle.me], [11, 0.25, -11, -0.5, 3, 0]);
          // Each sees the other's nearest image, through the wrapped top.
          assertNear([...high.agents, ...low.agents, ...middle.agents], [13, -0.5, -13, 0.25]);
          assertNear([...high.things, ...low.things, ...middle.things], [0, 0, 1]);
          for (const seen of [high, low, middle]) {
            assert.deepEqual(seen.bounds, [-10, -11, -12, 10, 11, 12]);
            assert.equal(seen.mass, vars.mass);
          }
        }
        assert.deepEqual(world.messages(), []);
      });
    }

    test("sees none in the plane", async () => {
      const world = await withBrain(REPORTER, {
        dimensions: 2,
        spawn: [{ prefab: "bird", count: 2, radius: 0.1, groups: ["probes"] }],
        obstacles: [{ shape: "circle", at: [2, 0], radius: 1 }],
      });
      world.step();
      const { keys, bounds } = world.inspect(1).mind.memory.seen;
      assert.ok(keys.includes("layer") && !keys.includes("z") && !keys.includes("pitch"));
      assert.equal(bounds.length, 4);
    });

    test("pitches a bird at the rate of its climb, up to the vertical", async () => {
      const world = await withBrain("() => ({ climb: 0.5 })", one({ minSpeed: 2, maxSpeed: 2 }));
      world.step(10);
      assertNear(world.inspect(1).pitch, 0.5);
      // An arc of radius 4. Ten straight steps differ from it by up to half a step's rise.
      assertNear(world.inspect(1).z, 4 * (1 - Math.cos(0.5)), 0.05);
      world.step(40);
      assertNear(world.inspect(1).pitch, Math.PI / 2, 0.002);
      assert.deepEqual(world.messages(), []);
    });

    test("gives each bird its own climb, held to the limit on turning", async () => {
      const scene = one({ maxTurnRate: 1 });
      scene.spawn[0].count = 3;
      const world = await withBrain("(me) => ({ accel: 0, climb: [0.2, -50, undefined][me.id - 1] })", scene);
      world.step(5);
      assertNear(world.agents().pitch, [0.1, -0.5, 0], 1e-4);
    });

    test("is warned once of a climb that cannot be made", async () => {
      const cases = [
        ["() => ({ accel: 1, climb: 1 })", one({ type: "walker" })],
        ["() => ({ accel: 1, climb: 1 })", one({ type: "bug" })],
        ["() => ({ accel: 1, climb: NaN })", one({})],
        ["() => ({ accel: 1, climb: 'up' })", one({})],
        ["() => ({ accel: 1, climb: 1 })", { ...one({}), dimensions: 2 }],
      ];
      for (const [source, scene] of cases) {
        const world = await withBrain(source, scene);
        world.step(5);
        const records = world.log().map(({ level, text }) => [level, text.includes("climb")]);
        assert.deepEqual(records, [["warning", true]], `${source} in ${JSON.stringify(scene)}`);
        const { x, z = 0 } = world.inspect(1);
        assert.ok(x > 0 && z === 0);
      }
    });

    test("is warned of a misspelt key in place of a control", async () => {
      for (const [answer, key] of [
        ["{ accel: 1, trun: 1, climb: 1 }", "trun"],
        ["{ acel: 1, climb: 1 }", "acel"],
        ["{ acel: 1, turn: 1, climb: 1 }", "acel"],
        ["{ accel: 1, clmib: 1 }", "clmib"],
      ]) {
        const world = await withBrain(`() => (${answer})`, one({}));
        world.step();
        assert.match(world.messages().join(), new RegExp(`unknown key "${key}"`));
      }
    });

    test("may answer with an object that inherits its controls", async () => {
      const world = await withBrain("() => Object.create({ accel: 2, turn: 0.5, climb: 0.25 })", one({}));
      world.step();
      const { speed, heading, pitch } = world.inspect(1);
      assertNear([speed, heading, pitch], [0.2, 0.05, 0.025]);
    });

    test("has work enough in its budget for the heights of a dense crowd", async () => {
      const world = await withBrain("(me, agents) => ({ accel: 1, turn: 0, climb: agents[0]?.z > me.z ? 1 : -1 })", {
        spawn: [{ prefab: "bird", count: 2000, radius: 9, groups: ["probes"] }],
      });
      world.step();
      assert.deepEqual(world.messages(), []);
      assert.ok(world.inspect(1).mind.agents.length > 10);
    });
  });
}

test("an action sees its height, and a move to its target keeps that height", async () => {
  let seen;
  const aim = (me, _, tools) => {
    seen = [me.z, me.pitch, ...tools.bounds.min, ...tools.bounds.max];
    tools.setTarget([3, 0]);
    return "success";
  };
  const scene = {
    bounds: { type: "walls", min: [-8, -9], max: [8, 9] },
    assets: { "errand.behavior": "{ sequence: [aim, move_to, running] }" },
    spawn: [{ prefab: "bird", at: [0, 0, 6], heading: 0, pitch: 0.5, mind: "errand" }],
  };
  const world = await open(scene, { actions: { aim } });
  world.step(300);
  assertNear(seen, [6, 0.5, -8, -9, -20, 8, 9, 20]);
  assertNear(world.inspect(1).x, 3, 0.2);
  assertNear(world.inspect(1).z, 6);
});
