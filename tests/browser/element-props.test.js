// The element's properties as frameworks set them, and the page's own functions through resets and moves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { blocksOf } from "../support.js";
import { captionOf, inline, open, SCRIPT } from "./figure-pages.js";
import { inWorld, until } from "./harness.js";

const CIRCLING = { prefabs: { circler: { brain: "circle" } }, spawn: [{ prefab: "circler", count: 7 }] };
const GIVE_BRAIN = "figure.functions = { brains: { circle: () => ({ turn: 2 }) } };";
const untilTurning = (page) => until(page, (world) => world.inspect(1).mind.turn === 2);

test("the docs' tag runs the page's brain, whether the script comes first or last", async (t) => {
  const { code } = blocksOf("docs/embedding.md").find(({ title }) => title === "functions");
  for (const page of [await open(t, code), await open(t, code + SCRIPT, { script: "" })]) {
    await untilTurning(page);
    assert.equal(await inWorld(page, (world) => world.count), 20);
  }
});

test("a load that failed for want of a brain is tried again when it comes, and not for the same names", async (t) => {
  const page = await open(t, inline(CIRCLING));
  assert.match(await page.getByRole("alert").textContent(), /circle/);
  const tries = await page.evaluate(async () => {
    const promises = new Set();
    for (let render = 0; render < 3; render++) {
      figure.functions = { brains: { other: () => ({}) } };
      promises.add(figure.ready);
      await figure.ready.catch(() => {});
    }
    return promises.size;
  });
  assert.equal(tries, 1);
  await page.evaluate(`{ ${GIVE_BRAIN} }`);
  await untilTurning(page);
});

test("new functions take over in the same world, late names are defined, and none need stay", async (t) => {
  const scene = { ...CIRCLING, assets: { "hopper.behavior": "hop" } };
  const page = await open(t, `${inline(scene, "paused")}<script>${GIVE_BRAIN}</script>`);
  const seen = await inWorld(page, (world, element) => {
    let hops = 0;
    const hop = () => (++hops ? "running" : "failure");
    element.functions = { brains: { circle: () => ({ turn: 3 }) }, actions: { hop } };
    world.tag(2, "hoppers");
    world.assign("hoppers", "hopper");
    element.functions = undefined;
    world.step();
    return [element.world === world, world.inspect(1).mind.turn, hops, element.functions];
  });
  assert.deepEqual(seen, [true, 3, 1, null]);
});

test("an element with the page's functions carries on when it is put back, even if it leaves again at once", async (t) => {
  const page = await open(t, `${inline(CIRCLING, "paused")}<script>${GIVE_BRAIN}</script>`);
  const [before, after] = await inWorld(page, async (world, element) => {
    world.defineBrain("late", () => ({ turn: 1 }));
    world.step(30);
    const hash = world.hash();
    for (let visit = 0; visit < 2; visit++) {
      element.remove();
      await new Promise((resolve) => setTimeout(resolve, 20));
      document.body.append(element);
    }
    return [hash, (await element.ready).hash()];
  });
  assert.equal(after, before);
});

test("every reset of a given world with its own brain leads to its start, also after a time away", async (t) => {
  const page = await open(t, "<flock-work paused></flock-work>");
  const hashes = await page.evaluate(async (scene) => {
    figure.world = await Flockwork.createWorld(scene, { brains: { circle: () => ({ turn: 2 }) } });
    const found = [figure.world.hash()];
    for (let time = 0; time < 3; time++) {
      figure.world.spawn("bird");
      if (time === 0) figure.world.remove(8);
      if (time === 0) found[0] = figure.world.hash();
      figure.world.step(10);
      found.push((await figure.reset()).hash());
      const element = figure;
      element.remove();
      await new Promise((resolve) => setTimeout(resolve, 20));
      document.body.append(element);
      await element.ready;
    }
    return found;
  }, CIRCLING);
  assert.deepEqual(hashes, Array(4).fill(hashes[0]));
});

test("a given world that cannot be started again stays on show, with the reason", async (t) => {
  const page = await open(t, "<flock-work paused></flock-work>");
  const seen = await page.evaluate(async () => {
    const world = await Flockwork.createWorld("swarm");
    world.recording = () => {
      throw new Flockwork.FlockworkError("limit", "Too long a run.");
    };
    const codes = [];
    figure.addEventListener("error", ({ detail }) => codes.push(detail.code));
    figure.world = world;
    return [(await figure.reset()) === world, figure.world === world, codes];
  });
  assert.deepEqual([seen, await captionOf(page)], [[true, true, ["limit"]], "Too long a run."]);
});

test("values that stand for nothing throw nothing, and keep the run", async (t) => {
  const page = await open(t, '<flock-work paused="false" controls="false" seed="false" src=""></flock-work>');
  await until(page, (world) => world.tick > 0);
  const seen = await inWorld(page, async (world, element) => {
    const flags = [element.controls];
    for (const value of ["", "false", true, undefined, "true", null]) {
      element.controls = value;
      flags.push(element.controls);
    }
    const selections = [];
    for (const value of [undefined, null, "", "false", false, 0]) {
      element.selected = 1;
      for (const key of ["camera", "selected", "functions"]) element[key] = value;
      if (value !== null) element.world = value;
      if (value !== 0) Object.assign(element, { scene: value, src: value, seed: value, theme: value });
      selections.push(element.selected);
    }
    return [flags, selections, (await element.ready) === world];
  });
  assert.deepEqual(seen, [[false, true, false, true, false, true, false], Array(6).fill(null), true]);
});

test("a camera and a selection that are set before the script loads apply to the first world", async (t) => {
  const early = "<script>Object.assign(figure, { camera: { x: 3, y: 4, scale: 50 }, selected: 2 })</script>";
  const page = await open(t, `<flock-work paused></flock-work>${early}${SCRIPT}`, { script: "" });
  await until(page, (_, { camera }) => camera.width > 1000);
  const seen = await inWorld(page, (_, element) => {
    const { x, y, width, height } = element.shadowRoot.querySelector("canvas").getBoundingClientRect();
    const point = element.toWorld(x + width / 2 + 100, y + height / 2);
    return [...point.map((coordinate) => coordinate.toFixed(3)), element.selected];
  });
  assert.deepEqual(seen, ["5.000", "4.000", 2]);
});
