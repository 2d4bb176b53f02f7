// What `--help` says after the list of options.
import { scenes } from "../api/index.js";

const SCENE = `A scene is a JSON file, - for standard input, or one of these names:
${scenes.join(", ").replace(/(.{1,76})(?: |$)/g, "  $1\n")}`;

export const PROGRAM_HELP = `
Examples:
  flockwork run vicsek --seed 7 --ticks 2000 > order.csv
  flockwork sweep epidemic --vary /params/contagion=0.1:1:0.1 --out sweep.csv
  flockwork check my-scene.json
  flockwork replay flockwork-run.json

${SCENE}
Data goes to standard output, and all else to standard error. The exit code is
0, 1 for bad input, or 2 for a wrong call. "flockwork help run" tells more.`;

export const RUN_HELP = `
It writes tick, time, the metrics and the scene's measures: at tick 0, at every
sample, and at the last tick. Trajectories have a row for each agent in each of
those samples. Without a seed here or in the scene, it picks one and says which.

A pointer is the path to a setting in the scene's JSON, as in /spawn/0/count.
A value is a number, JSON, or else plain text.

${SCENE}
Examples:
  flockwork run epidemic --seed 7 --ticks 2000 --set /params/contagion=0.5
  flockwork run vicsek --ticks 500 --trajectories paths.csv --unwrap
  flockwork run my-scene.json --asset start.csv --recording run.json`;

export const SWEEP_HELP = `
It runs every combination of the varied values with every seed. A row has the
run's settings and seed, the means of the metrics and measures after the
warm-up, the final hash, and an id of the sweep. The bytes do not depend on
--jobs. If it is interrupted, the same command with the same --out does only
the missing runs. A file of another sweep is refused, and left as it is.

Values are a list or a range, which includes its end:
  1,2,5     0:1:0.25     red,blue     '[10,10],[20,20]'

${SCENE}
Examples:
  flockwork sweep epidemic --vary /params/contagion=0.1:1:0.1 \\
    --vary /params/pace=1,2 --seeds 20 --ticks 2000 --out epidemic.csv
  flockwork sweep vicsek --vary /spawn/0/count=50:400:50 --shard 3/16`;

export const CHECK_HELP = `
It opens every scene, and reports each fault as file:line:column: message.
The exit code is 1 if any scene has one.

Example:
  flockwork check --strict --ticks 100 figures/*.json`;

export const REPLAY_HELP = `
The exit code is 0 if the replay ends on the recorded hash, and 1 if not.
Put a link in quotes, since a shell takes # for the start of a comment.

Examples:
  flockwork replay flockwork-run.json
  flockwork replay 'https://example.org/flockwork/#run=1.eJy…'`;
