// Tells a stroke of a tool from a pinch. The first finger of a pinch looks like the start of a stroke,
// so nothing is done to the world until a press has shown which it is.
import { DRAG_THRESHOLD } from "../element/pointer.js";

/** @import { Point } from "../api/index.js" */
/** @import { FlockWork } from "../element/index.js" */

/**
 * All points are in world units.
 * @typedef {object} StrokeHandlers
 * @property {(at: Point) => boolean} claims Whether a press is for the tool. If not, the element has it.
 * @property {(at: Point) => void} tap
 * @property {(at: Point) => void} begin
 * @property {(to: Point) => void} drag
 */

/** The second finger of a pinch lands within this time of the first. */
const SECOND_FINGER_MS = 150;
/** Points are rounded, so that the scene stays readable and a link stays short. */
const POINT_DECIMALS = 4;

/** @param {Point} point */
export function rounded(point) {
  return point.map((coordinate) => Number(coordinate.toFixed(POINT_DECIMALS)));
}

/** One press that a tool has claimed. */
class Stroke {
  /**
   * The points that wait for the stroke to begin.
   * @type {Point[]}
   */
  #waiting;
  #press;
  #handlers;
  #hasMoved = false;
  #hasBegun = false;

  /**
   * @param {PointerEvent} press
   * @param {Point} at
   * @param {StrokeHandlers} handlers
   */
  constructor(press, at, handlers) {
    this.pointerId = press.pointerId;
    this.#press = press;
    this.#waiting = [at];
    this.#handlers = handlers;
  }

  /**
   * @param {PointerEvent} event
   * @param {Point} to
   */
  move(event, to) {
    const press = this.#press;
    this.#waiting.push(to);
    this.#hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_THRESHOLD;
    const mayBePinch = press.pointerType === "touch" && event.timeStamp - press.timeStamp < SECOND_FINGER_MS;
    if (this.#hasMoved && !mayBePinch) this.#carryOut();
  }

  lift() {
    if (this.#hasMoved) this.#carryOut();
    else this.#handlers.tap(this.#waiting[0]);
  }

  #carryOut() {
    const points = this.#waiting.splice(0);
    if (!this.#hasBegun) this.#handlers.begin(/** @type {Point} */ (points.shift()));
    this.#hasBegun = true;
    for (const point of points) this.#handlers.drag(point);
  }
}

/**
 * The element sees every press, so that it can pinch. It sees no move of a stroke, or it would pan.
 * @param {FlockWork} figure
 * @param {StrokeHandlers} handlers
 * @param {AbortSignal} signal
 */
export function listenToStrokes(figure, handlers, signal) {
  /** @type {Stroke | undefined} */
  let stroke;
  /** @param {PointerEvent} event */
  const worldPointOf = (event) => rounded(figure.toWorld(event.clientX, event.clientY));
  /** @param {PointerEvent} event */
  const canvasOf = (event) => event.composedPath().find((node) => node instanceof HTMLCanvasElement);

  /** @param {PointerEvent} event */
  function onDown(event) {
    stroke = undefined;
    if (!event.isPrimary || event.button !== 0 || !figure.world || !canvasOf(event)) return;
    const at = worldPointOf(event);
    if (handlers.claims(at)) stroke = new Stroke(event, at, handlers);
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    if (event.pointerId !== stroke?.pointerId) return;
    event.stopPropagation();
    stroke.move(event, worldPointOf(event));
  }

  /** @param {PointerEvent} event */
  function onUp(event) {
    if (event.pointerId !== stroke?.pointerId) return;
    stroke.lift();
    // The element must forget the press without taking it for a tap. That ends the stroke here too.
    const cancel = new PointerEvent("pointercancel", { pointerId: event.pointerId, composed: true });
    canvasOf(event)?.dispatchEvent(cancel);
    figure.focus({ preventScroll: true });
    event.stopPropagation();
  }

  function drop() {
    stroke = undefined;
  }

  const options = { capture: true, signal };
  figure.addEventListener("pointerdown", onDown, options);
  figure.addEventListener("pointermove", onMove, options);
  figure.addEventListener("pointerup", onUp, options);
  figure.addEventListener("pointercancel", drop, options);
  figure.addEventListener("load", drop, { signal });
}
