// The playground's tools and panels in worlds of three dimensions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, replay } from "flockwork";
import { frames, inWorld, pixelsOf, screenOf, serve, until, visit } from "./harness.js";
import {
  apply,
  choose,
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

const DOT = { body: { type: "bird", radius: 0.5 }, silhouette: "dot", skin: "#ff0000" };
const SPACE = { dimensions: 3, view: { min: [-12, -12, -12], max: [12, 12, 12] }, prefabs: { dot: DOT } };
/** From above, from behind, from under the ground, and straight down. */
const ANGLES = [
  { yaw: 0.45, pitch: 0.6 },
  { yaw: 3, pitch: 0.9 },
  { yaw: -1.6, pitch: -0.7 },
  { yaw: 1, pitch: Math.PI / 2 },
];
const LEVEL = { yaw: 0, pitch: 0 };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

async function openScene(t, scene, panel, options = {}) {
  const page = await visit(t, `${site}#scene=meadow`, { ...PAUSED, ...options });
  await swapWorld(page, () => drop(page, { "scene.json": JSON.stringify(scene) }));
  // The status line would otherwise go with the first edit, and change the stage's size in the middle of a stroke.
  await press(page, "Dismiss");
  await openPanel(page, panel);
  await frames(page);
  return page;
}

async function look(page, angles) {
  await inWorld(page, (_, element, given) => void Object.assign(element.camera, given), angles);
  await frames(page);
}

const obstaclesOf = (page) => inWorld(page, (world) => world.obstacles());
const dimensionsOf = (page) => inWorld(page, (world) => world.dimensions);
const cameraOf = (page) => inWorld(page, (_, { camera: { x, y, z, yaw, zoom } }) => ({ at: [x, y, z], yaw, zoom }));
const placesOf = (page) =>
  inWorld(page, (world) => {
    const { x, y, z } = world.agents();
    return Array.from(x, (_, index) => [x[index], y[index], z[index]]);
  });
const click = async (page, point) => page.mouse.click(...(await screenOf(page, point)));
const fieldOf = (page, name) => page.locator("aside").getByLabel(name, { exact: true });

async function enter(page, name, text) {
  await fieldOf(page, name).fill(text);
  await page.keyboard.press("Enter");
}

/** A pixel is about 0.07 units in these scenes, and more along the line of sight. */
function assertNear(actual, expected, tolerance = 0.25) {
  const isNear =
    actual.length === expected.length && expected.every((it, at) => Math.abs(it - actual[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

test("walls, discs and boxes are drawn on the ground from any side", async (t) => {
  const page = await openScene(t, SPACE, "Tools");
  for (const angles of ANGLES) {
    await look(page, angles);
    await press(page, "Wall");
    await drag(page, [-6, 2], [1, 7], 2);
    await press(page, "Disc");
    await drag(page, [4, -3], [7, 1], 2);
    await press(page, "Box");
    await drag(page, [-5, -5], [-3, -2], 2);
    const [wall, disc, box] = (await obstaclesOf(page)).slice(-3);
    assertNear([...wall.from, ...wall.to], [-6, 2, 1, 7]);
    assertNear([...disc.at, disc.radius], [4, -3, 5]);
    assertNear([...box.at, ...box.size], [-5, -5, 4, 6]);
  }
});

test("Paint and Sphere act at the height that is asked for, and each stroke is one step", async (t) => {
  const page = await openScene(t, SPACE, "Tools");
  await press(page, "Paint");
  await choose(page, "Prefab", "dot");
  await click(page, [5, 5, 0]);
  await fieldOf(page, "Height").fill("7");
  await click(page, [-5, 5, 7]);
  // The brush is a ball of about two units in radius.
  assertNear((await placesOf(page)).flat(), [5, 5, 0, -5, 5, 7], 2.5);

  await look(page, { yaw: 0, pitch: 0.7 });
  await press(page, "Sphere");
  await drag(page, [2, -3, 7], [5, -3, 7]);
  const [sphere] = await obstaclesOf(page);
  assertNear([...sphere.at, sphere.radius], [2, -3, 7, 3]);
  assert.match(await fieldOf(page, "Radius").inputValue(), /^\d(\.\d{1,4})?$/, "the radius is rounded");
  await pressToSwap(page, "Undo");
  assert.deepEqual(await obstaclesOf(page), []);
});

test("an obstacle is grabbed where it is seen, and keeps its height", async (t) => {
  const obstacles = [
    { shape: "sphere", at: [-6, 0, 8], radius: 1.5 },
    { shape: "box", at: [6, 0], size: [2, 2], bottom: -9, top: -3 },
  ];
  const page = await openScene(t, { ...SPACE, obstacles }, "Tools");
  await look(page, { yaw: 0, pitch: 0.6 });
  await drag(page, [-6, 0, 9.5], [-3, 4, 9.5]);
  await drag(page, [6, -1, -7], [4, -4, -7]);
  const [sphere, box] = await obstaclesOf(page);
  // The line of sight to the sphere's top enters it a little before that point.
  assertNear(sphere.at, [-3, 4, 8], 0.4);
  assert.equal(sphere.at[2], 8);
  assertNear(box.at, [4, -3]);
  assert.deepEqual([box.bottom, box.top], [-9, -3]);

  await click(page, [-3, 4, 0]);
  assert.equal(await fieldOf(page, "Chosen").inputValue(), "none", "the ground under the sphere is not the sphere");
});

test("of two obstacles in line the nearer is grabbed, and at eye level it moves only sideways", async (t) => {
  const obstacles = [
    { shape: "sphere", at: [0, -6, 0], radius: 1 },
    { shape: "circle", at: [0, 6], radius: 2 },
  ];
  const page = await openScene(t, { ...SPACE, obstacles }, "Tools");
  await look(page, { yaw: Math.PI, pitch: 0 });
  await click(page, [0, 0, 0]);
  assert.match(await fieldOf(page, "Chosen").inputValue(), /circle/);
  await choose(page, "Chosen", "none");
  await look(page, LEVEL);
  await drag(page, [0, -7, 0], [5, -7, 3]);
  assertNear((await obstaclesOf(page))[0].at, [5, -6, 0]);
});

test("handles resize and lift a sphere, and move the ends of a pillar", async (t) => {
  const obstacles = [
    { shape: "sphere", at: [-6, 0], radius: 2 },
    { shape: "circle", at: [6, 0], radius: 3, bottom: 2, top: 6 },
  ];
  const page = await openScene(t, { ...SPACE, obstacles }, "Tools");
  await look(page, { yaw: 0, pitch: 0.5 });
  await click(page, [-6, 0, 0]);
  await drag(page, [-6, 0, 2], [-6, 0, 7]);
  await drag(page, [-4, 0, 5], [-3, 0, 5]);
  await click(page, [6, -3, 4]);
  await drag(page, [9, 0, 2], [8, 0, 2]);
  await drag(page, [6, 0, 6], [6, 0, 9]);
  const [sphere, pillar] = await obstaclesOf(page);
  assertNear([...sphere.at, sphere.radius], [-6, 0, 5, 3]);
  assertNear([pillar.radius, pillar.bottom, pillar.top], [2, 2, 9]);

  await drag(page, [6, 0, 9], [6, 0, -4]);
  assert.equal((await obstaclesOf(page))[1].top, 2, "the top stops at the bottom");
});

test("Erase takes agents at any height, but none that an obstacle hides", async (t) => {
  const places = [
    [-6, 0, 8],
    [-2, 0, 8],
    [0, 8, 0],
  ];
  const spawn = places.map((at) => ({ prefab: "dot", at }));
  const page = await openScene(
    t,
    { ...SPACE, spawn, obstacles: [{ shape: "sphere", at: [0, 0, 0], radius: 3 }] },
    "Tools",
  );
  await look(page, LEVEL);
  await press(page, "Erase");
  await drag(page, [-9, 0, 8], [1, 0, 8], 1);
  assert.deepEqual(await placesOf(page), [places[2]]);
  await click(page, places[2]);
  assert.deepEqual([await placesOf(page), await obstaclesOf(page)], [[places[2]], []]);
  await click(page, places[2]);
  assert.deepEqual(await placesOf(page), []);
});

test("above the horizon nothing is placed, and the panel says why", async (t) => {
  const page = await openScene(t, SPACE, "Tools");
  await look(page, { yaw: 0, pitch: 0.1 });
  const sky = [0, 0, 11];
  for (const tool of ["Paint", "Sphere", "Wall"]) {
    await press(page, tool);
    await click(page, sky);
    await page.getByText("beyond the grid's horizon").waitFor();
  }
  assert.deepEqual([await placesOf(page), await obstaclesOf(page)], [[], []]);

  // A stroke that strays into the sky leaves the wall where it last was.
  await look(page, { pitch: 0.17 });
  await drag(page, [0, -5, 0], [0, 0, 14], 1);
  const [wall] = await obstaclesOf(page);
  assertNear(wall.to, wall.from, 5);
});

test("the view can be orbited, panned and zoomed while a tool is in hand", async (t) => {
  const page = await openScene(t, SPACE, "Tools");
  const dragWith = async (key) => {
    await page.keyboard.down(key);
    await drag(page, [0, 0, 0], [5, 0, 0]);
    await page.keyboard.up(key);
    return cameraOf(page);
  };
  await press(page, "Box");
  const start = await cameraOf(page);
  const orbited = await dragWith("Alt");
  assert.ok(orbited.yaw < start.yaw);
  assert.deepEqual(orbited.at, start.at);
  const panned = await dragWith("Shift");
  assert.equal(panned.yaw, orbited.yaw);
  assert.notDeepEqual(panned.at, start.at);
  await page.mouse.wheel(0, -200);
  await until(page, (_, { camera }) => camera.zoom > 1);

  await press(page, "Orbit");
  await page.keyboard.press("ArrowRight");
  assert.ok((await cameraOf(page)).yaw > panned.yaw);
  assert.deepEqual(await obstaclesOf(page), []);
});

test("keys aim a tool, and move an obstacle as the view sees it", async (t) => {
  const page = await openScene(t, SPACE, "Tools");
  // From here, +y is to the right and −x is away.
  await look(page, { yaw: Math.PI / 2, pitch: 0.6 });
  await press(page, "Sphere");
  await page.locator("[part=canvas]").press("ArrowRight");
  await page.keyboard.press("Enter");
  const step = await inWorld(page, (_, { camera }) => 20 / camera.scale);
  assertNear((await obstaclesOf(page))[0].at, [0, step, 0], 0.01);
  await enter(page, "At", "1, 2, 3");
  await page.locator("[part=canvas]").press("Shift+ArrowUp");
  assertNear((await obstaclesOf(page))[0].at, [1 - step, 2, 3], 0.01);
});

test("on a phone one finger draws or orbits, and two zoom", async (t) => {
  const page = await openScene(t, SPACE, "Tools", PHONE);
  const session = await page.context().newCDPSession(page);
  const [left, top] = await screenOf(page, [0, 0, 0]);
  const swipe = async (...moments) => {
    for (const [index, offsets] of moments.entries()) {
      const touchPoints = offsets.map((offset, id) => ({ x: left + offset, y: top, id }));
      await session.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await press(page, "Sphere");
  const start = await cameraOf(page);
  await swipe([0], [20], [40], [60]);
  const [sphere] = await obstaclesOf(page);
  assertNear([...sphere.at, sphere.radius], [0, 0, 0, await inWorld(page, (_, { camera }) => 60 / camera.scale)], 0.4);
  assert.deepEqual(await cameraOf(page), start);

  await swipe([-20, 20], [-40, 40], [-60, 60]);
  assert.ok((await cameraOf(page)).zoom > 1.5);
  await press(page, "Orbit");
  await swipe([0], [30], [60], [90]);
  assert.ok((await cameraOf(page)).yaw < start.yaw);
  assert.deepEqual(await obstaclesOf(page), [sphere]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("Inspect gives three numbers, points its arrows as the stage does, and follows in height", async (t) => {
  const steering = { rules: [{ type: "formula", label: "lift", move: "[3, 0, 4]" }] };
  const spawn = [{ prefab: "dot", at: [1, 2, 3], heading: 0.5, pitch: 0.25 }];
  const page = await openScene(t, { ...SPACE, prefabs: { dot: { ...DOT, steering } }, spawn }, "Inspect");
  await click(page, [1, 2, 3]);
  const panel = page.locator("aside");
  await panel.getByText("x 1.00, y 2.00, z 3.00").waitFor();
  assert.match(await panel.innerText(), /Heading\s+0\.50 radians\s+Pitch\s+0\.25 radians/);
  for (const name of ["lift", "All together"]) {
    assert.match(await panel.getByRole("row", { name }).innerText(), /5\.00\s+x 3\.00, y 0\.00, z 4\.00/);
  }

  await page.getByRole("checkbox", { name: "Follow" }).check();
  const arrow = panel.getByRole("row", { name: "lift" }).getByRole("img");
  await look(page, LEVEL);
  assert.equal(await arrow.getAttribute("aria-label"), "toward 53 degrees");
  await look(page, { yaw: Math.PI });
  assert.equal(await arrow.getAttribute("aria-label"), "toward 127 degrees");
  await inWorld(page, (world) => world.step(60));
  await frames(page);
  const [place] = await placesOf(page);
  assert.ok(place[2] > 4);
  assertNear((await cameraOf(page)).at, place, 1e-4);
});

test("settings that need a z are offered in three dimensions, and only there", async (t) => {
  const rules = [{ type: "stayInRadius" }, { type: "flowField" }];
  const update = [{ when: "false", spawn: { prefab: "dot" } }];
  const scene = {
    prefabs: { dot: { ...DOT, steering: { rules }, update } },
    spawn: [{ prefab: "dot" }],
    obstacles: [{ shape: "circle", at: [5, 5], radius: 1 }],
  };
  const page = await openScene(t, scene, "Help");
  const offered = async () => {
    const texts = [];
    for (const name of ["Help", "Tools", "Rules"]) {
      await openPanel(page, name);
      if (name === "Tools") await choose(page, "Chosen", { index: 1 });
      texts.push(await page.locator("aside").textContent());
    }
    await fieldOf(page, "When").fill("cro");
    texts.push(...(await page.getByRole("option", { name: "cross" }).allInnerTexts()));
    await fieldOf(page, "When").fill("false");
    return words.filter((word) => texts.join().includes(word));
  };
  const words = ["Alt+drag", "Sphere", "Orbit", "Bottom", "Top", "Layers", "Spawn pitch", "cross("];
  assert.deepEqual(await offered(), []);
  await enter(page, "Center", "1, 2, 3");
  assert.match(await page.getByRole("alert").innerText(), /Center is unchanged.*"dimensions": 3/);

  await press(page, "3D");
  assert.deepEqual(await offered(), words);
  await enter(page, "Center", "1, 2, 3");
  await page.getByRole("group", { name: "Stay in radius" }).getByLabel("Radius", { exact: true }).fill("9");
  await page.keyboard.press("Enter");
  await press(page, "Move stayInRadius down");
  const rule = await inWorld(page, (world) => world.get("/prefabs/dot/steering/rules/1"));
  assert.deepEqual([rule.center, rule.radius], [[1, 2, 3], 9]);
});

test("the 3D button lifts a scene and lays it flat, and Undo, Reset and a reload keep up", async (t) => {
  const scene = { view: { min: [-9, -9], max: [9, 9] }, prefabs: { dot: DOT }, spawn: [{ prefab: "dot", at: [4, 4] }] };
  const page = await openScene(t, scene, "Tools");
  const flatHash = await hashOf(page);
  const flatInk = await pixelsOf(page, [255, 0, 0]);
  await press(page, "3D");
  assert.match(await page.locator("#hint").textContent(), /Drag to orbit/);
  await pressToSwap(page, "Undo");
  assert.equal(await hashOf(page), flatHash);
  await pressToSwap(page, "Redo");
  await page.reload();
  await until(page, (world) => world.count === 1);
  await pressToSwap(page, "Reset");
  assert.equal(await dimensionsOf(page), 3);

  await openPanel(page, "Tools");
  await press(page, "Sphere");
  await press(page, "Use it in the middle of the view");
  const hash = await hashOf(page);
  await press(page, "3D");
  await statusLine(page).getByText("needs three dimensions for /obstacles/0").waitFor();
  assert.equal(await hashOf(page), hash);

  await press(page, "Delete it");
  await press(page, "3D");
  await frames(page, 5);
  assert.equal(await page.getByRole("button", { name: "Select" }).getAttribute("aria-pressed"), "true");
  assertNear([await pixelsOf(page, [255, 0, 0])], [flatInk], 0.02 * flatInk);
  await pressToSwap(page, "Reset");
  assert.equal(await dimensionsOf(page), 2);
});

test("Reset goes back to three dimensions if what was opened needs them", async (t) => {
  const scene = { dimensions: 3, obstacles: [{ shape: "sphere", at: [0, 0], radius: 1 }] };
  const page = await openScene(t, scene, "Tools");
  await choose(page, "Chosen", { index: 1 });
  await press(page, "Delete it");
  await press(page, "3D");
  assert.equal(await dimensionsOf(page), 2);
  await pressToSwap(page, "Reset");
  assert.deepEqual([await dimensionsOf(page), (await obstaclesOf(page)).length], [3, 1]);
});

test("a lifted field of bugs fills the view", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`, PAUSED);
  await until(page, (world) => world.count > 0);
  await press(page, "3D");
  await frames(page);
  const [left] = await screenOf(page, [0, 0]);
  const [right] = await screenOf(page, [1, 1]);
  assert.ok(right - left > 400, `it is ${right - left} pixels wide`);
});

test("Code restarts with other dimensions, and leaves the world alone if they are refused", async (t) => {
  const page = await openScene(t, { title: "Dots", prefabs: { dot: DOT }, spawn: [{ prefab: "dot" }] }, "Code");
  const editor = await editorOf(page, "Scene");
  const applyWith = async (changes) => {
    await typeInto(editor, JSON.stringify({ ...JSON.parse(await textOf(editor)), ...changes }));
    return apply(page);
  };
  const sphere = { shape: "sphere", at: [0, 0, 5], radius: 1 };
  assert.match(await applyWith({ dimensions: 3, obstacles: [sphere] }), /Restarted, because “dimensions” changed/);
  const hash = await hashOf(page);
  assert.match(await applyWith({ dimensions: undefined }), /"dimensions": 3/);
  assert.equal(await hashOf(page), hash);
  assert.match(await applyWith({ obstacles: [] }), /Restarted/);
  assert.equal(await dimensionsOf(page), 2);
});

test("links, snippets, trajectories and Rewind keep heights", async (t) => {
  const spawn = [{ prefab: "dot", at: [1, 2, 3], heading: 0.5, pitch: 0.25, speed: 2 }];
  const page = await openScene(t, { ...SPACE, spawn }, "Tools");
  await press(page, "Sphere");
  await fieldOf(page, "Height").fill("-6");
  await drag(page, [0, 0, -6], [2, 0, -6]);
  await openPanel(page, "Share");
  const [header, firstRow] = String(await saved(page, "Trajectories as CSV"))
    .trim()
    .split(/\r?\n/);
  assert.equal(header, "tick,time,id,prefab,groups,x,y,z,heading,pitch,speed,group");
  assertNear(firstRow.split(",").slice(5, 11).map(Number), [1, 2, 3, 0.5, 0.25, 2], 1e-5);

  const startHash = await hashOf(page);
  await inWorld(page, (world) => world.step(30));
  await press(page, "Copy link");
  const replayed = await replay(await fromLink(await page.getByRole("textbox", { name: "Link" }).inputValue()));
  assert.equal(replayed.hash(), await hashOf(page));
  replayed.free();

  await page.getByRole("checkbox", { name: "Start each agent where it is now" }).check();
  await press(page, "Embed this");
  const embedded = await createWorld(sceneOfSnippet(await page.getByRole("textbox", { name: "Snippet" }).inputValue()));
  assertNear([embedded.agents().z[0], embedded.obstacles()[0].at[2]], [(await placesOf(page))[0][2], -6], 0.01);
  embedded.free();

  await look(page, { yaw: 2 });
  await swapWorld(page, () => page.getByRole("slider", { name: "Rewind" }).press("Home"));
  assert.equal(await hashOf(page), startHash);
  assert.equal((await cameraOf(page)).yaw, 2);
});

test("plots and sweeps have the z of a measure that is a vector", async (t) => {
  const scene = {
    ...SPACE,
    params: { lift: 4 },
    measures: { place: "[1, 2, lift]" },
    sliders: [{ label: "Lift", pointer: "/params/lift", min: 0, max: 8 }],
  };
  const page = await openScene(t, scene, "Plots");
  await choose(page, "Metric", "place.z");
  assert.match(String(await saved(page, "Metrics as CSV")), /place\.x,place\.y,place\.z\r?\n.*,1,2,4\r?\n/);

  await openPanel(page, "Sweep");
  await press(page, "Sweep this scene");
  await page.getByRole("button", { name: "Sweep as CSV" }).waitFor();
  await page.getByRole("progressbar", { name: "Sweep" }).waitFor({ state: "detached" });
  await choose(page, "Metric", "place.z");
  const [header, ...rows] = String(await saved(page, "Sweep as CSV"))
    .trim()
    .split(/\r?\n/);
  const column = header.split(",").indexOf("place.z");
  assert.deepEqual(
    rows.map((row) => Number(row.split(",")[column])),
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
});
