// The element and the playground with worlds that are too large, and links that are too heavy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, toLink } from "flockwork";
import { assertBirdsMove, frames, inWorld, launch, serve, until, visit } from "./harness.js";

const PAGES_PER_MB = 16;
const cappedBrowser = await launch([`--js-flags=--wasm-max-mem-pages=${24 * PAGES_PER_MB}`]);
const birds = (count, placement) => ({ seed: 1, spawn: [{ prefab: "bird", count, ...placement }] });
const staleSlider = { label: "Gone", pointer: "/prefabs/bird/steering/rules/9/weight", min: 0, max: 1 };
const liveSlider = { label: "Speed", pointer: "/prefabs/bird/body/maxSpeed", min: 1, max: 9 };

const site = await serve(undefined, {
  "bare.html": '<!doctype html><script src="flockwork.js"></script><body><flock-work controls></flock-work>',
  "unmade.json": JSON.stringify(birds(2_000_000)),
  // This many fit, but leave too little for a tick.
  "unrun.json": JSON.stringify(birds(450_000)),
  "undrawn.json": JSON.stringify(birds(3000)),
  "endless.json": JSON.stringify({ commands: Array(10_000).fill("swarm 10000") }),
  "sliders.json": JSON.stringify({ ...birds(5), sliders: [staleSlider, { ...liveSlider, also: ["/nothing"] }] }),
});

const setAttributes = (page, attributes) =>
  page.evaluate((given) => void Object.assign(document.querySelector("flock-work"), given), attributes);

async function linkTo(changes) {
  const world = await createWorld({}, { seed: 1 });
  return toLink({ ...world.recording(), ...changes });
}

for (const [src, viewport] of [
  ["unmade.json", { width: 800, height: 600 }],
  ["unrun.json", { width: 800, height: 600 }],
  // The pixels of this canvas alone are more than the memory.
  ["undrawn.json", { width: 4000, height: 2600 }],
]) {
  test(`with too little memory for ${src}, the element shows the error and then loads another scene`, async (t) => {
    const page = await visit(t, `${site}bare.html`, { inBrowser: cappedBrowser, viewport });
    for (let time = 0; time < 2; time++) {
      const outcome = await page.evaluate(async (address) => {
        const element = document.querySelector("flock-work");
        const errors = [];
        element.addEventListener("error", ({ detail }) => errors.push(detail.code));
        element.src = address;
        await new Promise((resolve) => element.addEventListener("error", resolve));
        const rejection = await element.ready.catch((error) => error.code);
        await new Promise(requestAnimationFrame);
        return { errors, rejection, world: element.world };
      }, src);
      assert.deepEqual(outcome, { errors: ["limit"], rejection: "limit", world: null });
      assert.match(await page.locator("[part=error]").textContent(), /not enough memory/);
      await setAttributes(page, { src: null, scene: "three-flocks" });
      await until(page, (world) => world.count === 300 && world.tick > 0);
    }
    await page.setViewportSize({ width: 800, height: 600 });
    await assertBirdsMove(page);
  });
}

test("a later load, and removal, each cancel a load that would take minutes", async (t) => {
  const page = await visit(t, `${site}bare.html`, {
    // Each slice of a load ends with a message.
    init: () => {
      globalThis.slices = 0;
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message) {
        globalThis.slices++;
        postMessage.call(this, message);
      };
    },
  });
  const cancellations = [
    (element) => Object.assign(element, { scene: "swarm" }).ready.then(() => {}),
    (element) => element.remove(),
  ];
  for (const cancel of cancellations) {
    await setAttributes(page, { src: null, scene: null });
    await setAttributes(page, { src: "endless.json" });
    await page.waitForFunction((before) => slices > before + 3, await page.evaluate(() => slices));
    await page.locator("flock-work").evaluate(cancel);
    const slicesBefore = await page.evaluate(() => slices);
    await page.waitForTimeout(200);
    assert.equal(await page.evaluate(() => slices), slicesBefore);
  }
});

test("a link whose one tick takes minutes can be cancelled, and opens paused if that tick is still to come", async (t) => {
  const scene = birds(200_000, { at: [0, 0] });
  const page = await visit(t, site + (await linkTo({ scene, tick: 1 })));
  await page.getByRole("progressbar").waitFor();
  await frames(page, 10);
  assert.equal(await page.evaluate(() => document.querySelector("flock-work").world), null);
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), page.getByRole("button", { name: "Cancel" }).click()]);
  await assertBirdsMove(page);

  await page.goto(site + (await linkTo({ scene, tick: 0 })));
  await page.getByText("too heavy to play").waitFor();
  assert.deepEqual(await inWorld(page, (world, element) => [world.count, element.paused]), [200_000, true]);
});

test("a link opens with its log and all its edits, also where no worker may start", async (t) => {
  const edits = [
    [0, { op: "spawn", prefab: "missing" }],
    [2, { op: "spawn", prefab: "bird" }],
  ];
  const link = await linkTo({ edits, tick: 5 });
  const withoutWorkers = () => {
    globalThis.Worker = undefined;
  };
  for (const init of [undefined, withoutWorkers]) {
    const page = await visit(t, site + link, { init, reducedMotion: "reduce" });
    await until(page, (world) => world.tick === 5 && world.count === 1);
    await page.getByRole("navigation").getByRole("button", { name: "Console" }).click();
    await page.getByText("skipped an edit at tick 0").waitFor();
    assert.equal(await page.getByRole("log").getByText("ended elsewhere").count(), 1);
  }
});

test("a slider that names no setting is left out of the controls and of the Sweep panel", async (t) => {
  const page = await visit(t, site, { reducedMotion: "reduce" });
  await setAttributes(page, { src: "sliders.json" });
  await until(page, (world) => world.count === 5);
  assert.equal(await page.getByRole("slider", { name: "Gone" }).count(), 0);
  await page.getByRole("slider", { name: "Speed" }).fill("3");
  await until(page, (world) => world.get("/prefabs/bird/body/maxSpeed") === 3);

  await page.getByRole("navigation").getByRole("button", { name: "Sweep" }).click();
  await page.getByRole("button", { name: "Sweep this scene" }).click();
  await page.getByRole("button", { name: "Sweep as CSV" }).waitFor();
});

test("a dropped recording of over 8 MB opens", async (t) => {
  const page = await visit(t, site, { reducedMotion: "reduce" });
  await inWorld(page, (world) => {
    for (const name of ["a", "b"]) world.loadAsset(`${name}.behavior`, `success${" ".repeat(5 * 2 ** 20)}`);
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([JSON.stringify(world.recording())], "run.json"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await until(page, (world) => world.matchesRecording === true);
});
