// `npm run validate`: the figures of docs/validation.md.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./process.js";

await import("./build.js");
/** @type {typeof import("../www/api/index.js")} */
const { createWorld, parseScene, sweep } = await import(pathToFileURL(join(root, "dist/index.js")).href);

const VICSEK_PLAN = { pointer: "/prefabs/particle/steering/noise", seeds: 4, warmup: 1000, ticks: 3000 };
/** From nearly ordered to fully random, in radians. */
const VICSEK_NOISES = [0.5, 1.5, 2.5, 3.5, 5, 2 * Math.PI];
/** With this radius every particle sees every other, and the polarization has a formula. */
const ALL_SEE_ALL_RADIUS = 10;
const ALL_SEE_ALL_NOISE = 2;

const COUZIN_PLAN = { warmup: 1500, ticks: 2500 };
const COUZIN_SEEDS = 10;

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
  const world = await createWorld("couzin");
  world.set(set);
  const results = [];
  for (let seed = 1; seed <= COUZIN_SEEDS; seed++) {
    // A sweep must vary some setting, and the title has no effect on the run.
    const [row] = await sweep(world.scene(), { ...COUZIN_PLAN, pointer: "/title", values: [label], seeds: [seed] });
    results.push(`${row.polarization.toFixed(2)}/${row.rotation.toFixed(2)}`);
  }
  console.log(`couzin, ${label}, polarization/rotation for seeds 1 to ${COUZIN_SEEDS}: ${results.join(" ")}`);
}

await reportVicsek("vicsek", "vicsek", VICSEK_NOISES);
const allSeeAll = await parseScene("vicsek");
allSeeAll.prefabs.particle.steering.neighborRadius = ALL_SEE_ALL_RADIUS;
await reportVicsek("all see all", allSeeAll, [ALL_SEE_ALL_NOISE]);

const { presets } = await parseScene("couzin");
const [swarm, , parallel] = presets;
const unaligned = { label: "Parallel, from random headings", set: { ...parallel.set, "/spawn": swarm.set["/spawn"] } };
for (const preset of [...presets, unaligned]) await reportCouzin(preset);
