import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { golden, read } from "../support.js";
import { files, inline, open, SCRIPT, site } from "./figure-pages.js";
import { assertBirdsMove, frames, inWorld, pixelsOf, screenOf, until, visit } from "./harness.js";

const LONE = { view: { min: [-8, -5], max: [8, 5] }, spawn: [{ prefab: "orangeBird", at: [5, 3] }] };

/** Counts what an element could leak, and what it costs. */
function instrument() {
  const counts = { frames: 0, compiles: 0, listeners: 0, observers: 0 };
  globalThis.counts = counts;
  const wrap = (owner, name, note) => {
    const original = owner[name];
    owner[name] = function (...args) {
      note.apply(this, args);
      return original.apply(this, args);
    };
  };
  wrap(globalThis, "requestAnimationFrame", () => counts.frames++);
  wrap(WebAssembly, "compile", () => counts.compiles++);
  wrap(EventTarget.prototype, "addEventListener", function (_, __, options) {
    if (this !== document && this !== globalThis && !(this instanceof MediaQueryList)) return;
    counts.listeners++;
    options?.signal?.addEventListener("abort", () => counts.listeners--);
  });
  for (const { prototype } of [ResizeObserver, IntersectionObserver, MutationObserver]) {
    const live = new WeakSet();
    wrap(prototype, "observe", function () {
      if (!live.has(this)) counts.observers += Number(Boolean(live.add(this)));
    });
    wrap(prototype, "disconnect", function () {
      counts.observers -= Number(live.delete(this));
    });
  }
}

async function assertIdle(page) {
  await page.waitForTimeout(200);
  const before = await page.evaluate(() => counts.frames);
  await page.waitForTimeout(300);
  assert.equal(await page.evaluate(() => counts.frames), before);
}

test("twelve on a page are independent, with the script included twice and the wasm compiled once", async (t) => {
  const tags = Array.from({ length: 12 }, (_, seed) => `<flock-work seed="${seed % 11}" paused></flock-work>`);
  const page = await open(t, tags.join("") + SCRIPT, { init: instrument });
  const hashes = await page.evaluate(async () => {
    const worlds = await Promise.all([...document.querySelectorAll("flock-work")].map((element) => element.ready));
    worlds[1].remove(worlds[1].agents().id);
    return worlds.map((world) => [world.step(5), world.hash()][1]);
  });
  assert.deepEqual([new Set(hashes).size, hashes[0], await page.evaluate(() => counts.compiles)], [11, hashes[11], 1]);
});

test("the built script reaches the golden hashes, and fetches the sandbox only when it is needed", async (t) => {
  const page = await open(t, "");
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url().replace(site, "")));
  const hashOf = ({ scene, commands = [], ticks = 200 }) =>
    page.evaluate(
      async (run) => {
        const world = await Flockwork.createWorld(run.scene, { seed: 7 });
        for (const line of run.commands) world.command(line);
        world.step(run.ticks);
        return world.hash();
      },
      { scene, commands, ticks },
    );
  for (const run of golden.runs) assert.equal(await hashOf(run), run.hash);
  assert.deepEqual(fetched, []);
  assert.deepEqual([await hashOf(golden.sandbox), fetched], [golden.sandbox.hash, ["flockwork-sandbox.js"]]);
  const recursing = { ...golden.sandbox.scene, brains: { scout: "function again() { return again() + 1; }" } };
  assert.match(
    await page.evaluate(
      async (scene) => ((world) => [world.step(), world.messages()[0]][1])(await Flockwork.createWorld(scene)),
      recursing,
    ),
    /stack overflow|stopped/,
  );
});

test("it runs from file://, sandbox and all, and a missing sandbox is named", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "flockwork-"));
  const copy = (name) => copyFileSync(new URL(`../../dist/${name}`, import.meta.url), join(folder, name));
  copy("flockwork.js");
  writeFileSync(join(folder, "a.html"), `${SCRIPT}<flock-work></flock-work>${inline(golden.sandbox.scene)}`);
  const page = await visit(t, pathToFileURL(join(folder, "a.html")).href, { allow: /ERR_FILE_NOT_FOUND/ });
  await assertBirdsMove(page);
  assert.match(await page.getByRole("alert").textContent(), /flockwork-sandbox\.js/);
  copy("flockwork-sandbox.js");
  assert.equal(await page.evaluate(async () => (await document.querySelectorAll("flock-work")[1].reset()).count), 30);
});

test("wrong MIME types and charsets do no harm", async (t) => {
  const headers = { "content-type": "text/plain; charset=shift_jis" };
  files["plain.js"] = { body: read("dist/flockwork.js"), headers };
  files["scene.bin"] = {
    body: Buffer.from(`\ufeff${read("crates/flockwork/scenes/three-flocks.json")}`, "utf16le"),
    headers,
  };
  await assertBirdsMove(
    await open(t, '<flock-work src="scene.bin"></flock-work>', { script: '<script src="plain.js"></script>' }),
  );
  assert.match(read("dist/flockwork.js") + read("dist/flockwork-sandbox.js"), /^\p{ASCII}*$/u);
});

test("a strict CSP needs only wasm-unsafe-eval, and its lack is explained", async (t) => {
  const policy = (more) => ({ "content-security-policy": `default-src 'none'; script-src 'self' ${more}` });
  const page = await open(t, `<flock-work controls></flock-work>${inline(golden.sandbox.scene)}`, {
    headers: policy("'wasm-unsafe-eval'"),
  });
  const state = () =>
    page.evaluate(async () =>
      (await Promise.all([...document.querySelectorAll("flock-work")].map((it) => it.ready))).map(
        (world) => world.tick > 0,
      ),
    );
  while (!(await state())[0]) await frames(page);
  assert.ok((await page.locator("flock-work").first().boundingBox()).height > 500, "its styles apply");
  const blocked = await open(t, "<flock-work></flock-work>", {
    headers: policy(""),
    allow: /Content.Security|WebAssembly/,
  });
  assert.match(await blocked.getByRole("alert").textContent(), /wasm-unsafe-eval/);
});

test("a failure is explained inside the element and fires error, and a new attribute mends it", async (t) => {
  const listen = () =>
    document.addEventListener("error", ({ detail }) => Object.assign(globalThis, { heard: detail.code }), true);
  for (const [tag, code, words, init] of [
    ['<flock-work src="gone.json"></flock-work>', "load-failed", /gone\.json.*404/],
    [inline({ spwan: [] }), "unknown-key", /"spawn".*line 1/],
    ['<flock-work seed="seven"></flock-work>', "invalid-value", /seven/],
    ["<flock-work></flock-work>", "unsupported", /SIMD/, "WebAssembly.validate = () => false"],
  ]) {
    const page = await open(t, tag, { allow: /404/, init: `(${listen})(); ${init ?? ""}` });
    assert.match(await page.getByRole("alert").textContent(), words);
    assert.equal(await page.evaluate(() => heard), code);
    if (!init)
      assert.equal(
        await page.evaluate(
          async () =>
            (await Object.assign(document.querySelector("flock-work"), { scene: "swarm", seed: 1 }).ready).count,
        ),
        10,
      );
  }
});

test("mounting and removing 200 times leaves no memory, listeners or frame callbacks", async (t) => {
  const page = await open(t, "", { init: instrument });
  const cycle = (times) =>
    page.evaluate(async (count) => {
      let bytes;
      for (let turn = 0; turn < count; turn++) {
        const element = document.body.appendChild(document.createElement("flock-work"));
        if (turn % 10 !== 3) bytes = (await element.ready).view().id.buffer.byteLength;
        if (turn % 5 === 0) await new Promise((resolve) => element.addEventListener("draw", resolve));
        element.remove();
      }
      return [bytes, counts.listeners, counts.observers];
    }, times);
  const warm = await cycle(20);
  assert.deepEqual(await cycle(200), warm);
  await assertIdle(page);
});

test("moving it keeps its run, at once or later, and a world that it was given is never freed", async (t) => {
  const page = await open(t, "<flock-work paused></flock-work><div></div>");
  const seen = await inWorld(page, async (world, element) => {
    world.step(50);
    const [hash, pause] = [world.hash(), () => new Promise((resolve) => setTimeout(resolve, 20))];
    document.querySelector("div").append(element);
    await pause();
    const isSame = element.world === world;
    element.remove();
    await pause();
    document.body.append(element);
    const isResumed = (await element.ready).hash() === hash;
    const given = await Flockwork.createWorld("swarm");
    element.world = given;
    element.remove();
    await pause();
    return [isSame, world.freed, isResumed, given.freed];
  });
  assert.deepEqual(seen, [true, true, true, false]);
});

test("ready gives the new scene when the element is moved as its scene changes", async (t) => {
  const page = await open(t, "<flock-work></flock-work><div></div>");
  const count = await inWorld(page, async (_, element) => {
    element.scene = "swarm";
    document.querySelector("div").append(element);
    return (await element.ready).count;
  });
  assert.equal(count, 10);
});

test("it does no work in a hidden tab panel, off screen or paused, and starts when shown", async (t) => {
  const page = await open(t, '<div hidden><flock-work></flock-work></div><div style="height: 400vh"></div>', {
    init: instrument,
  });
  await inWorld(page, () => {});
  await assertIdle(page);
  assert.equal(await inWorld(page, (world) => world.tick), 0);
  await page.evaluate(() => document.querySelector("div").removeAttribute("hidden"));
  await assertBirdsMove(page);
  await page.evaluate(() => scrollTo(0, 2000));
  await assertIdle(page);
  await inWorld(page, (_, element) => [scrollTo(0, 0), element.pause()]);
  await assertIdle(page);
});

test("it starts paused under prefers-reduced-motion, with a way to play", async (t) => {
  const page = await open(t, "<flock-work></flock-work>", { reducedMotion: "reduce" });
  assert.deepEqual(await inWorld(page, (world, element) => [element.paused, world.tick]), [true, 0]);
  await page.getByRole("button", { name: "Play" }).click();
  await assertBirdsMove(page);
});

test("it is sharp and clicks land right at a pixel ratio of 2, under CSS zoom, and by touch", async (t) => {
  const page = await open(t, `<div style="zoom: 1.5; width: 400px; padding: 30px">${inline(LONE, "paused")}</div>`, {
    deviceScaleFactor: 2,
    hasTouch: true,
  });
  await until(page, (_, element) => element.shadowRoot.querySelector("canvas").width === 1200);
  // The stage is 600 by 375 pixels from (53, 53), at 37.5 to a unit.
  const [x, y] = [53 + 300 + 5 * 37.5, 53 + 187.5 - 3 * 37.5];
  const place = await inWorld(page, (_, element, at) => element.toWorld(...at), [x, y]);
  assert.ok(Math.hypot(place[0] - 5, place[1] - 3) < 0.05, String(place));
  await page.touchscreen.tap(x, y);
  assert.equal(await inWorld(page, (_, element) => element.selected), 1);
  await page.mouse.click(x - 100, y);
  assert.equal(await inWorld(page, (_, element) => element.selected), null);
});

test("the page keeps its wheel and keys until the element has focus, and gets none after", async (t) => {
  const page = await open(
    t,
    '<flock-work controls style="width: 700px"></flock-work><div style="height: 400vh"></div>',
    { init: "keys = []; addEventListener('keydown', ({ key }) => keys.push(key))" },
  );
  const view = () =>
    inWorld(page, (_, { camera, paused }) => [scrollY > 0, camera.zoom > 1, camera.x > 0, paused, keys.join()]);
  await inWorld(page, () => {});
  await page.keyboard.press("r");
  await page.mouse.move(300, 300);
  await page.mouse.wheel(0, 40);
  await page.waitForFunction(() => scrollY > 0);
  assert.deepEqual(await view(), [true, false, false, false, "r"]);
  await page.keyboard.press("Tab");
  await page.mouse.wheel(0, -100);
  await until(page, (_, { camera }) => camera.zoom > 1);
  for (const key of ["ArrowRight", "ArrowRight", " "]) await page.keyboard.press(key);
  await page.getByRole("slider", { name: "Cohesion" }).press("ArrowRight");
  assert.deepEqual((await view()).slice(1), [true, true, true, "r,Tab"]);
  assert.equal(await inWorld(page, (world) => world.get("/prefabs/greenBird/steering/rules/0/weight")), 4.1);
  assert.match(await page.getByRole("img").first().getAttribute("aria-label"), /paused.*100 orange/);
});

test("it follows the page's theme, and takes CSS variables and parts", async (t) => {
  const page = await open(
    t,
    "<style>body { background: white } .night { background: #111; color: #eee } flock-work::part(caption) { color: rgb(1, 2, 3) }</style><flock-work></flock-work>",
  );
  const style = (part, name) => page.locator(`[part=${part}]`).evaluate((it, key) => getComputedStyle(it)[key], name);
  await inWorld(page, () => {});
  assert.deepEqual([await style("frame", "colorScheme"), await style("caption", "color")], ["light", "rgb(1, 2, 3)"]);
  await page.evaluate(() => document.body.classList.add("night"));
  assert.equal(await style("frame", "colorScheme"), "dark");
  await inWorld(page, (_, element) => [
    element.setAttribute("theme", "light"),
    element.style.setProperty("--flockwork-obstacle", "rgb(0, 0, 255)"),
  ]);
  await frames(page);
  assert.deepEqual([await style("frame", "colorScheme"), (await pixelsOf(page, [0, 0, 255])) > 1000], ["light", true]);
});

test("a crowd is stamped with about the ink of paths, where the paths would be", async (t) => {
  const scene = {
    seed: 1,
    view: { min: [-110, -60], max: [110, 60] },
    // Birds alone would be stamped already. The deer, which is out of view, keeps them as paths up to 2,000.
    spawn: [
      { prefab: "orangeBird", count: 1999, min: [-100, -50], max: [100, 50] },
      { prefab: "deer", at: [900, 0] },
    ],
  };
  const page = await open(t, inline(scene, 'paused theme="dark"'));
  await inWorld(page, (world) => world.spawn("blueBird", { at: [0, 55], heading: 1 }));
  await frames(page);
  const asPaths = await pixelsOf(page, [255, 126, 0]);
  await inWorld(page, (world) => world.spawn("blueBird", { at: [50, 55], count: 5 }));
  await frames(page);
  const asStamps = await pixelsOf(page, [255, 126, 0]);
  assert.ok(asStamps !== asPaths && Math.abs(asStamps / asPaths - 1) < 0.25, `${asStamps} against ${asPaths}`);
  const [x, y] = await screenOf(page, [0, 55]);
  const pixel = await inWorld(
    page,
    (_, element, [left, top]) => [
      ...element.shadowRoot
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(left - 8, top - 8, 1, 1).data,
    ],
    [x, y],
  );
  assert.ok(pixel[0] < 40 && pixel[1] > 200 && pixel[3] > 80, String(pixel));
});

test("as the camera moves, every bird in view has a stamp, and no stamp is left behind", async (t) => {
  // The blue ones come last, so their stamps are the only ones that widen the inked area.
  const spawn = [
    { prefab: "orangeBird", count: 3003, min: [-200, -100], max: [200, 100] },
    { prefab: "blueBird", count: 3, min: [250, 120], max: [300, 150] },
  ];
  const page = await open(
    t,
    inline({ seed: 1, view: { min: [-180, -90], max: [180, 90] }, spawn }, 'paused theme="dark"'),
  );
  for (const shot of [
    { x: 0, y: 0, zoom: 1 },
    { x: 0, y: 0, zoom: 0.5 },
    { x: 150, y: -60, zoom: 0.5 },
    { x: -150, y: 90, zoom: 0.5 },
  ]) {
    await inWorld(page, (_, element, camera) => void Object.assign(element.camera, camera), shot);
    await frames(page);
    const { seen, missing, stray } = await inWorld(page, (world, element) => {
      const canvas = element.shadowRoot.querySelector("[part=canvas]");
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      // The ground is grey, and birds are not.
      const isInk = (at) => data[4 * at + 3] > 30 && Math.abs(data[4 * at] - data[4 * at + 2]) > 100;
      const square = ([left, top], reach) => {
        const span = (middle, size) =>
          Array.from({ length: 2 * reach + 1 }, (_, i) => Math.floor(middle) + i - reach).filter(
            (it) => it >= 0 && it < size,
          );
        return span(top, height).flatMap((row) => span(left, width).map((column) => row * width + column));
      };
      const { x, y } = world.agents();
      const spots = [...x].map((_, i) => element.camera.toScreen(x[i], y[i]));
      const inView = spots.filter(([left, top]) => left > 1 && top > 1 && left < width - 1 && top < height - 1);
      const near = new Set(spots.flatMap((spot) => square(spot, 3)));
      return {
        seen: inView.length,
        missing: inView.filter((spot) => !square(spot, 1).some(isInk)).length,
        stray: Array.from({ length: width * height }, (_, at) => at).filter((at) => isInk(at) && !near.has(at)).length,
      };
    });
    assert.ok(seen > 2000, `${seen} birds are no crowd`);
    assert.deepEqual({ ...shot, missing, stray }, { ...shot, missing: 0, stray: 0 });
  }
});

test("a world too heavy for real time leaves the page responsive", async (t) => {
  const page = await open(t, inline({ spawn: [{ prefab: "bird", count: 300_000 }] }, "controls"));
  await inWorld(page, (_, element) => {
    globalThis.most = 0;
    element.addEventListener("draw", ({ detail }) => Object.assign(globalThis, { most: Math.max(most, detail.ticks) }));
  });
  await until(page, (world) => world.tick > 10);
  await page.getByRole("button", { name: "Pause" }).click();
  assert.deepEqual(await inWorld(page, (_, element) => [element.paused, most <= 2]), [true, true]);
});

test("a world that is given before the element is in the page is framed as one given after", async (t) => {
  const page = await open(t, inline({}, "paused"));
  const cameras = await page.evaluate(async () => {
    const describe = ({ camera }) => [camera.x, camera.y, camera.zoom, camera.orbits, camera.scale];
    const show = async (scene, isGivenFirst, camera) => {
      const world = await Flockwork.createWorld(scene);
      const element = Object.assign(document.createElement("flock-work"), { paused: true });
      if (!isGivenFirst) document.body.prepend(element);
      Object.assign(element, { world }, camera && { camera });
      if (isGivenFirst) document.body.prepend(element);
      await element.ready;
      for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
      const described = describe(element);
      element.remove();
      return described;
    };
    const plane = { bounds: { type: "wrap", min: [0, 0], max: [100, 50] } };
    const pairs = [];
    for (const [scene, camera] of [[plane], [{ ...plane, dimensions: 3 }], [plane, { x: 5, zoom: 2 }]]) {
      pairs.push([await show(scene, true, camera), await show(scene, false, camera)]);
    }
    return pairs;
  });
  assert.deepEqual(
    cameras.map(([givenFirst]) => givenFirst.slice(0, 4)),
    [
      [50, 25, 1, false],
      [50, 25, 1, true],
      [5, 25, 2, false],
    ],
  );
  for (const [givenFirst, givenAfter] of cameras) assert.deepEqual(givenFirst, givenAfter);
});
