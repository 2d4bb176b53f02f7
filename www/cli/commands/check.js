// `flockwork check`: opens scenes, and says what is wrong with each and where.
import { createWorld } from "../../api/index.js";
import { BadInput, EXIT_BAD_INPUT } from "../failures.js";
import { Output, STANDARD_STREAM } from "../output.js";
import { SceneFile } from "../scene-file.js";
import { tell, tellLogRecord } from "../terminal.js";

/** @typedef {{ asset?: string[], ticks: number, strict?: boolean }} CheckOptions */

/** A scene that has no seed is tried with this one, so that a check never passes by luck one day and fails the next. */
const TRIAL_SEED = 1;

/**
 * @param {string[]} sceneArguments
 * @param {CheckOptions} options
 */
export async function checkCommand(sceneArguments, options) {
  const output = new Output(STANDARD_STREAM);
  for (const argument of sceneArguments) {
    try {
      const scene = await SceneFile.open(argument, options.asset);
      if (await passes(scene, options)) await output.write(`${scene.name}: ok\n`);
      else process.exitCode = EXIT_BAD_INPUT;
    } catch (thrown) {
      if (!(thrown instanceof BadInput)) throw thrown;
      tell(thrown.message);
      process.exitCode = EXIT_BAD_INPUT;
    }
  }
}

/**
 * Whether a scene that opens has nothing in its log to fail it.
 * @param {SceneFile} scene
 * @param {CheckOptions} options
 */
async function passes(scene, { ticks, strict }) {
  let world;
  try {
    world = await createWorld(scene.source, { seed: scene.parsed?.seed == null ? TRIAL_SEED : undefined });
    let hasFailed = false;
    // The log is read at every tick, since it keeps only its latest entries.
    for (let tick = 0; tick <= ticks; tick++) {
      if (tick > 0) world.step();
      for (const record of world.log().filter(({ level }) => level !== "log")) {
        tellLogRecord(scene.name, record);
        hasFailed ||= strict || record.level === "error";
      }
    }
    return !hasFailed;
  } catch (thrown) {
    throw await scene.explain(thrown);
  } finally {
    world?.free();
  }
}
