// Turns the pointer and the wheel on the canvas into pans, zooms, hovers and taps. Until the canvas has
// focus, the page keeps its scrolling.

/** @import { Figure } from "./types.js" */

/**
 * Both are given world points.
 * @typedef {object} PointerHandlers
 * @property {(at: number[] | null) => void} hover It is given `null` when the pointer leaves.
 * @property {(at: number[]) => void} tap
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
  function worldPointOf(event) {
    return figure.toWorld(event.clientX, event.clientY);
  }

  /** @param {PointerEvent} event */
  function onDown(event) {
    if (event.button !== 0) return;
    // A second finger makes a pinch, which must never end as a tap.
    travelledPixels = pressed.size > 0 ? Number.POSITIVE_INFINITY : 0;
    pressed.set(event.pointerId, event);
    const { x, y, follow, drifts } = figure.camera;
    viewAtPress = { x, y, follow, drifts };
    // The pointer of an event that a script has made cannot be captured.
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    handlers.hover(worldPointOf(event));
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    const previous = pressed.get(event.pointerId);
    if (!previous) {
      handlers.hover(worldPointOf(event));
      return;
    }
    pressed.set(event.pointerId, event);
    travelledPixels += pixelsBetween(previous, event);
    if (travelledPixels > DRAG_THRESHOLD) drag(previous, event);
  }

  /**
   * Pans by one pointer's move, and zooms too if another pointer is down.
   * @param {PointerEvent} previous
   * @param {PointerEvent} event
   */
  function drag(previous, event) {
    const { camera } = figure;
    // Going by world points keeps the pan right when the page has scaled the element.
    const [fromX, fromY] = worldPointOf(previous);
    const [toX, toY] = worldPointOf(event);
    // Each pointer does its share, so that the view follows the middle of them all.
    camera.pan(((toX - fromX) * camera.scale) / pressed.size, ((fromY - toY) * camera.scale) / pressed.size);

    const other = [...pressed.values()].find((pointer) => pointer.pointerId !== event.pointerId);
    if (other) camera.zoomBy(pixelsBetween(event, other) / pixelsBetween(previous, other), worldPointOf(other));
  }

  /** @param {PointerEvent} event */
  function onUp(event) {
    const wasPressed = pressed.delete(event.pointerId);
    if (!wasPressed || travelledPixels > DRAG_THRESHOLD) return;
    canvas.focus({ preventScroll: true });
    handlers.tap(worldPointOf(event));
  }

  /**
   * The browser has taken a swipe for scrolling the page, so the little that it has panned is taken back.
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
    figure.camera.zoomBy(zoomFactorOf(event), worldPointOf(event));
  }

  const options = { signal, passive: false };
  canvas.addEventListener("pointerdown", onDown, options);
  canvas.addEventListener("pointermove", onMove, options);
  canvas.addEventListener("pointerup", onUp, options);
  canvas.addEventListener("pointercancel", onCancel, options);
  canvas.addEventListener("pointerleave", () => handlers.hover(null), options);
  canvas.addEventListener("wheel", onWheel, options);
}
