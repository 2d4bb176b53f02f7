// One way that a world has gone, and what the page has gathered along it.
import { SampleLog } from "../../element/plots/sample-log.js";
import { Keyframes } from "../keyframes.js";
import { replayPart } from "./source.js";

/** @import { Metrics, OwnFunctions, Progress, Recording, World } from "../../api/index.js" */

/**
 * A point of a run. It takes both numbers, since many edits may be made at one tick.
 * @typedef {object} RunPoint
 * @property {number} tick
 * @property {number} edits How many edits have been made by then.
 */

/**
 * What the Plots panel has measured at one tick.
 * @typedef {object} Sample
 * @property {number} tick
 * @property {number} time
 * @property {number} [stepMs] The mean cost of a tick since the sample before, if frames ran any.
 * @property {number} [drawMs] The mean cost of drawing a frame in that time, if there was one.
 * @property {Map<string, Metrics>} metricsByGroup Each group that has members, and last of all everyone.
 * @property {Map<string, number>} measures The scene's own.
 */

/** Most edits are moves of the pointer, each a few small objects. */
const BYTES_PER_EDIT = 150;

export class Run {
  keyframes = new Keyframes();
  /** @type {Sample[]} */
  samples = [];
  /** Only multiples of this tick are sampled. It doubles each time that samples are dropped to save memory. */
  minStride = 1;
  /** The samples of the plots in the figure. */
  sampleLog = new SampleLog();
  /**
   * The run as it was last written down. While its world is on show, that world may be further on.
   * @type {Recording | undefined}
   */
  recording;
  /** @type {OwnFunctions} */
  functions = {};

  /** About how much memory its recording takes. */
  get recordingBytes() {
    return (this.recording?.snapshot?.length ?? 0) + BYTES_PER_EDIT * (this.recording?.edits.length ?? 0);
  }

  /** Lets go of all that is not needed to come back to it. */
  dropCaches() {
    this.keyframes = new Keyframes();
    this.samples = [];
    this.sampleLog = new SampleLog();
  }

  /**
   * Notes all that it takes to come back to this run without its world.
   * @param {World} world
   * @returns {RunPoint} Where the world is.
   */
  writeDown(world) {
    this.keyframes.capture(world);
    this.recording = world.recording();
    this.functions = world._functions;
    return { tick: world.tick, edits: this.recording.edits.length };
  }

  /**
   * The point at a tick, after the edits of that tick.
   * @param {number} tick
   * @returns {RunPoint}
   */
  pointAt(tick) {
    /** @type {[number, unknown][]} */
    const edits = this.recording?.edits ?? [];
    return { tick, edits: edits.findLastIndex(([editTick]) => editTick <= tick) + 1 };
  }

  /**
   * Makes the world as it was at a point. The run must have been written down since.
   * @param {RunPoint} point
   * @param {Progress} progress
   */
  worldAt(point, progress) {
    const recording = /** @type {Recording} */ (this.recording);
    const edits = recording.edits.slice(0, point.edits);
    const from = this.keyframes.before(point.tick, point.edits);
    return replayPart({ ...recording, edits }, point.tick, { ...this.functions, ...progress, from });
  }

  /**
   * A new run that shares this one's past, and goes its own way from a point.
   * @param {RunPoint} point
   */
  branchAt(point) {
    const branch = new Run();
    branch.keyframes = this.keyframes.upTo(point.tick, point.edits);
    branch.samples = this.samples.filter((sample) => sample.tick <= point.tick);
    branch.minStride = this.minStride;
    branch.sampleLog = this.sampleLog.before(point.tick);
    return branch;
  }
}
