// The pointer, the wheel and the keys on the canvas. Until the canvas has focus, the page keeps
// its scrolling.

/** @import { FlockWork } from "./flock-work.js" */

/** A press that moves further than this many pixels is a drag. */
const SLOP = 5;

/**
 * @param {FlockWork} element
 * @param {HTMLCanvasElement} canvas
 * @param {{ hover(at: [number, number] | null): void, tap(at: [number, number]): void }} on
 * @param {AbortSignal} signal
 */
export function listenToPointer(element, canvas, { hover, tap }, signal) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const place = (event) => element.toWorld(event.clientX, event.clientY);
  /** @type {<K extends keyof HTMLElementEventMap>(type: K, listener: (event: HTMLElementEventMap[K]) => void) => void} */
  const on = (type, listener) => canvas.addEventListener(type, listener, { signal, passive: false });
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pressed.size ? Number.POSITIVE_INFINITY : 0;
    pressed.set(event.pointerId, event);
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    hover(place(event));
  });
  on("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return hover(place(event));
    pressed.set(event.pointerId, event);
    travelled += apart(before, event);
    if (travelled <= SLOP) return;
    const [{ camera }, from, to] = [element, place(before), place(event)];
    camera.pan(((to[0] - from[0]) * camera.scale) / pressed.size, ((from[1] - to[1]) * camera.scale) / pressed.size);
    const other = [...pressed.values()].find((pointer) => pointer.pointerId !== event.pointerId);
    if (other) camera.zoomBy(apart(event, other) / apart(before, other), place(other));
  });
  on("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || travelled > SLOP) return;
    canvas.focus({ preventScroll: true });
    tap(place(event));
  });
  on("pointercancel", (event) => pressed.delete(event.pointerId));
  on("pointerleave", () => hover(null));
  on("wheel", (event) => {
    if (element.shadowRoot?.activeElement !== canvas) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1) * (event.ctrlKey ? 6 : 1);
    element.camera.zoomBy(Math.exp(-0.002 * Math.max(-200, Math.min(200, pixels))), place(event));
  });
}

export const KEYS =
  "Space plays or pauses, the full stop steps, R resets, arrows pan, plus and minus zoom, 0 fits, N selects the next agent, H hits it, and Escape lets go.";

/**
 * @param {FlockWork} element
 * @param {HTMLCanvasElement} canvas
 * @param {{ next(): void, hit(): void, escape(): void }} on
 * @param {AbortSignal} signal
 */
export function listenToKeys(element, canvas, on, signal) {
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": () => (element.paused ? element.play() : element.pause()),
    ".": () => element.step(),
    r: () => element.reset(),
    n: on.next,
    h: on.hit,
    escape: on.escape,
    0: () => element.camera.fit(),
    "+": () => element.camera.zoomBy(1.25),
    "=": () => element.camera.zoomBy(1.25),
    "-": () => element.camera.zoomBy(0.8),
    arrowleft: () => element.camera.pan(40, 0),
    arrowright: () => element.camera.pan(-40, 0),
    arrowup: () => element.camera.pan(0, 40),
    arrowdown: () => element.camera.pan(0, -40),
  };
  /** @param {Event} event */
  const listener = (event) => {
    const { key = "", ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
    if (key === "Tab" || ctrlKey || metaKey || altKey) return;
    // Docs sites turn their pages on arrow keys, and search on letters.
    event.stopPropagation();
    const action = event.type === "keydown" && event.target === canvas && actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  };
  for (const type of ["keydown", "keypress", "keyup"]) element.shadowRoot?.addEventListener(type, listener, { signal });
}
