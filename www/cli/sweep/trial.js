// Tries a sweep's combinations before any run, and words what is wrong with one for the command line.
import { measureValues } from "../../api/measure-values.js";
import { tryVariants } from "../../api/sweep/plan.js";
import { BadInput } from "../failures.js";
import { withProgressBar } from "../terminal.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { CheckedPlan } from "../../api/sweep/plan.js" */
/** @import { SceneFile } from "../scene-file.js" */

/**
 * @param {SceneFile} scene
 * @param {Record<string, unknown>[]} combinations At least one.
 * @param {Omit<CheckedPlan, "variants">} plan
 * @returns {Promise<string[]>} The names of the measures, which are those of every run.
 */
export function tryCombinations(scene, combinations, plan) {
  return withProgressBar({ unit: "settings tried", total: combinations.length }, async (report) => {
    /** @type {string[]} */
    let measureNames = [];
    let triedCount = 0;
    /** @param {World} world */
    const compareMeasures = (world) => {
      const names = measureValues(world).map(([name]) => name);
      if (triedCount === 0) measureNames = names;
      if (JSON.stringify(names) !== JSON.stringify(measureNames)) {
        const difference = `Its measures are not those of ${scene.describe(combinations[0])}`;
        throw new BadInput(
          `${scene.describe(combinations[triedCount])}: ${difference}, so one table cannot hold both.`,
        );
      }
      report(++triedCount);
    };

    const variants = combinations.map((settings) => ({ settings }));
    try {
      await tryVariants(scene.source, { ...plan, variants }, {}, compareMeasures);
    } catch (thrown) {
      if (triedCount < combinations.length) throw await scene.explain(thrown, combinations[triedCount]);
      // Every world could be made, so the fault is that of the group.
      throw new BadInput(`${scene.name}: ${/** @type {FlockworkError} */ (thrown).reason} (at --group)`);
    }
    return measureNames;
  });
}
