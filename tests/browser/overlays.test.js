// Trails, and the highlight on one agent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { areInked, change, colorsAt, figureOf, textBoxes, texts } from "./drawing.js";
import { frames, inWorld, screenOf, serve, until, visit } from "./harness.js";
import { openPanel } from "./playground.js";

const BOUNDS = { type: "wrap", min: [-20, -20], max: [20, 20] };

/** It flies straight to the right, at 5 units a second. */
const RUNNER = { body: { type: "bird", radius: 0.6, minSpeed: 5, maxSpeed: 5 }, silhouette: "dot", skin: "#ff0000" };
const trailScene = (startX, prefab = RUNNER) => ({
  dt: 0.02,
  bounds: BOUNDS,
  trails: 2,
  prefabs: { runner: prefab },
  spawn: [{ prefab: "runner", at: [startX, 1], heading: 0, speed: 5 }],
});
const onTrack = (...xs) => xs.map((x) => [x, 1]);
const run = (page, ticks) =>
  change(
    page,
    (world, _, count) => {
      for (let tick = 0; tick < count; tick++) world.step();
    },
    ticks,
  );

test("a trail reaches back as many seconds as the scene says, behind its agent and in its colour", async (t) => {
  const page = await figureOf(t, trailScene(-15));
  await run(page, 200);
  // The agent is at 5, and was at -5 two seconds ago.
  assert.deepEqual(await areInked(page, onTrack(-10, -5.6, -3, 0, 4.3, 6)), [false, false, true, true, true, false]);
  const [trail, agent] = await colorsAt(page, onTrack(2, 4.8));
  assert.deepEqual(trail.slice(0, 3), [255, 0, 0]);
  assert.deepEqual(agent, [255, 0, 0, 255]);

  await change(page, (world) => world.set("/trails", 0));
  assert.deepEqual(await areInked(page, onTrack(0)), [false]);
});

test("a trail is the same however many frames were drawn, and takes the colour of a scale", async (t) => {
  const scene = trailScene(-15, { ...RUNNER, colorBy: { value: "1", scale: ["#ff0000", "#00ff00"] } });
  const picture = (page) =>
    inWorld(page, (_, element) => element.shadowRoot.querySelector("[part=canvas]").toDataURL());
  const seldom = await figureOf(t, scene);
  await run(seldom, 70);
  const often = await figureOf(t, scene);
  for (let frame = 0; frame < 10; frame++) await run(often, 7);
  assert.ok((await picture(seldom)) === (await picture(often)));
  assert.deepEqual((await colorsAt(often, onTrack(-10)))[0].slice(0, 3), [0, 255, 0]);
});

test("a trail goes out at one wrapped edge and in at the other, and a reset clears it", async (t) => {
  const page = await figureOf(t, trailScene(14));
  await run(page, 90);
  assert.deepEqual(await areInked(page, onTrack(17, 19.9, -19.9, -18, 0)), [true, true, true, true, false]);
  await inWorld(page, (_, element) => element.reset().then(() => {}));
  await frames(page);
  assert.deepEqual(await areInked(page, onTrack(17, -18, 14)), [false, false, true]);
});

test("a trail breaks where its agent jumps, and goes when its agent does", async (t) => {
  const update = [{ when: "x > -11 && x < 0", set: { position: "[2, 1]" } }];
  const page = await figureOf(t, trailScene(-15, { ...RUNNER, update }));
  await run(page, 70);
  assert.deepEqual(await areInked(page, onTrack(-12, -5, 3.5)), [true, false, true]);
  await change(page, (world) => world.remove([1]));
  assert.deepEqual(await areInked(page, onTrack(-12, 3.5)), [false, false]);
});

const MARKUP = "<b>home</b>";
/** Agent 1 has two pulls that are nearly alike, and a third that is 0. Agent 2 is across the edge from it. */
const FLOCK = {
  bounds: BOUNDS,
  highlight: { agent: 1 },
  prefabs: {
    bird: {
      body: { type: "bird", radius: 0.2 },
      steering: {
        neighborRadius: 6,
        rules: [
          { type: "cohesion", weight: 1 },
          { type: "formula", label: MARKUP, move: "[0.5, 0.01]" },
          { type: "formula", label: "idle", move: "[0, 0]" },
        ],
      },
    },
    loner: {
      senses: { sight: { radius: 4 } },
      steering: { rules: [{ type: "formula", label: "up", move: "[0, 1]" }] },
    },
  },
  spawn: [
    { prefab: "bird", at: [18, 1], heading: 0 },
    { prefab: "bird", at: [-18, 1], heading: 0 },
    { prefab: "loner", at: [0, -10], heading: 0 },
  ],
};
const FIRST_LABELS = [MARKUP, "cohesion", "neighbours", "sum"];

test("each pull is labelled with plain text, inside the canvas and clear of the other labels", async (t) => {
  const page = await figureOf(t, FLOCK);
  assert.deepEqual(await texts(page), FIRST_LABELS);
  const boxes = await textBoxes(page);
  for (const [index, box] of boxes.entries()) {
    assert.ok(box.left >= 0 && box.right <= 800 && box.top >= 0 && box.bottom <= 800, box.text);
    for (const other of boxes.slice(index + 1)) {
      const isApart =
        box.right < other.left || other.right < box.left || box.bottom < other.top || other.bottom < box.top;
      assert.ok(isApart, `${box.text} covers ${other.text}`);
    }
  }
});

test("only the parts in `show` are drawn, and a link goes to the nearest image", async (t) => {
  const page = await figureOf(t, { ...FLOCK, highlight: { agent: 1, show: ["neighbors"] } });
  const areDrawn = async () => (await colorsAt(page, onTrack(19.5, 5, 12))).map(([, , , alpha]) => alpha > 0);
  assert.deepEqual([await texts(page), await areDrawn()], [[], [true, false, false]]);
  await change(page, (world) => world.set("/highlight/show", ["radius"]));
  assert.deepEqual([await texts(page), await areDrawn()], [["neighbours"], [false, false, true]]);
});

test("the reader's pick takes over while it lasts, and an agent that is gone shows nothing", async (t) => {
  const page = await figureOf(t, FLOCK);
  await change(page, (_, element) => Reflect.set(element, "selected", 3));
  assert.deepEqual(await texts(page), ["sight", "up"]);
  await change(page, (world) => world.remove([3]));
  assert.deepEqual(await texts(page), FIRST_LABELS);
  await change(page, (world) => world.remove([1]));
  assert.deepEqual(await texts(page), []);
  await change(page, (world) => world.set("/highlight/agent", 999));
  assert.deepEqual(await texts(page), []);
});

test("after a respawn, the highlight is on the agent who is spawned in the same turn", async (t) => {
  const page = await figureOf(t, { ...FLOCK, highlight: { agent: 3 } });
  await change(page, (world) => world.set("/spawn/0/heading", 1));
  assert.deepEqual(await texts(page), ["sight", "up"]);
  await change(page, (world) => world.set("/highlight/agent", world.agents().id[0]));
  assert.deepEqual(await texts(page), FIRST_LABELS);
});

test("a click on a walker explains it without hitting it, where the scene has a highlight", async (t) => {
  const page = await figureOf(t, { highlight: {}, spawn: [{ prefab: "deer", at: [0, 0] }] });
  const clickAndCountHits = async () => {
    await page.mouse.click(...(await screenOf(page, [0, 0])));
    return inWorld(page, (world) => world.recording().edits.filter(([, { op }]) => op === "hit").length);
  };
  assert.equal(await clickAndCountHits(), 0);
  assert.equal(await inWorld(page, (_, element) => element.selected), 1);
  await change(page, (world) => world.set("/highlight", null));
  assert.equal(await clickAndCountHits(), 1);
});

test("where only colour tells groups apart, the legend's buttons put rings round one", async (t) => {
  const dot = (label) => ({ body: { radius: 1 }, silhouette: "dot", groups: [label] });
  const page = await figureOf(t, {
    prefabs: { left: dot("left"), right: dot("right") },
    spawn: [
      { prefab: "left", at: [-10, 1] },
      { prefab: "right", at: [10, 1] },
    ],
    legend: [{ group: "left" }, { group: "right" }],
  });
  const pressAndFindRings = async (name) => {
    await page.getByRole("button", { name }).click();
    await frames(page);
    const beside = (x) => Array.from({ length: 40 }, (_, step) => [x + 1.3 + step / 40, 1]);
    const hasRing = async (x) => (await colorsAt(page, beside(x))).some(([, , , alpha]) => alpha > 100);
    return [await hasRing(-10), await hasRing(10)];
  };
  assert.deepEqual(await pressAndFindRings("left"), [true, false]);
  assert.deepEqual(await pressAndFindRings("right"), [false, true]);
  assert.deepEqual(await pressAndFindRings("right"), [false, false]);
  await change(page, (world) => world.set("/prefabs/left/silhouette", "arrow"));
  assert.equal(await page.getByRole("button", { name: "left" }).count(), 0);
});

test("a scale stays in the legend while its prefab has no agents, until it is taken away", async (t) => {
  const page = await figureOf(t, { prefabs: { p: { colorBy: { value: "x" } } }, spawn: [{ prefab: "p" }] });
  const ramps = page.locator("[part=scale]");
  await change(page, (world) => world.remove([1]));
  assert.equal(await ramps.count(), 1);
  await change(page, (world) => world.set("/prefabs/p/colorBy", null));
  assert.equal(await ramps.count(), 0);
});

test("an agent is inspected once a tick, however many frames are drawn", async (t) => {
  const page = await figureOf(t, FLOCK);
  await change(page, (world) => {
    const inspect = world.inspect.bind(world);
    window.inspections = 0;
    world.inspect = (id) => ++window.inspections && inspect(id);
    world.step();
  });
  for (let frame = 0; frame < 3; frame++) await change(page, (_, element) => element.redraw());
  assert.equal(await page.evaluate(() => window.inspections), 1);
});

test("a tree shows its running leaf, and a brain its senses and its controls", async (t) => {
  const page = await figureOf(t, {});
  const highlightIn = async (scene, ticks) => {
    await change(
      page,
      (_, element, name) => Reflect.set(element, "scene", name) && element.ready.then(() => {}),
      scene,
    );
    await change(page, (world) => world.set("/highlight", { agent: 1 }));
    await run(page, ticks);
    return inWorld(page, (world) => world.inspect(1).mind);
  };
  const tree = await highlightIn("deer", 30);
  assert.ok((await texts(page)).includes(tree.running.at(-1).replaceAll("_", " ").toLowerCase()));
  const brain = await highlightIn("swarm", 5);
  assert.notEqual(brain.accel, 0);
  const labels = await texts(page);
  assert.ok(labels.includes("senses") && labels.includes("acceleration"), String(labels));
});

test("the Inspect panel draws the selected agent's mind once, with or without a scene's highlight", async (t) => {
  const page = await visit(t, await serve());
  await until(page, (world) => world.tick > 0);
  const sumsInAFrame = () =>
    inWorld(page, async (_, element) => {
      const context = element.shadowRoot.querySelector("[part=canvas]").getContext("2d");
      let count = 0;
      context.fillText = (text) => {
        if (text === "sum") count++;
      };
      element.redraw();
      await new Promise((resolve) => element.addEventListener("draw", () => queueMicrotask(resolve), { once: true }));
      return count;
    });
  await change(page, (world, element) => {
    element.pause();
    world.set("/highlight", null);
    element.selected = 1;
    element.camera.follow = 1;
  });
  await openPanel(page, "Inspect");
  assert.equal(await sumsInAFrame(), 1);
  await change(page, (world) => world.set("/highlight", { agent: 1 }));
  assert.equal(await sumsInAFrame(), 1);
  await change(page, (world) => world.set("/highlight", null));
  await openPanel(page, "Help");
  assert.equal(await sumsInAFrame(), 0);
});
