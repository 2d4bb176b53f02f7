// The one owner of what the user is working on: the source, the run on show, and the way back through
// both. Reset, Undo, Rewind and every opening go through here, and the panels only read and ask.
import { startWithParams } from "../../api/starting-params.js";
import { samplerOf } from "../../element/plots/sampler.js";
import { paramsToKeep } from "../../element/stages.js";
import { messageOf } from "../status-line.js";
import { Gesture } from "./gesture.js";
import { describeEdit, History } from "./history.js";
import { Run } from "./run.js";
import { isCodeEdit, newOrigin, sourceOf, startWorld } from "./source.js";

/** @import { Progress, World } from "../../api/index.js" */
/** @import { FlockWork } from "../../element/index.js" */
/** @import { StatusLine } from "../status-line.js" */
/** @import { Direction, Moment } from "./history.js" */
/** @import { Edit, Origin, Source } from "./source.js" */

/** @typedef {(progress: Required<Progress>) => Promise<World>} MakeWorld */

/**
 * It fires `change` after anything that the user does to the work, and `leave` just before the work
 * of one origin makes way for that of another.
 */
export class Workspace extends EventTarget {
  /**
   * It is absent until the first world has loaded.
   * @type {Source | undefined}
   */
  source;
  run = new Run();
  history = new History();
  /** It grows with each edit. A world's `revision` will not do for that, since a tick may raise it too. */
  editCount = 0;

  #figure;
  #status;
  /** @type {World | undefined} */
  #world;
  /** Whether the workspace made that world. The element and a script each free their own. */
  #ownsWorld = false;
  #gesture = new Gesture(() => this.world?._sealEdits());
  /**
   * This cancels the making of the next world.
   * @type {AbortController | undefined}
   */
  #pendingLoad;
  /** Undo and Redo wait for each other here, so that quick presses all count. */
  #travel = Promise.resolve();
  /**
   * The origin of the built-in scene that the element is loading.
   * @type {Origin | undefined}
   */
  #awaitedOrigin;
  /**
   * Where the run was before a rewind. Until the world moves on, the user can scrub forward to there.
   * @type {Moment | undefined}
   */
  #beforeRewind;

  /**
   * @param {FlockWork} figure
   * @param {StatusLine} status
   */
  constructor(figure, status) {
    super();
    this.#figure = figure;
    this.#status = status;
    figure._hold = true;
    figure._restart = (options) => this.#restart(options);
    figure.addEventListener("load", () => this.#adoptElementsWorld());
  }

  /** The world on show, if there is one. */
  get world() {
    return this.#world?.freed ? undefined : this.#world;
  }

  /** Whether a world is being made. */
  get isLoading() {
    return this.#pendingLoad?.signal.aborted === false;
  }

  /** The last tick that Rewind can reach. */
  get lastTick() {
    return this.#beforeRewind?.point.tick ?? this.world?.tick ?? 0;
  }

  get #ownedWorld() {
    return this.#ownsWorld ? this.#world : undefined;
  }

  /** Stops the making of a world. The one on show stays. */
  cancel() {
    this.#pendingLoad?.abort();
    this.#status.clear();
  }

  /**
   * Has the element load a built-in scene.
   * @param {Origin} origin Its name is the scene's.
   * @param {string | null} seed
   */
  openScene(origin, seed) {
    this.cancel();
    this.dispatchEvent(new Event("leave"));
    this.#leaveUndoably("opening the scene");
    this.#awaitedOrigin = origin;
    const oldWorld = this.#ownedWorld;
    Object.assign(this.#figure, { _hold: false, src: null, scene: origin.name, seed });
    // The attributes may not have changed, and the element would then keep the world that it has.
    this.#figure.world = null;
    oldWorld?.free();
  }

  /**
   * Makes a world, and starts a run with it. The one on show stays until then, and if the making fails.
   * @param {MakeWorld} makeWorld
   * @param {object} options
   * @param {string} options.label The words that follow "Undo".
   * @param {(world: World) => Source} options.findSource
   * @param {boolean} [options.isFromScene] Whether it still needs the first stage of its scene.
   * @returns {Promise<World | undefined>} Nothing, if it was cancelled.
   */
  async open(makeWorld, { label, findSource, isFromScene = false }) {
    const world = await this.#make(makeWorld);
    if (!world) return undefined;
    const source = findSource(world);
    this.#leaveUndoably(label);
    this.#figure.selected = null;
    this.#show(world, source, new Run());
    if (isFromScene) this.#figure._start();
    this.#gesture.end();
    return world;
  }

  /**
   * Makes one step for Undo of all the edits of some work.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  asOneStep(work) {
    return this.#gesture.during(work);
  }

  /**
   * Has Reset make an edit again. Those that load files and code are kept without being asked.
   * @param {Edit} edit
   */
  keep(edit) {
    const source = /** @type {Source} */ (this.source);
    this.source = { ...source, kept: [...source.kept, edit] };
  }

  /**
   * Undoes or redoes one step.
   * @param {Direction} direction
   */
  travel(direction) {
    this.#travel = this.#travel.then(() => this.#reportingFailure(() => this.#takeStep(direction)));
    return this.#travel;
  }

  /**
   * Pauses, and goes to a tick of the run.
   * @param {number} tick
   */
  rewind(tick) {
    this.#figure.pause();
    return this.#reportingFailure(async () => {
      const start = this.#beforeRewind ?? this.#writeDown();
      if (!start) return;
      const moment = { ...start, point: start.run.pointAt(Math.min(tick, start.point.tick)) };
      const { editCount } = this;
      const world = await this.#makeWorldAt(moment);
      // An edit that was made meanwhile is in neither world's past, and must not be lost.
      if (!world || this.editCount !== editCount) {
        world?.free();
        return;
      }
      if (this.#beforeRewind !== start) this.history.add({ label: "the rewind", moment: start });
      this.#showMoment(world, moment);
      this.#beforeRewind = start;
      this.#announce();
    });
  }

  /** @param {() => Promise<void>} work */
  async #reportingFailure(work) {
    try {
      await work();
    } catch (error) {
      this.#status.show({ problem: messageOf(error) });
    }
  }

  /** @param {Direction} direction */
  async #takeStep(direction) {
    const step = this.history.next(direction);
    if (!step) return;
    if (step.moment.run === this.run) this.#writeDown();
    const world = await this.#makeWorldAt(step.moment);
    // An edit that was made meanwhile is a later step, and must not be lost.
    if (!world || this.history.next(direction) !== step) {
      world?.free();
      return;
    }
    this.history.take(direction, this.#leave());
    this.#showMoment(world, step.moment);
  }

  /**
   * What the element does for Reset, and to go back a stage.
   * @param {{ signal: AbortSignal, withoutStages?: boolean }} options
   * @returns {Promise<World>}
   */
  async #restart({ signal, withoutStages }) {
    const { source } = this;
    if (!source) throw new Error("There is nothing to start again. Choose a scene under Scenes.");
    const functions = this.world?._functions ?? this.run.functions;
    const skippedStages = withoutStages ? this.world?.get("/stages") : [];
    const params = this.world ? paramsToKeep(this.world) : {};
    /** @type {MakeWorld} */
    const makeWorld = async (progress) => {
      const started = await startWorld(source, skippedStages, { ...functions, ...progress });
      return startWithParams(started, params, progress.signal);
    };
    const world = await this.#make(makeWorld, signal);
    if (!world) throw new Error("The reset was cancelled.");
    if (this.source !== source) {
      // A file or code has come meanwhile, and belongs in the new world too.
      world.free();
      return this.#restart({ signal, withoutStages });
    }
    this.#leaveUndoably(withoutStages ? "going back a stage" : "the reset");
    // The gesture stays open, so the stages that the element now goes through are part of this step.
    this.#show(world, source, new Run());
    return world;
  }

  /**
   * Makes a world with its progress in the status line. It cancels the making of any other.
   * @param {MakeWorld} makeWorld
   * @param {AbortSignal} [outerSignal]
   * @returns {Promise<World | undefined>} Nothing, if it was cancelled.
   */
  async #make(makeWorld, outerSignal) {
    this.#pendingLoad?.abort();
    const load = new AbortController();
    this.#pendingLoad = load;
    const signal = AbortSignal.any([load.signal, ...(outerSignal ? [outerSignal] : [])]);
    /** @param {number} progress */
    const onProgress = (progress) => {
      if (progress < 1 && !signal.aborted) this.#status.show({ text: "Replaying…", progress });
    };
    try {
      const world = await makeWorld({ signal, onProgress });
      if (!signal.aborted) return world;
      world.free();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (this.#pendingLoad === load) {
        this.#pendingLoad = undefined;
        if (this.#status.progress !== undefined || !signal.aborted) this.#status.clear();
      }
    }
    return undefined;
  }

  /** @param {Moment} moment */
  async #makeWorldAt({ run, point }) {
    this.history.markUsed(run);
    const world = await this.#make((progress) => run.worldAt(point, progress));
    // The log has had these lines already, when the run first came this way.
    world?.log();
    return world;
  }

  /** @returns {Moment | undefined} The present, unless there is no world. */
  #writeDown() {
    const { world, source, run } = this;
    return world && source && { source, run, point: run.writeDown(world) };
  }

  /** @returns {Moment | undefined} The present, unless it cannot be come back to. */
  #leave() {
    try {
      const moment = this.#writeDown();
      if (moment) this.history.markUsed(moment.run);
      return moment;
    } catch {
      // There is no memory left to write it down, which must not keep the user from leaving it.
      this.history.forget(this.run);
      return undefined;
    }
  }

  /** @param {string} label */
  #leaveUndoably(label) {
    const moment = this.#leave();
    if (moment) this.history.add({ label, moment });
    // The run is over, so the freeing of its world is no loss.
    this.run = new Run();
  }

  /**
   * @param {World} world
   * @param {Moment} moment
   */
  #showMoment(world, { source, run, point }) {
    if (source.origin !== this.source?.origin) this.#figure.selected = null;
    this.#show(world, source, run.branchAt(point));
    this.#gesture.end();
  }

  /**
   * @param {World} world
   * @param {Source} source
   * @param {Run} run
   */
  #show(world, source, run) {
    if (source.origin !== this.source?.origin) this.dispatchEvent(new Event("leave"));
    const oldWorld = this.#ownedWorld;
    this.#takeOn(world, source, run);
    this.#ownsWorld = true;
    this.#figure.world = world;
    this.#figure._hold = false;
    oldWorld?.free();
    this.#announce();
  }

  /** Takes on a built-in scene that the element has loaded, or a world that a script has given it. */
  #adoptElementsWorld() {
    const { world, scene } = this.#figure;
    if (!world || world === this.#world) return;
    if (!this.#awaitedOrigin) {
      this.dispatchEvent(new Event("leave"));
      this.#leaveUndoably("the script's change of world");
    }
    this.#ownedWorld?.free();
    this.#ownsWorld = false;
    const origin = this.#awaitedOrigin ?? newOrigin({ address: "#", name: scene ?? "", needsStoring: true });
    this.#takeOn(world, sourceOf(origin, world.recording()), new Run());
    // The element applies the scene's first stage right after this event, and that is no step of the user's.
    queueMicrotask(() => this.#gesture.end());
    this.#announce();
  }

  /**
   * @param {World} world
   * @param {Source} source
   * @param {Run} run
   */
  #takeOn(world, source, run) {
    this.#world = world;
    this.source = source;
    this.run = run;
    // The plots of a world that the element has loaded have begun a log of their own.
    run.sampleLog = samplerOf(world, run.sampleLog).log;
    this.#awaitedOrigin = undefined;
    this.#beforeRewind = undefined;
    this.#gesture.begin();

    let { _lastEdit: lastEdit, tick } = world;
    world.subscribe(() => {
      if (run !== this.run) return;
      if (world.freed) {
        this.history.forget(run);
      } else if (world._lastEdit !== lastEdit) {
        lastEdit = world._lastEdit;
        // The player follows the pointer, which is no act of the user's.
        if (lastEdit && lastEdit.op !== "setPlayer") this.#onEdit(world, lastEdit);
      } else if (world.tick !== tick) {
        tick = world.tick;
        this.#beforeRewind = undefined;
      }
    });
  }

  /**
   * Every edit comes by here, whether a panel, the element or a script has made it.
   * @param {World} world
   * @param {Edit} edit
   */
  #onEdit(world, edit) {
    const source = /** @type {Source} */ (this.source);
    this.editCount++;
    this.#beforeRewind = undefined;
    if (isCodeEdit(edit)) this.keep(edit);
    if (this.#gesture.isOpen) return;

    this.#gesture.begin();
    source.origin.needsStoring = true;
    const point = { tick: world.tick, edits: world._sealEdits() - 1 };
    this.history.add({ label: describeEdit(edit), moment: { source, run: this.run, point } });
    // What the status line said was about an earlier act.
    if (this.#status.progress === undefined) this.#status.clear();
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
