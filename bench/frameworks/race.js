// Races the Flocking model against the frameworks that a modeller might pick instead. All start from the
// same flock, and each is first held to the same rule. It runs in Node alone.
import { median, rounded, verdict } from "../timing.js";
import { AGENTSCRIPT_VERSION, importAgentScript, runAgentScript, SEARCHES } from "./agentscript.js";
import { installMesa, MESA_VERSION, runMesa } from "./mesa.js";
import { FLOCKING, FLOCKING_SCENE } from "./model.js";

/** @import * as Api from "../../www/api/index.js" */
/** @import { Run, Start } from "./model.js" */

/** A turn of Mesa takes seconds. The number is odd, so that one turn is the median. */
const ROUNDS = 5;
/** Flockwork is to be at least this many times as fast as Mesa. */
const MESA_TARGET = 150;
/** The rivals work in doubles, so their headings differ by rounding, in radians. */
const LARGEST_GAP = 1e-4;

/**
 * @typedef {object} Rival
 * @property {string} name
 * @property {(start: Start) => Run} run
 * @property {boolean} seesAcrossEdges
 * @property {number} [target]
 */

/**
 * @param {typeof Api} api
 * @returns {Promise<{ start: Start, firstHeadings: number[] }>}
 */
async function takeFirstStep(api) {
  const world = await api.createWorld(FLOCKING_SCENE);
  const before = world.agents();
  const start = { x: [...before.x], y: [...before.y], heading: [...before.heading] };
  world.step();
  const firstHeadings = [...world.agents().heading];
  world.free();
  return { start, firstHeadings };
}

/**
 * The milliseconds to read the scene, to compile its formulas, and to take all the steps.
 * @param {typeof Api} api
 */
async function timeFlockwork(api) {
  const started = performance.now();
  const world = await api.createWorld(FLOCKING_SCENE);
  world.step(FLOCKING.steps);
  const milliseconds = performance.now() - started;
  world.free();
  return milliseconds;
}

/**
 * Throws unless a rival would turn each bird as Flockwork does.
 * @param {Rival} rival
 * @param {Run} run
 * @param {{ start: Start, firstHeadings: number[] }} own
 */
function checkSameRule({ name, seesAcrossEdges }, run, { start, firstHeadings }) {
  const { side, vision } = FLOCKING;
  const isInland = (/** @type {number} */ place) => place > vision && place < side - vision;
  for (const [bird, heading] of firstHeadings.entries()) {
    if (!seesAcrossEdges && !(isInland(start.x[bird]) && isInland(start.y[bird]))) continue;
    // This is the distance between the two directions, which is the angle between them if that is small.
    const gap = 2 * Math.abs(Math.sin((run.firstHeadings[bird] - heading) / 2));
    if (!(gap < LARGEST_GAP)) throw new Error(`${name} turns bird ${bird} otherwise than Flockwork does.`);
  }
}

/** @returns {Promise<Rival[]>} */
async function installRivals() {
  installMesa();
  const agentScript = await importAgentScript();
  const agentScriptRivals = Object.entries(SEARCHES).map(([how, search]) => ({
    name: `AgentScript ${AGENTSCRIPT_VERSION}, searching ${how}`,
    run: (/** @type {Start} */ start) => runAgentScript(agentScript, search, start),
    seesAcrossEdges: false,
  }));
  const mesa = { name: `Mesa ${MESA_VERSION}`, run: runMesa, seesAcrossEdges: true, target: MESA_TARGET };
  return [mesa, ...agentScriptRivals];
}

/** @param {typeof Api} api */
export async function raceFrameworks(api) {
  const rivals = await installRivals();
  const own = await takeFirstStep(api);
  const ownTimes = [];
  const rivalTimes = rivals.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, rival] of rivals.entries()) {
      ownTimes.push(await timeFlockwork(api));
      const run = rival.run(own.start);
      checkSameRule(rival, run, own);
      rivalTimes[index].push(run.ms);
    }
  }
  const ownMs = median(ownTimes);
  return rivals.map(({ name, target }, index) => {
    const rivalMs = median(rivalTimes[index]);
    const ratio = rivalMs / ownMs;
    return {
      rival: name,
      "its ms": rounded(rivalMs),
      Flockwork: rounded(ownMs),
      "×": rounded(ratio),
      target: target ? `at least ${target}` : "",
      met: target ? verdict(ratio >= target) : "",
    };
  });
}
