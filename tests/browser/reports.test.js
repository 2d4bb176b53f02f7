// What the playground shows and says is true.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createWorld } from "flockwork";
import { frames, inWorld, serve, until, visit } from "./harness.js";
import {
  apply,
  choose,
  command,
  drop,
  editorOf,
  hashOf,
  openPanel,
  PAUSED,
  press,
  pressToSwap,
  saved,
  statusLine,
  swapWorld,
  typeInto,
} from "./playground.js";

const site = await serve();
const alertOf = (page) => page.locator("aside").getByRole("alert");
const linesOf = (file) => String(file).trim().split("\r\n");

test("a tree that cannot run is refused, typed or dropped, and one that nobody runs is said to be idle", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  const editor = await editorOf(page, "Tree");
  await typeInto(editor, "{ sleep: { time: 1 } }");
  assert.match(await apply(page), /no agent runs it/);
  await press(page, "+wild");
  for (const tree of ["missing", "critter"]) {
    const text = `{ lookup: { tree: ${tree} } }`;
    await typeInto(editor, text);
    assert.match(await apply(page), new RegExp(`critter was not loaded.*${tree}`));
    await drop(page, { "critter.behavior": text });
    await statusLine(page)
      .getByText(new RegExp(`critter stays as it was.*${tree}`))
      .waitFor();
    await press(page, "+wild");
  }
  assert.equal(await inWorld(page, (world) => world.count), 3);
});

test("a brain's slips are shown with their line, in Code and in the console alike", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`);
  const editor = await editorOf(page, "Brain");
  for (const [source, words] of [
    ["() => ({ acel: 1, trun: 1 })", /accel/],
    ["() => {}", /nothing|undefined/],
    ["async () => ({ accel: 1 })", /promise|async/i],
    ["(me) => {\n\n  return me.nowhere.x;\n}", /line 3/],
  ]) {
    await typeInto(editor, source);
    await apply(page);
    await alertOf(page).filter({ hasText: words }).waitFor();
  }
  assert.match(await page.locator(".cm-line:has(.cm-lintRange-error)").innerText(), /nowhere/);
  await openPanel(page, "Console");
  await page.getByRole("log").getByText("line 3").waitFor();
  await openPanel(page, "Code");
  await alertOf(page).filter({ hasText: "line 3" }).waitFor();
});

test("Sweep varies the slider that is chosen", async (t) => {
  const page = await visit(t, site, PAUSED);
  const slider = (label, key, max) => ({ label, pointer: `/prefabs/bird/body/${key}`, min: 1, max });
  const sliders = [slider("Turn", "maxTurnRate", 3), slider("Speed", "maxSpeed", 9)];
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify({ spawn: [{ prefab: "bird" }], sliders }) }));
  await openPanel(page, "Sweep");
  await choose(page, "Vary", "Speed");
  await press(page, "Sweep this scene");
  await page.getByRole("progressbar", { name: "Sweep" }).waitFor({ state: "detached" });
  const firstColumn = linesOf(await saved(page, "Sweep as CSV")).map((line) => line.split(",")[0]);
  assert.deepEqual(firstColumn, ["Speed", ..."123456789"]);
});

test("the stage's sliders follow a rule that moves, and let go of one that is removed", async (t) => {
  const page = await visit(t, site, PAUSED);
  const weights = () =>
    inWorld(page, (world) =>
      ["orangeBird", "blueBird"].map((name) =>
        Object.fromEntries(world.get(`/prefabs/${name}/steering/rules`).map((rule) => [rule.type, rule.weight])),
      ),
    );
  const [orange, blue] = await weights();
  await openPanel(page, "Rules");
  await press(page, "Move alignment up");
  await page.getByRole("slider", { name: "Alignment" }).fill("7");
  assert.deepEqual(await weights(), [
    { ...orange, alignment: 7 },
    { ...blue, alignment: 7 },
  ]);
  await press(page, "Remove alignment");
  await page.getByRole("slider", { name: "Alignment" }).fill("3");
  await page.getByRole("slider", { name: "Avoidance" }).fill("5");
  const { alignment, ...others } = orange;
  assert.deepEqual(await weights(), [
    { ...others, avoidance: 5 },
    { ...blue, alignment: 3, avoidance: 5 },
  ]);
});

test("a refused value goes back to the world's, with an error in plain words", async (t) => {
  const page = await visit(t, site, PAUSED);
  await openPanel(page, "Rules");
  await choose(page, "New rule", "seek");
  await press(page, "Add rule");
  for (const [label, text, words] of [
    ["Field of view", "7", /^Field of view is unchanged\..*2π.*radians/],
    ["Neighbor radius", "-1", /^Neighbor radius is unchanged/],
    ["Target", "3; 4", /Write a point as 3, 4/],
  ]) {
    const field = page.getByLabel(label, { exact: true });
    const before = await field.inputValue();
    await field.fill(text);
    await field.press("Enter");
    const error = await alertOf(page).innerText();
    assert.match(error, words);
    assert.doesNotMatch(error, /JSON|\d{7}|\/prefabs/);
    assert.equal(await field.inputValue(), before);
  }
  await page.getByLabel("Target", { exact: true }).fill("3, 4");
  await page.keyboard.press("Enter");
  assert.deepEqual(
    await inWorld(page, (world) => world.get("/prefabs/orangeBird/steering/rules").at(-1).target),
    [3, 4],
  );
});

test("exports hold agents with no label and with two, and trajectories go as far as the panel says", async (t) => {
  const page = await visit(t, site, PAUSED);
  const scene = {
    prefabs: { both: { parent: "bird", groups: ["first", "second"], skin: "#ff7e00" } },
    spawn: [{ prefab: "both" }, { prefab: "bird", count: 3999, radius: 200, at: [0, 0] }],
  };
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify(scene) }));
  await openPanel(page, "Plots");
  await frames(page);
  const counts = linesOf(await saved(page, "Metrics as CSV")).map((line) => line.replace(/^0,0,(\w+),.*,/, "$1 "));
  assert.deepEqual(counts.slice(1), ["first 1", "second 1", "all 4000"]);
  const marker = page.locator(".chart-key li", { hasText: "first" }).locator("path");
  const [red, green, blue] = (await marker.evaluate((it) => getComputedStyle(it).stroke)).match(/\d+/g);
  assert.ok(red > 200 && green > 100 && green < 140 && blue < 20, "the orange flock has an orange line");

  await openPanel(page, "Share");
  await page.getByText("the next 600 ticks").waitFor();
  const lines = linesOf(await saved(page, "Trajectories as CSV"));
  assert.equal(lines.length, 1 + 61 * 4000);
  assert.match(lines[1], /^0,0,1,both,first\|second,.*,first$/);
  await inWorld(page, (world) => void world.spawn("bird", { count: 46_000 }));
  await page.getByText("the next 190 ticks").waitFor();
});

test("the page unwraps trajectories, and says so when a growing population makes them stop early", async (t) => {
  const page = await visit(t, site, PAUSED);
  const runner = {
    dt: 0.5,
    bounds: { type: "wrap", min: [0, 0], max: [10, 10] },
    prefabs: { runner: { vars: { group: 7 }, steering: { drive: 1, rules: [{ type: "formula", move: "[2, 0]" }] } } },
    spawn: [{ prefab: "runner", at: [0.5, 5], heading: 0, speed: 2 }],
  };
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify(runner) }));
  await openPanel(page, "Share");
  await page.getByRole("checkbox", { name: "Unwrap trajectories" }).check();
  const lines = linesOf(await saved(page, "Trajectories as CSV"));
  assert.equal(lines[0], "tick,time,id,prefab,groups,x,y,heading,speed,vars.group,group");
  assert.equal(lines.at(-1), "600,300,1,runner,,600.5,5,0,2,7,");
  assert.equal(await page.getByText("The trajectories stop").count(), 0);

  const boom = {
    dt: 1,
    maxAgents: 1_100_000,
    prefabs: { dot: {} },
    spawn: [{ prefab: "dot" }],
    update: [{ when: "time > 28.5", spawn: { prefab: "dot", count: 1_000_000 } }],
  };
  await swapWorld(page, () => drop(page, { "b.json": JSON.stringify(boom) }));
  const ticks = linesOf(await saved(page, "Trajectories as CSV")).map((line) => line.split(",")[0]);
  assert.deepEqual(ticks, ["tick", "0", "10", "20"]);
  await page.getByText("The trajectories stop after 20 of 600 ticks").waitFor();
});

test("the magenta deer's line is magenta, although the cyan deer carry that label too", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  await openPanel(page, "Plots");
  const marker = page.locator(".chart-key li", { hasText: "magenta" }).locator("path");
  const [red, green] = (await marker.evaluate((it) => getComputedStyle(it).stroke)).match(/\d+/g).map(Number);
  assert.ok(red > 2 * green, `${red}, ${green}`);
});

test("nothing that was said of one scene stays for the next", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  await press(page, "1 Group");
  await drop(page, { "elk.prefab": "{ parent: deer }" });
  await openPanel(page, "Share");
  await press(page, "Copy link");
  await page.getByRole("textbox", { name: "Link" }).waitFor();
  await swapWorld(page, () => page.goto(`${site}#scene=swarm`));
  await frames(page);
  assert.equal(await page.getByRole("textbox", { name: "Link" }).count(), 0);
  assert.equal(await statusLine(page).innerText(), "");
  assert.equal(await page.locator("[part=caption]").innerText(), await inWorld(page, (world) => world.get("/caption")));
  assert.equal(await page.title(), "Swarm · Flockwork");
});

test("swarm N among deer shows bugs that can be seen, and can be undone", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  const hash = await hashOf(page);
  await swapWorld(page, () => command(page, "swarm 100"));
  await frames(page);
  assert.match(await page.getByRole("list", { name: "Legend" }).innerText(), /^bugs\s+100\s*$/);
  assert.ok(await inWorld(page, (world, { camera }) => world.looks()[0].radius * camera.scale > 5));
  await pressToSwap(page, "Undo");
  assert.equal(await hashOf(page), hash);
});

test("a saved run opens after a formatter has sorted its keys", async (t) => {
  const world = await createWorld("deer", { seed: 1 });
  world.loadTestData();
  world.step(20);
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const page = await visit(t, site, PAUSED);
  await swapWorld(page, () => drop(page, { "run.json": JSON.stringify(world.recording(), sorted, 2) }));
  assert.equal(await hashOf(page), world.hash());
});

test("a dropped folder loads in any order, and its failures are listed first", async (t) => {
  const folder = join(mkdtempSync(join(tmpdir(), "flockwork-drop-")), "module");
  mkdirSync(join(folder, "trees"), { recursive: true });
  // Each tree looks up the next, so most come before one that they need.
  for (let index = 0; index < 120; index++) {
    const text = index % 10 === 9 ? "success" : `{ lookup: { tree: t${index + 1} } }`;
    writeFileSync(join(folder, "trees", `t${index}.behavior`), text);
  }
  for (const name of ["y.behavior", "z.prefab", "README.md"]) writeFileSync(join(folder, name), "{ [");

  const page = await visit(t, site, PAUSED);
  await until(page, () => true);
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await statusLine(page).getByText("Loaded 120 files").waitFor();
  const lines = (await statusLine(page).innerText()).split(/\n+/);
  assert.match(lines[0], /trouble with 2 files/);
  assert.deepEqual([lines[1], lines[2]].map((line) => line.split(":")[0]).sort(), [
    "module/y.behavior",
    "module/z.prefab",
  ]);
});

test("the page says that a bird can be clicked, and Inspect's pulls add up", async (t) => {
  const page = await visit(t, `${site}#seed=1`, PAUSED);
  await page.getByText("Click a bird to see why").filter({ visible: true }).waitFor();
  const total = await inWorld(page, (world, element) => {
    element.selected = 1;
    const { rules } = world.inspect(1).mind;
    return Math.hypot(...[0, 1].map((axis) => rules.reduce((sum, rule) => sum + rule.weighted[axis], 0)));
  });
  await page.getByRole("row", { name: "Steered cohesion" }).waitFor();
  assert.match(await page.getByRole("row", { name: "All together" }).innerText(), new RegExp(total.toFixed(2)));
  await openPanel(page, "Help");
  await page.getByText("Ctrl+Z").waitFor();
});

test("a link is put on the clipboard within the click, and a browser without WebM records MP4", async (t) => {
  const init = () => {
    const { write } = navigator.clipboard;
    navigator.clipboard.write = (items) => {
      globalThis.writtenIn = globalThis.event?.type;
      return write.call(navigator.clipboard, items);
    };
    const { isTypeSupported } = MediaRecorder;
    MediaRecorder.isTypeSupported = (type) => !type.includes("webm") && isTypeSupported(type);
  };
  const page = await visit(t, site, { init, permissions: ["clipboard-read", "clipboard-write"] });
  await openPanel(page, "Share");
  await press(page, "Copy link");
  await page.getByText("Link copied.").waitFor();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  assert.deepEqual(await page.evaluate(async () => [writtenIn, await navigator.clipboard.readText()]), ["click", link]);
  assert.equal((await saved(page, "MP4 clip")).subarray(4, 8).toString(), "ftyp");
});
