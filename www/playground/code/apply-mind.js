// Loads the text of a tree or a brain, and gives it to agents.
import { FlockworkError } from "../../api/index.js";
import { pointerTo } from "../pointers.js";
import { counted } from "../status-line.js";

/** @import { World } from "../../api/index.js" */
/** @import { Problem } from "../widgets/code-editor.js" */

/**
 * Those who can be given a mind: a group, or the agents of a prefab that has no label and no rules.
 * @typedef {{ title: string, label?: string, prefab?: string }} Recipients
 */

/**
 * @param {World} world
 * @returns {Recipients[]}
 */
export function listRecipients(world) {
  const settings = world.get("/prefabs");
  const unlabelled = world.looks().filter((look) => look.groups.length === 0 && !settings[look.prefab]?.steering);
  const prefabs = new Set(unlabelled.map((look) => look.prefab));
  return [
    ...world.names().groups.map((label) => ({ title: label, label })),
    ...[...prefabs].map((prefab) => ({ title: `every ${prefab}`, prefab })),
  ];
}

/**
 * Agents that share a look have the same prefab and the same mind, so one of them can be asked for all.
 * @param {World} world
 */
function listKinds(world) {
  const kinds = world.looks().map((look) => ({ look, id: 0, count: 0 }));
  const view = world.view();
  for (const [index, lookIndex] of view.look.entries()) {
    kinds[lookIndex].id = view.id[index];
    kinds[lookIndex].count++;
  }
  return kinds.filter((kind) => kind.count > 0);
}

/**
 * Whether a member of a group has not taken a mind from its prefab, as when another was assigned to it.
 * @param {World} world
 * @param {string} label
 * @param {string[]} changedPrefabs
 */
function isAnyLeftOut(world, label, changedPrefabs) {
  const members = listKinds(world).filter(({ look }) => look.groups.includes(label) || look.hive === label);
  return members.some(({ look, id }) => !changedPrefabs.includes(look.prefab) || world.inspect(id).assigned);
}

/**
 * The mind goes into the recipients' prefabs. So later spawns have it too, as has a saved scene, and a
 * preset can replace it. But a prefab's steering rules would be lost that way, so a flock is assigned
 * the mind, and `restore` gives it its rules back.
 * @param {World} world
 * @param {Recipients} recipients
 * @param {"behavior" | "brain"} key
 * @param {string} name
 */
function give(world, { label, prefab }, key, name) {
  const settings = world.get("/prefabs");
  const reached = Object.keys(settings).filter((it) => it === prefab || settings[it].groups?.includes(label));
  const prefabs = reached.filter((it) => !settings[it].steering);
  if (prefabs.length > 0) {
    world.set(Object.fromEntries(prefabs.map((it) => [`${pointerTo("prefabs", it)}/${key}`, name])));
  }
  if (label && isAnyLeftOut(world, label, prefabs)) world.assign(label, key === "brain" ? { brain: name } : name);
}

/**
 * @param {string} name
 * @param {number} agents How many run it.
 */
function reportOn(name, agents) {
  if (agents === 0) return `Loaded ${name}, but no agent runs it. Choose some under “Give it to”, or spawn some.`;
  return `Loaded ${name}. It runs in ${counted(agents, "agent")}.`;
}

/**
 * @param {World} world
 * @param {{ name: string, text: string, recipients?: Recipients }} tree
 * @returns {{ report: string, warnings: Problem[] }}
 */
export function applyTree(world, { name, text, recipients }) {
  const fileName = `${name}.behavior`;
  // The world would take a tree that cannot run, since what it lacks may be in the next file.
  const { unusable } = world.checkAsset(fileName, text);
  if (unusable) {
    const { message, line, column } = unusable;
    throw new FlockworkError("invalid-value", `${name} was not loaded. ${message}`, { line, column });
  }

  const { problems } = world.loadAsset(fileName, text);
  if (recipients) give(world, recipients, "behavior", name);
  const { agents } = world.checkAsset(fileName, text);
  const lines = problems.map(({ line, message }) => `Line ${line}: ${message}`);
  return {
    report: [reportOn(name, agents), ...lines].join("\n"),
    warnings: problems.map((problem) => ({ ...problem, severity: "warning" })),
  };
}

/**
 * @param {World} world
 * @param {{ name: string, text: string, recipients?: Recipients }} brain
 * @returns {Promise<{ report: string, warnings: Problem[] }>}
 */
export async function applyBrain(world, { name, text, recipients }) {
  let { agents } = await world.loadBrain(name, text);
  if (recipients) {
    give(world, recipients, "brain", name);
    agents = countThinkers(world, name);
  }
  return { report: reportOn(name, agents), warnings: [] };
}

/**
 * How many agents run a brain.
 * @param {World} world
 * @param {string} name
 */
function countThinkers(world, name) {
  let thinkers = 0;
  for (const { id, count } of listKinds(world)) {
    const { mind } = world.inspect(id);
    if (mind?.type === "brain" && mind.name === name) thinkers += count;
  }
  return thinkers;
}
