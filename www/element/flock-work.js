// The `<flock-work>` element: its public members, and the wiring between the parts that do its work.
import { asError } from "../api/error.js";
import { FlockworkError } from "../api/index.js";
import { FrameLoop } from "./frames.js";
import { isOn, orNull, textOf, withoutProxy } from "./framework-values.js";
import { Interaction } from "./interaction.js";
import { listenToKeys } from "./keys.js";
import { LayoutObserver } from "./layout-observer.js";
import { figureCode, loadFigureCode } from "./on-demand.js";
import { windowOf } from "./owner-window.js";
import { PageFunctions } from "./page-functions.js";
import { listenToPointer, pixelOf } from "./pointer.js";
import { createWorldFor, watchInlineScene } from "./scene-source.js";
import { countAgents, summarizeScene } from "./scene-summary.js";
import { advanceToStage, applyFirstStage, reachedStageIndex } from "./stages.js";
import { adoptStyles, createCanvas, renderFigure } from "./template.js";
import { WorldHolder } from "./world-holder.js";

/** @import { OwnFunctions } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Camera } from "../render/camera.js" */
/** @import { SampleLog } from "./plots/sample-log.js" */
/** @import { ScenePlots } from "./plots/scene-plots.js" */
/** @import { SceneSummary } from "./scene-summary.js" */
/** @import { Note } from "./template.js" */
/** @import { Restart, TryEdit } from "./types.js" */
/** @import { Swap } from "./world-holder.js" */

/** The properties that are not attributes. `camera` and `selected` are about the world, so they follow it. */
const PLAIN_PROPERTIES = ["_hold", "_restart", "functions", "world", "camera", "selected"];
/** These edits are part of watching a run, and leave the reply in the caption true. */
const PASSING_EDITS = ["drive", "hit", "moveObstacle", "setAgent", "setPlayer"];
/** Counts that change more often than this cannot be read. */
const RECOUNT_MS = 150;

/** `<flock-work>`: a live figure. */
export class FlockWork extends HTMLElement {
  static observedAttributes = ["scene", "src", "seed", "paused", "controls", "theme"];

  #canvas = createCanvas();
  #functions = new PageFunctions();
  /** @type {FrameLoop} */
  #loop = new FrameLoop(this, this.#canvas, (work) => this.#holder.guard(work));
  /** @type {WorldHolder} */
  #holder = new WorldHolder(this, {
    createWorld: async (options) => {
      const world = await createWorldFor(this, {
        ...options,
        functions: this.#functions.standIns,
        prefersName: this.#prefersName,
      });
      // The legend and the controls are then there when `ready` resolves. The frame loop reports a failure.
      if (!figureCode) await loadFigureCode().catch(() => {});
      return world;
    },
    onSwap: (swap) => this.#onWorldSwap(swap),
    onStart: () => this.#applyFirstStage(),
    onChange: (world) => this.#onWorldChange(world),
    onError: () => this.#render(),
    onRefusal: (text) => this.#showNote({ text, isRefusal: true }),
  });
  /** @type {Interaction} */
  #interaction = new Interaction(this, this.#canvas, {
    looks: () => this.#summary?.looks,
    hasHighlight: () => Boolean(this.#summary?.hasHighlight),
    pick: (pixel, tolerance) => this.#loop.pick(pixel, tolerance),
    requestFrame: () => this.#loop.request(),
    tryEdit: (edit) => this.#tryEdit(edit),
  });

  /** @type {SceneSummary | undefined} */
  #summary;
  /** @type {ScenePlots | undefined} */
  #plots;
  /**
   * The samples of the last world, for one that resumes its run.
   * @type {SampleLog | undefined}
   */
  #sampleLog;
  #run = {};
  /** @type {Note | undefined} */
  #note;
  /**
   * The world's last edit when it last told of a change.
   * @type {unknown}
   */
  #heardEdit;
  /** When the agents were last counted, by `performance.now()`. */
  #countTime = 0;
  /**
   * The view and the selection that the page has set for a world that is still to come.
   * @type {{ view?: Partial<Camera>, selected?: number | null }}
   */
  #early = {};
  /** Whether a script has set `scene` after `src`. In a tag that has both, `src` wins. */
  #prefersName = false;
  #hasBeenConnected = false;
  #isUpdateScheduled = false;

  constructor() {
    super();
    this.attachShadow({ mode: "open" });
    adoptStyles(this);
    this.addEventListener("draw", () => this.#holder.guard(() => this.#recount()));
  }

  /**
   * The world on show. One that is given here is never freed by the element.
   * @returns {World | null}
   */
  get world() {
    return this.#holder.world;
  }

  /** @param {World | null | undefined} value */
  set world(value) {
    const world = withoutProxy(orNull(value));
    if (world === this.#holder.world && (world || !this.#holder.isGivenRun)) return;
    // Only `null` asks for the tag's scene afresh. A prop that was never given has nothing to take back.
    if (!world && value !== null && !this.#holder.isGivenRun) return;
    // `instanceof` would refuse a world from another copy of the library.
    const isUsable = typeof world?.subscribe === "function" && !world.freed;
    if (world !== null && !isUsable) {
      throw new FlockworkError("invalid-value", "world must be a world that has not been freed, or null.");
    }
    this.#holder.assign(world);
  }

  /**
   * The page's own brains and actions, which the tag's scene may name. Setting them again keeps the run.
   * @returns {OwnFunctions | null}
   */
  get functions() {
    return this.#functions.given;
  }

  /** @param {OwnFunctions | null | undefined} functions */
  set functions(functions) {
    if (!this.#functions.update(orNull(functions))) return;
    this.#holder.retry();
    this.#addMissingFunctions();
  }

  /** Resolves with the world once the present scene has loaded, or rejects with its error, or that of a world that has failed. */
  get ready() {
    return this.#holder.ready;
  }

  /**
   * The id of the selected agent, or `null`.
   * @returns {number | null}
   */
  get selected() {
    return this.#interaction.selectedId;
  }

  /** @param {number | null | undefined} value */
  set selected(value) {
    // Ids start at 1, so 0 means none, as anything that is not a number does.
    const id = Number(value) || null;
    if (this.#holder.isAwaitingWorld) this.#early.selected = id;
    this.#select(id);
  }

  /**
   * Which part of the world is in view. Setting it copies the given position, angles and zoom into the same camera.
   * @returns {Camera}
   */
  get camera() {
    return this.#loop.camera;
  }

  /** @param {Partial<Camera> | null | undefined} value */
  set camera(value) {
    const { x, y, z, yaw, pitch, zoom, scale } = withoutProxy(orNull(value)) ?? {};
    const view = { x, y, z, yaw, pitch, zoom, scale };
    if (this.#holder.isAwaitingWorld) this.#early.view = view;
    this.#loop.moveCamera(view);
  }

  /** The name of a built-in scene. */
  get scene() {
    return this.getAttribute("scene");
  }

  set scene(name) {
    this.#reflect("scene", name);
  }

  /** The address of a scene file. */
  get src() {
    return this.getAttribute("src");
  }

  set src(url) {
    this.#reflect("src", url);
  }

  /** @returns {string | null} */
  get seed() {
    return this.getAttribute("seed");
  }

  /** @param {string | number | null} seed */
  set seed(seed) {
    this.#reflect("seed", seed);
  }

  /** `light`, `dark`, or anything else to follow the page. */
  get theme() {
    return this.getAttribute("theme");
  }

  set theme(theme) {
    this.#reflect("theme", theme);
  }

  get paused() {
    return isOn(this.getAttribute("paused"));
  }

  set paused(isPaused) {
    this.#reflect("paused", isOn(isPaused) ? "" : null);
  }

  /** Whether the controls are shown under the picture. */
  get controls() {
    return isOn(this.getAttribute("controls"));
  }

  set controls(hasControls) {
    this.#reflect("controls", isOn(hasControls) ? "" : null);
  }

  play() {
    this.paused = false;
  }

  pause() {
    this.paused = true;
  }

  /** Pauses, and runs one tick. */
  step() {
    this.pause();
    this.#holder.world?.step();
  }

  /** Starts the run again with the same seed. It returns `ready`. */
  reset() {
    this.#holder.restart();
    return this.ready;
  }

  /**
   * The world point under a position in the viewport, such as a pointer event's. In three dimensions it is
   * on the plane z = 0, and above the horizon it is a far point of that plane.
   * @param {number} clientX
   * @param {number} clientY
   */
  toWorld(clientX, clientY) {
    return this.camera.toWorld(...pixelOf({ clientX, clientY }, this.#canvas, this.camera));
  }

  /** Draws a frame soon, and so fires `draw`, also while it is paused. */
  redraw() {
    this.#loop.request();
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#canvas.focus(options);
  }

  /**
   * The page's own way to start the run again, for a reset and for going back a stage. The world that it
   * resolves with is shown as a given one. It is not promised.
   */
  get _restart() {
    return this.#holder.pageRestart;
  }

  /** @param {Restart | undefined} restart */
  set _restart(restart) {
    this.#holder.pageRestart = restart;
  }

  /** While this is set, the element loads no scene of its own. It is not promised. */
  get _hold() {
    return this.#holder.isHeld;
  }

  set _hold(isHeld) {
    this.#holder.isHeld = Boolean(isHeld);
  }

  /** What is drawn over and above what the scene asks for. Call `redraw` after a change. It is not promised. */
  get _overlays() {
    return this.#loop.overlays;
  }

  /** Whether the figure is in its dark theme. It fires `_update` when that or its scene may have changed. Neither is promised. */
  get _isDark() {
    return this.#loop.isDark;
  }

  /** This is another object for each run, and the same after a move in the page. It is not promised. */
  get _run() {
    return this.#run;
  }

  /**
   * Keeps the figure running for a plot of it that is on screen. It is not promised.
   * @param {Element} element
   * @param {boolean} isLooking
   */
  _setOnlooker(element, isLooking) {
    if (isLooking) this.#loop.onlookers.add(element);
    else this.#loop.onlookers.delete(element);
    this.#loop.request();
  }

  /** Treats the given world as a new run: it gets its first stage, a fitted camera and no selection. It is not promised. */
  _start() {
    this.#tryQuietly(applyFirstStage);
    this.#loop.fitCamera();
    this.#select(null);
  }

  connectedCallback() {
    this.#upgradeProperties();
    this.#render();

    this.#loop.layout?.disconnect();
    this.#loop.layout = new LayoutObserver(this, this.#canvas, () => this.#scheduleUpdate());
    const { signal } = this.#loop.layout;
    listenToPointer(this, this.#canvas, this.#interaction, signal);
    listenToKeys(this, this.#canvas, this.#interaction, signal);
    watchInlineScene(this, () => this.#onInlineSceneChange(), signal);
    windowOf(this).addEventListener("beforeprint", () => this.#loop.drawStill(), { signal });
    // A world that the page has given may be on show before this code has come. The frame loop reports a failure.
    if (!figureCode)
      loadFigureCode().then(
        () => this.#scheduleUpdate(),
        () => {},
      );

    if (!this.#hasBeenConnected && matchMedia("(prefers-reduced-motion: reduce)").matches) this.pause();
    this.#hasBeenConnected = true;
    this.#holder.attach();
  }

  adoptedCallback() {
    adoptStyles(this);
  }

  disconnectedCallback() {
    this.#loop.layout?.disconnect();
    this.#loop.layout = undefined;
    // Its plots watch the window that it was in.
    this.#plots?.update([]);
    // With no layout, this cancels the frame that was asked for.
    this.#loop.request();
    // A move within the page is a removal and an insertion in one task, and must keep the world.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#loop.show(null);
      this.#holder.detach();
    });
  }

  /**
   * @param {string} name
   * @param {string | null} oldValue
   * @param {string | null} newValue
   */
  attributeChangedCallback(name, oldValue, newValue) {
    if (oldValue === newValue) return;
    this.#scheduleUpdate();
    // Vue takes an attribute away in two steps, by way of "".
    if (textOf(oldValue) === textOf(newValue)) return;
    if (name === "scene") this.#prefersName = this.#hasBeenConnected;
    if (name === "src") this.#prefersName = false;
    if (name === "scene" || name === "src" || name === "seed") {
      this.#holder.forgetRun();
      // Until there is a layout, `connectedCallback` is still to come, and will do the loading.
      if (this.#loop.layout) this.#holder.reload();
    }
  }

  /**
   * Sets an attribute from its property, or removes it for `null`, `undefined` and `false`.
   * @param {string} name
   * @param {unknown} value
   */
  #reflect(name, value) {
    if (value == null || value === false) this.removeAttribute(name);
    else this.setAttribute(name, String(value));
  }

  /** A property that the page set before this class was defined hides its setter, so it is set again. */
  #upgradeProperties() {
    for (const key of [...FlockWork.observedAttributes, ...PLAIN_PROPERTIES]) {
      if (!Object.hasOwn(this, key)) continue;
      const value = Reflect.get(this, key);
      Reflect.deleteProperty(this, key);
      try {
        Reflect.set(this, key, value);
      } catch (thrown) {
        // The code that set the bad value has long returned, and the element must still start.
        reportError(thrown);
      }
    }
  }

  #onInlineSceneChange() {
    if (!textOf(this.scene) && !textOf(this.src)) this.#holder.reload();
  }

  /** @param {Swap} swap */
  #onWorldSwap({ isSameWorld, isNewRun, isResumed }) {
    const { world } = this.#holder;
    const oldFramingKey = this.#summary?.framingKey;
    this.#loop.show(this.isConnected ? world : null);
    if (!isSameWorld) this.#note = undefined;
    if (!world) {
      this.#summary = undefined;
      this.#scheduleUpdate();
      return;
    }

    if (!isSameWorld && !isResumed) this.#run = {};
    this.#sampleLog = figureCode?.samplerOf(world, isResumed ? this.#sampleLog : undefined).log;
    this.#summary = summarizeScene(world);
    // Another point of the same run keeps the reader's view and selection.
    if (isNewRun || this.#summary.framingKey !== oldFramingKey) this.#loop.fitCamera();
    const early = isSameWorld ? {} : this.#takeEarly();
    if (early.view) this.#loop.moveCamera(early.view);
    if (isNewRun) this.#select(early.selected ?? null);
    this.#heardEdit = world._lastEdit;
    this.#interaction.deselectIfGone();
    this.#addMissingFunctions();
    this.#render();
  }

  #applyFirstStage() {
    const oldEdit = this.world?._lastEdit;
    this.#tryQuietly(applyFirstStage);
    // The first stage may bring other rules, and to the reader the run starts with those.
    if (this.world?._lastEdit !== oldEdit) this.#run = {};
  }

  #takeEarly() {
    const early = this.#early;
    this.#early = {};
    return early;
  }

  /** @param {number | null} id */
  #select(id) {
    if (id !== this.#interaction.selectedId) this.#interaction.select(id);
  }

  /** A world that the page has given has the functions that the page made it with, and is left alone. */
  #addMissingFunctions() {
    if (!this.#holder.isGivenRun) this.#tryQuietly((world) => this.#functions.addMissingTo(world));
  }

  /** @param {number} targetIndex */
  async #goToStage(targetIndex) {
    const { world } = this.#holder;
    // Stages build on each other, so the way back is from the start.
    const isBack = world && targetIndex < reachedStageIndex(world);
    if (isBack && !(await this.#holder.restart({ withoutStages: true }))) return;
    this.#tryEdit((shown) => advanceToStage(shown, targetIndex));
  }

  /** @param {Note | undefined} note */
  #showNote(note) {
    this.#note = note;
    this.#scheduleUpdate();
  }

  /**
   * Most ticks need only a new frame, while a new revision may change the legend and the controls too.
   * @param {World} world
   */
  #onWorldChange(world) {
    const isEdited = world._lastEdit !== this.#heardEdit;
    this.#heardEdit = world._lastEdit;
    if (isEdited && !PASSING_EDITS.includes(world._lastEdit?.op)) this.#note = undefined;
    if (world.revision === this.#summary?.revision) this.#loop.request();
    else this.#scheduleUpdate();
  }

  /** Follows the births, deaths and changes of prefab that ticks have brought. */
  #recount() {
    const { world } = this.#holder;
    const summary = this.#summary;
    // While the figure is paused, no later frame will come to make up for one that is skipped.
    const isDue = this.paused || performance.now() - this.#countTime > RECOUNT_MS;
    if (!isDue || !summary || world?.revision !== summary.revision) return;
    this.#countTime = performance.now();
    const { agentCount, legend } = countAgents(world, summary);
    if (agentCount !== summary.agentCount || legend.some(({ count }, index) => count !== summary.legend[index].count)) {
      this.#summary = { ...summary, agentCount, legend };
      this.#render();
    }
    this.#interaction.deselectIfGone();
  }

  /** @type {TryEdit} */
  #tryEdit = (edit) => {
    this.#showNote(undefined);
    this.#tryQuietly(edit);
  };

  /**
   * Like `#tryEdit`, for an edit that the reader has not asked for. If it has nothing to say, the caption stays.
   * @type {TryEdit}
   */
  #tryQuietly = (edit) => {
    const { world } = this.#holder;
    try {
      const reply = world && edit(world);
      if (reply) this.#showNote({ text: reply, isRefusal: false });
    } catch (thrown) {
      // A world that has failed is gone, and its error is on show already.
      if (!world?.freed) this.#showNote({ text: asError(thrown).message, isRefusal: true });
    }
  };

  /** Asks for a frame and an update. Many edits in one task then cost one reading of the scene. */
  #scheduleUpdate() {
    this.#loop.request();
    if (this.#isUpdateScheduled) return;
    this.#isUpdateScheduled = true;
    queueMicrotask(() => {
      this.#isUpdateScheduled = false;
      this.#holder.guard(() => this.#update());
    });
  }

  #update() {
    const { world } = this.#holder;
    const oldSummary = this.#summary;
    if (world && !world.freed && world.revision !== oldSummary?.revision) {
      this.#summary = summarizeScene(world);
      if (this.#summary.framingKey !== oldSummary?.framingKey) this.#loop.fitCamera();
      this.#interaction.deselectIfGone();
    }
    // This is checked again because a listener to `select` may have freed the world.
    if (!world?.freed) this.#render();
  }

  #render() {
    const loop = this.#loop;
    const isThemeFixed = this.theme === "dark" || this.theme === "light";
    loop.isDark = isThemeFixed ? this.theme === "dark" : Boolean(loop.layout?.isPageDark);
    loop.timeScale = this.#summary?.timeScale ?? 1;
    // Only the legend's button could take the rings away again, so they go when it does.
    const { overlays } = loop;
    if (!this.#summary?.legend.some(({ group }) => group === overlays.markedGroup)) overlays.markedGroup = undefined;
    this.#plots ??= figureCode && new figureCode.ScenePlots(this);
    renderFigure(this, {
      canvas: this.#canvas,
      rates: loop.rateMeter.element,
      summary: this.#summary,
      plots: this.#plots?.update(this.isConnected ? (this.#summary?.plots ?? []) : []),
      note: this.#note,
      error: this.#holder.error,
      isDark: loop.isDark,
      markedGroup: overlays.markedGroup,
      markGroup: (group) => {
        overlays.markedGroup = group;
        this.#scheduleUpdate();
      },
      tryEdit: this.#tryEdit,
      goToStage: (index) => this.#goToStage(index),
    });
    this.dispatchEvent(new Event("_update"));
  }
}
