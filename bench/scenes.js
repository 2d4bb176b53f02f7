// The benchmark's worlds. Each keeps its density as it grows, so that the work for each agent stays the same.

// These repeat the settings of the built-in birds, for the other libraries, which cannot read a scene.
export const FLOCKS = [
  { label: "orange", avoidanceRadius: 0.45 },
  { label: "blue", avoidanceRadius: 0.375 },
  { label: "green", avoidanceRadius: 0.525 },
];
export const NEIGHBOR_RADIUS = 1.5;
export const MAX_SPEED = 5;
export const DT = 1 / 60;
/** Steered cohesion turns a bird toward its neighbours over this many seconds. */
export const SMOOTH_TIME = 0.5;

export const COHESION_WEIGHT = 4;
export const AVOIDANCE_WEIGHT = 2;
/** The baselines leave this factor out. */
const ALIGNMENT_WEIGHT = 1;

/** Each flock has this many birds to a unit², and the three flocks share one square. */
export const BIRDS_PER_AREA = 2;
/** In three dimensions it has this many to a unit³, which gives a bird the same 14 neighbours. */
export const BIRDS_PER_VOLUME = 1;
const AREA_PER_DEER = 16;
const AREA_PER_BUG = 0.01;

/** By this tick, birds have gathered in dense flocks. */
export const FLOCKING_TICKS = 600;
/** By this tick, deer are spread over their tree. */
export const DEER_WARMUP_TICKS = 300;

/**
 * Three flocks with the three flocking rules of `three-flocks`.
 * @param {number} count
 */
export function birds(count) {
  const flockSize = Math.round(count / FLOCKS.length);
  const halfSide = Math.sqrt(flockSize / BIRDS_PER_AREA) / 2;
  const square = { min: [-halfSide, -halfSide], max: [halfSide, halfSide] };
  const rules = [
    { type: "steeredCohesion", weight: COHESION_WEIGHT, filter: "sameFlock" },
    { type: "alignment", weight: ALIGNMENT_WEIGHT, filter: "sameFlock" },
    { type: "avoidance", weight: AVOIDANCE_WEIGHT, filter: "sameFlock" },
  ];
  return {
    seed: 1,
    prefabs: Object.fromEntries(FLOCKS.map(({ label }) => [label, { parent: `${label}Bird`, steering: { rules } }])),
    spawn: FLOCKS.map(({ label }) => ({ prefab: label, count: flockSize, ...square })),
  };
}

/**
 * The flocks of {@link birds} in three dimensions, in one cube.
 * @param {number} count
 */
export function birdsInSpace(count) {
  const scene = birds(count);
  const halfSide = Math.cbrt(scene.spawn[0].count / BIRDS_PER_VOLUME) / 2;
  const cube = { min: [-halfSide, -halfSide, -halfSide], max: [halfSide, halfSide, halfSide] };
  return { ...scene, dimensions: 3, spawn: scene.spawn.map((entry) => ({ ...entry, ...cube })) };
}

/**
 * The same flocks with some further steering settings.
 * @param {ReturnType<typeof birds>} scene
 * @param {object} settings
 */
export function withSteering(scene, settings) {
  const prefabs = Object.entries(scene.prefabs).map(([name, prefab]) => [
    name,
    { ...prefab, steering: { ...prefab.steering, ...settings } },
  ]);
  return { ...scene, prefabs: Object.fromEntries(prefabs) };
}

/**
 * One flock at the same density, drawn out into a chain of cubes that are four neighbour radii wide.
 * @param {number} count
 * @param {number[]} step From one cube to the next, in their widths. It is 1 on some axis.
 */
export function thinFlock(count, step) {
  const side = 4 * NEIGHBOR_RADIUS;
  const cubeSize = Math.round(side ** 3 * BIRDS_PER_VOLUME);
  const spawn = Array.from({ length: Math.round(count / cubeSize) }, (_, index) => {
    const min = step.map((widths) => widths * side * index);
    return { prefab: FLOCKS[0].label, count: cubeSize, min, max: min.map((low) => low + side) };
  });
  return { ...birdsInSpace(count), spawn };
}

/**
 * A square with walls, filled with agents of one prefab.
 * @param {string} prefab
 * @param {number} count
 * @param {number} areaPerAgent
 */
function walledSquare(prefab, count, areaPerAgent) {
  const side = Math.sqrt(count * areaPerAgent);
  return { seed: 1, bounds: { type: "walls", min: [0, 0], max: [side, side] }, spawn: [{ prefab, count }] };
}

/**
 * Deer that run the tree `critter`.
 * @param {number} count
 */
export function deer(count) {
  return walledSquare("deer", count, AREA_PER_DEER);
}

/**
 * Bugs that sense and chase each other.
 * @param {number} count
 */
export function bugs(count) {
  return {
    ...walledSquare("chaser", count, AREA_PER_BUG),
    dt: 0.01,
    prefabs: { chaser: { parent: "bug", brain: "chase" } },
  };
}

/**
 * The flocks of {@link birds}, with the same three rules written as formulas.
 * @param {number} count
 */
export function formulaBirds(count) {
  const center = `direction + (mean(near, offset) - direction) * (dt / ${SMOOTH_TIME})`;
  const prefabOf = (/** @type {(typeof FLOCKS)[number]} */ { label, avoidanceRadius }) => ({
    parent: `${label}Bird`,
    senses: { near: { radius: NEIGHBOR_RADIUS, filter: "sameFlock" } },
    steering: {
      rules: [
        { type: "formula", weight: COHESION_WEIGHT, move: `count(near) ? limit(${center}, 1) : direction` },
        { type: "formula", weight: ALIGNMENT_WEIGHT, move: "count(near) ? mean(near, other.direction) : direction" },
        {
          type: "formula",
          weight: AVOIDANCE_WEIGHT,
          move: `limit(sum(near, offset * min(0, 1 / ${avoidanceRadius} - 1 / distance)), 1)`,
        },
      ],
    },
  });
  return { ...birds(count), prefabs: Object.fromEntries(FLOCKS.map((flock) => [flock.label, prefabOf(flock)])) };
}
