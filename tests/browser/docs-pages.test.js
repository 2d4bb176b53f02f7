// Follows the first pages of the docs as a reader does, and checks the pages that the build makes of them.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { blocksOf, read } from "../support.js";
import { assertBirdsMove, inWorld, screenOf, serve, until, visit } from "./harness.js";
import {
  apply,
  drag,
  editorOf,
  hashOf,
  openPanel,
  PAUSED,
  press,
  pressToSwap,
  textOf,
  typeInto,
} from "./playground.js";

const site = await serve();
const FIRST_PAGES = ["start-play", "start-embed", "start-model", "start-program"];
const ESSAY = "why-flocks-turn";

/** The names of panels and controls, which a page sets in bold, each once and in order. */
function namesIn(page) {
  return [...new Set(Array.from(read(`docs/${page}.md`).matchAll(/\*\*(.+?)\*\*/g), ([, name]) => name))];
}

/** Scrolls to each figure, slider and plot in turn, and waits until it shows. */
async function showAllTags(page) {
  const partByTag = { "flock-work": "[part=controls]", "flock-slider": "input:enabled", "flock-plot": "canvas" };
  for (const [tag, part] of Object.entries(partByTag)) {
    for (const element of await page.locator(tag).all()) {
      await element.scrollIntoViewIfNeeded();
      await element.locator(part).first().waitFor();
    }
  }
  assert.deepEqual(await page.locator("[part=error]").allInnerTexts(), []);
}

test("the page on playing can be followed with the controls that it names", async (t) => {
  const used = "Pause,Inspect,Step,Play,Rules,Avoidance,Weight,Undo,Tools,Disc,Rewind,Share,Copy link,Scenes";
  assert.deepEqual(namesIn("start-play"), used.split(","));
  const page = await visit(t, `${site}#scene=three-flocks&seed=1`);
  const avoidanceWeight = async () => {
    const rules = await inWorld(page, (world) => world.get("/prefabs/orangeBird/steering/rules"));
    return rules.find(({ type }) => type === "avoidance").weight;
  };
  await until(page, (world) => world.tick > 30);

  await press(page, "Pause");
  await openPanel(page, "Inspect");
  const bird = await inWorld(page, (world) => world.inspect(world.agents("orange").id[0]));
  await page.mouse.click(...(await screenOf(page, [bird.x, bird.y])));
  await until(page, (_, element) => element.selected !== null);
  await press(page, "Step");
  await press(page, "Play");

  await openPanel(page, "Rules");
  const weightBefore = await avoidanceWeight();
  await page.getByRole("group", { name: "Avoidance", exact: true }).getByRole("textbox", { name: "Weight" }).fill("0");
  await page.keyboard.press("Enter");
  assert.equal(await avoidanceWeight(), 0);
  await pressToSwap(page, "Undo");
  assert.equal(await avoidanceWeight(), weightBefore);

  await openPanel(page, "Tools");
  await press(page, "Disc");
  const obstacleCount = await inWorld(page, (world) => world.obstacles().length);
  await drag(page, [0, 0], [2, 0]);
  await until(page, (world, _, before) => world.obstacles().length === before + 1, obstacleCount);
  assert.ok(await page.getByRole("slider", { name: "Rewind" }).isEnabled());

  await inWorld(page, (_, element) => element.pause());
  await openPanel(page, "Share");
  await press(page, "Copy link");
  const otherTab = await visit(t, await page.getByRole("textbox", { name: "Link" }).inputValue(), PAUSED);
  assert.equal(await hashOf(otherTab), await hashOf(page));
  await openPanel(page, "Scenes");
});

test("the page on embedding makes a working page in a folder, with no server", async (t) => {
  const {
    page: first,
    scene,
    prose,
  } = Object.fromEntries(blocksOf("docs/start-embed.md").map(({ title, code }) => [title, code]));
  const folder = mkdtempSync(join(tmpdir(), "flockwork-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "index.html");
  writeFileSync(join(folder, "flockwork.js"), read("dist/flockwork.js"));

  writeFileSync(file, first);
  const page = await visit(t, pathToFileURL(file).href);
  await assertBirdsMove(page);

  const withoutLastLine = first.replace(/.*\n$/, "");
  writeFileSync(file, withoutLastLine + scene + prose);
  await page.reload();
  await showAllTags(page);
  await page.getByRole("slider").press("End");
  assert.equal(await inWorld(page, (world) => world.get("/prefabs/fish/steering/noise")), 5);
});

test("the first model can be pasted into the playground, and changed while it runs", async (t) => {
  assert.deepEqual(namesIn("start-model"), ["Code", "Scene", "Apply", "Tax"]);
  const [{ code }] = blocksOf("docs/start-model.md");
  const page = await visit(t, site);
  const editor = await editorOf(page, "Scene");
  await typeInto(editor, code);
  await apply(page);
  await until(page, (world) => world.count === 200 && world.measure("poor") > 0);
  assert.deepEqual(await inWorld(page, (world) => world.obstacles()), []);
  await page.locator("flock-work").getByText("People", { exact: true }).waitFor();

  const tax = page.getByRole("slider", { name: "Tax" });
  await tax.press("End");
  assert.equal(await inWorld(page, (world) => world.get("/params/tax")), 0.5);
  await tax.press("Home");
  const tick = await inWorld(page, (world) => world.tick);
  await typeInto(editor, (await textOf(editor)).replace('"coins >= 1"', '"coins >= -20"'));
  await apply(page);
  const after = await inWorld(page, (world) => ({
    tick: world.tick,
    rule: world.get("/prefabs/trader/update/0/when"),
  }));
  assert.equal(after.rule, "coins >= -20");
  assert.ok(after.tick >= tick, "The run carries on.");
});

test("the essay has no script of its own, and each of its sliders sets its figure", async (t) => {
  assert.doesNotMatch(read(`docs/${ESSAY}.md`), /<script/);
  const page = await visit(t, `${site}docs/${ESSAY}.html`, PAUSED);
  await showAllTags(page);
  assert.equal(await page.locator("flock-work").count(), 7);
  for (const slider of await page.locator("flock-slider").all()) {
    await slider.getByRole("slider").press("End");
    const { setting, max } = await slider.evaluate((tag) => ({
      setting: document.getElementById(tag.getAttribute("for")).world.get(tag.getAttribute("pointer")),
      max: Number(tag.getAttribute("max")),
    }));
    assert.ok(Math.abs(setting - max) < 1e-6, `${setting} is not ${max}.`);
  }
});

test("the navigation has every page of the docs once, with the first pages and the essay on top", async (t) => {
  const page = await visit(t, `${site}docs/start-program.html`);
  const links = await page.locator("nav a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  const names = links.map((link) => basename(link, ".html"));
  const files = readdirSync(new URL("../../docs", import.meta.url)).filter((file) => file.endsWith(".md"));
  assert.deepEqual(names.slice(0, 5), [...FIRST_PAGES, ESSAY]);
  assert.deepEqual(names.map((name) => `${name}.md`).sort(), files.sort());
  assert.equal(await page.locator("[aria-current=page]").innerText(), "Program");
});

for (const [width, colorScheme] of [
  [1280, "light"],
  [390, "dark"],
]) {
  test(`axe finds no serious fault in the first pages or the essay, and nothing overflows, at ${width} px`, async (t) => {
    const page = await visit(t, "about:blank", { viewport: { width, height: 800 }, colorScheme, ...PAUSED });
    for (const name of [...FIRST_PAGES, ESSAY]) {
      await page.goto(`${site}docs/${name}.html`);
      await showAllTags(page);
      await page.evaluate(read("node_modules/axe-core/axe.min.js"));
      const { violations } = await page.evaluate(() => axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html}`),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
    }
  });
}

test("the game can be played with its keys, and neither a click nor R disturbs it", async (t) => {
  const page = await visit(t, `${site}docs/game.html`);
  await until(page, (world) => world.count === 2001);
  const hawk = () => inWorld(page, (world) => world.inspect(world.agents("hawks").id[0]));
  assert.equal((await hawk()).x, 0);

  await page.keyboard.press("q");
  await until(page, (world) => Math.hypot(world.agents("hawks").x[0], world.agents("hawks").y[0]) > 4.9);
  const { x, y } = await hawk();
  await page.mouse.click(...(await screenOf(page, [x, y])));
  await page.keyboard.press("r");
  await page.keyboard.down("d");
  await until(page, (world) => world.agents("hawks").speed[0] === 10);
  assert.deepEqual((await hawk()).driven, [10, 0]);

  // The boids are put all round the hawk, so that it need not find them.
  await inWorld(page, (world) => {
    const { x, y } = world.agents("hawks");
    for (const id of world.agents("boids").id.slice(0, 3)) world.setAgent(id, { at: [x[0], y[0]] });
  });
  await page.waitForFunction(() => Number(document.querySelector("#score").value) >= 3);
  await page.keyboard.up("d");
  await until(page, (world) => world.agents("hawks").speed[0] === 0);
  assert.equal(await inWorld(page, (world) => world.count), 2001);
});

test("a reset takes a game's world back to how it was given, and it still keeps events and no edits", async (t) => {
  const page = await visit(t, `${site}docs/game.html`);
  await until(page, (world) => world.tick > 5);
  const restarted = await inWorld(page, async (_, element) => {
    element.pause();
    await element.reset();
    const { world } = element;
    const { tick, count } = world;
    world.remove(1);
    return { tick, count, events: world.events(), edits: world.recording().edits };
  });
  assert.deepEqual(restarted, {
    tick: 0,
    count: 2001,
    events: [{ type: "death", tick: 0, id: 1, other: null }],
    edits: [],
  });
});
