// Goes through a world's past again in a second world, for the samples that nobody was there to take.
import { FlockworkError, replay } from "../../api/index.js";
import { TimeSlicer } from "../../api/time-slicer.js";

/** @import { Keyframe } from "../../api/types.js" */
/** @import { World } from "../../api/world.js" */

/**
 * A rerun of more ticks times agents than this would keep a reader's processor busy for many seconds.
 * A cell of the patches counts as an agent.
 */
const MAX_AGENT_TICKS = 2e7;
/** That is judged beforehand by the present population. A rerun is given up at this many times as much. */
const MAX_OVERRUN = 2;

export class Rerun {
  #world;
  /**
   * Where the last rerun ended. A script that steps in long strides then costs no replay from the start.
   * @type {Keyframe | undefined}
   */
  #keyframe;
  /** The number of cells, and the revision that they were counted at. */
  #cells = { count: 0, revision: -1 };

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * Whether a rerun as far as the last of some past ticks is safe and affordable.
   * @param {number[]} ticks In order.
   * @param {number} firstTick That of the world's recording.
   */
  canReach(ticks, firstTick) {
    const { brains, actions } = this.#world._functions;
    // The page's own functions may keep state or act on the page, so they must not be called twice for a tick.
    if (Object.keys({ ...brains, ...actions }).length > 0) return false;
    const tickCount = ticks[ticks.length - 1] - (this.#keyframeFor(ticks[0])?.tick ?? firstTick);
    return tickCount * this.#sizeOf(this.#world) <= MAX_AGENT_TICKS;
  }

  /**
   * The agents and the cells that a tick has to step. Even a tick of an empty world costs something.
   * @param {World} world The one on show, or its past.
   */
  #sizeOf(world) {
    const { revision } = this.#world;
    if (revision !== this.#cells.revision) {
      const patches = this.#world.patches();
      this.#cells = { count: patches ? patches.columns * patches.rows : 0, revision };
    }
    return Math.max(1, world.count + this.#cells.count);
  }

  /** @param {number} tick */
  #keyframeFor(tick) {
    return this.#keyframe && this.#keyframe.tick <= tick ? this.#keyframe : undefined;
  }

  /**
   * Calls `visit` with the world as it was at each of some past ticks, after the edits of that tick. It
   * throws if the past proves much dearer than the present, as that of a population which has died out may.
   * @param {number[]} ticks In order.
   * @param {AbortSignal} signal
   * @param {(past: World) => void} visit
   */
  async through(ticks, signal, visit) {
    const recording = this.#world.recording();
    /** @type {number[]} */
    const editTicks = recording.edits.map((/** @type {[number, unknown]} */ [tick]) => tick);
    const text = JSON.stringify(recording);
    const slicer = new TimeSlicer({ signal });
    let past = await replay(text, { toTick: ticks[0], from: this.#keyframeFor(ticks[0]), signal });
    let agentTicks = 0;
    try {
      for (const tick of ticks) {
        const lastTick = past.tick;
        agentTicks += (tick - lastTick) * this.#sizeOf(past);
        if (agentTicks > MAX_OVERRUN * MAX_AGENT_TICKS)
          throw new FlockworkError("limit", "The past is too long to run again.");
        // Only a replay can make the recorded edits. Between them, it is much cheaper to step.
        if (editTicks.some((editTick) => editTick > lastTick && editTick <= tick)) {
          const from = past.keyframe();
          past.free();
          past = await replay(text, { toTick: tick, from, signal });
        }
        await slicer.yieldIfDue();
        while (past.tick < tick) {
          past.step();
          await slicer.yieldIfDue();
        }
        visit(past);
      }
      this.#keyframe = past.keyframe();
    } finally {
      past.free();
    }
  }
}
