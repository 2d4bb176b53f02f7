// Tells a stroke of a tool from a pinch. The first finger of a pinch looks like the start of a stroke,
// so nothing is done to the world until a press has shown which it is.
import { DRAG_THRESHOLD, pixelOf } from "../element/pointer.js";
import { aimAt } from "./aim.js";

/** @import { FlockWork } from "../element/index.js" */
/** @import { Aim } from "./aim-types.js" */

/**
 * @typedef {object} StrokeHandlers
 * @property {(aim: Aim) => boolean} claims Whether a press is for the tool. If not, the element has it.
 * @property {(aim: Aim) => void} tap
 * @property {(aim: Aim) => void} begin
 * @property {(aim: Aim) => void} drag
 * @property {(aim: Aim | undefined) => void} hover It is told where a pointer is, or that it has left the stage.
 */

/** The second finger of a pinch lands within this time of the first. */
const SECOND_FINGER_MS = 150;

/** One press that a tool has claimed. */
class Stroke {
  /**
   * The aims that wait for the stroke to begin.
   * @type {Aim[]}
   */
  #waiting;
  #press;
  #handlers;
  #hasMoved = false;
  #hasBegun = false;

  /**
   * @param {PointerEvent} press
   * @param {Aim} aim
   * @param {StrokeHandlers} handlers
   */
  constructor(press, aim, handlers) {
    this.pointerId = press.pointerId;
    this.#press = press;
    this.#waiting = [aim];
    this.#handlers = handlers;
  }

  /**
   * @param {PointerEvent} event
   * @param {Aim} aim
   */
  move(event, aim) {
    const press = this.#press;
    this.#waiting.push(aim);
    this.#hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_THRESHOLD;
    const mayBePinch = press.pointerType === "touch" && event.timeStamp - press.timeStamp < SECOND_FINGER_MS;
    if (this.#hasMoved && !mayBePinch) this.#carryOut();
  }

  lift() {
    if (this.#hasMoved) this.#carryOut();
    else this.#handlers.tap(this.#waiting[0]);
  }

  #carryOut() {
    const aims = this.#waiting.splice(0);
    if (!this.#hasBegun) this.#handlers.begin(/** @type {Aim} */ (aims.shift()));
    this.#hasBegun = true;
    for (const aim of aims) this.#handlers.drag(aim);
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
  const canvasOf = (event) => event.composedPath().find((node) => node instanceof HTMLCanvasElement);

  /**
   * A press on the stage is captured, so its events keep an aim even where it has left the stage.
   * @param {PointerEvent} event
   */
  function aimOf(event) {
    const canvas = canvasOf(event);
    return canvas && aimAt(figure.camera, pixelOf(event, canvas, figure.camera));
  }

  /** @param {PointerEvent} event */
  function onDown(event) {
    stroke = undefined;
    const aim = aimOf(event);
    if (!event.isPrimary || event.button !== 0 || !figure.world || !aim) return;
    // In three dimensions, the element orbits on a drag with Alt and pans on one with Shift, whatever the tool.
    const movesView = figure.camera.orbits && (event.altKey || event.shiftKey);
    if (!movesView && handlers.claims(aim)) stroke = new Stroke(event, aim, handlers);
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    const aim = aimOf(event);
    handlers.hover(aim);
    if (event.pointerId !== stroke?.pointerId) return;
    event.stopPropagation();
    if (aim) stroke.move(event, aim);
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
  figure.addEventListener("pointerleave", () => handlers.hover(undefined), { signal });
  figure.addEventListener("load", drop, { signal });
}
