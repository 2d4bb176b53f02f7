// Other libraries, each given the benchmark's work in its own terms.
import * as flocc from "flocc";
import { BehaviourTree, State } from "mistreevous";
// @ts-expect-error Yuka ships no types.
import * as Yuka from "yuka";

/** @import { Agents } from "../www/api/index.js" */

const RADIUS = 1.5;

/**
 * One flock in Yuka, with its own three behaviours and cell-space partitioning. Yuka works in three
 * dimensions with forces and rotations, and its separation reaches to the neighbour radius.
 * @param {Agents} agents
 * @param {number} cell The side of a cell.
 */
export function yukaFlock({ count, x, y, heading }, cell) {
  const manager = new Yuka.EntityManager();
  const side = Math.sqrt(count / 2) + 12;
  manager.spatialIndex = new Yuka.CellSpacePartitioning(
    side,
    1,
    side,
    Math.ceil(side / cell),
    1,
    Math.ceil(side / cell),
  );
  const behaviours = [new Yuka.CohesionBehavior(), new Yuka.AlignmentBehavior(), new Yuka.SeparationBehavior()];
  for (let i = 0; i < count; i++) {
    const vehicle = Object.assign(new Yuka.Vehicle(), {
      updateNeighborhood: true,
      neighborhoodRadius: RADIUS,
      maxSpeed: 5,
    });
    vehicle.position.set(x[i], 0, y[i]);
    vehicle.velocity.set(5 * Math.cos(heading[i]), 0, 5 * Math.sin(heading[i]));
    for (const behaviour of behaviours) vehicle.steering.add(behaviour);
    manager.add(vehicle);
  }
  return () => manager.update(1 / 60);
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
    let [n, cx, cy, ax, ay, vx, vy] = [0, 0, 0, 0, 0, 0, 0];
    for (const other of tree.agentsWithinDistance(bird, RADIUS)) {
      const it = other.getData();
      const dx = it.x - me.x;
      const dy = it.y - me.y;
      const push = Math.min(0, 1 / avoidanceRadius - 1 / Math.sqrt(dx * dx + dy * dy));
      n++;
      cx += dx;
      cy += dy;
      ax += it.hx;
      ay += it.hy;
      vx += dx * push;
      vy += dy * push;
    }
    const sumX = n ? 4 * (me.hx + (cx / n - me.hx) / 30) + ax / n + 2 * vx : me.hx;
    const sumY = n ? 4 * (me.hy + (cy / n - me.hy) / 30) + ay / n + 2 * vy : me.hy;
    const length = Math.sqrt(sumX * sumX + sumY * sumY);
    return { hx: sumX / length, hy: sumY / length, x: me.x + sumX / length / 12, y: me.y + sumY / length / 12 };
  };
  for (let i = 0; i < count; i++)
    environment.addAgent(
      new Agent({ x: x[i], y: y[i], hx: Math.cos(heading[i]), hy: Math.sin(heading[i]), tick }),
      false,
    );
  const tree = new KDTree(environment.getAgents(), 2);
  environment.use(tree);
  return () => environment.tick();
}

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
        if (Math.random() < 0.65) deer.goal = deer.x + 3 + 9 * Math.random();
        return State.SUCCEEDED;
      },
      Walk() {
        if (deer.goal - deer.x < 0.2) return State.SUCCEEDED;
        deer.x += 0.9 / 60;
        return State.RUNNING;
      },
    };
    return new BehaviourTree(CRITTER, deer, { getDeltaTime: () => 1 / 60 });
  });
  return () => {
    for (const tree of trees) tree.step();
  };
}
