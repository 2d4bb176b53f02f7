// Other libraries, each given the benchmark's work in its own terms. Each function here sets a
// library up, and returns what runs one tick of it.
import * as flocc from "flocc";
import { BehaviourTree, State } from "mistreevous";
// @ts-expect-error Yuka ships no types.
import * as Yuka from "yuka";
import {
  AVOIDANCE_WEIGHT,
  BIRDS_PER_AREA,
  BIRDS_PER_VOLUME,
  COHESION_WEIGHT,
  DT,
  MAX_SPEED,
  NEIGHBOR_RADIUS,
  SMOOTH_TIME,
} from "./scenes.js";

/** @import { Agents } from "../www/api/index.js" */

/** Yuka's grid has a fixed size, so it is made this much wider than the flock, for birds that fly outward. */
const YUKA_GRID_MARGIN = 12;

/** Yuka is raced with cells of each of these sides, and its best time counts. */
export const YUKA_CELL_SIDES = [1, 1.5, 3];

/** Steered cohesion turns toward the neighbours over this many ticks. */
const SMOOTH_TICKS = SMOOTH_TIME / DT;
/** At its top speed, a bird takes this many ticks to fly one unit. */
const TICKS_PER_UNIT = 1 / (MAX_SPEED * DT);

/** A deer's wandering, after `critter`: how often it picks a new goal, how far off, and when it has arrived. */
const WANDER = { chance: 0.65, minDistance: 3, extraDistance: 9, arrivalDistance: 0.2 };
const DEER_STEP = 0.9 * DT;

/**
 * One flock in Yuka, with its own three behaviours and cell-space partitioning. Yuka works in three
 * dimensions with forces and rotations, and its separation reaches to the neighbour radius.
 * @param {Agents} agents
 * @param {number} cellSide
 */
export function yukaFlock({ count, x, y, z, heading, pitch }, cellSide) {
  const manager = new Yuka.EntityManager();
  const side = (z ? Math.cbrt(count / BIRDS_PER_VOLUME) : Math.sqrt(count / BIRDS_PER_AREA)) + YUKA_GRID_MARGIN;
  const cellsPerSide = Math.ceil(side / cellSide);
  // Yuka's y points up. A plane flock lies in its x-z plane, so that grid is one cell high.
  const height = z ? side : 1;
  manager.spatialIndex = new Yuka.CellSpacePartitioning(
    side,
    height,
    side,
    cellsPerSide,
    z ? cellsPerSide : 1,
    cellsPerSide,
  );
  const behaviours = [new Yuka.CohesionBehavior(), new Yuka.AlignmentBehavior(), new Yuka.SeparationBehavior()];
  for (let i = 0; i < count; i++) {
    const vehicle = new Yuka.Vehicle();
    vehicle.updateNeighborhood = true;
    vehicle.neighborhoodRadius = NEIGHBOR_RADIUS;
    vehicle.maxSpeed = MAX_SPEED;
    vehicle.position.set(x[i], z?.[i] ?? 0, y[i]);
    const angleUp = pitch?.[i] ?? 0;
    const levelSpeed = MAX_SPEED * Math.cos(angleUp);
    vehicle.velocity.set(
      levelSpeed * Math.cos(heading[i]),
      MAX_SPEED * Math.sin(angleUp),
      levelSpeed * Math.sin(heading[i]),
    );
    for (const behaviour of behaviours) vehicle.steering.add(behaviour);
    manager.add(vehicle);
  }
  return () => manager.update(DT);
}

/**
 * One flock in flocc, on its k-d tree. It has no steering of its own, so the rules are written
 * here, in one pass over the neighbours.
 * @param {Agents} agents
 * @param {number} avoidanceRadius
 */
export function floccFlock({ count, x, y, heading }, avoidanceRadius) {
  // Node takes its CommonJS build, and a bundler its modules.
  const { Agent, Environment, KDTree } = Reflect.get(flocc, "default") ?? flocc;
  const environment = new Environment({ torus: false });
  /** @param {any} bird */
  const tick = (bird) => {
    const me = bird.getData();
    let neighborCount = 0;
    let cohesionX = 0;
    let cohesionY = 0;
    let alignmentX = 0;
    let alignmentY = 0;
    let avoidanceX = 0;
    let avoidanceY = 0;
    for (const other of tree.agentsWithinDistance(bird, NEIGHBOR_RADIUS)) {
      const neighbor = other.getData();
      const dx = neighbor.x - me.x;
      const dy = neighbor.y - me.y;
      const push = Math.min(0, 1 / avoidanceRadius - 1 / Math.sqrt(dx * dx + dy * dy));
      neighborCount++;
      cohesionX += dx;
      cohesionY += dy;
      alignmentX += neighbor.dirX;
      alignmentY += neighbor.dirY;
      avoidanceX += dx * push;
      avoidanceY += dy * push;
    }
    let sumX = me.dirX;
    let sumY = me.dirY;
    if (neighborCount > 0) {
      const steeredX = me.dirX + (cohesionX / neighborCount - me.dirX) / SMOOTH_TICKS;
      const steeredY = me.dirY + (cohesionY / neighborCount - me.dirY) / SMOOTH_TICKS;
      sumX = COHESION_WEIGHT * steeredX + alignmentX / neighborCount + AVOIDANCE_WEIGHT * avoidanceX;
      sumY = COHESION_WEIGHT * steeredY + alignmentY / neighborCount + AVOIDANCE_WEIGHT * avoidanceY;
    }
    const length = Math.sqrt(sumX * sumX + sumY * sumY);
    const dirX = sumX / length;
    const dirY = sumY / length;
    // flocc applies what is returned after all agents have had their turn.
    return { dirX, dirY, x: me.x + dirX / TICKS_PER_UNIT, y: me.y + dirY / TICKS_PER_UNIT };
  };
  for (let i = 0; i < count; i++) {
    const bird = new Agent({ x: x[i], y: y[i], dirX: Math.cos(heading[i]), dirY: Math.sin(heading[i]), tick });
    // `false` spares it from rebalancing a tree for each bird that is added.
    environment.addAgent(bird, false);
  }
  const tree = new KDTree(environment.getAgents(), 2);
  environment.use(tree);
  return () => environment.tick();
}

/** The tree `critter` in mistreevous's language. A leaf that only sets something is `Done`. */
const CRITTER = `root { selector {
  sequence { condition [IsFleeing] action [Done] sequence { action [Done] action [Done] action [Pick] action [Walk] } }
  sequence while(IsCalm) { action [Done] action [Done] sequence { action [Pick] action [Done] action [Walk] } action [Done] action [Done] wait [3000] }
} }`;

/**
 * Deer on a tree of the shape of `critter`. They only walk straight at a constant speed: there is
 * no easing, route, wall or collision.
 * @param {number} count
 */
export function mistreevousHerd(count) {
  const trees = Array.from({ length: count }, () => {
    const deer = {
      x: 0,
      goal: 0,
      IsFleeing: () => false,
      IsCalm: () => true,
      Done: () => State.SUCCEEDED,
      Pick() {
        if (Math.random() < WANDER.chance) {
          deer.goal = deer.x + WANDER.minDistance + WANDER.extraDistance * Math.random();
        }
        return State.SUCCEEDED;
      },
      Walk() {
        if (deer.goal - deer.x < WANDER.arrivalDistance) return State.SUCCEEDED;
        deer.x += DEER_STEP;
        return State.RUNNING;
      },
    };
    return new BehaviourTree(CRITTER, deer, { getDeltaTime: () => DT });
  });
  return () => {
    for (const tree of trees) tree.step();
  };
}
