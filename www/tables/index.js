// The package's export `flockwork/tables`. It stands apart so that a page with a figure loads none of it.
import { expectBoolean, expectInteger, invalidValue, readOptions } from "../api/arguments.js";
import { csvLines } from "./csv.js";
import { TrajectoryTable } from "./trajectory-table.js";

/** @import { World } from "../api/index.js" */

const DEFAULT_TICKS_PER_SAMPLE = 10;

/**
 * Runs a world, and gives its trajectories as pieces of CSV text: the header, and then a row for each
 * agent in each sample. The world runs only as the pieces are taken, so a slow reader costs no memory.
 * @param {World} world
 * @param {object} options
 * @param {number} options.ticks How long to run. The present tick and the last one are always sampled.
 * @param {number} [options.every] The ticks between two samples; 10 unless given.
 * @param {boolean} [options.unwrap] Whether paths go on over the edges of a wrapped world.
 * @returns {Generator<string, void>}
 */
export function trajectories(world, options) {
  const given = readOptions(options, ["ticks", "every", "unwrap"]);
  const ticks = expectInteger(given.ticks, "ticks");
  const every = expectInteger(given.every ?? DEFAULT_TICKS_PER_SAMPLE, "every");
  const unwrap = expectBoolean(given.unwrap ?? false, "unwrap");
  if (every === 0) throw invalidValue("at least 1", every, "/every");
  if (typeof world?.agents !== "function") throw invalidValue("a world", world, "/world");
  return piecesOf(world, ticks, every, unwrap);
}

/**
 * A generator's body waits for its first reader, so the arguments are checked outside it.
 * @param {World} world
 * @param {number} ticks
 * @param {number} every
 * @param {boolean} unwrap
 */
function* piecesOf(world, ticks, every, unwrap) {
  const table = new TrajectoryTable(world, { unwrap });
  const lastTick = world.tick + ticks;
  yield csvLines([table.header]);
  while (true) {
    for (const rows of table.sample()) yield csvLines(rows);
    if (world.tick >= lastTick) return;
    table.step(Math.min(every, lastTick - world.tick));
  }
}
