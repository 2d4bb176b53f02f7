// What each step off the plainest flock costs. The unit is a *plain tick*: one of 10,000 birds on the three
// built-in rules. Every other world has as many agents, at the same density.
import {
  BIRDS_PER_AREA,
  birds,
  birdsInSpace,
  DT,
  FLOCKING_TICKS,
  formulaBirds,
  NEIGHBOR_RADIUS,
  withSteering,
} from "./scenes.js";
import { inSequence, race, rounded, verdict } from "./timing.js";

/** @import * as Api from "../www/api/index.js" */

export const PLAIN_BIRDS = 1e4;
const ROUNDS = 15;
/** A plain tick is short, and the first after another world's turn finds the caches cold. */
export const PLAIN_TICKS_PER_TURN = 4;
/** By this tick, the JavaScript engine has compiled what a mind calls. */
const MIND_WARMUP_TICKS = 3;

/**
 * Turns toward the mean heading of its neighbours, and a little toward their middle. It reads four
 * fields of each. The sandbox is given its source text, so it uses nothing from outside.
 * @type {Api.Brain}
 */
const follower = (me, agents) => {
  let x = 0;
  let y = 0;
  let heading = 0;
  let speed = 0;
  for (const other of agents) {
    x += other.x - me.x;
    y += other.y - me.y;
    heading += other.heading - me.heading;
    speed += other.speed - me.speed;
  }
  const aside = Math.cos(me.heading) * y - Math.sin(me.heading) * x;
  return { accel: 0.01 * speed, turn: 0.01 * (heading + aside) };
};

/**
 * Birds that have some other mind than steering. They fly in one wrapped square, and sense 14 others.
 * @param {object} mind The keys of the prefab that give it.
 * @param {object} [rest] Further keys of the scene.
 */
function birdsWithMind(mind, rest) {
  const side = Math.sqrt(PLAIN_BIRDS / BIRDS_PER_AREA);
  return {
    seed: 1,
    bounds: { type: "wrap", min: [0, 0], max: [side, side] },
    prefabs: { thinker: { body: { type: "bird", minSpeed: 1 }, sensorRadius: NEIGHBOR_RADIUS, ...mind } },
    spawn: [{ prefab: "thinker", count: PLAIN_BIRDS }],
    ...rest,
  };
}

/**
 * @typedef {object} Choice
 * @property {string} what
 * @property {Api.Scene} scene
 * @property {Api.Scene} [plain] The world that it is measured in, if that is not the usual one.
 * @property {number} [warmup] The ticks that both run first.
 * @property {number} [most] The target, in plain ticks.
 */

const NEAREST = { nearest: 7 };
const NEAREST_TARGET = 5;

/** @type {Choice[]} */
const CHOICES = [
  { what: "a field of view", scene: withSteering(birds(PLAIN_BIRDS), { fieldOfView: 5 }) },
  { what: "the rules as formulas", scene: formulaBirds(PLAIN_BIRDS) },
  { what: "three dimensions", scene: birdsInSpace(PLAIN_BIRDS) },
  { what: "nearest: 7", scene: withSteering(birds(PLAIN_BIRDS), NEAREST), most: NEAREST_TARGET },
  {
    what: "nearest: 7, both formed",
    scene: withSteering(birds(PLAIN_BIRDS), NEAREST),
    warmup: FLOCKING_TICKS,
    most: NEAREST_TARGET,
  },
  {
    what: "nearest: 7, both in 3D",
    scene: withSteering(birdsInSpace(PLAIN_BIRDS), NEAREST),
    plain: birdsInSpace(PLAIN_BIRDS),
    most: NEAREST_TARGET,
  },
  {
    what: "nearest: 7, both in 3D and formed",
    scene: withSteering(birdsInSpace(PLAIN_BIRDS), NEAREST),
    plain: birdsInSpace(PLAIN_BIRDS),
    warmup: FLOCKING_TICKS,
    most: NEAREST_TARGET,
  },
  {
    what: "a JavaScript action that does nothing",
    scene: birdsWithMind({ behavior: "idler" }, { assets: { "idler.behavior": "{ sequence: [idle] }" } }),
    warmup: MIND_WARMUP_TICKS,
    most: 25,
  },
  {
    what: "a JavaScript brain that reads 14 neighbours",
    scene: birdsWithMind({ brain: "follower" }),
    warmup: MIND_WARMUP_TICKS,
    most: 30,
  },
  {
    what: "the same brain among birds with a var",
    scene: birdsWithMind({ brain: "follower", vars: { energy: 1 } }),
    warmup: MIND_WARMUP_TICKS,
  },
  {
    what: "the same brain in the sandbox",
    scene: birdsWithMind({ brain: "sandboxed" }, { brains: { sandboxed: String(follower) } }),
    warmup: MIND_WARMUP_TICKS,
  },
];

/** @type {Api.OwnFunctions} */
const FUNCTIONS = { brains: { follower }, actions: { idle: () => "running" } };

/**
 * The world that another is measured in. It takes more ticks in a turn, so they are shorter. Otherwise
 * it would be the first to gather into dense flocks, and would flatter the other.
 * @param {typeof Api} api
 * @param {Api.Scene} scene
 */
export function createPlainWorld(api, scene = birds(PLAIN_BIRDS)) {
  return api.createWorld({ ...scene, dt: DT / PLAIN_TICKS_PER_TURN });
}

/**
 * @param {typeof Api} api
 * @param {Choice} choice
 */
export async function measureChoice(api, { what, scene, plain, warmup = 0, most }) {
  const plainWorld = await createPlainWorld(api, plain);
  const world = await api.createWorld(scene, FUNCTIONS);
  plainWorld.step(PLAIN_TICKS_PER_TURN * warmup);
  world.step(warmup);
  const plainTurn = inSequence(Array(PLAIN_TICKS_PER_TURN).fill(() => plainWorld.step()));
  const [plainTurnMs, ms] = race([plainTurn, () => world.step()], ROUNDS);
  // A mind that has failed would seem fast.
  const [message] = world.messages();
  if (message) throw new Error(`${what}: ${message}`);
  plainWorld.free();
  world.free();

  const plainMs = plainTurnMs / PLAIN_TICKS_PER_TURN;
  const ratio = ms / plainMs;
  return {
    what,
    ms: rounded(ms),
    "a plain tick": rounded(plainMs),
    "plain ticks": rounded(ratio),
    target: most ? `at most ${most}` : "",
    met: most ? verdict(ratio <= most) : "",
  };
}

/** @param {typeof Api} api */
export async function measureChoices(api) {
  const rows = [];
  for (const choice of CHOICES) rows.push(await measureChoice(api, choice));
  return rows;
}
