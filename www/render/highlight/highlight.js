// Shows why one agent moves as it does: the reader's pick while there is one, and else the scene's.
import { drawSelection } from "../agents.js";
import { screenX } from "../viewport.js";
import { Labels } from "./labels.js";
import { drawMind, sensedIds } from "./mind.js";
import { Pen } from "./pen.js";
import { sensesOf } from "./senses.js";

/** @import { FlockworkError } from "../../api/error.js" */
/** @import { World } from "../../api/world.js" */
/** @import { AgentFrame } from "../agents.js" */
/** @import { Bounds } from "../ground.js" */
/** @import { Theme } from "../colors.js" */
/** @import { Part, Subject } from "./mind.js" */

/** @typedef {{ agent: number | null, show: Part[] }} HighlightSetting The scene's `highlight`. */

/** @type {Part[]} */
const ALL_PARTS = ["rules", "radius", "neighbors"];

export class Highlight {
  /** @type {HighlightSetting | null} */
  setting = null;
  #world;
  /** The agent's place in the view, or -1 if there is none. */
  #index = -1;
  /** @type {Part[]} */
  #parts = [];
  /** @type {Subject | undefined} */
  #subject;
  /** The agent and the state of the world that the subject was read for. */
  #cacheKey = "";
  /**
   * The world's last edit when the agent was read.
   * @type {unknown}
   */
  #shownEdit;
  #labels = new Labels();

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Chooses the agent for this frame, and reads its mind unless that is known. It may move wasm memory.
   * @param {number | null} selectedId
   * @param {boolean} isInspecting Whether all of the selected agent's mind shows, whatever the scene says.
   * @param {boolean} isPaused
   */
  update(selectedId, isInspecting, isPaused) {
    const world = this.#world;
    const pickedIndex = this.#indexOf(selectedId);
    const isPicked = pickedIndex >= 0;
    const id = isPicked ? selectedId : this.#idOfScenesAgent();
    this.#index = isPicked ? pickedIndex : this.#indexOf(id);
    this.#parts = isPicked && isInspecting ? ALL_PARTS : (this.setting?.show ?? []);
    if (id === null || this.#index < 0 || this.#parts.length === 0) {
      this.#subject = undefined;
      this.#cacheKey = "";
      return;
    }

    // The player and single agents are moved without a new revision. A running world catches up next tick.
    const isEdited = isPaused && world._lastEdit !== this.#shownEdit;
    const cacheKey = `${id} ${world.tick} ${world.revision}`;
    if (cacheKey === this.#cacheKey && !isEdited) return;
    this.#cacheKey = cacheKey;
    this.#shownEdit = world._lastEdit;
    if (id !== this.#subject?.agent.id) this.#labels = new Labels();
    this.#subject = this.#read(id);
  }

  /** A respawn gives everyone a new id. The scene's agent is then the one who is spawned in its turn. */
  #idOfScenesAgent() {
    const id = this.setting?.agent;
    if (!id) return null;
    const firstId = this.#world._firstSpawnedId;
    return id < firstId ? firstId + id - 1 : id;
  }

  /** @param {number | null} id */
  #indexOf(id) {
    return id === null ? -1 : this.#world.view().id.indexOf(id);
  }

  /**
   * @param {number} id
   * @returns {Subject | undefined}
   */
  #read(id) {
    const world = this.#world;
    try {
      const agent = world.inspect(id);
      const senses = sensesOf(world, agent);
      const wanted = new Set(sensedIds(agent, senses));
      const indexById = new Map();
      const ids = world.view().id;
      for (let index = 0; index < ids.length && indexById.size < wanted.size; index++) {
        if (wanted.has(ids[index])) indexById.set(ids[index], index);
      }
      return { agent, senses, indexById };
    } catch (error) {
      // A world may run although there is no memory left to inspect it.
      if (/** @type {FlockworkError} */ (error).code !== "limit") throw error;
      return undefined;
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context It is in device pixels.
   * @param {AgentFrame} frame
   * @param {{ bounds: Bounds, theme: Theme, seconds: number }} options `seconds` is the real time since the
   *   last frame, or infinity for a picture that stands still.
   */
  draw(context, frame, { bounds, theme, seconds }) {
    // An agent that is behind the eye has no place on the canvas.
    if (this.#index < 0 || Number.isNaN(screenX(frame.view, this.#index, frame.viewport))) return;
    if (this.#subject) {
      const { pixelRatio } = frame.viewport;
      context.save();
      context.scale(pixelRatio, pixelRatio);
      const pen = new Pen(context, frame, { index: this.#index, indexById: this.#subject.indexById, bounds, theme });
      drawMind(pen, this.#subject, this.#parts);
      this.#labels.place(context, pen, seconds);
      // The arrows go between the halos and the letters, so that no halo rubs out an arrow's head.
      this.#labels.drawHalos(context);
      pen.paintArrows();
      this.#labels.drawTexts(context, theme);
      context.restore();
    }
    drawSelection(context, frame, this.#index, theme.text);
  }
}
