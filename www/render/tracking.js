// Keeps the camera up with the agents.
import { laggedX, laggedY, laggedZ } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { Camera } from "./camera.js" */

/** In this many seconds a drifting camera goes 63% of its way to the agents. It smooths out jumps. */
const DRIFT_SECONDS = 0.16;

/** @param {Float32Array} column */
function mean(column) {
  return column.reduce((sum, value) => sum + value, 0) / column.length;
}

/**
 * Moves the camera onto the agent that it follows, or lets it drift toward the middle of all agents.
 * @param {Camera} camera
 * @param {View} view
 * @param {number} lag
 * @param {number} seconds The real time since the last frame.
 */
export function trackAgents(camera, view, lag, seconds) {
  const followedIndex = camera.follow === null ? -1 : view.id.indexOf(camera.follow);
  if (followedIndex >= 0) {
    camera.x = laggedX(view, followedIndex, lag);
    camera.y = laggedY(view, followedIndex, lag);
    camera.z = laggedZ(view, followedIndex, lag);
  } else if (camera.drifts && view.count > 0) {
    const share = 1 - Math.exp(-seconds / DRIFT_SECONDS);
    camera.x += share * (mean(view.x) - camera.x);
    camera.y += share * (mean(view.y) - camera.y);
    if (view.z) camera.z += share * (mean(view.z) - camera.z);
  }
}
