// The element in pages that were not made for it: their layouts, frames, policies and screens.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { createWorld, toLink } from "flockwork";
import { root } from "../../scripts/process.js";
import { golden, read } from "../support.js";
import { files, inline, open, site } from "./figure-pages.js";
import { assertBirdsMove, frames, inWorld, until, visit } from "./harness.js";

const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true };
const SANDBOXED = golden.sandbox.scene;

test("where its content decides, it is 640 px wide, or as wide as a phone allows", async (t) => {
  const layouts = ["display: flex", "display: grid; place-items: center", "display: inline-block", "float: left"];
  const body = layouts.map((style) => `<div style="${style}"><flock-work paused controls></flock-work></div>`).join("");
  for (const [options, width] of [
    [{}, 640],
    [PHONE, 390 - 16],
  ]) {
    const page = await open(t, body, options);
    await page.getByRole("button", { name: "Reset" }).nth(3).waitFor();
    const widths = await page.locator("flock-work").evaluateAll((all) => all.map((it) => it.offsetWidth));
    assert.deepEqual(widths, Array(4).fill(width));
  }
});

test("moved into an iframe, it keeps its styles, its size and its run", async (t) => {
  const page = await open(t, '<flock-work></flock-work><iframe width="416" height="400"></iframe>');
  const seen = await inWorld(page, async (world, element) => {
    document.querySelector("iframe").contentDocument.body.append(element);
    const { tick } = world;
    while (world.tick < tick + 20) await new Promise(requestAnimationFrame);
    const { width, height } = element.shadowRoot.querySelector("canvas");
    return [width, height, element.world === world];
  });
  assert.deepEqual(seen, [400, 250, true]);
});

test("embed.html runs a scene and a link with a sandboxed brain, in a sandboxed frame", async (t) => {
  const world = await createWorld(SANDBOXED, { seed: 1 });
  world.step(5);
  const link = await toLink(world.recording());
  for (const [address, holds] of [
    ["?scene=swarm", "world.count === 10 && world.tick > 5"],
    [`?paused${link}`, `world.hash() === "${world.hash()}"`],
  ]) {
    const page = await open(t, `<iframe sandbox="allow-scripts" src="embed.html${address}"></iframe>`);
    await page
      .frames()[1]
      .waitForFunction(`((world) => world && ${holds})(document.querySelector("flock-work")?.world)`);
    assert.ok(await page.frameLocator("iframe").getByRole("img").isVisible());
  }
});

test("embed.html replays a link in a worker where it may", async (t) => {
  const world = await createWorld(SANDBOXED, { seed: 1 });
  const init = () => {
    globalThis.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        this.addEventListener("message", () => Object.assign(globalThis, { hasHeardWorker: true }));
      }
    };
  };
  const page = await visit(t, `${site}embed.html?paused${await toLink(world.recording())}`, { init });
  assert.deepEqual(await inWorld(page, (shown) => [shown.hash(), hasHeardWorker]), [world.hash(), true]);
});

test("at the edge, where the conditions include browser, the element's import does nothing", () => {
  for (const condition of ["worker", "workerd", "edge-light"]) {
    const program = 'console.log(typeof (await import("flockwork/element")).FlockWork)';
    const args = ["-C", "browser", "-C", condition, "--input-type=module", "-e", program];
    assert.equal(execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" }).trim(), "function");
  }
});

test("the sandbox loads under Trusted Types, and a policy that forbids it is named", async (t) => {
  const policy = (names) => ({ "content-security-policy": `require-trusted-types-for 'script'; ${names}` });
  for (const names of ["", "trusted-types lit-html flockwork"]) {
    const page = await open(t, inline(SANDBOXED), { headers: policy(names) });
    assert.equal(await inWorld(page, (world) => world.count), 30);
  }
  const page = await open(t, inline(SANDBOXED), { headers: policy("trusted-types lit-html"), allow: /Trusted/ });
  assert.match(await page.getByRole("alert").textContent(), /Add flockwork to its trusted-types/);
});

test("as a module, the script finds the sandbox beside itself", async (t) => {
  for (const name of ["flockwork.js", "flockwork-sandbox.js"]) files[`lib/${name}`] = read(`dist/${name}`);
  const page = await open(t, inline(SANDBOXED), { script: '<script type="module" src="lib/flockwork.js"></script>' });
  assert.equal(await inWorld(page, (world) => world.count), 30);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.ok(fetched.includes(`${site}lib/flockwork-sandbox.js`), String(fetched));
});

test("where reading a canvas gives noise, few birds and many keep their colours", async (t) => {
  // Only the figure's own canvas is left readable, for the test to look at.
  const init = () => {
    const { getImageData } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.getImageData = function (...args) {
      const image = getImageData.apply(this, args);
      if (!this.canvas.isConnected) image.data.set(image.data.map((_, index) => (index * 97 + 13) % 256));
      return image;
    };
  };
  for (const [count, skin] of [
    [100, "#ff7e00"],
    [2500, "oklch(0.73 0.186 52)"],
  ]) {
    const prefabs = { tinted: { parent: "bird", skin } };
    const scene = { prefabs, spawn: [{ prefab: "tinted", count, at: [0, 0], radius: 15 }] };
    await assertBirdsMove(await open(t, inline(scene, 'theme="dark"'), { init }));
  }
});

test("it tells a dark page from a light one in any colour space", async (t) => {
  for (const [background, scheme] of [
    ["oklch(0.2 0.05 250)", "dark"],
    ["lab(95 0 0)", "light"],
    ["color(display-p3 0 0 0.2)", "dark"],
    ["rgb(0 0 0 / 0.1)", "light"],
  ]) {
    const page = await open(t, `<div style="background: ${background}"><flock-work paused></flock-work></div>`);
    await inWorld(page, () => {});
    assert.equal(await page.locator("[part=frame]").evaluate((it) => getComputedStyle(it).colorScheme), scheme);
  }
});

test("after a tap, a swipe up still scrolls the page, and one sideways moves the view", async (t) => {
  const page = await open(t, '<flock-work paused></flock-work><div style="height: 400vh"></div>', PHONE);
  await inWorld(page, () => {});
  const touch = await page.context().newCDPSession(page);
  async function swipe(right, down) {
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 220 }] });
    for (let step = 1; step <= 5; step++) {
      const touchPoints = [{ x: 200 + step * right, y: 220 + step * down }];
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
      await frames(page, 2);
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await page.touchscreen.tap(300, 200);
  await swipe(-25, 0);
  await until(page, (_, { camera }) => camera.x > 5);
  await swipe(0, -25);
  await page.waitForFunction(() => scrollY > 50);
  assert.equal(await inWorld(page, (_, { camera }) => camera.y), 0);
});
