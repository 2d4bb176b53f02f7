// How each body looks from above. A figure is drawn facing +x, in units of its radius.

/** @import { Look } from "../api/types.js" */
/** @import { Coat } from "./palette.js" */

/**
 * @callback Figure
 * @param {CanvasRenderingContext2D} context
 * @param {Coat} coat
 * @param {number} beat Cycles of the wings or legs; negative when it is at rest.
 * @param {number} pose The flags of `view().pose`.
 * @param {number} pixels The radius on screen.
 * @returns {void}
 */

const TAU = 2 * Math.PI;
const [WALKING, COLLIDED, STRUCK, HURT, FLEEING] = [1, 2, 4, 8, 16];
const WING_FRAMES = 12;
/** Birds fly closer than two radii apart, so the wings only just reach the body's rim. */
export const BIRD_SIZE = 0.64;

/** No figure reaches further from its centre than this many radii. */
export const REACH = 2.4;

/**
 * The left half of each bird from beak to tail, as a start and then quadratic curves.
 * @type {Record<string, number[]>}
 */
const BIRDS = {
  swallow: [
    1.15, 0, 0.9, 0.2, 0.62, 0.22, 0.55, 1.15, -0.75, 1.6, -0.02, 0.8, -0.08, 0.24, -0.5, 0.16, -1.5, 0.5, -1.0, 0.12,
    -0.75, 0,
  ],
  gull: [
    1.1, 0, 0.8, 0.18, 0.42, 0.2, 0.95, 0.95, -0.05, 1.85, 0.12, 0.95, -0.2, 0.22, -0.55, 0.13, -1.0, 0.3, -1.15, 0.15,
    -1.15, 0,
  ],
  dart: [
    1.3, 0, 0.9, 0.22, 0.6, 0.26, 0.15, 0.85, -0.6, 1.3, -0.42, 0.7, -0.35, 0.24, -0.7, 0.2, -1.0, 0.14, -1.15, 0.08,
    -1.3, 0,
  ],
  hawk: [
    1.0, 0, 0.85, 0.22, 0.55, 0.24, 0.85, 1.3, 0.05, 1.9, -0.5, 1.2, -0.28, 0.26, -0.6, 0.2, -1.1, 0.46, -1.32, 0.24,
    -1.3, 0,
  ],
};

/**
 * @param {number[]} half
 * @param {number} spread How far the wings are out, up to 1.
 */
function birdPath(half, spread) {
  const path = new Path2D();
  /** @type {(index: number, side: number) => [number, number]} */
  const point = (index, side) => {
    const [x, y] = [half[2 * index], half[2 * index + 1]];
    const wing = Math.max(0, y - 0.5);
    return [BIRD_SIZE * (x - 0.35 * wing * (1 - spread)), BIRD_SIZE * side * (y - wing * (1 - spread))];
  };
  const last = half.length / 2 - 1;
  path.moveTo(...point(0, 1));
  for (let index = 1; index < last; index += 2) path.quadraticCurveTo(...point(index, 1), ...point(index + 1, 1));
  for (let index = last - 1; index > 0; index -= 2) path.quadraticCurveTo(...point(index, -1), ...point(index - 1, -1));
  return path;
}

/**
 * @param {number[]} half
 * @returns {Figure}
 */
function bird(half) {
  const frames = Array.from({ length: WING_FRAMES }, (_, frame) =>
    birdPath(half, 0.68 + 0.32 * Math.cos((TAU * frame) / WING_FRAMES)),
  );
  return (context, coat, beat, pose, pixels) => {
    const frame = beat < 0 ? 1 : Math.floor(beat * WING_FRAMES) % WING_FRAMES;
    // Raised wings catch the light, which also tells one bird from the next.
    context.fillStyle = coat.isLost ? coat.line : Math.abs(frame - WING_FRAMES / 2) < 2 ? coat.glint : coat.fill;
    context.fill(frames[frame]);
    if (pose & HURT) ring(context, "#ff4d4d", 1.8, pixels);
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} radius
 * @param {number} pixels
 */
function ring(context, colour, radius, pixels) {
  context.strokeStyle = colour;
  context.lineWidth = Math.min(0.3, 2 / pixels);
  context.beginPath();
  context.arc(0, 0, radius, 0, TAU);
  context.stroke();
}

/** @returns {Figure} */
function deer() {
  const body = new Path2D(
    "M.62 .2Q.5 .5 .1 .46Q-.3 .42-.6 .5Q-1.08 .5-1.08 0Q-1.08-.5-.6-.5Q-.3-.42 .1-.46Q.5-.5 .62-.2L1 -.14V.14Z",
  );
  const head = new Path2D(
    "M.62 0Q.6 .1 .22 .22Q.12 .56-.1 .52Q-.14 .32-.04 .2Q-.2 0-.04-.2Q-.14-.32-.1-.52Q.12-.56 .22-.22Q.6-.1 .62 0Z",
  );
  const antlers = new Path2D(
    "M.15 .12Q.3 .6 .72 .62M.27 .4L.56 .34M.42 .55L.46 .84M.15-.12Q.3-.6 .72-.62M.27-.4L.56-.34M.42-.55L.46-.84",
  );
  const tail = new Path2D("M-.95 .15Q-1.2 .16-1.36 0Q-1.2-.16-.95-.15Z");
  return (context, coat, beat, pose, pixels) => {
    const isWalking = beat >= 0;
    context.lineCap = "round";
    context.strokeStyle = coat.line;
    if (isWalking) {
      // Diagonal legs swing together.
      const swing = 0.42 * Math.sin(TAU * beat);
      context.lineWidth = 0.17;
      context.beginPath();
      for (let leg = 0; leg < 4; leg++) {
        const x = leg < 2 ? 0.32 : -0.72;
        const side = leg % 2 ? 1 : -1;
        context.moveTo(x, 0.35 * side);
        context.lineTo(x + (leg % 3 ? swing : -swing), 0.7 * side);
      }
      context.stroke();
    }
    context.fillStyle = "#f6f1e7";
    context.fill(tail);
    context.fillStyle = coat.fill;
    context.lineWidth = Math.min(0.14, 1.6 / pixels);
    context.stroke(body);
    context.fill(body);
    if (pose & HURT) ring(context, "#ff4d4d", 1.9, pixels);
    else if (pose & STRUCK) ring(context, "#ffb020", 2.2, pixels);
    else if (pose & FLEEING) ring(context, "#ff4d4d55", 1.9, pixels);
    // One that stands turns its head aside to graze.
    context.translate(0.98, 0);
    if (!isWalking && !(pose & WALKING)) context.rotate(0.55);
    context.strokeStyle = coat.line;
    context.lineWidth = Math.min(0.14, 1.6 / pixels);
    context.stroke(head);
    context.fill(head);
    context.strokeStyle = "#b79a72";
    context.lineWidth = 0.1;
    context.stroke(antlers);
  };
}

/** @returns {Figure} */
function bug() {
  const shell = new Path2D("M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0");
  const head = new Path2D("M.6 .8A1 1 0 0 0 .6-.8Q.3 0 .6 .8");
  const tail = new Path2D("M0 0H-1.3");
  const marks = new Path2D("M.45 0H-1.3M-.05 .5h0M-.05-.5h0M-.55 .36h0M-.55-.36h0");
  return (context, coat, _beat, pose, pixels) => {
    context.fillStyle = coat.isLost ? coat.line : coat.fill;
    context.strokeStyle = context.fillStyle;
    context.lineCap = "round";
    context.lineWidth = 0.3;
    context.stroke(tail);
    context.fill(shell);
    context.fillStyle = context.strokeStyle = coat.isLost ? coat.fill : coat.line;
    context.fill(head);
    if (pixels > 4) {
      context.lineWidth = 0.14;
      context.stroke(marks);
    }
    if (pose & (COLLIDED | HURT)) ring(context, "#ffb020", 1.22, pixels);
  };
}

/** @type {Map<string, Figure>} */
const figures = new Map();

/**
 * @param {Pick<Look, "body" | "silhouette">} look
 * @returns {Figure}
 */
export function figureOf({ body, silhouette }) {
  const name = body === "bird" ? (silhouette ?? "swallow") : body;
  const figure =
    figures.get(name) ?? (body === "bird" ? bird(BIRDS[name] ?? BIRDS.swallow) : body === "bug" ? bug() : deer());
  figures.set(name, figure);
  return figure;
}
