// What a highlight and the inspector show of an agent's senses, and of the neighbours that its steering rules look at.

/** @import { Inspection, SteeringMind } from "../../api/types.js" */
/** @import { World } from "../../api/world.js" */

/**
 * @typedef {object} Sense
 * @property {string} name
 * @property {number[]} members Their ids, nearest first.
 * @property {boolean} isOfObstacles
 * @property {number} [radius] It is absent for a sense of the nearest few, however far they are.
 * @property {number} [fieldOfView]
 */

/** These rules look at the neighbours within a steering mind's radii. */
const NEIGHBOR_RULES = ["cohesion", "steeredCohesion", "alignment", "avoidance", "zones"];

/** @param {SteeringMind} mind */
export function looksAtNeighbors({ rules }) {
  return rules.some(({ type }) => NEIGHBOR_RULES.includes(type));
}

/**
 * @param {World} world
 * @param {Inspection} agent
 * @returns {Sense[]}
 */
export function sensesOf(world, agent) {
  const senses = Object.entries(agent.senses);
  if (senses.length === 0) return [];
  const settings = world.get("/prefabs")[agent.prefab]?.senses;
  return senses.map(([name, members]) => {
    const { radius, fieldOfView, layer } = settings?.[name] ?? {};
    // The brackets keep the name of a param from being taken for that of a measure.
    const reach = typeof radius === "string" ? Number(world.measure(`(${radius})`)) : radius;
    return { name, members, isOfObstacles: Boolean(layer), radius: reach, fieldOfView };
  });
}
