// What the element's parts know of the element. They name these types and not its class, which imports
// them, so that no import runs in a circle. This module holds no code.

/** @import { World } from "../api/world.js" */
/** @import { Camera } from "../render/camera.js" */

/**
 * The public members of `<flock-work>` that its parts use.
 * @typedef {HTMLElement & {
 *   readonly world: World | null,
 *   readonly camera: Camera,
 *   readonly selected: number | null,
 *   readonly paused: boolean,
 *   readonly controls: boolean,
 *   readonly _isDark: boolean,
 *   _setOnlooker(element: Element, isLooking: boolean): void,
 *   play(): void,
 *   pause(): void,
 *   step(): void,
 *   _run: object,
 *   reset(): Promise<World>,
 *   toWorld(clientX: number, clientY: number): [number, number],
 * }} Figure
 */

/**
 * Edits the world on the reader's behalf. The caption then shows the text that `edit` returns, or the
 * message of what it throws.
 * @typedef {(edit: (world: World) => string | undefined | void) => void} TryEdit
 */

/** @typedef {{ label?: string, caption: string, set: Record<string, unknown> }} Stage A stage, or a preset. */

/**
 * A plot, as a scene or a `<flock-plot>` describes it.
 * @typedef {object} Plot
 * @property {string | null} label
 * @property {string[]} y
 * @property {string | null} x It is plotted against time without this.
 * @property {number | null} min
 * @property {number | null} max
 * @property {number | null} window In simulated seconds.
 */

/**
 * Makes a run again from its start. `withoutStages` is true when the reader goes back a stage.
 * @typedef {(options: { signal: AbortSignal, withoutStages: boolean }) => Promise<World>} Restart
 */

export {};
