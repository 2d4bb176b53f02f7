// The measurements of the simulation, which run alike in Node and in a browser. Each makes one table.
import { AGREEMENT_TICKS, BASELINE_SPLITS, baselineTick, checkAgreement } from "./baseline.js";
import { measureChoices } from "./choices.js";
import { measureCosts } from "./costs.js";
import { raceDiffusion } from "./diffusion.js";
import { measureCallsAfterTick, measureDriving, measureEvents } from "./driving.js";
import { birdsWithVars, measureModels } from "./models.js";
import { floccFlock, mistreevousHerd, YUKA_CELL_SIDES, yukaFlock } from "./rivals.js";
import { birds, birdsInSpace, bugs, DEER_WARMUP_TICKS, deer, FLOCKING_TICKS, FLOCKS } from "./scenes.js";
import { measureSpace } from "./space.js";
import { measureTables } from "./tables.js";
import { inSequence, median, race, rounded } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */
/** @import { Report } from "./timing.js" */

/** By this tick, bugs are chasing. */
const BUG_WARMUP_TICKS = 20;

/** A small world runs several ticks in a turn, to be long enough to time. The largest runs few rounds. */
const BASELINE_RACES = [
  { count: 1e3, warmup: 0, ticksPerTurn: 4, rounds: 21 },
  { count: 1e4, warmup: 0, ticksPerTurn: 1, rounds: 21 },
  { count: 3e4, warmup: 0, ticksPerTurn: 1, rounds: 21 },
  { count: 1e5, warmup: 0, ticksPerTurn: 1, rounds: 21 },
  { count: 1e6, warmup: 0, ticksPerTurn: 1, rounds: 5 },
  { count: 1e4, warmup: FLOCKING_TICKS, ticksPerTurn: 1, rounds: 21 },
  { count: 3e4, warmup: FLOCKING_TICKS, ticksPerTurn: 1, rounds: 21 },
];

/** A turn has several ticks, so that work which is done only now and then counts too. */
const GROWTH_RACES = [
  { name: "birds", sceneOf: birds, count: 1e4, warmup: 0, ticksPerTurn: 4 },
  { name: "birds", sceneOf: birds, count: 1e5, warmup: 0, ticksPerTurn: 4 },
  { name: "deer", sceneOf: deer, count: 1e4, warmup: DEER_WARMUP_TICKS, ticksPerTurn: 128 },
  { name: "bugs", sceneOf: bugs, count: 1e4, warmup: BUG_WARMUP_TICKS, ticksPerTurn: 4 },
];

/** The memory of a var is measured as the mean of this many. */
const EXTRA_VARS = 20;

/** A race whose turns are slow has only this many rounds. */
const FEW_ROUNDS = 5;
/** Both herds first run past the three-second wait in their tree, so that every part of it is at work. */
const HERD_WARMUP_ROUNDS = 200;
const HERD_ROUNDS = 41;

/** The tables, by the names that pick them. Memory is measured first, since wasm memory never shrinks. */
const TABLES = {
  memory: { title: "Memory, and the baseline's agreement", measure: measureMemoryAndAgreement },
  baseline: { title: "Milliseconds a tick, against tuned JavaScript", measure: raceBaseline },
  rivals: { title: "Milliseconds a tick, against other libraries", measure: raceRivals },
  growth: { title: "Growth at the same density, and the larger world's phases", measure: measureGrowth },
  deer: { title: "Milliseconds a tick of deer and birds", measure: raceDeerAndBirds },
  models: { title: "Models of the user's own", measure: measureModels },
  diffusion: { title: "Milliseconds a tick of diffusion on 512 × 512 patches", measure: raceDiffusion },
  choices: { title: "What each choice costs, in plain ticks", measure: measureChoices },
  space: { title: "Three dimensions", measure: measureSpace },
  driving: { title: "A game's calls, with no tick between them", measure: measureDriving },
  afterTick: { title: "setAgent just after a tick, among 100,000 deer", measure: measureCallsAfterTick },
  events: { title: "Milliseconds a tick, with events kept and read", measure: measureEvents },
  tables: { title: "Spawning from tables", measure: measureTables },
  costs: { title: "Costs that must not grow faster than the job", measure: measureCosts },
};

/**
 * @param {typeof Api} api
 * @param {Report} report
 * @param {string} [only] The name of the one table to make.
 */
export async function runSuite(api, report, only) {
  if (only !== undefined && !Object.hasOwn(TABLES, only)) {
    throw new Error(`There is no table "${only}". The tables are ${Object.keys(TABLES).join(", ")}.`);
  }
  for (const [name, { title, measure }] of Object.entries(TABLES)) {
    if (only === undefined || only === name) await report(title, await measure(api));
  }
}

/**
 * How much wasm memory grows for each agent of each scene. All are kept until the last is measured,
 * since one would otherwise move into what another has left.
 * @param {typeof Api} api
 * @param {Api.Scene[]} scenes
 */
async function bytesPerAgent(api, scenes) {
  const worlds = [];
  const sizes = [];
  let bytesBefore = 0;
  for (const scene of scenes) {
    const world = await api.createWorld(scene);
    worlds.push(world);
    // The buffers of a tick are made when they are first needed.
    world.step(2);
    const bytes = world.view().id.buffer.byteLength;
    sizes.push((bytes - bytesBefore) / world.count);
    bytesBefore = bytes;
  }
  for (const world of worlds) world.free();
  return sizes;
}

/** @param {typeof Api} api */
async function measureMemoryAndAgreement(api) {
  const [plain, inSpace, oneVar, manyVars] = await bytesPerAgent(api, [
    birds(1e6),
    birdsInSpace(1e6),
    birdsWithVars(1e6, 1),
    birdsWithVars(1e6, 1 + EXTRA_VARS),
  ]);
  const gap = await withWorlds(api, [birds(3000)], checkAgreement);
  return [
    {
      "bytes a bird at 1,000,000": rounded(plain),
      "in three dimensions": rounded(inSpace),
      "with a step and a var": rounded(oneVar),
      "each further var": rounded((manyVars - oneVar) / EXTRA_VARS),
      [`largest gap after ${AGREEMENT_TICKS} ticks`]: rounded(gap),
    },
  ];
}

/** @param {typeof Api} api */
async function raceBaseline(api) {
  const rows = [];
  for (const { count, warmup, ticksPerTurn, rounds } of BASELINE_RACES) {
    const row = await withWorlds(api, [birds(count)], (world) => {
      world.step(warmup);
      const ticks = [() => world.step(), ...BASELINE_SPLITS.map((splits) => baselineTick(world, splits))];
      const turns = ticks.map((tick) => inSequence(Array(ticksPerTurn).fill(tick)));
      const [ownMs, ...baselineMs] = race(turns, rounds).map((turnMs) => turnMs / ticksPerTurn);
      const bestMs = Math.min(...baselineMs);
      return {
        birds: count,
        state: warmup > 0 ? "formed" : "spread",
        Flockwork: rounded(ownMs),
        "tuned JS": rounded(bestMs),
        "× best": rounded(bestMs / ownMs),
        "× square cells": rounded(baselineMs[0] / ownMs),
      };
    });
    rows.push(row);
  }
  return rows;
}

/**
 * @param {string} work
 * @param {number} ownMs
 * @param {string} rival
 * @param {number} rivalMs
 */
function rivalRow(work, ownMs, rival, rivalMs) {
  return { work, Flockwork: rounded(ownMs), rival, "rival's": rounded(rivalMs), "×": rounded(rivalMs / ownMs) };
}

/** @param {typeof Api} api */
function raceRivals(api) {
  const count = 1e4;
  return withWorlds(api, [birds(count), deer(count)], (flocks, herd) => {
    const yukaTicks = YUKA_CELL_SIDES.map((cellSide) =>
      inSequence(FLOCKS.map(({ label }) => yukaFlock(flocks.agents(label), cellSide))),
    );
    const floccTick = inSequence(
      FLOCKS.map(({ label, avoidanceRadius }) => floccFlock(flocks.agents(label), avoidanceRadius)),
    );
    const [birdsMs, floccMs, ...yukaMs] = race([() => flocks.step(), floccTick, ...yukaTicks], FEW_ROUNDS);

    const mistreevousTick = mistreevousHerd(count);
    race([() => herd.step(), mistreevousTick], HERD_WARMUP_ROUNDS);
    // The rival only runs trees, so it is set against the thinking alone as well as the whole tick.
    /** @type {number[]} */
    const thinkMs = [];
    const profiledTick = () => thinkMs.push(herd.profile().think);
    const [deerMs, mistreevousMs] = race([profiledTick, mistreevousTick], HERD_ROUNDS);

    return [
      rivalRow("10,000 birds", birdsMs, "Yuka", Math.min(...yukaMs)),
      rivalRow("10,000 birds", birdsMs, "flocc", floccMs),
      rivalRow("10,000 trees alone", median(thinkMs), "mistreevous", mistreevousMs),
      rivalRow("10,000 deer, whole tick", deerMs, "mistreevous", mistreevousMs),
    ];
  });
}

/**
 * The share of a turn that each phase takes, as text.
 * @param {Record<string, number>[]} profiles The milliseconds of each phase, for each turn.
 * @param {number} turnMs
 */
function phaseShares(profiles, turnMs) {
  const shares = Object.keys(profiles[0]).map((phase) => {
    const phaseMs = median(profiles.map((profile) => profile[phase]));
    return [phase, `${Math.round((100 * phaseMs) / turnMs)}%`];
  });
  return Object.fromEntries(shares);
}

/** @param {typeof Api} api */
async function measureGrowth(api) {
  const rows = [];
  for (const { name, sceneOf, count, warmup, ticksPerTurn } of GROWTH_RACES) {
    const row = await withWorlds(api, [sceneOf(count), sceneOf(10 * count)], (small, large) => {
      small.step(warmup);
      large.step(warmup);
      /** @type {Record<string, number>[]} */
      const profiles = [];
      const turns = [() => small.step(ticksPerTurn), () => profiles.push(large.profile(ticksPerTurn))];
      const [smallTurnMs, largeTurnMs] = race(turns, FEW_ROUNDS);
      return {
        agents: `${count} ${name}`,
        ms: rounded(smallTurnMs / ticksPerTurn),
        "ten times as many": rounded(largeTurnMs / ticksPerTurn),
        "×": rounded(largeTurnMs / smallTurnMs),
        ...phaseShares(profiles, largeTurnMs),
      };
    });
    rows.push(row);
  }
  return rows;
}

/** @param {typeof Api} api */
function raceDeerAndBirds(api) {
  const ticksPerTurn = 8;
  return withWorlds(api, [deer(1e5), birds(2e5)], (herd, flocks) => {
    herd.step(DEER_WARMUP_TICKS);
    const turns = [() => herd.step(ticksPerTurn), () => flocks.step(ticksPerTurn)];
    const [deerMs, birdsMs] = race(turns, FEW_ROUNDS).map((turnMs) => turnMs / ticksPerTurn);
    return [
      { "100,000 deer": rounded(deerMs), "200,000 birds": rounded(birdsMs), "deer ÷ birds": rounded(deerMs / birdsMs) },
    ];
  });
}
