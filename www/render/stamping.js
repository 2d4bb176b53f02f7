// Decides, for each frame in the plane, which agents are stamped as sprites and which are painted as paths.
import { MIN_OVERPAINTED_RADIUS } from "./agents.js";
import { MAX_WINGED_LOOKS } from "./crowd.js";
import { canReadPixels } from "./readback.js";
import { hasWings, isVisible } from "./style.js";
import { visibleEdges } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Style } from "./style.js" */

/** With more agents than this in view, painting each as a path would drop frames, so they are stamped. */
export const MAX_PAINTED_AGENTS = 2000;
/**
 * A sprite shows all that a path does of a bird. So a world of birds alone is stamped as soon as that is
 * quicker: painting one takes about as long as clearing and copying this many pixels of stamps.
 */
const PIXELS_PER_PAINTED_BIRD = 1500;
/** This many take only a few milliseconds, however small the canvas is. */
const MIN_STAMPED_BIRDS = 600;
/** While the scale changes by more than this share a frame, their sprites would not last. */
const STEADY_SCALE_CHANGE = 0.01;

/** Atlases of sprites with a larger radius, in device pixels, or more atlases, would cost more than they save. */
const MAX_STAMPED_RADIUS = 20;
const MAX_ATLASES = 64;
/** No agent is drawn with a smaller radius, in device pixels, so that none vanishes in a wide view. */
const MIN_SCREEN_RADIUS = 1;

/**
 * How many agents are in view. It stops counting as soon as they are too many to paint.
 * @param {View} view
 * @param {Camera} camera
 */
function countInView({ count, x, y }, camera) {
  const { left, right, bottom, top } = visibleEdges(camera);
  let visibleCount = 0;
  for (let index = 0; index < count && visibleCount <= MAX_PAINTED_AGENTS; index++) {
    if (x[index] > left && x[index] < right && y[index] > bottom && y[index] < top) visibleCount++;
  }
  return visibleCount;
}

/**
 * Whether all that can be seen are birds whose sprites would beat their wings.
 * @param {Style[]} styles
 */
function areAllWinged(styles) {
  const visible = styles.filter(isVisible);
  return visible.length <= MAX_WINGED_LOOKS && visible.every(hasWings);
}

export class StampChooser {
  /** The pixels in a unit, in the last frame. */
  #lastScale = 0;

  /**
   * Sets each style's size in this frame, and how it is drawn. Returns whether the frame has stamps.
   * @param {Style[]} styles
   * @param {{ view: View, camera: Camera, canvas: { width: number, height: number }, scale: number }} frame
   */
  choose(styles, { view, camera, canvas, scale }) {
    const isSteady = Math.abs(scale - this.#lastScale) <= STEADY_SCALE_CHANGE * scale;
    this.#lastScale = scale;
    const count = view.count > MIN_STAMPED_BIRDS ? countInView(view, camera) : 0;
    const isCrowd = count > MAX_PAINTED_AGENTS;
    const maxPaintedBirds = Math.max(MIN_STAMPED_BIRDS, (canvas.width * canvas.height) / PIXELS_PER_PAINTED_BIRD);
    const isFlock = count > maxPaintedBirds && isSteady && areAllWinged(styles);
    const mayStamp = (isCrowd || isFlock) && canReadPixels();

    for (const [index, style] of styles.entries()) {
      style.deviceRadius = Math.max(style.look.radius * scale, MIN_SCREEN_RADIUS);
      const fitsAtlas = style.deviceRadius <= MAX_STAMPED_RADIUS && index < MAX_ATLASES;
      style.isStamped = mayStamp && fitsAtlas && isVisible(style);
      // Birds seldom have a pose, and in a crowd it takes too long to look for one.
      style.showsPoses = style.deviceRadius >= MIN_OVERPAINTED_RADIUS && !(isCrowd && style.look.body === "bird");
    }
    return styles.some((style) => style.isStamped);
  }
}
