// `npm run validate`: the figures of docs/validation.md.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./process.js";

await import("./build.js");
/** @type {typeof import("../www/api/index.js")} */
const { createWorld, parseScene, sweep } = await import(pathToFileURL(join(root, "dist/index.js")).href);

const plan = { pointer: "/prefabs/particle/steering/noise", seeds: 4, warmup: 1000, ticks: 3000 };
const allSeeAll = await parseScene("vicsek");
allSeeAll.prefabs.particle.steering.neighborRadius = 10;
for (const [name, scene, values] of /** @type {const} */ ([
  ["vicsek", "vicsek", [0.5, 1.5, 2.5, 3.5, 5, 2 * Math.PI]],
  ["all see all", allSeeAll, [2]],
])) {
  for (const { value, polarization, spread } of await sweep(scene, { ...plan, values: [...values] })) {
    console.log(
      `${name}, noise ${value.toFixed(2)}: polarization ${polarization.toFixed(3)} ± ${spread.polarization.toFixed(3)}`,
    );
  }
}

const { presets } = await parseScene("couzin");
const unaligned = {
  label: "Parallel, from random headings",
  set: { ...presets[2].set, "/spawn": presets[0].set["/spawn"] },
};
for (const { label, set } of [...presets, unaligned]) {
  const world = await createWorld("couzin");
  world.set(set);
  const runs = [];
  for (let seed = 1; seed <= 10; seed++) {
    const [row] = await sweep(world.scene(), {
      pointer: "/title",
      values: [label],
      seeds: [seed],
      warmup: 1500,
      ticks: 2500,
    });
    runs.push(`${row.polarization.toFixed(2)}/${row.rotation.toFixed(2)}`);
  }
  console.log(`couzin, ${label}, polarization/rotation for seeds 1 to 10: ${runs.join(" ")}`);
}
