// Paints a bird in flight.
import { AT_REST, drawRing, HURT, HURT_COLOR, TAU } from "./painter.js";

/** @import { Painter } from "./painter.js" */

/** Birds fly closer than two radii apart, so an outline is shrunk until the wings only just pass the rim. */
export const BIRD_SCALE = 0.64;

/** A wingbeat is made of this many paths, built once. It starts and ends with the wings spread. */
const WING_FRAMES = 12;
/** A bird at rest glides, with its wings almost fully spread. */
const GLIDING_FRAME = 1;
/** The wings count as raised when the frame is less than this far from the middle of the beat. */
const RAISED_FRAMES = 2;
/** Seen from above, the wings swing between their full span and about a third of it. */
const SPREAD = { mean: 0.68, amplitude: 0.32 };
/** What is further than this from the spine, in an outline, is wing. */
const WING_ROOT = 0.5;
/** A wing that folds in also sweeps back, by this share of the distance. */
const WING_SWEEP = 0.35;
/** This clears the wing tips of every outline. */
const HURT_RING_RADIUS = 1.8;

/**
 * The left half of each silhouette, from beak to tail. It is the x and y of a starting point, and
 * then those of the control point and the end point of each quadratic curve.
 * @type {Record<string, number[]>}
 */
const HALF_OUTLINES = {
  swallow: [
    1.15, 0, 0.9, 0.2, 0.62, 0.22, 0.55, 1.15, -0.75, 1.6, -0.02, 0.8, -0.08, 0.24, -0.5, 0.16, -1.5, 0.5, -1.0, 0.12,
    -0.75, 0,
  ],
  gull: [
    1.1, 0, 0.8, 0.18, 0.42, 0.2, 0.95, 0.95, -0.05, 1.85, 0.12, 0.95, -0.2, 0.22, -0.55, 0.13, -1.0, 0.3, -1.15, 0.15,
    -1.15, 0,
  ],
  dart: [
    1.3, 0, 0.9, 0.22, 0.6, 0.26, 0.15, 0.85, -0.6, 1.3, -0.42, 0.7, -0.35, 0.24, -0.7, 0.2, -1.0, 0.14, -1.15, 0.08,
    -1.3, 0,
  ],
  hawk: [
    1.0, 0, 0.85, 0.22, 0.55, 0.24, 0.85, 1.3, 0.05, 1.9, -0.5, 1.2, -0.28, 0.26, -0.6, 0.2, -1.1, 0.46, -1.32, 0.24,
    -1.3, 0,
  ],
};

/**
 * @param {number[]} halfOutline
 * @param {number} spread How far the wings are out, up to 1.
 */
function birdPath(halfOutline, spread) {
  /**
   * @param {number} index
   * @param {number} side 1 for the left half, and -1 for its mirror image.
   * @returns {[number, number]}
   */
  function point(index, side) {
    const x = halfOutline[2 * index];
    const y = halfOutline[2 * index + 1];
    const fold = Math.max(0, y - WING_ROOT) * (1 - spread);
    return [BIRD_SCALE * (x - WING_SWEEP * fold), BIRD_SCALE * side * (y - fold)];
  }

  // The path runs down the left half to the tail, and back up the right half.
  const tailIndex = halfOutline.length / 2 - 1;
  const path = new Path2D();
  path.moveTo(...point(0, 1));
  for (let index = 1; index < tailIndex; index += 2) {
    path.quadraticCurveTo(...point(index, 1), ...point(index + 1, 1));
  }
  for (let index = tailIndex - 1; index > 0; index -= 2) {
    path.quadraticCurveTo(...point(index, -1), ...point(index - 1, -1));
  }
  return path;
}

/**
 * @param {string} silhouette
 * @returns {Painter}
 */
export function createBirdPainter(silhouette) {
  const halfOutline = HALF_OUTLINES[silhouette];
  const paths = Array.from({ length: WING_FRAMES }, (_, frame) => {
    const spread = SPREAD.mean + SPREAD.amplitude * Math.cos((TAU * frame) / WING_FRAMES);
    return birdPath(halfOutline, spread);
  });

  return (context, colors, phase, pose, screenRadius) => {
    const frame = phase === AT_REST ? GLIDING_FRAME : Math.floor(phase * WING_FRAMES) % WING_FRAMES;
    // Raised wings catch the light, which also tells one bird from the next.
    const areWingsRaised = Math.abs(frame - WING_FRAMES / 2) < RAISED_FRAMES;
    if (colors.isFillInvisible) context.fillStyle = colors.outline;
    else context.fillStyle = areWingsRaised ? colors.highlight : colors.fill;
    context.fill(paths[frame]);
    if (pose & HURT) drawRing(context, HURT_COLOR, HURT_RING_RADIUS, screenRadius);
  };
}
