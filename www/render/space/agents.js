// Paints agents in perspective, one by one. The context is in device pixels.
// What is here runs for each agent in each frame, so it must create no object.
import { colorsOfAgent, MAX_OVERPAINTED, MIN_OVERPAINTED_RADIUS, phaseOfAgent } from "../agents.js";
import { WALKING } from "../painters/painter.js";
import { flightPainterOf, isSpeck, painterOf } from "../style.js";
import { formOf, WINGED } from "./forms.js";

/** @import { Projection } from "./projection.js" */
/** @import { AgentFrame } from "../agents.js" */

/**
 * It leaves the context's transform and opacity changed.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {Projection} projection
 * @param {number} index
 */
export function paintAgent(context, frame, projection, index) {
  const { view, styles, viewport } = frame;
  const style = styles[view.look[index]];
  const placement = projection.placement(index);
  // In perspective each agent has a size of its own, and the choice of its colours and its painter goes by that.
  style.deviceRadius = placement.radius;
  const colors = colorsOfAgent(frame, index);
  const phase = phaseOfAgent(frame, index);
  const screenRadius = placement.radius / viewport.pixelRatio;
  context.globalAlpha = placement.clearness;
  if (formOf(style) === WINGED && !isSpeck(style)) {
    flightPainterOf(style)(context, placement, colors, phase, view.pose[index], screenRadius);
    return;
  }
  const { forwardX, forwardY, leftX, leftY, x, y } = placement;
  if (isSpeck(style)) context.setTransform(placement.radius, 0, 0, placement.radius, x, y);
  else context.setTransform(forwardX, forwardY, leftX, leftY, x, y);
  painterOf(style)(context, colors, phase, view.pose[index], screenRadius);
}

/**
 * A stamp shows no pose. So as in the plane, some walkers and bugs that have one are painted over their stamps.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {Projection} projection
 */
export function paintPoses(context, frame, projection) {
  const { view, styles } = frame;
  if (styles.every(({ look }) => look.body === "bird")) return;
  let paintsLeft = MAX_OVERPAINTED;
  for (let index = 0; index < view.count && paintsLeft > 0; index++) {
    if ((view.pose[index] & ~WALKING) === 0 || styles[view.look[index]].look.body === "bird") continue;
    if (!projection.isInSight(index) || projection.radius(index) < MIN_OVERPAINTED_RADIUS) continue;
    paintAgent(context, frame, projection, index);
    paintsLeft--;
  }
}
