// Runs the frozen models of tests/fixtures/models. `npm run validate` prints these figures, and
// tests/node/models.test.js holds them to their reference values.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./process.js";

/** @typedef {typeof import("../www/api/index.js").createWorld} CreateWorld */
/** @typedef {Awaited<ReturnType<CreateWorld>>} World */

const SEED_COUNT = 10;
/** An epidemic is over long before this, so reaching it is a fault. */
const MAX_EPIDEMIC_TICKS = 20_000;

/** @param {string} name */
export function frozenModel(name) {
  return JSON.parse(readFileSync(join(root, `tests/fixtures/models/${name}.json`), "utf8"));
}

/** @param {number[]} values */
export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/**
 * @param {World} world
 * @param {string} nameOrFormula
 */
function numberOf(world, nameOrFormula) {
  return Number(world.measure(nameOrFormula));
}

/**
 * What `run` gives on a fresh world for each seed from 1 up.
 * @template Result
 * @param {CreateWorld} createWorld
 * @param {Record<string, any>} scene
 * @param {number} seedCount
 * @param {(world: World) => Result} run
 */
export async function overSeeds(createWorld, scene, seedCount, run) {
  const results = [];
  for (let seed = 1; seed <= seedCount; seed++) {
    const world = await createWorld(scene, { seed });
    results.push(run(world));
    world.free();
  }
  return results;
}

/**
 * Runs until nobody is sick. `headCounts` has each total that the three groups had on some tick.
 * @param {World} world
 */
function finishEpidemic(world) {
  const headCounts = new Set();
  while (numberOf(world, "sick") > 0) {
    if (world.tick > MAX_EPIDEMIC_TICKS) throw new Error("The epidemic does not end.");
    world.step();
    headCounts.add(numberOf(world, "count('healthy') + count('sick') + count('immune')"));
  }
  return { immune: numberOf(world, "immune"), headCounts: [...headCounts] };
}

/** @param {CreateWorld} createWorld */
export function epidemic(createWorld) {
  return overSeeds(createWorld, frozenModel("epidemic"), SEED_COUNT, finishEpidemic);
}

/**
 * The share of 2,000 who ever fall sick, when all sense all and each case causes two more at first.
 * @param {CreateWorld} createWorld
 */
export function wellMixedEpidemic(createWorld) {
  const people = 2000;
  const firstCases = 10;
  const scene = frozenModel("epidemic");
  scene.params.contagion = (2 * scene.params.recovery) / people;
  // No two places in the wrapped field are this far apart.
  scene.prefabs.healthy.senses.contacts.radius = 20;
  scene.spawn[0].count = people - firstCases;
  scene.spawn[1].count = firstCases;
  return overSeeds(createWorld, scene, 4, (world) => finishEpidemic(world).immune / people);
}

/**
 * How well phase follows the angle round the swarm's middle, in whichever direction it runs: 0 to 1.
 * @param {World} world
 */
function ringOrder(world) {
  const bearing = `angle(position - [${world.measure("mean(agents, position)")}])`;
  const orders = ["+", "-"].map((sign) => numberOf(world, `length(mean(agents, polar(${bearing} ${sign} phase)))`));
  return Math.max(...orders);
}

/**
 * The state of 60 swarmalators after 700 ticks, as means over the seeds.
 * @param {CreateWorld} createWorld
 * @param {{ J: number, K: number }} params
 */
export async function swarmalators(createWorld, params) {
  const scene = { ...frozenModel("swarmalators"), params };
  scene.spawn[0].count = 60;
  const runs = await overSeeds(createWorld, scene, SEED_COUNT, (world) => {
    world.step(700);
    return [numberOf(world, "sync"), ringOrder(world), numberOf(world, "mean(agents, speed)")];
  });
  const [sync, ring, speed] = [0, 1, 2].map((column) => mean(runs.map((run) => run[column])));
  return { sync, ring, speed };
}

/**
 * The mean numbers of sheep and wolves, counted each second from 200 s to 400 s.
 * @param {CreateWorld} createWorld
 */
export function ecosystem(createWorld) {
  return overSeeds(createWorld, frozenModel("ecosystem"), 3, (world) => {
    world.step(2000);
    const sheep = [];
    const wolves = [];
    while (world.tick < 4000) {
      world.step(10);
      sheep.push(numberOf(world, "sheep"));
      wolves.push(numberOf(world, "wolves"));
    }
    return { sheep: mean(sheep), wolves: mean(wolves), fewest: Math.min(...sheep, ...wolves) };
  });
}

/**
 * The harvest after 80 s. `totals` has each sum of lying, carried and harvested food on some tick.
 * @param {CreateWorld} createWorld
 * @param {number} keenness
 */
export function ants(createWorld, keenness) {
  const scene = frozenModel("ants");
  scene.params.keenness = keenness;
  return overSeeds(createWorld, scene, 5, (world) => {
    const totals = new Set();
    while (world.tick < 800) {
      world.step();
      totals.add(numberOf(world, "sum(patches, patch.food) + count('carriers') + world.harvest"));
    }
    return { harvest: numberOf(world, "harvest"), totals: [...totals] };
  });
}

/**
 * How many leave in a second, from the start until the room is empty or two minutes have passed.
 * @param {CreateWorld} createWorld
 */
export function door(createWorld) {
  return overSeeds(createWorld, frozenModel("door"), SEED_COUNT, (world) => {
    while (world.count > 0 && world.time < 120) world.step(20);
    return { flow: numberOf(world, "out") / world.time, stuck: world.count };
  });
}
