// Links each hive's members to a hub: by solid lines in unison, and by dashed ones otherwise.
// The context is in device pixels.
import { deviceRadiusOf } from "./agents.js";
import { isVisible } from "./style.js";
import { screenX, screenY } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { AgentFrame } from "./agents.js" */
/** @import { Viewport } from "./viewport.js" */

/**
 * A hive as it lies on the canvas in one frame.
 * @typedef {object} Hive
 * @property {string} label
 * @property {boolean} isInUnison
 * @property {boolean[]} hasLook For each look, whether its agents are members.
 * @property {number} x The hub, which is at the mean position of the members.
 * @property {number} y
 * @property {number} top The y of the highest member's upper edge.
 */

/** More lines than this would be a solid blot. */
const MAX_LINKS = 400;
const LINK_OPACITY = 0.55;

// Lengths are in CSS pixels.
const LINK_WIDTH = 1;
const UNISON_LINK_WIDTH = 1.3;
const LINK_DASH = 4;
const HUB_RADIUS = 6;
const FONT_SIZE = 11;
/** The name stands this far above the highest member, but no higher than keeps it on the canvas. */
const NAME_GAP = 8;
const MIN_NAME_BASELINE = 14;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {AgentFrame} frame
 * @param {string} color
 */
export function drawHives(context, frame, color) {
  const { view, styles, viewport } = frame;
  for (const label of new Set(styles.filter(isVisible).map(({ look }) => look.hive))) {
    if (label === null) continue;
    const hive = locateHive(label, frame);
    context.fillStyle = color;
    context.strokeStyle = color;
    context.lineWidth = (hive.isInUnison ? UNISON_LINK_WIDTH : LINK_WIDTH) * viewport.pixelRatio;
    drawLinks(context, hive, view, viewport);
    drawHub(context, hive, viewport.pixelRatio);
    drawName(context, hive, viewport.pixelRatio);
  }
}

/**
 * @param {string} label
 * @param {AgentFrame} frame
 * @returns {Hive}
 */
function locateHive(label, frame) {
  const { view, styles, viewport } = frame;
  const hasLook = styles.map((style) => style.look.hive === label && isVisible(style));
  const isInUnison = styles[hasLook.indexOf(true)].look.unison;
  let sumX = 0;
  let sumY = 0;
  let memberCount = 0;
  let top = Number.POSITIVE_INFINITY;
  for (let index = 0; index < view.count; index++) {
    if (!hasLook[view.look[index]]) continue;
    const y = screenY(view, index, viewport);
    // A member that is behind the eye has no place on the canvas.
    if (Number.isNaN(y)) continue;
    sumX += screenX(view, index, viewport);
    sumY += y;
    const { silhouette } = styles[view.look[index]];
    top = Math.min(top, y - silhouette.reach * deviceRadiusOf(frame, index));
    memberCount++;
  }
  return { label, isInUnison, hasLook, x: sumX / memberCount, y: sumY / memberCount, top };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Hive} hive
 * @param {View} view
 * @param {Viewport} viewport
 */
function drawLinks(context, hive, view, viewport) {
  const dash = LINK_DASH * viewport.pixelRatio;
  context.setLineDash(hive.isInUnison ? [] : [dash, dash]);
  context.globalAlpha = LINK_OPACITY;
  context.beginPath();
  let linkCount = 0;
  for (let index = 0; index < view.count && linkCount < MAX_LINKS; index++) {
    if (!hive.hasLook[view.look[index]]) continue;
    context.moveTo(hive.x, hive.y);
    context.lineTo(screenX(view, index, viewport), screenY(view, index, viewport));
    linkCount++;
  }
  context.stroke();
  context.setLineDash([]);
  context.globalAlpha = 1;
}

/**
 * The hub is a hexagon, which is filled in unison.
 * @param {CanvasRenderingContext2D} context
 * @param {Hive} hive
 * @param {number} pixelRatio
 */
function drawHub(context, hive, pixelRatio) {
  const radius = HUB_RADIUS * pixelRatio;
  context.beginPath();
  for (let corner = 0; corner < 6; corner++) {
    const angle = (corner * Math.PI) / 3;
    context.lineTo(hive.x + radius * Math.sin(angle), hive.y + radius * Math.cos(angle));
  }
  context.closePath();
  if (hive.isInUnison) context.fill();
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Hive} hive
 * @param {number} pixelRatio
 */
function drawName(context, hive, pixelRatio) {
  const name = hive.isInUnison ? `${hive.label} hive, in unison` : `${hive.label} hive`;
  const baseline = Math.max(hive.top - NAME_GAP * pixelRatio, MIN_NAME_BASELINE * pixelRatio);
  context.font = `600 ${FONT_SIZE * pixelRatio}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.fillText(name, hive.x, baseline);
}
