import assert from "node:assert/strict";
import { test } from "node:test";
import { scenes } from "flockwork";
import { read } from "../support.js";
import { assertBirdsMove, frames, inWorld, pixelsOf, screenOf, serve, until, visit } from "./harness.js";
import { drag, drop, hashOf, openPanel, press, saved } from "./playground.js";

const files = {};
const site = await serve(undefined, files);

test("the page opens on three flocks, with transport, a legend, spawn buttons, pan, zoom and the seed", async (t) => {
  const page = await visit(t, site, { colorScheme: "dark" });
  await assertBirdsMove(page);
  for (const colour of [
    [0, 255, 238],
    [4, 255, 66],
    [245, 207, 58],
  ])
    assert.ok((await pixelsOf(page, colour)) > 500, String(colour));
  await press(page, "Pause");
  const [tick, seed] = await inWorld(page, (world) => [world.tick, world.seed]);
  await press(page, "Step");
  await press(page, "+20 blue");
  assert.match(
    await page.getByRole("list", { name: "Legend" }).innerText(),
    /orange\s+100\s+avoids obstacles\s+blue\s+120\s+green\s+100\s*$/,
  );
  assert.deepEqual(
    [await inWorld(page, (world) => world.tick), await page.locator("[part=seed]").innerText()],
    [tick + 1, `seed ${seed}`],
  );
  await drag(page, [0, 0], [5, 0]);
  await page.mouse.wheel(0, -200);
  await until(page, (_, { camera }) => camera.zoom > 1.2 && camera.x < -2);
  await press(page, "Reset");
  assert.deepEqual(await inWorld(page, (world, { camera }) => [world.tick, world.count, world.seed, camera.zoom]), [
    0,
    300,
    seed,
    1,
  ]);
});

test("the gallery opens every scene, the address names it, and Back works", async (t) => {
  const page = await visit(t, site);
  await openPanel(page, "Scenes");
  for (const name of scenes) {
    await page.locator(`a[href="#scene=${name}"]`).click();
    await until(page, (world, element, wanted) => element.scene === wanted && world.tick > 2, name);
  }
  await page.goBack();
  await page.reload();
  await until(page, (_, element, wanted) => element.scene === wanted, scenes.at(-2));
});

test("flock-steps goes forward and back through its stages", async (t) => {
  const page = await visit(t, `${site}#scene=flock-steps`);
  await press(page, "6 An obstacle");
  await until(page, (world) => world.count === 180 && world.obstacles().length === 1);
  await press(page, "2 Steered cohesion");
  await until(
    page,
    (world) => world.count === 100 && world.obstacles().length === 0 && /smooth/.test(world.get("/caption")),
  );
});

test("the deer's buttons, the console and a click all work", async (t) => {
  const page = await visit(t, `${site}#scene=deer&seed=1`);
  await press(page, "1 Group");
  assert.match(await page.locator("[part=caption]").innerText(), /loadTestData/);
  const deer = (id) =>
    inWorld(
      page,
      (world, _, it) => (({ skin, hive, mind }) => [skin, hive, mind?.name ?? null])(world.inspect(it)),
      id,
    );
  await press(page, "Load test data");
  for (const [button, id, expected] of [
    ["1 Group", 11, ["magenta", null, "critter"]],
    ["2 Hive", 11, ["yellow", "cyan", "critter"]],
    ["3 Unison", 11, ["yellow", "magenta", "critter"]],
    ["4 Memory", 11, ["yellow", null, null]],
    ["5 Flock", 16, ["cyan", null, "flock"]],
  ]) {
    await press(page, button);
    assert.deepEqual(await deer(id), expected);
  }
  await page.getByRole("row", { name: /^magenta 10 10 · critter in unison$/ }).waitFor();
  await press(page, "Pause");
  await page.mouse.click(
    ...(await screenOf(page, await inWorld(page, (world) => [world.inspect(1).x, world.inspect(1).y]))),
  );
  assert.deepEqual(await inWorld(page, (world) => [world.inspect(1).health, world.player !== null]), [40, true]);
  const line = page.getByRole("textbox", { name: "Command" });
  await line.click();
  for (const key of [..."spa", "Tab", ..."ste", "Tab", "2", "Enter", "ArrowUp", "Enter", ..."help", "Enter"])
    await page.keyboard.press(key);
  assert.match(await page.getByRole("log").innerText(), /(Spawned 2 steelDeer[\s\S]*){2}groupTestFive/);
  for (const name of ["+yellow", "+cyan", "+magenta", "+black", "+steel", "+green", "+wild", "Nuke"])
    await press(page, name);
  assert.equal(await inWorld(page, (world) => world.count), 2);
});

test("job 1: make the blue flock avoid obstacles, draw a wall, and see it turn", async (t) => {
  const page = await visit(t, `${site}#seed=1`);
  await press(page, "Pause");
  await openPanel(page, "Rules");
  await page.getByRole("combobox", { name: "Flock" }).selectOption("blueBird");
  await press(page, "Add rule");
  await press(page, "Move avoidObstacles up");
  assert.match(await page.getByRole("list", { name: "Legend" }).innerText(), /blue\s+100\s+avoids obstacles/);
  await openPanel(page, "Tools");
  await press(page, "Wall");
  await drag(page, [-12, -13], [-12, 13]);
  const seen = await inWorld(page, (world) => {
    world.remove(world.agents().id);
    const [blue, green] = ["blueBird", "greenBird"].map(
      (prefab) => world.spawn(prefab, { at: [-16, 0], heading: 0 })[0],
    );
    world.step(120);
    return [
      world.get("/prefabs/blueBird/steering/rules/3/type"),
      world.inspect(blue).x < -12,
      world.inspect(green).x > -12,
    ];
  });
  assert.deepEqual(seen, ["avoidObstacles", true, true]);
});

test("tools paint, erase, move, resize and delete", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`);
  await openPanel(page, "Tools");
  await press(page, "Paint");
  await page.getByRole("combobox", { name: "Prefab" }).selectOption("greenDeer");
  await drag(page, [-5, 0], [5, 0]);
  assert.equal(await inWorld(page, (world) => world.count), 7);
  await press(page, "Erase");
  await drag(page, [-5, 0], [5, 0]);
  await press(page, "Select");
  await drag(page, [-11.5, 6], [0, 0]);
  await drag(page, [1.3, 0], [3, 0]);
  const [count, { at, radius }] = await inWorld(page, (world) => [world.count, world.obstacles()[0]]);
  assert.ok(count === 0 && Math.hypot(...at, radius - 3) < 0.1, `${count} ${at} ${radius}`);
  await press(page, "Delete it");
  assert.equal(await inWorld(page, (world) => world.obstacles().length), 1);
});

test("job 2: set cohesion to 0 and see the plot change", async (t) => {
  const page = await visit(t, `${site}#seed=1`, { reducedMotion: "reduce" });
  await openPanel(page, "Plots");
  await page.getByRole("combobox", { name: "Metric" }).selectOption("nearestDistance");
  const plotted = async () => {
    await inWorld(page, (world) => world.step(900));
    await frames(page, 5);
    await page.getByRole("region", { name: "Metric over time" }).locator(".u-over").hover();
    await page.mouse.move(0, 0);
    return Number(
      await page
        .getByRole("region", { name: "Metric over time" })
        .locator("li", { hasText: /^\s*blue/ })
        .locator("b")
        .innerText(),
    );
  };
  const before = await plotted();
  await page.getByRole("slider", { name: "Cohesion" }).fill("0");
  const after = await plotted();
  // With nothing to press them together, blue birds spread toward their avoidance radius of 1.55.
  assert.ok(after > 1.2 * before && after < 1.55, `${before} then ${after}`);
  await page.getByLabel("Trails").check();
  await inWorld(page, (world) => [world.tag([1], "=cmd|x"), world.step(10)]);
  await frames(page);
  assert.match(String(await saved(page, "Metrics as CSV")), /^1810,[\d.]+,'=cmd\|x,.*,1\r$/m);
});

test("job 3: pause a deer in its sleep, give it another tree, restore it, and see the same node and timer", async (t) => {
  const page = await visit(t, `${site}#scene=deer&seed=1`, { reducedMotion: "reduce" });
  await inWorld(page, (world) => world.step(107));
  await press(page, "Step");
  await openPanel(page, "Inspect");
  await page.mouse.click(
    ...(await screenOf(page, await inWorld(page, (world) => [world.inspect(16).x, world.inspect(16).y]))),
  );
  const lit = (name = "Mind") =>
    page.getByRole("region", { name, exact: true }).locator('li[aria-current="true"]').last().innerText();
  const asleep = await lit();
  assert.match(asleep, /sleep 1\.20 s/);
  const type = async (line) => {
    await openPanel(page, "Console");
    await page.getByRole("textbox", { name: "Command" }).fill(line);
    await page.keyboard.press("Enter");
    await openPanel(page, "Inspect");
  };
  await type("assign black run");
  await inWorld(page, (world) => world.step(100));
  await frames(page);
  assert.equal(await lit("Remembered mind"), asleep);
  await type("restore black");
  assert.deepEqual([await lit(), await inWorld(page, (world) => world.inspect(16).health)], [asleep, 50]);
});

test("job 4: write a brain with a typo, read the error, mend it, and watch the bugs obey", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`);
  await openPanel(page, "Code");
  await press(page, "Brain");
  const editor = page.getByRole("textbox", { name: "Brain source" });
  await editor.fill("(me) => {\n  retrun { accel: 0, turn: 2 };\n}");
  await press(page, "Apply");
  assert.match(await page.locator("aside").getByRole("alert").innerText(), /SyntaxError.*line 2/);
  assert.match(await page.locator(".cm-line:has(.cm-lintRange-error)").innerText(), /retrun/);
  await page.reload();
  await openPanel(page, "Code");
  await editor.fill((await editor.innerText()).replace("retrun", "return"));
  await press(page, "Apply");
  await until(page, (world) => [...world.agents().id].every((id) => world.inspect(id).mind.turn === 2));
});

test("the scene editor applies a change of weight without a restart, and keeps the world on an error", async (t) => {
  const page = await visit(t, site);
  await press(page, "Step");
  await openPanel(page, "Code");
  const [scene, hash] = await inWorld(page, (world) => [world.scene(), world.hash()]);
  scene.prefabs.blueBird.steering.drive = 3;
  for (const [text, role, words] of [
    [JSON.stringify({ ...scene, dt: -1 }), "alert", /\/dt, line 1/],
    [JSON.stringify(scene), "status", /without a restart/],
  ]) {
    await page.getByRole("textbox", { name: "Scene source" }).fill(text);
    await press(page, "Apply");
    await page.locator("aside").getByRole(role).filter({ hasText: words }).waitFor();
  }
  assert.deepEqual(await inWorld(page, (world) => [world.hash(), world.get("/prefabs/blueBird/steering/drive")]), [
    hash,
    3,
  ]);
});

test("job 5: the embed snippet gives the same scene in a blank page", async (t) => {
  const page = await visit(t, site);
  await page.getByRole("slider", { name: "Alignment" }).fill("3");
  await inWorld(page, (world) => world.set("/caption", "</script><!-- é"));
  await openPanel(page, "Share");
  await press(page, "Embed this");
  files["blank.html"] = {
    body: `<!doctype html>${await page.getByRole("textbox", { name: "Snippet" }).inputValue()}`,
    headers: { "content-type": "text/html; charset=utf-8" },
  };
  const blank = await visit(t, `${site}blank.html`);
  assert.deepEqual(await inWorld(blank, (world) => world.scene()), await inWorld(page, (world) => world.scene()));
  await assertBirdsMove(blank);
});

test("a link gives the same hash in a fresh page and in embed.html, and a damaged one leaves the world alone", async (t) => {
  const page = await visit(t, `${site}#scene=deer`);
  for (const name of ["Load test data", "3 Unison"]) await press(page, name);
  await page.mouse.move(400, 300, { steps: 10 });
  await openPanel(page, "Share");
  await press(page, "Pause");
  await press(page, "Copy link");
  const [link, hash] = [await page.getByRole("textbox", { name: "Link" }).inputValue(), await hashOf(page)];
  for (const url of [link, link.replace("#", "embed.html?controls#")]) {
    await until(await visit(t, url, { reducedMotion: "reduce" }), (world, _, wanted) => world.hash() === wanted, hash);
  }
  await page.goto(link.slice(0, -30));
  await page.getByText("cut short or damaged").waitFor();
  assert.equal(await hashOf(page), hash);
  await inWorld(page, (world) => world.set("/title", [...crypto.getRandomValues(new Uint32Array(10_000))].join()));
  await press(page, "Copy link");
  assert.equal(JSON.parse(await saved(page, "Save it as a file")).hash, hash);
});

test("the timeline rewinds to any tick, scrubs forward again, and carries on", async (t) => {
  const page = await visit(t, site, { reducedMotion: "reduce" });
  const hashes = [await hashOf(page)];
  for (let leg = 0; leg < 4; leg++) {
    hashes.push(await inWorld(page, (world) => [world.spawn("bird"), world.step(150), world.hash()][2]));
    await frames(page);
  }
  for (const tick of [600, 77, 600, 450]) {
    await page.getByRole("slider", { name: "Rewind" }).fill(String(tick));
    await until(page, (world, _, wanted) => world.tick === wanted, tick);
    if (tick === 600) assert.equal(await hashOf(page), hashes[4]);
  }
  await press(page, "Play");
  await until(page, (world) => world.tick > 460 && world.count === 304);
});

test("saved files open again by dropping, and exports are real files", async (t) => {
  const page = await visit(t, `${site}#scene=swarm`);
  await press(page, "Step");
  await openPanel(page, "Share");
  const [hash, run, snapshot] = [await hashOf(page), await saved(page, "Run"), await saved(page, "Snapshot")];
  for (const named of [{ "a.json": String(run) }, { "b.flock": [...snapshot] }]) {
    await drop(page, { "elk.prefab": "{ parent: deer }", "scene.json": "{ spawn: [{ prefab: deer }] }" });
    await until(page, (world) => world.count === 1 && world.names().prefabs.includes("elk"));
    await drop(page, named);
    await until(page, (world, _, wanted) => world.hash() === wanted, hash);
  }
  assert.equal(JSON.parse(await saved(page, "Scene")).dt, 0.01);
  assert.equal((await saved(page, "PNG")).subarray(1, 4).toString(), "PNG");
  assert.equal(
    String(await saved(page, "Trajectories as CSV"))
      .trim()
      .split("\n").length,
    1 + 61 * 10,
  );
  assert.equal((await saved(page, "WebM clip")).readUInt32BE(), 0x1a45dfa3);
  await drop(page, { "long.json": JSON.stringify({ ...JSON.parse(run), tick: 9e6 }) });
  await page.getByRole("progressbar").waitFor();
  await press(page, "Cancel");
  assert.ok(await inWorld(page, (world) => world.tick < 1e5));
});

test("text from a scene is shown as text in every panel", async (t) => {
  const page = await visit(t, site);
  const evil = "<img src=x onerror=alert(1)>";
  const scene = {
    title: evil,
    caption: evil,
    legend: [{ group: evil, note: evil }],
    buttons: [{ label: evil, command: evil }],
    assets: { "t.behavior": JSON.stringify({ log: { message: evil } }) },
    prefabs: { [evil]: { parent: "bird", groups: [evil] }, talker: { behavior: "t" } },
    spawn: [{ prefab: evil }, { prefab: "talker" }],
  };
  await inWorld(page, () => {});
  await drop(page, { [`${evil}.json`]: JSON.stringify(scene) });
  await press(page, evil);
  await inWorld(page, (_, element) => Object.assign(element, { selected: 1 }) && 0);
  for (const name of ["Inspect", "Rules", "Console", "Plots"]) {
    await openPanel(page, name);
    await page.locator("aside", { hasText: evil }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("one click draws the Vicsek curve in a worker, and a sweep can be cancelled", async (t) => {
  const page = await visit(t, site, { reducedMotion: "reduce" });
  await openPanel(page, "Sweep");
  await press(page, "Sweep this scene");
  await press(page, "Cancel");
  await press(page, "Draw the Vicsek curve");
  await page.getByRole("progressbar", { name: "Sweep" }).waitFor({ state: "detached", timeout: 120_000 });
  const rows = String(await saved(page, "Sweep as CSV"))
    .trim()
    .split("\n")
    .map((line) => line.split(",").map(Number));
  assert.ok(rows.length === 14 && rows[4][0] === 1.5 && Math.abs(rows[4][1] - 0.86) < 0.04, String(rows[4]));
});

for (const [width, colorScheme] of [
  [390, "light"],
  [1600, "dark"],
]) {
  test(`axe finds no serious fault, and nothing overflows, at ${width} px in ${colorScheme}`, async (t) => {
    const page = await visit(t, `${site}#scene=menagerie`, {
      viewport: { width, height: 844 },
      colorScheme,
      reducedMotion: "reduce",
    });
    await inWorld(page, (world, element) => [world.step(30), Object.assign(element, { selected: 211 })].length);
    await page.evaluate(read("node_modules/axe-core/axe.min.js"));
    for (const name of await page.getByRole("navigation").getByRole("button").allInnerTexts()) {
      await page.getByRole("navigation").getByRole("button", { name }).focus();
      if (!(await page.locator("aside h2", { hasText: name }).count())) await page.keyboard.press("Enter");
      await page.locator("aside h2", { hasText: name }).waitFor();
      const { violations } = await page.evaluate(() => axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html}`),
        [],
      );
      assert.ok(
        await page.evaluate(() =>
          [document.documentElement, document.querySelector("aside")].every((it) => it.scrollWidth <= it.clientWidth),
        ),
        name,
      );
    }
  });
}

test("every figure of the published docs loads", async (t) => {
  for (const name of ["steering", "groups", "own-ai", "validation"]) {
    const page = await visit(t, `${site}docs/${name}.html`);
    const counts = await page.evaluate(() =>
      Promise.all([...document.querySelectorAll("flock-work")].map(async (it) => (await it.ready).count)),
    );
    assert.ok(counts.length > 0 && counts.every((count) => count > 0), name);
  }
});
