// Costs that must not grow faster than the job. Each case times a base and a variant of it within one
// run, and their ratio has a target.
import * as scenes from "./cost-scenes.js";
import { birds, bugs, DEER_WARMUP_TICKS, deer, NEIGHBOR_RADIUS } from "./scenes.js";
import { median, race, rounded, verdict } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

/** @typedef {(count: number) => Api.Scene} SceneOf */

/**
 * @typedef {object} Cost
 * @property {string} name
 * @property {number} count The size of the base: its agents, unless the name says otherwise.
 * @property {string} variant What the base is compared with.
 * @property {number} target The most that the variant may take, in times the base.
 * @property {(api: typeof Api, count: number) => Promise<number[]>} measure Gives the milliseconds of
 *   the base and of the variant.
 */

/** Ten times the job may take this many times as long, which leaves room for caches and logarithms. */
const GROWTH_TARGET = 15;
/** One odd agent, or the order of spawns, may add half to a tick. */
const ODD_AGENT_TARGET = 1.5;
/** One edit on every tick may add a quarter to a tick of a large world. */
const EDIT_TARGET = 1.25;
/** A search for a route may hold the page up for this many frames. */
const FRAMES_TARGET = 2;
const FRAME_MS = 1000 / 60;

const ROUNDS = 9;
/** Work that needs a new world each time gets fewer rounds. */
const FRESH_ROUNDS = 5;
/** Birds soon leave the layout that a case is about, so their turns are short. */
const TICKS_PER_TURN = 2;
const EDITS_PER_TURN = 8;
/** A hive does everything at once, so it is timed through the whole of its tree: a wait, a search and a walk. */
const HIVE_TICKS = 400;
const MOST_POLYGON_POINTS = 4096;

/**
 * Races two scenes. Gives the milliseconds of one call of `work` on each.
 * @param {typeof Api} api
 * @param {Api.Scene[]} pair
 * @param {(world: Api.World) => unknown} work
 */
function racePair(api, pair, work) {
  return withWorlds(api, pair, (...worlds) => {
    const turns = worlds.map((world) => () => {
      for (let call = 0; call < TICKS_PER_TURN; call++) work(world);
    });
    return race(turns, ROUNDS).map((turnMs) => turnMs / TICKS_PER_TURN);
  });
}

/** @param {Api.World} world */
function tick(world) {
  world.step();
}

/** @param {Api.World} world */
function metrics(world) {
  world.metrics();
}

/** @param {() => unknown} work */
function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/**
 * A scene against the same at ten times the size.
 * @param {string} name
 * @param {number} count
 * @param {SceneOf} sceneOf
 * @returns {Cost}
 */
function growth(name, count, sceneOf, work = tick) {
  /** @type {Cost["measure"]} */
  const measure = (api, size) => racePair(api, [sceneOf(size), sceneOf(10 * size)], work);
  return { name, count, variant: "ten times as many", target: GROWTH_TARGET, measure };
}

/**
 * A scene against one that differs in an agent or a few.
 * @param {string} name
 * @param {number} count
 * @param {string} variant
 * @param {(count: number) => Api.Scene[]} pairOf
 * @returns {Cost}
 */
function oddAgent(name, count, variant, pairOf, work = tick) {
  return { name, count, variant, target: ODD_AGENT_TARGET, measure: (api, size) => racePair(api, pairOf(size), work) };
}

/**
 * A scene against the same with one agent far away.
 * @param {string} name
 * @param {number} count
 * @param {SceneOf} sceneOf
 */
function stray(name, count, sceneOf, work = tick) {
  return oddAgent(name, count, "one stray", (size) => [sceneOf(size), scenes.withStray(sceneOf(size))], work);
}

/**
 * Work that is done once in the life of a world, against the same at ten times the size.
 * @param {string} name
 * @param {number} count
 * @param {(api: typeof Api, count: number) => Promise<number>} time Gives the milliseconds in a new world.
 * @returns {Cost}
 */
function freshGrowth(name, count, time, rounds = FRESH_ROUNDS) {
  /** @type {Cost["measure"]} */
  const measure = async (api, size) => {
    const smallMs = [];
    const largeMs = [];
    for (let round = 0; round < rounds; round++) {
      smallMs.push(await time(api, size));
      largeMs.push(await time(api, 10 * size));
    }
    return [median(smallMs), median(largeMs)];
  };
  return { name, count, variant: "ten times as many", target: GROWTH_TARGET, measure };
}

/**
 * Times a scene of so many prefabs, from its settings to the end of its first tick.
 * @param {typeof Api} api
 * @param {number} count
 */
async function timeCreation(api, count) {
  const scene = scenes.manyFlocks(count, 1);
  const start = performance.now();
  const world = await api.createWorld(scene);
  world.step();
  const milliseconds = performance.now() - start;
  world.free();
  return milliseconds;
}

/**
 * Times giving each of so many birds a label and a speed of its own, and the tick after that.
 * @param {typeof Api} api
 * @param {number} count
 */
function timeLabelling(api, count) {
  return withWorlds(api, [scenes.flock(count)], (world) =>
    millisecondsOf(() => {
      for (const id of world.agents().id) {
        world.tag(id, `bird${id}`);
        world.setSpeed(`bird${id}`, 1 + id / count);
      }
      world.step();
    }),
  );
}

/**
 * The mean tick of a hive in unison.
 * @param {typeof Api} api
 * @param {number} count
 */
function timeHive(api, count) {
  const meanTick = (/** @type {Api.World} */ world) => millisecondsOf(() => world.step(HIVE_TICKS)) / HIVE_TICKS;
  return withWorlds(api, [scenes.hiveInUnison(count)], meanTick);
}

/**
 * Times the first search for a way round a polygon. One that finds none counts as taking for ever.
 * @param {typeof Api} api
 * @param {number} pointCount
 */
async function timeRoute(api, pointCount) {
  let hasRoute = false;
  /** @type {Record<string, Api.Action>} */
  const actions = {
    aim: (_me, _params, tools) => {
      tools.setTarget(scenes.BEHIND_POLYGON);
      return "success";
    },
    report_route: () => {
      hasRoute = true;
      return "success";
    },
  };
  const world = await api.createWorld(scenes.roundPolygon(pointCount), { actions });
  const milliseconds = millisecondsOf(() => world.step());
  world.free();
  return hasRoute ? milliseconds : Infinity;
}

/**
 * @param {typeof Api} api
 * @param {number} pointCount
 */
async function routeAgainstFrame(api, pointCount) {
  const times = [];
  for (let round = 0; round < FRESH_ROUNDS; round++) times.push(await timeRoute(api, pointCount));
  return [FRAME_MS, median(times)];
}

/**
 * @typedef {object} Crowd
 * @property {string} name
 * @property {SceneOf} sceneOf
 * @property {number} warmup The ticks that it runs before it is timed.
 * @property {string} prefab One of its prefabs.
 * @property {string} setting The pointer of a setting of that prefab, for which about 3 is a fit value.
 */

/** @type {Crowd} */
const BIRDS = { name: "birds", sceneOf: birds, warmup: 0, prefab: "blue", setting: "/prefabs/blue/body/maxSpeed" };
/** @type {Crowd} */
const DEER = {
  name: "deer",
  sceneOf: deer,
  warmup: DEER_WARMUP_TICKS,
  prefab: "deer",
  setting: "/prefabs/deer/body/speed",
};

/**
 * Each gets a world ready, and returns the edit to make before a tick. `step` counts the edits from 1.
 * @satisfies {Record<string, (world: Api.World, crowd: Crowd) => (step: number) => unknown>}
 */
const EDITS = {
  "one `spawn`": (world, crowd) => () => world.spawn(crowd.prefab),
  "one `remove`": (world) => (step) => world.remove(step),
  "one `set`": (world, crowd) => (step) => world.set(crowd.setting, 3 + (step % 10) / 100),
  "an obstacle dragged": (world) => {
    const id = world.addObstacle({ shape: "circle", at: [10, 10], radius: 2 });
    return (step) => world.moveObstacle(id, [10 + step / 4, 10 + step / 4]);
  },
};

/**
 * A plain tick against a tick with an edit before it. They take turns in one world.
 * @param {Crowd} crowd
 * @param {keyof typeof EDITS} editName
 * @returns {Cost}
 */
function editEveryTick(crowd, editName) {
  /** @param {Api.World} world */
  const raceTicks = (world) => {
    const edit = EDITS[editName](world, crowd);
    world.step(crowd.warmup);
    let step = 0;
    const plainTurn = () => world.step(EDITS_PER_TURN);
    const editedTurn = () => {
      for (let index = 0; index < EDITS_PER_TURN; index++) {
        edit(++step);
        world.step();
      }
    };
    return race([plainTurn, editedTurn], ROUNDS).map((turnMs) => turnMs / EDITS_PER_TURN);
  };
  /** @type {Cost["measure"]} */
  const measure = (api, count) => withWorlds(api, [crowd.sceneOf(count)], raceTicks);
  return { name: `A tick of ${crowd.name}`, count: 1e5, variant: editName, target: EDIT_TARGET, measure };
}

/** @type {SceneOf} */
const nearestSeven = (count) => scenes.flock(count, { nearest: 7 });

/** @type {Cost[]} */
export const COSTS = [
  stray("Plain flocking", 2e4, scenes.flock),
  stray("`nearest: 7`", 5000, nearestSeven),
  growth("`nearest: 7` with a stray", 5000, (count) => scenes.withStray(nearestSeven(count))),
  growth("`nearest: 7` in clumps", 2000, scenes.clumps),
  growth("`nearest: 7` with a narrow view", 2000, (count) => scenes.flock(count, { nearest: 7, fieldOfView: 0.5 })),
  growth("`nearest: 7` of 3 in `otherFlocks`", 2000, (count) => scenes.fewOthers(count, 3)),
  growth("`nearest: 7` of 20 in `otherFlocks`", 2000, (count) => scenes.fewOthers(count, 20)),
  growth("`nearest: 7` in `otherFlocks`, 10 flocks", 2000, (count) => scenes.manyFlocks(10, count / 10)),
  growth("`nearest: 7` in `otherFlocks`, flocks of 20", 2000, (count) => scenes.manyFlocks(count / 20, 20)),
  growth("`{ group }` targets, two flocks apart", 2000, scenes.twoFlocksApart),
  growth("A wide `check_nearby` that succeeds", 5000, (count) => scenes.lookouts(count, "in reach")),
  growth("A wide `check_nearby` that fails", 5000, (count) => scenes.lookouts(count, "out of reach")),
  oddAgent("A flock with three hawks", 2e4, "they see everyone", (count) => [
    scenes.flockWithHawks(count, NEIGHBOR_RADIUS),
    scenes.flockWithHawks(count, scenes.WHOLE_WORLD),
  ]),
  oddAgent("Bugs", 5000, "the first sees everyone", (count) => [bugs(count), scenes.farSightedBug(count, "first")]),
  oddAgent("Bugs, of which the last sees everyone", 5000, "it is spawned first", (count) => [
    scenes.farSightedBug(count, "last"),
    scenes.farSightedBug(count, "first"),
  ]),
  stray("`metrics()`", 1e4, scenes.flock, metrics),
  growth("`metrics()` in clumps", 2000, scenes.clumps, metrics),
  growth("`hide`, with an obstacle for every ten birds", 1000, scenes.hiders),
  freshGrowth("Creating a scene of so many prefabs", 100, timeCreation),
  freshGrowth("A label and a `setSpeed` for each bird", 200, timeLabelling),
  // The first of these crosses the size of a processor's caches, and the second lies beyond it.
  freshGrowth("A hive in unison", 1e4, timeHive, 1),
  freshGrowth("A hive in unison", 4e4, timeHive, 1),
  editEveryTick(BIRDS, "one `spawn`"),
  editEveryTick(BIRDS, "one `remove`"),
  editEveryTick(BIRDS, "one `set`"),
  editEveryTick(DEER, "one `spawn`"),
  editEveryTick(DEER, "one `remove`"),
  editEveryTick(DEER, "one `set`"),
  editEveryTick(DEER, "an obstacle dragged"),
  freshGrowth("`find_path` round a polygon of so many points", Math.floor(MOST_POLYGON_POINTS / 10), timeRoute),
  {
    name: "A frame at 60 Hz",
    count: MOST_POLYGON_POINTS,
    variant: "`find_path` round a polygon of so many points",
    target: FRAMES_TARGET,
    measure: routeAgainstFrame,
  },
];

/**
 * Makes a table with a row for each cost.
 * @param {typeof Api} api
 */
export async function measureCosts(api, costs = COSTS) {
  const rows = [];
  for (const { name, count, variant, target, measure } of costs) {
    const [baseMs, variantMs] = await measure(api, count);
    const ratio = variantMs / baseMs;
    rows.push({
      base: name,
      size: count,
      ms: rounded(baseMs),
      variant,
      "its ms": rounded(variantMs),
      "×": rounded(ratio),
      "at most": target,
      met: verdict(ratio <= target),
    });
  }
  return rows;
}
