// What a game's calls cost, in a world and in one of ten times the agents.
import { birds, deer } from "./scenes.js";
import { race, rounded, verdict } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

const SMALL_COUNT = 1e4;
const CALLS_PER_TURN = 2000;
const ROUNDS = 9;
/** A call may take this many times as long in the larger world, whose columns fit the caches less well. */
const GROWTH_TARGET = 2;
/** It is a prime, so that the calls go all over a world. */
const ID_STRIDE = 7919;
/** A deer has room to be moved this far. */
const NUDGE = 0.01;
const NEAR_RADIUS = 1.5;

/** @typedef {(world: Api.World, id: number, at: Api.Point) => void} Call It is given an agent and its place. */

/** @type {{ what: string, sceneOf: (count: number) => Api.Scene, call: Call }[]} */
const CALLS = [
  { what: "setAgent moves a bird", sceneOf: birds, call: (world, id, [x, y]) => world.setAgent(id, { at: [y, x] }) },
  { what: "setAgent moves a deer", sceneOf: deer, call: nudge },
  {
    what: "setAgent gives a speed factor",
    sceneOf: birds,
    call: (world, id) => world.setAgent(id, { speedFactor: 1 + 1 / id }),
  },
  { what: "drive", sceneOf: birds, call: (world, id, at) => world.drive(id, at) },
  { what: "near", sceneOf: birds, call: (world, _, at) => world.near(at, NEAR_RADIUS) },
];

/** @type {Call} */
function nudge(world, id, [x, y]) {
  try {
    world.setAgent(id, { at: [x + NUDGE, y] });
  } catch (error) {
    if (/** @type {Api.FlockworkError} */ (error).code !== "no-room") throw error;
  }
}

/**
 * @param {Api.World} world
 * @param {Call} call
 */
function turnOfCalls(world, call) {
  const { count, id, x, y } = world.agents();
  let row = 0;
  return () => {
    for (let index = 0; index < CALLS_PER_TURN; index++) {
      row = (row + ID_STRIDE) % count;
      call(world, id[row], [x[row], y[row]]);
    }
  };
}

/** @param {typeof Api} api */
export async function measureDriving(api) {
  const rows = [];
  for (const { what, sceneOf, call } of CALLS) {
    const [smallMs, largeMs] = await withWorlds(api, [sceneOf(SMALL_COUNT), sceneOf(10 * SMALL_COUNT)], (...worlds) =>
      race(
        worlds.map((world) => turnOfCalls(world, call)),
        ROUNDS,
      ),
    );
    rows.push({
      call: what,
      "µs among 10,000": rounded((1000 * smallMs) / CALLS_PER_TURN),
      "among 100,000": rounded((1000 * largeMs) / CALLS_PER_TURN),
      "×": rounded(largeMs / smallMs),
      target: `at most ${GROWTH_TARGET}`,
      met: verdict(largeMs / smallMs <= GROWTH_TARGET),
    });
  }
  return rows;
}

/**
 * What the first calls after a tick cost, before there is a grid for them, and what many do.
 * @param {typeof Api} api
 */
export function measureCallsAfterTick(api) {
  return withWorlds(api, [deer(10 * SMALL_COUNT)], (world) =>
    [1, 10, 100, 1000].map((callCount) => {
      const ids = Array.from({ length: callCount }, (_, index) => 1 + ((index * ID_STRIDE) % world.count));
      /** @type {Api.Point[]} */
      let places = [];
      const readPlaces = () => {
        places = ids.map((id) => world.inspect(id)).map(({ x, y }) => [x, y]);
      };
      const moveAll = () => {
        for (const [index, id] of ids.entries()) nudge(world, id, places[index]);
      };
      const [tickMs, , callsMs] = race([() => world.step(), readPlaces, moveAll], ROUNDS);
      return {
        "deer moved": callCount,
        ms: rounded(callsMs),
        "a tick": rounded(tickMs),
        ticks: rounded(callsMs / tickMs),
      };
    }),
  );
}

/**
 * How much longer a tick takes when its events are kept and read.
 * @param {typeof Api} api
 */
export async function measureEvents(api) {
  const rows = [];
  for (const { what, scene } of [
    { what: "2,000 birds", scene: birds(2000) },
    { what: "100,000 birds", scene: birds(1e5) },
    { what: "10,000 deer", scene: deer(1e4) },
  ]) {
    const plain = await api.createWorld(scene);
    const heard = await api.createWorld(scene, { events: true });
    const tickAndListen = () => {
      heard.step();
      heard.events();
    };
    const [plainMs, heardMs] = race([() => plain.step(), tickAndListen], 10 * ROUNDS);
    rows.push({ world: what, ms: rounded(plainMs), "with events": rounded(heardMs), "×": rounded(heardMs / plainMs) });
    plain.free();
    heard.free();
  }
  return rows;
}
