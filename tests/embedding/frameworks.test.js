// Mounts, updates and unmounts the components of the docs in real React, Vue and Svelte apps.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { inWorld, serve, until, visit } from "../browser/harness.js";
import { project, shell } from "./projects.js";

const CIRCLING = {
  prefabs: { circler: { parent: "bird", brain: "circle" } },
  spawn: [{ prefab: "circler", count: 20 }],
};

// Each app has a global `show(props)`, which renders the component, or takes it away if it is given `null`.
const APPS = {
  react: {
    packages: ["react@19.3.1", "react-dom@19.3.1"],
    files: {
      "main.jsx": `import { StrictMode } from "react";
        import { flushSync } from "react-dom";
        import { createRoot } from "react-dom/client";
        import Figure from "./Figure.jsx";
        const root = createRoot(document.querySelector("main"));
        globalThis.show = (props) => flushSync(() => root.render(<StrictMode>{props && <Figure {...props} />}</StrictMode>));`,
    },
  },
  vue: {
    packages: ["vue@3.5.48", "@vitejs/plugin-vue@6.1.2"],
    files: {
      // The `ref` is deep, so the world reaches the element inside a proxy.
      "main.js": `import { createApp, h, nextTick, ref } from "vue";
        import Figure from "./Figure.vue";
        const props = ref(null);
        createApp(() => props.value && h(Figure, props.value)).mount("main");
        globalThis.show = (given) => { props.value = given; return nextTick(); };`,
    },
  },
  svelte: {
    packages: ["svelte@5.63.0", "@sveltejs/vite-plugin-svelte@7.4.0"],
    files: {
      "vite.config.js":
        'import { svelte } from "@sveltejs/vite-plugin-svelte"; export default { plugins: [svelte()] };',
      "App.svelte": `<script>
          import { tick } from "svelte";
          import Figure from "./Figure.svelte";
          let given = $state(null);
          globalThis.show = (next) => { given = next; return tick(); };
        </script>
        {#if given}<Figure {...given} />{/if}`,
      "main.js": `import { mount } from "svelte";
        import App from "./App.svelte";
        mount(App, { target: document.querySelector("main") });`,
    },
  },
};

function buildApp(name) {
  const { packages, files } = APPS[name];
  const main = Object.keys(files).find((file) => file.startsWith("main."));
  const script = `import "./${main}"; import { createWorld } from "flockwork"; globalThis.createWorld = createWorld;`;
  const shared = {
    "index.html": `<!doctype html><main></main><script type="module">${script}</script>`,
    "public/circling.json": JSON.stringify(CIRCLING),
  };
  const folder = project(name, { ...files, ...shared }, ["vite@8.4.5", ...packages]);
  shell(folder, "npm pkg set type=module && npx vite build --base ./");
  return join(folder, "dist");
}

for (const name of Object.keys(APPS)) {
  test(`a ${name} app mounts, updates and unmounts it`, async (t) => {
    const page = await visit(t, await serve(buildApp(name)));
    const show = (props) => page.evaluate((given) => globalThis.show(given), props);
    const untilTurnIs = (turn) => until(page, (world, _, wanted) => world.inspect(1).mind.turn === wanted, turn);

    await show({ turn: 1, paused: false, camera: { zoom: 2 } });
    await untilTurnIs(1);
    const mounted = await inWorld(page, (world, element) => {
      globalThis.first = world;
      return [world.count, element.controls, element.paused, element.camera.zoom];
    });
    assert.deepEqual(mounted, [20, true, false, 2]);

    // The new inline brain takes over in the same world, and the camera's prop goes away.
    await show({ turn: 2 });
    await untilTurnIs(2);
    await show({ turn: 2, paused: true });
    assert.deepEqual(await inWorld(page, (world, element) => [world === first, element.paused]), [true, true]);

    await page.getByRole("img").press("n");
    await page.getByText("Selected: 1").waitFor();
    await page.keyboard.press("Escape");
    await page.getByText("Selected: none").waitFor();
    assert.equal(await inWorld(page, (_, element) => element.selected), null);

    await page.evaluate(async () => {
      globalThis.given = await createWorld("swarm");
      await globalThis.show({ turn: 2, world: given });
    });
    await until(page, (world) => world === given && world.tick > 0);
    await show({ turn: 3 });
    await until(page, (world) => world.count === 20);
    await untilTurnIs(3);

    await inWorld(page, (world) => void Object.assign(globalThis, { last: world }));
    await show(null);
    await page.waitForFunction(() => last.freed);
    assert.deepEqual([await page.locator("flock-work").count(), await page.evaluate(() => given.freed)], [0, false]);
  });
}
