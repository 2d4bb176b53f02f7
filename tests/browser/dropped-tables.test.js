// Dropping a CSV table of agents on the playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inWorld, serve, until, visit } from "./harness.js";
import { drop, openPanel, PAUSED, press, pressToSwap, statusLine, swapWorld } from "./playground.js";

const site = await serve();
const xsOf = (page) => inWorld(page, (world) => [...world.agents().x]);
const prefabsOf = (page) => inWorld(page, (world) => [...world.agents().id].map((id) => world.inspect(id).prefab));
const statusWith = (page, text) => statusLine(page).filter({ hasText: text }).waitFor();

test("a dropped table adds its rows, which Undo takes away and Reset and a link keep", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  await drop(page, { "deer.csv": "Survey\n\nX;Y;Note\n1,5;2;<b>\n-3;0,25;\n" });
  await statusWith(page, /Added 2 agents of the prefab deer.*not used: "Note"/s);
  assert.deepEqual(await xsOf(page), [1.5, -3]);

  await swapWorld(page, () => page.getByRole("button", { name: /^Undo/ }).click());
  assert.deepEqual(await xsOf(page), []);
  await swapWorld(page, () => page.getByRole("button", { name: /^Redo/ }).click());
  await pressToSwap(page, "Reset");
  assert.deepEqual(await xsOf(page), [1.5, -3]);

  await drop(page, { "bad.csv": "x,y\n1,2\n3,far\n", "mixed.tsv": "prefab\tx\ty\nbug\t5\t5\nbird\t6\t6\n" });
  await statusWith(page, 'bad.csv, row 3, column "y": "far" is not a number.');
  await drop(page, { "more.csv": "x,y\n7,7\n" });
  await statusWith(page, "more.csv");
  assert.deepEqual((await prefabsOf(page)).sort(), ["bird", "bug", "deer", "deer", "deer"]);

  await openPanel(page, "Share");
  await press(page, "Copy link");
  const linked = await visit(t, await page.getByRole("textbox", { name: "Link" }).inputValue(), PAUSED);
  await until(linked, (world) => world.count === 5);
  assert.deepEqual(await xsOf(linked), await xsOf(page));
});

test("a dropped table that the scene spawns takes the place of the old rows", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  const scene = { assets: { "start.csv": "x,y\n1,1" }, spawn: [{ prefab: "deer", table: "start.csv" }] };
  await swapWorld(page, () => drop(page, { "own.json": JSON.stringify(scene) }));
  await drop(page, { "start.csv": "x,y\n2,2\n4,4" });
  await statusWith(page, /started again from start.csv, with 2 agents in place of 1.*Undo leads back/);
  await pressToSwap(page, "Reset");
  assert.deepEqual(await xsOf(page), [2, 4]);
});

test("a scene opens with the files that are dropped with it, and without its table it asks for both", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  const scene = { "own.json": JSON.stringify({ spawn: [{ prefab: "elk", table: "data/start.csv" }] }) };
  const elk = { "elk.prefab": "{ parent: deer }" };
  await drop(page, { ...scene, ...elk });
  await statusWith(page, "Drop the scene and its table together.");
  await drop(page, { ...scene, "start.csv": "x,y\n1,1" });
  await statusWith(page, /no prefab "elk".*were not loaded/s);
  assert.deepEqual(await xsOf(page), []);

  await swapWorld(page, () => drop(page, { "start.csv": "x,y,age\n1,1,9", ...scene, ...elk }));
  await statusWith(page, /Opened own.json with start.csv.*not used: "age"/s);
  assert.deepEqual(await xsOf(page), [1]);
  await swapWorld(page, () => drop(page, { ...scene, ...elk, "start.csv": "x,y\n2,2", "bug.csv": "x,y\n4,4" }));
  await statusWith(page, "from bug.csv");
  await pressToSwap(page, "Reset");
  assert.deepEqual(await xsOf(page), [2, 4]);
  assert.deepEqual(await prefabsOf(page), ["elk", "bug"]);
});

test("the status line says that a table has come twice, and what to do with a spreadsheet", async (t) => {
  const page = await visit(t, `${site}#scene=meadow`, PAUSED);
  await drop(page, { "deer.csv": "x,y\n1,1" });
  await statusWith(page, "Added 1 agent");
  assert.doesNotMatch(await statusLine(page).innerText(), /earlier/);
  await drop(page, { "deer.csv": "x,y\n3,3" });
  await statusWith(page, /earlier deer.csv were not removed.*Undo/);
  await drop(page, { "deer.xlsx": "PK" });
  await statusWith(page, "Save it as CSV");
  assert.deepEqual(await xsOf(page), [1, 3]);
});
