// The element and the playground with a model of the user's: its agents are born, die and change prefab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, replay, sweep } from "flockwork";
import { read } from "../support.js";
import { frames, inWorld, pixelsOf, screenOf, serve, visit } from "./harness.js";
import {
  apply,
  choose,
  drop,
  editorOf,
  hashOf,
  openPanel,
  PAUSED,
  press,
  pressToSwap,
  saved,
  swapWorld,
  textOf,
  typeInto,
} from "./playground.js";

const BLUE = [0, 128, 255];
const RED = [255, 0, 0];

/** Eggs hatch one after another in the order of their ids, at one a tick, and a chick lives for 20 ticks. */
const hatchery = (count = 10) => ({
  seed: 1,
  dt: 1,
  bounds: { type: "walls", min: [-10, -10], max: [10, 10] },
  params: { start: 3, size: 1 },
  prefabs: {
    egg: {
      groups: ["eggs"],
      skin: "#0080ff",
      vars: { mass: "size" },
      update: [{ label: "hatch", when: "time >= start + id", become: "chick" }],
    },
    chick: {
      groups: ["chicks"],
      skin: "#ff0000",
      vars: { age: 0 },
      update: [{ set: { age: "age + 1" } }, { when: "age >= 20", die: true }],
    },
  },
  spawn: [{ prefab: "egg", count }],
  legend: [{ group: "eggs" }, { group: "chicks" }],
  sliders: [{ label: "Size", pointer: "/params/size", min: 1, max: 9, step: 1 }],
  presets: [{ label: "Late", set: { "/params/start": 50 } }],
  measures: { eggs: "count('eggs')", mass: "mean(agents, mass)", middle: "mean(agents, position)" },
});

const EPIDEMIC = {
  seed: 1,
  dt: 0.05,
  bounds: { type: "wrap", min: [-6, -4], max: [6, 4] },
  params: { contagion: 0.6, recovery: 0.2, reach: 2 },
  define: { risk: "contagion * count(contacts)" },
  vars: { cases: 0 },
  patches: { size: 1, vars: { dirt: 0 }, update: [{ set: { "patch.dirt": "0.9 * patch.dirt" } }] },
  prefabs: {
    person: {
      steering: {
        drive: 1,
        rules: [{ type: "formula", label: "<b>stroll</b>", move: "1.5 * rotate(direction, normal(0, 0.2))" }],
      },
    },
    healthy: {
      parent: "person",
      groups: ["healthy"],
      skin: "#0080ff",
      vars: { age: 0.25 },
      senses: { contacts: { radius: "reach", filter: { group: "sick" } } },
      update: [
        { label: "catch it", rate: "risk", add: { "world.cases": 1 }, become: "sick" },
        { label: "grow old", when: "age > 1" },
      ],
    },
    sick: { parent: "person", groups: ["sick"], skin: "#ff0000", update: [{ rate: "recovery", become: "immune" }] },
    immune: { parent: "person", groups: ["immune"], skin: "green" },
    stone: {},
  },
  spawn: [
    { prefab: "healthy", at: [0, 0] },
    { prefab: "sick", at: [1, 0] },
    { prefab: "healthy", count: 60 },
  ],
  legend: [{ group: "healthy" }, { group: "sick" }, { group: "immune" }],
  sliders: [{ label: "Risk", pointer: "/params/contagion", min: 0, max: 2 }],
  measures: { healthy: "count('healthy')", sick: "count('sick')", immune: "count('immune')" },
};

const figurePage = (scene) => `<!doctype html><script src="flockwork.js"></script>
  <flock-work paused controls theme="dark"><script type="application/json">${JSON.stringify(scene)}</script></flock-work>`;
const site = await serve(undefined, { "few.html": figurePage(hatchery()), "crowd.html": figurePage(hatchery(3000)) });

async function openModel(t, scene, options) {
  const page = await visit(t, site, { ...PAUSED, ...options });
  await swapWorld(page, () => drop(page, { "model.json": JSON.stringify(scene) }));
  return page;
}

async function step(page, ticks) {
  await inWorld(page, (world, _, count) => world.step(count), ticks);
  await frames(page);
}

const settingOf = (page, pointer) => inWorld(page, (world, _, at) => world.get(at), pointer);
const legendCounts = async (page) => (await page.locator("[part=legend] b").allInnerTexts()).map(Number);
const card = (page, name) => page.getByRole("group", { name, exact: true });
const box = (scope, name) => scope.getByRole("textbox", { name, exact: true });

async function enter(input, text) {
  await input.fill(text);
  await input.press("Enter");
}

test("the legend follows each tick, and an empty group has its colour", async (t) => {
  const page = await visit(t, `${site}few.html`);
  await step(page, 0);
  assert.deepEqual(await legendCounts(page), [10, 0]);
  const middlePixel = (canvas) => [...canvas.getContext("2d").getImageData(22, 22, 1, 1).data];
  assert.deepEqual(await page.locator("[part=legend] canvas").last().evaluate(middlePixel), [...RED, 255]);

  await inWorld(page, (_, element) => void Object.assign(element, { selected: 1 }));
  for (const ticks of [6, 2, 2, 17, 2]) {
    await step(page, ticks);
    const counts = await inWorld(page, (world) => ["eggs", "chicks"].map((group) => world.agents(group).count));
    assert.deepEqual(await legendCounts(page), counts);
    assert.match(
      await page.getByRole("img").getAttribute("aria-label"),
      new RegExp(`of ${counts[0] + counts[1]} agents`),
    );
  }
  const [eggs, chicks] = await legendCounts(page);
  assert.ok(eggs === 0 && chicks > 0 && chicks < 10);
  assert.equal(await inWorld(page, (_, element) => element.selected), null);
});

for (const [name, how] of [
  ["few", "as paths"],
  ["crowd", "in a stamped crowd"],
]) {
  test(`a prefab that appears in mid-run has its own look ${how}`, async (t) => {
    const page = await visit(t, `${site}${name}.html`);
    await step(page, 1);
    assert.ok((await pixelsOf(page, BLUE)) > 20);
    assert.equal(await pixelsOf(page, RED), 0);
    await step(page, 8);
    assert.ok((await pixelsOf(page, BLUE)) > 5 && (await pixelsOf(page, RED)) > 5);
    await inWorld(page, (world) => world.set("/params/start", -10_000));
    await step(page, 1);
    assert.equal(await pixelsOf(page, BLUE), 0);
    assert.ok((await pixelsOf(page, RED)) > 20);
  });
}

for (const place of ["a figure", "the playground"]) {
  test(`Reset in ${place} starts the model from its beginning, with the changed params`, async (t) => {
    const page = place === "a figure" ? await visit(t, `${site}few.html`) : await openModel(t, hatchery());
    await step(page, 8);
    await page.getByRole("slider", { name: "Size" }).fill("4");
    await press(page, "Late");
    const expected = await createWorld({ ...hatchery(), params: { start: 50, size: 4 } });
    for (let time = 0; time < 2; time++) {
      await pressToSwap(page, "Reset");
      assert.equal(await hashOf(page), expected.hash());
      assert.equal(await inWorld(page, (world) => world.measure("mass")), 4);
      assert.equal(await page.getByRole("slider", { name: "Size" }).inputValue(), "4");
    }
  });
}

test("Undo, Rewind, a reload and Share work in mid-epidemic", async (t) => {
  const page = await openModel(t, EPIDEMIC);
  const before = await hashOf(page);
  await page.getByRole("slider", { name: "Risk" }).fill("1");
  await openPanel(page, "Share");
  await press(page, "Copy link");
  await box(page, "Link").waitFor();
  const revision = await inWorld(page, (world) => world.revision);
  await step(page, 60);
  assert.ok((await inWorld(page, (world) => world.revision)) > revision, "a tick has brought the first immune agent");
  assert.ok(await box(page, "Link").isVisible(), "only an edit withdraws the link");
  const middle = await hashOf(page);

  await press(page, "Copy link");
  await page.getByText("It was made at tick 60.").waitFor();
  assert.equal((await replay(await fromLink(await box(page, "Link").inputValue()))).hash(), middle);
  assert.deepEqual(JSON.parse(await saved(page, "Scene")).spawn, await settingOf(page, "/spawn"));
  assert.match(String(await saved(page, "Trajectories as CSV")), /,immune,immune,.*,immune\r$/m);

  await pressToSwap(page, "Undo");
  assert.equal(await hashOf(page), before);
  await pressToSwap(page, "Redo");
  await step(page, 60);
  await swapWorld(page, () => page.getByRole("slider", { name: "Rewind" }).fill("60"));
  assert.equal(await hashOf(page), middle);
  await page.reload();
  assert.equal(await hashOf(page), middle);
});

test("a refused formula keeps its text and has its fault marked, and completion mends it", async (t) => {
  const page = await openModel(t, EPIDEMIC);
  await openPanel(page, "Rules");
  const rate = box(card(page, "catch it"), "Rate");
  await enter(rate, "2 * contagon");
  assert.match(await card(page, "catch it").getByRole("alert").innerText(), /character 5.*Did you mean "contagion"/);
  assert.equal(await page.locator("mark").innerText(), "contagon");
  assert.equal(await settingOf(page, "/prefabs/healthy/update/0/rate"), "risk");

  // Neither a new look nor another edit takes the text or the focus.
  await step(page, 100);
  await inWorld(page, (world) => world.set("/params/recovery", 0.3));
  await frames(page);
  assert.equal(await rate.inputValue(), "2 * contagon");
  assert.ok(await rate.evaluate((input) => input === document.activeElement));

  await rate.fill("2 * conta");
  assert.deepEqual(await page.getByRole("listbox").getByRole("option").allInnerTexts(), ["contagion", "contacts"]);
  await rate.press("ArrowDown");
  await rate.press("Enter");
  await rate.pressSequentially(" * is('imm");
  await page.getByRole("listbox").getByRole("option", { name: "immune" }).click();
  await rate.pressSequentially(")");
  await rate.press("Tab");
  assert.equal(await settingOf(page, "/prefabs/healthy/update/0/rate"), "2 * contagion * is('immune')");

  await rate.fill("co");
  for (let time = 0; time < 2; time++) await rate.press("Escape");
  assert.equal(await rate.inputValue(), "2 * contagion * is('immune')");
  await pressToSwap(page, "Undo");
  assert.equal(await rate.inputValue(), "risk");

  await press(page, "World");
  await enter(box(page, "risk"), "1 + (2");
  assert.match(await page.locator("formula-input").getByRole("alert").innerText(), /At character \d+: /);
  await press(page, "Remove contagion");
  assert.match(await page.locator(".panel > .error").innerText(), /contagion.*\/define\/risk/);
});

test("the Rules panel builds a model for a prefab with no mind", async (t) => {
  const scene = { dt: 1, prefabs: { seed: {} }, spawn: [{ prefab: "seed", at: [0, 0] }] };
  const page = await openModel(t, scene);
  const add = async (noun, name, formula) => {
    await enter(box(page, `Name of a new ${noun}`), name);
    if (!formula) return;
    // The new entry has the focus, with its text selected.
    await page.keyboard.type(formula);
    await page.keyboard.press("Enter");
  };
  const addStep = async (label, effect, formula) => {
    await press(page, "Add step");
    await page.keyboard.type(label);
    await page.keyboard.press("Enter");
    await card(page, label).getByRole("combobox", { name: "New effect" }).selectOption(effect);
    await card(page, label).getByRole("button", { name: "Add effect" }).click();
    if (formula) await enter(box(card(page, label), effect), formula);
    await enter(box(card(page, label), "When"), "");
  };
  await openPanel(page, "Rules");
  await press(page, "World");
  await add("param", "growth", "3");
  await add("define", "twice", "2 * growth");
  await add("var", "days");
  await addStep("count", "Set world.days", "world.days + 1");
  await add("measure", "tall", "mean(agents, 1)");
  await press(page, "Patches");
  await press(page, "Add patches");
  await add("var", "water", "5");
  await addStep("dry", "Set patch.water", "patch.water - 1");

  await press(page, "Agents");
  await add("var", "height");
  await add("sense", "near");
  await enter(box(card(page, "near"), "Radius"), "growth");
  await addStep("grow", "Set height", "height + twice");
  await addStep("halve", "Set height", "height / 2");
  await inWorld(page, (world) => world.set("/presets", [{ set: { "/prefabs/seed/update/1/rate": 1 } }]));
  await press(page, "Move halve up");
  assert.deepEqual(await settingOf(page, "/presets/0/set"), { "/prefabs/seed/update/0/rate": 1 });
  await choose(page, "New rule", "formula");
  await press(page, "Add rule");
  await enter(box(card(page, "Formula"), "Move"), "[1, 0]");
  await enter(box(card(page, "Formula"), "Weight"), "growth / 30");

  await step(page, 2);
  const measure = (formula) => inWorld(page, (world, _, text) => world.measure(text), formula);
  assert.equal(await measure("mean(agents, height)"), 6 / 2 + 6);
  assert.equal(await measure("world.days"), 2);
  assert.equal(await measure("maxOf(patches, patch.water)"), 3);
  assert.ok((await measure("mean(agents, x)")) > 0);

  await card(page, "grow").getByRole("button", { name: "Remove Set height" }).click();
  for (const name of ["halve", "height", "near"]) await press(page, `Remove ${name}`);
  const { update, vars, senses } = await settingOf(page, "/prefabs/seed");
  assert.deepEqual([update, vars ?? {}, senses ?? {}], [[{ label: "grow" }], {}, {}]);
  await press(page, "Respawn");
  assert.deepEqual([await measure("world.days"), await measure("mean(agents, x)")], [0, 0]);
});

test("the Code panel marks a formula's fault at its character", async (t) => {
  const page = await openModel(t, hatchery());
  const editor = await editorOf(page, "Scene");
  const update = String.raw`[{ when: "1" }, /* second */ { label: "oops", when: "is(\"eggs\") \u0026\u0026 oops > 1" }]`;
  await typeInto(editor, `// A comment.\n{ "prefabs": {\n  egg: { update: ${update} } } }`);
  assert.match(await apply(page), /Unknown name "oops"/);
  const mark = page.locator(".cm-lintRange-error");
  assert.equal(await mark.innerText(), "oops");
  const textBefore = await mark.evaluate((element) => {
    const range = new Range();
    range.setStart(element.closest(".cm-line"), 0);
    range.setEndBefore(element);
    return range.toString();
  });
  assert.match(textBefore, /u0026 $/);
});

test("the Code panel changes a model in mid-run, and Reset keeps the change", async (t) => {
  const page = await openModel(t, EPIDEMIC);
  const editor = await editorOf(page, "Scene");
  await typeInto(editor, (await textOf(editor)).replace('"rate": "recovery"', '"rate": "2 * recovery"'));
  await step(page, 60);
  assert.doesNotMatch(await page.locator(".draft").innerText(), /has changed/);
  assert.match(await apply(page), /without a restart/);
  await pressToSwap(page, "Reset");
  assert.equal(await settingOf(page, "/prefabs/sick/update/0/rate"), "2 * recovery");
  assert.deepEqual(await legendCounts(page), [61, 1, 0]);
});

test("the inspector shows vars, senses, steps and a formula rule, with labels as text", async (t) => {
  const page = await openModel(t, EPIDEMIC);
  await page.mouse.click(...(await screenOf(page, [0, 0])));
  const sectionText = (name) => page.getByRole("region", { name, exact: true }).innerText();
  assert.match(await sectionText("Vars"), /age\s+0\.25/);
  assert.match(await sectionText("Senses"), /contacts\s+1 agent: 2/);
  assert.match(await sectionText("Steps"), /catch it\s+yes\s+0\.6 a second\s+grow old\s+no/);
  assert.match(await sectionText("Mind"), /<b>stroll<\/b>\s+1\s+1\.50/);
  assert.doesNotMatch(await sectionText("Mind"), /Neighbour/);
  await inWorld(page, (world) => world.set("/prefabs/healthy/update/1", { die: true }));
  await step(page, 1);
  await page.getByText("Click any agent").waitFor();
});

test("plots and sweeps offer the scene's measures", async (t) => {
  const page = await openModel(t, hatchery());
  await openPanel(page, "Plots");
  const plot = page.getByRole("region", { name: "Metric over time" });
  await step(page, 1);
  assert.match(await plot.innerText(), /eggs\s*10\s+mass\s*1\s+middle\.x[\s\S]*middle\.y/);
  await step(page, 15);
  await choose(page, "Metric", "count");
  assert.match(await plot.innerText(), /eggs\s*0\s+chicks\s*10\s/);
  assert.match(String(await saved(page, "Metrics as CSV")), /count,eggs,mass,middle\.x,middle\.y/);

  // The sweep starts from eggs, although none is left.
  await inWorld(page, (world) => world.set("/params/start", 10_000));
  await openPanel(page, "Sweep");
  await press(page, "Sweep this scene");
  await page.getByRole("button", { name: "Sweep as CSV" }).waitFor();
  await page.getByRole("progressbar", { name: "Sweep" }).waitFor({ state: "detached" });
  await choose(page, "Metric", "mass");
  const lines = String(await saved(page, "Sweep as CSV")).split(/\r?\n/);
  assert.match(lines[0], /Size,eggs,eggs spread,mass,mass spread/);
  assert.match(lines[9], /^9,10,0,9,0,/);
});

test("a sweep's rows have each measure, and keep their own keys", async () => {
  const scene = { ...hatchery(), measures: { count: "7", spread: "mean(agents, mass)" } };
  const [row] = await sweep(scene, { pointer: "/params/size", values: [5], seeds: 2, ticks: 2 });
  assert.deepEqual([row.value, row.count, row["measures.spread"], row.spread.count], [5, 7, 5, 0]);
});

test("the legend counts while the world runs, with trails on", async (t) => {
  const scene = { ...hatchery(), dt: 0.02, params: { start: -1, size: 1 } };
  scene.prefabs.chick.update = [];
  const page = await openModel(t, scene);
  await openPanel(page, "Plots");
  await page.getByRole("checkbox", { name: "Trails" }).check();
  await press(page, "Play");
  // Only the first chick and the last egg change the looks.
  await page.locator("[part=legend] li", { hasText: /eggs\s+[1-8]\b/ }).waitFor();
});

for (const [width, colorScheme] of [
  [1280, "light"],
  [360, "dark"],
]) {
  test(`axe finds no serious fault in a model's panels, and nothing overflows, at ${width} px`, async (t) => {
    const page = await openModel(t, EPIDEMIC, { viewport: { width, height: 844 }, colorScheme });
    await page.evaluate(read("node_modules/axe-core/axe.min.js"));
    const check = async (state) => {
      const { violations } = await page.evaluate(() => axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${state}: ${id} ${nodes[0].html}`),
        [],
      );
      assert.ok(await page.locator(".panel[tabindex]").evaluate((it) => it.scrollWidth <= it.clientWidth), state);
    };
    await inWorld(page, (_, element) => void Object.assign(element, { selected: 1 }));
    await page.getByRole("region", { name: "Senses" }).waitFor();
    await check("inspector");
    await openPanel(page, "Rules");
    const rate = box(card(page, "catch it"), "Rate");
    await enter(rate, "contagion * count(contacts) + recovery * nonsense");
    await check("refusal");
    await rate.fill("2 * o");
    await rate.press("ArrowDown");
    await check("completion");
    await rate.press("Escape");
    for (const tab of ["World", "Patches"]) {
      await press(page, tab);
      await check(tab);
    }
  });
}
