// The silhouettes that an agent may have: how each is painted, how large it is, and how fast it moves its limbs.
import { createAntPainter } from "./painters/ant.js";
import { BIRD_SCALE, createBirdPainter, createFlightPainter } from "./painters/bird.js";
import { createBugPainter } from "./painters/bug.js";
import { createDeerPainter } from "./painters/deer.js";
import { createFishPainter } from "./painters/fish.js";
import { createArrowPainter, createDotPainter } from "./painters/marks.js";
import { createPersonPainter } from "./painters/person.js";
import { createSheepPainter } from "./painters/sheep.js";
import { createWolfPainter } from "./painters/wolf.js";

/** @import { Look } from "../api/types.js" */
/** @import { FlightPainter } from "./painters/bird.js" */
/** @import { Painter } from "./painters/painter.js" */

/**
 * How wings, legs or a tail move. Speeds are in radii a second, so that they suit a body of any size, and
 * rates are in cycles a second.
 * @typedef {object} Gait
 * @property {number} minSpeed An agent that is slower than this is at rest.
 * @property {number} slowRate
 * @property {number} fastSpeed Above this speed it moves at the fast rate.
 * @property {number} fastRate
 * @property {number} rateStep An agent's id adds a few of these to its rate, so that a flock does not beat as one.
 */

/**
 * @typedef {object} Silhouette
 * @property {() => Painter} createPainter
 * @property {() => FlightPainter} [createFlightPainter] One that has wings has this for three dimensions.
 * @property {"ground" | "air" | "nowhere"} layer
 * @property {number} reach It fits within this many radii, without its rings.
 * @property {number} iconReach An icon shows this many radii to each side.
 * @property {Gait} gait
 */

/** @type {Record<string, Gait>} */
export const GAITS = {
  flying: { minSpeed: 0.05, slowRate: 2.2, fastSpeed: 0, fastRate: 2.2, rateStep: 0.12 },
  trotting: { minSpeed: 0.05, slowRate: 1.7, fastSpeed: 5, fastRate: 3.6, rateStep: 0 },
  // People who only shuffle in a jam keep their arms still.
  walking: { minSpeed: 0.7, slowRate: 1, fastSpeed: 9, fastRate: 1.7, rateStep: 0.03 },
  scurrying: { minSpeed: 0.05, slowRate: 3, fastSpeed: 4, fastRate: 5, rateStep: 0.1 },
  // A fish beats its tail even to stay where it is.
  swimming: { minSpeed: 0, slowRate: 1.2, fastSpeed: 3, fastRate: 2.4, rateStep: 0.08 },
};

/**
 * @param {string} name
 * @returns {Silhouette}
 */
function bird(name) {
  return {
    createPainter: () => createBirdPainter(name),
    createFlightPainter: () => createFlightPainter(name),
    layer: "air",
    reach: 1.5,
    iconReach: 1.8 * BIRD_SCALE,
    gait: GAITS.flying,
  };
}

/** @type {Record<string, Silhouette>} */
const SILHOUETTES = {
  swallow: bird("swallow"),
  gull: bird("gull"),
  dart: bird("dart"),
  hawk: bird("hawk"),
  deer: { createPainter: createDeerPainter, layer: "ground", reach: 2, iconReach: 1.8, gait: GAITS.trotting },
  bug: { createPainter: createBugPainter, layer: "ground", reach: 1.5, iconReach: 1.8, gait: GAITS.trotting },
  dot: { createPainter: createDotPainter, layer: "ground", reach: 1.1, iconReach: 2.1, gait: GAITS.trotting },
  arrow: { createPainter: createArrowPainter, layer: "ground", reach: 1.2, iconReach: 1.5, gait: GAITS.trotting },
  person: { createPainter: createPersonPainter, layer: "ground", reach: 1.2, iconReach: 1.25, gait: GAITS.walking },
  ant: { createPainter: createAntPainter, layer: "ground", reach: 1.6, iconReach: 1.5, gait: GAITS.scurrying },
  fish: { createPainter: createFishPainter, layer: "ground", reach: 1.6, iconReach: 1.5, gait: GAITS.swimming },
  sheep: { createPainter: createSheepPainter, layer: "ground", reach: 1.5, iconReach: 1.45, gait: GAITS.trotting },
  wolf: { createPainter: createWolfPainter, layer: "ground", reach: 1.85, iconReach: 1.75, gait: GAITS.trotting },
  none: { createPainter: () => () => {}, layer: "nowhere", reach: 0, iconReach: 1, gait: GAITS.trotting },
};

const DEFAULT_OF_BODY = { bird: "swallow", walker: "deer", bug: "bug" };

/** @param {Look} look */
export function silhouetteOf({ body, silhouette }) {
  return SILHOUETTES[silhouette ?? DEFAULT_OF_BODY[body]];
}
