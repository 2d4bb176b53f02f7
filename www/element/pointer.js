// Turns the pointer and the wheel on the canvas into pans, orbits, zooms, hovers and taps. Until the canvas has
// focus, the page keeps its scrolling.

/** @import { Camera } from "../render/camera.js" */
/** @import { Figure } from "./types.js" */

/**
 * @typedef {object} PointerHandlers
 * @property {(at: number[] | null) => void} hover It is given a world point, or `null` when the pointer
 *   leaves the picture or the ground.
 * @property {(pixel: [number, number]) => void} tap
 */

/** A finger is never quite still, so a press is a drag only once it has moved more pixels than this. */
export const DRAG_THRESHOLD = 5;

/** Some browsers count a wheel's travel in lines, which are about this many pixels high. */
const PIXELS_PER_LINE = 16;
/** A pinch on a trackpad comes as a wheel with Ctrl held, and in much smaller steps. */
const PINCH_GAIN = 6;
/** One event counts for at most this many pixels, so that a flick of the wheel does not lose the view. */
const MAX_WHEEL_PIXELS = 200;
/** A notch of 100 pixels zooms by about a fifth. */
const ZOOM_PER_PIXEL = 0.002;
/** A drag of 400 pixels takes the eye about half way round. */
const RADIANS_PER_PIXEL = 0.008;

/**
 * The pixel of the camera's view that is at a position in the viewport.
 * @param {{ clientX: number, clientY: number }} position
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @returns {[number, number]}
 */
export function pixelOf({ clientX, clientY }, canvas, camera) {
  // The box differs from the camera's size when the page has scaled the element with a transform.
  const box = canvas.getBoundingClientRect();
  return [((clientX - box.left) / box.width) * camera.width, ((clientY - box.top) / box.height) * camera.height];
}

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function pixelsBetween(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/** @param {WheelEvent} event */
function zoomFactorOf(event) {
  let pixels = event.deltaY;
  if (event.deltaMode) pixels *= PIXELS_PER_LINE;
  if (event.ctrlKey) pixels *= PINCH_GAIN;
  const limitedPixels = Math.max(-MAX_WHEEL_PIXELS, Math.min(MAX_WHEEL_PIXELS, pixels));
  return Math.exp(-ZOOM_PER_PIXEL * limitedPixels);
}

/**
 * @param {Figure} figure
 * @param {HTMLCanvasElement} canvas
 * @param {PointerHandlers} handlers
 * @param {AbortSignal} signal
 */
export function listenToPointer(figure, canvas, handlers, signal) {
  /**
   * The latest event of each pointer that is down, by its id.
   * @type {Map<number, PointerEvent>}
   */
  const pressed = new Map();
  let travelledPixels = 0;
  /** The camera as it was when the last pointer came down. */
  let viewAtPress = {};

  /** @param {MouseEvent} event */
  function pixelUnder(event) {
    return pixelOf(event, canvas, figure.camera);
  }

  /**
   * The world point that a zoom keeps under the pointer.
   * @param {MouseEvent} event
   */
  function anchorOf(event) {
    return figure.camera.pointFacing(...pixelUnder(event));
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    const pixel = pixelUnder(event);
    handlers.hover(figure.camera.showsGround(...pixel) ? figure.camera.toWorld(...pixel) : null);
  }

  /** @param {PointerEvent} event */
  function onDown(event) {
    if (event.button !== 0) return;
    // A second finger makes a pinch, which must never end as a tap.
    travelledPixels = pressed.size > 0 ? Number.POSITIVE_INFINITY : 0;
    pressed.set(event.pointerId, event);
    const { x, y, z, yaw, pitch, follow, drifts } = figure.camera;
    viewAtPress = { x, y, z, yaw, pitch, follow, drifts };
    // The pointer of an event that a script has made cannot be captured.
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    hover(event);
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    const previous = pressed.get(event.pointerId);
    if (!previous) {
      hover(event);
      return;
    }
    pressed.set(event.pointerId, event);
    travelledPixels += pixelsBetween(previous, event);
    if (travelledPixels > DRAG_THRESHOLD) drag(previous, event);
  }

  /**
   * Pans by one pointer's move, and zooms too if another pointer is down. In three dimensions, a single
   * pointer orbits instead, unless Shift is held.
   * @param {PointerEvent} previous
   * @param {PointerEvent} event
   */
  function drag(previous, event) {
    const { camera } = figure;
    const [fromX, fromY] = pixelUnder(previous);
    const [toX, toY] = pixelUnder(event);
    if (camera.orbits && pressed.size === 1 && !event.shiftKey) {
      // The near side of the world goes with the pointer, so the eye goes the other way.
      camera.orbit((fromX - toX) * RADIANS_PER_PIXEL, (toY - fromY) * RADIANS_PER_PIXEL);
      return;
    }
    // Each pointer does its share, so that the view follows the middle of them all.
    camera.pan((toX - fromX) / pressed.size, (toY - fromY) / pressed.size);

    const other = [...pressed.values()].find((pointer) => pointer.pointerId !== event.pointerId);
    if (other) camera.zoomBy(pixelsBetween(event, other) / pixelsBetween(previous, other), anchorOf(other));
  }

  /** @param {PointerEvent} event */
  function onUp(event) {
    const wasPressed = pressed.delete(event.pointerId);
    if (!wasPressed || travelledPixels > DRAG_THRESHOLD) return;
    canvas.focus({ preventScroll: true });
    handlers.tap(pixelUnder(event));
  }

  /**
   * The browser has taken a swipe for scrolling the page, so the little that it has moved the view is taken back.
   * @param {PointerEvent} event
   */
  function onCancel(event) {
    const wasPressed = pressed.delete(event.pointerId);
    if (wasPressed && travelledPixels > DRAG_THRESHOLD) Object.assign(figure.camera, viewAtPress);
  }

  /** @param {WheelEvent} event */
  function onWheel(event) {
    if (figure.shadowRoot?.activeElement !== canvas) return;
    event.preventDefault();
    figure.camera.zoomBy(zoomFactorOf(event), anchorOf(event));
  }

  const options = { signal, passive: false };
  canvas.addEventListener("pointerdown", onDown, options);
  canvas.addEventListener("pointermove", onMove, options);
  canvas.addEventListener("pointerup", onUp, options);
  canvas.addEventListener("pointercancel", onCancel, options);
  canvas.addEventListener("pointerleave", () => handlers.hover(null), options);
  canvas.addEventListener("wheel", onWheel, options);
}
