// Paints the plants of the marsh, once, as pictures that are then stood up wherever one grows.
import { createContext } from "./backdrop.js";
import { createScatter } from "./scatter.js";

/** The upper half of a picture is a square of this many pixels. Its lower half is the plant's image in the water. */
const SIDES = { reeds: 64, tree: 192 };
const MIRRORED_OPACITY = 0.3;

/** Lengths are in sides of that square. A blade's tip leans aside by up to `lean` of its height. */
const REEDS = { count: 36, spread: 0.4, minHeight: 0.3, halfWidth: 0.016, lean: 0.12 };

/**
 * A bare tree of winter. Each branch forks into some that are shorter and thinner by these shares, and that turn
 * by about `spread` radians. They also bend up toward the light, by a share of their angle.
 */
const TREE = {
  trunk: 0.2,
  width: 0.04,
  forkings: 7,
  shortening: [0.62, 0.9],
  thinning: 0.62,
  spread: 0.57,
  rising: 0.15,
};
const FORK_SIDES = [-1, 0, 1];
/** The middle one of a fork's three branches grows this often. */
const MIDDLE_BRANCH_CHANCE = 0.6;

/**
 * A context whose origin is the plant's foot, with y up.
 * @param {string} color
 * @param {number} side
 */
function createPicture(color, side) {
  const context = createContext();
  context.canvas.width = side;
  context.canvas.height = 2 * side;
  context.setTransform(side, 0, 0, -side, side / 2, side);
  context.fillStyle = color;
  context.strokeStyle = color;
  context.lineCap = "round";
  return context;
}

/**
 * Adds the plant's mirror image, and gives the finished picture.
 * @param {CanvasRenderingContext2D} context
 */
function withMirrorImage(context) {
  const { canvas } = context;
  context.setTransform(1, 0, 0, -1, 0, canvas.height);
  context.globalAlpha = MIRRORED_OPACITY;
  context.drawImage(canvas, 0, 0);
  return canvas;
}

/**
 * A clump of reeds, which is tallest in its middle.
 * @param {string} color
 */
export function paintReeds(color) {
  const context = createPicture(color, SIDES.reeds);
  const between = createScatter(123456);
  for (let blade = 0; blade < REEDS.count; blade++) {
    const x = between(-REEDS.spread, REEDS.spread);
    const height = between(REEDS.minHeight, 1 - Math.abs(x));
    context.beginPath();
    context.moveTo(x - REEDS.halfWidth, 0);
    context.lineTo(x + between(-REEDS.lean, REEDS.lean) * height, height);
    context.lineTo(x + REEDS.halfWidth, 0);
    context.fill();
  }
  return withMirrorImage(context);
}

/**
 * @param {string} color
 * @param {number} seed
 */
export function paintTree(color, seed) {
  const context = createPicture(color, SIDES.tree);
  const between = createScatter(seed);
  /**
   * @param {number[]} start
   * @param {number} angle From the upright.
   * @param {number} length
   * @param {number} forkings How many there have been on the way from the foot.
   */
  function grow([x, y], angle, length, forkings) {
    const end = [x + length * Math.sin(angle), y + length * Math.cos(angle)];
    context.lineWidth = TREE.width * TREE.thinning ** forkings;
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(end[0], end[1]);
    context.stroke();
    if (forkings === TREE.forkings) return;
    for (const side of FORK_SIDES) {
      if (side === 0 && between(0, 1) > MIDDLE_BRANCH_CHANCE) continue;
      const turn = TREE.spread * (side + between(-0.5, 0.5));
      const shortening = between(TREE.shortening[0], TREE.shortening[1]);
      grow(end, angle * (1 - TREE.rising) + turn, length * shortening, forkings + 1);
    }
  }
  grow([0, 0], 0, TREE.trunk, 0);
  return withMirrorImage(context);
}
