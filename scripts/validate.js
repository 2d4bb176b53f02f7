// `npm run validate`: the figures of docs/validation.md.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./process.js";
import * as models from "./reference-models.js";
import * as space from "./reference-space.js";

await import("./build.js");
/** @type {typeof import("../www/api/index.js")} */
const { createWorld, parseScene, sweep } = await import(pathToFileURL(join(root, "dist/index.js")).href);

const VICSEK_PLAN = { pointer: "/prefabs/particle/steering/noise", seeds: 4, warmup: 1000, ticks: 3000 };
/** From nearly ordered to fully random, in radians. */
const VICSEK_NOISES = [0.5, 1.5, 2.5, 3.5, 5, 2 * Math.PI];
/** With this radius every particle sees every other, and the polarization has a formula. */
const ALL_SEE_ALL_RADIUS = 10;
const ALL_SEE_ALL_NOISE = 2;

/** The reference values are for these settings. The built-in scene is tuned for watching. */
const COUZIN_SCENE = readFileSync(join(root, "tests/fixtures/v1/scenes/couzin.json"), "utf8");
const COUZIN_PLAN = { warmup: 1500, ticks: 2500 };
const COUZIN_SEEDS = 10;

const SWARMALATOR_STATES = [
  { J: 0.1, K: 1 },
  { J: 0.1, K: -1 },
  { J: 1, K: 0 },
  { J: 1, K: -0.75 },
];

/**
 * Prints the polarization of a Vicsek scene at each level of noise.
 * @param {string} name
 * @param {Parameters<typeof sweep>[0]} scene
 * @param {number[]} noises
 */
async function reportVicsek(name, scene, noises) {
  const rows = await sweep(scene, { ...VICSEK_PLAN, values: noises });
  for (const { value, polarization, spread } of rows) {
    const result = `${polarization.toFixed(3)} ± ${spread.polarization.toFixed(3)}`;
    console.log(`${name}, noise ${value.toFixed(2)}: polarization ${result}`);
  }
}

/**
 * Prints the order of the Couzin scene under a preset. Each seed is shown apart, since runs of one
 * preset can settle into different patterns.
 * @param {{ label: string, set: Record<string, unknown> }} preset
 */
async function reportCouzin({ label, set }) {
  const world = await createWorld(COUZIN_SCENE);
  world.set(set);
  const results = [];
  for (let seed = 1; seed <= COUZIN_SEEDS; seed++) {
    // A sweep must vary some setting, and the title has no effect on the run.
    const [row] = await sweep(world.scene(), { ...COUZIN_PLAN, pointer: "/title", values: [label], seeds: [seed] });
    results.push(`${row.polarization.toFixed(2)}/${row.rotation.toFixed(2)}`);
  }
  console.log(`couzin, ${label}, polarization/rotation for seeds 1 to ${COUZIN_SEEDS}: ${results.join(" ")}`);
}

/**
 * The mean of some values, and their range.
 * @param {number[]} values
 * @param {number} digits
 */
function summary(values, digits = 0) {
  const [mean, least, most] = [models.mean(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  );
  return `${mean} (${least} to ${most}, ${values.length} seeds)`;
}

/** Prints the figures of the models that are written as formulas. */
async function reportModels() {
  console.log(`well-mixed epidemic, share ever sick: ${summary(await models.wellMixedEpidemic(createWorld), 3)}`);

  const outbreaks = await models.epidemic(createWorld);
  const headCounts = new Set(outbreaks.flatMap((run) => run.headCounts));
  console.log(`epidemic, immune: ${summary(outbreaks.map((run) => run.immune))}, head counts: ${[...headCounts]}`);

  for (const params of SWARMALATOR_STATES) {
    const state = await models.swarmalators(createWorld, params);
    const figures = Object.entries(state).map(([name, value]) => `${name} ${value.toFixed(3)}`);
    console.log(`swarmalators, J ${params.J}, K ${params.K}: ${figures.join(", ")}`);
  }

  const pastures = await models.ecosystem(createWorld);
  console.log(`ecosystem, sheep: ${summary(pastures.map((run) => run.sheep))}`);
  console.log(`ecosystem, wolves: ${summary(pastures.map((run) => run.wolves))}`);

  for (const keenness of [1, 0]) {
    const colonies = await models.ants(createWorld, keenness);
    const totals = new Set(colonies.flatMap((run) => run.totals));
    const harvest = summary(colonies.map((run) => run.harvest));
    console.log(`ants, keenness ${keenness}, harvest: ${harvest}, totals of food: ${[...totals]}`);
  }

  const rooms = await models.door(createWorld);
  const flows = rooms.map((run) => run.flow);
  console.log(`door, people a second: ${summary(flows, 2)}, left inside: ${summary(rooms.map((run) => run.stuck))}`);
}

/**
 * The polarization and the rotation of some runs.
 * @param {import("./reference-space.js").Order[]} orders
 */
function orderSummary(orders) {
  const polarizations = orders.map((order) => order.polarization);
  const rotations = orders.map((order) => order.rotation);
  return `polarization ${summary(polarizations, 2)}, rotation ${summary(rotations, 2)}`;
}

/** Prints the figures of three dimensions. */
async function reportSpace() {
  for (const noise of space.VICSEK_NOISES) {
    const polarizations = await space.vicsekAllSeeAll(createWorld, noise);
    console.log(`3D, all see all, noise ${noise.toFixed(2)}: polarization ${summary(polarizations, 3)}`);
  }

  for (const [state, radii] of Object.entries(space.COUZIN_STATES)) {
    console.log(`3D couzin, ${state}: ${orderSummary(await space.couzin(createWorld, radii))}`);
  }

  const loops = await space.couzinMemory(createWorld);
  for (const way of /** @type {const} */ (["rising", "falling"])) {
    for (const [index, radius] of space.MEMORY_RADII.entries()) {
      console.log(`3D couzin, ${way}, orientation ${radius}: ${orderSummary(loops.map((loop) => loop[way][index]))}`);
    }
  }

  for (const hasFalcon of [true, false]) {
    for (const minds of /** @type {const} */ (["nearest", "radius"])) {
      const runs = await space.falconPass(createWorld, { minds, hasFalcon });
      for (const [index, link] of space.LINKS_IN_RADII.entries()) {
        const pieces = runs.map((run) => run.pieces[index]);
        const trial = `${hasFalcon ? "a" : "no"} falcon, ${minds}, linked within ${link} radii`;
        console.log(`3D, ${trial}, pieces: ${summary(pieces, 1)}: ${pieces.join(" ")}`);
      }
    }
  }
}

await reportVicsek("vicsek", "vicsek", VICSEK_NOISES);
const allSeeAll = await parseScene("vicsek");
allSeeAll.prefabs.particle.steering.neighborRadius = ALL_SEE_ALL_RADIUS;
await reportVicsek("all see all", allSeeAll, [ALL_SEE_ALL_NOISE]);

const { presets } = await parseScene(COUZIN_SCENE);
const [swarm, , parallel] = presets;
const unaligned = { label: "Parallel, from random headings", set: { ...parallel.set, "/spawn": swarm.set["/spawn"] } };
for (const preset of [...presets, unaligned]) await reportCouzin(preset);

await reportModels();
await reportSpace();
