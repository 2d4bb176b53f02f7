// Decides where the camera looks: which region a scene opens on, and how the camera keeps up with agents.
import { laggedX, laggedY } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Camera, Region } from "./camera.js" */

/** The margin round a world's bounds, as a share of their longer side. It keeps their line in view. */
const BOUNDS_MARGIN = 0.02;
/** The margin round the agents of an open world, as a share of their spread. It leaves room to move. */
const AGENTS_MARGIN = 0.2;
/** That margin is at least this many radii, so that a single agent does not fill the view. */
const MIN_MARGIN_RADII = 30;
/** A world with no agents is framed as if for one of a bird's radius. */
const DEFAULT_RADIUS = 0.28;
/** In this many seconds a drifting camera goes 63% of its way to the agents. It smooths out jumps. */
const DRIFT_SECONDS = 0.16;

/** @param {Region} region */
function longerSide({ min, max }) {
  return Math.max(max[0] - min[0], max[1] - min[1]);
}

/**
 * @param {Region} region
 * @param {number} margin
 * @returns {Region}
 */
function withMargin({ min, max }, margin) {
  return { min: min.map((low) => low - margin), max: max.map((high) => high + margin) };
}

/**
 * The smallest region that holds every agent's centre, or the origin if there are none.
 * @param {View} view
 * @returns {Region}
 */
function boundingBox({ count, x, y }) {
  if (count === 0) return { min: [0, 0], max: [0, 0] };
  return {
    min: [x, y].map((column) => column.reduce((a, b) => Math.min(a, b))),
    max: [x, y].map((column) => column.reduce((a, b) => Math.max(a, b))),
  };
}

/**
 * The region that a world opens on: its scene's `view`, or else its bounds, or else room round its agents.
 * @param {World} world
 * @returns {Region}
 */
export function initialRegion(world) {
  const sceneView = world.get("/view");
  if (sceneView) return sceneView;

  const bounds = world.get("/bounds");
  if (bounds.type !== "open") return withMargin(bounds, BOUNDS_MARGIN * longerSide(bounds));

  const largestRadius = Math.max(0, ...world.looks().map((look) => look.radius)) || DEFAULT_RADIUS;
  const occupied = boundingBox(world.view());
  return withMargin(occupied, Math.max(MIN_MARGIN_RADII * largestRadius, AGENTS_MARGIN * longerSide(occupied)));
}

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
  } else if (camera.drifts && view.count > 0) {
    const share = 1 - Math.exp(-seconds / DRIFT_SECONDS);
    camera.x += share * (mean(view.x) - camera.x);
    camera.y += share * (mean(view.y) - camera.y);
  }
}
