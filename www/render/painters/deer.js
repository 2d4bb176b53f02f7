// Paints a deer.
import { AT_REST, drawPoseRing, outlineWidthOf, TAU, WALKING } from "./painter.js";

/** @import { Painter } from "./painter.js" */

// The parts are SVG paths. The head and the antlers are drawn about the neck, so that they can turn.
const BODY =
  "M.62 .2Q.5 .5 .1 .46Q-.3 .42-.6 .5Q-1.08 .5-1.08 0Q-1.08-.5-.6-.5Q-.3-.42 .1-.46Q.5-.5 .62-.2L1 -.14V.14Z";
const TAIL = "M-.95 .15Q-1.2 .16-1.36 0Q-1.2-.16-.95-.15Z";
const HEAD =
  "M.62 0Q.6 .1 .22 .22Q.12 .56-.1 .52Q-.14 .32-.04 .2Q-.2 0-.04-.2Q-.14-.32-.1-.52Q.12-.56 .22-.22Q.6-.1 .62 0Z";
const ANTLERS =
  "M.15 .12Q.3 .6 .72 .62M.27 .4L.56 .34M.42 .55L.46 .84M.15-.12Q.3-.6 .72-.62M.27-.4L.56-.34M.42-.55L.46-.84";
const NECK_X = 0.98;
/** A deer that stands turns its head aside by this many radians, to graze. */
const GRAZING_ANGLE = 0.55;

/** Diagonal legs swing together, as in a trot. */
const LEGS = [
  { x: 0.32, side: -1, direction: -1 },
  { x: 0.32, side: 1, direction: 1 },
  { x: -0.72, side: -1, direction: 1 },
  { x: -0.72, side: 1, direction: -1 },
];
/** A leg starts under the body, and its hoof shows just outside it. */
const LEG = { hipY: 0.35, hoofY: 0.7, swing: 0.42, width: 0.17 };

const ANTLER_WIDTH = 0.1;
const ANTLER_COLOR = "#b79a72";
const TAIL_COLOR = "#f6f1e7";
/** A ring clears the head and the antlers. */
const RING_RADIUS = 1.9;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} phase
 */
function drawLegs(context, phase) {
  const swing = LEG.swing * Math.sin(TAU * phase);
  context.lineWidth = LEG.width;
  context.beginPath();
  for (const { x, side, direction } of LEGS) {
    context.moveTo(x, LEG.hipY * side);
    context.lineTo(x + swing * direction, LEG.hoofY * side);
  }
  context.stroke();
}

/** @returns {Painter} */
export function createDeerPainter() {
  const body = new Path2D(BODY);
  const tail = new Path2D(TAIL);
  const head = new Path2D(HEAD);
  const antlers = new Path2D(ANTLERS);

  return (context, colors, phase, pose, screenRadius) => {
    const isMoving = phase !== AT_REST;
    const outlineWidth = outlineWidthOf(screenRadius);
    context.lineCap = "round";
    context.strokeStyle = colors.outline;
    if (isMoving) drawLegs(context, phase);

    context.fillStyle = TAIL_COLOR;
    context.fill(tail);
    context.fillStyle = colors.fill;
    context.lineWidth = outlineWidth;
    context.stroke(body);
    context.fill(body);

    drawPoseRing(context, pose, RING_RADIUS, screenRadius);

    context.translate(NECK_X, 0);
    if (!isMoving && !(pose & WALKING)) context.rotate(GRAZING_ANGLE);
    context.strokeStyle = colors.outline;
    context.lineWidth = outlineWidth;
    context.stroke(head);
    context.fill(head);
    context.strokeStyle = ANTLER_COLOR;
    context.lineWidth = ANTLER_WIDTH;
    context.stroke(antlers);
  };
}
