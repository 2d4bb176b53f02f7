// Draws the ground under a sky: beds of reeds that stand in still water. They give the eye a scale, and show that
// it moves. Lengths are in radii of the scene's region, so the marsh suits a scene of any size.
import { TAU } from "../painters/painter.js";
import { along, between as wayBetween } from "../vectors.js";
import { fillPolygon } from "./paths.js";
import { createScatter } from "./scatter.js";

/** @import { Camera } from "../camera.js" */
/** @import { Lens } from "../lens.js" */

/** @typedef {{ x: number, y: number, radius: number, seed: number }} Bed */

/** The roost is the largest bed, and lies under the middle of the scene. */
const ROOST = { x: 0, y: 0, radius: 0.55, seed: 77777 };
const BED_COUNT = 110;
/** The other beds lie between these distances from it. The further out they are, the larger. */
const BED_DISTANCES = { min: 0.9, max: 9 };
const SHORE_CORNERS = 40;
/** A shore has waves of so many crests to a turn, each of this share of the bed's radius. */
const SHORE = { crests: [2, 3, 7], height: 0.16 };
/** At this depth a bed is half lost in the haze. */
const HAZE_DEPTH = 6;

/** A reed's top leans aside by up to `lean` of its height. */
const REED = { minHeight: 0.006, maxHeight: 0.02, width: 0.0007, lean: 0.22 };
/** A bed has this many reeds for each radius of its own, but no more than can be told apart in CSS pixels. */
const REED_COUNT = { perRadius: 3000, perPixel: 2.5 };
const MIRRORED_OPACITY = 0.35;

/** @returns {Bed[]} */
function scatterBeds() {
  const between = createScatter(31);
  const beds = Array.from({ length: BED_COUNT }, () => {
    const distance = BED_DISTANCES.min * (BED_DISTANCES.max / BED_DISTANCES.min) ** between(0, 1);
    const angle = between(0, TAU);
    const radius = between(0.02, 0.09) * distance;
    return { x: distance * Math.cos(angle), y: distance * Math.sin(angle), radius, seed: Math.ceil(between(1, 1e9)) };
  });
  return [ROOST, ...beds];
}

/**
 * @param {CanvasRenderingContext2D} context It is in device pixels.
 * @param {Lens} lens
 * @param {Camera} camera
 * @param {(haze: number) => string} colorAt The colour of the land, in a haze of 0 to 1.
 */
export function drawMarsh(context, lens, camera, colorAt) {
  const { min, max } = camera.region;
  const [middleX, middleY] = along(min, wayBetween(min, max), 0.5);
  const unit = camera.regionRadius;
  const beds = scatterBeds().map(({ x, y, radius, seed }) => {
    const bed = { x: middleX + x * unit, y: middleY + y * unit, radius: radius * unit, seed };
    return { bed, distance: Math.hypot(bed.x - lens.eye[0], bed.y - lens.eye[1]) };
  });
  beds.sort((a, b) => b.distance - a.distance);
  for (const { bed, distance } of beds) {
    context.fillStyle = colorAt(distance / (distance + HAZE_DEPTH * unit));
    const shore = Array.from({ length: SHORE_CORNERS }, (_, corner) => pointOf(bed, (TAU * corner) / SHORE_CORNERS, 1));
    fillPolygon(context, lens, shore);
    drawReeds(context, lens, bed, unit, lens.width / camera.width);
  }
}

/**
 * @param {Bed} bed
 * @param {number} angle
 * @param {number} share How far it is from the bed's middle to its shore, up to 1.
 */
function pointOf({ x, y, radius, seed }, angle, share) {
  const waves = SHORE.crests.reduce((sum, count) => sum + Math.sin(count * (angle + seed)), 0);
  const distance = share * radius * (1 + SHORE.height * waves);
  return [x + distance * Math.cos(angle), y + distance * Math.sin(angle), 0];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {Bed} bed
 * @param {number} unit The radius of the scene's region.
 * @param {number} pixelRatio
 */
function drawReeds(context, lens, bed, unit, pixelRatio) {
  const pixels = bed.radius * lens.scaleAt(bed.x, bed.y, 0);
  if (!(Math.abs(lens.screenX(bed.x, bed.y, 0) - lens.width / 2) < lens.width / 2 + 2 * pixels)) return;
  const count = Math.min((REED_COUNT.perRadius * bed.radius) / unit, (REED_COUNT.perPixel * pixels) / pixelRatio);
  const between = createScatter(bed.seed);
  const reeds = new Path2D();
  const mirrored = new Path2D();
  for (let reed = 0; reed < count; reed++) {
    const [x, y] = pointOf(bed, between(0, TAU), Math.sqrt(between(0, 1)));
    const height = between(REED.minHeight, REED.maxHeight) * unit;
    const scale = lens.scaleAt(x, y, 0);
    const lean = between(-REED.lean, REED.lean) * height * scale;
    const halfWidth = Math.max(REED.width * unit * scale, pixelRatio) / 2;
    const footX = lens.screenX(x, y, 0);
    const footY = lens.screenY(x, y, 0);
    const rise = footY - lens.screenY(x, y, height);
    traceReed(reeds, footX, footY, halfWidth, lean, rise);
    traceReed(mirrored, footX, footY, halfWidth, lean, -rise);
  }
  context.fill(reeds);
  context.globalAlpha = MIRRORED_OPACITY;
  context.fill(mirrored);
  context.globalAlpha = 1;
}

/**
 * Adds a blade that tapers to its tip. All are in pixels.
 * @param {Path2D} path
 * @param {number} x
 * @param {number} y
 * @param {number} halfWidth
 * @param {number} lean
 * @param {number} rise
 */
function traceReed(path, x, y, halfWidth, lean, rise) {
  if (Number.isNaN(rise)) return;
  path.moveTo(x - halfWidth, y);
  path.lineTo(x + lean, y - rise);
  path.lineTo(x + halfWidth, y);
}
