// `flockwork sweep`: a run for each combination of settings and each seed, with a row of CSV for each run.
import { statSync } from "node:fs";
import { readPlan } from "../../api/sweep/plan.js";
import { BadInput, WrongCall } from "../failures.js";
import { errorIn } from "../input.js";
import { interruptibly } from "../interruption.js";
import { checkOutputs, Output, STANDARD_STREAM } from "../output.js";
import { SceneFile } from "../scene-file.js";
import { resultsInOrder } from "../sweep/run-pool.js";
import { SweepFile } from "../sweep/sweep-file.js";
import { SweepTable, sweepId } from "../sweep/sweep-table.js";
import { tryCombinations } from "../sweep/trial.js";
import { tell, tellLogRecord, withProgressBar } from "../terminal.js";

/** @import { FlockworkError, LogRecord } from "../../api/index.js" */
/** @import { Run } from "../sweep/sweep-table.js" */

/**
 * @typedef {object} SweepOptions
 * @property {Record<string, unknown>} [set]
 * @property {Record<string, unknown[]>} [vary]
 * @property {string[]} [asset]
 * @property {number[]} [seeds]
 * @property {number} [ticks]
 * @property {number} [warmup]
 * @property {number} [every]
 * @property {string} [group]
 * @property {number} jobs
 * @property {{ number: number, count: number }} [shard]
 * @property {string} [out]
 */

/** A thousand runs may each have something new to say, and a few of them show the cause. */
const MAX_MESSAGES = 20;

/**
 * @param {string} sceneArgument
 * @param {SweepOptions} options
 */
export async function sweepCommand(sceneArgument, options) {
  const { jobs, out = STANDARD_STREAM, shard = { number: 1, count: 1 } } = options;
  const { grid, allRuns, seeds, sampling } = planOf(options);
  const scene = await SceneFile.open(sceneArgument, options.asset, grid);
  checkOutputs(scene.paths, { "--out": out });

  // Shards take runs in turn, so that each gets its part of the slow settings.
  const runs = allRuns.filter((_, index) => index % shard.count === shard.number - 1);
  const isWhole = shard.count === 1;
  // The first combination gives every shard the same header, even one that has no runs.
  const combinations = new Set([allRuns[0], ...runs].map(({ settings }) => settings));
  const measureNames = await tryCombinations(scene, [...combinations], { seeds, sampling });
  scene.warnOfUnusedTables();

  const id = sweepId({ version: import.meta.env.FLOCKWORK_VERSION, scene: scene.parsed, grid, seeds, sampling });
  const table = new SweepTable({ id, pointers: Object.keys(grid), measureNames });
  const file = canHoldRows(out) ? new SweepFile(out, table, runs) : undefined;
  const output = file ?? new Output(out);
  const earlierCount = file?.doneCount ?? 0;
  if (earlierCount > 0) tell(`${out} has ${earlierCount} of the ${runs.length} runs already.`);
  if (!file?.hasHeader) await output.write(table.header);

  let doneCount = earlierCount;
  let isGroupCarried = sampling.group === undefined || Boolean(file?.hasCountedAnyone);
  const passLogOn = logFilter(scene);
  /**
   * @param {AbortSignal} signal
   * @param {(done: number) => void} report
   */
  const writeRows = async (signal, report) => {
    const results = resultsInOrder(runs.slice(doneCount), { scene: scene.source, sampling, jobs, signal });
    try {
      for await (const result of results) {
        passLogOn(runs[doneCount], result.log);
        isGroupCarried ||= result.isGroupCarried;
        await output.write(table.line(runs[doneCount], result));
        if (output.isClosed) return;
        report(++doneCount);
      }
    } catch (thrown) {
      throw errorIn(describeRun(scene, runs[doneCount]), thrown, {});
    }
  };
  const progress = { unit: "runs", total: runs.length, done: doneCount, isHidden: output.isTerminal };
  await interruptibly(
    (signal) => withProgressBar(progress, (report) => writeRows(signal, report)),
    () => `Stopped after ${doneCount} of ${runs.length} runs.${file ? " The same command goes on from there." : ""}`,
  );

  if (isGroupCarried || output.isClosed || runs.length === 0) return;
  const nobodyCarries = `${scene.name}: Nobody carries the label ${JSON.stringify(sampling.group)}`;
  // A shard cannot know what the others have seen.
  if (!isWhole) return tell(`${nobodyCarries} in any sample of this shard's ${runs.length} runs.`);
  if (earlierCount > 0) {
    tell(`Every row of ${out} has a count of 0. Its earlier runs are done again, to look between their samples.`);
    if (await findsCarrier(runs.slice(0, earlierCount), { scene: scene.source, sampling, jobs })) return;
  }
  throw new BadInput(`${nobodyCarries} in any run.`);
}

/**
 * Does runs until one has a carrier of the group. A row does not show one who was gone by the next sample.
 * @param {Run[]} runs
 * @param {Omit<Parameters<typeof resultsInOrder>[1], "signal">} options
 */
async function findsCarrier(runs, options) {
  let isFound = false;
  /**
   * @param {AbortSignal} signal
   * @param {(done: number) => void} report
   */
  const search = async (signal, report) => {
    let doneCount = 0;
    for await (const { isGroupCarried } of resultsInOrder(runs, { ...options, signal })) {
      isFound = isGroupCarried;
      if (isFound) return;
      report(++doneCount);
    }
  };
  await interruptibly(
    (signal) => withProgressBar({ unit: "runs", total: runs.length }, (report) => search(signal, report)),
    () => "Stopped before a carrier was found. The file has all its rows.",
  );
  return isFound;
}

/**
 * The runs of the whole sweep, in the order of its rows.
 * @param {SweepOptions} options
 */
function planOf({ set = {}, vary = {}, seeds: givenSeeds, ticks, warmup, every, group }) {
  const repeated = Object.keys(vary).find((pointer) => Object.hasOwn(set, pointer));
  if (repeated) throw new WrongCall(`${repeated} is given to both --set and --vary.`);
  if ("/seed" in set || "/seed" in vary) throw new WrongCall("Give a sweep's seeds with --seeds, not as /seed.");
  if (ticks !== undefined && warmup !== undefined && warmup > ticks) {
    throw new WrongCall("--warmup cannot be more than --ticks, which includes it.");
  }
  // A setting that is the same in every run has its column too, so that a row tells all that it was made with.
  const constants = Object.entries(set).map(([pointer, value]) => [pointer, [value]]);
  const grid = { ...Object.fromEntries(constants), ...vary };
  try {
    const { variants, seeds, sampling } = readPlan({ grid, seeds: givenSeeds, ticks, warmup, every, group });
    const allRuns = variants.flatMap(({ settings }) => seeds.map((seed) => ({ settings, seed })));
    return { grid, allRuns, seeds, sampling };
  } catch (thrown) {
    throw new WrongCall(/** @type {FlockworkError} */ (thrown).message);
  }
}

/**
 * Whether a path is that of a file, or of none yet. A pipe or a device cannot be read back.
 * @param {string} path
 */
function canHoldRows(path) {
  if (path === STANDARD_STREAM) return false;
  try {
    return statSync(path).isFile();
  } catch {
    return true;
  }
}

/**
 * @param {SceneFile} scene
 * @param {Run} run
 */
function describeRun(scene, { settings, seed }) {
  return `${scene.describe(settings)}, seed ${seed}`;
}

/**
 * Gives a function that passes on each warning and error once, with the first run that had it.
 * @param {SceneFile} scene
 */
function logFilter(scene) {
  const told = new Set();
  return (/** @type {Run} */ run, /** @type {LogRecord[]} */ log) => {
    for (const record of log) {
      if (record.level === "log" || told.has(record.text) || told.size > MAX_MESSAGES) continue;
      told.add(record.text);
      if (told.size > MAX_MESSAGES) tell('Further warnings are left out. "flockwork run" shows all those of a run.');
      else tellLogRecord(describeRun(scene, run), record);
    }
  };
}
