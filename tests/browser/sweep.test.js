// The playground's sweeps of two settings: the workers, the heat map, its table and files, and opening a run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sweep } from "flockwork";
import { flockwork, save } from "../node/cli-support.js";
import { read } from "../support.js";
import { inWorld, serve, visit } from "./harness.js";
import { choose, drop, hashOf, openPanel, PAUSED, press, pressToSwap, saved, swapWorld } from "./playground.js";

const site = await serve();

const NOISE = "/prefabs/bird/steering/noise";
const COUNT = "/spawn/0/count";
const SCENE = {
  title: "Aviary",
  bounds: { type: "wrap", min: [0, 0], max: [8, 8] },
  spawn: [{ prefab: "bird", count: 10 }],
  measures: { birds: "count(agents)" },
  sliders: [
    { label: "Noise", pointer: NOISE, min: 0, max: 2 },
    { label: "Birds", pointer: COUNT, min: 10, max: 40 },
    { label: "Slowest", pointer: "/prefabs/bird/body/minSpeed", min: 1, max: 3 },
    { label: "Fastest", pointer: "/prefabs/bird/body/maxSpeed", min: 2, max: 4 },
  ],
};
const RUNS = { Seeds: 2, Ticks: 30, "Warm-up": 10 };
const PLAN = { grid: { [NOISE]: [0, 1, 2], [COUNT]: [10, 20, 30, 40] }, seeds: 2, ticks: 30, warmup: 10 };

const cellOf = (page, settings) => page.getByRole("gridcell", { name: `${settings}:` });
const finish = (page) => page.getByRole("progressbar", { name: "Sweep" }).waitFor({ state: "detached" });
const rowsOf = (file) =>
  String(file)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));

async function fill(page, fieldsByGroup) {
  for (const [group, fields] of Object.entries(fieldsByGroup)) {
    for (const [label, value] of Object.entries(fields)) {
      await page.getByRole("group", { name: group, exact: true }).getByLabel(label).fill(String(value));
    }
  }
}

/** Opens a scene, and fills the form in for `PLAN`. */
async function prepare(t, { cores = 2, scene = SCENE, runs = RUNS, ...options } = {}) {
  const init = `Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`;
  const page = await visit(t, `${site}#scene=meadow`, { ...PAUSED, init, ...options });
  await swapWorld(page, () => drop(page, { "aviary.json": JSON.stringify(scene) }));
  await openPanel(page, "Sweep");
  const [first, second] = scene.sliders.map(({ label }) => label);
  await choose(page, "Against", second);
  await page.getByText("Ranges and runs").click();
  await fill(page, { [first]: { Values: 3 }, [second]: { Values: 4 }, Runs: runs });
  return page;
}

async function sweepNow(page) {
  await press(page, "Sweep this scene");
  await finish(page);
}

for (const cores of [1, 3]) {
  test(`with ${cores} for its number of cores, the page has that many workers and the numbers of sweep()`, async (t) => {
    const page = await prepare(t, { cores });
    let workerCount = 0;
    page.on("worker", () => workerCount++);
    await sweepNow(page);
    assert.equal(workerCount, cores);
    await openPanel(page, "Help");
    await openPanel(page, "Sweep");

    const rows = await sweep(SCENE, PLAN);
    const [header, ...means] = rowsOf(await saved(page, "Sweep as CSV"));
    const numberIn = (row, column) => (column.endsWith(" spread") ? row.spread[column.split(" ")[0]] : row[column]);
    assert.deepEqual(header.slice(0, 5), ["Noise", "Birds", "birds", "birds spread", "polarization"]);
    assert.deepEqual(
      means.map((cells) => cells.map(Number)),
      rows.map((row) => [...Object.values(row.settings), ...header.slice(2).map((column) => numberIn(row, column))]),
    );
    const [runHeader, ...runs] = rowsOf(await saved(page, "Runs as CSV"));
    save("aviary.json", SCENE);
    const options = `--vary ${NOISE}=0,1,2 --vary ${COUNT}=10,20,30,40 --seeds 2 --ticks 30 --warmup 10`;
    const [commandHeader, ...commandRuns] = rowsOf((await flockwork(`sweep aviary.json ${options}`)).stdout);
    assert.deepEqual(runHeader, commandHeader);
    assert.equal(runs.length, 24);
    assert.deepEqual(
      runs,
      commandRuns.map((cells) => cells.with(-1, "")),
    );
  });
}

test("an empty warm-up follows the ticks", async (t) => {
  const page = await prepare(t, { runs: { Seeds: 1, Ticks: 20 } });
  await sweepNow(page);
  await page.getByText("ticks 8 to 20.").waitFor();
  assert.equal(await page.getByLabel("Warm-up").getAttribute("placeholder"), "8");
});

test("a cell is read and opened by pointer, by keyboard and from the table, and is the run that was measured", async (t) => {
  const page = await prepare(t);
  const hashBefore = await hashOf(page);
  await sweepNow(page);
  const rows = await sweep(SCENE, PLAN);
  const assertOnShow = async (noise, count, seed) => {
    const { runs } = rows.find(({ settings }) => settings[NOISE] === noise && settings[COUNT] === count);
    await inWorld(page, (world) => world.step(30 - world.tick));
    assert.equal(await hashOf(page), runs[seed - 1].hash);
  };

  // The first setting rises to the right and the second upward, and the colour follows the measure alone.
  const lookOf = (settings) =>
    cellOf(page, settings).evaluate((cell) => ({
      ...cell.getBoundingClientRect().toJSON(),
      color: getComputedStyle(cell).backgroundColor,
    }));
  const [corner, right, top] = await Promise.all(
    ["Noise 0, Birds 10", "Noise 2, Birds 10", "Noise 0, Birds 40"].map(lookOf),
  );
  assert.ok(right.x > corner.x && right.y === corner.y && top.y < corner.y && top.x === corner.x);
  assert.ok(right.color === corner.color && top.color !== corner.color);
  await page.getByRole("img", { name: "The colours show birds, from 10 to 40." }).waitFor();

  await cellOf(page, "Noise 1, Birds 30").hover();
  await page.getByText("Noise 1, Birds 30: 30 ± 0").waitFor();
  await swapWorld(page, () => cellOf(page, "Noise 1, Birds 30").click());
  await assertOnShow(1, 30, 1);
  await pressToSwap(page, "Undo");
  assert.equal(await hashOf(page), hashBefore);

  await choose(page, "Seed to open", "2");
  await page.getByRole("combobox", { name: "Metric" }).focus();
  for (const key of ["Tab", "ArrowRight", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
  await page.getByText("Noise 2, Birds 40: 40 ± 0").waitFor();
  await swapWorld(page, () => page.keyboard.press("Enter"));
  await assertOnShow(2, 40, 2);
  assert.equal(await cellOf(page, "Noise 2, Birds 40").getAttribute("aria-current"), "true");

  await page.getByText("As a table").click();
  await swapWorld(page, () => page.getByRole("table").getByRole("row").nth(2).getByText("20 ± 0").click());
  await assertOnShow(0, 20, 2);
  await pressToSwap(page, "Reset");
  await assertOnShow(0, 20, 2);
  await page.reload();
  await assertOnShow(0, 20, 2);
});

test("wrong fields and refused settings are explained, and a cancelled sweep ends its workers", async (t) => {
  const page = await prepare(t);
  await choose(page, "Vary", "Slowest");
  await choose(page, "Against", "Fastest");
  await fill(page, { Slowest: { Values: 3 }, Fastest: { Values: 3 } });
  await sweepNow(page);
  await page.getByText(/1 of 9 could not run\.\s+At Slowest 3, Fastest 2: .*maxSpeed/).waitFor();
  await cellOf(page, "Slowest 3, Fastest 2").click();
  await page.getByRole("alert").getByText("maxSpeed").waitFor();

  for (const [wrong, right, message] of [
    [{ Slowest: { From: "" } }, { Slowest: { From: 1 } }, "Slowest: From and To must be numbers"],
    [{ Fastest: { Values: 26 } }, { Fastest: { Values: 3 } }, "Fastest: Values must be a whole number from 2 to 25"],
    [{ Runs: { Ticks: 5 } }, { Runs: { Ticks: 1e6 } }, "Warm-up must be a whole number from 0 to 5"],
  ]) {
    await fill(page, wrong);
    await press(page, "Sweep this scene");
    await page.getByRole("alert").getByText(message).waitFor();
    await fill(page, right);
  }
  assert.equal(rowsOf(await saved(page, "Sweep as CSV")).length, 1 + 8, "the last results are still there");

  await press(page, "Sweep this scene");
  await page.waitForFunction(() => document.querySelector("aside progress").value > 0);
  const closings = page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve)));
  assert.ok(closings.length > 0);
  await press(page, "Cancel");
  await Promise.all(closings);
  await page.getByText("Stopped after 0 of 9.").waitFor();
});

test("a worker that cannot be fetched is reported, and so is a brain that throws in the next sweep", async (t) => {
  const scene = {
    ...SCENE,
    brains: { sulky: '() => { throw new Error("Not today"); }' },
    prefabs: { ant: { brain: "sulky" } },
    spawn: [...SCENE.spawn, { prefab: "ant" }],
  };
  const page = await prepare(t, { scene, allow: /Failed to load|ERR_FAILED/ });
  await page.context().route("**/sweep-worker-*.js", (route) => route.abort());
  await sweepNow(page);
  await page.getByRole("alert").getByText("A worker could not be started.").waitFor();
  await page.context().unrouteAll();
  await sweepNow(page);
  await page.getByText(/12 of 12 logged an error\.\s+At Noise 0, Birds 10: .*Not today/).waitFor();
});

for (const [width, colorScheme] of [
  [360, "dark"],
  [1280, "light"],
]) {
  test(`axe finds no fault in a heat map, and long labels stay text and fit, at ${width} px in ${colorScheme}`, async (t) => {
    const labels = ["=<img src=x>", "W".repeat(80)];
    const scene = { ...SCENE, sliders: labels.map((label, index) => ({ ...SCENE.sliders[index], label })) };
    const page = await prepare(t, { scene, viewport: { width, height: 800 }, colorScheme });
    await sweepNow(page);
    await page.getByText("As a table").click();
    await page.getByRole("table").waitFor();
    await page.evaluate(read("node_modules/axe-core/axe.min.js"));
    const { violations } = await page.evaluate(() => axe.run("aside"));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`),
      [],
    );
    assert.ok(await page.locator("aside .panel").evaluate((panel) => panel.scrollWidth <= panel.clientWidth));
    assert.equal(await page.locator("aside img").count(), 0);
    assert.equal(rowsOf(await saved(page, "Sweep as CSV"))[0][0], "'=<img src=x>");
  });
}
