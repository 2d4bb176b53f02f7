// The hooks by which the playground makes all of the element's worlds itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { captionOf, open } from "./figure-pages.js";
import { inWorld, until } from "./harness.js";

const STAGED = {
  spawn: [{ prefab: "bird", count: 5 }],
  stages: [
    { label: "Slow", caption: "Slow.", set: { "/timeScale": 0.5 } },
    { label: "Fast", caption: "Fast.", set: { "/timeScale": 2 } },
  ],
};
const HELD = "<flock-work paused controls></flock-work><script>figure._hold = true</script>";

test("a held element loads nothing, and a given world gets its first stage from _start alone", async (t) => {
  const page = await open(t, HELD);
  const seen = await page.evaluate(async (scene) => {
    const world = await Flockwork.createWorld(scene);
    figure.scene = "deer";
    await new Promise((resolve) => setTimeout(resolve, 300));
    const wasEmpty = figure.world === null;
    Object.assign(figure, { world, selected: 1, camera: { zoom: 3 } });
    const before = world.get("/timeScale");
    figure._start();
    return [wasEmpty, before, world.get("/timeScale"), figure.selected, figure.camera.zoom];
  }, STAGED);
  assert.deepEqual(seen, [true, 1, 0.5, null, 1]);
});

for (const usesSetter of [false, true]) {
  test(`_restart makes the world of a reset and of going back${usesSetter ? ", and may show it itself" : ""}`, async (t) => {
    const page = await open(t, HELD);
    const seen = await page.evaluate(
      async ([scene, showsItself]) => {
        const first = await Flockwork.createWorld(scene);
        Object.assign(figure, { world: first, selected: 1, camera: { zoom: 3 } });
        globalThis.calls = [];
        figure.addEventListener("load", () => calls.push("load"));
        figure._restart = async ({ withoutStages }) => {
          calls.push(withoutStages);
          const world = await Flockwork.createWorld(scene);
          if (showsItself) figure.world = world;
          return world;
        };
        globalThis.second = await figure.reset();
        return [second !== first, second === figure.world, figure.selected, figure.camera.zoom];
      },
      [STAGED, usesSetter],
    );
    assert.deepEqual(seen, [true, true, null, 1]);
    await page.getByRole("button", { name: "Fast" }).click();
    await page.getByRole("button", { name: "Slow" }).click();
    await until(page, (world) => world.get("/timeScale") === 0.5);
    assert.deepEqual(await page.evaluate(() => [calls, second.freed]), [[false, "load", true, "load"], false]);
  });
}

test("when _restart rejects, the old world stays and the caption says why", async (t) => {
  const page = await open(t, "<flock-work paused></flock-work>");
  const isKept = await inWorld(page, async (world, element) => {
    element._restart = () => Promise.reject(new Error("The file is gone."));
    return (await element.reset()) === world && element.world === world && !world.freed;
  });
  assert.deepEqual([isKept, await captionOf(page)], [true, "The file is gone."]);
});
