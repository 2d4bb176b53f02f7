// Works out what the eye sees of a solid, and paints that, lit from the upper left.
import { along, between, dot } from "../vectors.js";
import { circleCorners, pixelsOfPolygon, traceOutline } from "./paths.js";
import { contains, edgesOf, outsideOf } from "./solids.js";

/** @import { Rgba } from "../css-color.js" */
/** @import { Lens } from "../lens.js" */
/** @import { Solid } from "./solids.js" */

/** @typedef {{ pixels: number[][], normal: number[] }} Face */

/**
 * A solid as it lies on the canvas in one frame.
 * @typedef {object} SeenSolid
 * @property {Solid} solid
 * @property {Face[]} faces Those that face the eye, from far to near. A sphere has one.
 * @property {number[]} extent The left, top, right and bottom of its pixels.
 */

/** The light goes round with the eye, so no side is ever dark. This unit vector points to it. */
const LIGHT = { right: -0.56, up: 0.64, ahead: -0.52 };
/** A face that is turned from the light keeps this share of its colour. */
const DARKEST = 0.42;
/** Blue is darkened more than green, and green more than red, or yellow would turn olive in the shade. */
const SHADE_EXPONENTS = { red: 0.8, green: 1.05, blue: 1.1 };
/** The brightest spot of a sphere is this much white. */
const SHEEN = 0.4;
/** The cosine of the light on a sphere, at even steps from its brightest spot to its far rim. */
const SPHERE_LIGHTING = [1, 0.95, 0.7, 0.3, -0.3, -0.8];

// Widths and dashes are in CSS pixels. The outline closes seams, and keeps a wall that is seen edge on in sight.
const OUTLINE_WIDTH = 1;
const SENSED_DASH = [4, 3];
const SENSED_OPACITY = 0.14;

/**
 * @param {Solid} solid
 * @param {Lens} lens
 * @returns {SeenSolid | undefined} Nothing, if it is out of view, or if the eye is inside it and so looks through it.
 */
export function seeSolid(solid, lens) {
  if (contains(solid, lens.eye)) return undefined;
  const faces = (solid.sphere ? [discOf(solid.sphere, lens)] : facesOfPrism(solid, lens.eye))
    .map(({ corners, normal }) => ({ pixels: pixelsOfPolygon(lens, corners), normal }))
    .filter(({ pixels }) => pixels.length > 0);
  if (faces.length === 0) return undefined;
  const pixels = faces.flatMap((face) => face.pixels);
  const xs = pixels.map(([x]) => x);
  const ys = pixels.map(([, y]) => y);
  return { solid, faces, extent: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] };
}

/**
 * The circle along which lines of sight graze a sphere.
 * @param {{ center: number[], radius: number }} sphere
 * @param {Lens} lens
 */
function discOf({ center, radius }, lens) {
  const toEye = between(center, lens.eye);
  const sine = radius / Math.hypot(...toEye);
  const normal = unit(toEye);
  const first = unit(along(lens.right, normal, -dot(lens.right, normal)));
  const upward = along(lens.up, normal, -dot(lens.up, normal));
  const second = unit(along(upward, first, -dot(upward, first)));
  const middle = along(center, normal, radius * sine);
  return { corners: circleCorners(middle, radius * Math.sqrt(1 - sine * sine), first, second), normal };
}

/** @param {number[]} vector */
function unit(vector) {
  const length = Math.hypot(...vector);
  return vector.map((coordinate) => coordinate / length);
}

/**
 * @param {Solid} solid
 * @param {number[]} eye
 */
function facesOfPrism({ outline, bottom, top }, eye) {
  /** @param {number[][]} edge */
  const distanceOf = ([from, to]) => Math.hypot(from[0] + to[0] - 2 * eye[0], from[1] + to[1] - 2 * eye[1]);
  const faces = edgesOf(outline)
    .filter((edge) => outsideOf(edge, eye) > 0)
    .sort((a, b) => distanceOf(b) - distanceOf(a))
    .map(([[fromX, fromY], [toX, toY]]) => ({
      corners: [
        [fromX, fromY, bottom],
        [toX, toY, bottom],
        [toX, toY, top],
        [fromX, fromY, top],
      ],
      normal: unit([toY - fromY, fromX - toX, 0]),
    }));
  if (eye[2] > top) faces.push({ corners: outline.map(([x, y]) => [x, y, top]), normal: [0, 0, 1] });
  if (eye[2] < bottom) faces.push({ corners: outline.map(([x, y]) => [x, y, bottom]), normal: [0, 0, -1] });
  return faces;
}

/**
 * @param {CanvasRenderingContext2D} context It is in device pixels.
 * @param {SeenSolid} seen
 * @param {{ lens: Lens, pixelRatio: number, themeColor: Rgba }} setting The colour is for a solid that has no skin.
 */
export function paintSolid(context, { solid, faces, extent }, { lens, pixelRatio, themeColor }) {
  const color = solid.color ?? themeColor;
  context.lineJoin = "round";
  context.lineWidth = OUTLINE_WIDTH * pixelRatio;
  for (const { pixels, normal } of faces) {
    const cosine =
      LIGHT.right * dot(normal, lens.right) + LIGHT.up * dot(normal, lens.up) + LIGHT.ahead * dot(normal, lens.ahead);
    const style = solid.sphere ? sphereGradient(context, color, extent, solid.sphere, lens) : litColor(color, cosine);
    context.fillStyle = style;
    context.strokeStyle = style;
    context.beginPath();
    traceOutline(context, pixels);
    context.globalAlpha = solid.isOpaque ? 1 : SENSED_OPACITY;
    context.fill("evenodd");
    if (solid.isOpaque) context.stroke();
  }
  context.globalAlpha = 1;
  if (solid.isOpaque) return;

  // As in the plane, one that is only sensed is dashed and almost hollow.
  const ends = [solid.bottom, solid.top].map((z) => solid.outline.map(([x, y]) => [x, y, z]));
  const rims = solid.sphere ? [faces[0].pixels] : ends.map((corners) => pixelsOfPolygon(lens, corners));
  context.strokeStyle = litColor(color, 1);
  context.setLineDash(SENSED_DASH.map((length) => length * pixelRatio));
  context.beginPath();
  for (const rim of rims) traceOutline(context, rim);
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {Rgba} color
 * @param {number} cosine That of the angle between a face's normal and the light.
 * @param {number} [white] The share of white that is mixed in.
 */
function litColor(color, cosine, white = 0) {
  const light = DARKEST + ((1 - DARKEST) * (1 + cosine)) / 2;
  const channels = /** @type {const} */ (["red", "green", "blue"]).map((name) =>
    Math.round(color[name] * light ** SHADE_EXPONENTS[name] * (1 - white) + 255 * white),
  );
  return `rgb(${channels})`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rgba} color
 * @param {number[]} extent
 * @param {{ center: number[], radius: number }} sphere
 * @param {Lens} lens
 */
function sphereGradient(context, color, [left, top, right, bottom], sphere, lens) {
  const [centerX, centerY, centerZ] = sphere.center;
  // A sphere whose centre is behind the eye is shaded as if what can be seen of it were all of it.
  const radius = sphere.radius * lens.scaleAt(centerX, centerY, centerZ) || (right - left) / 2;
  const x = lens.screenX(centerX, centerY, centerZ) || (left + right) / 2;
  const y = lens.screenY(centerX, centerY, centerZ) || (top + bottom) / 2;
  const spotX = x + (LIGHT.right * radius) / 2;
  const spotY = y - (LIGHT.up * radius) / 2;
  const farRim = radius + Math.hypot(spotX - x, spotY - y);
  const gradient = context.createRadialGradient(spotX, spotY, 0, spotX, spotY, farRim);
  for (const [index, cosine] of SPHERE_LIGHTING.entries()) {
    gradient.addColorStop(index / (SPHERE_LIGHTING.length - 1), litColor(color, cosine, SHEEN / (1 + index) ** 2));
  }
  return gradient;
}
