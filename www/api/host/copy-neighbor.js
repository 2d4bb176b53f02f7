// Keeps the objects that a trusted brain is shown in V8's young generation, where they cost least.
//
// V8 judges once whether the objects of a literal are long-lived. During a major collection, each that is
// stored in a list or a closure seems so. If that falls in a brain's first ticks, all later ones go to the
// old generation, which triples the brain's cost. V8 makes no such judgement of a constructor.

/** @import { Neighbor } from "../types.js" */

/**
 * It copies the fields that `runBatch` gives every neighbour. Heights and vars are added to the copy later.
 * @this {Neighbor}
 * @param {Neighbor} agent
 */
function PlainNeighbor(agent) {
  this.id = agent.id;
  this.prefab = agent.prefab;
  this.x = agent.x;
  this.y = agent.y;
  this.heading = agent.heading;
  this.speed = agent.speed;
  this.radius = agent.radius;
}
// A brain is shown plain objects.
PlainNeighbor.prototype = Object.prototype;

/**
 * @param {Neighbor} agent
 * @returns {Neighbor}
 */
export function copyNeighbor(agent) {
  // @ts-expect-error TypeScript allows `new` only on a class, whose objects would not be plain.
  return new PlainNeighbor(agent);
}
