// Runs the models by which three dimensions are validated. `npm run validate` prints these figures,
// and tests/node/space-papers.test.js holds them to their reference values.
import { mean, overSeeds } from "./reference-models.js";

/** @import { CreateWorld, World } from "./reference-models.js" */
/** @typedef {{ polarization: number, rotation: number }} Order */

/** Ticks between two readings of the order. Successive ticks differ too little to be worth reading. */
const READING_INTERVAL = 10;

/**
 * The mean order over so many more ticks.
 * @param {World} world
 * @param {number} ticks
 * @returns {Order}
 */
function meanOrder(world, ticks) {
  const readings = Array.from({ length: ticks / READING_INTERVAL }, () => {
    world.step(READING_INTERVAL);
    return world.metrics();
  });
  return {
    polarization: mean(readings.map((reading) => reading.polarization)),
    rotation: mean(readings.map((reading) => reading.rotation)),
  };
}

export const VICSEK_COUNT = 400;
export const VICSEK_NOISES = [1, 2, Math.PI, 5, 2 * Math.PI];

/**
 * The polarization under Vicsek's rule on each seed, in a wrapped cube so small that all see all.
 * @param {CreateWorld} createWorld
 * @param {number} noise
 */
export function vicsekAllSeeAll(createWorld, noise) {
  const scene = {
    dimensions: 3,
    dt: 1,
    bounds: { type: "wrap", min: [0, 0, 0], max: [7, 7, 7] },
    prefabs: {
      particle: {
        body: { minSpeed: 0.03, maxSpeed: 0.03 },
        steering: { neighborRadius: 10, noise, rules: [{ type: "alignment", includeSelf: true }] },
      },
    },
    spawn: [{ prefab: "particle", count: VICSEK_COUNT }],
  };
  return overSeeds(createWorld, scene, 2, (world) => meanOrder(world, 200).polarization);
}

/** The outer radii of orientation and of attraction, for each of Couzin's states. */
export const COUZIN_STATES = {
  Swarm: [1, 15],
  Torus: [2, 16],
  "Dynamic parallel": [7, 21],
  "Highly parallel": [14, 24],
};
const COUZIN_SEEDS = 6;

/** @param {number[]} radii The outer radii of orientation and of attraction. */
function couzinScene([orientationRadius, neighborRadius]) {
  return {
    dimensions: 3,
    dt: 0.1,
    prefabs: {
      fish: {
        body: { minSpeed: 3, maxSpeed: 3, maxTurnRate: 0.698132 },
        steering: {
          neighborRadius,
          fieldOfView: 4.712389,
          noise: 0.14,
          rules: [{ type: "zones", repulsionRadius: 1, orientationRadius }],
        },
      },
    },
    spawn: [{ prefab: "fish", count: 100, at: [0, 0, 0], radius: 5 }],
  };
}

/**
 * The order over ticks 1,500 to 2,500 on each seed.
 * @param {CreateWorld} createWorld
 * @param {number[]} radii
 */
export function couzin(createWorld, radii) {
  return overSeeds(createWorld, couzinScene(radii), COUZIN_SEEDS, (world) => {
    world.step(1500);
    return meanOrder(world, 1000);
  });
}

/** The radii of orientation that one run goes up through, and then down again. */
export const MEMORY_RADII = [1, 1.5, 2, 2.5, 3, 3.5, 4, 5];
/** The zone of attraction keeps this width, as it has in the first three states. */
const ATTRACTION_WIDTH = 14;

/**
 * On each seed, the order at each of `MEMORY_RADII` on the way up, and on the way down.
 * @param {CreateWorld} createWorld
 */
export function couzinMemory(createWorld) {
  return overSeeds(createWorld, couzinScene(COUZIN_STATES.Swarm), COUZIN_SEEDS, (world) => {
    const orderAt = (/** @type {number} */ radius) => {
      world.set({
        "/prefabs/fish/steering/rules/0/orientationRadius": radius,
        "/prefabs/fish/steering/neighborRadius": radius + ATTRACTION_WIDTH,
      });
      world.step(400);
      return meanOrder(world, 200);
    };
    const rising = MEMORY_RADII.map(orderAt);
    const falling = [...MEMORY_RADII].reverse().map(orderAt).reverse();
    return { rising, falling };
  });
}

const NEIGHBOR_COUNT = 7;
const FALCON_SEEDS = 30;
/** With no falcon, every seed does much the same. */
const CALM_SEEDS = 5;
/** Two birds are of one piece if they are closer than so many times the radius that holds seven. */
export const LINKS_IN_RADII = [1.5, 2, 4];

/** A flock flies along x, and a falcon flies straight through it the other way, a little off its middle. */
const FALCON_SCENE = {
  dimensions: 3,
  dt: 0.1,
  prefabs: {
    starling: {
      body: { minSpeed: 1, maxSpeed: 1 },
      groups: ["starlings"],
      steering: {
        rules: [
          { type: "alignment", filter: "sameFlock", includeSelf: true },
          { type: "flee", target: { group: "falcons" }, radius: 3, weight: 0.5 },
        ],
      },
    },
    falcon: { body: { minSpeed: 1, maxSpeed: 1 }, groups: ["falcons"], steering: { rules: [] } },
  },
  spawn: [
    { prefab: "starling", count: 200, at: [0, 0, 0], radius: 5, heading: 0 },
    { prefab: "falcon", at: [10, 0, 1], heading: Math.PI },
  ],
};

/**
 * Every pair of starlings, by index, with the distance between them.
 * @param {World} world
 */
function pairsOf(world) {
  const { count, x, y, z = [] } = world.agents("starlings");
  const pairs = [];
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) pairs.push({ a, b, distance: Math.hypot(x[a] - x[b], y[a] - y[b], z[a] - z[b]) });
  }
  return { count, pairs };
}

/**
 * The radius within which a starling has seven others on average.
 * @param {World} world
 */
function radiusOfSeven(world) {
  const { count, pairs } = pairsOf(world);
  const distances = Float64Array.from(pairs, (pair) => pair.distance).sort();
  // Each pair gives a neighbour to both of its birds.
  const pairsWithin = (count * NEIGHBOR_COUNT) / 2;
  return (distances[pairsWithin - 1] + distances[pairsWithin]) / 2;
}

/**
 * The number of connected sets of starlings, where two are linked if closer than `link`.
 * @param {World} world
 * @param {number} link
 */
function countPieces(world, link) {
  const { count, pairs } = pairsOf(world);
  let pieceOf = Array.from({ length: count }, (_, index) => index);
  for (const { a, b, distance } of pairs) {
    const kept = pieceOf[a];
    const joined = pieceOf[b];
    if (distance < link && kept !== joined) pieceOf = pieceOf.map((piece) => (piece === joined ? kept : piece));
  }
  return new Set(pieceOf).size;
}

/**
 * On each seed, the flock's pieces by each of `LINKS_IN_RADII` long after the falcon has passed, and its
 * mean number of neighbours at the start. A seed gives both kinds of flock the same places.
 * @param {CreateWorld} createWorld
 * @param {{ minds: "nearest" | "radius", hasFalcon: boolean }} trial
 */
export function falconPass(createWorld, { minds, hasFalcon }) {
  const scene = { ...FALCON_SCENE, spawn: FALCON_SCENE.spawn.slice(0, hasFalcon ? 2 : 1) };
  return overSeeds(createWorld, scene, hasFalcon ? FALCON_SEEDS : CALM_SEEDS, (world) => {
    const radius = radiusOfSeven(world);
    if (minds === "nearest") world.set("/prefabs/starling/steering/nearest", NEIGHBOR_COUNT);
    else world.set("/prefabs/starling/steering/neighborRadius", radius);
    const neighborCounts = Array.from(world.agents("starlings").id, (id) => {
      const { mind } = world.inspect(id);
      return mind?.type === "steering" ? mind.neighbors.length : 0;
    });
    world.step(500);
    const pieces = LINKS_IN_RADII.map((link) => countPieces(world, link * radius));
    return { neighbors: mean(neighborCounts), pieces };
  });
}
