// Paints a bird in flight, from above or from any side.
import { AT_REST, drawRing, HURT, HURT_COLOR, solidColorOf, TAU } from "./painter.js";

/** @import { Placement } from "../space/projection.js" */
/** @import { Colors } from "../colors.js" */
/** @import { Painter } from "./painter.js" */

/**
 * Draws a bird in perspective. It sets the context's transform itself, and is otherwise like a `Painter`.
 * @callback FlightPainter
 * @param {CanvasRenderingContext2D} context
 * @param {Placement} placement
 * @param {Colors} colors
 * @param {number} phase
 * @param {number} pose
 * @param {number} screenRadius
 * @returns {void}
 */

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

/** The points of a half outline from this one to that one are the wing. */
const WING_POINTS = { first: 2, last: 6 };
/** In perspective, a wing beats about this angle above the level, in radians, and glides at it. */
const WING_ANGLE = { mean: 0.15, amplitude: 0.6 };
/** Seen from the front, a body is still this share of its length. */
const BODY_GIRTH = 0.3;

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

/**
 * The left wing alone, with its root carried in to the spine, on which it hinges.
 * @param {number[]} halfOutline
 */
function wingPath(halfOutline) {
  const wing = halfOutline.slice(2 * WING_POINTS.first, 2 * (WING_POINTS.last + 1));
  const [frontX, frontY, ...curves] = wing.map((length) => BIRD_SCALE * length);
  return new Path2D(`M${frontX} 0V${frontY}Q${curves}V0Z`);
}

/**
 * The two wings are flat, and each lies in a plane of its own. The body is round, so it always faces the eye.
 * @param {string} silhouette
 * @returns {FlightPainter}
 */
export function createFlightPainter(silhouette) {
  const halfOutline = HALF_OUTLINES[silhouette];
  const wing = wingPath(halfOutline);
  // The body is the outline with the wing's points pulled in to the shoulder.
  const shoulder = halfOutline.slice(2 * WING_POINTS.first, 2 * WING_POINTS.first + 2);
  const isOnWing = (/** @type {number} */ at) => at >= 2 * WING_POINTS.first && at < 2 * WING_POINTS.last;
  const wingless = halfOutline.map((length, at) => (isOnWing(at) ? shoulder[at % 2] : length));
  const body = birdPath(wingless, 1);

  return (context, { x, y, radius, forwardX, forwardY, leftX, leftY, upX, upY }, colors, phase, pose, screenRadius) => {
    const angle = WING_ANGLE.mean + (phase === AT_REST ? 0 : WING_ANGLE.amplitude * Math.sin(TAU * phase));
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    for (let side = -1; side <= 1; side += 2) {
      const spanX = side * leftX * cos + upX * sin;
      const spanY = side * leftY * cos + upY * sin;
      // The underside of a wing has another shade, which shows how the bird banks.
      const showsUnderside = side * (forwardX * spanY - forwardY * spanX) > 0;
      context.fillStyle = showsUnderside && !colors.isFillInvisible ? colors.highlight : solidColorOf(colors);
      context.setTransform(forwardX, forwardY, spanX, spanY, x, y);
      context.fill(wing);
    }

    const heading = Math.atan2(forwardY, forwardX);
    const length = Math.max(Math.hypot(forwardX, forwardY), BODY_GIRTH * radius);
    const alongX = Math.cos(heading);
    const alongY = Math.sin(heading);
    context.fillStyle = solidColorOf(colors);
    context.setTransform(alongX * length, alongY * length, -alongY * radius, alongX * radius, x, y);
    context.fill(body);
    if (!(pose & HURT)) return;
    context.setTransform(radius, 0, 0, radius, x, y);
    drawRing(context, HURT_COLOR, HURT_RING_RADIUS, screenRadius);
  };
}
