// What a user's own model costs: its formulas, its births and deaths, and its vars.

import { BASELINE_SPLITS, baselineTick, checkAgreement } from "./baseline.js";
import { birds, DEER_WARMUP_TICKS, DT, deer, FLOCKING_TICKS, FLOCKS, formulaBirds } from "./scenes.js";
import { race, rounded, verdict } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

const FORMULA_BIRDS = 3e4;
/** Formulas are to be at least this many times as fast as tuned JavaScript. */
const FORMULA_TARGET = 2;
const FORMULA_ROUNDS = 41;

/** This share of the agents is born on each tick, and as many die. */
const TURNOVER = 0.01;
/** That may make a tick this many times as long. */
const TURNOVER_TARGET = 2;
const TURNOVER_AGENTS = 1e5;
/** A turn takes in one sort of storage by place, since births and deaths wear that order down. */
const TICKS_PER_TURN = 32;
const TURNOVER_ROUNDS = 5;

/**
 * @param {string} what
 * @param {number} ms
 * @param {string} base
 * @param {number} baseMs
 */
function timesRow(what, ms, base, baseMs) {
  return { what, ms: rounded(ms), against: base, "its ms": rounded(baseMs) };
}

/**
 * @param {typeof Api} api
 * @param {number} warmup
 */
function raceFormulas(api, warmup) {
  return withWorlds(api, [formulaBirds(FORMULA_BIRDS)], (world) => {
    world.step(warmup);
    const ticks = [() => world.step(), ...BASELINE_SPLITS.map((splits) => baselineTick(world, splits))];
    const [ownMs, ...baselineMs] = race(ticks, FORMULA_ROUNDS);
    const bestMs = Math.min(...baselineMs);
    const what = `${FORMULA_BIRDS} birds on formulas, ${warmup > 0 ? "formed" : "spread"}`;
    const ratio = bestMs / ownMs;
    const target = `at least ${FORMULA_TARGET}`;
    return {
      ...timesRow(what, ownMs, "tuned JS", bestMs),
      "×": rounded(ratio),
      target,
      met: verdict(ratio >= FORMULA_TARGET),
    };
  });
}

/**
 * The same scene, in which each agent may have a child and may die. A child starts a little way off,
 * so that the crowd keeps its spacing.
 * @param {Api.Scene} scene
 * @returns {Api.Scene}
 */
function withTurnover(scene) {
  const rate = -Math.log(1 - TURNOVER) / DT;
  const mortal = (/** @type {{ prefab: string }} */ { prefab }) => {
    const spawn = { prefab: `${prefab}Mortal`, at: "position + 4 * randomDirection()" };
    return [
      `${prefab}Mortal`,
      {
        parent: prefab,
        update: [
          { rate, spawn },
          { rate, die: true },
        ],
      },
    ];
  };
  return {
    ...scene,
    maxAgents: 2 * TURNOVER_AGENTS,
    prefabs: { ...scene.prefabs, ...Object.fromEntries(scene.spawn.map(mortal)) },
    spawn: scene.spawn.map((/** @type {{ prefab: string }} */ entry) => ({
      ...entry,
      prefab: `${entry.prefab}Mortal`,
    })),
  };
}

/**
 * @param {typeof Api} api
 * @param {string} name
 * @param {Api.Scene} scene
 * @param {number} warmup
 */
function raceTurnover(api, name, scene, warmup) {
  return withWorlds(api, [scene, withTurnover(scene)], (steady, mortal) => {
    steady.step(warmup);
    mortal.step(warmup);
    const turns = [steady, mortal].map((world) => () => world.step(TICKS_PER_TURN));
    const [steadyMs, mortalMs] = race(turns, TURNOVER_ROUNDS).map((turnMs) => turnMs / TICKS_PER_TURN);
    const ratio = mortalMs / steadyMs;
    const row = timesRow(`${TURNOVER_AGENTS} ${name}, 1% born and 1% dying`, mortalMs, "none", steadyMs);
    return {
      ...row,
      "×": rounded(ratio),
      target: `at most ${TURNOVER_TARGET}`,
      met: verdict(ratio <= TURNOVER_TARGET),
    };
  });
}

/** @param {typeof Api} api */
export async function measureModels(api) {
  await withWorlds(api, [formulaBirds(3000)], checkAgreement);
  return [
    await raceFormulas(api, 0),
    await raceFormulas(api, FLOCKING_TICKS),
    await raceTurnover(api, "birds", birds(TURNOVER_AGENTS), 0),
    await raceTurnover(api, "deer", deer(TURNOVER_AGENTS), DEER_WARMUP_TICKS),
  ];
}

/**
 * Birds that have so many vars, each of which a step changes on every tick.
 * @param {number} count
 * @param {number} varCount
 */
export function birdsWithVars(count, varCount) {
  const names = Array.from({ length: varCount }, (_, index) => `var${index}`);
  const vars = Object.fromEntries(names.map((name) => [name, 0]));
  const update = [{ set: Object.fromEntries(names.map((name) => [name, `${name} + speed`])) }];
  const scene = birds(count);
  const prefabs = FLOCKS.map(({ label }) => [label, { ...scene.prefabs[label], vars, update }]);
  return { ...scene, prefabs: Object.fromEntries(prefabs) };
}
