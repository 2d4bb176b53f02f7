// The tables for the command line. It runs as a process of its own, so they are made in Node alone.
import { execFileSync, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/process.js";
import { race, rounded } from "./timing.js";

const PROGRAM = join(root, "dist/cli/flockwork.js");

/** A turn takes seconds. The number is odd, so that one turn is the median. */
const ROUNDS = 3;

const SWEEP = "sweep epidemic --vary /params/contagion=0.1:1:0.1 --vary /params/pace=1,2 --seeds 4 --ticks 2000";

/** The shorter export is long enough for the JavaScript heap to have reached its working size. */
const EXPORT_TICKS = 2500;
const EXPORT_AGENTS = 200;
const EXPORT = `run vicsek --seed 1 --set /spawn/0/count=${EXPORT_AGENTS} --every 1 --unwrap`;

/** Node loads this before the program. It tells the process's peak memory, in kilobytes. */
const PEAK_MEMORY_REPORTER =
  "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

/** Times a whole sweep, from the start of its process to the end, with one job and with two. */
export function measureSweepJobs() {
  const sweepWith = (/** @type {string} */ jobs) => () =>
    execFileSync(process.execPath, [PROGRAM, ...SWEEP.split(" "), "--jobs", jobs]);
  const [oneJobMs, twoJobsMs] = race([sweepWith("1"), sweepWith("2")], ROUNDS);
  return [
    {
      work: "80 runs of the epidemic",
      "ms with one job": rounded(oneJobMs),
      "with two": rounded(twoJobsMs),
      "×": rounded(oneJobMs / twoJobsMs),
      target: "at least 1.6",
    },
  ];
}

/**
 * The peak memory in megabytes of a process that exports trajectories.
 * @param {number} ticks
 */
function peakMegabytes(ticks) {
  const options = ["--ticks", String(ticks), "--out", devNull, "--trajectories", devNull];
  const args = ["--import", PEAK_MEMORY_REPORTER, PROGRAM, ...EXPORT.split(" "), ...options];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(`The export failed: ${stderr}`);
  return Number(stderr) / 1024;
}

/** Sets the peak memory of an export against that of one with ten times the ticks. */
export function measureExportMemory() {
  const shortMegabytes = peakMegabytes(EXPORT_TICKS);
  const longMegabytes = peakMegabytes(10 * EXPORT_TICKS);
  return [
    {
      work: `${EXPORT_AGENTS} agents at each of ${EXPORT_TICKS} ticks, unwrapped`,
      "peak MB": rounded(shortMegabytes),
      "ten times the ticks": rounded(longMegabytes),
      "×": rounded(longMegabytes / shortMegabytes),
      target: "no more",
    },
  ];
}
