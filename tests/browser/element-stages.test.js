// The stages, presets and buttons of a scene, and what the caption says of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "../support.js";
import { captionOf, inline, open } from "./figure-pages.js";
import { inWorld, until } from "./harness.js";

const FLOCK_STEPS = JSON.parse(read("crates/flockwork/scenes/flock-steps.json"));
const UNCAPTIONED = {
  spawn: [{ prefab: "bird", count: 3 }],
  stages: [{ set: {} }, { set: { "/timeScale": 2 } }, { set: { "/showRate": true } }],
};

const openScene = (t, scene) => open(t, inline(scene, "paused controls"));
const openBuiltIn = (t, name) => open(t, `<flock-work scene="${name}" paused controls></flock-work>`);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const litButtons = (page) => page.getByRole("button", { pressed: true }).allTextContents();

async function goToStage(page, index) {
  await page.locator("[aria-pressed]").nth(index).click();
  await page.locator("[aria-pressed]").nth(index).and(page.locator("[aria-pressed=true]")).waitFor();
}

/** What a reader would see of a stage: who is there, how they steer, and what is in their way. */
const stateOf = (page) =>
  inWorld(page, (world) => [
    world.count,
    world.get("/obstacles"),
    world.get("/spawn").map(({ prefab }) => [prefab, world.get(`/prefabs/${prefab}/steering`)]),
  ]);

test("flock-steps, saved at any stage, opens there and goes back to each earlier one", async (t) => {
  const page = await openScene(t, FLOCK_STEPS);
  assert.equal(await inWorld(page, (world) => world.revision), 0);
  const states = [];
  const saved = [];
  for (const index of FLOCK_STEPS.stages.keys()) {
    await goToStage(page, index);
    states.push(await stateOf(page));
    saved.push(await inWorld(page, (world) => world.scene()));
  }
  assert.equal(new Set(states.map((state) => JSON.stringify(state))).size, 6);
  for (const savedIndex of [3, 5]) {
    const reopened = await openScene(t, saved[savedIndex]);
    assert.deepEqual(await stateOf(reopened), states[savedIndex]);
    for (const index of [5, 4, 3, 2, 1, 0, 3, 4]) {
      await goToStage(reopened, index);
      assert.deepEqual(await stateOf(reopened), states[index], `saved at ${savedIndex}, now at ${index}`);
    }
  }
});

test("a flock that is tuned at stage 4 of flock-steps still gets the filter of stage 5", async (t) => {
  const page = await openScene(t, FLOCK_STEPS);
  await goToStage(page, 3);
  await inWorld(page, (world) => world.set("/prefabs/blueBird/steering/rules/0/weight", 2));
  await goToStage(page, 4);
  assert.equal(await inWorld(page, (world) => world.get("/prefabs/blueBird/steering/rules/0/filter")), "sameFlock");
});

test("stages without captions go back", async (t) => {
  const page = await openScene(t, UNCAPTIONED);
  await goToStage(page, 2);
  await goToStage(page, 1);
  assert.deepEqual(await inWorld(page, (world) => [world.get("/timeScale"), world.get("/showRate")]), [2, false]);
});

test("a given run that knows its stage only by its caption goes back, again and again", async (t) => {
  const page = await openBuiltIn(t, "deer");
  const stages = UNCAPTIONED.stages.map((stage, index) => ({ ...stage, caption: `Stage ${index}.` }));
  await page.evaluate(
    async (scene) => {
      const world = await Flockwork.createWorld(scene);
      world.spawn("bird");
      for (const { set, caption } of scene.stages.slice(1)) world.set({ ...set, "/caption": caption });
      world.step(5);
      figure.world = await Flockwork.replay(world.recording());
    },
    { ...UNCAPTIONED, stages },
  );
  assert.deepEqual(await litButtons(page), ["3"]);
  for (const index of [1, 0]) {
    await goToStage(page, index);
    const state = await inWorld(page, (world) => [world.count, world.get("/timeScale"), world.get("/showRate")]);
    assert.deepEqual(state, [4, index + 1, false]);
  }
});

test("a preset is lit, and its caption shown, only while the world has its values", async (t) => {
  const page = await openBuiltIn(t, "couzin");
  await inWorld(page, () => {});
  assert.deepEqual(await litButtons(page), ["Mill"]);
  await press(page, "Parallel");
  assert.deepEqual(await litButtons(page), ["Parallel"]);
  await page.getByRole("slider", { name: "Orientation" }).fill("5");
  assert.deepEqual([await litButtons(page), await captionOf(page)], [[], "Changed from the preset “Parallel”."]);
  await page.getByRole("slider", { name: "Orientation" }).fill("15");
  assert.deepEqual(await litButtons(page), ["Parallel"]);
  assert.match(await captionOf(page), /wide zone/);
});

test("a preset without a caption shows the scene's, even after one that has its own", async (t) => {
  const presets = [
    { label: "Slow", set: { "/timeScale": 0.5 } },
    { label: "Fast", caption: "They hurry.", set: { "/timeScale": 2 } },
  ];
  const page = await openScene(t, { caption: "Birds fly.", spawn: [{ prefab: "bird" }], presets });
  const captions = [];
  for (const label of ["Slow", "Fast", "Slow"]) {
    await press(page, label);
    captions.push(await captionOf(page));
  }
  assert.deepEqual(captions, ["Birds fly.", "They hurry.", "Birds fly."]);
});

test("of two presets that differ only in a default, the right one is lit", async (t) => {
  const preset = (label, rule) => ({ label, set: { "/prefabs/bird/steering/rules": [{ type: "cohesion", ...rule }] } });
  const presets = [preset("All", {}), preset("Own", { filter: "sameFlock" })];
  const page = await openScene(t, { spawn: [{ prefab: "bird" }], presets });
  for (const label of ["Own", "All"]) {
    await press(page, label);
    assert.deepEqual(await litButtons(page), [label]);
  }
});

test("a preset takes effect on agents that were assigned another mind", async (t) => {
  const page = await openBuiltIn(t, "swarm");
  await inWorld(page, (world) => world.assign("bugs", { brain: "unstick" }));
  assert.deepEqual(await litButtons(page), []);
  await press(page, "chase");
  assert.deepEqual(
    [await inWorld(page, (world) => world.inspect(1).mind.name), await litButtons(page)],
    ["chase", ["chase"]],
  );
});

test("a preset says so if it cannot reach its agents without disturbing others", async (t) => {
  const page = await openBuiltIn(t, "swarm");
  await inWorld(page, (world) => {
    world.tag(world.spawn("bird", { at: [0.5, 0.5] }), "bugs");
    world.assign("bugs", { brain: "unstick" });
  });
  await press(page, "chase");
  assert.match(await captionOf(page), /bug agents keep a mind/);
  assert.deepEqual([await inWorld(page, (world) => world.inspect(11).assigned), await litButtons(page)], [true, []]);
});

test("a button's caption is shown only if it reached an agent, and until the world is changed", async (t) => {
  const page = await openScene(t, {
    caption: "Calm.",
    spawn: [{ prefab: "orangeBird" }],
    buttons: [{ label: "Stop", command: "assign orange still", caption: "They stop." }],
  });
  await press(page, "Stop");
  assert.equal(await captionOf(page), "They stop.");
  await inWorld(page, (world) => world.command("nuke"));
  await until(page, (world) => world.count === 0);
  assert.equal(await captionOf(page), "Calm.");
  await press(page, "Stop");
  assert.match(await captionOf(page), /^0 /);
});
