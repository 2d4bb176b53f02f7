// Decides which region a scene opens on.
import { between, inSpace } from "./vectors.js";

/** @import { View } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Camera, Region } from "./camera.js" */
/** @import { Bounds } from "./ground.js" */

/** The margin round a world's bounds, as a share of their longer side. It keeps their line in view. */
const BOUNDS_MARGIN = 0.02;
/** The margin round the agents of an open world, as a share of their spread. It leaves room to move. */
const AGENTS_MARGIN = 0.2;
/** That margin is at least this many radii, so that a single agent does not fill the view. */
const MIN_MARGIN_RADII = 30;
/** A world with no agents is framed as if for one of a bird's radius. */
const DEFAULT_RADIUS = 0.28;
/** In three dimensions, bounds that have no z of their own reach this far up and down, as in `space/bounds.rs`. */
const DEFAULT_HALF_HEIGHT = 20;
/** A world that lies on the plane z = 0 is seen from well above, with x to the right as it is in two dimensions. */
const FLAT_WORLD_ANGLES = { yaw: 0, pitch: 0.7 };

/**
 * The bounds of a world of three dimensions, with three numbers to each corner.
 * @param {Bounds} bounds
 * @returns {Bounds}
 */
export function boundsInSpace({ type, min, max }) {
  return { type, min: inSpace(min, -DEFAULT_HALF_HEIGHT), max: inSpace(max, DEFAULT_HALF_HEIGHT) };
}

/** @param {Region} region */
function longerSide({ min, max }) {
  return Math.max(...between(min, max));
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
function boundingBox({ count, x, y, z }) {
  const columns = z ? [x, y, z] : [x, y];
  if (count === 0) return { min: columns.map(() => 0), max: columns.map(() => 0) };
  return {
    min: columns.map((column) => column.reduce((a, b) => Math.min(a, b))),
    max: columns.map((column) => column.reduce((a, b) => Math.max(a, b))),
  };
}

/**
 * Whether a world has agents, and all of them are on the plane z = 0.
 * @param {World} world
 */
function liesFlat(world) {
  const looks = world.looks();
  if (looks.length > 0 && looks.every(({ body }) => body !== "bird")) return true;
  const { count, z } = world.view();
  return count > 0 && Boolean(z?.every((height) => height === 0));
}

/**
 * The region that shows a world's bounds. If they have no z of their own and the world lies flat, it has no height,
 * since the agents would be a speck in a box of the default height.
 * @param {World} world
 * @param {Bounds} bounds
 * @returns {Region}
 */
function regionOfBounds(world, bounds) {
  /** @param {Region} region */
  const withRoom = (region) => withMargin(region, BOUNDS_MARGIN * longerSide(region));
  if (world.dimensions !== 3) return withRoom(bounds);
  const hasOwnHeight = bounds.min.length === 3 || bounds.max.length === 3;
  if (hasOwnHeight || !liesFlat(world)) return withRoom(boundsInSpace(bounds));
  return { ...withRoom(bounds), ...FLAT_WORLD_ANGLES };
}

/**
 * The region that a world opens on: its scene's `view`, or else its bounds, or else room round its agents.
 * @param {World} world
 * @returns {Region}
 */
function initialRegion(world) {
  const sceneView = world.get("/view");
  if (sceneView) return sceneView;

  const bounds = world.get("/bounds");
  if (bounds.type !== "open") return regionOfBounds(world, bounds);

  const largestRadius = Math.max(0, ...world.looks().map((look) => look.radius)) || DEFAULT_RADIUS;
  const occupied = boundingBox(world.view());
  return withMargin(occupied, Math.max(MIN_MARGIN_RADII * largestRadius, AGENTS_MARGIN * longerSide(occupied)));
}

/**
 * Sets a camera up for a world, and fits it to the region that the world opens on.
 * @param {Camera} camera
 * @param {World} world
 */
export function frameWorld(camera, world) {
  camera.orbits = world.dimensions === 3;
  camera.isOverGround = Boolean(world.get("/view")?.sky);
  camera.fit(initialRegion(world));
}
