// Runs the tuned JavaScript baseline beside a world of the benchmark's birds.
import { FLOCKS } from "./scenes.js";
import { inSequence } from "./timing.js";
import { TunedFlock } from "./tuned.js";
import { TunedFlockInSpace } from "./tuned-space.js";

/** @import * as Api from "../www/api/index.js" */

/**
 * The baseline is raced with each of these numbers of cells to a neighbour radius along a row, and
 * its best time counts. With the first, its cells are square.
 */
export const BASELINE_SPLITS = [1, 2, 4];

/** Flocking is chaotic, so rounding soon parts the baseline from Flockwork. They are compared early. */
export const AGREEMENT_TICKS = 10;
/** A baseline that strays further than this is doing other work, and racing it would mean nothing. */
const MAX_BASELINE_GAP = 0.01;

/**
 * The baseline for one of a world's flocks, in that world's dimensions.
 * @param {Api.World} world
 * @param {(typeof FLOCKS)[number]} flock
 * @param {number} splits
 */
function tunedFlock(world, { label, avoidanceRadius }, splits) {
  const agents = world.agents(label);
  const { z, pitch } = agents;
  if (z && pitch) return new TunedFlockInSpace({ ...agents, z, pitch }, avoidanceRadius, splits);
  return new TunedFlock(agents, avoidanceRadius, splits);
}

/**
 * Runs the first flock in both engines, and returns the largest distance between a bird and its twin.
 * It throws if that is too large.
 * @param {Api.World} world
 */
export function checkAgreement(world) {
  const baseline = tunedFlock(world, FLOCKS[0], Math.max(...BASELINE_SPLITS));
  for (let tick = 0; tick < AGREEMENT_TICKS; tick++) baseline.step();
  world.step(AGREEMENT_TICKS);

  // The world lists birds by id, and the first flock's ids start at 1. The baseline has its own order.
  const { x, y, z } = world.agents(FLOCKS[0].label);
  const twins = baseline.current;
  const twinZ = "z" in twins ? /** @type {Float32Array} */ (twins.z) : undefined;
  const gaps = Array.from(twins.id, (id, index) => {
    const inZ = z && twinZ ? twinZ[index] - z[id - 1] : 0;
    return Math.hypot(twins.x[index] - x[id - 1], twins.y[index] - y[id - 1], inZ);
  });
  const gap = Math.max(...gaps);
  const agrees = gap < MAX_BASELINE_GAP;
  if (!agrees) throw new Error(`The baseline has strayed ${gap} from Flockwork's motion.`);
  return gap;
}

/**
 * A tick of the baseline for all three flocks, starting from the world's present state.
 * @param {Api.World} world
 * @param {number} splits
 */
export function baselineTick(world, splits) {
  const flocks = FLOCKS.map((flock) => tunedFlock(world, flock, splits));
  return inSequence(flocks.map((flock) => () => flock.step()));
}
