// Runs a line of the console.
import { createWorld, parseScene } from "../api/index.js";
import { newOrigin, sourceOf } from "./work/source.js";

/** @import { World } from "../api/index.js" */
/** @import { Workspace } from "./work/workspace.js" */

const SWARM_COMMAND = /^(\w+:)?swarm\s/i;

/** @param {World} world */
function spawnsOnlyBugs(world) {
  /** @type {{ prefab: string }[]} */
  const entries = world.get("/spawn");
  return entries.length > 0 && entries.every(({ prefab }) => prefab.toLowerCase() === "bug");
}

/**
 * `swarm` replaces every agent with bugs. In a field that was made for deer they would be specks, under a
 * legend and buttons for deer. So it is run in the scene of the swarm, which gets the user's files and code.
 * @param {Workspace} workspace
 * @param {World} world
 * @param {string} line
 */
async function runInSwarmScene(workspace, world, line) {
  const { assets, brains, prefabs } = world.get("");
  // A prefab that is written out would take the place of its file.
  const ownPrefabs = Object.entries(prefabs).filter(([name]) => !Object.hasOwn(assets, `${name}.prefab`));
  const scene = { ...(await parseScene("swarm")), assets, brains, prefabs: Object.fromEntries(ownPrefabs) };
  const origin = newOrigin({ address: "#scene=swarm", name: "swarm", needsStoring: true });
  let reply = "";
  const opened = await workspace.open(
    async ({ signal }) => {
      const swarm = await createWorld(scene, { ...world._functions, signal });
      try {
        reply = swarm.command(line);
      } catch (error) {
        swarm.free();
        throw error;
      }
      return swarm;
    },
    { label: `“${line}”`, isFromScene: true, findSource: (swarm) => sourceOf(origin, swarm.recording()) },
  );
  return opened ? `${reply} They are in the Swarm scene; Undo goes back to the last one.` : "It was cancelled.";
}

/**
 * @param {Workspace} workspace
 * @param {string} line
 * @returns {Promise<string>} The reply.
 */
export async function runCommand(workspace, line) {
  const world = /** @type {World} */ (workspace.world);
  if (SWARM_COMMAND.test(line) && !spawnsOnlyBugs(world)) return runInSwarmScene(workspace, world, line);
  return world.command(line);
}
