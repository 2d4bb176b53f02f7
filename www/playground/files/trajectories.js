// Makes a table of where every agent is going to be.
import { restoreWorld } from "../../api/index.js";
import { csv, csvLines } from "./csv.js";

/** @import { World } from "../../api/index.js" */

/** The table looks ten seconds ahead at 60 ticks a second, with six samples in each. */
const MAX_TICKS = 600;
export const TICKS_PER_SAMPLE = 10;
/** A spreadsheet opens only a little more than this. */
const MAX_ROWS = 1_000_000;

const HEADER = ["tick", "time", "id", "prefab", "group", "x", "y", "heading", "speed", "groups"];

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
  const { id: ids, x, y, heading, speed } = world.agents();
  return Array.from(ids, (id, index) => {
    const { prefab, groups = [] } = looksById.get(id) ?? {};
    return [tick, time, id, prefab, groups[0], x[index], y[index], heading[index], speed[index], groups.join("|")];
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
    const parts = [csv([HEADER, ...rowsOf(copy)])];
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
