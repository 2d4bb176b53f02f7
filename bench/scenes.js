// The benchmark's worlds. Each keeps its density as it grows.

/** Each flock's label, and its avoidance radius. */
export const FLOCKS = /** @type {const} */ ([
  ["orange", 0.45],
  ["blue", 0.375],
  ["green", 0.525],
]);

/**
 * Three flocks with the three flocking rules of `three-flocks`, each at 2 birds to a unit².
 * @param {number} count
 */
export function birds(count) {
  const each = Math.round(count / 3);
  const rules = [
    ["steeredCohesion", 4],
    ["alignment", 1],
    ["avoidance", 2],
  ].map(([type, weight]) => ({ type, weight, filter: "sameFlock" }));
  const half = Math.sqrt(each / 2) / 2;
  return {
    seed: 1,
    prefabs: Object.fromEntries(FLOCKS.map(([name]) => [name, { parent: `${name}Bird`, steering: { rules } }])),
    spawn: FLOCKS.map(([prefab]) => ({ prefab, count: each, min: [-half, -half], max: [half, half] })),
  };
}

/**
 * @param {object} spawn
 * @param {number} count
 * @param {number} areaEach
 */
function field(spawn, count, areaEach) {
  const side = Math.sqrt(count * areaEach);
  return { seed: 1, bounds: { type: "walls", min: [0, 0], max: [side, side] }, spawn: [{ ...spawn, count }] };
}

/**
 * Deer on `critter`, one to 16 unit².
 * @param {number} count
 */
export const deer = (count) => field({ prefab: "deer" }, count, 16);

/**
 * Bugs that sense and chase each other, 100 to a unit².
 * @param {number} count
 */
export const bugs = (count) => ({
  ...field({ prefab: "chaser" }, count, 0.01),
  dt: 0.01,
  prefabs: { chaser: { parent: "bug", brain: "chase" } },
});
