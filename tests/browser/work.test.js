// The playground never loses or swaps what the user has made.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, toLink } from "flockwork";
import { frames, inWorld, screenOf, serve, until, visit } from "./harness.js";
import {
  apply,
  censusOf,
  choose,
  command,
  drag,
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

const site = await serve();
const SPINNER = "(me) => ({ accel: 0, turn: 2 })";
const SLEEPER = "{ sleep: { time: 77 } }";
const titleOf = (page) => inWorld(page, (world) => world.get("/title"));
const mindsOf = (page) =>
  inWorld(page, (world) => [...new Set([...world.agents().id].map((id) => world.inspect(id).mind.name))]);

async function linkOf(scene, play) {
  const world = await createWorld(scene, { seed: 3 });
  play(world);
  return toLink(world.recording());
}

test("a link never shows another scene: not while it replays, nor after any number of resets", async (t) => {
  const link = await linkOf("deer", (world) => world.step(50));
  const init = () => {
    globalThis.titles = [];
    document.addEventListener("load", ({ target }) => target.world && titles.push(target.world.get("/title")), true);
  };
  const page = await visit(t, site + link, { ...PAUSED, init });
  await until(page, (world) => world.tick === 50);
  for (let time = 0; time < 3; time++) await pressToSwap(page, "Reset");
  const { title } = (await createWorld("deer")).scene();
  assert.deepEqual(await page.evaluate(() => titles), [title, title, title, title]);
  assert.equal(await hashOf(page), (await createWorld("deer", { seed: 3 })).hash());
  assert.ok(page.url().endsWith(link));
});

test("a linked flock-steps goes back a stage", async (t) => {
  const first = await visit(t, `${site}#scene=flock-steps`, PAUSED);
  await press(first, "6 An obstacle");
  await openPanel(first, "Share");
  await press(first, "Copy link");
  const page = await visit(t, await first.getByRole("textbox", { name: "Link" }).inputValue(), PAUSED);
  await pressToSwap(page, "2 Steered cohesion");
  await until(page, (world) => world.count === 100 && world.obstacles().length === 0);
  await pressToSwap(page, "Undo");
  await until(page, (world) => world.count === 180 && world.obstacles().length === 1);
});

test("Reset and a reload keep an opened file, dropped files and applied code", async (t) => {
  const page = await visit(t, site, PAUSED);
  const scene = JSON.stringify({ title: "Mine", spawn: [{ prefab: "deer", count: 3 }] });
  await swapWorld(page, () => drop(page, { "mine.json": scene, "elk.prefab": "{ parent: deer }" }));
  await statusLine(page).getByText("Loaded the prefab elk").waitFor();
  const editor = await editorOf(page, "Tree");
  await typeInto(editor, SLEEPER);
  await page.getByRole("textbox", { name: "Name" }).fill("sleeper");
  await page.keyboard.press("Tab");
  assert.equal(await textOf(editor), SLEEPER);
  await choose(page, "Give it to", "every deer");
  assert.match(await apply(page), /runs in 3 agents/);

  for (const act of [() => pressToSwap(page, "Reset"), () => pressToSwap(page, "Reset"), () => page.reload()]) {
    await act();
    assert.deepEqual(await mindsOf(page), ["sleeper"]);
    assert.deepEqual(await inWorld(page, (world) => [world.get("/title"), world.names().prefabs.includes("elk")]), [
      "Mine",
      true,
    ]);
  }
  await pressToSwap(page, "Reset");
  assert.deepEqual(await mindsOf(page), ["sleeper"]);

  // In another scene, the user's tree is still on the list.
  await page.goto(`${site}#scene=meadow`);
  await page.reload();
  await editorOf(page, "Tree");
  await choose(page, "Open", "critter");
  await choose(page, "Open", "sleeper");
  assert.equal(await textOf(editor), SLEEPER);
  await page.getByText("The world does not have it yet").waitFor();
});

test("Back, Forward and a reload return to each run as it was left", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  for (const name of ["+wild", "Step", "+cyan", "Step"]) await press(page, name);
  const meadow = await hashOf(page);
  await swapWorld(page, () => drop(page, { "two.json": "{ spawn: [{ prefab: bird, count: 2 }] }" }));
  const dropped = await hashOf(page);
  assert.ok(page.url().endsWith("#file=two.json"));
  await swapWorld(page, () => page.goBack());
  assert.equal(await hashOf(page), meadow);
  await page.reload();
  assert.equal(await hashOf(page), meadow);
  await swapWorld(page, () => page.goForward());
  assert.equal(await hashOf(page), dropped);

  const otherTab = await visit(t, page.url());
  await statusLine(otherTab).getByText("cannot hold the file two.json").waitFor();
});

test("a brain outlasts swarm N and Reset, and a brain button then replaces it", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`, PAUSED);
  await typeInto(await editorOf(page, "Brain"), SPINNER);
  assert.match(await apply(page), /runs in 10 agents/);
  await press(page, "100 bugs");
  assert.deepEqual(await mindsOf(page), ["mine"]);
  await pressToSwap(page, "Reset");
  assert.deepEqual(await mindsOf(page), ["mine"]);
  await press(page, "chase");
  assert.deepEqual(await mindsOf(page), ["chase"]);
});

test("the snippet and the saved scene have the agents and the minds that are on screen", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  for (const name of ["+yellow", "+yellow", "+magenta", "+wild", "Load test data", "3 Unison"]) await press(page, name);
  await openPanel(page, "Share");
  await press(page, "Embed this");
  const snippet = await page.getByRole("textbox", { name: "Snippet" }).inputValue();
  const census = await inWorld(page, censusOf);
  assert.equal(Object.keys(census).length, 3);
  for (const scene of [sceneOfSnippet(snippet), await saved(page, "Scene")]) {
    assert.deepEqual(censusOf(await createWorld(scene)), census);
  }
  await press(page, "+wild");
  await page.getByRole("textbox", { name: "Snippet" }).waitFor({ state: "detached" });
});

test("the Scene tab follows the world, and a draft adds only its own changes", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  const editor = await editorOf(page, "Scene");
  await inWorld(page, (world) => world.set("/caption", "Set from outside"));
  await editor.getByText("Set from outside").waitFor();

  await typeInto(editor, (await textOf(editor)).replace("Empty meadow", "My meadow"));
  await drop(page, { "elk.prefab": "{ parent: deer }" });
  await command(page, "spawnPrefab elk 4");
  await editorOf(page, "Scene");
  await page.getByText("The scene has changed since you began").waitFor();
  assert.match(await apply(page), /without a restart/);
  assert.deepEqual(await inWorld(page, (world) => [world.get("/title"), world.count]), ["My meadow", 4]);
  assert.match(await textOf(editor), /elk\.prefab/);
  await page.getByRole("heading", { name: "My meadow" }).waitFor();

  await pressToSwap(page, "Reset");
  assert.equal(await titleOf(page), "My meadow");
});

test("deleting a prefab in the Scene tab deletes it, or says why not", async (t) => {
  const page = await visit(t, site, PAUSED);
  const scene = { prefabs: { spare: { parent: "bird" } }, spawn: [{ prefab: "bird" }] };
  await swapWorld(page, () => drop(page, { "a.json": JSON.stringify(scene) }));
  const editor = await editorOf(page, "Scene");
  await typeInto(editor, JSON.stringify({ ...JSON.parse(await textOf(editor)), prefabs: {} }));
  assert.match(await apply(page), /without a restart[\s\S]*Still in use.*: bird/);
  assert.equal(await inWorld(page, (world) => world.names().prefabs.includes("spare")), false);
});

test("a dropped tree is shown in place of a draft and not pasted into it, and no text is lost", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  const editor = await editorOf(page, "Tree");
  await typeInto(editor, "{ my draft");
  await drop(page, { "critter.behavior": SLEEPER }, ".cm-content");
  await editor.getByText("77").waitFor();
  assert.equal(await textOf(editor), SLEEPER);
  for (const [button, text] of [
    ["Bring back my text", "{ my draft"],
    ["Discard my text", SLEEPER],
    ["Bring back my text", "{ my draft"],
  ]) {
    await press(page, button);
    assert.equal(await textOf(editor), text);
  }
});

test("the drafts that the first release stored open as they were", async (t) => {
  const init = () => {
    localStorage.setItem("flockwork/tab", "Brain");
    localStorage.setItem("flockwork/name/Brain", "old");
    localStorage.setItem("flockwork/draft/Brain/old", "(me) => ({ turn: 5 })");
    localStorage.setItem("flockwork/draft/Scene/swarm", '{ "title": "Old" }');
  };
  const page = await visit(t, `${site}#scene=swarm`, { init });
  await openPanel(page, "Code");
  assert.equal(await textOf(page.getByRole("textbox", { name: "Brain source" })), "(me) => ({ turn: 5 })");
  assert.equal(await textOf(await editorOf(page, "Scene")), '{ "title": "Old" }');
  assert.match(await apply(page), /Restarted/);
  assert.equal(await titleOf(page), "Old");
});

for (const [state, init] of Object.entries({
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  },
  missing: () => {
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(globalThis, name, { value: null });
  },
})) {
  test(`with storage ${state}, the Code panel works, and the page warns before work is lost`, async (t) => {
    const page = await visit(t, `${site}#scene=swarm`, { init });
    await typeInto(await editorOf(page, "Brain"), SPINNER);
    await page.getByText("will not store it").waitFor();
    await openPanel(page, "Plots");
    assert.equal(await textOf(await editorOf(page, "Brain")), SPINNER);
    assert.match(await apply(page), /runs in 10 agents/);
    const dialog = page.waitForEvent("dialog");
    await page.evaluate(() => void setTimeout(() => location.reload()));
    assert.equal((await dialog).type(), "beforeunload");
    await (await dialog).dismiss();
  });
}

test("Undo and Redo go through strokes, edits, a rewind, a reset and another scene", async (t) => {
  const page = await visit(t, `${site}#seed=1`, PAUSED);
  const stateOf = () => inWorld(page, (world) => JSON.stringify([world.hash(), world.scene()]));
  const paint = async () => {
    await openPanel(page, "Tools");
    await press(page, "Paint");
    await drag(page, [-9, 9], [9, 9]);
  };
  const drawWall = async () => {
    await press(page, "Wall");
    await drag(page, [-9, -9], [9, -9]);
  };
  const openDeer = async () => {
    await openPanel(page, "Scenes");
    await swapWorld(page, () => page.locator('a[href="#scene=deer"]').click());
  };
  const rewind = () => swapWorld(page, () => page.getByRole("slider", { name: "Rewind" }).fill("60"));
  const acts = [
    paint,
    drawWall,
    () => page.getByRole("slider", { name: "Cohesion" }).fill("1"),
    () => page.getByRole("slider", { name: "Cohesion" }).fill("2"),
    () => command(page, "spawnPrefab deer 2"),
    rewind,
    () => pressToSwap(page, "Reset"),
    openDeer,
  ];
  await inWorld(page, (world) => world.step(200));
  const states = [await stateOf()];
  for (const act of acts) {
    await act();
    states.push(await stateOf());
  }
  assert.equal(new Set(states).size, states.length);
  await command(page, "help");
  await page.locator("h1").click();

  for (const state of states.toReversed().slice(1)) {
    await swapWorld(page, () => page.keyboard.press("Control+z"));
    assert.equal(await stateOf(), state);
  }
  assert.equal(await page.getByRole("button", { name: "Undo" }).getAttribute("aria-disabled"), "true");
  // Quick presses all count.
  for (const _ of acts) await page.keyboard.press("Control+Shift+z");
  await until(page, (world, _, wanted) => JSON.stringify([world.hash(), world.scene()]) === wanted, states.at(-1));
  assert.ok(page.url().endsWith("#scene=deer"));
});

test("Erase takes the birds along a quick swipe, and leaves the obstacle under a bird", async (t) => {
  const page = await visit(t, site, PAUSED);
  const row = [-6, -3, 0, 3, 6].map((x) => ({ prefab: "bird", at: [x, 0] }));
  const scene = { view: { min: [-10, -10], max: [10, 10] }, spawn: [...row, { prefab: "bird", at: [0, 6] }] };
  scene.obstacles = [{ shape: "circle", at: [0, 6], radius: 2 }];
  await swapWorld(page, () => drop(page, { "row.json": JSON.stringify(scene) }));
  await openPanel(page, "Tools");
  await press(page, "Erase");
  await frames(page);
  const counts = () => inWorld(page, (world) => [world.count, world.obstacles().length]);
  await drag(page, [-8, 0], [8, 0], 1);
  assert.deepEqual(await counts(), [1, 1]);
  for (const left of [
    [0, 1],
    [0, 0],
  ]) {
    await page.mouse.click(...(await screenOf(page, [0, 6])));
    assert.deepEqual(await counts(), left);
  }
});

test("a sweep, a clip, the plots, the log and a half-typed command outlast their panels", async (t) => {
  const page = await visit(t, site, PAUSED);
  await swapWorld(page, () => page.goto(`${site}#scene=vicsek`));
  await openPanel(page, "Plots");
  await openPanel(page, "Sweep");
  await press(page, "Sweep this scene");
  await command(page, "nonsense");
  await page.getByRole("textbox", { name: "Command" }).fill("spawnPre");
  for (let sample = 0; sample < 620; sample += 20) {
    await inWorld(page, async (world) => {
      for (let frame = 0; frame < 20; frame++) {
        world.step();
        await new Promise(requestAnimationFrame);
      }
    });
  }
  await swapWorld(page, () => page.getByRole("slider", { name: "Rewind" }).fill("610"));
  await openPanel(page, "Plots");
  const ticks = new Set(String(await saved(page, "Metrics as CSV")).match(/^\d+/gm));
  assert.equal(ticks.size, 611);

  await openPanel(page, "Share");
  const clip = page.waitForEvent("download");
  const start = Date.now();
  await press(page, "WebM clip");
  await openPanel(page, "Console");
  await page.getByRole("log").getByText("> nonsense").waitFor();
  assert.equal(await page.getByRole("textbox", { name: "Command" }).inputValue(), "spawnPre");
  await clip;
  assert.ok(Date.now() - start >= 6000, "the clip ran to its end");
  await openPanel(page, "Sweep");
  await page.getByRole("button", { name: "Sweep as CSV" }).waitFor({ timeout: 120_000 });
  assert.equal(await page.getByRole("link", { name: "Docs" }).getAttribute("target"), "_blank");
});

test("a run with the page's own functions resets and undoes, and gets no link", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`, PAUSED);
  await inWorld(page, (world) => {
    world.defineBrain("own", () => ({ accel: 1, turn: 1 }));
    world.assign("bugs", { brain: "own" });
    world.step(5);
  });
  for (const name of ["Reset", "Undo", "Reset", "Reset"]) {
    await pressToSwap(page, name);
    assert.deepEqual(await mindsOf(page), ["own"]);
  }
  await openPanel(page, "Share");
  await press(page, "Copy link");
  assert.match(await page.locator("aside").getByRole("alert").innerText(), /this page's functions: own/);
  assert.equal(await page.getByRole("textbox", { name: "Link" }).count(), 0);
});

test("a flock that is given a tree keeps its tuned rules", async (t) => {
  const page = await visit(t, site, PAUSED);
  await page.getByRole("slider", { name: "Cohesion" }).fill("7");
  await editorOf(page, "Tree");
  await choose(page, "Give it to", "blue");
  assert.match(await apply(page), /runs in 100 agents/);
  await command(page, "restore blue");
  assert.equal(await inWorld(page, (world) => world.inspect(world.agents("blue").id[0]).mind.rules[0].weight), 7);
});

test("every text that was set aside comes back in turn", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  const editor = await editorOf(page, "Tree");
  await typeInto(editor, SLEEPER);
  await apply(page);
  await pressToSwap(page, "Undo");
  // This applies the built-in tree, while the user's is hidden.
  await apply(page);
  for (const text of ["first", "second"]) {
    await typeInto(editor, text);
    await press(page, "Discard my text");
  }
  for (const text of ["second", "first", SLEEPER, "second"]) {
    await press(page, "Bring back my text");
    assert.equal(await textOf(editor), text);
  }
});

test("Ctrl+Z in an editor does not undo what the world has put there", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  const editor = await editorOf(page, "Scene");
  await drop(page, { "elk.prefab": "{ parent: deer }" });
  await statusLine(page).getByText("Loaded").waitFor();
  await frames(page);
  await editor.press("Control+z");
  assert.match(await textOf(editor), /elk\.prefab/);
});

test("after an Apply in the Scene tab, Reset keeps sliders with their rules, and a restart keeps a given tree", async (t) => {
  const page = await visit(t, site, PAUSED);
  await openPanel(page, "Rules");
  await press(page, "Move steeredCohesion down");
  await editorOf(page, "Tree");
  await choose(page, "Give it to", "green");
  await apply(page);
  const editor = await editorOf(page, "Scene");
  for (const [before, after] of [
    ["#ff7e00", "#ff0000"],
    ['"count": 100', '"count": 50'],
  ]) {
    await typeInto(editor, (await textOf(editor)).replace(before, after));
    await apply(page);
    await pressToSwap(page, "Reset");
    const found = await inWorld(page, (world) => {
      const { pointer, also } = world.get("/sliders/0");
      const rules = new Set([pointer, ...also].map((it) => world.get(it.replace("weight", "type"))));
      return [world.inspect(1).skin, ...rules, world.inspect(world.agents("green").id[0]).mind.name];
    });
    assert.deepEqual(found, ["#ff0000", "steeredCohesion", "critter"]);
  }
});

test("a file that comes during a rewind, a reset or the replay of a link is not lost", async (t) => {
  const recording = (await createWorld("three-flocks")).recording();
  const page = await visit(t, site + (await toLink({ ...recording, tick: 9e6 })), PAUSED);
  await page.getByRole("progressbar").waitFor();
  await drop(page, { "mine.json": '{ title: "Mine", spawn: [{ prefab: bird }] }' });
  assert.equal(await titleOf(page), "Mine");

  const hasBoth = await inWorld(page, async (world, element) => {
    world.step(50);
    await new Promise((resolve) => setTimeout(resolve, 400));
    const rewind = document.querySelector("#rewind");
    rewind.value = 10;
    rewind.dispatchEvent(new Event("input"));
    world.loadAsset("a.prefab", "{}");
    await new Promise((resolve) => setTimeout(resolve, 400));
    const reset = element.reset();
    for (let turn = 0; turn < 3; turn++) await null;
    element.world.loadAsset("b.prefab", "{}");
    return Object.keys((await reset).get("/assets"));
  });
  assert.deepEqual(hasBoth, ["a.prefab", "b.prefab"]);
});

test("work that is too large to store leaves other work stored, and says that it has started anew", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  await press(page, "+wild");
  await swapWorld(page, () => page.goto(`${site}#scene=swarm`));
  await inWorld(page, (world) => void world.loadAsset("big.behavior", `success${" ".repeat(6e6)}`));
  await swapWorld(page, () => page.goBack());
  assert.equal(await inWorld(page, (world) => world.count), 1);
  await swapWorld(page, () => page.goForward());
  await statusLine(page).getByText("could not keep your changes").waitFor();
});

test("a script may swap the world, and Undo then leads back", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  await pressToSwap(page, "Reset");
  await press(page, "+wild");
  await swapWorld(page, () => inWorld(page, (_, element) => element.setAttribute("scene", "swarm")));
  await pressToSwap(page, "Undo");
  assert.deepEqual(await inWorld(page, (world) => [world.get("/title"), world.count]), ["Empty meadow", 1]);
  await pressToSwap(page, "Undo");
  assert.equal(await inWorld(page, (world) => world.count), 0);
});

test("a click from the Name field into the editor lets the user type there", async (t) => {
  const page = await visit(t, `${site}#scene=deer`, PAUSED);
  const editor = await editorOf(page, "Tree");
  for (const name of ["pace", "stray"]) {
    await page.getByRole("textbox", { name: "Name" }).fill(name);
    await page.locator(".cm-line").first().click();
    await page.keyboard.press("Control+a");
    await page.keyboard.type("success");
    assert.equal(await textOf(editor), "success");
  }
});
