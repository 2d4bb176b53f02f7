// Draws the ground under a sky: beds of reeds that stand in still water, and some trees. They give the eye a scale,
// and show that it moves. Lengths are in radii of the scene's region, so the marsh suits a scene of any size.
import { TAU } from "../painters/painter.js";
import { fillPolygon } from "./paths.js";
import { paintReeds, paintTree } from "./plants.js";
import { createScatter } from "./scatter.js";

/** @import { Camera } from "../camera.js" */
/** @import { Lens } from "../lens.js" */

/** @typedef {{ x: number, y: number, radius: number, treeCount: number }} Plot Where a bed is to be. */
/** @typedef {{ at: number[], width: number, height: number, picture: HTMLCanvasElement }} Plant */
/** @typedef {{ middle: number[], shore: number[][], terraces: number[][][], plants: Plant[] }} Bed */

/**
 * The roost is a few wooded beds under the middle of the scene.
 * @type {Plot[]}
 */
const ROOST = [
  { x: 0.42, y: 0.1, radius: 0.3, treeCount: 8 },
  { x: -0.05, y: -0.25, radius: 0.18, treeCount: 0 },
  { x: -0.72, y: 0.3, radius: 0.17, treeCount: 2 },
];
/** The other beds lie between these distances from it, and have a radius of such a share of their distance. */
const OTHER_BEDS = { count: 80, minDistance: 0.8, maxDistance: 9, minShare: 0.02, maxShare: 0.09 };
const SHORE_CORNERS = 64;
/** A shore has waves of so many crests to a turn. The height of each, in radii of the bed, is `roughness` over that. */
const SHORE = { crests: [2, 3, 5, 11], roughness: 0.45 };
/** A bed has so many clumps of reeds for each radius of its own, up to a limit. A clump is wider than it is high. */
const CLUMPS = { perRadius: 200, maxCount: 45, minHeight: 0.01, maxHeight: 0.024, width: 0.04 };
const TREES = { seeds: [1234567, 7654321, 2468013], minHeight: 0.09, maxHeight: 0.21 };
/** At this distance a bed is half lost in the haze. */
const HAZE_DISTANCE = 20;
/** A plant that is lower than this, in CSS pixels, would not show. */
const MIN_PLANT_PIXELS = 3;
/** Plants are pictures from the side, so they fade out between these pitches, before they flatten into scratches. */
const PLANT_FADING = { start: 0.3, end: 0.85 };
/** Where the flock is seen against the marsh, plants keep this share of their opacity, so that birds show on them. */
const PLANT_OPACITY_UNDER_FLOCK = 0.4;
/** From above, a bed is layers of these sizes, from its shallows to its crown, and each has this opacity. */
const TERRACES = { sizes: [1.18, 1, 0.62], opacity: 0.28 };

export class Marsh {
  /** @type {Bed[]} */
  #beds;

  /** @param {string} color That of all that grows. */
  constructor(color) {
    this.color = color;
    const between = createScatter(31);
    const { count, minDistance, maxDistance, minShare, maxShare } = OTHER_BEDS;
    const plots = Array.from({ length: count }, () => {
      const distance = minDistance * (maxDistance / minDistance) ** between(0, 1);
      const angle = between(0, TAU);
      const radius = between(minShare, maxShare) * distance;
      return { x: distance * Math.cos(angle), y: distance * Math.sin(angle), radius, treeCount: 0 };
    });
    const reeds = paintReeds(color);
    const trees = TREES.seeds.map((seed) => paintTree(color, seed));
    this.#beds = [...ROOST, ...plots].map((plot) => plantBed(plot, reeds, trees, between));
  }

  /**
   * @param {CanvasRenderingContext2D} context It is in device pixels.
   * @param {Lens} lens
   * @param {Camera} camera
   * @param {string} landColor
   * @param {number} lookingDown How far the view has turned from the sky to the marsh, from 0 to 1.
   */
  draw(context, lens, camera, landColor, lookingDown) {
    const { min, max } = camera.region;
    const unit = camera.regionRadius;
    /** @param {number[]} point */
    const inWorld = ([x, y]) => [(min[0] + max[0]) / 2 + x * unit, (min[1] + max[1]) / 2 + y * unit, 0];
    const minPixels = (MIN_PLANT_PIXELS * lens.width) / camera.width;
    const { start, end } = PLANT_FADING;
    const sideOn = Math.min(Math.max((end - camera.pitch) / (end - start), 0), 1);
    const plantOpacity = sideOn * (1 - lookingDown * (1 - PLANT_OPACITY_UNDER_FLOCK));
    context.fillStyle = landColor;

    for (const { middle, shore, terraces, plants } of this.#beds) {
      const [middleX, middleY] = inWorld(middle);
      const distance = Math.hypot(middleX - lens.eye[0], middleY - lens.eye[1]) / unit;
      const clearness = HAZE_DISTANCE / (distance + HAZE_DISTANCE);
      context.globalAlpha = clearness * (1 - lookingDown);
      if (lookingDown < 1) fillPolygon(context, lens, shore.map(inWorld));
      context.globalAlpha = clearness * lookingDown * TERRACES.opacity;
      for (const terrace of lookingDown > 0 ? terraces : []) fillPolygon(context, lens, terrace.map(inWorld));

      if (plantOpacity === 0) continue;
      context.globalAlpha = clearness * plantOpacity;
      for (const { at, width, height, picture } of plants) {
        const [x, y] = inWorld(at);
        const [footX, footY] = lens.toScreen([x, y, 0]);
        const rise = footY - lens.screenY(x, y, height * unit);
        const pixelWidth = width * unit * lens.scaleAt(x, y, 0);
        if (!(rise > minPixels) || footX < -pixelWidth || footX > lens.width + pixelWidth) continue;
        context.drawImage(picture, footX - pixelWidth / 2, footY - rise, pixelWidth, 2 * rise);
      }
    }
    context.globalAlpha = 1;
  }
}

/**
 * @param {Plot} plot
 * @param {HTMLCanvasElement} reeds
 * @param {HTMLCanvasElement[]} trees
 * @param {(low: number, high: number) => number} between
 * @returns {Bed}
 */
function plantBed({ x, y, radius, treeCount }, reeds, trees, between) {
  const turn = between(0, TAU);
  /**
   * @param {number} angle
   * @param {number} share How far it is from the bed's middle to its shore, which is at 1.
   */
  function pointAt(angle, share) {
    const waves = SHORE.crests.reduce((sum, count) => sum + Math.sin(count * angle + count * count * turn) / count, 0);
    const distance = share * radius * (1 + SHORE.roughness * waves);
    return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
  }
  const anywhere = () => pointAt(between(0, TAU), Math.sqrt(between(0, 1)));

  const clumps = Array.from({ length: Math.min(CLUMPS.perRadius * radius, CLUMPS.maxCount) }, () => {
    return { at: anywhere(), width: CLUMPS.width, height: between(CLUMPS.minHeight, CLUMPS.maxHeight), picture: reeds };
  });
  const wood = Array.from({ length: treeCount }, (_, index) => {
    const height = between(TREES.minHeight, TREES.maxHeight);
    return { at: anywhere(), width: height, height, picture: trees[index % trees.length] };
  });
  /** @param {number} share */
  const contour = (share) =>
    Array.from({ length: SHORE_CORNERS }, (_, corner) => pointAt((TAU * corner) / SHORE_CORNERS, share));
  return { middle: [x, y], shore: contour(1), terraces: TERRACES.sizes.map(contour), plants: [...clumps, ...wood] };
}
