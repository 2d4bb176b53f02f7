// Makes the first world of each combination before any run, so that a bad value is reported now and not
// in the middle of the night.
import { createWorld } from "../../api/index.js";
import { measureValues } from "../../api/measure-values.js";
import { mayCarry } from "../../api/sweep/group-check.js";
import { startingScene } from "../../api/sweep/plan.js";
import { BadInput } from "../failures.js";
import { withProgressBar } from "../terminal.js";

/** @import { SceneFile } from "../scene-file.js" */

/**
 * @param {SceneFile} scene
 * @param {Record<string, unknown>} settings
 * @param {{ seed: number, group?: string }} options
 */
async function tryOne(scene, settings, { seed, group }) {
  let world;
  try {
    world = await createWorld(await startingScene(scene.source, settings), { seed });
    const measureNames = measureValues(world).map(([name]) => name);
    return { measureNames, isGroupPossible: group === undefined || mayCarry(world, group) };
  } catch (thrown) {
    throw await scene.explain(thrown, settings);
  } finally {
    world?.free();
  }
}

/**
 * @param {SceneFile} scene
 * @param {Record<string, unknown>[]} combinations At least one.
 * @param {{ seed: number, group?: string }} options
 * @returns {Promise<{ measureNames: string[], isGroupPossible: boolean }>} The measures are those of every run.
 */
export function tryCombinations(scene, combinations, options) {
  return withProgressBar({ unit: "settings tried", total: combinations.length }, async (report) => {
    const [first, ...others] = combinations;
    const found = await tryOne(scene, first, options);
    for (const [index, settings] of others.entries()) {
      report(index + 1);
      const { measureNames, isGroupPossible } = await tryOne(scene, settings, options);
      if (JSON.stringify(measureNames) !== JSON.stringify(found.measureNames)) {
        const difference = `Its measures are not those of ${scene.describe(first)}`;
        throw new BadInput(`${scene.describe(settings)}: ${difference}, so one table cannot hold both.`);
      }
      found.isGroupPossible ||= isGroupPossible;
    }
    return found;
  });
}
