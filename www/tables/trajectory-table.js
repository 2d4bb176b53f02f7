// The table of trajectories, which has a row for each agent in each sample.
import { FlockworkError } from "../api/error.js";
import { cleanTime } from "./clean-time.js";
import { headingsBeside } from "./csv.js";
import { shortestFloat } from "./shortest-float.js";
import { Unwrapper } from "./unwrapper.js";

/** @import { World } from "../api/index.js" */

const IDENTITY_COLUMNS = ["tick", "time", "id", "prefab", "groups"];

/** These columns are those of `world.agents()`, by the world's dimensions. The position comes first. */
const MOTION_COLUMNS = /** @type {const} */ ({
  2: ["x", "y", "heading", "speed"],
  3: ["x", "y", "z", "heading", "pitch", "speed"],
});

/** The column of an agent's first label. */
const FIRST_GROUP_COLUMN = "group";
const GROUP_SEPARATOR = "|";

/** A sample is handed over in parts of this many rows, so that a large world's is never in memory as text. */
const ROWS_PER_BATCH = 500;

export class TrajectoryTable {
  #world;
  #motionNames;
  #varNames;
  #hasFirstGroup;
  #unwrapper;

  /**
   * @param {World} world
   * @param {object} [options]
   * @param {boolean} [options.unwrap] Whether paths go on over the edges of a wrapped world.
   * @param {boolean} [options.hasFirstGroup] Whether a last column has each agent's first label alone.
   */
  constructor(world, { unwrap = false, hasFirstGroup = false } = {}) {
    this.#world = world;
    this.#motionNames = MOTION_COLUMNS[world.dimensions];
    this.#varNames = Object.keys(world.agents().vars);
    this.#hasFirstGroup = hasFirstGroup;
    this.#unwrapper = unwrap && world.get("/bounds/type") === "wrap" ? new Unwrapper(world) : undefined;
  }

  get header() {
    const leading = [...IDENTITY_COLUMNS, ...this.#motionNames];
    const trailing = this.#hasFirstGroup ? [FIRST_GROUP_COLUMN] : [];
    return [...leading, ...headingsBeside(this.#varNames, [...leading, ...trailing], "vars"), ...trailing];
  }

  /**
   * Runs the world. Every tick between two samples must go through here, for paths to be unwrapped.
   * @param {number} ticks
   */
  step(ticks) {
    if (!this.#unwrapper) {
      this.#world.step(ticks);
      return;
    }
    for (let tick = 0; tick < ticks; tick++) {
      this.#world.step();
      this.#unwrapper.follow();
    }
  }

  /**
   * The rows of the present tick in id order, a batch at a time.
   * @returns {Generator<unknown[][]>}
   */
  *sample() {
    const { tick, dimensions } = this.#world;
    const time = cleanTime(this.#world.time);
    const labelsById = this.#labelsById();
    const agents = this.#world.agents();
    this.#checkColumns(agents);
    const columns = /** @type {Float32Array[]} */ ([
      ...this.#motionNames.map((name) => agents[name]),
      ...this.#varNames.map((name) => agents.vars[name]),
    ]);

    for (let start = 0; start < agents.count; start += ROWS_PER_BATCH) {
      yield Array.from(agents.id.subarray(start, start + ROWS_PER_BATCH), (id, offset) => {
        const numbers = columns.map((column) => shortestFloat(column[start + offset]));
        if (this.#unwrapper) {
          for (let axis = 0; axis < dimensions; axis++) {
            numbers[axis] = this.#unwrapper.unwrapped(id, axis, numbers[axis]);
          }
        }
        const { prefab, groups, firstGroup } = labelsById.get(id) ?? {};
        const row = [tick, time, id, prefab, groups, ...numbers];
        if (this.#hasFirstGroup) row.push(firstGroup);
        return row;
      });
    }
  }

  #labelsById() {
    const labelsByLook = this.#world
      .looks()
      .map(({ prefab, groups }) => ({ prefab, groups: groups.join(GROUP_SEPARATOR), firstGroup: groups[0] }));
    const view = this.#world.view();
    return new Map(Array.from(view.id, (id, slot) => [id, labelsByLook[view.look[slot]]]));
  }

  /**
   * A program may edit the world between samples, and the header cannot be written again.
   * @param {import("../api/index.js").Agents} agents
   */
  #checkColumns({ vars }) {
    const hasSameVars =
      Object.keys(vars).length === this.#varNames.length && this.#varNames.every((name) => Object.hasOwn(vars, name));
    if (hasSameVars && this.#motionNames === MOTION_COLUMNS[this.#world.dimensions]) return;
    const message = "The world's vars or dimensions have changed since the header was written. Start a new table.";
    throw new FlockworkError("wrong-state", message);
  }
}
