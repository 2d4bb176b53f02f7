// Three dimensions against the reference values of docs/validation.md.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createWorld } from "flockwork";
import { mean } from "../../scripts/reference-models.js";
import * as space from "../../scripts/reference-space.js";

function assertWithin(value, [least, most], slack, what) {
  assert.ok(value >= least - slack && value <= most + slack, `${what}: ${value} is not within ${least} to ${most}`);
}

describe("Vicsek's rule when all see all", () => {
  /** The mean of a run has a standard error of up to 0.004, and 400 agents add up to 0.008 to a weak order. */
  const TOLERANCE = 0.015;

  for (const noise of space.VICSEK_NOISES) {
    test(`noise ${noise.toFixed(2)} gives the mean of an even draw from its cap`, async () => {
      // Directions that are even over the whole sphere leave only the length of a random walk.
      const randomWalk = Math.sqrt(8 / (3 * Math.PI * space.VICSEK_COUNT));
      const expected = noise === 2 * Math.PI ? randomWalk : (1 + Math.cos(noise / 2)) / 2;
      assertWithin(mean(await space.vicsekAllSeeAll(createWorld, noise)), [expected, expected], TOLERANCE, "order");
    });
  }
});

describe("Couzin's zones", () => {
  /** The least and the greatest value over six seeds of a plain model of the rule. */
  const REFERENCE = {
    Swarm: { polarization: [0.12, 0.18], rotation: [0.12, 0.16] },
    Torus: { polarization: [0.07, 0.12], rotation: [0.88, 0.88] },
    "Dynamic parallel": { polarization: [0.87, 0.9], rotation: [0, 0.05] },
    "Highly parallel": { polarization: [1, 1], rotation: [0, 0.06] },
  };
  /** The reference has two decimals. */
  const ROUNDING = 0.005;
  /** The range of six runs does not hold every further one. The states are far more than this apart. */
  const SCATTER = 0.05;

  for (const [state, reference] of Object.entries(REFERENCE)) {
    test(`${state} forms from random directions on every seed`, async () => {
      const runs = await space.couzin(createWorld, space.COUZIN_STATES[state]);
      for (const [metric, range] of Object.entries(reference)) {
        const values = runs.map((run) => run[metric]);
        assertWithin(mean(values), range, ROUNDING, `mean ${metric}`);
        for (const value of values) assertWithin(value, range, SCATTER, metric);
      }
    });
  }

  test("at radii 3 and 17, a group is a torus on the way up and parallel on the way down", async () => {
    const stateOf = ({ polarization, rotation }) => {
      if (polarization > 0.65 && rotation < 0.35) return "parallel";
      if (polarization < 0.35 && rotation > 0.65) return "torus";
      return polarization < 0.35 && rotation < 0.35 ? "swarm" : "changing";
    };
    const indexes = [1, 3, 5].map((radius) => space.MEMORY_RADII.indexOf(radius));
    const statesOf = (orders) => indexes.map((index) => stateOf(orders[index]));
    for (const { rising, falling } of await space.couzinMemory(createWorld)) {
      assert.deepEqual(statesOf(rising), ["swarm", "torus", "parallel"]);
      assert.deepEqual(statesOf(falling), ["swarm", "parallel", "parallel"]);
    }
  });
});

describe("a falcon's pass", () => {
  /** The pieces are those of birds that are linked within two radii. */
  async function runsOf(minds, hasFalcon) {
    const runs = await space.falconPass(createWorld, { minds, hasFalcon });
    return runs.map(({ neighbors, pieces }) => ({ neighbors, pieces: pieces[space.LINKS_IN_RADII.indexOf(2)] }));
  }

  test("with no falcon, both kinds of flock start with seven neighbours and stay whole", async () => {
    for (const minds of ["nearest", "radius"]) {
      for (const run of await runsOf(minds, false)) assert.deepEqual(run, { neighbors: 7, pieces: 1 });
    }
  });

  test("a flock that minds its seven nearest breaks into fewer pieces than one that minds a radius", async () => {
    const byNearest = await runsOf("nearest", true);
    const byRadius = await runsOf("radius", true);
    for (const { neighbors } of [...byNearest, ...byRadius]) assert.equal(neighbors, 7);
    // Both flocks of a seed start alike, so the runs are compared in pairs.
    const gains = byRadius.map((run, seed) => run.pieces - byNearest[seed].pieces);
    const variance = mean(gains.map((gain) => (gain - mean(gains)) ** 2));
    const standardError = Math.sqrt(variance / (gains.length - 1));
    assert.ok(mean(gains) > 3 * standardError, `${mean(gains)} fewer pieces, ± ${standardError}`);
  });
});
