// Runs a sweep on all cores, and keeps its result until the next one starts.
import { combinations } from "../../api/sweep/grid.js";
import { rowOf } from "../../api/sweep/rows.js";
import { messageOf } from "../status-line.js";

/** @import { Scene, SweepRow } from "../../api/index.js" */
/** @import { RunResult, Sampling } from "../../api/sweep/run.js" */
/** @import { SweepPool } from "./sweep-pool.js" */

/**
 * A setting that is varied.
 * @typedef {object} Axis
 * @property {string} label
 * @property {string[]} pointers They all take the same value.
 * @property {number[]} values In rising order.
 */

/**
 * @typedef {object} PageSweep
 * @property {string | Scene} scene
 * @property {string} sceneTitle The scene need not be the one on show.
 * @property {Axis[]} axes One or two.
 * @property {number[]} seeds
 * @property {Sampling} sampling
 */

/**
 * One combination of the axes' values.
 * @typedef {object} Cell
 * @property {number[]} values One for each axis.
 * @property {Record<string, unknown>} settings The same by pointer.
 * @property {SweepRow} [row] It comes when all the seeds have run.
 * @property {RunResult[]} [results] The runs that the row is of, without their logs.
 * @property {string} [refusal] Why there will be no row.
 * @property {string} [loggedError] The first error that one of its runs has logged, such as that of a brain.
 */

/** However many workers report, the panel is rendered at most this often. */
const ANNOUNCE_MS = 100;

/**
 * @param {Axis[]} axes
 * @returns {Cell[]} The last axis changes fastest.
 */
function cellsOf(axes) {
  // An axis may have several pointers, so the grid goes by its number.
  const grid = Object.fromEntries(axes.map(({ values }, index) => [index, values]));
  return combinations(grid).map((combination) => {
    const values = /** @type {number[]} */ (Object.values(combination));
    const settings = axes.flatMap(({ pointers }, index) => pointers.map((pointer) => [pointer, values[index]]));
    return { values, settings: Object.fromEntries(settings) };
  });
}

/** It fires `change`. */
export class SweepJob extends EventTarget {
  /**
   * What was last started.
   * @type {PageSweep | undefined}
   */
  sweep;
  /** @type {Cell[]} */
  cells = [];
  progress = 0;
  /** Why it has failed as a whole, if it has. */
  problem = "";
  /** @type {AbortController | undefined} */
  #running;
  #isAnnouncementDue = false;

  get isRunning() {
    return this.#running !== undefined;
  }

  /** @param {PageSweep} sweep */
  async start(sweep) {
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const cells = cellsOf(sweep.axes);
    this.sweep = sweep;
    this.cells = cells;
    this.progress = 0;
    this.problem = "";
    this.#announce();

    try {
      const { SweepPool } = await import("./sweep-pool.js");
      if (signal.aborted) return;
      const pool = new SweepPool();
      signal.addEventListener("abort", () => pool.close());
      await Promise.all(cells.map((cell) => this.#fill(cell, sweep, pool)));
    } catch (error) {
      if (!signal.aborted) this.problem = messageOf(error);
    }
    if (!signal.aborted) this.stop();
  }

  /** The rows so far are kept. */
  stop() {
    this.#running?.abort();
    this.#running = undefined;
    this.#announce();
  }

  /**
   * Runs every seed of a cell. They are averaged in their own order, whichever worker is done first.
   * @param {Cell} cell
   * @param {PageSweep} sweep
   * @param {SweepPool} pool
   */
  async #fill(cell, { scene, seeds, sampling }, pool) {
    const { settings } = cell;
    const shareOfRun = 1 / (this.cells.length * seeds.length);
    const runs = seeds.map(async (seed) => {
      let counted = 0;
      /** @param {number} fraction */
      const onProgress = (fraction) => {
        this.progress += (fraction - counted) * shareOfRun;
        counted = fraction;
        this.#announceSoon();
      };
      const outcome = await pool.run({ scene, settings, seed, sampling }, onProgress);
      onProgress(1);
      return outcome;
    });
    const outcomes = await Promise.all(runs);
    cell.refusal = outcomes.find((outcome) => "refusal" in outcome)?.refusal;
    if (cell.refusal) return;
    const results = /** @type {RunResult[]} */ (outcomes);
    cell.row = rowOf({ settings }, results);
    cell.results = results.map((result) => ({ ...result, log: [] }));
    cell.loggedError = results.flatMap(({ log }) => log).find(({ level }) => level === "error")?.text;
  }

  #announceSoon() {
    if (this.#isAnnouncementDue) return;
    this.#isAnnouncementDue = true;
    setTimeout(() => {
      this.#isAnnouncementDue = false;
      this.#announce();
    }, ANNOUNCE_MS);
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
