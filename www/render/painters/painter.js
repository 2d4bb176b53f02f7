// What all painters share. A painter draws one silhouette as it looks from above.

/** @import { Colors } from "../colors.js" */

/**
 * Draws a body at the origin, facing +x, in units of its radius. It is called for each agent in each
 * frame, so it takes plain arguments and creates no object. It may leave the context's state changed.
 * @callback Painter
 * @param {CanvasRenderingContext2D} context
 * @param {Colors} colors
 * @param {number} phase How many cycles the wings or legs have made, or `AT_REST`.
 * @param {number} pose The flags of `view().pose`.
 * @param {number} screenRadius The radius in CSS pixels, for lines that keep their width. An atlas
 *   gives it in device pixels.
 * @returns {void}
 */

export const TAU = 2 * Math.PI;

/** The phase of a body that is not moving. Every other phase is 0 or more. */
export const AT_REST = -1;

/** No painter reaches further from the origin than this many radii, with its rings and its glow. */
export const MAX_REACH = 3.5;

// The flags of `view().pose`.
export const WALKING = 1;
export const COLLIDED = 2;
export const STRUCK = 4;
export const HURT = 8;
export const FLEEING = 16;

export const HURT_COLOR = "#ff4d4d";
export const IMPACT_COLOR = "#ffb020";

/** This is a faint form of the colour of being hurt. */
const FLEEING_COLOR = "#ff4d4d55";
/** The ring of an agent that has just struck reaches this many radii beyond its other rings. */
const STRIKE_RING_GAP = 0.3;

/** An outline is this many pixels wide, unless that would be more than the given share of a small body. */
const OUTLINE_WIDTH = { pixels: 1.6, maxRadii: 0.14 };
/** On a body with a radius of no more pixels than this, eyes and markings would only muddy its colour. */
export const MAX_PLAIN_RADIUS = 7;

/** A stride is made of this many paths, built once. */
const STRIDE_FRAMES = 16;

/** A ring is this many pixels wide, unless that would be more than the given share of a small body. */
const RING_WIDTH = { pixels: 2, maxRadii: 0.3 };

/**
 * Draws a ring round a body, which shows that something has just happened to it.
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {number} radius In radii of the body.
 * @param {number} screenRadius
 */
export function drawRing(context, color, radius, screenRadius) {
  context.strokeStyle = color;
  context.lineWidth = Math.min(RING_WIDTH.maxRadii, RING_WIDTH.pixels / screenRadius);
  context.beginPath();
  context.arc(0, 0, radius, 0, TAU);
  context.stroke();
}

/**
 * Draws the ring of an agent that has just been hurt, has just struck or is fleeing, if it is any of those.
 * @param {CanvasRenderingContext2D} context
 * @param {number} pose
 * @param {number} radius In radii of the body. It should clear the silhouette.
 * @param {number} screenRadius
 */
export function drawPoseRing(context, pose, radius, screenRadius) {
  if (pose & HURT) drawRing(context, HURT_COLOR, radius, screenRadius);
  else if (pose & STRUCK) drawRing(context, IMPACT_COLOR, radius + STRIKE_RING_GAP, screenRadius);
  else if (pose & FLEEING) drawRing(context, FLEEING_COLOR, radius, screenRadius);
}

/**
 * The width of a body's outline, in radii.
 * @param {number} screenRadius
 */
export function outlineWidthOf(screenRadius) {
  return Math.min(OUTLINE_WIDTH.maxRadii, OUTLINE_WIDTH.pixels / screenRadius);
}

/**
 * Fills a path, with an outline round it. The outline goes first, so parts that overlap merge into one shape.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} fill
 * @param {Colors} colors
 * @param {number} screenRadius
 */
export function fillOutlined(context, path, fill, colors, screenRadius) {
  // A stroke costs several times as much as a fill, and on a small body it is too thin to see.
  if (screenRadius > MAX_PLAIN_RADIUS || colors.isFillInvisible) {
    strokeLimbs(context, path, colors.outline, outlineWidthOf(screenRadius));
  }
  context.fillStyle = fill;
  context.fill(path);
}

/**
 * Strokes legs, feelers and the like, with round ends.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} color
 * @param {number} width In radii.
 */
export function strokeLimbs(context, path, color, width) {
  context.strokeStyle = color;
  context.lineCap = "round";
  context.lineJoin = "round";
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * The colour of a shape that has no outline. If the fill would vanish, the outline's colour stands in.
 * @param {Colors} colors
 */
export function solidColorOf(colors) {
  return colors.isFillInvisible ? colors.outline : colors.fill;
}

/**
 * Builds the paths of a moving part, and gives the function that picks the one for a phase.
 * @param {(swing: number, angle: number) => string} svgPathAt The swing runs from -1 to 1, and is 0 at rest.
 *   It is the sine of the angle.
 * @returns {(phase: number) => Path2D}
 */
export function animatedPath(svgPathAt) {
  const paths = Array.from({ length: STRIDE_FRAMES }, (_, frame) => {
    const angle = (TAU * frame) / STRIDE_FRAMES;
    return new Path2D(svgPathAt(Math.sin(angle), angle));
  });
  return (phase) => paths[phase === AT_REST ? 0 : Math.floor(phase * STRIDE_FRAMES) % STRIDE_FRAMES];
}

/**
 * The SVG path of an ellipse.
 * @param {number} x
 * @param {number} y
 * @param {number} radiusX
 * @param {number} [radiusY]
 */
export function ellipse(x, y, radiusX, radiusY = radiusX) {
  const arc = `A${radiusX} ${radiusY} 0 0 0`;
  return `M${x + radiusX} ${y}${arc} ${x - radiusX} ${y}${arc} ${x + radiusX} ${y}Z`;
}

/**
 * The SVG path of a part on the left and on the right.
 * @param {(side: number) => string} svgPathOn The side is 1 for the left, and -1 for the right.
 */
export function onBothSides(svgPathOn) {
  return svgPathOn(1) + svgPathOn(-1);
}
