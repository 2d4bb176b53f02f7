// Pages of Chromium that fail their test on any console error.
import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium as playwright } from "playwright-core";
import { CHROMIUM_FLAGS, chromium } from "../../scripts/browsers.js";

export { serve } from "./server.js";

/** Starts a Chromium, which is closed after the last test of the file. */
export async function launch(flags = []) {
  const args = [...CHROMIUM_FLAGS, ...flags];
  const launched = await playwright.launch({ executablePath: chromium().browser, args });
  after(() => launched.close());
  return launched;
}

export const browser = await launch();

let pageCount = 0;

/**
 * A world with no seed asks for four random bytes. This gives it the same ones on every run of a test, so
 * that no test fails by chance. They still differ from world to world, from page to page and after a reload.
 */
function pickSeedsInTurn(pageNumber) {
  const { getRandomValues } = Crypto.prototype;
  Crypto.prototype.getRandomValues = function (array) {
    if (array.byteLength !== 4) return getRandomValues.call(this, array);
    window.name = String(Number(window.name) + 1);
    const seed = Math.imul(1000 * pageNumber + Number(window.name), 0x9e3779b1);
    new DataView(array.buffer, array.byteOffset).setUint32(0, seed);
    return array;
  };
}

export async function visit(test, url, { allow, init, inBrowser = browser, ...options } = {}) {
  const context = await inBrowser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on(
    "console",
    (message) => message.type() === "error" && !allow?.test(message.text()) && errors.push(message.text()),
  );
  page.on("pageerror", (error) => errors.push(error.stack));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(pickSeedsInTurn, ++pageCount);
  if (init) await page.addInitScript(init);
  await page.goto(url);
  return page;
}

/** Calls `run(world, element, argument)` in the page, once the first element is ready. */
export async function inWorld(page, run, argument = null) {
  await page.waitForFunction(() => document.querySelector("flock-work")?.world);
  return page.evaluate(
    `(async (element) => (${run})(await element.ready, element, ${JSON.stringify(argument)}))(document.querySelector("flock-work"))`,
  );
}

/** Waits until `holds(world, element, argument)`. */
export const until = (page, holds, argument = null) =>
  page.waitForFunction(
    `((element) => element?.world && (${holds})(element.world, element, ${JSON.stringify(argument)}))(document.querySelector("flock-work"))`,
  );

export const frames = (page, count = 3) =>
  page.evaluate(async (left) => {
    for (let frame = 0; frame < left; frame++) await new Promise(requestAnimationFrame);
  }, count);

/** The viewport position of a world point. */
export const screenOf = (page, at) =>
  inWorld(
    page,
    (_, element, point) => {
      const box = element.shadowRoot.querySelector("[part=canvas]").getBoundingClientRect();
      const [left, top] = element.camera.toScreen(...point);
      return [
        box.left + (left * box.width) / element.camera.width,
        box.top + (top * box.height) / element.camera.height,
      ];
    },
    at,
  );

/** How many of the canvas's pixels are about this colour. */
export const pixelsOf = (page, rgb) =>
  inWorld(
    page,
    (_, element, wanted) => {
      const canvas = element.shadowRoot.querySelector("[part=canvas]");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        if (wanted.every((it, i) => Math.abs(data[at + i] - it) < 24)) count += data[at + 3] / 255;
      return count;
    },
    rgb,
  );

/** Checks that the first element shows birds, and that its picture changes. */
export async function assertBirdsMove(page) {
  await page.locator("flock-work").first().scrollIntoViewIfNeeded();
  const picture = () =>
    inWorld(page, (world, element) => [world.tick, element.shadowRoot.querySelector("[part=canvas]").toDataURL()]);
  await until(page, (world) => world.tick > 2);
  const [tick, before] = await picture();
  await until(page, (world, _, start) => world.tick > start + 10, tick);
  assert.notEqual((await picture())[1], before);
  assert.ok((await pixelsOf(page, [240, 126, 0])) > 20, "orange birds are drawn");
}
