// Paints the silhouettes that are marks and not animals: the dot, the arrow, and the speck of a tiny agent.
import { drawPoseRing, ellipse, MAX_REACH, solidColorOf } from "./painter.js";

/** @import { Colors } from "../colors.js" */
/** @import { Painter } from "./painter.js" */

// The shapes are SVG paths. The dot is exactly the disc that collides, and the arrow's corners lie on its rim.
const DOT = ellipse(0, 0, 1);
const ARROW = "M1.1 0L-.78 .68L-.4 0L-.78-.68Z";
const SPECK = ellipse(0, 0, 1.05, 0.68);
const RING_RADIUS = 1.35;

/**
 * The gradient of each glow, in radii, so that one serves all agents of its colour.
 * @type {WeakMap<Colors, CanvasGradient>}
 */
const glows = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Colors} colors
 * @param {string[]} stops
 */
function drawGlow(context, colors, stops) {
  let gradient = glows.get(colors);
  if (!gradient) {
    gradient = context.createRadialGradient(0, 0, 0, 0, 0, MAX_REACH);
    for (const [index, color] of stops.entries()) gradient.addColorStop(index / (stops.length - 1), color);
    glows.set(colors, gradient);
  }
  context.fillStyle = gradient;
  context.fillRect(-MAX_REACH, -MAX_REACH, 2 * MAX_REACH, 2 * MAX_REACH);
}

/**
 * @param {string} svgPath
 * @returns {Painter}
 */
function createMarkPainter(svgPath) {
  const path = new Path2D(svgPath);
  return (context, colors, _phase, pose, screenRadius) => {
    context.fillStyle = solidColorOf(colors);
    context.fill(path);
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}

/** @returns {Painter} */
export function createDotPainter() {
  const paintDisc = createMarkPainter(DOT);
  return (context, colors, phase, pose, screenRadius) => {
    if (colors.glow) drawGlow(context, colors, colors.glow);
    paintDisc(context, colors, phase, pose, screenRadius);
  };
}

export function createArrowPainter() {
  return createMarkPainter(ARROW);
}

/**
 * At a pixel or two across, wings and legs cover too little of any pixel to colour it. A speck stands in for them.
 * @returns {Painter}
 */
export function createSpeckPainter() {
  const path = new Path2D(SPECK);
  return (context, colors) => {
    context.fillStyle = colors.speck;
    context.fill(path);
  };
}
