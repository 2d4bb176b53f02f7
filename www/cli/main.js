// The program `flockwork`: its commands and their options.
import { availableParallelism } from "node:os";
import { Command, CommanderError, Option } from "commander";
import { checkCommand } from "./commands/check.js";
import { replayCommand } from "./commands/replay.js";
import { runCommand } from "./commands/run.js";
import { sweepCommand } from "./commands/sweep.js";
import { BadInput, EXIT_BAD_INPUT, EXIT_WRONG_CALL, WrongCall } from "./failures.js";
import { CHECK_HELP, PROGRAM_HELP, REPLAY_HELP, RUN_HELP, SWEEP_HELP } from "./help.js";
import { tell } from "./terminal.js";
import { addSetting, addVariation, MAX_SEED, readSeeds, readShard, wholeNumber } from "./values.js";

const DEFAULT_RUN_TICKS = 1000;
const DEFAULT_TICKS_PER_SAMPLE = 10;

// More than these is taken for a mistake. The limit on a sweep's ticks is that of the function `sweep`.
const MAX_RUN_TICKS = 1e9;
const MAX_SWEEP_TICKS = 1e7;
const MAX_JOBS = 1024;

const SCENE_ARGUMENT = "a scene's file, or the name of a built-in scene";

const setOption = () =>
  new Option("--set <pointer=value>", "change a setting before the world is made (repeatable)").argParser(addSetting);
const assetOption = () =>
  new Option("--asset <file>", "add a .csv, .behavior, .group or .prefab file to the scene (repeatable)").argParser(
    (path, /** @type {string[]} */ earlier = []) => [...earlier, path],
  );
const groupOption = () => new Option("--group <label>", "take the metrics of those who carry this label");

const program = new Command("flockwork")
  .description("Runs, sweeps, checks and replays Flockwork's simulations of collective behaviour.")
  .version(import.meta.env.FLOCKWORK_VERSION)
  .addHelpText("after", PROGRAM_HELP)
  .showHelpAfterError("Add --help to see the options, with examples.")
  .exitOverride();

program
  .command("run")
  .description("run a scene once, and write its measures as CSV")
  .argument("<scene>", SCENE_ARGUMENT)
  .option("--seed <number>", "the seed, in place of the scene's", wholeNumber(0, MAX_SEED))
  .option("--ticks <count>", "the length of the run", wholeNumber(0, MAX_RUN_TICKS), DEFAULT_RUN_TICKS)
  .option("--every <ticks>", "the ticks between samples", wholeNumber(1, MAX_RUN_TICKS), DEFAULT_TICKS_PER_SAMPLE)
  .addOption(setOption())
  .addOption(assetOption())
  .addOption(groupOption())
  .option("--out <file>", "write the measures here, and not to standard output")
  .option("--trajectories <file>", "write each agent's path here; - is standard output")
  .option("--unwrap", "let paths go on over the edges of a wrapped world")
  .option("--recording <file>", "save the run, for replay or the playground")
  .addHelpText("after", RUN_HELP)
  .action(runCommand);

program
  .command("sweep")
  .description("run every combination of settings, with a row for each run")
  .argument("<scene>", SCENE_ARGUMENT)
  .option("--vary <pointer=values>", "a setting and the values to try (repeatable)", addVariation)
  .addOption(setOption())
  .addOption(assetOption())
  .option("--seeds <count or list>", "20 for seeds 1 to 20, or 3,5,8, or 101:120 (default: 4)", readSeeds)
  .option("--ticks <count>", "the length of a run, with its warm-up (default: 1500)", wholeNumber(0, MAX_SWEEP_TICKS))
  .option("--warmup <ticks>", "the unmeasured start (default: a third of --ticks)", wholeNumber(0, MAX_SWEEP_TICKS))
  .option("--every <ticks>", "the ticks between samples (default: 10)", wholeNumber(1, MAX_SWEEP_TICKS))
  .addOption(groupOption())
  .addOption(
    new Option("--jobs <count>", "how many runs to do at once")
      .argParser(wholeNumber(1, MAX_JOBS))
      .default(availableParallelism(), "one for each core"),
  )
  .option("--shard <number/count>", "do one share of the runs, such as 3/16", readShard)
  .option("--out <file>", "write the rows here, or go on where this file stops")
  .addHelpText("after", SWEEP_HELP)
  .action(sweepCommand);

program
  .command("check")
  .description("open scenes, and report their faults by line and column")
  .argument("<scenes...>", "scenes' files")
  .addOption(assetOption())
  .option("--ticks <count>", "run each scene too, to find faults of its minds", wholeNumber(0, MAX_RUN_TICKS), 0)
  .option("--strict", "fail on a warning too")
  .addHelpText("after", CHECK_HELP)
  .action(checkCommand);

program
  .command("replay")
  .description("play a recording or a link, and say whether its hash matches")
  .argument("<run>", "a recording's file, a link, or a file that holds a link")
  .addHelpText("after", REPLAY_HELP)
  .action(replayCommand);

/**
 * Says why a command has ended early, and gives the exit code.
 * @param {unknown} thrown
 */
function report(thrown) {
  // The parser has written its own message, or the help that was asked for.
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
  if (thrown instanceof WrongCall) {
    tell(`error: ${thrown.message}`);
    return EXIT_WRONG_CALL;
  }
  if (!(thrown instanceof BadInput)) throw thrown;
  tell(thrown.message);
  return EXIT_BAD_INPUT;
}

// Data is written through `Output`, which hears of its own failures. Help and messages that nobody reads are dropped.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (thrown) {
  process.exitCode = report(thrown);
}
