// What each tab of the Code panel edits: its names, and the text that a world has for each.
import { formatScene } from "../files/scene-text.js";
import { draftNames } from "./drafts.js";

/** @import { World } from "../../api/index.js" */
/** @import { Tab } from "./drafts.js" */

/** @type {Tab[]} */
export const TABS = ["Scene", "Tree", "Brain"];

// The editors start on these, so that there is something that works to try at once.
export const DEFAULT_NAMES = { Scene: "", Tree: "critter", Brain: "mine" };
export const EXAMPLES = {
  Scene: "{}",
  Tree: "{ sequence: [\n  { lookup: { tree: doRandomMove } },\n  { sleep: { time: 1 } },\n] }\n",
  Brain: `(me, agents, things, tools) => {
  const prey = agents[0];
  if (!prey) return { accel: 0.5, turn: 1 };
  const bearing = Math.atan2(prey.y - me.y, prey.x - me.x);
  return { accel: 1, turn: 4 * tools.angleDiff(bearing, me.heading) };
}
`,
};

/**
 * The trees or the brains that have a text, in the world or among the user's drafts.
 * @param {World} world
 * @param {"Tree" | "Brain"} tab
 */
export function documentNames(world, tab) {
  const inWorld = tab === "Tree" ? world.names().trees : Object.keys(world.get("/brains"));
  return [...new Set([...inWorld, ...draftNames(tab)])].sort((a, b) => a.localeCompare(b));
}

/**
 * @param {World} world
 * @param {Tab} tab
 * @param {string} name
 * @returns {string | null} `null` if the world has no such tree or brain.
 */
export function textInWorld(world, tab, name) {
  if (tab === "Scene") return formatScene(world.scene());
  if (tab === "Tree") return world.names().trees.includes(name) ? world.treeText(name) : null;
  const brains = world.get("/brains");
  return Object.hasOwn(brains, name) ? brains[name] : null;
}
