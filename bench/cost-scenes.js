// Worlds that are easy to make slow: with strays, clumps, far-off targets, and many kinds of agent.
// Like those of `scenes.js`, each keeps its density as it grows.
import { BIRDS_PER_AREA, bugs, deer } from "./scenes.js";

/** @import * as Api from "../www/api/index.js" */

/** A stray is this far from the others on each axis. */
const STRAY_DISTANCE = 1e5;
/** A radius of this size takes in the whole of any of these worlds. */
export const WHOLE_WORLD = 1e4;
const FLOCKING_RULES = [{ type: "cohesion" }, { type: "alignment" }, { type: "avoidance", weight: 2 }];
/** Hiding birds have an obstacle for every so many of them. */
const BIRDS_PER_OBSTACLE = 10;
const POLYGON_RADIUS = 10;

/**
 * The side of the square that so many birds fill.
 * @param {number} count
 */
function sideFor(count) {
  return Math.sqrt(count / BIRDS_PER_AREA);
}

/**
 * Spawns agents evenly over a square, whose lower left corner is at `[left, bottom]`.
 * @param {string} prefab
 * @param {number} count
 * @param {number} side
 */
function inSquare(prefab, count, side, left = 0, bottom = 0) {
  return { prefab, count, min: [left, bottom], max: [left + side, bottom + side] };
}

/**
 * One flock, of the prefab `starling`.
 * @param {number} count
 * @param {object} [steering] Settings other than those of plain flocking.
 * @returns {Api.Scene}
 */
export function flock(count, steering) {
  return {
    seed: 1,
    prefabs: { starling: { steering: { rules: FLOCKING_RULES, ...steering } } },
    spawn: [inSquare("starling", count, sideFor(count))],
  };
}

/**
 * Adds one more of a scene's first prefab, far from everyone.
 * @param {Api.Scene} scene
 * @returns {Api.Scene}
 */
export function withStray(scene) {
  const stray = { prefab: scene.spawn[0].prefab, at: [STRAY_DISTANCE, STRAY_DISTANCE] };
  return { ...scene, spawn: [...scene.spawn, stray] };
}

/**
 * Birds that mind their seven nearest, in ten clumps far apart. Each is twice as wide as the last.
 * @param {number} count
 * @returns {Api.Scene}
 */
export function clumps(count) {
  const clumpCount = 10;
  const size = count / clumpCount;
  const spawn = Array.from({ length: clumpCount }, (_, index) => {
    const side = sideFor(size) * 2 ** (index - 1);
    return inSquare("starling", size, side, 2 * side, 2 * side);
  });
  return { ...flock(count, { nearest: 7 }), spawn };
}

/** Steering that minds the seven nearest birds of other flocks. */
const MINDS_OTHER_FLOCKS = { nearest: 7, rules: [{ type: "cohesion", filter: "otherFlocks" }] };

/**
 * A flock that minds other flocks, and a few others among it.
 * @param {number} count
 * @param {number} otherCount
 * @returns {Api.Scene}
 */
export function fewOthers(count, otherCount) {
  const scene = flock(count, MINDS_OTHER_FLOCKS);
  return { ...scene, spawn: [...scene.spawn, inSquare("bird", otherCount, sideFor(count))] };
}

/**
 * Flocks that mind each other, side by side. Each has a prefab of its own.
 * @param {number} flockCount
 * @param {number} flockSize
 * @returns {Api.Scene}
 */
export function manyFlocks(flockCount, flockSize) {
  const names = Array.from({ length: flockCount }, (_, index) => `flock${index}`);
  const side = sideFor(flockSize);
  const columns = Math.ceil(Math.sqrt(flockCount));
  return {
    seed: 1,
    prefabs: Object.fromEntries(names.map((name) => [name, { steering: MINDS_OTHER_FLOCKS }])),
    spawn: names.map((name, index) =>
      inSquare(name, flockSize, side, side * (index % columns), side * Math.floor(index / columns)),
    ),
  };
}

/**
 * Two flocks with a gap as wide as they are. Each bird seeks the nearest of the other flock.
 * @param {number} count
 * @returns {Api.Scene}
 */
export function twoFlocksApart(count) {
  /** @type {(own: string, other: string) => object} */
  const seeker = (own, other) => ({ groups: [own], steering: { rules: [{ type: "seek", target: { group: other } }] } });
  const side = sideFor(count / 2);
  return {
    seed: 1,
    prefabs: { west: seeker("west", "east"), east: seeker("east", "west") },
    spawn: [inSquare("west", count / 2, side), inSquare("east", count / 2, side, 2 * side)],
  };
}

/**
 * A flock, and before it three birds of another prefab.
 * @param {number} count
 * @param {number} neighborRadius How far those three see.
 * @returns {Api.Scene}
 */
export function flockWithHawks(count, neighborRadius) {
  const scene = flock(count);
  const hawk = { parent: "starling", steering: { neighborRadius } };
  return {
    ...scene,
    prefabs: { ...scene.prefabs, hawk },
    spawn: [inSquare("hawk", 3, sideFor(count)), ...scene.spawn],
  };
}

/**
 * Birds that ask on every tick whether one of a second flock is near.
 * @param {number} count
 * @param {"in reach" | "out of reach"} where The second flock is among them, or just too far above.
 * @returns {Api.Scene}
 */
export function lookouts(count, where) {
  const side = sideFor(count / 2);
  const bottom = where === "in reach" ? 0 : 2.01 * side;
  return {
    seed: 1,
    assets: { "watch.behavior": `{ check_nearby: { group: watched, radius: ${side} } }` },
    prefabs: { lookout: { behavior: "watch" }, watched: { groups: ["watched"] } },
    spawn: [inSquare("lookout", count / 2, side), inSquare("watched", count / 2, side, 0, bottom)],
  };
}

/**
 * Birds that hide from a point, among a lattice of obstacles that grows with their number.
 * @param {number} count
 * @returns {Api.Scene}
 */
export function hiders(count) {
  const obstacleCount = count / BIRDS_PER_OBSTACLE;
  const columns = Math.ceil(Math.sqrt(obstacleCount));
  const gap = sideFor(count) / columns;
  const obstacles = Array.from({ length: obstacleCount }, (_, index) => ({
    shape: "circle",
    at: [gap * (index % columns), gap * Math.floor(index / columns)],
    radius: gap / 8,
  }));
  return { ...flock(count, { rules: [{ type: "hide", target: [-1, -1] }] }), obstacles };
}

/**
 * Bugs, and one more that senses them all.
 * @param {number} count
 * @param {"first" | "last"} when When that one is spawned.
 * @returns {Api.Scene}
 */
export function farSightedBug(count, when) {
  const scene = bugs(count);
  const seer = { prefab: "seer" };
  return {
    ...scene,
    prefabs: { ...scene.prefabs, seer: { parent: "chaser", sensorRadius: WHOLE_WORLD } },
    spawn: when === "first" ? [seer, ...scene.spawn] : [...scene.spawn, seer],
  };
}

/**
 * Deer that run one tree in unison.
 * @param {number} count
 * @returns {Api.Scene}
 */
export function hiveInUnison(count) {
  return {
    ...deer(count),
    prefabs: { member: { parent: "deer", groups: ["herd"] } },
    spawn: [{ prefab: "member", count }],
    commands: ["assign herd critter unison"],
  };
}

/** The deer of {@link roundPolygon} looks for a way to this point. */
export const BEHIND_POLYGON = [1.5 * POLYGON_RADIUS, 0];

/**
 * A deer before a regular polygon. Its tree needs the actions `aim`, which sets its target, and
 * `report_route`, which runs once it has found a way there.
 * @param {number} pointCount
 * @returns {Api.Scene}
 */
export function roundPolygon(pointCount) {
  const points = Array.from({ length: pointCount }, (_, index) => {
    const angle = (2 * Math.PI * index) / pointCount;
    return [POLYGON_RADIUS * Math.cos(angle), POLYGON_RADIUS * Math.sin(angle)];
  });
  return {
    seed: 1,
    obstacles: [{ shape: "polygon", points }],
    assets: { "errand.behavior": "{ sequence: [aim, find_path, report_route] }" },
    prefabs: { runner: { parent: "deer", behavior: "errand" } },
    spawn: [{ prefab: "runner", at: [-BEHIND_POLYGON[0], 0] }],
  };
}
