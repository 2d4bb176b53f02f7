// The measurements, for Node and for a browser. Contenders take turns within one run, so that a
// busy machine slows them alike.
import { floccFlock, mistreevousHerd, yukaFlock } from "./rivals.js";
import { birds, bugs, deer, FLOCKS } from "./scenes.js";
import { TunedFlock } from "./tuned.js";

/** @import * as Api from "../www/api/index.js" */

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** @param {number} value */
const short = (value) => Number(value.toPrecision(3));
/** @param {(() => unknown)[]} steps */
const together = (steps) => () => steps.map((step) => step());

/**
 * The median milliseconds of each contender, after a few rounds of warming up.
 * @param {(() => unknown)[]} contenders
 * @param {number} rounds
 */
function race(contenders, rounds) {
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  for (let round = -2; round < rounds; round++) {
    for (const [index, step] of contenders.entries()) {
      const start = performance.now();
      step();
      if (round >= 0) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

/**
 * The baseline, with cells of each width.
 * @param {Api.World} world
 */
const baselines = (world) =>
  [1, 2, 4].map((splits) =>
    together(
      FLOCKS.map(([label, radius]) => new TunedFlock(world.agents(label), radius, splits)).map(
        (flock) => () => flock.step(),
      ),
    ),
  );

/**
 * The largest distance between a bird and its twin in the baseline, after ten ticks.
 * @param {Api.World} world
 */
function drift(world) {
  const twin = new TunedFlock(world.agents("orange"), 0.45, 4);
  for (let tick = 0; tick < 10; tick++) twin.step();
  world.step(10);
  const { x, y } = world.agents("orange");
  const gaps = [...twin.now.id].map((id, i) => Math.hypot(twin.now.x[i] - x[id - 1], twin.now.y[i] - y[id - 1]));
  return Math.max(...gaps);
}

/**
 * @param {typeof Api} api
 * @param {(title: string, rows: Record<string, unknown>[]) => unknown} report
 */
export async function runSuite({ createWorld }, report) {
  /**
   * @template T
   * @param {Api.Scene[]} scenes
   * @param {(...worlds: Api.World[]) => T} measure
   */
  async function using(scenes, measure) {
    const worlds = await Promise.all(scenes.map((scene) => createWorld(scene)));
    const result = measure(...worlds);
    for (const world of worlds) world.free();
    return result;
  }

  // This comes first, since wasm memory never shrinks.
  const bytes = await using([birds(1e6)], (world) => {
    world.step(2);
    return world.view().id.buffer.byteLength / world.count;
  });
  const gap = await using([birds(3000)], drift);
  if (!(gap < 0.01)) throw new Error(`The baseline has strayed ${gap} from Flockwork's motion.`);
  await report("Memory, and the baseline's agreement", [
    { "bytes a bird at 1,000,000": short(bytes), "largest gap after 10 ticks": short(gap) },
  ]);

  const rows = [];
  for (const [count, warmup] of [
    [1e3, 0],
    [1e4, 0],
    [3e4, 0],
    [1e5, 0],
    [1e6, 0],
    [1e4, 600],
    [3e4, 600],
  ]) {
    rows.push(
      await using([birds(count)], (world) => {
        world.step(warmup);
        const [own, ...tuned] = race(
          [() => world.step(), ...baselines(world)].map((step) => together(Array(count < 1e4 ? 4 : 1).fill(step))),
          count > 1e5 ? 5 : 21,
        );
        const [scale, best] = [count < 1e4 ? 4 : 1, Math.min(...tuned)];
        const ratios = { "× best": short(best / own), "× square cells": short(tuned[0] / own) };
        return {
          birds: count,
          state: warmup ? "formed" : "spread",
          Flockwork: short(own / scale),
          "tuned JS": short(best / scale),
          ...ratios,
        };
      }),
    );
  }
  await report("Milliseconds a tick, against tuned JavaScript", rows);

  await using([birds(1e4), deer(1e4)], (flocks, herd) => {
    const yukas = [1, 1.5, 3].map((cell) => together(FLOCKS.map(([label]) => yukaFlock(flocks.agents(label), cell))));
    const floccs = together(FLOCKS.map(([label, radius]) => floccFlock(flocks.agents(label), radius)));
    const [own, flocc, ...yuka] = race([() => flocks.step(), floccs, ...yukas], 5);
    const rival = mistreevousHerd(1e4);
    race([() => herd.step(), rival], 200);
    /** @type {number[]} */
    const thinking = [];
    const [whole, mistreevous] = race([() => thinking.push(herd.profile().think), rival], 41);
    /** @type {(work: string, ours: number, name: string, theirs: number) => object} */
    const row = (work, ours, name, theirs) => ({
      work,
      Flockwork: short(ours),
      rival: name,
      "rival's": short(theirs),
      "×": short(theirs / ours),
    });
    return report("Milliseconds a tick, against other libraries", [
      { ...row("10,000 birds", own, "Yuka", Math.min(...yuka)) },
      { ...row("10,000 birds", own, "flocc", flocc) },
      { ...row("10,000 trees alone", median(thinking), "mistreevous", mistreevous) },
      { ...row("10,000 deer, whole tick", whole, "mistreevous", mistreevous) },
    ]);
  });

  const growth = [];
  for (const [name, scene, count, warmup] of /** @type {const} */ ([
    ["birds", birds, 1e4, 0],
    ["birds", birds, 1e5, 0],
    ["deer", deer, 1e4, 300],
    ["bugs", bugs, 1e4, 20],
  ])) {
    growth.push(
      await using([scene(count), scene(10 * count)], (few, many) => {
        for (const world of [few, many]) world.step(warmup);
        /** @type {Record<string, number>[]} */
        const phases = [];
        // Several ticks to a turn, so that work which is done only now and then counts too.
        const ticks = name === "deer" ? 128 : 4;
        const [small, large] = race([() => few.step(ticks), () => phases.push(many.profile(ticks))], 5).map(
          (time) => time / ticks,
        );
        const shares = Object.keys(phases[0]).map((phase) => [
          phase,
          `${Math.round((100 * median(phases.map((it) => it[phase]))) / ticks / large)}%`,
        ]);
        return {
          agents: `${count} ${name}`,
          ms: short(small),
          "ten times as many": short(large),
          "×": short(large / small),
          ...Object.fromEntries(shares),
        };
      }),
    );
  }
  await report("Growth at the same density, and the larger world's phases", growth);

  await using([deer(1e5), birds(2e5)], (herd, flocks) => {
    herd.step(300);
    const [walking, flying] = race([() => herd.step(8), () => flocks.step(8)], 5).map((time) => time / 8);
    return report("Milliseconds a tick of deer and birds", [
      { "100,000 deer": short(walking), "200,000 birds": short(flying), "deer ÷ birds": short(walking / flying) },
    ]);
  });
}
