// Puts one run of a sweep on show, at its first tick.
import { createWorld } from "../../api/index.js";
import { sceneWithSettings } from "../../api/sweep/scene-settings.js";
import { Draft } from "../code/drafts.js";
import { newOrigin, sourceOf } from "../work/source.js";
import { describeSettings } from "./wording.js";

/** @import { Cell, PageSweep } from "../activities/sweep-job.js" */
/** @import { Page } from "../page.js" */
/** @import { Origin } from "../work/source.js" */

/**
 * It is a new origin, so Undo and the browser's Back both lead to the work that it replaces.
 * @param {Page} page
 * @param {PageSweep} sweep
 * @param {Cell} cell
 * @param {number} seed
 * @returns {Promise<Origin | undefined>} Nothing, if it was cancelled.
 */
export async function openRun(page, { scene, axes }, cell, seed) {
  const origin = newOrigin({ address: "#", name: "sweep/run", needsStoring: true });
  const world = await page.workspace.open(
    async ({ signal }) => createWorld(await sceneWithSettings(scene, cell.settings, { signal }), { seed, signal }),
    {
      label: "opening a run of the sweep",
      findSource(opened) {
        // A draft of an earlier run's scene is not about this one.
        new Draft("Scene", origin.name).setAside();
        return sourceOf(origin, opened.recording());
      },
    },
  );
  if (!world) return undefined;
  page.status.show({ text: `Opened the run of ${describeSettings(axes, cell)}, seed ${seed}.` });
  return origin;
}
