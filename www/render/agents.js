// Paints agents one by one, as paths. The context is in device pixels.
// The loop here runs for each agent in each frame, so it must create no object.
import { AT_REST, MAX_REACH, TAU, WALKING } from "./painters/painter.js";
import { colorsAtSize, painterOf } from "./style.js";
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
 * @property {Uint8Array | undefined} levels Each agent's place on its scale, if a painted look has `colorBy`.
 */

/**
 * A sprite shows no pose. So in a crowd, up to this many agents that have just collided,
 * struck, been hurt or fled are painted over their sprites, if their style `showsPoses`.
 */
export const MAX_OVERPAINTED = 200;
export const MIN_OVERPAINTED_RADIUS = 2;

/** An agent's id picks one of this many rates for its gait. The wasm module's `projection.rs` does the same. */
const RATE_VARIANTS = 8;
/** Multiples of the golden ratio are spread evenly over a cycle, so no two ids start in step. */
const PHASE_PER_ID = 0.618;

/** The ring round the selected agent clears its silhouette by a margin in radii, and then by some CSS pixels. */
const SELECTION_RING = { margin: 0.4, maxRadii: 1.9, gap: 3, width: 1.5 };
/** More rings than this would drop frames, and hide the agents too. */
const MAX_GROUP_RINGS = 2000;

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
function drawLayer(context, frame, layer) {
  const { view, styles, viewport } = frame;
  const painters = styles.map((style) =>
    style.silhouette.layer === layer && mayBePainted(style) ? painterOf(style) : undefined,
  );
  if (!painters.some(Boolean)) return;

  const { count, dirX, dirY, look, pose } = view;
  const { width, height } = context.canvas;
  let overpaintsLeft = MAX_OVERPAINTED;
  for (let index = 0; index < count; index++) {
    const paint = painters[look[index]];
    if (!paint) continue;
    const style = styles[look[index]];
    const hasPoseToShow = (pose[index] & ~WALKING) !== 0;
    if (style.isStamped && (!hasPoseToShow || overpaintsLeft === 0)) continue;

    const radius = style.deviceRadius;
    const x = screenX(view, index, viewport);
    const y = screenY(view, index, viewport);
    const reach = MAX_REACH * radius;
    if (x < -reach || y < -reach || x > width + reach || y > height + reach) continue;
    if (style.isStamped) overpaintsLeft--;

    const phase = phaseOfAgent(frame, index);
    // This turns the painter's +x to the heading, scales it to the radius, and flips y for the canvas.
    const cos = dirX[index] * radius;
    const sin = dirY[index] * radius;
    context.setTransform(cos, -sin, -sin, -cos, x, y);
    paint(context, colorsOfAgent(frame, index), phase, pose[index], radius / viewport.pixelRatio);
  }
  context.resetTransform();
}

/**
 * Whether any agents of a style may be painted in this frame, be it only over their sprites.
 * @param {Style} style
 */
export function mayBePainted({ isStamped, showsPoses }) {
  return !isStamped || showsPoses;
}

/**
 * @param {AgentFrame} frame
 * @param {number} index
 */
export function colorsOfAgent({ view, styles, levels }, index) {
  const style = styles[view.look[index]];
  return style.palette && levels ? style.palette.levels[levels[index]] : colorsAtSize(style);
}

/**
 * How many cycles an agent's wings or legs have made, or `AT_REST`.
 * @param {AgentFrame} frame
 * @param {number} index
 */
export function phaseOfAgent({ view, styles, viewport, time }, index) {
  const { look, silhouette } = styles[view.look[index]];
  const { gait } = silhouette;
  const id = view.id[index];
  const relativeSpeed = Math.abs(view.speed[index]) / look.radius;
  if (relativeSpeed < gait.minSpeed) return AT_REST;
  const rate = relativeSpeed > gait.fastSpeed ? gait.fastRate : gait.slowRate;
  return Math.max(time - viewport.lag, 0) * (rate + (id % RATE_VARIANTS) * gait.rateStep) + id * PHASE_PER_ID;
}

/**
 * The radius of an agent in this frame, in device pixels.
 * @param {AgentFrame} frame
 * @param {number} index
 */
export function deviceRadiusOf({ view, styles, viewport }, index) {
  return viewport.space ? viewport.space.projection.radius(index) : styles[view.look[index]].deviceRadius;
}

/**
 * The radius of the ring round a selected agent, in device pixels.
 * @param {AgentFrame} frame
 * @param {number} index
 */
export function selectionRadius(frame, index) {
  const { view, styles, viewport } = frame;
  const { silhouette } = styles[view.look[index]];
  return (
    Math.min(SELECTION_RING.maxRadii, silhouette.reach + SELECTION_RING.margin) * deviceRadiusOf(frame, index) +
    SELECTION_RING.gap * viewport.pixelRatio
  );
}

/**
 * Draws a ring round an agent.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {number} index
 * @param {string} color
 */
export function drawSelection(context, frame, index, color) {
  const { view, viewport } = frame;
  context.strokeStyle = color;
  context.lineWidth = SELECTION_RING.width * viewport.pixelRatio;
  context.beginPath();
  context.arc(screenX(view, index, viewport), screenY(view, index, viewport), selectionRadius(frame, index), 0, TAU);
  context.stroke();
}

/**
 * Draws a ring round each member of a group that is in view.
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {string} group
 * @param {string} color
 */
export function drawGroupRings(context, frame, group, color) {
  const { view, styles, viewport } = frame;
  const { width, height } = context.canvas;
  const isMemberByLook = styles.map(({ look }) => look.groups.includes(group));
  let ringsLeft = MAX_GROUP_RINGS;
  for (let index = 0; index < view.count && ringsLeft > 0; index++) {
    if (!isMemberByLook[view.look[index]]) continue;
    const x = screenX(view, index, viewport);
    const y = screenY(view, index, viewport);
    if (x < 0 || y < 0 || x > width || y > height) continue;
    if (viewport.space && !viewport.space.projection.isInSight(index)) continue;
    drawSelection(context, frame, index, color);
    ringsLeft--;
  }
}
