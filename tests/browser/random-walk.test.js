// Seeded random walks through the playground's controls. After each step the page must agree with a plain
// model of what the user has done.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, replay } from "flockwork";
import { picker } from "../support.js";
import { frames, inWorld, serve, visit } from "./harness.js";
import {
  apply,
  censusOf,
  command,
  drop,
  editorOf,
  hashOf,
  openPanel,
  PAUSED,
  press,
  pressToSwap,
  saved,
  sceneOfSnippet,
  statusLine,
  swapWorld,
  textOf,
  typeInto,
} from "./playground.js";

const SEEDS = [1, 2, 3];
const STEPS = 30;
const TITLES = { "three-flocks": "Three flocks", meadow: "Empty meadow", swarm: "Swarm" };
const PANELS = ["Scenes", "Inspect", "Rules", "Tools", "Console", "Plots", "Sweep", "Help"];

const site = await serve();

/** What must be true of the world, whatever else has happened to it: its title, its dimensions, and the user's files. */
const workIn = (page) =>
  inWorld(page, (world) => ({
    title: world.get("/title"),
    dimensions: world.dimensions,
    files: Object.keys(world.get("/assets")).sort(),
  }));
const stateOf = (page) => inWorld(page, (world) => JSON.stringify([world.hash(), world.scene()]));

/** Each takes one step, and changes the model to match. `mark` is a word that no other step has used. */
const ACTS = {
  async openScene({ page, model, pick }) {
    const name = pick(Object.keys(TITLES));
    await openPanel(page, "Scenes");
    await swapWorld(page, () => page.locator(`a[href="#scene=${name}"]`).click());
    model.work = { title: TITLES[name], dimensions: 2, files: [] };
  },
  async dropScene({ page, model, mark }) {
    const scene = { title: mark, spawn: [{ prefab: "blueBird", count: 5 }, { prefab: "yellowDeer" }] };
    await swapWorld(page, () => drop(page, { [`${mark}.json`]: JSON.stringify(scene) }));
    model.work = { title: mark, dimensions: 2, files: [] };
  },
  async dropPrefab({ page, model, mark }) {
    await drop(page, { [`${mark}.prefab`]: "{ parent: deer }" });
    await statusLine(page).getByText(`Loaded the prefab ${mark}`).waitFor();
    model.work = { ...model.work, files: [...model.work.files, `${mark}.prefab`].sort() };
  },
  async applyTree({ page, model, mark, pick }) {
    const editor = await editorOf(page, "Tree");
    await page.getByRole("textbox", { name: "Name" }).fill(mark);
    await page.keyboard.press("Tab");
    await typeInto(editor, "{ sleep: { time: 1 } }");
    const recipients = page.getByRole("combobox", { name: "Give it to" });
    await recipients.selectOption(pick(await recipients.getByRole("option").allInnerTexts()));
    assert.match(await apply(page), /^Loaded/);
    model.work = { ...model.work, files: [...model.work.files, `${mark}.behavior`].sort() };
  },
  async retitle({ page, model, mark }) {
    const editor = await editorOf(page, "Scene");
    await typeInto(editor, (await textOf(editor)).replace(/"title": "[^"]*"/, `"title": "${mark}"`));
    assert.match(await apply(page), /without a restart/);
    model.work = { ...model.work, title: mark };
  },
  async typeDraft({ page, model, mark }) {
    model.draft = `// ${mark}, not yet finished`;
    await typeInto(await editorOf(page, "Brain"), model.draft);
  },
  async discardAndBringBack({ page, model }) {
    if (!model.draft) return;
    await editorOf(page, "Brain");
    await press(page, "Discard my text");
    await press(page, "Bring back my text");
  },
  async goAwayAndBack({ page, model }) {
    await press(page, "Step");
    await inWorld(page, (world) => void world.spawn("bird"));
    const state = await stateOf(page);
    await swapWorld(page, () => page.goto(`${site}#scene=couzin`));
    await swapWorld(page, () => page.goBack());
    assert.equal(await stateOf(page), state);
    model.undoable = [];
  },
  async rewindAndReturn({ page, model }) {
    await inWorld(page, (world) => world.step(20));
    await frames(page, 2);
    const state = await stateOf(page);
    const rewind = page.getByRole("slider", { name: "Rewind" });
    for (const key of ["Home", "End"]) await swapWorld(page, () => rewind.press(key));
    assert.equal(await stateOf(page), state);
    model.undoable.push({ work: model.work, state });
  },
  async pressStageButton({ page, pick }) {
    const names = (await page.locator("[part=controls] button:not(.icon)").allInnerTexts()).filter(
      (it) => it !== "10,000 bugs",
    );
    if (names.length > 0) await press(page, pick(names));
  },
  async moveSlider({ page, pick }) {
    const sliders = await page.locator("[part=slider] input").all();
    if (sliders.length > 0) await pick(sliders).fill(pick(["0", "1.5", "6"]));
  },
  async changeRules({ page, pick }) {
    await openPanel(page, "Rules");
    const buttons = await page.locator('aside .corner button:not([aria-disabled="true"])').all();
    if (buttons.length > 0) await pick(buttons).click();
  },
  async dropModel({ page, model, mark }) {
    const mote = { vars: { age: 0 }, update: [{ set: { age: "age + pace * dt" } }, { when: "age > 1" }] };
    const scene = { title: mark, params: { pace: 1 }, prefabs: { mote }, spawn: [{ prefab: "mote", count: 5 }] };
    await swapWorld(page, () => drop(page, { [`${mark}.json`]: JSON.stringify(scene) }));
    model.work = { title: mark, dimensions: 2, files: [] };
  },
  async addToModel({ page, pick, mark }) {
    await openPanel(page, "Rules");
    await press(page, pick(["Agents", "World", "Patches"]));
    for (const name of await page.getByRole("textbox", { name: "Name of a new" }).all()) await name.fill(mark);
    for (const effect of await page.getByRole("combobox", { name: "New effect" }).all())
      await effect.selectOption({ index: 1 });
    const buttons = await page.getByRole("button", { name: /^(Add (?!rule)|Respawn)/ }).all();
    await pick(buttons).click();
  },
  async typeFormula({ page, pick }) {
    await openPanel(page, "Rules");
    const boxes = await page.locator("formula-input textarea").all();
    if (boxes.length === 0) return;
    await pick(boxes).fill(pick(["2", "1 +", "nobody", ""]));
    await page.keyboard.press("Enter");
  },
  async useTool({ page, model, pick }) {
    await openPanel(page, "Tools");
    const spaceTools = model.work.dimensions === 3 ? ["Sphere", "Sphere", "Orbit"] : [];
    await press(page, pick(["Paint", "Paint", "Erase", "Select", "Disc", ...spaceTools]));
    for (const height of await page.getByRole("spinbutton", { name: "Height" }).all())
      await height.fill(pick(["0", "2"]));
    const spot = () => [pick([200, 330, 460, 590]), pick([180, 290, 400, 510])];
    await page.mouse.move(...spot());
    await page.mouse.down();
    await page.mouse.move(...spot(), { steps: 3 });
    await page.mouse.up();
  },
  async switchDimensions({ page, model }) {
    // Of all the settings that these walks make, only a sphere keeps a world from going back to the plane.
    const hasSphere = await inWorld(page, (world) => world.obstacles().some(({ shape }) => shape === "sphere"));
    await press(page, "3D");
    if (hasSphere) await statusLine(page).getByText("needs three dimensions").waitFor();
    else model.work = { ...model.work, dimensions: model.work.dimensions === 3 ? 2 : 3 };
  },
  runCommand: ({ page, pick }) =>
    command(
      page,
      pick(["spawnPrefab blueBird 3", "assign blue stray unison", "assign yellow critter", "restore blue"]),
    ),
  run: ({ page }) => inWorld(page, (world) => world.step(130)),
  reset: ({ page }) => pressToSwap(page, "Reset"),
  look: ({ page, pick }) => openPanel(page, pick(PANELS)),
  async reload({ page, model }) {
    await page.reload();
    model.undoable = [];
  },
};

/** Takes back the last step that changed the world, and perhaps takes it again. */
async function undo({ page, model, pick }) {
  const last = model.undoable.at(-1);
  if (!last) return;
  const present = await stateOf(page);
  await pressToSwap(page, "Undo");
  assert.equal(await stateOf(page), last.state);
  if (pick([true, false])) {
    await pressToSwap(page, "Redo");
    assert.equal(await stateOf(page), present);
  } else {
    model.work = model.undoable.pop().work;
  }
}

async function assertControlsShowTheWorld(page) {
  const { title, sliders, legend } = await inWorld(page, (world) => ({
    title: world.get("/title"),
    sliders: world.get("/sliders").map(({ label, pointer, also }) => ({
      label,
      value: world.get(pointer),
      rules: [pointer, ...(also ?? [])].map((it) => world.get(it.replace(/weight$/, "type"))),
    })),
    legend: world.get("/legend").map(({ group }) => String(world.agents(group).count)),
  }));
  assert.equal(await page.locator("h1 span").innerText(), title);
  const isInSpace = await inWorld(page, (world) => world.dimensions === 3);
  assert.equal(
    await page.getByRole("button", { name: "3D", exact: true }).getAttribute("aria-pressed"),
    String(isInSpace),
  );
  assert.deepEqual(await page.locator("[part=legend] b").allInnerTexts(), legend);
  for (const { label, value, rules } of sliders) {
    assert.equal(Number(await page.getByRole("slider", { name: label }).inputValue()), value);
    for (const rule of rules) assert.match(rule, new RegExp(`${label}$`, "i"));
  }
  const editor = await editorOf(page, "Scene");
  const { prefabs, obstacles = [] } = JSON.parse(await textOf(editor));
  const inTheWorld = await inWorld(page, (world) => [world.get("/prefabs"), world.get("/obstacles")]);
  assert.deepEqual([prefabs ?? {}, obstacles], inTheWorld);
}

async function assertSharingGivesTheScreen(page) {
  await openPanel(page, "Share");
  await press(page, "Copy link");
  const replayed = await replay(await fromLink(await page.getByRole("textbox", { name: "Link" }).inputValue()));
  assert.equal(replayed.hash(), await hashOf(page));
  replayed.free();

  await press(page, "Embed this");
  const snippet = await page.getByRole("textbox", { name: "Snippet" }).inputValue();
  const onScreen = [await inWorld(page, censusOf), await inWorld(page, (world) => world.get("/obstacles"))];
  for (const scene of [sceneOfSnippet(snippet), await saved(page, "Scene")]) {
    const opened = await createWorld(scene);
    assert.deepEqual([censusOf(opened), opened.get("/obstacles")], onScreen);
    opened.free();
  }
}

for (const seed of SEEDS) {
  test(`the page stays true to its user on the random walk ${seed}`, async (t) => {
    const page = await visit(t, `${site}#seed=${seed}`, PAUSED);
    const pick = picker(seed);
    const model = { work: { title: TITLES["three-flocks"], dimensions: 2, files: [] }, undoable: [] };
    const editsOf = () => inWorld(page, (world) => world.revision);
    const path = [];
    for (let step = 0; step < STEPS; step++) {
      const name = pick([...Object.keys(ACTS), "undo", "undo", "useTool", "reset", "switchDimensions"]);
      path.push(name);
      const context = { page, model, pick, mark: `mine${step}` };
      try {
        const before = { work: model.work, state: await stateOf(page) };
        const editsBefore = await editsOf();
        await (ACTS[name] ?? undo)(context);
        const isNewWorld = ["openScene", "dropScene", "reset"].includes(name);
        const hasEdited =
          !["undo", "reload", "goAwayAndBack", "rewindAndReturn"].includes(name) && (await editsOf()) !== editsBefore;
        if (isNewWorld || hasEdited) model.undoable.push(before);

        await frames(page, 2);
        assert.deepEqual(await workIn(page), model.work);
        await assertControlsShowTheWorld(page);
        if (model.draft) assert.equal(await textOf(await editorOf(page, "Brain")), model.draft);
        await assertSharingGivesTheScreen(page);
      } catch (error) {
        throw new Error(`It failed after ${path.join(", ")}.`, { cause: error });
      }
    }
  });
}
