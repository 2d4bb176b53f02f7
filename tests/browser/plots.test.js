// Plots, the legend, and the two tags that stand in the prose round a figure.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";
import { read } from "../support.js";
import { inline, open, site } from "./figure-pages.js";
import { frames, inWorld, pixelsOf, until, visit } from "./harness.js";
import { drop, openPanel, PAUSED, pressToSwap, swapWorld } from "./playground.js";

const ORANGE = [240, 126, 0];
/** A tick lasts 1/60 s, so every second one is sampled. */
const SCENE = {
  seed: 5,
  params: { gain: 1 },
  bounds: { type: "wrap", min: [-8, -5], max: [8, 5] },
  prefabs: {
    orange: { parent: "bird", groups: ["orange"], skin: "#ff7e00" },
    swift: { parent: "bird", groups: ["swifts"], colorBy: { value: "heading", scale: "hue" } },
    martin: { parent: "swift", groups: ["martins"] },
  },
  spawn: [
    { prefab: "orange", count: 20 },
    { prefab: "swift", count: 5 },
    { prefab: "martin", count: 5 },
  ],
  patches: { size: 1, vars: { food: 0.1 }, show: [{ value: "patch.food", color: "green", label: "food", max: 4 }] },
  measures: { east: "gain * mean('orange', position.x)", north: "mean(agents, position.y)" },
  plots: [
    { label: "Drift", y: ["east", "polarization"] },
    { y: "east", x: "north" },
  ],
  legend: [{ group: "orange" }],
  sliders: [{ label: "Gain", pointer: "/params/gain", min: 0, max: 4, step: 0.5 }],
  highlight: {},
};
const SLIDER = '<flock-slider for="figure" pointer="/params/gain"></flock-slider>';
const PLOT = '<flock-plot for="figure" y="east polarization"></flock-plot>';
const FAR_DOWN = '<div style="height: 300vh"></div>';

const firstPlot = (page, tag = "flock-work") => page.locator(`${tag} [part=plot]`).first();

/** What a plot of a paused figure has drawn, once it has caught up with the world. */
async function curveOf(page, tag) {
  const tick = await inWorld(page, (world) => world.tick);
  const plot = await firstPlot(page, tag).elementHandle();
  await page.waitForFunction(([it, last]) => it.ariaBusy === "false" && it._curve.ticks.at(-1) === last, [plot, tick]);
  return plot.evaluate((it) => it._curve);
}

/** Checks a curve against a world in Node, which `edit` may change before each tick is read. */
async function assertTrue({ ticks, values }, lastTick, edit = () => {}) {
  const world = await createWorld(SCENE);
  const expected = { ticks: [], values: [[], []] };
  for (; world.tick <= lastTick; world.step()) {
    edit(world);
    if (world.tick % 2 === 1 && world.tick < lastTick) continue;
    expected.ticks.push(world.tick);
    expected.values[0].push(world.measure("east"));
    expected.values[1].push(world.metrics().polarization);
  }
  assert.deepEqual({ ticks, values }, expected);
}

/** How many pixels of a plot's canvas have the orange flock's colour. */
const orangeIn = (plot) =>
  plot.locator("canvas").evaluate((canvas, wanted) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (wanted.every((it, i) => Math.abs(data[at + i] - it) < 24)) count++;
    return count;
  }, ORANGE);

for (const frameMs of [7, 50, 110]) {
  test(`a plot's values are those of measure() and metrics(), with a frame each ${frameMs} ms`, async (t) => {
    const init = `let time = 0;
      const onFrame = requestAnimationFrame;
      onFrame(function advance() { time += ${frameMs}; onFrame(advance); });
      globalThis.requestAnimationFrame = (callback) => onFrame(() => callback(time));`;
    const page = await open(t, PLOT + inline(SCENE), { init });
    // A world with a function of the page is never run again, so each sample must be taken as its tick goes by.
    await inWorld(page, (world) => world.defineAction("unused", () => {}));
    await until(page, (world) => world.tick > 60);
    const tick = await inWorld(page, (world, element) => [element.pause(), world.tick][1]);
    await assertTrue(await curveOf(page), tick);
    await assertTrue(await curveOf(page, "flock-plot"), tick);
  });
}

test("a plot follows one long step, the Step button, a time out of the page, and a reset", async (t) => {
  const page = await open(t, inline(SCENE, "paused controls"));
  await inWorld(page, (world) => world.step(600));
  await assertTrue(await curveOf(page), 600);
  await page.getByRole("button", { name: "Step" }).click();
  await assertTrue(await curveOf(page), 601);
  assert.ok((await orangeIn(firstPlot(page))) > 100, "the line of a measure of the orange flock is orange");
  assert.match(await firstPlot(page).innerText(), /Drift\s+east\s[\s\S]*polarization/);
  assert.match(
    await firstPlot(page).getByRole("img").getAttribute("aria-label"),
    /^Drift: a plot over time, up to 10 seconds\. east is /,
  );

  await inWorld(page, async (_, element) => {
    element.remove();
    await new Promise(requestAnimationFrame);
    document.body.append(element);
  });
  await assertTrue(await curveOf(page), 601);
  await pressToSwap(page, "Reset");
  await assertTrue(await curveOf(page), 0);
});

test("in the playground, a rewind keeps what came before, and Undo brings the rest back", async (t) => {
  const page = await visit(t, site, PAUSED);
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify(SCENE) }));
  await inWorld(page, (world) => {
    world.defineAction("unused", () => {});
    while (world.tick < 200) world.step();
  });
  await frames(page);
  await swapWorld(page, () => page.getByRole("slider", { name: "Rewind" }).fill("80"));
  await assertTrue(await curveOf(page), 80);
  await page.getByRole("slider", { name: "Gain" }).fill("3");
  await inWorld(page, (world) => {
    while (world.tick < 120) world.step();
  });
  await assertTrue(await curveOf(page), 120, (world) => world.tick === 80 && world.set("/params/gain", 3));
  await pressToSwap(page, "Undo");
  await pressToSwap(page, "Undo");
  await assertTrue(await curveOf(page), 200);
});

test("the lines of a phase plot, which have no labels, each have their own dashes", async (t) => {
  const page = await open(t, inline({ ...SCENE, plots: [{ y: ["east", "count", "rotation"], x: "north" }] }, "paused"));
  await page.locator(".chart-key path").first().waitFor({ state: "attached" });
  const dashes = await page
    .locator(".chart-key path")
    .evaluateAll((all) => all.map((it) => getComputedStyle(it).strokeDasharray));
  assert.equal(new Set(dashes).size, 3);
});

test("huge, tiny and flat values and ranges are drawn, and hang no page", { timeout: 60_000 }, async (t) => {
  const measures = { huge: "1e30", tiny: "1e-30 * mean(agents, position.x)", flat: "1e9" };
  const plots = [
    "y=tiny",
    "y=flat x=huge",
    "y=huge",
    "y=count min=1 max=1.0000000000000002",
    "y=count min=-1e308 max=1e308",
    "y=count window=1e-15",
  ];
  const tags = plots.map((attributes) => `<flock-plot for="figure" ${attributes}></flock-plot>`);
  const page = await open(t, inline({ ...SCENE, measures, plots: [] }, "paused") + tags.join(""));
  await inWorld(page, (world) => world.step(10));
  await curveOf(page, "flock-plot");
  await frames(page);
  assert.equal(await page.locator("flock-plot canvas").count(), plots.length);
});

test("a slider in the prose waits for its figure, and stays in step with it both ways", async (t) => {
  const page = await open(t, `<p>Gain ${SLIDER}</p>${PLOT}`);
  await page.locator("flock-slider").getByText('no <flock-work> with the id "figure"').waitFor();
  const addFigure = (tag) => document.body.insertAdjacentHTML("beforeend", tag);
  await page.evaluate(addFigure, inline(SCENE, 'id="figure" paused controls'));
  const inProse = page.locator("flock-slider").getByRole("slider", { name: "Gain" });
  const inFigure = page.locator("flock-work").getByRole("slider", { name: "Gain" });
  const gains = async () => [
    await inProse.inputValue(),
    await inFigure.inputValue(),
    await inWorld(page, (world) => world.get("/params/gain")),
  ];

  await inFigure.fill("2");
  assert.deepEqual(await gains(), ["2", "2", 2]);
  await page.evaluate(() => addEventListener("keydown", () => Object.assign(globalThis, { hasHeardKey: true })));
  await inProse.press("ArrowRight");
  assert.deepEqual(await gains(), ["2.5", "2.5", 2.5]);
  assert.equal(await page.evaluate(() => globalThis.hasHeardKey), undefined);
  await pressToSwap(page, "Reset");
  await inProse.fill("4");
  assert.deepEqual(await gains(), ["4", "4", 4]);

  await swapWorld(page, () => page.evaluate(() => figure.setAttribute("scene", "deer")));
  await page.locator("flock-slider").getByText("no such setting").waitFor();
  await page.locator("flock-plot").getByText('nothing called "east"').waitFor();
  await page.evaluate(() => figure.remove());
  await page.evaluate(addFigure, inline(SCENE, 'id="figure" paused controls'));
  assert.deepEqual(await gains(), ["1", "1", 1]);
  await assertTrue(await curveOf(page, "flock-plot"), 0);
});

test("a slider in the prose follows its rule, says when that is gone, and starts anew on a reset", async (t) => {
  const list = "/prefabs/bird/steering/rules";
  const rules = [{ type: "wander" }, { type: "cohesion", weight: 2 }, { type: "cohesion", weight: 3 }];
  const scene = {
    prefabs: { bird: { steering: { rules } } },
    spawn: [{ prefab: "bird" }],
    sliders: [{ label: "Pull", pointer: `${list}/1/weight`, min: 0, max: 9, step: 1 }],
  };
  const tag = `<flock-slider for="figure" pointer="${list}/1/weight"></flock-slider>`;
  const page = await open(t, `<div>${inline(scene, "paused controls")}${tag}</div>`);
  const set = (pointer, value) => inWorld(page, (world, _, edit) => world.set(...edit), [pointer, value]);
  const weightsAfter = async (value) => {
    await page.locator("flock-slider input:enabled").fill(value);
    return inWorld(page, (world, _, pointer) => world.get(pointer).map(({ weight }) => weight), list);
  };

  await set(`${list}/0`, null);
  assert.deepEqual(await weightsAfter("4"), [4, 3]);
  await set(list, [rules[2], rules[0], { type: "cohesion", weight: 4 }]);
  assert.deepEqual(await weightsAfter("5"), [3, 1, 5]);
  await swapWorld(page, () =>
    page.evaluate(async () => {
      const box = document.querySelector("div");
      box.remove();
      await new Promise(requestAnimationFrame);
      document.body.append(box);
    }),
  );
  assert.deepEqual(await weightsAfter("6"), [3, 1, 6]);

  await set(`${list}/2`, null);
  // The rule that is left comes to equal the one that has gone, and is still another.
  await set(`${list}/0/weight`, 6);
  assert.match(await page.locator("flock-slider").getByRole("alert").innerText(), /rule "cohesion" has been removed/);
  assert.equal(await page.locator("flock-slider input").count(), 0);
  await pressToSwap(page, "Reset");
  assert.deepEqual(await weightsAfter("7"), [1, 7, 3]);
});

test("a comma follows a slider's value closely, and stays where it is as that changes", async (t) => {
  const tag = '<flock-slider for="figure" pointer="/params/gain" max="20"></flock-slider>';
  const page = await open(t, `${inline(SCENE, "paused")}<p>${tag}<span id="comma">,</span></p>`);
  const places = [];
  for (const value of ["2", "12.5"]) {
    await page.locator("flock-slider input:enabled").fill(value);
    const textEnd = await page.locator("flock-slider .value").evaluate((readout) => {
      const range = new Range();
      range.selectNodeContents(readout);
      return range.getBoundingClientRect().right;
    });
    const { x } = await page.locator("#comma").boundingBox();
    assert.ok(Math.abs(x - textEnd) < 1, value);
    places.push(x);
  }
  assert.ok(Math.abs(places[0] - places[1]) < 1, String(places));
});

test("a name has one colour in all plots, and the lines of a plot differ", async (t) => {
  const all = "north polarization rotation meanSpeed nearestDistance clusters count swifts.count";
  const tags = ["north polarization", "polarization rotation north", all].map(
    (y) => `<flock-plot for="figure" x="east" y="${y}"></flock-plot>`,
  );
  const page = await open(t, inline(SCENE, "paused") + tags.join(""));
  const colors = [];
  for (const plot of await page.locator("flock-plot").all()) {
    const marks = plot.locator(".chart-key path");
    await marks.first().waitFor({ state: "attached" });
    colors.push(await marks.evaluateAll((paths) => paths.map((it) => it.getAttribute("stroke"))));
  }
  assert.deepEqual([colors[1][2], colors[1][0]], colors[0]);
  assert.equal(new Set(colors[2]).size, 8);
});

test("a phase plot has a title on each axis, and a small value is written out", async (t) => {
  const plots = [{ y: "small" }, SCENE.plots[1]];
  const scene = { ...SCENE, measures: { ...SCENE.measures, small: "0.00087" }, plots };
  const tag = '<flock-plot for="figure" y="small"></flock-plot>';
  const page = await open(t, inline(scene, 'paused style="width: 400px"') + tag);
  assert.match(await page.locator("flock-plot .chart-label").innerText(), /^small\s+0\.00087$/);
  const phasePlot = page.locator("flock-work [part=plot]").last();
  const axes = await phasePlot.locator(".u-over").boundingBox();
  const yTitle = await phasePlot.getByText("east", { exact: true }).boundingBox();
  const xTitle = await phasePlot.getByText("north", { exact: true }).boundingBox();
  assert.ok(yTitle.x + yTitle.width <= axes.x && yTitle.height > yTitle.width);
  assert.ok(xTitle.y >= axes.y + axes.height);
});

test("a line to a sensed agent is solid enough to be seen over patches", async (t) => {
  const scene = {
    bounds: SCENE.bounds,
    prefabs: { still: { silhouette: "dot", senses: { others: { radius: 9 } } } },
    spawn: [-3.5, 3.5].map((x) => ({ prefab: "still", at: [x, 0] })),
    highlight: { agent: 1, show: ["neighbors"] },
  };
  const page = await open(t, inline(scene, 'paused style="width: 640px"'));
  await until(page, (_, element) => element.shadowRoot.querySelector("[part=canvas]").width !== 300);
  await frames(page);
  // The line is about 250 pixels long, and has the colour of the first sense.
  assert.ok((await pixelsOf(page, [125, 154, 34])) > 300);
});

test("a low figure has its plots beside the picture, and one of its own height has them under it", async (t) => {
  const scene = { ...SCENE, caption: "Birds drift." };
  const page = await open(t, inline(scene, 'paused controls style="width: 700px; height: 420px"'));
  const picture = page.locator("[part=canvas]");
  await page.locator(".beside").waitFor();
  assert.ok((await picture.boundingBox()).height > 260);
  await page.evaluate(() => figure.style.removeProperty("height"));
  await page.locator(".beside").waitFor({ state: "detached" });
  assert.equal((await picture.boundingBox()).width, 700);
});

test("on a phone, the playground shows a part of the second plot, and one hint clear of the picture", async (t) => {
  const page = await visit(t, site, { ...PAUSED, viewport: { width: 390, height: 800 } });
  const hints = page.getByText("to see why it moves").filter({ visible: true });
  for (const highlight of [null, {}]) {
    await swapWorld(page, () => drop(page, { "a.json": JSON.stringify({ ...SCENE, highlight }) }));
    await page.locator(".in-a-row").waitFor();
    const hint = await hints.boundingBox();
    const picture = await page.locator("[part=canvas]").boundingBox();
    assert.ok(hint.y + hint.height <= picture.y + 0.5 || hint.y >= picture.y + picture.height - 0.5);
  }
  const first = await firstPlot(page).boundingBox();
  const second = await page.locator("[part=plot]").last().boundingBox();
  assert.ok(second.y === first.y && second.x < 390 - 60);
});

test("the Plots panel, first opened while paused, marks the present and says what comes next", async (t) => {
  const page = await visit(t, site, PAUSED);
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify(SCENE) }));
  await inWorld(page, (world) => world.step(100));
  await openPanel(page, "Plots");
  await page.getByRole("combobox", { name: "Metric" }).selectOption("count");
  await page.getByText("Measuring starts here").waitFor();
  await frames(page);
  assert.ok((await orangeIn(page.getByRole("region", { name: "Metric over time" }))) > 10);
});

test("each mistake in a tag is named in its place, and a refused value is put back", async (t) => {
  const mistakes = [
    ['<flock-slider pointer="/dt">', /needs for=/],
    ['<flock-slider for="figure">', /needs pointer=/],
    ['<flock-slider for="figure" pointer="/params/gian">', /no such setting.*gian/],
    ['<flock-slider for="figure" pointer="/params" min="0" max="1">', /no number at \/params/],
    ['<flock-slider for="figure" pointer="/timeScale">', /needs min and max/],
    ['<flock-slider for="figure" pointer="/params/gain" min="9">', /min that is below its max/],
    ['<flock-slider for="figure" pointer="/params/gain" step="0">', /above 0 for step/],
    ['<flock-plot for="nobody" y="east">', /with the id "nobody"/],
    ['<flock-plot for="figure">', /needs y=/],
    ['<flock-plot for="figure" y="east" x="west">', /nothing called "west".*east, north/],
    ['<flock-plot for="figure" y="ornage.count">', /"ornage.count".*The groups are .*orange.*swifts/],
    ['<flock-plot for="figure" y="east" x="middle">', /needs "middle.x" or "middle.y"/],
    ['<flock-plot for="figure" y="east" window="long">', /for window, not "long"/],
  ];
  const tags = mistakes.map(([tag], index) => `<div id="case${index}">${tag}</div>`);
  const refusing = '<flock-slider id="refusing" for="figure" pointer="/trails" min="-2" max="2"></flock-slider>';
  const measures = { ...SCENE.measures, middle: "mean(agents, position)" };
  const page = await open(t, inline({ ...SCENE, measures }, "paused") + tags.join("") + refusing);
  for (const [index, [, message]] of mistakes.entries()) {
    assert.match(await page.locator(`#case${index}`).getByRole("alert").innerText(), message);
  }
  await page.locator("#refusing input").press("Home");
  assert.match(await page.locator("#refusing").getByRole("alert").innerText(), /trails/);
  assert.equal(await page.locator("#refusing input").inputValue(), "0");
});

test("labels, names and formulas stay text, and all is styled under a strict policy", async (t) => {
  const evil = "<img src=x onerror=alert(1)>";
  // A formula can hold no whole tag, but a parser of HTML would make an element of this.
  const formula = "speed<img && img>0";
  const scene = {
    ...SCENE,
    params: { gain: 1, img: 1 },
    prefabs: {
      orange: { parent: "bird", groups: [evil], colorBy: { value: "speed", label: evil } },
      swift: { parent: "bird", colorBy: { value: formula } },
      martin: { parent: "bird" },
    },
    patches: { ...SCENE.patches, show: [{ value: "patch.food", color: "green", label: evil }] },
    measures: {},
    legend: [],
    plots: [
      { label: evil, y: `${evil}.count` },
      { y: `${evil}.count`, x: `${evil}.rotation` },
    ],
  };
  const tags = `<flock-slider for="figure" pointer="/params/gain" label="${evil}"></flock-slider>
    <flock-plot for="${evil}" y="count"></flock-plot><flock-plot for="figure" y="count" label="${evil}"></flock-plot>`;
  const headers = { "content-security-policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'" };
  const page = await open(t, inline(scene, "paused") + tags, { headers });
  await curveOf(page);
  await curveOf(page, "flock-plot");
  // The legend has it twice, the figure's plots four times, and each tag once.
  assert.equal(await page.getByText(evil).count(), 9);
  assert.equal(await page.getByText(formula).count(), 1);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(
    await page
      .locator(".u-over")
      .first()
      .evaluate((it) => getComputedStyle(it).position),
    "absolute",
  );
  assert.match(
    await page
      .locator(".ramp")
      .first()
      .evaluate((it) => getComputedStyle(it).backgroundImage),
    /gradient/,
  );
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no serious fault in plots, scales and the two tags, in ${colorScheme}`, async (t) => {
    const head =
      '<html lang="en"><title>Essay</title><style>:root { color-scheme: light dark; background: Canvas }</style>';
    const broken = '<flock-plot for="figure" y="west"></flock-plot><flock-slider for="figure"></flock-slider>';
    const page = await open(t, head + inline(SCENE, "paused controls") + SLIDER + PLOT + broken, { colorScheme });
    await inWorld(page, (world) => world.step(60));
    await curveOf(page, "flock-plot");
    await page.evaluate(read("node_modules/axe-core/axe.min.js"));
    const { violations } = await page.evaluate(() => axe.run());
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id} ${nodes[0].html}`),
      [],
    );
  });
}

test("the legend has each scale once, and the seed shows only with controls", async (t) => {
  const page = await open(t, inline({ ...SCENE, showRate: true }));
  await page.locator("[part=seed]", { hasText: /frames\/s$/ }).waitFor();
  const scales = await page.locator("[part=scale]").allInnerTexts();
  assert.deepEqual(
    scales.map((text) => text.replace(/\s+/g, " ")),
    ["heading 0 2π", "food 0 4"],
  );
  assert.equal(await page.locator("[part=hint]").innerText(), "Click a bird to see why it moves");
  await inWorld(page, (world) => world.set({ "/showRate": false, "/highlight": null }));
  assert.equal(await page.locator("[part=seed], [part=hint]").count(), 0);
  await page.evaluate(() => figure.setAttribute("controls", ""));
  assert.equal(await page.locator("[part=seed]").innerText(), "seed 5");
});

test("nothing covers the picture, and plots leave it room, at any size", async (t) => {
  const plots = Array.from({ length: 6 }, () => SCENE.plots[0]);
  const page = await open(t, inline({ ...SCENE, plots }, "paused controls"));
  await curveOf(page);
  for (const size of [
    "width: 340px",
    "width: 700px",
    "width: 700px; height: 480px",
    "height: 400px",
    "height: 760px",
  ]) {
    await page.evaluate((style) => figure.setAttribute("style", style), size);
    const picture = await page.locator("[part=canvas]").boundingBox();
    assert.ok(picture.height > 150, `${size}: ${picture.height}`);
    for (const part of ["legend", "seed", "hint", "plots"]) {
      const box = await page.locator(`[part=${part}]`).boundingBox();
      const isClear = box.y >= picture.y + picture.height - 0.5 || box.x >= picture.x + picture.width - 0.5;
      assert.ok(isClear, `${size}: ${part}`);
    }
  }
});

for (const [state, body] of [
  ["paused", inline(SCENE, "paused")],
  ["off screen", FAR_DOWN + inline(SCENE)],
]) {
  test(`a figure that starts ${state} has a picture and a plot, and runs no tick`, async (t) => {
    const page = await open(t, body);
    await curveOf(page);
    await until(page, (_, element) => element.shadowRoot.querySelector("[part=canvas]").width !== 300);
    assert.ok((await pixelsOf(page, ORANGE)) > 20);
    assert.ok((await orangeIn(firstPlot(page))) > 10);
    assert.equal(await inWorld(page, (world) => world.tick), 0);
  });
}

test("a figure is brought up to date at once when the page is printed", async (t) => {
  const page = await open(t, FAR_DOWN + inline(SCENE));
  await curveOf(page);
  const printed = await inWorld(page, (world, element) => {
    let drawnTick;
    element.addEventListener("draw", () => {
      drawnTick = world.tick;
    });
    world.step(2);
    dispatchEvent(new Event("beforeprint"));
    return [drawnTick, element.shadowRoot.querySelector("[part=plot]")._curve.ticks];
  });
  assert.deepEqual(printed, [2, [0, 2]]);
});

test("a figure that is off screen runs for a plot of it that is on screen", async (t) => {
  const page = await open(t, PLOT + FAR_DOWN + inline(SCENE));
  await until(page, (world) => world.tick > 10);
});

test("a figure with no plot measures nothing", async (t) => {
  const page = await open(t, inline({ ...SCENE, plots: [] }, "paused"));
  await inWorld(page, (world, element) => {
    globalThis.reads = 0;
    for (const name of ["measure", "measures", "metrics", "recording"]) world[name] = () => globalThis.reads++;
    element.play();
  });
  await until(page, (world) => world.tick > 20);
  assert.equal(await page.evaluate(() => reads), 0);
});

test("the manual's example of sliders and plots in the text works", async (t) => {
  const [, example] = read("docs/embedding.md").match(/```html prose\n([\s\S]*?)```/);
  const page = await open(t, example, PAUSED);
  await page.locator("flock-slider").getByRole("slider").fill("0.25");
  assert.equal(await inWorld(page, (world) => world.get("/params/contagion")), 0.25);
  assert.match(await page.locator("flock-plot .chart-label").first().innerText(), /^sick\s+\d+$/);
});
