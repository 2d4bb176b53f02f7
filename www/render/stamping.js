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
 * A bird's sprite is nearly as good as its path, though it has fewer frames and moves by whole pixels if
 * it is large. So a world of birds alone is stamped as soon as that is quicker: painting one takes about
 * as long as clearing and copying this many pixels of stamps.
 */
const PIXELS_PER_PAINTED_BIRD = 1500;
/** Up to this many birds are always painted, since that fits in a frame. */
const MIN_STAMPED_BIRDS = 600;
/** A flock that is stamped stays so down to this share of its threshold, so that it does not flicker. */
const KEPT_SHARE = 0.8;
/** Stamps have no order. So in a flock, a look with at most this many birds, such as a hawk's, is painted on top. */
const MAX_RARE_BIRDS = 20;

/** The view is zooming if its scale changes by more than this share in a frame. New sprites would not last. */
const ZOOMING_SCALE_CHANGE = 0.01;
/** A wheel zooms in notches, so a zoom counts as over only after this many frames. */
const FRAMES_AFTER_ZOOM = 20;

/** Atlases of sprites with a larger radius, in device pixels, or more atlases, would cost more than they save. */
const MAX_STAMPED_RADIUS = 20;
const MAX_ATLASES = 64;
/** No agent is drawn with a smaller radius, in device pixels, so that none vanishes in a wide view. */
const MIN_SCREEN_RADIUS = 1;

/**
 * How many agents are in view, and how many there are of each look. It stops counting as soon as they
 * are too many to paint.
 * @param {View} view
 * @param {Camera} camera
 * @param {number} lookCount
 */
function countAgents({ count, x, y, look }, camera, lookCount) {
  const { left, right, bottom, top } = visibleEdges(camera);
  const byLook = new Uint32Array(lookCount);
  let inView = 0;
  for (let index = 0; index < count && inView <= MAX_PAINTED_AGENTS; index++) {
    byLook[look[index]]++;
    if (x[index] > left && x[index] < right && y[index] > bottom && y[index] < top) inView++;
  }
  return { inView, byLook };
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
  /**
   * The pixels in a unit, in the last frame.
   * @type {number | undefined}
   */
  #lastScale;
  #framesSinceZoom = FRAMES_AFTER_ZOOM;
  #wasFlock = false;

  get isZooming() {
    return this.#framesSinceZoom < FRAMES_AFTER_ZOOM;
  }

  /**
   * Sets each style's size in this frame, and how it is drawn. Returns whether the frame has stamps.
   * @param {Style[]} styles
   * @param {{ view: View, camera: Camera, canvas: { width: number, height: number }, scale: number }} frame
   */
  choose(styles, { view, camera, canvas, scale }) {
    const hasZoomed = Math.abs(scale - (this.#lastScale ?? scale)) > ZOOMING_SCALE_CHANGE * scale;
    this.#lastScale = scale;
    this.#framesSinceZoom = hasZoomed ? 0 : this.#framesSinceZoom + 1;

    const { inView, byLook } = countAgents(view, camera, styles.length);
    const isCrowd = inView > MAX_PAINTED_AGENTS;
    const threshold = Math.max(MIN_STAMPED_BIRDS, (canvas.width * canvas.height) / PIXELS_PER_PAINTED_BIRD);
    const maxPaintedBirds = this.#wasFlock ? KEPT_SHARE * threshold : threshold;
    const isFlock = inView > maxPaintedBirds && !this.isZooming && areAllWinged(styles);
    this.#wasFlock = isFlock;

    for (const [index, style] of styles.entries()) {
      style.deviceRadius = Math.max(style.look.radius * scale, MIN_SCREEN_RADIUS);
      const fitsAtlas = style.deviceRadius <= MAX_STAMPED_RADIUS && index < MAX_ATLASES;
      const isWorthStamping = isCrowd || (isFlock && byLook[index] > MAX_RARE_BIRDS);
      style.isStamped = isWorthStamping && fitsAtlas && isVisible(style) && canReadPixels();
      // Birds seldom have a pose, and in a crowd it takes too long to look for one.
      style.showsPoses = style.deviceRadius >= MIN_OVERPAINTED_RADIUS && !(isCrowd && style.look.body === "bird");
    }
    return styles.some((style) => style.isStamped);
  }
}
