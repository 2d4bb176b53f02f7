// `flockwork run`: one run of a scene, with its measures and its trajectories as CSV.
import { createWorld } from "../../api/index.js";
import { measureValues } from "../../api/measure-values.js";
import { METRIC_NAMES } from "../../api/metric-names.js";
import { describeLabels, mayCarry, possibleLabels } from "../../api/sweep/group-check.js";
import { startingScene } from "../../api/sweep/plan.js";
import { TimeSlicer } from "../../api/time-slicer.js";
import { cleanTime } from "../../tables/clean-time.js";
import { csvLines, headingsBeside } from "../../tables/csv.js";
import { TrajectoryTable } from "../../tables/trajectory-table.js";
import { BadInput, WrongCall } from "../failures.js";
import { errorIn } from "../input.js";
import { interruptibly } from "../interruption.js";
import { checkOutputs, Output, STANDARD_STREAM } from "../output.js";
import { SceneFile } from "../scene-file.js";
import { tell, tellLogRecord, withProgressBar } from "../terminal.js";

/** @import { World } from "../../api/index.js" */

/**
 * @typedef {object} RunOptions
 * @property {number} [seed]
 * @property {number} ticks
 * @property {number} every
 * @property {Record<string, unknown>} [set]
 * @property {string[]} [asset]
 * @property {string} [group]
 * @property {string} [out]
 * @property {string} [trajectories]
 * @property {boolean} [unwrap]
 * @property {string} [recording]
 */

const FIXED_COLUMNS = ["tick", "time", ...METRIC_NAMES];

/**
 * @param {string} sceneArgument
 * @param {RunOptions} options
 */
export async function runCommand(sceneArgument, options) {
  if (options.unwrap && options.trajectories === undefined) throw new WrongCall("--unwrap needs --trajectories.");
  // The measures give way to anything else that is sent to standard output.
  const isStandardOutputTaken = [options.trajectories, options.recording].includes(STANDARD_STREAM);
  const out = options.out ?? (isStandardOutputTaken ? undefined : STANDARD_STREAM);
  const scene = await SceneFile.open(sceneArgument, options.asset, options.set);
  checkOutputs(scene.paths, { "--out": out, "--trajectories": options.trajectories, "--recording": options.recording });

  const world = await startWorld(scene, options);
  scene.warnOfUnusedTables();
  if ((options.seed ?? options.set?.["/seed"] ?? scene.parsed.seed) !== world.seed) {
    tell(`The seed is ${world.seed}. Give --seed ${world.seed} to have this run again.`);
  }
  const run = new Run(world, scene.name, { ...options, out });
  await interruptibly(
    (signal) => run.toTheEnd(signal).catch((thrown) => Promise.reject(errorIn(scene.name, thrown, {}))),
    () => `Stopped at tick ${world.tick} of ${options.ticks}. The samples so far are whole.`,
  );
}

/**
 * @param {SceneFile} scene
 * @param {RunOptions} options
 */
async function startWorld(scene, { seed, set = {}, group }) {
  let world;
  try {
    world = await createWorld(await startingScene(scene.source, set), { seed });
  } catch (thrown) {
    throw await scene.explain(thrown, set);
  }
  if (group !== undefined && !mayCarry(world, group)) {
    const cause = `Nobody can carry the label ${JSON.stringify(group)}, which --group names.`;
    throw new BadInput(`${scene.name}: ${cause} ${describeLabels(possibleLabels(world))}`);
  }
  return world;
}

/** A world and the files that it fills. They are opened only now, so that a bad scene empties none. */
class Run {
  #world;
  #name;
  #options;
  #measures;
  #trajectories;
  #recording;
  #table;
  #hasSeenGroup = false;

  /**
   * @param {World} world
   * @param {string} name
   * @param {RunOptions} options
   */
  constructor(world, name, options) {
    const open = (/** @type {string | undefined} */ path) => (path === undefined ? undefined : new Output(path));
    this.#world = world;
    this.#name = name;
    this.#options = options;
    this.#measures = open(options.out);
    this.#trajectories = open(options.trajectories);
    this.#recording = open(options.recording);
    this.#table = this.#trajectories && new TrajectoryTable(world, { unwrap: options.unwrap });
  }

  /** When a pipe closes, the run goes on only if it has a file to finish. */
  get #hasReader() {
    return [this.#measures, this.#trajectories, this.#recording].some((output) => output && !output.isClosed);
  }

  /** @param {AbortSignal} signal */
  async toTheEnd(signal) {
    const world = this.#world;
    const { ticks, every, group } = this.#options;
    const slicer = new TimeSlicer({ signal });
    const isHidden = this.#measures?.isTerminal || this.#trajectories?.isTerminal;

    await this.#writeHeaders();
    await withProgressBar({ unit: "ticks", total: ticks, isHidden }, async (report) => {
      await this.#writeSample();
      while (world.tick < ticks && this.#hasReader) {
        const sampleTick = Math.min(world.tick + every, ticks);
        while (world.tick < sampleTick) {
          await slicer.checkpoint(world.tick / ticks);
          (this.#table ?? world).step(Math.min(sampleTick - world.tick, slicer.ticksPerCheckpoint));
          this.#passLogOn();
          report(world.tick);
        }
        await this.#writeSample();
      }
    });
    await this.#recording?.write(`${JSON.stringify(world.recording())}\n`);
    if (group !== undefined && this.#measures?.isClosed === false && !this.#hasSeenGroup) {
      throw new BadInput(`${this.#name}: Nobody carried the label ${JSON.stringify(group)} in any sample.`);
    }
  }

  #passLogOn() {
    for (const record of this.#world.log()) tellLogRecord(this.#name, record);
  }

  async #writeHeaders() {
    this.#passLogOn();
    const measureNames = measureValues(this.#world).map(([name]) => name);
    const header = [...FIXED_COLUMNS, ...headingsBeside(measureNames, FIXED_COLUMNS, "measures")];
    await this.#measures?.write(csvLines([header]));
    if (this.#table) await this.#trajectories?.write(csvLines([this.#table.header]));
  }

  async #writeSample() {
    if (this.#measures) await this.#measures.write(csvLines([this.#measureRow()]));
    for (const rows of this.#table?.sample() ?? []) {
      if (this.#trajectories?.isClosed) return;
      await this.#trajectories?.write(csvLines(rows));
    }
  }

  #measureRow() {
    const world = this.#world;
    const metrics = world.metrics(this.#options.group);
    this.#hasSeenGroup ||= metrics.count > 0;
    const measures = measureValues(world).map(([, value]) => value);
    return [world.tick, cleanTime(world.time), ...METRIC_NAMES.map((name) => metrics[name]), ...measures];
  }
}
