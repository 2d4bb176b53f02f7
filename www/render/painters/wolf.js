// Paints a wolf: lean, with a sharp muzzle, pointed ears and a bushy tail.
import {
  animatedPath,
  drawPoseRing,
  ellipse,
  fillOutlined,
  MAX_PLAIN_RADIUS,
  onBothSides,
  strokeLimbs,
} from "./painter.js";

/** @import { Painter } from "./painter.js" */

// The parts are SVG paths.
const BODY = "M.72 .26Q.46 .56 .1 .46Q-.22 .28-.46 .36Q-.9 .44-.9 0Q-.9-.44-.46-.36Q-.22-.28 .1-.46Q.46-.56 .72-.26Z";
const HEAD = "M1.58 .07L1.22 .15Q1.16 .38 .9 .38L.52 .6L.6 .22Q.5 0 .6-.22L.52-.6L.9-.38Q1.16-.38 1.22-.15L1.58-.07Z";
const SADDLE = "M.42 0Q.24 .3-.14 .15Q-.5 .18-.78 0Q-.5-.18-.14-.15Q.24-.3 .42 0Z";
const NOSE_AND_EYES = ellipse(1.55, 0, 0.08) + onBothSides((side) => ellipse(1.08, side * 0.16, 0.06, 0.04));
const INNER_EARS = onBothSides((side) => `M.82 ${side * 0.33}L.61 ${side * 0.48}L.68 ${side * 0.24}Z`);

/** Diagonal legs swing together, as in a trot. */
const LEG = { foreX: 0.16, hindX: -0.62, hipY: 0.24, pawY: 0.54, swing: 0.4, width: 0.18 };
const TAIL_SWING = 0.16;
const RING_RADIUS = 1.85;

/**
 * @param {number} side
 * @param {number} swing
 */
function legsOf(side, swing) {
  /** @type {(x: number, shift: number) => string} */
  const leg = (x, shift) => `M${x} ${side * LEG.hipY}L${x + shift} ${side * LEG.pawY}`;
  return leg(LEG.foreX, side * swing * LEG.swing) + leg(LEG.hindX, -side * swing * LEG.swing);
}

/** @param {number} swing */
function tailOf(swing) {
  const tipY = swing * TAIL_SWING;
  return `M-.8 .06Q-1.3 ${tipY / 2 + 0.34}-1.72 ${tipY}Q-1.3 ${tipY / 2 - 0.34}-.8-.06Z`;
}

/** @returns {Painter} */
export function createWolfPainter() {
  const head = new Path2D(HEAD);
  const markings = new Path2D(SADDLE + NOSE_AND_EYES + INNER_EARS);
  const trunkAt = animatedPath((swing) => BODY + tailOf(swing));
  const legsAt = animatedPath((swing) => onBothSides((side) => legsOf(side, swing)));

  return (context, colors, phase, pose, screenRadius) => {
    strokeLimbs(context, legsAt(phase), colors.outline, LEG.width);
    fillOutlined(context, trunkAt(phase), colors.fill, colors, screenRadius);
    fillOutlined(context, head, colors.fill, colors, screenRadius);
    if (screenRadius > MAX_PLAIN_RADIUS) {
      context.fillStyle = colors.outline;
      context.fill(markings);
    }
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
