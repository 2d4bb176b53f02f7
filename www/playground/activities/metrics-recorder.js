// Measures the world for the Plots panel. It starts when that is first looked at, and then goes on.
import { measureValues } from "../../api/measure-values.js";
import { samplingStride } from "../../element/plots/schedule.js";
import { messageOf } from "../status-line.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { DrawDetail, FlockWork } from "../../element/index.js" */
/** @import { Sample } from "../work/run.js" */
/** @import { Workspace } from "../work/workspace.js" */

/** Samples are at least this many simulated seconds apart, since each takes the metrics of every group. */
const MIN_INTERVAL_SECONDS = 0.1;
/** Numbers that change more often than this cannot be read. */
const ANNOUNCE_MS = 100;
/** A plot with more lines than this cannot be read. */
export const MAX_GROUPS = 32;
/** Past this many measurements, which take some 30 MB, every other sample of the run is dropped. */
const MAX_MEASUREMENTS = 200_000;
/** This many of a scene's measures take about as much memory as the metrics of one group. */
const MEASURES_PER_MEASUREMENT = 4;

function zeroCost() {
  return { stepMs: 0, ticks: 0, drawMs: 0, frames: 0 };
}

/**
 * The metrics of each group, and then those of all agents, with a label or without.
 * @param {World} world
 */
function measureGroups(world) {
  const labels = world.names().groups.slice(0, MAX_GROUPS);
  const metricsByGroup = new Map(labels.map((label) => [label, world.metrics(label)]));
  let nameOfAll = "all";
  while (metricsByGroup.has(nameOfAll)) nameOfAll += " agents";
  return metricsByGroup.set(nameOfAll, world.metrics());
}

/**
 * The samples are taken by tick, as those of a figure's plots are. They belong to the workspace's run, and so
 * follow a rewind or an undo. It fires `change`.
 */
export class MetricsRecorder extends EventTarget {
  /** Why the last sample could not be taken, if it could not. */
  problem = "";
  #isOn = false;
  #figure;
  #workspace;
  #costSinceSample = zeroCost();
  /** The milliseconds that samples have taken since the last frame, which counts them among its ticks'. */
  #samplingMs = 0;
  #unsubscribe = () => {};
  /** Whether the world has changed since the last `change`. */
  #hasNews = false;
  /** When `change` was last fired, by `performance.now()`. */
  #announceTime = 0;
  /**
   * The sample of the tick at which the world is paused. The world's next change drops it.
   * @type {Sample | undefined}
   */
  #present;

  /**
   * @param {FlockWork} figure
   * @param {Workspace} workspace
   */
  constructor(figure, workspace) {
    super();
    this.#figure = figure;
    this.#workspace = workspace;
    figure.addEventListener("load", () => this.#follow());
    figure.addEventListener("draw", (event) => this.#onFrame(/** @type {CustomEvent<DrawDetail>} */ (event).detail));
  }

  start() {
    if (this.#isOn) return;
    this.#isOn = true;
    this.#follow();
  }

  /** The run's samples, and after them the present if the world is paused between two of them. */
  get samples() {
    const { world, run } = this.#workspace;
    if (!world || !this.#figure.paused || run.samples.at(-1)?.tick === world.tick) return run.samples;
    this.#present ??= this.#measure(world);
    return this.#present ? [...run.samples, this.#present] : run.samples;
  }

  #follow() {
    const { world } = this.#workspace;
    this.#unsubscribe();
    if (!this.#isOn || !world) return;
    this.#unsubscribe = world.subscribe(() => this.#onWorldChange(world));
    this.#onWorldChange(world);
  }

  /** @param {World} world */
  #onWorldChange(world) {
    const { run } = this.#workspace;
    this.#present = undefined;
    if (world !== this.#workspace.world) return;
    this.#hasNews = true;
    const stride = Math.max(run.minStride, samplingStride(world.dt, world.count, MIN_INTERVAL_SECONDS));
    if (world.tick % stride !== 0 || world.tick === run.samples.at(-1)?.tick) return;

    const startTime = performance.now();
    const sample = this.#measure(world);
    this.#samplingMs += performance.now() - startTime;
    this.#costSinceSample = zeroCost();
    if (!sample) return;
    run.samples.push(sample);
    const measurements = sample.metricsByGroup.size + sample.measures.size / MEASURES_PER_MEASUREMENT;
    if (run.samples.length * measurements > MAX_MEASUREMENTS) {
      run.minStride = 2 * stride;
      run.samples = run.samples.filter(({ tick }) => tick % run.minStride === 0);
    }
  }

  /** @param {DrawDetail} frame */
  #onFrame(frame) {
    if (!this.#isOn) return;
    const cost = this.#costSinceSample;
    cost.stepMs += Math.max(0, frame.stepMs - this.#samplingMs);
    this.#samplingMs = 0;
    cost.ticks += frame.ticks;
    cost.drawMs += frame.drawMs;
    cost.frames++;

    // While the world is paused, no later frame will come to make up for one that is skipped.
    const isDue = this.#figure.paused || performance.now() - this.#announceTime > ANNOUNCE_MS;
    if (!isDue || !this.#hasNews) return;
    // A pause is news too, since it adds the present to the samples.
    this.#hasNews = !this.#figure.paused;
    this.#announceTime = performance.now();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {World} world
   * @returns {Sample | undefined}
   */
  #measure(world) {
    const cost = this.#costSinceSample;
    try {
      this.problem = "";
      return {
        tick: world.tick,
        time: world.time,
        stepMs: cost.ticks > 0 ? cost.stepMs / cost.ticks : undefined,
        drawMs: cost.frames > 0 ? cost.drawMs / cost.frames : undefined,
        metricsByGroup: measureGroups(world),
        measures: new Map(measureValues(world)),
      };
    } catch (error) {
      // A world may run although there is no memory left to measure it.
      if (/** @type {FlockworkError} */ (error).code !== "limit") throw error;
      this.problem = messageOf(error);
      return undefined;
    }
  }
}
