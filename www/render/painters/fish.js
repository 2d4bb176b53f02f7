// Paints a fish, along whose spine a wave runs from head to tail.
import { animatedPath, drawPoseRing, ellipse, MAX_PLAIN_RADIUS, onBothSides, solidColorOf } from "./painter.js";

/** @import { Painter } from "./painter.js" */

/** The left half, from nose to tail fork: a starting point, and each quadratic curve's control and end point. */
const HALF_OUTLINE = [
  [1.2, 0],
  [1.08, 0.36],
  [0.45, 0.39],
  [-0.15, 0.38],
  [-0.8, 0.09],
  [-1.05, 0.34],
  [-1.45, 0.46],
  [-1.28, 0.2],
  [-1.18, 0],
];
/** The spine is stiff ahead of `startX`. Behind it the sway grows with the square of the distance, and comes later. */
const WAVE = { startX: 0.6, sway: 0.075, radiansPerRadius: 1.3 };

// These parts are SVG paths.
const FINS = onBothSides(
  (side) => `M.55 ${side * 0.3}Q.4 ${side * 0.68} 0 ${side * 0.76}Q.08 ${side * 0.5} .14 ${side * 0.3}Z`,
);
const EYES = onBothSides((side) => ellipse(0.84, side * 0.18, 0.07));
const DORSAL_FIN = "M.45 0Q.1 .1-.35 0Q.1-.1 .45 0Z";
const RING_RADIUS = 1.6;

/** @param {number} angle Where the tail is in its beat. */
function bodyAt(angle) {
  const otherHalf = HALF_OUTLINE.slice(0, -1).reverse();
  const outline = [...HALF_OUTLINE, ...otherHalf.map(([x, y]) => [x, -y])];
  const [nose, ...points] = outline.map(([x, y]) => {
    const behind = Math.max(0, WAVE.startX - x);
    // The tail's tip is straight at an angle of 0, which is how a fish rests.
    const delay = WAVE.radiansPerRadius * (x - HALF_OUTLINE[HALF_OUTLINE.length - 1][0]);
    return `${x} ${y + WAVE.sway * behind ** 2 * Math.sin(angle + delay)}`;
  });
  return `M${nose}Q${points.join(" ")}Z`;
}

/** @returns {Painter} */
export function createFishPainter() {
  const fins = new Path2D(FINS);
  const markings = new Path2D(EYES + DORSAL_FIN);
  const bodies = animatedPath((_swing, angle) => bodyAt(angle));

  return (context, colors, phase, pose, screenRadius) => {
    context.fillStyle = solidColorOf(colors);
    context.fill(fins);
    context.fill(bodies(phase));
    if (screenRadius > MAX_PLAIN_RADIUS) {
      context.fillStyle = colors.isFillInvisible ? colors.fill : colors.outline;
      context.fill(markings);
    }
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
