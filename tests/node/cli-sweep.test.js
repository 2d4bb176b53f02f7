// The command `sweep`: its rows, its shards, and going on with a file.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseScene, sweep } from "flockwork";
import { flockwork, folder, load, rowsOf, save, start, untilLines } from "./cli-support.js";

const scene = await parseScene("epidemic");
save("epidemic.json", scene);
// The first runs are much slower than the last, so that two jobs finish them out of order.
const SWEEP = "sweep epidemic.json --vary /spawn/0/count=600,5 --vary /params/pace=1,2 --seeds 3:3,8:8 --ticks 30";
const whole = (await flockwork(`${SWEEP} --jobs 1`)).stdout;
const [header, ...lines] = whole.split(/(?<=\n)/);

test("the rows are the runs of the function sweep, with the same bytes for any number of jobs", async () => {
  const grid = { "/spawn/0/count": [600, 5], "/params/pace": [1, 2] };
  const rows = await sweep(scene, { grid, seeds: [3, 8], ticks: 30 });
  const runs = rows.flatMap(({ settings, runs }) => runs.map((run) => ({ ...settings, ...run })));
  const asText = (run) => Object.fromEntries(Object.entries(run).map(([key, value]) => [key, String(value)]));
  assert.deepEqual(
    rowsOf(whole).map(({ sweep: _, ...cells }) => cells),
    runs.map(asText),
  );
  assert.match(header, /^\/spawn\/0\/count,\/params\/pace,seed,polarization,.*,immune,hash,sweep\n$/);
  assert.deepEqual(await flockwork(`${SWEEP} --jobs 5`), { status: 0, stdout: whole, stderr: "" });
});

test("shards take the runs in turn, and one with no runs has the header alone", async () => {
  assert.equal((await flockwork(`${SWEEP} --shard 2/3`)).stdout, header + lines[1] + lines[4] + lines[7]);
  assert.equal((await flockwork(`${SWEEP} --shard 9/9`)).stdout, header);
});

test("a file that was cut anywhere is finished, and its whole rows are not run again", async () => {
  const rowStart = header.length + lines[0].length;
  for (const length of [0, 5, header.length + 30, rowStart, rowStart + 3, whole.length - 1]) {
    save("cut.csv", whole.slice(0, length));
    assert.equal((await flockwork(`${SWEEP} --out cut.csv`)).status, 0);
    assert.equal(load("cut.csv"), whole, `cut at ${length}`);
  }
  // A run that was done again would mend this mark.
  const marked = lines[0].replace(/,0\.\d+,/, ",0.5,");
  save("cut.csv", `${header}${marked}${lines[1].slice(0, 4)}\0\0\0`);
  assert.match((await flockwork(`${SWEEP} --out cut.csv`)).stderr, /has 1 of the 8 runs/);
  assert.equal(load("cut.csv"), header + marked + lines.slice(1).join(""));
});

test("a file of another sweep is refused and left as it is, however little differs", async () => {
  save("other.json", { ...scene, measures: { ...scene.measures, sick: "count('sick') + 0" } });
  const others = [
    [SWEEP.replace("epidemic.json", "other.json"), whole],
    [SWEEP.replace("--ticks 30", "--ticks 31"), whole],
    [`${SWEEP} --warmup 11`, header + lines[0]],
    [`${SWEEP} --every 5`, header + lines[0].trim()],
    [`${SWEEP} --shard 2/2`, header + lines[0]],
    [`${SWEEP} --shard 1/8`, whole],
    [SWEEP, "My notes"],
    [SWEEP, `${whole}My notes`],
    [SWEEP, `${header}${lines[0]}My notes`],
    [SWEEP, `${header}${lines[0]}\0My notes\0`],
  ];
  for (const [line, contents] of others) {
    save("theirs.csv", contents);
    const { status, stderr } = await flockwork(`${line} --out theirs.csv`);
    assert.equal(status, 1, line);
    assert.match(stderr, /^theirs.csv: It is not a file of this sweep/);
    if (line.includes("--shard")) assert.match(stderr, /--shard/);
    assert.equal(load("theirs.csv"), contents);
  }
  // A tail that starts as the next row does is known to be foreign only once that run is done.
  const annotated = `${header}${lines[0]}${lines[1].slice(0, 20)} is odd`;
  save("theirs.csv", annotated);
  assert.match((await flockwork(`${SWEEP} --out theirs.csv`)).stderr, /left as it is. Its row 2 was edited/);
  assert.equal(load("theirs.csv"), annotated);
  // The layout and the name of the scene's file are no part of a sweep.
  save("same.json", JSON.stringify(scene));
  save("ours.csv", whole);
  assert.equal((await flockwork(`${SWEEP.replace("epidemic.json", "same.json")} --out ours.csv`)).status, 0);
  assert.equal(load("ours.csv"), whole);
});

test("settings of any kind stay in their cells and stay text, and such a file can be finished", async () => {
  save("odd.json", { define: { a: "1" }, measures: { seed: "a", hash: "2" } });
  const call = [
    "sweep odd.json --seeds 1 --ticks 1 --set /bounds/max=[9,9] --vary",
    '/define/a="-1 +\\n2","max(3, 4)"',
  ];
  const { stdout } = await flockwork(...call);
  const cells = rowsOf(stdout).map((row) => [row["/bounds/max"], row["/define/a"], row.seed, row["measures.seed"]]);
  assert.deepEqual(cells, [
    ["[9,9]", "'-1 +\n2", "1", "1"],
    ["[9,9]", "max(3, 4)", "1", "4"],
  ]);
  for (const length of [stdout.indexOf("+\n") + 2, stdout.length - 9]) {
    save("odd.csv", stdout.slice(0, length));
    await flockwork(...call, "--out", "odd.csv");
    assert.equal(load("odd.csv"), stdout);
  }
});

test("a bad value or group is refused before any row, and a wrong call exits with 2", async () => {
  for (const [options, expectedStatus, pattern] of [
    ["--vary /spawn/0/count=1,2,-3", 1, /^epidemic with \/spawn\/0\/count=-3: /],
    ["--group person", 1, /Nobody carries the label "person".* The labels are: "healthy", "sick", "immune"\./],
    ['--vary /measures/sick="1","[1,2]"', 1, /one table cannot hold both/],
    ["--ticks 10 --warmup 11", 2, /--warmup/],
    ["--set /dt=1 --vary /dt=1,2", 2, /both/],
    ["--vary /dt=1:1000 --seeds 2000", 2, /at most 1000000 runs/],
  ]) {
    const { status, stdout, stderr } = await flockwork(`sweep epidemic ${options}`);
    assert.deepEqual([status, stdout], [expectedStatus, ""], options);
    assert.match(stderr, pattern);
  }
});

test("a group that nobody carries fails a sweep each time, and one that is gone before any sample never does", async () => {
  const prefabs = { ghost: { parent: "bird", groups: ["ghosts"] } };
  save("empty.json", { prefabs, spawn: [{ prefab: "bird", count: 2 }] });
  const failing = "sweep empty.json --ticks 2 --seeds 2 --group ghosts --out empty.csv";
  const assertFails = async () => {
    const { status, stderr } = await flockwork(failing);
    assert.equal(status, 1);
    assert.match(stderr, /Nobody carries the label "ghosts" in any run/);
  };
  await assertFails();
  await assertFails();
  save("empty.csv", load("empty.csv").slice(0, -5));
  await assertFails();

  // The ghost leaves in the first tick.
  prefabs.ghost.update = [{ when: "true", die: true }];
  save("brief.json", { prefabs, spawn: [{ prefab: "ghost" }] });
  const passing = "sweep brief.json --ticks 5 --seeds 2 --group ghosts --out brief.csv";
  assert.deepEqual(await flockwork(passing), { status: 0, stdout: "", stderr: "" });
  assert.deepEqual(
    rowsOf(load("brief.csv")).map(({ count }) => count),
    ["0", "0"],
  );
  assert.equal((await flockwork(passing)).status, 0);

  // A row that counts anyone settles it, and no run is done again.
  const counting = "sweep epidemic --ticks 1 --seeds 1 --group healthy --out healthy.csv";
  await flockwork(counting);
  assert.equal((await flockwork(counting)).stderr, "healthy.csv has 1 of the 1 runs already.\n");
});

test("a grid over a scene with a table starts from the table, in the function and on the command line", async () => {
  const table = "x,y\n1,1\n2,1\n1,2\n";
  const placed = { spawn: [{ prefab: "bird", table: "start" }], measures: { east: "sum(agents, x)" } };
  save("placed.json", placed);
  save("start.csv", table);
  const grid = { "/prefabs/bird/steering/noise": [0, 2] };
  const withTable = { ...placed, assets: { "start.csv": table } };
  const [atStart] = await sweep(withTable, { grid, seeds: 1, ticks: 0 });
  assert.deepEqual([atStart.count, atStart.east], [3, 4]);

  const rows = await sweep(withTable, { grid, seeds: 1, ticks: 20 });
  const hashes = rows.map(({ runs }) => runs[0].hash);
  assert.notEqual(hashes[0], hashes[1]);
  const { stdout, stderr } = await flockwork(
    "sweep placed.json --asset start.csv --vary /prefabs/bird/steering/noise=0,2 --seeds 1 --ticks 20",
  );
  assert.deepEqual([stderr, ...rowsOf(stdout).map(({ hash }) => hash)], ["", ...hashes]);
});

test("sandboxed brains run on every thread, and an error that all runs have is told once", async () => {
  save("brain.json", {
    brains: { clumsy: "(me, agents, things, tools) => { if (tools.time > 0.05) throw 'Oops'; return { accel: 1 }; }" },
    prefabs: { pet: { parent: "bug", brain: "clumsy" } },
    spawn: [{ prefab: "pet" }],
  });
  const { status, stdout, stderr } = await flockwork("sweep brain.json --ticks 10 --jobs 2");
  assert.equal(status, 0);
  assert.deepEqual(
    rowsOf(stdout).map(({ meanSpeed }) => meanSpeed > 0),
    [true, true, true, true],
  );
  assert.match(stderr, /^brain.json, seed 1: error at tick \d: The brain "clumsy" failed.*Oops\n$/);
});

test("a sweep stops at a signal with whole rows, and when another program writes to its file", async () => {
  const endless = "sweep vicsek --seeds 100000 --ticks 100 --out long.csv";
  const first = start(endless);
  await untilLines("long.csv", 3);
  first.child.kill("SIGINT");
  const { signal, stderr } = await first.ended;
  const doneCount = rowsOf(load("long.csv")).length;
  assert.equal(signal, "SIGINT");
  assert.equal(stderr, `Stopped after ${doneCount} of 100000 runs. The same command goes on from there.\n`);

  const second = start(endless);
  await untilLines("long.csv", doneCount + 3);
  appendFileSync(join(folder, "long.csv"), "Someone else's row\n");
  const ended = await second.ended;
  assert.equal(ended.status, 1);
  assert.match(ended.stderr, /Another program has changed it/);
});
