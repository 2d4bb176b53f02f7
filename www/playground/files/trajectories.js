// Makes a table of where every agent is going to be.
import { restoreWorld } from "../../api/index.js";

/** @import { World } from "../../api/index.js" */

/** The table looks ten seconds ahead at 60 ticks a second, with six samples in each. */
export const TRAJECTORY_TICKS = 600;
const TICKS_PER_SAMPLE = 10;
/** No further sample is taken once there are this many rows, so that a spreadsheet can still open it. */
const MAX_ROWS = 200_000;

const HEADER = ["tick", "time", "id", "prefab", "group", "x", "y", "heading", "speed"];

/**
 * Runs a copy of a world ahead, so that the world itself is left as it is.
 * @param {World} world
 * @returns {Promise<unknown[][]>} The header, and then a row for each agent in each sample.
 */
export async function trajectoryRows(world) {
  const copy = await restoreWorld(world.snapshot());
  const looks = copy.looks();
  const view = copy.view();
  const looksById = new Map(Array.from(view.id, (id, index) => [id, looks[view.look[index]]]));

  /** @type {unknown[][]} */
  const rows = [HEADER];
  for (let elapsed = 0; elapsed <= TRAJECTORY_TICKS && rows.length < MAX_ROWS; elapsed += TICKS_PER_SAMPLE) {
    const { tick, time } = copy;
    const { id: ids, x, y, heading, speed } = copy.agents();
    for (const [index, id] of ids.entries()) {
      const look = looksById.get(id);
      rows.push([tick, time, id, look?.prefab, look?.groups[0], x[index], y[index], heading[index], speed[index]]);
    }
    copy.step(TICKS_PER_SAMPLE);
  }
  copy.free();
  return rows;
}
