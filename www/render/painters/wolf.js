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
const BODY = "M.75 .2Q.5 .46 .2 .4Q-.2 .24-.45 .3Q-.9 .38-.9 0Q-.9-.38-.45-.3Q-.2-.24 .2-.4Q.5-.46 .75-.2Z";
const HEAD = "M1.5 .05L1.16 .14Q1.06 .3 .9 .32L.54 .5L.66 .16Q.58 0 .66-.16L.54-.5L.9-.32Q1.06-.3 1.16-.14L1.5-.05Z";
const SADDLE = "M.52 0Q.3 .26-.1 .13Q-.5 .14-.78 0Q-.5-.14-.1-.13Q.3-.26 .52 0Z";
const NOSE_AND_EYES = ellipse(1.48, 0, 0.07) + onBothSides((side) => ellipse(1.04, side * 0.13, 0.06, 0.035));

/** Diagonal legs swing together, as in a trot. */
const LEG = { foreX: 0.36, hindX: -0.6, hipY: 0.22, pawY: 0.46, swing: 0.44, width: 0.17 };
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
  const markings = new Path2D(SADDLE + NOSE_AND_EYES);
  const trunkAt = animatedPath((swing) => BODY + tailOf(swing));
  const legsAt = animatedPath((swing) => onBothSides((side) => legsOf(side, swing)));

  return (context, colors, phase, pose, screenRadius) => {
    strokeLimbs(context, legsAt(phase), colors.outline, LEG.width);
    fillOutlined(context, trunkAt(phase), colors.fill, colors.outline, screenRadius);
    fillOutlined(context, head, colors.fill, colors.outline, screenRadius);
    if (screenRadius > MAX_PLAIN_RADIUS) {
      context.fillStyle = colors.outline;
      context.fill(markings);
    }
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
