// The keys that work while the canvas has focus.

/** @import { Figure } from "./types.js" */

/** @typedef {{ selectNext(): void, hitSelected(): void, letGo(): void }} KeyHandlers */

/** Each key and what it does, in plain words. */
export const KEYS = [
  { keys: "Space", effect: "Play or pause" },
  { keys: "Full stop", effect: "Step one tick" },
  { keys: "R", effect: "Reset" },
  { keys: "Arrows", effect: "Pan" },
  { keys: "Plus and minus", effect: "Zoom" },
  { keys: "0", effect: "Fit to view" },
  { keys: "N", effect: "Select the next agent" },
  { keys: "H", effect: "Hit the selected agent" },
  { keys: "Escape", effect: "Deselect, and then leave the picture" },
];

/** The same for a world of three dimensions. */
export const ORBIT_KEYS = KEYS.flatMap((entry) =>
  entry.keys === "Arrows"
    ? [
        { keys: "Arrows", effect: "Orbit" },
        { keys: "Shift and arrows", effect: "Pan" },
      ]
    : entry,
);

/**
 * This ends the canvas's label, for those who use a screen reader.
 * @param {boolean} orbits Whether the world has three dimensions.
 */
export function keyHelp(orbits) {
  return (orbits ? ORBIT_KEYS : KEYS).map(({ keys, effect }) => `${keys}: ${effect}.`).join(" ");
}

// These steps are small enough to keep one's bearings. A zoom out undoes a zoom in.
const PAN_PIXELS = 40;
const ORBIT_RADIANS = Math.PI / 24;
const ZOOM_IN = 1.25;
const ZOOM_OUT = 1 / ZOOM_IN;

/**
 * Docs sites turn their pages on arrow keys, and search on letters. So a plain key never leaves a tag,
 * even if it is meant for a slider or a button.
 * @param {Event} event
 * @returns {boolean} Whether the key is a plain one, and not Tab or a shortcut.
 */
export function keepPlainKeys(event) {
  const { key, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
  if (key === "Tab" || ctrlKey || metaKey || altKey) return false;
  event.stopPropagation();
  return true;
}

/**
 * Moves the eye one step in the direction of an arrow key.
 * @param {Figure["camera"]} camera
 * @param {KeyboardEvent} event
 * @param {number} right
 * @param {number} up
 */
export function moveEye(camera, { shiftKey }, right, up) {
  if (camera.orbits && !shiftKey) camera.orbit(right * ORBIT_RADIANS, up * ORBIT_RADIANS);
  else camera.pan(-right * PAN_PIXELS, up * PAN_PIXELS);
}

/**
 * @param {Figure} figure
 * @param {HTMLCanvasElement} canvas
 * @param {KeyHandlers} handlers
 * @param {AbortSignal} signal
 */
export function listenToKeys(figure, canvas, handlers, signal) {
  /**
   * What each key does, by its name in lower case.
   * @type {Record<string, (event: KeyboardEvent) => void>}
   */
  const bindings = {
    " ": () => (figure.paused ? figure.play() : figure.pause()),
    ".": () => figure.step(),
    r: () => figure.reset(),
    n: () => handlers.selectNext(),
    h: () => handlers.hitSelected(),
    escape: () => handlers.letGo(),
    0: () => figure.camera.fit(),
    "+": () => figure.camera.zoomBy(ZOOM_IN),
    "=": () => figure.camera.zoomBy(ZOOM_IN),
    "-": () => figure.camera.zoomBy(ZOOM_OUT),
    arrowleft: (event) => moveEye(figure.camera, event, -1, 0),
    arrowright: (event) => moveEye(figure.camera, event, 1, 0),
    arrowup: (event) => moveEye(figure.camera, event, 0, 1),
    arrowdown: (event) => moveEye(figure.camera, event, 0, -1),
  };

  /** @param {Event} event */
  function onKey(event) {
    if (!keepPlainKeys(event) || event.type !== "keydown" || event.target !== canvas) return;
    const { key = "" } = /** @type {KeyboardEvent} */ (event);
    const action = bindings[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action(/** @type {KeyboardEvent} */ (event));
  }

  for (const type of ["keydown", "keypress", "keyup"]) figure.shadowRoot?.addEventListener(type, onKey, { signal });
}
