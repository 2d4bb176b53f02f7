// Measures the world for the plots. It starts when they are first looked at, and then goes on.
import { measureValues } from "../../api/measure-values.js";
import { messageOf } from "../status-line.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { DrawDetail, FlockWork } from "../../element/index.js" */
/** @import { Workspace } from "../work/workspace.js" */

const MIN_INTERVAL_MS = 100;
/** The wait after a sample is at least this many times its cost, so a huge world does not take over the page. */
const WAIT_PER_COST = 10;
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

/** The samples belong to the workspace's run, and so follow a rewind or an undo. It fires `change`. */
export class Sampler extends EventTarget {
  /** Why the last sample could not be taken, if it could not. */
  problem = "";
  #isOn = false;
  #figure;
  #workspace;
  #costSinceSample = zeroCost();
  /** When the next sample is due, by `performance.now()`. */
  #nextSampleTime = 0;

  /**
   * @param {FlockWork} figure
   * @param {Workspace} workspace
   */
  constructor(figure, workspace) {
    super();
    this.#figure = figure;
    this.#workspace = workspace;
    figure.addEventListener("draw", (event) => this.#onFrame(/** @type {CustomEvent<DrawDetail>} */ (event).detail));
  }

  start() {
    this.#isOn = true;
  }

  /** @param {DrawDetail} frame */
  #onFrame(frame) {
    const { world, run } = this.#workspace;
    if (!this.#isOn || !world) return;
    const cost = this.#costSinceSample;
    cost.stepMs += frame.stepMs;
    cost.ticks += frame.ticks;
    cost.drawMs += frame.drawMs;
    cost.frames++;

    const startTime = performance.now();
    const isDue = this.#figure.paused || startTime >= this.#nextSampleTime;
    if (!isDue || world.tick === run.samples.at(-1)?.tick) return;
    this.#takeSample(world);
    this.#nextSampleTime = startTime + Math.max(MIN_INTERVAL_MS, WAIT_PER_COST * (performance.now() - startTime));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {World} world */
  #takeSample(world) {
    const { run } = this.#workspace;
    const cost = this.#costSinceSample;
    this.#costSinceSample = zeroCost();
    try {
      const metricsByGroup = measureGroups(world);
      const measures = new Map(measureValues(world));
      const stepMs = cost.ticks > 0 ? cost.stepMs / cost.ticks : undefined;
      run.samples.push({
        tick: world.tick,
        time: world.time,
        stepMs,
        drawMs: cost.drawMs / cost.frames,
        metricsByGroup,
        measures,
      });
      if (run.samples.length * (metricsByGroup.size + measures.size / MEASURES_PER_MEASUREMENT) > MAX_MEASUREMENTS) {
        run.samples = run.samples.filter((_, index) => index % 2 === 0);
        run.isThinned = true;
      }
      this.problem = "";
    } catch (error) {
      // A world may run although there is no memory left to measure it.
      if (/** @type {FlockworkError} */ (error).code !== "limit") throw error;
      this.problem = messageOf(error);
    }
  }
}
