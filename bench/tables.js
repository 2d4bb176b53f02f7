// What it costs to spawn a large table, in ticks of the world that it makes.
import { birds, deer } from "./scenes.js";
import { median, rounded } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

const ROWS = 100_000;
/** `spawnTable` may take as long as this many ticks. */
const TARGET_TICKS = 10;
const ROUNDS = 5;
const TIMED_TICKS = 5;

/** @typedef {{ x: Float32Array, y: Float32Array, heading: Float32Array, speed: Float32Array }} Columns */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {Api.Scene} scene Its own agents give the rows, and its first entry the prefab.
 * @property {boolean} [isAtOnePoint] Whether all rows are put at the origin, so that all but one must move.
 * @property {boolean} [isFile] Whether the rows come as the text of a CSV file, which has no target.
 */

/** @param {() => unknown} work */
function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** @param {Columns} columns */
function csvOf({ x, y, heading, speed }) {
  const lineAt = (/** @type {number} */ row) => [x, y, heading, speed].map((column) => column[row].toFixed(4));
  return ["x,y,heading,speed", ...Array.from(x, (_, row) => lineAt(row))].join("\n");
}

/**
 * @param {typeof Api} api
 * @param {Case} tableCase
 */
async function measureCase(api, { name, scene, isAtOnePoint, isFile }) {
  const { prefab } = scene.spawn[0];
  const { x, y, heading, speed } = await withWorlds(api, [scene], (world) => world.agents());
  const columns = { x, y, heading, speed };
  if (isAtOnePoint) Object.assign(columns, { x: x.map(() => 0), y: y.map(() => 0) });
  const text = isFile ? csvOf(columns) : "";

  /** @param {Api.World} world */
  const spawn = (world) => {
    if (!isFile) return world.spawnTable(prefab, columns);
    world.loadAsset("rows.csv", text);
    return world.spawn(prefab, { table: "rows.csv" });
  };
  const spawnTimes = [];
  const tickTimes = [];
  for (let round = 0; round < ROUNDS; round++) {
    const times = await withWorlds(api, [{ ...scene, spawn: [] }], (world) => {
      const spawnMs = millisecondsOf(() => spawn(world));
      // The first tick sorts the agents and sizes its memory.
      world.step();
      return { spawnMs, tickMs: millisecondsOf(() => world.step(TIMED_TICKS)) / TIMED_TICKS };
    });
    spawnTimes.push(times.spawnMs);
    tickTimes.push(times.tickMs);
  }
  return {
    table: name,
    rows: x.length,
    "spawn ms": rounded(median(spawnTimes)),
    "tick ms": rounded(median(tickTimes)),
    "in ticks": rounded(median(spawnTimes) / median(tickTimes)),
    target: isFile ? "" : TARGET_TICKS,
  };
}

/** @param {typeof Api} api */
export async function measureTables(api) {
  /** @type {Case[]} */
  const cases = [
    { name: "birds", scene: birds(ROWS) },
    { name: "deer", scene: deer(ROWS) },
    { name: "deer, all at one point", scene: deer(ROWS), isAtOnePoint: true },
    { name: "birds, from a CSV file", scene: birds(ROWS), isFile: true },
  ];
  const rows = [];
  for (const tableCase of cases) rows.push(await measureCase(api, tableCase));
  return rows;
}
