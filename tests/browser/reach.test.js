// The playground on a phone, and by keyboard alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, inWorld, serve, until, visit } from "./harness.js";
import { choose, openPanel, PAUSED, press } from "./playground.js";

const site = await serve();
const PHONE = { ...PAUSED, hasTouch: true, isMobile: true };
const focusedName = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

/** Whether the middle of an element is on screen, with nothing over it. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
  });

for (const viewport of [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
]) {
  test(`at ${viewport.width} by ${viewport.height}, every panel leaves the stage and its caption in sight`, async (t) => {
    const page = await visit(t, site, { ...PHONE, viewport });
    await until(page, () => true);
    for (const name of await page.getByRole("navigation").getByRole("button").allInnerTexts()) {
      await openPanel(page, name);
      const stage = await page.locator("[part=canvas]").boundingBox();
      assert.ok(stage.height >= 200 && stage.width >= 390, `${name}: the stage is ${stage.width} by ${stage.height}`);
      for (const part of [page.locator("[part=caption]"), page.getByRole("button", { name: "Reset" })]) {
        assert.ok(await isInSight(part), name);
      }
      for (const summary of await page.locator("aside details:not([open]) > summary").elementHandles()) {
        await summary.tap();
      }
      for (const control of await page.locator("aside :is(button, select, input, summary, a)").all()) {
        await control.scrollIntoViewIfNeeded();
        assert.ok(await isInSight(control), `${name}: ${await control.evaluate((it) => it.outerHTML)}`);
      }
      assert.deepEqual(await page.evaluate(() => [scrollX, scrollY]), [0, 0]);
      await page.getByRole("button", { name: `Close ${name}` }).tap();
      await page.locator("aside").waitFor({ state: "hidden" });
    }
  });
}

test("with a tool chosen, a pinch only zooms, and one finger draws", async (t) => {
  const page = await visit(t, site, { ...PHONE, viewport: { width: 390, height: 844 } });
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 230, id })) });
  const state = () => inWorld(page, (world, { camera }) => ({ edits: world.revision, zoom: camera.zoom }));
  await openPanel(page, "Tools");
  for (const tool of ["Paint", "Erase", "Wall"]) {
    await press(page, tool);
    await inWorld(page, (_, { camera }) => camera.fit());
    const before = await state();
    await touch("touchStart", 170);
    await touch("touchStart", 170, 220);
    for (let spread = 10; spread <= 60; spread += 10) await touch("touchMove", 170 - spread, 220 + spread);
    await touch("touchEnd");
    await frames(page);
    const pinched = await state();
    assert.ok(pinched.edits === before.edits && pinched.zoom > 2, `${tool}: ${JSON.stringify(pinched)}`);

    await touch("touchStart", 100);
    for (let x = 130; x <= 280; x += 30) await touch("touchMove", x);
    await touch("touchEnd");
    await frames(page);
    const drawn = await state();
    assert.ok(drawn.edits > before.edits && drawn.zoom === pinched.zoom, `${tool}: ${JSON.stringify(drawn)}`);
  }
});

test("by keyboard, an obstacle is placed, moved and deleted without leaving the panel", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`, PAUSED);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const places = () => inWorld(page, (world) => world.obstacles().map(({ at }) => at));
  await page.getByRole("button", { name: "Tools" }).focus();
  await type("Enter");
  await page.getByRole("button", { name: "Select" }).waitFor();
  await type("Tab", "Tab", "Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter", "ArrowRight", "Enter", "Shift+ArrowUp");
  const [first, second] = await places();
  assert.deepEqual(first, [0.5, 0.5]);
  assert.ok(second[0] > 0.5 && Math.abs(second[1] - second[0]) < 1e-3, String(second));
  await type("Delete");
  assert.deepEqual(await places(), [first]);

  await choose(page, "Chosen", "circle 1");
  await page.getByRole("button", { name: "Delete it" }).press("Enter");
  assert.deepEqual(await places(), []);
  assert.ok(await page.evaluate(() => document.querySelector("aside").contains(document.activeElement)));
  await page.getByRole("button", { name: "Tools", exact: true }).press("Escape");
  await page.locator("aside").waitFor({ state: "hidden" });
  assert.equal(await focusedName(page), "Tools");
});

test("the focus stays with a rule that is moved, and goes to the next when one is removed", async (t) => {
  const page = await visit(t, site, PAUSED);
  await openPanel(page, "Rules");
  await page.getByRole("button", { name: "Move avoidance up" }).focus();
  for (let time = 0; time < 3; time++) {
    await page.keyboard.press("Enter");
    assert.equal(await focusedName(page), "Move avoidance up");
  }
  assert.equal(await inWorld(page, (world) => world.get("/prefabs/orangeBird/steering/rules/0/type")), "avoidance");
  await page.getByRole("button", { name: "Remove avoidance", exact: true }).press("Enter");
  assert.equal(await focusedName(page), "Remove steeredCohesion");
});
