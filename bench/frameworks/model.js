// The large Flocking model of the public ABMFrameworksComparison, as a scene of formulas.

/** Lengths are in units, and the speed is in units a step. */
export const FLOCKING = {
  birds: 400,
  side: 150,
  speed: 1,
  vision: 15,
  separation: 1,
  cohere: 0.03,
  match: 0.05,
  separate: 0.015,
  steps: 100,
};

/**
 * The flock that every framework starts from.
 * @typedef {{ x: number[], y: number[], heading: number[] }} Start
 */

/**
 * What a framework reports of one run.
 * @typedef {object} Run
 * @property {number} ms The time to make the flock and to take all the steps.
 * @property {number[]} firstHeadings The way that each bird would turn in the flock that it started in.
 */

const { birds, side, speed, vision, separation, cohere, match, separate } = FLOCKING;

export const FLOCKING_SCENE = {
  seed: 1,
  dt: 1,
  bounds: { type: "wrap", min: [0, 0], max: [side, side] },
  params: { separation, cohere, match, separate },
  define: { tooClose: "distance < separation ? offset : 0" },
  prefabs: {
    boid: {
      body: { type: "bird", minSpeed: speed, maxSpeed: speed },
      senses: { seen: { radius: vision } },
      steering: {
        rules: [
          {
            type: "formula",
            move: `direction + cohere * mean(seen, offset) + match * mean(seen, other.direction)
              - separate * mean(seen, tooClose)`,
          },
        ],
      },
    },
  },
  spawn: [{ prefab: "boid", count: birds }],
};
