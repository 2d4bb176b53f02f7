// Paints an ant: a head, a thorax and an abdomen, on six legs.
import {
  animatedPath,
  drawPoseRing,
  ellipse,
  MAX_PLAIN_RADIUS,
  onBothSides,
  solidColorOf,
  strokeLimbs,
} from "./painter.js";

/** @import { Painter } from "./painter.js" */

// The parts are SVG paths.
const BODY = ellipse(0.76, 0, 0.32, 0.3) + ellipse(0.14, 0, 0.36, 0.2) + ellipse(-0.7, 0, 0.52, 0.38);
const SHEEN = ellipse(-0.66, 0.12, 0.26, 0.09);
const SHEEN_COLOR = "#ffffff55";

/** The left legs. An ant stands on three at a time: the middle leg of one side, and the outer two of the other. */
const LEGS = [
  { hipX: 0.3, kneeX: 0.5, kneeY: 0.5, footX: 0.86, footY: 0.78, direction: 1 },
  { hipX: 0.14, kneeX: 0.12, kneeY: 0.56, footX: -0.04, footY: 0.98, direction: -1 },
  { hipX: 0, kneeX: -0.3, kneeY: 0.56, footX: -0.86, footY: 0.88, direction: 1 },
];
const FOOT_SWING = 0.22;
/** A leg is this many radii wide, or this many pixels if that is more. */
const LEG_WIDTH = { radii: 0.075, minPixels: 0.6 };
const RING_RADIUS = 1.6;

/**
 * The legs and the feeler of one side.
 * @param {number} side
 * @param {number} swing
 */
function limbsOf(side, swing) {
  const legs = LEGS.map(({ hipX, kneeX, kneeY, footX, footY, direction }) => {
    const shift = side * direction * swing * FOOT_SWING;
    return `M${hipX} 0L${kneeX + shift / 2} ${side * kneeY}L${footX + shift} ${side * footY}`;
  });
  return `${legs.join("")}M.95 ${side * 0.12}L1.1 ${side * 0.42}L1.44 ${side * 0.36 + swing * 0.07}`;
}

/** @returns {Painter} */
export function createAntPainter() {
  const body = new Path2D(BODY);
  const sheen = new Path2D(SHEEN);
  const limbsAt = animatedPath((swing) => onBothSides((side) => limbsOf(side, swing)));

  return (context, colors, phase, pose, screenRadius) => {
    const color = solidColorOf(colors);
    strokeLimbs(context, limbsAt(phase), color, Math.max(LEG_WIDTH.radii, LEG_WIDTH.minPixels / screenRadius));
    context.fillStyle = color;
    context.fill(body);
    if (screenRadius > MAX_PLAIN_RADIUS) {
      context.fillStyle = SHEEN_COLOR;
      context.fill(sheen);
    }
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
