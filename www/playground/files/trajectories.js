// Makes a table of where every agent is going to be.
import { restoreWorld } from "../../api/index.js";
import { csv, csvLines } from "./csv.js";

/** @import { World } from "../../api/index.js" */

/** The table looks ten seconds ahead at 60 ticks a second, with six samples in each. */
const MAX_TICKS = 600;
export const TICKS_PER_SAMPLE = 10;
/** A spreadsheet opens only a little more than this. */
const MAX_ROWS = 1_000_000;

/** These columns are those of `world.agents()`, by the world's dimensions. */
const MOTION_COLUMNS = /** @type {const} */ ({
  2: ["x", "y", "heading", "speed"],
  3: ["x", "y", "z", "heading", "pitch", "speed"],
});

/** @param {World} world */
function headerOf(world) {
  return ["tick", "time", "id", "prefab", "group", ...MOTION_COLUMNS[world.dimensions], "groups"];
}

/**
 * How many ticks ahead the table of a world looks. For a large world it is fewer.
 * @param {World} world
 */
export function trajectoryTicks(world) {
  const samples = Math.max(1, Math.floor(MAX_ROWS / world.count));
  return Math.min(MAX_TICKS, TICKS_PER_SAMPLE * (samples - 1));
}

/** @param {World} world */
function rowsOf(world) {
  const looks = world.looks();
  const view = world.view();
  const looksById = new Map(Array.from(view.id, (id, index) => [id, looks[view.look[index]]]));
  const { tick, time } = world;
  const agents = world.agents();
  const columns = MOTION_COLUMNS[world.dimensions].map((name) => agents[name]);
  return Array.from(agents.id, (id, index) => {
    const { prefab, groups = [] } = looksById.get(id) ?? {};
    return [tick, time, id, prefab, groups[0], ...columns.map((column) => column?.[index]), groups.join("|")];
  });
}

/**
 * Runs a copy of a world ahead, so that the world itself is left as it is.
 * @param {World} world
 * @returns {Promise<Blob>} The header, and then a row for each agent in each sample.
 */
export async function trajectoryTable(world) {
  const lastTick = world.tick + trajectoryTicks(world);
  const copy = await restoreWorld(world.snapshot(), world._functions);
  try {
    const parts = [csv([headerOf(copy), ...rowsOf(copy)])];
    let rowCount = copy.count;
    while (copy.tick < lastTick) {
      // The page goes on drawing between two samples.
      await new Promise((resolve) => setTimeout(resolve));
      copy.step(TICKS_PER_SAMPLE);
      // The population may have grown since the length was chosen.
      rowCount += copy.count;
      if (rowCount > MAX_ROWS) break;
      parts.push(csvLines(rowsOf(copy)));
    }
    return new Blob(parts);
  } finally {
    copy.free();
  }
}
