// Paints a sheep: a cloud of wool that fills the disc that collides, and a dark face.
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

/** The fleece is a ring of tufts, each an arc between two points of this ellipse. */
const FLEECE = { x: -0.14, radiusX: 0.82, radiusY: 0.66, tufts: 10, tuftRadius: 0.27 };

// These parts are SVG paths.
const EARS = onBothSides((side) => ellipse(0.86, side * 0.42, 0.1, 0.21));
const FACE = "M.6 0Q.6 .3 .96 .29Q1.42 .22 1.42 0Q1.42-.22 .96-.29Q.6-.3 .6 0Z";
const TOPKNOT = ellipse(0.74, 0, 0.22, 0.24);
const CURLS = "M.2 .36Q0 .38 .02 .18M-.3 .42Q-.52 .38-.44 .18M.16-.14Q-.04-.16 .02-.36M-.36-.1Q-.58-.14-.48-.36";
const CURL_WIDTH = 0.04;
/** On a light background white wool is seen only by its outline. A small sheep has a border of this many radii. */
const SMALL_BORDER = 0.14;

/** Diagonal legs swing together, and the hooves only just show. */
const LEG = { foreX: 0.3, hindX: -0.56, y: 0.72, swing: 0.24, width: 0.2 };
const RING_RADIUS = 1.55;

/** @param {number} margin How far it is to reach beyond the wool, in radii. */
function fleecePath(margin) {
  const radiusX = FLEECE.radiusX + margin;
  const radiusY = FLEECE.radiusY + margin;
  const tuftRadius = (FLEECE.tuftRadius * radiusX) / FLEECE.radiusX;
  const points = Array.from({ length: FLEECE.tufts + 1 }, (_, tuft) => {
    const angle = (2 * Math.PI * (tuft + 0.5)) / FLEECE.tufts;
    return `${FLEECE.x + radiusX * Math.cos(angle)} ${radiusY * Math.sin(angle)}`;
  });
  return `M${points.join(`A${tuftRadius} ${tuftRadius} 0 0 1 `)}Z`;
}

/**
 * @param {number} side
 * @param {number} swing
 */
function legsOf(side, swing) {
  const shift = side * swing * LEG.swing;
  return `M${LEG.foreX} 0L${LEG.foreX + shift} ${side * LEG.y}M${LEG.hindX} 0L${LEG.hindX - shift} ${side * LEG.y}`;
}

/** @returns {Painter} */
export function createSheepPainter() {
  const fleece = new Path2D(fleecePath(0));
  const border = new Path2D(fleecePath(SMALL_BORDER));
  const ears = new Path2D(EARS);
  const face = new Path2D(FACE);
  const topknot = new Path2D(TOPKNOT);
  const curls = new Path2D(CURLS);
  const legsAt = animatedPath((swing) => onBothSides((side) => legsOf(side, swing)));

  return (context, colors, phase, pose, screenRadius) => {
    const isDetailed = screenRadius > MAX_PLAIN_RADIUS;
    if (isDetailed) {
      strokeLimbs(context, legsAt(phase), colors.outline, LEG.width);
    } else {
      context.fillStyle = colors.outline;
      context.fill(border);
    }
    fillOutlined(context, fleece, colors.wool, colors, screenRadius);
    context.fillStyle = colors.outline;
    context.fill(ears);
    context.fill(face);
    if (isDetailed) {
      context.fillStyle = colors.wool;
      context.fill(topknot);
      strokeLimbs(context, curls, colors.outline, CURL_WIDTH);
    }
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
