// The table for three dimensions. Each row is the ratio of two times that were taken in turn.
import { BASELINE_SPLITS, baselineTick, checkAgreement } from "./baseline.js";
import { YUKA_CELL_SIDES, yukaFlock } from "./rivals.js";
import { birds, birdsInSpace, FLOCKING_TICKS, FLOCKS, thinFlock } from "./scenes.js";
import { inSequence, race, rounded } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

const ROUNDS = 21;
/** A race whose turns are slow has only this many rounds. */
const FEW_ROUNDS = 7;

/** Each is timed at `count` birds and at ten times as many. */
const GROWTH_RACES = [
  { shape: "a cube", sceneOf: birdsInSpace, count: 1e4 },
  { shape: "a cube", sceneOf: birdsInSpace, count: 1e5 },
  { shape: "a thin flock along x", sceneOf: (/** @type {number} */ count) => thinFlock(count, [1, 0, 0]), count: 1e4 },
  { shape: "a thin flock along z", sceneOf: (/** @type {number} */ count) => thinFlock(count, [0, 0, 1]), count: 1e4 },
  {
    shape: "a thin flock along a diagonal",
    sceneOf: (/** @type {number} */ count) => thinFlock(count, [1, 1, 1]),
    count: 1e4,
  },
  {
    shape: "a thin flock that slants",
    sceneOf: (/** @type {number} */ count) => thinFlock(count, [0.3, 1, 0.1]),
    count: 1e4,
  },
];

/**
 * @param {string} work
 * @param {number[]} times The milliseconds of a tick, and those of what it is set against.
 * @param {string} target
 */
function row(work, [ownMs, otherMs], target) {
  return { work, ms: rounded(ownMs), "the other": rounded(otherMs), "×": rounded(otherMs / ownMs), target };
}

/**
 * The time of a world's tick, and the best of some rivals' ticks.
 * @param {Api.World} world
 * @param {(() => unknown)[]} rivals
 * @param {number} rounds
 */
function againstBest(world, rivals, rounds) {
  const [ownMs, ...rivalMs] = race([() => world.step(), ...rivals], rounds);
  return [ownMs, Math.min(...rivalMs)];
}

/** @param {Api.World} world */
function againstBaseline(world) {
  return againstBest(
    world,
    BASELINE_SPLITS.map((splits) => baselineTick(world, splits)),
    ROUNDS,
  );
}

/** @param {Api.World} world */
function againstYuka(world) {
  const tickWith = (/** @type {number} */ cellSide) =>
    inSequence(FLOCKS.map(({ label }) => yukaFlock(world.agents(label), cellSide)));
  return againstBest(world, YUKA_CELL_SIDES.map(tickWith), FEW_ROUNDS);
}

/** @param {Api.World[]} worlds */
function againstEachOther(...worlds) {
  return race(
    worlds.map((world) => () => world.step()),
    FEW_ROUNDS,
  );
}

/** @param {typeof Api} api */
export async function measureSpace(api) {
  // With seed 1, two birds are a rounding error from the neighbour radius on the fifth tick, and the two
  // engines take them differently. From there on their flocks are different ones.
  await withWorlds(api, [{ ...birdsInSpace(3000), seed: 2 }], checkAgreement);
  const spread = await withWorlds(api, [birdsInSpace(3e4)], againstBaseline);
  const formed = await withWorlds(api, [birdsInSpace(3e4)], (world) => {
    world.step(FLOCKING_TICKS);
    return againstBaseline(world);
  });
  const rows = [
    row("30,000 birds, and tuned JavaScript", spread, "at least 4.5"),
    row("the same, formed", formed, "at least 4.5"),
    row("10,000 birds, and Yuka", await withWorlds(api, [birdsInSpace(1e4)], againstYuka), "at least 50"),
    row(
      "30,000 birds in the plane, and in space",
      await withWorlds(api, [birds(3e4), birdsInSpace(3e4)], againstEachOther),
      "",
    ),
  ];
  for (const { shape, sceneOf, count } of GROWTH_RACES) {
    const times = await withWorlds(api, [sceneOf(count), sceneOf(10 * count)], againstEachOther);
    rows.push(row(`${count} birds in ${shape}, and ten times as many`, times, "at most 12"));
  }
  return rows;
}
