// Draws the dusk of a scene whose `view` has a `sky`: all that is endlessly far away, and its mirror image in the
// still water of a marsh. Directions are an azimuth, which is measured as the camera's yaw is, and an elevation.
import { cssOf, parseColor } from "../css-color.js";
import { mix } from "../scales.js";
import { along } from "../vectors.js";
import { createContext, resize } from "./backdrop.js";
import { Marsh } from "./marsh.js";
import { createScatter } from "./scatter.js";

/** @import { Camera } from "../camera.js" */
/** @import { Lens } from "../lens.js" */

/** The sky has the colours of a palette at these elevations, in radians. */
const ELEVATIONS = [0, 0.035, 0.09, 0.17, 0.28, 0.5, Math.PI / 2];

/** The light theme has the last of the sun, and the dark one the afterglow. Dark birds show against both. */
const PALETTES = {
  light: {
    sky: ["#ffd394", "#fdc896", "#f6c3a8", "#dfc0c0", "#b6b6d4", "#86a0d0", "#5a7cba"],
    glow: "#fff3c8",
    cloud: "#ffe6d0",
    hills: "#b394a0",
    land: "#221c2c",
    water: "#8496c0",
    sheen: ["#fbd2a8", "#e6bfc0", "#a9b0d8"],
    litLand: "#9c88a4",
  },
  dark: {
    sky: ["#f8984a", "#ec8050", "#d6746a", "#ac6a8a", "#77639c", "#3a447e", "#141a3c"],
    glow: "#ffcf78",
    cloud: "#ff9f80",
    hills: "#63395a",
    land: "#100d1c",
    water: "#5a5a94",
    sheen: ["#f09a68", "#c47c88", "#7c6ca8"],
    litLand: "#7a5684",
  },
};
/** @typedef {(typeof PALETTES)["dark"]} DuskPalette */

/** A pixel of the sky is this many device pixels wide. */
const COARSENESS = 4;
/** The gradient of the sky has the right colour at this many rows of the view. */
const GRADIENT_STOPS = 64;
/** Water mirrors this share of the sky at the horizon, and less by this factor for each radian below it. */
const MIRROR = { share: 0.78, fading: 6 };
/**
 * Between these pitches the flock comes to be seen against the marsh and not the sky. So that dark birds still show,
 * the water takes on the palette's `sheen`, from the top of the view to its bottom, and the land its `litLand`.
 */
const LOOKING_DOWN = { start: -0.08, end: 0.25 };

/**
 * A soft oval of light, whose sizes are in radians.
 * @typedef {{ azimuth: number, elevation: number, width: number, height: number, opacity: number }} Glow
 */

/** The sun has just set, a little to the left of where a yaw of 0 looks. */
const SUN_AZIMUTH = 0.17;
/** @type {Glow[]} */
const SUN_GLOWS = [
  { azimuth: SUN_AZIMUTH, elevation: 0, width: 0.75, height: 0.2, opacity: 0.5 },
  { azimuth: SUN_AZIMUTH, elevation: 0.008, width: 0.16, height: 0.06, opacity: 0.95 },
];
const CLOUD_COUNT = 150;
/** The clouds overhead are only seen in the water. They are above this elevation. */
const HIGH_CLOUDS = { count: 260, minElevation: 0.3 };
/** A glow's opacity at even steps from its middle outward. */
const GLOW_FALLOFF = [1, 0.72, 0.34, 0.1, 0];

/** The skyline has a point every so many CSS pixels. */
const SKYLINE_STEP = 2;
/** Each skyline is a mean elevation, and waves of so many crests to a turn and of such a height. */
const HILLS = { mean: 0.011, crests: [7, 17, 41], heights: [0.005, 0.003, 0.001] };
const WOODS = { mean: 0.003, crests: [23, 59, 241, 563, 1291], heights: [0.0012, 0.001, 0.0006, 0.0005, 0.0003] };
/** The woods have this share of the colour of the land, and the rest is that of the hills. */
const WOODS_NEARNESS = 0.55;
const MIRRORED_OPACITY = 0.6;

/** Long, thin clouds all round the horizon. The higher ones are nearer, and so larger. */
function scatterClouds() {
  const between = createScatter(20);
  return Array.from({ length: CLOUD_COUNT }, () => {
    const elevation = between(0.16, 0.62) ** 2;
    return {
      azimuth: between(-Math.PI, Math.PI),
      elevation,
      width: between(0.06, 0.2) + elevation / 3,
      height: between(0.025, 0.06) * elevation + 0.001,
      opacity: between(0.12, 0.42),
    };
  });
}

/** Broad, soft clouds that are spread evenly over the top of the sky. */
function scatterHighClouds() {
  const between = createScatter(47);
  return Array.from({ length: HIGH_CLOUDS.count }, () => ({
    azimuth: between(-Math.PI, Math.PI),
    elevation: Math.asin(between(Math.sin(HIGH_CLOUDS.minElevation), 1)),
    width: between(0.1, 0.26),
    height: between(0.015, 0.05),
    opacity: between(0.15, 0.45),
  }));
}

/**
 * How far the view has turned from the sky to the marsh, from 0 to 1.
 * @param {number} pitch
 */
function lookingDownShare(pitch) {
  const { start, end } = LOOKING_DOWN;
  return Math.min(Math.max((pitch - start) / (end - start), 0), 1);
}

export class Sky {
  /** The sky itself has no sharp edge, so it is painted small here, and then enlarged. */
  #coarseContext = createContext();
  #clouds = scatterClouds();
  #highClouds = scatterHighClouds();
  /** @type {Marsh | undefined} */
  #marsh;

  /**
   * Covers the whole canvas.
   * @param {CanvasRenderingContext2D} context It is in device pixels.
   * @param {Lens} lens
   * @param {Camera} camera
   * @param {boolean} isDark
   */
  draw(context, lens, camera, isDark) {
    const palette = isDark ? PALETTES.dark : PALETTES.light;
    const coarse = this.#coarseContext;
    resize(coarse.canvas, Math.ceil(lens.width / COARSENESS), Math.ceil(lens.height / COARSENESS));
    coarse.setTransform(1 / COARSENESS, 0, 0, 1 / COARSENESS, 0, 0);
    fillGradient(coarse, lens, camera.pitch, palette);
    for (const glow of SUN_GLOWS) drawGlow(coarse, lens, glow, palette.glow);
    for (const cloud of this.#clouds) {
      drawGlow(coarse, lens, cloud, palette.cloud);
      const opacity = cloud.opacity * mirroredShare(cloud.elevation);
      drawGlow(coarse, lens, { ...cloud, elevation: -cloud.elevation, opacity }, palette.cloud);
    }
    const lookingDown = lookingDownShare(camera.pitch);
    for (const cloud of lookingDown > 0 ? this.#highClouds : []) {
      const opacity = cloud.opacity * lookingDown;
      drawGlow(coarse, lens, { ...cloud, elevation: -cloud.elevation, opacity }, palette.cloud);
    }
    context.drawImage(coarse.canvas, 0, 0, coarse.canvas.width * COARSENESS, coarse.canvas.height * COARSENESS);

    const hills = parseColor(palette.hills);
    const land = parseColor(palette.land);
    drawSkyline(context, lens, camera, HILLS, palette.hills);
    drawSkyline(context, lens, camera, WOODS, cssOf(mix(hills, land, WOODS_NEARNESS)));
    if (this.#marsh?.color !== palette.land) this.#marsh = new Marsh(palette.land);
    this.#marsh.draw(context, lens, camera, cssOf(mix(land, parseColor(palette.litLand), lookingDown)), lookingDown);
  }
}

/** @param {number} elevation That of the part of the sky that is mirrored. */
function mirroredShare(elevation) {
  return MIRROR.share * Math.exp(-MIRROR.fading * elevation);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {number} pitch
 * @param {DuskPalette} palette
 */
function fillGradient(context, { width, height, focalLength }, pitch, palette) {
  const colors = palette.sky.map(parseColor);
  const [farSheen, middleSheen, nearSheen] = palette.sheen.map(parseColor);
  const deepWater = parseColor(palette.water);
  const gradient = context.createLinearGradient(0, 0, 0, height);
  for (let stop = 0; stop <= GRADIENT_STOPS; stop++) {
    const share = stop / GRADIENT_STOPS;
    const elevation = Math.atan(((0.5 - share) * height) / focalLength) - pitch;
    const angle = Math.min(Math.abs(elevation), Math.PI / 2);
    const above = Math.max(
      1,
      ELEVATIONS.findIndex((each) => each >= angle),
    );
    const below = above - 1;
    const sky = mix(
      colors[below],
      colors[above],
      (angle - ELEVATIONS[below]) / (ELEVATIONS[above] - ELEVATIONS[below]),
    );
    const sheen = share < 0.5 ? mix(farSheen, middleSheen, 2 * share) : mix(middleSheen, nearSheen, 2 * share - 1);
    const water = mix(deepWater, sheen, lookingDownShare(pitch));
    gradient.addColorStop(share, cssOf(elevation < 0 ? mix(water, sky, mirroredShare(angle)) : sky));
  }
  context.fillStyle = gradient;
  context.fillRect(0, 0, width + COARSENESS, height + COARSENESS);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {Glow} glow
 * @param {string} color
 */
function drawGlow(context, lens, { azimuth, elevation, width, height, opacity }, color) {
  const level = Math.cos(elevation);
  const direction = [-Math.sin(azimuth) * level, Math.cos(azimuth) * level, Math.sin(elevation)];
  const [x, y] = lens.toScreen(along(lens.eye, direction, lens.distance));
  const halfWidth = width * lens.focalLength;
  const halfHeight = height * lens.focalLength;
  if (!(x > -halfWidth && x < lens.width + halfWidth && y > -halfHeight && y < lens.height + halfHeight)) return;

  const rgba = parseColor(color);
  const gradient = context.createRadialGradient(0, 0, 0, 0, 0, 1);
  for (const [index, share] of GLOW_FALLOFF.entries()) {
    gradient.addColorStop(index / (GLOW_FALLOFF.length - 1), cssOf({ ...rgba, alpha: 255 * opacity * share }));
  }
  context.fillStyle = gradient;
  context.save();
  context.transform(halfWidth, 0, 0, halfHeight, x, y);
  context.fillRect(-1, -1, 2, 2);
  context.restore();
}

/**
 * Draws far land along the horizon, and its mirror image.
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {Camera} camera
 * @param {typeof HILLS} skyline
 * @param {string} color
 */
function drawSkyline(context, { width, height, focalLength }, camera, { mean, crests, heights }, color) {
  const horizon = height / 2 - focalLength * Math.tan(camera.pitch);
  if (Math.abs(horizon) > 2 * height) return;
  const step = (SKYLINE_STEP * width) / camera.width;
  context.fillStyle = color;
  for (const side of [-1, 1]) {
    context.beginPath();
    context.moveTo(0, horizon);
    for (let x = 0; x < width + step; x += step) {
      const azimuth = camera.yaw + Math.atan((width / 2 - x) / focalLength);
      const elevation = crests.reduce(
        (sum, count, wave) => sum + heights[wave] * Math.sin(count * azimuth + wave),
        mean,
      );
      context.lineTo(x, horizon + side * Math.max(0, elevation) * focalLength);
    }
    context.lineTo(width + step, horizon);
    context.globalAlpha = side < 0 ? 1 : MIRRORED_OPACITY;
    context.fill();
  }
  context.globalAlpha = 1;
}
