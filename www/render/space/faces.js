// Works out what the eye sees of a solid, and paints that, lit from the upper left.
import { cssOf } from "../css-color.js";
import { mix } from "../scales.js";
import { along, between, dot } from "../vectors.js";
import { circleCorners, pixelsOfPolygon, traceOutline } from "./paths.js";
import { contains, edgesOf, outsideOf } from "./solids.js";

/** @import { Rgba } from "../css-color.js" */
/** @import { Lens } from "../lens.js" */
/** @import { Solid } from "./solids.js" */

/**
 * @typedef {object} Face
 * @property {number[][]} pixels
 * @property {number[]} normal
 * @property {boolean} isUnderFloor
 * @property {number[][]} foot The pixels of the line along which it stands on the floor. It is empty if it does not.
 */

/** @typedef {{ corners: number[][], normal: number[], isUnderFloor?: boolean, foot?: number[][] }} FaceInWorld */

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
/** A line marks where a solid meets the floor. It has this share of the solid's colour, and the rest is black. */
const FOOT = { width: 2, brightness: 0.45 };
/** What is under the floor fades, with this share of a grey like the page's. It still hides what is behind it. */
const UNDER_FLOOR = {
  share: 0.72,
  onLight: { red: 240, green: 240, blue: 236, alpha: 255 },
  onDark: { red: 24, green: 26, blue: 32, alpha: 255 },
};
const BLACK = { red: 0, green: 0, blue: 0, alpha: 255 };

/**
 * @param {Solid} solid
 * @param {Lens} lens
 * @param {number} [floorHeight] The z of the floor, if one is drawn.
 * @returns {SeenSolid | undefined} Nothing, if it is out of view, or if the eye is inside it and so looks through it.
 */
export function seeSolid(solid, lens, floorHeight = Number.NEGATIVE_INFINITY) {
  if (contains(solid, lens.eye)) return undefined;
  const faces = (solid.sphere ? [discOf(solid.sphere, lens)] : facesOfPrism(solid, lens.eye, floorHeight))
    .map(({ corners, normal, isUnderFloor = false, foot = [] }) => ({
      pixels: pixelsOfPolygon(lens, corners),
      normal,
      isUnderFloor,
      foot: pixelsOfPolygon(lens, foot),
    }))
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
 * @returns {FaceInWorld}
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
 * The side of a prism over one edge of its outline. If it runs through the floor it is two faces, the lower first.
 * @param {Solid} solid
 * @param {number[][]} edge
 * @param {number} floorHeight
 * @returns {FaceInWorld[]}
 */
function facesOfSide({ bottom, top }, edge, floorHeight) {
  const [[fromX, fromY], [toX, toY]] = edge;
  const normal = unit([toY - fromY, fromX - toX, 0]);
  /** @param {number} z */
  const edgeAt = (z) => edge.map(([x, y]) => [x, y, z]);
  /** @type {(low: number, high: number) => FaceInWorld} */
  const band = (low, high) => ({
    corners: [...edgeAt(low), ...edgeAt(high).reverse()],
    normal,
    isUnderFloor: low < floorHeight,
  });
  if (floorHeight < bottom || floorHeight >= top) return [band(bottom, top)];
  const standing = { ...band(floorHeight, top), foot: edgeAt(floorHeight) };
  return bottom < floorHeight ? [band(bottom, floorHeight), standing] : [standing];
}

/**
 * @param {Solid} solid
 * @param {number[]} eye
 * @param {number} floorHeight
 */
function facesOfPrism(solid, eye, floorHeight) {
  const { outline, bottom, top } = solid;
  /** @param {number[][]} edge */
  const distanceOf = ([from, to]) => Math.hypot(from[0] + to[0] - 2 * eye[0], from[1] + to[1] - 2 * eye[1]);
  const faces = edgesOf(outline)
    .filter((edge) => outsideOf(edge, eye) > 0)
    .sort((a, b) => distanceOf(b) - distanceOf(a))
    .flatMap((edge) => facesOfSide(solid, edge, floorHeight));
  /** @type {(z: number, normal: number[]) => FaceInWorld} */
  const end = (z, normal) => ({ corners: outline.map(([x, y]) => [x, y, z]), normal, isUnderFloor: z < floorHeight });
  if (eye[2] > top) faces.push(end(top, [0, 0, 1]));
  if (eye[2] < bottom) faces.push(end(bottom, [0, 0, -1]));
  return faces;
}

/**
 * @param {CanvasRenderingContext2D} context It is in device pixels.
 * @param {SeenSolid} seen
 * @param {{ lens: Lens, pixelRatio: number, themeColor: Rgba, isDark: boolean }} setting The theme's colour is for a
 *   solid that has no skin.
 */
export function paintSolid(context, { solid, faces, extent }, { lens, pixelRatio, themeColor, isDark }) {
  const color = solid.color ?? themeColor;
  context.lineJoin = "round";
  for (const { pixels, normal, isUnderFloor, foot } of faces) {
    const cosine =
      LIGHT.right * dot(normal, lens.right) + LIGHT.up * dot(normal, lens.up) + LIGHT.ahead * dot(normal, lens.ahead);
    const lit = litColor(color, cosine);
    const flat = isUnderFloor ? mix(lit, isDark ? UNDER_FLOOR.onDark : UNDER_FLOOR.onLight, UNDER_FLOOR.share) : lit;
    const style = solid.sphere ? sphereGradient(context, color, extent, solid.sphere, lens) : cssOf(flat);
    context.lineWidth = OUTLINE_WIDTH * pixelRatio;
    context.fillStyle = style;
    context.strokeStyle = style;
    context.beginPath();
    traceOutline(context, pixels);
    context.globalAlpha = solid.isOpaque ? 1 : SENSED_OPACITY;
    context.fill("evenodd");
    if (solid.isOpaque) context.stroke();
    context.globalAlpha = 1;
    if (foot.length > 0) paintFoot(context, foot, color, pixelRatio);
  }
  if (solid.isOpaque) return;

  // As in the plane, one that is only sensed is dashed and almost hollow.
  const ends = [solid.bottom, solid.top].map((z) => solid.outline.map(([x, y]) => [x, y, z]));
  const rims = solid.sphere ? [faces[0].pixels] : ends.map((corners) => pixelsOfPolygon(lens, corners));
  context.strokeStyle = cssOf(litColor(color, 1));
  context.lineWidth = OUTLINE_WIDTH * pixelRatio;
  context.setLineDash(SENSED_DASH.map((length) => length * pixelRatio));
  context.beginPath();
  for (const rim of rims) traceOutline(context, rim);
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} pixels
 * @param {Rgba} color That of the solid.
 * @param {number} pixelRatio
 */
function paintFoot(context, pixels, color, pixelRatio) {
  context.strokeStyle = cssOf(mix(BLACK, color, FOOT.brightness));
  context.lineWidth = FOOT.width * pixelRatio;
  context.beginPath();
  traceOutline(context, pixels);
  context.stroke();
}

/**
 * @param {Rgba} color
 * @param {number} cosine That of the angle between a face's normal and the light.
 * @param {number} [white] The share of white that is mixed in.
 */
function litColor(color, cosine, white = 0) {
  const light = DARKEST + ((1 - DARKEST) * (1 + cosine)) / 2;
  const [red, green, blue] = /** @type {const} */ (["red", "green", "blue"]).map((name) =>
    Math.round(color[name] * light ** SHADE_EXPONENTS[name] * (1 - white) + 255 * white),
  );
  return { red, green, blue, alpha: 255 };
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
    gradient.addColorStop(
      index / (SPHERE_LIGHTING.length - 1),
      cssOf(litColor(color, cosine, SHEEN / (1 + index) ** 2)),
    );
  }
  return gradient;
}
