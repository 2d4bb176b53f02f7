// What the reader can do to agents: be the player that they sense, select one, and hit it.

/** @import { Look } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Figure, TryEdit } from "./types.js" */

/**
 * What an `Interaction` needs from the element beyond its public members.
 * @typedef {object} InteractionHooks
 * @property {() => Look[] | undefined} looks Those of the world on show.
 * @property {() => boolean} hasHighlight Whether the scene explains the agent that is picked.
 * @property {(pixel: number[], tolerance: number) => number | null} pick The agent that a picture in perspective
 *   shows at a pixel.
 * @property {() => void} requestFrame
 * @property {TryEdit} tryEdit
 */

/** A tap this many pixels beside an agent still picks it, since agents are small and move. */
const PICK_TOLERANCE = 14;
/** The world refuses a player that is further from the origin than this. */
const MAX_COORDINATE = 1e6;
/** The world's 32-bit positions hold no more digits than this. */
const MAX_DECIMALS = 9;

export class Interaction {
  /** @type {number | null} */
  #selectedId = null;
  /** Whether the pointer has put a player in the world. One that a script has put there is left alone. */
  #hasPlacedPlayer = false;
  #figure;
  #canvas;
  #hooks;

  /**
   * @param {Figure} figure
   * @param {HTMLCanvasElement} canvas
   * @param {InteractionHooks} hooks
   */
  constructor(figure, canvas, hooks) {
    this.#figure = figure;
    this.#canvas = canvas;
    this.#hooks = hooks;
  }

  get selectedId() {
    return this.#selectedId;
  }

  /**
   * Selects an agent, or none, and fires `select`.
   * @param {number | null} id
   * @returns {boolean} False if a listener has cancelled the event, and with it the hit that a tap deals.
   */
  select(id) {
    this.#selectedId = id;
    this.#hooks.requestFrame();
    const detail = id === null ? null : { id };
    return this.#figure.dispatchEvent(new CustomEvent("select", { detail, cancelable: true }));
  }

  /** Clears the selection if its agent is not in the world. */
  deselectIfGone() {
    if (this.#selectedId === null) return;
    if (!this.#figure.world?.view().id.includes(this.#selectedId)) this.select(null);
  }

  /** Selects the agent with the next id, or the first after the last. */
  selectNext() {
    const ids = this.#figure.world?.agents().id;
    const currentId = this.#selectedId ?? 0;
    this.select(ids?.find((id) => id > currentId) ?? ids?.[0] ?? null);
  }

  hitSelected() {
    const id = this.#selectedId;
    if (id !== null) this.#hooks.tryEdit((world) => world.hit(Number(id)));
  }

  /** Lets go of the selection, or of the focus if nothing is selected. */
  letGo() {
    if (this.#selectedId === null) this.#canvas.blur();
    else this.select(null);
  }

  /**
   * Selects the agent at a pixel, and hits it if it is a walker. Where a pick is for looking, it does no harm.
   * @param {[number, number]} pixel
   */
  tap(pixel) {
    const figure = this.#figure;
    const id = this.#agentUnder(pixel);
    const isAllowed = this.select(id);
    // A listener may have changed the selection or the world, so both are read again.
    if (!isAllowed || id === null || this.#selectedId !== id || this.#hooks.hasHighlight()) return;
    if (figure.world?.inspect(id).body === "walker") figure.world.hit(id);
  }

  /** @param {[number, number]} pixel */
  #agentUnder(pixel) {
    const { world, camera } = this.#figure;
    const looks = this.#hooks.looks();
    if (!world || !looks) return null;
    if (!camera.orbits) return agentAt(world, looks, camera.toWorld(...pixel), PICK_TOLERANCE / camera.scale);
    // The picture is that of the last frame, and the agent may have gone since.
    const id = this.#hooks.pick(pixel, PICK_TOLERANCE);
    return id !== null && world.view().id.includes(id) ? id : null;
  }

  /**
   * Moves the player to the pointer, if any agent could sense it. Each move is an edit in the recording.
   * @param {number[] | null} at
   */
  hover(at) {
    const { world, camera } = this.#figure;
    const canBeSensed = this.#hooks.looks()?.some((look) => look.sensesPlayer);
    if (canBeSensed && at?.every((coordinate) => Math.abs(coordinate) <= MAX_COORDINATE)) {
      // More digits than a pixel can tell apart would only lengthen a shared link.
      const decimals = Math.min(MAX_DECIMALS, Math.max(0, Math.ceil(Math.log10(camera.scale))));
      world?.setPlayer(at.map((coordinate) => Number(coordinate.toFixed(decimals))));
      this.#hasPlacedPlayer = true;
    } else if (this.#hasPlacedPlayer) {
      world?.setPlayer(null);
      this.#hasPlacedPlayer = false;
    }
  }
}

/**
 * The id of the agent whose rim is nearest to a point, or `null` if none is near.
 * @param {World} world
 * @param {Look[]} looks
 * @param {number[]} at
 * @param {number} tolerance How far beside an agent still counts, in world units.
 */
function agentAt(world, looks, [atX, atY], tolerance) {
  const { count, id, x, y, look } = world.view();
  let nearestId = null;
  let nearestGap = tolerance;
  for (let index = 0; index < count; index++) {
    const gap = Math.hypot(x[index] - atX, y[index] - atY) - looks[look[index]].radius;
    if (gap < nearestGap) {
      nearestGap = gap;
      nearestId = id[index];
    }
  }
  return nearestId;
}
