// Makes a table of where every agent is going to be.
import { restoreWorld } from "../../api/index.js";
import { TimeSlicer } from "../../api/time-slicer.js";
import { TrajectoryTable } from "../../tables/trajectory-table.js";
import { csv, moreCsv } from "./csv.js";

/** @import { World } from "../../api/index.js" */

/** The table looks ten seconds ahead at 60 ticks a second, with six samples in each. */
export const TRAJECTORY_TICKS = 600;
export const TICKS_PER_SAMPLE = 10;
/** A spreadsheet opens only a little more than this. */
export const MAX_ROWS = 1_000_000;

/**
 * How many ticks ahead the table of a world looks. For a large world it is fewer.
 * @param {World} world
 */
export function trajectoryTicks(world) {
  const samples = Math.max(1, Math.floor(MAX_ROWS / world.count));
  return Math.min(TRAJECTORY_TICKS, TICKS_PER_SAMPLE * (samples - 1));
}

/**
 * Runs a copy of a world ahead, so that the world itself is left as it is.
 * @param {World} world
 * @param {{ unwrap: boolean }} options
 * @returns {Promise<{ file: Blob, ticks: number }>} The file has whole samples only, and `ticks` is how far they go.
 */
export async function trajectoryFile(world, { unwrap }) {
  const copy = await restoreWorld(world.snapshot(), world._functions);
  try {
    // Release 0.1.0 wrote the column `group`, which scripts may read by its name.
    const table = new TrajectoryTable(copy, { unwrap, hasFirstGroup: true });
    const slicer = new TimeSlicer({});
    const parts = [csv([table.header])];
    let rowCount = 0;
    let ticks = 0;
    while (true) {
      for (const rows of table.sample()) {
        parts.push(moreCsv(rows));
        await slicer.yieldIfDue();
      }
      rowCount += copy.count;
      if (ticks === TRAJECTORY_TICKS) break;
      table.step(TICKS_PER_SAMPLE);
      if (rowCount + copy.count > MAX_ROWS) break;
      ticks += TICKS_PER_SAMPLE;
    }
    return { file: new Blob(parts), ticks };
  } finally {
    copy.free();
  }
}
