// `flockwork replay`: plays a recording or a link to its end, and says whether it reaches the recorded hash.
import { fromLink, replay } from "../../api/index.js";
import { EXIT_BAD_INPUT } from "../failures.js";
import { displayName, errorIn, LINK, readTextFile } from "../input.js";
import { Output, STANDARD_STREAM } from "../output.js";
import { tellLogRecord, withProgressBar } from "../terminal.js";

const PERCENT = 100;

/** @param {string} argument A link, or the path of a file that holds a recording or a link. */
export async function replayCommand(argument) {
  const isLink = LINK.test(argument);
  const name = isLink ? "<link>" : displayName(argument);
  const text = isLink ? argument : await readTextFile(argument);
  const world = await play(text).catch((thrown) => Promise.reject(errorIn(name, thrown)));

  for (const record of world.log()) tellLogRecord(name, record);
  const verdict = world.matchesRecording ? "matches" : "does not match";
  if (!world.matchesRecording) process.exitCode = EXIT_BAD_INPUT;
  await new Output(STANDARD_STREAM).write(`The hash ${verdict}: ${world.hash()} at tick ${world.tick}.\n`);
}

/** @param {string} text */
async function play(text) {
  const recording = LINK.test(text) ? await fromLink(text) : text;
  return withProgressBar({ unit: "per cent", total: PERCENT }, (report) =>
    replay(recording, { onProgress: (fraction) => report(Math.floor(fraction * PERCENT)) }),
  );
}
