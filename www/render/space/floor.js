// Gives the eye a scale in a scene that has no sky: the box of the bounds, a ruled floor, and shadows on that.
// The context is in device pixels.
import { TAU } from "../painters/painter.js";
import { laggedX, laggedY } from "../viewport.js";
import { circleCorners, fillPolygon, traceLine } from "./paths.js";

/** @import { AgentFrame } from "../agents.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Theme } from "../colors.js" */
/** @import { Bounds } from "../ground.js" */
/** @import { Lens } from "../lens.js" */
/** @import { Solid } from "./solids.js" */

/** @typedef {{ lens: Lens, pixelRatio: number, theme: Theme, height: number }} Floor `height` is its z. */

// Widths are in CSS pixels. A wall is a firm line. An edge that wraps stops nobody, and is fainter.
const WALL = { width: 1.25, opacity: 0.25 };
const WRAPPED_EDGE = { width: 1, opacity: 0.1 };
const RULING = { width: 1, opacity: 0.075 };
const FLOOR_OPACITY = 0.06;
/** The floor is ruled with at least this many lines from its middle to its edge, and at most twice as many. */
const MIN_LINES = 5;
/** An open world's floor fades out, as this many discs that lie on each other. */
const FADING_STEPS = 6;
/** The smallest of those has this share of the radius of the largest. */
const SOLID_SHARE = 0.6;

/** A shadow needs to be deeper to show on a dark floor. */
const SHADOW_OPACITY = { onDark: 0.3, onLight: 0.07 };
/** An agent's shadow is a disc of this many radii. */
const SHADOW_RADII = 0.7;
/** More shadows than this would drop frames. */
const MAX_SHADOWS = 1000;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Floor} floor
 * @param {Camera} camera
 * @param {Bounds} bounds Its corners have three numbers.
 */
export function drawFloor(context, floor, camera, bounds) {
  context.fillStyle = floor.theme.text;
  context.strokeStyle = floor.theme.text;
  context.lineWidth = RULING.width * floor.pixelRatio;
  if (bounds.type === "open") drawFadingFloor(context, floor, camera);
  else drawBoundedFloor(context, floor, bounds);
  context.globalAlpha = 1;
}

/**
 * The places of the lines between two values of x or y. Their spacing is a power of two.
 * @param {number} low
 * @param {number} high
 * @param {number} radius That of the whole floor.
 */
function linesBetween(low, high, radius) {
  const spacing = 2 ** Math.floor(Math.log2(radius / MIN_LINES));
  const first = Math.floor(low / spacing) + 1;
  return Array.from({ length: Math.ceil(high / spacing) - first }, (_, line) => (first + line) * spacing);
}

/**
 * The floor stays under the camera, while its lines stay where they are in the world.
 * @param {CanvasRenderingContext2D} context
 * @param {Floor} floor
 * @param {Camera} camera
 */
function drawFadingFloor(context, { lens, height }, { x, y, regionRadius }) {
  for (let step = 1; step <= FADING_STEPS; step++) {
    const radius = regionRadius * (SOLID_SHARE + ((1 - SOLID_SHARE) * step) / FADING_STEPS);
    context.globalAlpha = FLOOR_OPACITY / FADING_STEPS;
    fillPolygon(context, lens, circleCorners([x, y, height], radius));

    /** @param {number} offset */
    const halfChord = (offset) => Math.sqrt(radius * radius - offset * offset);
    context.beginPath();
    for (const lineX of linesBetween(x - radius, x + radius, regionRadius)) {
      traceLine(context, lens, [lineX, y - halfChord(lineX - x), height], [lineX, y + halfChord(lineX - x), height]);
    }
    for (const lineY of linesBetween(y - radius, y + radius, regionRadius)) {
      traceLine(context, lens, [x - halfChord(lineY - y), lineY, height], [x + halfChord(lineY - y), lineY, height]);
    }
    context.globalAlpha = RULING.opacity / FADING_STEPS;
    context.stroke();
  }
}

/**
 * The corners of a level cut through the bounds.
 * @param {Bounds} bounds
 * @param {number} z
 */
function cornersAt({ min, max }, z) {
  return [min, [max[0], min[1]], max, [min[0], max[1]]].map(([x, y]) => [x, y, z]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Floor} floor
 * @param {Bounds} bounds
 */
function drawBoundedFloor(context, { lens, height }, bounds) {
  const { min, max } = bounds;
  context.globalAlpha = FLOOR_OPACITY;
  fillPolygon(context, lens, cornersAt(bounds, height));

  const radius = Math.max(max[0] - min[0], max[1] - min[1]) / 2;
  context.beginPath();
  for (const x of linesBetween(min[0], max[0], radius))
    traceLine(context, lens, [x, min[1], height], [x, max[1], height]);
  for (const y of linesBetween(min[1], max[1], radius))
    traceLine(context, lens, [min[0], y, height], [max[0], y, height]);
  context.globalAlpha = RULING.opacity;
  context.stroke();
}

/**
 * Draws the twelve edges of the bounds, if there are any.
 * @param {CanvasRenderingContext2D} context
 * @param {Floor} floor
 * @param {Bounds} bounds
 * @param {number} bottom The z at which the box is cut off below.
 */
export function drawBox(context, { lens, pixelRatio, theme }, bounds, bottom) {
  if (bounds.type === "open") return;
  const lower = cornersAt(bounds, Math.max(bottom, bounds.min[2]));
  const upper = cornersAt(bounds, bounds.max[2]);
  context.beginPath();
  for (const corner of lower.keys()) {
    const next = (corner + 1) % lower.length;
    traceLine(context, lens, lower[corner], lower[next]);
    traceLine(context, lens, upper[corner], upper[next]);
    traceLine(context, lens, lower[corner], upper[corner]);
  }
  const { width, opacity } = bounds.type === "walls" ? WALL : WRAPPED_EDGE;
  context.strokeStyle = theme.text;
  context.lineWidth = width * pixelRatio;
  context.globalAlpha = opacity;
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * Draws a shadow straight below each solid and each of some agents, which shows where over the floor they are.
 * @param {CanvasRenderingContext2D} context
 * @param {Floor} floor
 * @param {Solid[]} solids
 * @param {AgentFrame} frame
 * @param {Uint32Array} indexes
 */
export function drawShadows(context, { lens, theme, height }, solids, { view, styles, viewport }, indexes) {
  context.fillStyle = "black";
  context.globalAlpha = theme.isDark ? SHADOW_OPACITY.onDark : SHADOW_OPACITY.onLight;
  for (const { outline, bottom, isOpaque } of solids) {
    const corners = outline.map(([x, y]) => [x, y, height]);
    if (isOpaque && bottom > height) fillPolygon(context, lens, corners);
  }

  const eyeHeight = Math.abs(lens.eye[2] - height);
  for (const index of indexes.length <= MAX_SHADOWS ? indexes : []) {
    const x = laggedX(view, index, viewport.lag);
    const y = laggedY(view, index, viewport.lag);
    const scale = lens.scaleAt(x, y, height);
    if (!(scale > 0) || (view.z?.[index] ?? 0) < height) continue;
    const radius = SHADOW_RADII * styles[view.look[index]].look.radius * scale;
    // A disc on the floor is flattened by the sine of the angle at which it is seen.
    const flattening = Math.min(1, (eyeHeight * scale) / lens.focalLength);
    context.beginPath();
    context.ellipse(lens.screenX(x, y, height), lens.screenY(x, y, height), radius, radius * flattening, 0, 0, TAU);
    context.fill();
  }
  context.globalAlpha = 1;
}
