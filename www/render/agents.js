// Paints agents one by one, as paths. The context is in device pixels.
// The loop here runs for each agent in each frame, so it must create no object.
import { AT_REST, MAX_REACH, TAU, WALKING } from "./painters/painter.js";
import { screenX, screenY } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { Style } from "./style.js" */
/** @import { Viewport } from "./viewport.js" */

/**
 * What a frame knows about its agents.
 * @typedef {object} AgentFrame
 * @property {View} view
 * @property {Style[]} styles One for each look.
 * @property {Viewport} viewport
 * @property {number} time The world's time, in seconds.
 * @property {boolean} isCrowded Whether some styles have been stamped already.
 */

/**
 * A sprite shows no pose. So in a crowd, up to this many walkers and bugs that have just collided,
 * struck, been hurt or fled are painted over their sprites, if they are large enough to see.
 */
const MAX_OVERPAINTED = 200;
const MIN_OVERPAINTED_RADIUS = 2;

// These speeds are in radii a second, so that they suit a body of any size.
const MIN_MOVING_SPEED = 0.05;
const MAX_WALKING_SPEED = 5;

// These rates are in cycles a second.
const WALKING_RATE = 1.7;
const RUNNING_RATE = 3.6;
/** A bird's id picks one of a few rates of wingbeat, so that a flock does not flap as one. */
const WINGBEAT = { slowest: 2.2, step: 0.12, variants: 7 };
/** Multiples of the golden ratio are spread evenly over a cycle, so no two ids start in step. */
const PHASE_PER_ID = 0.618;

/** The ring round the selected agent clears its body by some radii, and then by some CSS pixels. */
const SELECTION_RING = { radii: 1.9, gap: 3, width: 1.5 };

/**
 * Paints all the agents that are in view and have not been stamped.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 */
export function drawAgents(context, frame) {
  // Birds fly over everyone else.
  drawLayer(context, frame, "ground");
  drawLayer(context, frame, "air");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {"ground" | "air"} layer
 */
function drawLayer(context, { view, styles, viewport, time, isCrowded }, layer) {
  const isAir = layer === "air";
  let overpaintsLeft = isCrowded && !isAir ? MAX_OVERPAINTED : 0;
  const isLookPainted = styles.map((style) => {
    const isInLayer = (style.look.body === "bird") === isAir;
    return isInLayer && (!style.isStamped || overpaintsLeft > 0);
  });
  if (!isLookPainted.includes(true)) return;

  const { count, id, dirX, dirY, speed, look, pose } = view;
  const { width, height } = context.canvas;
  const shownTime = Math.max(time - viewport.lag, 0);
  for (let index = 0; index < count; index++) {
    if (!isLookPainted[look[index]]) continue;
    const style = styles[look[index]];
    const radius = style.deviceRadius;
    const x = screenX(view, index, viewport);
    const y = screenY(view, index, viewport);
    const reach = MAX_REACH * radius;
    if (x < -reach || y < -reach || x > width + reach || y > height + reach) continue;

    if (style.isStamped) {
      const hasPoseToShow = (pose[index] & ~WALKING) !== 0;
      if (!hasPoseToShow || radius < MIN_OVERPAINTED_RADIUS || overpaintsLeft === 0) continue;
      overpaintsLeft--;
    }

    const relativeSpeed = Math.abs(speed[index]) / style.look.radius;
    const rate = isAir ? wingbeatRate(id[index]) : strideRate(relativeSpeed);
    const phase = relativeSpeed < MIN_MOVING_SPEED ? AT_REST : shownTime * rate + id[index] * PHASE_PER_ID;

    // This turns the painter's +x to the heading, scales it to the radius, and flips y for the canvas.
    const cos = dirX[index] * radius;
    const sin = dirY[index] * radius;
    context.setTransform(cos, -sin, -sin, -cos, x, y);
    style.paint(context, style.colors, phase, pose[index], radius / viewport.pixelRatio);
  }
  context.resetTransform();
}

/** @param {number} id */
function wingbeatRate(id) {
  return WINGBEAT.slowest + (id % WINGBEAT.variants) * WINGBEAT.step;
}

/** @param {number} relativeSpeed */
function strideRate(relativeSpeed) {
  return relativeSpeed > MAX_WALKING_SPEED ? RUNNING_RATE : WALKING_RATE;
}

/**
 * Draws a ring round an agent, if it is still in the world.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {number} id
 * @param {string} color
 */
export function drawSelection(context, { view, styles, viewport }, id, color) {
  const index = view.id.indexOf(id);
  if (index < 0) return;
  const { deviceRadius } = styles[view.look[index]];
  const radius = SELECTION_RING.radii * deviceRadius + SELECTION_RING.gap * viewport.pixelRatio;
  context.strokeStyle = color;
  context.lineWidth = SELECTION_RING.width * viewport.pixelRatio;
  context.beginPath();
  context.arc(screenX(view, index, viewport), screenY(view, index, viewport), radius, 0, TAU);
  context.stroke();
}
