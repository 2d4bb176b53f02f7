// Draws a world of three dimensions in perspective, from far to near.
//
// The wasm module projects the agents, and says which solid hides each. An agent that is painted goes onto the
// canvas just before the first solid that covers any of it. One that is stamped is left out if it is hidden.
import { parseColor } from "../css-color.js";
import { boundsInSpace } from "../framing.js";
import { drawHives } from "../hives.js";
import { canReadPixels } from "../readback.js";
import { isVisible } from "../style.js";
import { between } from "../vectors.js";
import { paintAgent, paintPoses } from "./agents.js";
import { Backdrop, createContext } from "./backdrop.js";
import { paintSolid, seeSolid } from "./faces.js";
import { drawBox, drawFloor, drawShadows } from "./floor.js";
import { formOf } from "./forms.js";
import { paintMask } from "./masks.js";
import { drawPatches } from "./patches.js";
import { agentSeenAt } from "./picking.js";
import { Projection } from "./projection.js";
import { Sky } from "./sky.js";
import { farToNear } from "./solid-order.js";
import { hasGroundBodies, solidsOf } from "./solids.js";

/** @import { Projector } from "../../api/projector.js" */
/** @import { World } from "../../api/world.js" */
/** @import { AgentFrame } from "../agents.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Theme } from "../colors.js" */
/** @import { Bounds } from "../ground.js" */
/** @import { Lens } from "../lens.js" */
/** @import { PatchLayers } from "../patches.js" */
/** @import { Silhouette } from "../silhouettes.js" */
/** @import { Style } from "../style.js" */
/** @import { Trails } from "../trails.js" */
/** @import { SeenSolid } from "./faces.js" */
/** @import { Solid } from "./solids.js" */

/**
 * @typedef {object} SpaceOptions
 * @property {Theme} theme
 * @property {number} lag
 * @property {number} maxPainted With more agents than this in view, the small ones are stamped.
 * @property {PatchLayers["layers"]} patchLayers
 * @property {Trails | undefined} trails
 */

/** The haze begins and ends at these depths, in radii of the scene's region beyond the middle of the view. */
const HAZE = { start: -0.25, end: 1.1 };
/** Under a sky, birds are dark shapes against the light, and the air is clearer so that they stay so. */
const HAZE_UNDER_SKY = { start: 0, end: 2 };
/** The wasm module counts agents in 32 bits, so this many is all of them. */
const ALL_AGENTS = 2 ** 32 - 1;

export class SpaceRenderer {
  #context;
  #world;
  /** @type {Projector} */
  #projector;
  /**
   * The silhouettes whose masks the projector has, in its order.
   * @type {Silhouette[]}
   */
  #masked = [];
  #stampScratch = createContext();
  #backdrop = new Backdrop();
  /** @type {Sky | undefined} */
  #sky;
  /** @type {Style[]} */
  #styles = [];
  /** @type {Solid[]} */
  #solids = [];
  /** Whether any body stands on the plane z = 0. */
  #hasGround = false;
  /** How far the floor of an open world has risen with a camera that drifts. */
  #floorRise = 0;
  /** @type {Bounds} */
  bounds = { type: "open", min: [], max: [] };

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {World} world
   */
  constructor(context, world) {
    this.#context = context;
    this.#world = world;
    this.#projector = world._projector();
  }

  /** Whether it is of no more use, after `free` or after it has run out of memory. */
  get isFreed() {
    return this.#projector.isFreed;
  }

  free() {
    this.#projector.free();
  }

  /**
   * Reads what only a new revision of the world or a change of theme can alter.
   * @param {Style[]} styles
   * @param {boolean} isDark
   */
  configure(styles, isDark) {
    const world = this.#world;
    this.#styles = styles;
    this.#hasGround = hasGroundBodies(world.looks());
    this.#sky = world.get("/view")?.sky ? (this.#sky ?? new Sky()) : undefined;
    this.bounds = boundsInSpace(world.get("/bounds"));
    this.#solids = solidsOf(world, isDark);
    this.#projector.setLooks(styles.map((style) => this.#projectedLook(style)));
  }

  /** @param {Style} style */
  #projectedLook(style) {
    const { look, silhouette, palette, colors } = style;
    if (isVisible(style) && !this.#masked.includes(silhouette)) {
      this.#masked.push(silhouette);
      this.#projector.addMask(paintMask(silhouette), silhouette.reach);
    }
    const { red, green, blue, alpha } = parseColor(colors.speck);
    return {
      radius: isVisible(style) ? look.radius : 0,
      form: formOf(style),
      mask: Math.max(0, this.#masked.indexOf(silhouette)),
      rgba: palette?.rgba ?? Uint8Array.of(red, green, blue, alpha),
    };
  }

  /**
   * The id of the agent at a pixel of the last frame, or `null`.
   * @param {number} x In device pixels, as the other two are.
   * @param {number} y
   * @param {number} tolerance How far beside an agent still counts.
   */
  pick(x, y, tolerance) {
    return agentSeenAt(new Projection(this.#projector.frame()), x, y, tolerance);
  }

  /**
   * Draws all but the rings and arrows that go over everything.
   * @param {Camera} camera
   * @param {SpaceOptions} options
   * @returns {AgentFrame}
   */
  draw(camera, options) {
    const context = this.#context;
    const { theme, trails } = options;
    const lens = camera.lens(context.canvas);
    const sky = this.#sky;
    const floorHeight = this.#floorHeight(camera, options);
    const seenSolids = farToNear(
      this.#solids.flatMap((solid) => seeSolid(solid, lens, sky ? undefined : floorHeight) ?? []),
      lens.eye,
    );
    const { frame, projection } = this.#project(camera, lens, seenSolids, options);
    const { pixelRatio } = frame.viewport;

    context.resetTransform();
    const floor = { lens, pixelRatio, theme, height: floorHeight };
    this.#backdrop.draw(context, JSON.stringify([floor, camera.region, this.bounds, Boolean(sky)]), (target) => {
      if (sky) sky.draw(target, lens, camera, theme.isDark);
      else drawFloor(target, floor, camera, this.bounds);
    });
    drawPatches(context, lens, options.patchLayers, this.bounds);
    if (!sky) {
      drawShadows(context, floor, this.#solids, frame, projection.hasStamps ? new Uint32Array() : projection.painted);
    }
    drawBox(context, floor, this.bounds, this.#hasGround ? 0 : this.bounds.min[2]);

    /** @type {number[][]} */
    const behindSolid = seenSolids.map(() => []);
    /** @type {number[]} */
    const uncovered = [];
    for (const index of projection.painted) (behindSolid[projection.cover(index)] ?? uncovered).push(index);
    const setting = { lens, pixelRatio, themeColor: parseColor(theme.obstacle), isDark: theme.isDark };
    for (const [rank, seen] of seenSolids.entries()) {
      this.#paintAgents(frame, projection, behindSolid[rank]);
      paintSolid(context, seen, setting);
    }

    trails?.draw(context, frame, this.bounds);
    drawHives(context, frame, theme.accent);
    this.#drawUncovered(frame, projection, uncovered);
    return frame;
  }

  /**
   * Has the wasm module project the agents, and stamp them if they are a crowd.
   * @param {Camera} camera
   * @param {Lens} lens
   * @param {SeenSolid[]} seenSolids
   * @param {SpaceOptions} options
   */
  #project(camera, lens, seenSolids, { lag, maxPainted }) {
    const world = this.#world;
    const projector = this.#projector;
    const styles = this.#styles;
    const levels = styles.some((style) => style.palette) ? world._colorLevels() : undefined;
    const { eye, right, up, ahead, focalLength, width, height, near, distance } = lens;
    const { start, end } = this.#sky ? HAZE_UNDER_SKY : HAZE;
    const haze = [start, end].map((radii) => distance + radii * camera.regionRadius);
    const lensNumbers = [...eye, ...right, ...up, ...ahead, focalLength, width, height, near, ...haze];
    const solids = seenSolids.map((seen) => asSeenFrom(eye, seen));
    projector.draw(lensNumbers, solids, lag, canReadPixels() ? maxPainted : ALL_AGENTS);

    // Nothing moves wasm memory after this, so both stay valid for the frame.
    const view = world.view();
    const projection = new Projection(projector.frame());
    const pixelRatio = width / camera.width;
    /** @type {(x: number, y: number, z: number) => boolean} */
    const isHidden = (x, y, z) => solids.length > 0 && projector.isHidden(x, y, z);
    const space = { lens, projection, isHidden };
    const viewport = { scale: camera.scale * pixelRatio, left: 0, top: 0, pixelRatio, lag, space };
    return { frame: { view, styles, viewport, time: world.time, levels }, projection };
  }

  /**
   * The floor is the ground if anything stands or lies on that, and otherwise is below all that flies.
   * A region that has no height is that of a plane scene, and the floor is then its plane.
   * @param {Camera} camera
   * @param {SpaceOptions} options
   */
  #floorHeight(camera, { patchLayers }) {
    if (patchLayers.length > 0 || this.#hasGround) return 0;
    const { min, max, follow } = camera.region;
    if (this.bounds.type !== "open") return min[2] === max[2] ? min[2] : this.bounds.min[2];
    if (camera.drifts) this.#floorRise = camera.z - (min[2] + max[2]) / 2;
    return min[2] + (follow ? this.#floorRise : 0);
  }

  /**
   * Draws the agents that no solid covers. The stamps are one layer, at the depth of the middle of the view.
   * @param {AgentFrame} frame
   * @param {Projection} projection
   * @param {number[]} indexes Those that are painted, from far to near.
   */
  #drawUncovered(frame, projection, indexes) {
    const middleDepth = frame.viewport.space?.lens.distance ?? 0;
    const farCount = indexes.filter((index) => projection.depth(index) > middleDepth).length;
    this.#paintAgents(frame, projection, indexes.slice(0, farCount));
    if (projection.hasStamps) {
      projection.drawStamps(this.#context, this.#stampScratch);
      this.#context.save();
      paintPoses(this.#context, frame, projection);
      this.#context.restore();
    }
    this.#paintAgents(frame, projection, indexes.slice(farCount));
  }

  /**
   * @param {AgentFrame} frame
   * @param {Projection} projection
   * @param {number[]} indexes
   */
  #paintAgents(frame, projection, indexes) {
    this.#context.save();
    for (const index of indexes) paintAgent(this.#context, frame, projection, index);
    this.#context.restore();
  }
}

/**
 * A solid as the projector takes it, with its coordinates from the eye.
 * @param {number[]} eye
 * @param {SeenSolid} seen
 */
function asSeenFrom(eye, { solid, extent }) {
  const { sphere, outline, bottom, top, isOpaque } = solid;
  const shape = sphere
    ? [...between(eye, sphere.center), sphere.radius]
    : [bottom - eye[2], top - eye[2], ...outline.flatMap(([x, y]) => [x - eye[0], y - eye[1]])];
  // No pixel is within an extent of NaN, so one that can be seen through keeps its rank and hides nothing.
  return { isSphere: Boolean(sphere), numbers: [...extent.map((edge) => (isOpaque ? edge : Number.NaN)), ...shape] };
}
