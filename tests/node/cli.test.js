// The commands `run`, `check` and `replay`, and what all commands share.
import assert from "node:assert/strict";
import { once } from "node:events";
import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createWorld, parseScene } from "flockwork";
import { trajectories } from "flockwork/tables";
import { addSetting, addVariation, readSeeds, readShard } from "../../www/cli/values.js";
import { read } from "../support.js";
import { flockwork, folder, load, rowsOf, save, start, untilLines } from "./cli-support.js";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const FAILING_BRAIN = {
  brains: {
    clumsy:
      "(me, agents, things, tools) => { if (tools.time > 0.03) throw new Error('Oops\\u001b[2J'); return { turn: 1 }; }",
  },
  prefabs: { pet: { parent: "bug", brain: "clumsy" } },
  spawn: [{ prefab: "pet" }],
};

test("a range includes its end, with clean decimals, and a list may hold any value", () => {
  const valuesOf = (text) => addVariation(`/a=${text}`)["/a"];
  assert.deepEqual(valuesOf("0.1:1:0.1"), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]);
  assert.deepEqual(valuesOf("0:1:0.3"), [0, 0.3, 0.6, 0.9, 1]);
  assert.deepEqual(valuesOf(".3:-.3:-.3"), [0.3, 0, -0.3]);
  assert.deepEqual(valuesOf("1e-7:3e-7:1e-7, 2:4,7:7"), [1e-7, 2e-7, 3e-7, 2, 3, 4, 7]);
  assert.deepEqual(valuesOf("red, #ff0000,true,+1"), ["red", "#ff0000", true, 1]);
  assert.deepEqual(valuesOf('[1,2],{"a":1},"max(a,b)"'), [[1, 2], { a: 1 }, "max(a,b)"]);
  for (const text of ["", "1,,2", "1:0", "0:1:0", "0:0.1:1", "0:1:", "0:1:1:1", "0:1:1e-9", "1,1", "max(a,b)"]) {
    assert.throws(() => valuesOf(text), { code: "commander.invalidArgument" }, text);
  }
  assert.deepEqual(addSetting("/b=x == 1 ? 2 : 3", { "/a": 1 }), { "/a": 1, "/b": "x == 1 ? 2 : 3" });
  assert.deepEqual(["1", "3", "3,9", "0:2", "7:7"].map(readSeeds), [[1], [1, 2, 3], [3, 9], [0, 1, 2], [7]]);
  for (const text of ["0", "1.5", "1,-1", "2,2", "a"]) assert.throws(() => readSeeds(text), Error, text);
  for (const text of ["0/4", "5/4", "3"]) assert.throws(() => readShard(text), /counted from 1/);
});

test("help and the version exit with 0, a wrong call with 2, and bad input with 1", async () => {
  const cases = [
    ["--version", 0, new RegExp(`^${JSON.parse(read("package.json")).version}\n$`)],
    ["", 2, /Usage/],
    ["run vicsek --tics 3", 2, /Did you mean --ticks/],
    ["run vicsek --every 0", 2, /--every.*whole number from 1/],
    ["run vicsek --unwrap", 2, /needs --trajectories/],
    ["run vicsek --set pace=1", 2, /JSON Pointer/],
    ["run vicsec", 1, /^vicsec: There is no such file.*vicsek/],
    ["run epidemic --set /params/pase=1", 1, /^epidemic with \/params\/pase=1: .*"pace"/],
    ["run epidemic --group sik", 1, /"sik"/],
    ["run vicsek --seed 1 --out nowhere/a.csv", 1, /^nowhere\/a.csv: It cannot be written: no such/],
  ];
  for (const [line, expectedStatus, pattern] of cases) {
    const { status, stdout, stderr } = await flockwork(line);
    assert.equal(status, expectedStatus, line);
    assert.match(status === 0 ? stdout : stderr, pattern);
    assert.equal(status === 0 ? stderr : stdout, "", line);
  }
});

test("each command's help has examples, and the reference has each of its options", async () => {
  for (const command of ["run", "sweep", "check", "replay"]) {
    const { status, stdout } = await flockwork(`${command} --help`);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`Examples?:\n  flockwork ${command} `));
    for (const [, option] of stdout.matchAll(/^ {2}(--\w+)/gm)) {
      assert.ok(read("docs/command-line.md").includes(`\`${option}`), option);
    }
  }
});

test("run writes what the API gives for the scene edited by hand, and a recording that replays", async () => {
  const files = "--trajectories paths.csv --unwrap --recording run.json";
  const run = await flockwork(`run epidemic --seed 7 --ticks 50 --every 20 --set /params/contagion=3 ${files}`);
  assert.deepEqual([run.status, run.stderr], [0, ""]);
  const scene = await parseScene("epidemic");
  scene.params.contagion = 3;
  const world = await createWorld(scene, { seed: 7 });
  const expected = [0, 20, 40, 50].map((tick) => {
    world.step(tick - world.tick);
    const { polarization, rotation, meanSpeed, nearestDistance, clusters, count } = world.metrics();
    const metrics = [polarization, rotation, meanSpeed, nearestDistance, clusters, count];
    return `${[tick, tick / 20, ...metrics, ...Object.values(world.measures())]}\n`;
  });
  const header = "tick,time,polarization,rotation,meanSpeed,nearestDistance,clusters,count,healthy,sick,immune\n";
  assert.equal(run.stdout, header + expected.join(""));
  const pieces = trajectories(await createWorld(scene, { seed: 7 }), { ticks: 50, every: 20, unwrap: true });
  assert.equal(load("paths.csv"), [...pieces].join(""));
  assert.equal((await flockwork("replay run.json")).stdout, `The hash matches: ${world.hash()} at tick 50.\n`);
});

test("run tells the seed that it took, unless the scene has one, and names a clashing measure apart", async () => {
  const first = await flockwork("run vicsek --ticks 10");
  const [, seed] = first.stderr.match(/--seed (\d+)/);
  assert.equal((await flockwork(`run vicsek --ticks 10 --seed ${seed}`)).stdout, first.stdout);

  save("clash.json", utf16(JSON.stringify({ seed: 0, measures: { count: "7", tick: "8", middle: "[1, 2]" } })));
  const { stdout, stderr } = await flockwork("run clash.json --ticks 0");
  assert.match(stdout, /,count,measures.count,measures.tick,middle.x,middle.y\n.*,0,7,8,1,2\n$/);
  assert.equal(stderr, "");
});

test("a table is given as an asset, and one that is bad or that nothing names is reported", async () => {
  save("herd.json", { seed: 1, spawn: [{ prefab: "bird", table: "start.csv" }] });
  save("start.csv", utf16("X;Y\r\n1,5;2\r\n"));
  save("spare.csv", "x,y\n1,1\n2,2\n");
  const assets = "--asset ./start.csv --asset spare.csv";
  const { stdout, stderr } = await flockwork(`run herd.json --ticks 0 ${assets} --trajectories -`);
  assert.match(stdout, /^tick,time,id,.*\n0,0,1,bird,,1.5,2,.*\n$/);
  assert.match(stderr, /^spare.csv: warning: It places nobody.*\n$/);
  const swept = await flockwork(
    `sweep herd.json --ticks 1 --seeds 1 ${assets} --vary /spawn/0/table=start.csv,spare.csv`,
  );
  assert.deepEqual([swept.stderr, ...rowsOf(swept.stdout).map(({ count }) => count)], ["", "1", "2"]);

  assert.equal((await flockwork("run herd.json --asset start.csv --trajectories start.csv")).status, 2);
  save("start.csv", "x,y\n1,oops\n");
  assert.match((await flockwork("check herd.json --asset ./start.csv")).stderr, /^\.\/start.csv:.*row 2, column "y"/);
});

test("a table is found with or without its folder and extension, and a missing one asks for --asset", async () => {
  mkdirSync(join(folder, "data"));
  save("data/last.csv", "x,y\n1,1\n2,2\n");
  save("last.csv", "x,y\n1,1\n");
  const entries = (...tables) => ({ seed: 1, spawn: tables.map((table) => ({ prefab: "bird", table })) });
  for (const [tables, options, count] of [
    [["LAST"], "--asset data/last.csv", "2"],
    [["data/last.csv", "last"], "--asset ./data/last.csv", "4"],
    [["data/last.csv", "last.csv"], "--asset data/last.csv --asset last.csv", "3"],
    [["other"], "--asset data/last.csv --set /spawn/0/table=data/last.csv", "2"],
  ]) {
    save("named.json", entries(...tables));
    const { stdout, stderr } = await flockwork(`run named.json --ticks 0 ${options}`);
    assert.deepEqual([stderr, rowsOf(stdout)[0]?.count], ["", count], options);
  }
  for (const line of ["check named.json", "sweep named.json --asset last.csv --vary /spawn/0/table=last,lost"]) {
    assert.match((await flockwork(line)).stderr, /no table .* Give the table's file with --asset/, line);
  }
});

test("a group that is no label is refused with the labels that there are", async () => {
  assert.match((await flockwork("run epidemic --group person")).stderr, /The labels are: "healthy", "sick"/);
});

test("a fault in a formula is placed at its key, whatever else in the file looks like that", async () => {
  const rules = '[{ "type": "cohesion", "weight": "1" }, { "type": "alignment", "weight": "1 + foo" }]';
  const line = `{ "title": "\\"weight\\": {[", /* "weight": [ */ "prefabs": { "bird": { "steering": { "rules": ${rules} } } },`;
  save("deep.json", `${line}\n"spawn": [{ "prefab": "bird" }] }`);
  save("indented.json", `{ "measures": {\n${" ".repeat(12)}"m": "1 + foo" } }`);
  const { stderr } = await flockwork("check deep.json indented.json");
  const column = line.lastIndexOf('"weight"') + 1;
  assert.deepEqual(stderr.match(/^\S+/gm), [`deep.json:1:${column}:`, "indented.json:2:13:"]);
  assert.match(stderr, /\(at \/measures\/m, column 5\)/);
});

test("no output replaces an input or another output, and a bad scene empties no file", async () => {
  save("mine.json", "{}");
  linkSync(join(folder, "mine.json"), join(folder, "alias.json"));
  for (const line of [
    "run mine.json --out ./mine.json",
    "run mine.json --trajectories alias.json",
    "run vicsek --out new.csv --trajectories ./new.csv",
    "sweep mine.json --out mine.json",
  ]) {
    assert.equal((await flockwork(line)).status, 2, line);
  }
  assert.equal((await flockwork("run vicsek --set /dt=-1 --out mine.json")).status, 1);
  assert.equal(load("mine.json"), "{}");
});

test("a sandboxed brain runs, and its errors go to standard error with no control characters", async () => {
  save("brain.json", `\ufeff${JSON.stringify(FAILING_BRAIN)}`);
  const { status, stdout, stderr } = await flockwork("run brain.json --seed 1 --ticks 10");
  assert.deepEqual([status, rowsOf(stdout).length], [0, 2]);
  assert.match(stderr, /^brain.json: error at tick \d: The brain "clumsy" failed.*Oops/);
  assert.ok(!stderr.includes("\u001b"));
});

test("a closed pipe ends a command quietly, but a file that is written beside it is finished", async () => {
  for (const line of [
    "run vicsek --seed 1 --ticks 1e9",
    "run vicsek --seed 1 --ticks 1e9 --trajectories -",
    "sweep vicsek --seeds 100000 --ticks 100",
    "run vicsek --seed 1 --ticks 2000 --every 100 --trajectories whole.csv",
  ]) {
    const { child, ended } = start(line);
    await once(child.stdout, "data");
    child.stdout.destroy();
    assert.deepEqual(await ended, { status: 0, signal: null, stderr: "" }, line);
  }
  assert.equal(rowsOf(load("whole.csv")).length, 21 * 100);
});

test("Ctrl-C leaves whole samples and says where the run stopped, even if the signal comes twice", async () => {
  const { child, ended } = start("run vicsek --seed 1 --ticks 1e9 --set /spawn/0/count=1200 --trajectories cut.csv");
  child.stdout.resume();
  await untilLines("cut.csv", 2000);
  child.kill("SIGINT");
  child.kill("SIGTERM");
  const { signal, stderr } = await ended;
  assert.match(signal, /^SIG(INT|TERM)$/);
  assert.match(stderr, /^Stopped at tick \d+ of 1000000000\./);
  assert.equal(rowsOf(load("cut.csv")).length % 1200, 0);
});

test("check reports every file, with the line and column in that file", async () => {
  save("good.json", utf16('{ "title": "Möwen" }'));
  save("syntax.json", '{\n  "dt": }');
  save("key.json", utf16('{\r\n\r\n  "spwan": []\r\n}'));
  save("formula.json", '{\n  "measures": {\n    "a": "1 + * 2" } }');
  save("source.json", '{ "brains": {\n  "fine": "() => {}",\n  "bad": "() => {\\n\\n\\n\\n a b }" } }');
  save("asset.json", '{\n  "assets": { "a.behavior": "\\n\\n\\n\\n{ x y" } }');
  const { status, stdout, stderr } = await flockwork(
    "check syntax.json key.json good.json formula.json source.json asset.json gone.json ants",
  );
  assert.equal(status, 1);
  assert.equal(stdout, "good.json: ok\nants: ok\n");
  assert.deepEqual(stderr.match(/^\S+/gm), [
    "syntax.json:2:9:",
    "key.json:3:3:",
    "formula.json:3:5:",
    "source.json:3:3:",
    "asset.json:2:15:",
    "gone.json:",
  ]);
  assert.match((await flockwork("run key.json --set /dt=0.1")).stderr, /^key.json:3:3: Unknown key "spwan"/);
});

test("check passes a warning unless it is strict, and finds a failing brain once it runs", async () => {
  save("slider.json", { sliders: [{ label: "Pace", pointer: "/params/pace", min: 0, max: 1 }] });
  const lenient = await flockwork("check slider.json");
  assert.equal(lenient.status, 0);
  assert.match(lenient.stderr, /^slider.json: warning: .*Pace/);
  assert.equal((await flockwork("check slider.json --strict")).status, 1);
  save("brain.json", FAILING_BRAIN);
  assert.equal((await flockwork("check brain.json --ticks 10")).status, 1);
});

test("replay takes release 0.1.0's recordings and links, and exits with 1 on another hash", async () => {
  const recording = read("tests/fixtures/v1/recording.json");
  const { hash, tick } = JSON.parse(recording);
  const link = `https://example.org/play/${read("tests/fixtures/v1/link.txt").trim()}`;
  save("old.json", utf16(recording));
  save("link.txt", `${link}\r\n`);
  for (const argument of ["old.json", "link.txt", link]) {
    const { status, stdout } = await flockwork("replay", argument);
    assert.deepEqual([status, stdout], [0, `The hash matches: ${hash} at tick ${tick}.\n`]);
  }
  save("forged.json", { ...JSON.parse(recording), hash: "0123456789abcdef" });
  const forged = await flockwork("replay forged.json");
  assert.deepEqual([forged.status, forged.stdout], [1, `The hash does not match: ${hash} at tick ${tick}.\n`]);
  assert.match((await flockwork("replay", link.slice(0, 200))).stderr, /cut short/);
});
