// What Undo and Redo go back to. Nothing is ever inverted: a moment is a point in a run's journal of
// edits, and going there is a replay.

/** @import { Run, RunPoint } from "./run.js" */
/** @import { Edit, Source } from "./source.js" */

/** @typedef {{ source: Source, run: Run, point: RunPoint }} Moment */
/** @typedef {{ label: string, moment: Moment }} Step What was done, and the moment on the other side of it. */
/** @typedef {"undo" | "redo"} Direction */

const MAX_STEPS = 100;
/** The oldest steps are dropped once the recordings of all their runs take about this much. */
const MAX_RECORDING_BYTES = 128 * 2 ** 20;
/** Only this many runs that are not on show keep their keyframes and samples. The others replay from their start. */
const RUNS_WITH_KEYFRAMES = 3;

/** @type {Record<string, string>} */
const LABELS_BY_OP = {
  spawn: "adding agents",
  spawnTable: "adding agents",
  remove: "removing agents",
  hit: "the hit",
  addObstacle: "adding an obstacle",
  moveObstacle: "moving an obstacle",
  removeObstacle: "deleting an obstacle",
  set: "the change of settings",
  loadAsset: "loading a file",
  defineBrain: "loading a brain",
};

/**
 * The words that follow "Undo" for an edit.
 * @param {Edit} edit
 */
export function describeEdit({ op, line, values }) {
  if (op === "set" && "/dimensions" in values) return "the change of dimensions";
  return op === "command" ? `“${line}”` : (LABELS_BY_OP[op] ?? "the edit");
}

/** @param {Step[]} steps */
function recordingBytes(steps) {
  const runs = new Set(steps.map(({ moment }) => moment.run));
  return [...runs].reduce((sum, run) => sum + run.recordingBytes, 0);
}

export class History {
  /** @type {Record<Direction, Step[]>} */
  #steps = { undo: [], redo: [] };
  /**
   * The one that was used last comes first.
   * @type {Run[]}
   */
  #recentRuns = [];

  /**
   * The step that Undo or Redo would take.
   * @param {Direction} direction
   */
  next(direction) {
    return this.#steps[direction].at(-1);
  }

  /**
   * Notes something that the user has done. What was undone before it can no longer be redone.
   * @param {Step} step
   */
  add(step) {
    const undo = [...this.#steps.undo, step].slice(-MAX_STEPS);
    while (undo.length > 1 && recordingBytes(undo) > MAX_RECORDING_BYTES) undo.shift();
    this.#steps = { undo, redo: [] };
  }

  /**
   * Notes that the next step has been taken.
   * @param {Direction} direction
   * @param {Moment | undefined} leftMoment It is absent if there was no world to leave.
   */
  take(direction, leftMoment) {
    const { label } = /** @type {Step} */ (this.#steps[direction].pop());
    if (leftMoment) this.#steps[direction === "undo" ? "redo" : "undo"].push({ label, moment: leftMoment });
  }

  /**
   * Drops the steps into a run whose world was lost before it could be written down.
   * @param {Run} run
   */
  forget(run) {
    this.#steps.undo = this.#steps.undo.filter((step) => step.moment.run !== run);
  }

  /**
   * Notes that a run has been left or visited, and bounds the memory that the others take.
   * @param {Run} run
   */
  markUsed(run) {
    this.#recentRuns = [run, ...this.#recentRuns.filter((other) => other !== run)];
    for (const oldRun of this.#recentRuns.splice(RUNS_WITH_KEYFRAMES)) oldRun.dropCaches();
  }
}
