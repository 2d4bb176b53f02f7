// The frame loop. It steps the world and draws it, and asks for no frame when there is no need.
import { Camera } from "../render/camera.js";
import { frameWorld } from "../render/framing.js";

import { FixedTimestep } from "./fixed-timestep.js";
import { loadFigureCode } from "./on-demand.js";
import { windowOf } from "./owner-window.js";
import { RateMeter } from "./rate-meter.js";

/** @import { World } from "../api/world.js" */
/** @import { OverlayRequests, Renderer } from "../render/renderer.js" */
/** @import { LayoutObserver } from "./layout-observer.js" */
/** @import { Figure } from "./types.js" */

/**
 * The `detail` of a `draw` event.
 * @typedef {object} DrawDetail
 * @property {CanvasRenderingContext2D} context In world units, y up. In three dimensions it is in CSS pixels.
 * @property {number} scale The CSS pixels in a world unit: `1 / scale` is a one-pixel line.
 * @property {number} lag Agents are drawn where they were this many seconds ago.
 * @property {number} ticks How many ticks this frame ran.
 * @property {number} stepMs The milliseconds that those ticks took.
 * @property {number} drawMs The milliseconds that drawing took.
 */

/** Browsers limit the size of a canvas, so a larger one is drawn at a lower resolution. */
const MAX_CANVAS_SIDE = 8192;
/**
 * A figure that is off screen is drawn once it has stood still for this long. So it has a picture in a
 * screenshot of the whole page, and costs nothing while a script or another figure runs its world.
 */
const STILL_DELAY_MS = 100;

export class FrameLoop {
  camera = new Camera(() => this.request());
  rateMeter = new RateMeter();
  /**
   * This is absent while the element is out of the page.
   * @type {LayoutObserver | undefined}
   */
  layout;
  /** The simulated seconds in a real one. */
  timeScale = 1;
  isDark = false;
  /**
   * What the playground has asked to see, over and above what the scene says.
   * @type {OverlayRequests}
   */
  overlays = {};
  /**
   * The plots of this figure that are on screen. It runs for them, even if its picture is not.
   * @type {Set<Element>}
   */
  onlookers = new Set();

  #figure;
  #canvas;
  #guard;
  #timestep = new FixedTimestep();
  /** @type {World | null} */
  #world = null;
  /**
   * That of the world. It comes a little later, since its code is fetched on demand.
   * @type {Renderer | undefined}
   */
  #renderer;
  /**
   * Takes back the animation frame that has been asked for. It is absent if none has.
   * @type {(() => void) | undefined}
   */
  #cancelFrame;
  /**
   * Takes back the drawing that is planned for a figure which nobody can see.
   * @type {(() => void) | undefined}
   */
  #cancelStill;
  /**
   * A scale that the page set before the canvas had a size.
   * @type {number | undefined}
   */
  #earlyScale;
  /** The time of the last frame, in milliseconds. */
  #lastFrameTime = 0;
  /** A frame steps the world and may move the camera. Neither should ask for another frame. */
  #isInFrame = false;

  /**
   * @param {Figure} figure
   * @param {HTMLCanvasElement} canvas
   * @param {<T>(work: () => T) => T | undefined} guard Runs work on the world, and shows its failure.
   */
  constructor(figure, canvas, guard) {
    this.#figure = figure;
    this.#canvas = canvas;
    this.#guard = guard;
    // Its code is then fetched beside the wasm. If that fails, `show` tries again and reports it.
    loadFigureCode().catch(() => {});
  }

  /**
   * Starts to draw another world, or clears the canvas.
   * @param {World | null} world
   */
  show(world) {
    this.#renderer?.free();
    this.#renderer = undefined;
    this.#world = world;
    if (world) this.#startRenderer(world);
    else this.#canvas.getContext("2d")?.reset?.();
    this.#timestep = new FixedTimestep();
    this.request();
  }

  /** @param {World} world */
  async #startRenderer(world) {
    const [outcome] = await Promise.allSettled([loadFigureCode()]);
    if (world !== this.#world || this.#renderer) return;
    this.#guard(() => {
      if (outcome.status === "rejected") throw outcome.reason;
      this.#renderer = new outcome.value.Renderer(this.#canvas, world);
    });
    this.request();
  }

  /** Fits the camera to the region that the world opens on, even if the element is not yet in a page to draw it. */
  fitCamera() {
    const { world } = this.#figure;
    if (world) frameWorld(this.camera, world);
  }

  /**
   * Copies a position, angles and a zoom into the camera.
   * @param {Partial<Camera>} view
   */
  moveCamera(view) {
    for (const key of /** @type {const} */ (["x", "y", "z", "zoom", "scale", "yaw", "pitch"])) {
      this.camera[key] = view[key] ?? this.camera[key];
    }
    // A scale is in pixels, so it has to be set again once the size of the canvas is known.
    this.#earlyScale = this.layout?.width ? undefined : view.scale;
  }

  /**
   * The id of the agent that is shown at a pixel of a world of three dimensions, or `null`.
   * @param {number[]} pixel
   * @param {number} tolerance How many pixels beside an agent still count.
   */
  pick(pixel, tolerance) {
    return this.#renderer?.pick(this.camera, pixel, tolerance) ?? null;
  }

  /** Sees to it that the present state gets drawn, and stops the loop if nobody can see it. */
  request() {
    const { layout, camera } = this;
    if (layout?.hasSize) {
      camera.width = layout.width;
      camera.height = layout.height;
      const scale = this.#earlyScale;
      this.#earlyScale = undefined;
      if (scale) camera.scale = scale;
    }
    if (this.#isInFrame) return;
    this.#cancelStill?.();
    this.#cancelStill = undefined;
    const view = windowOf(this.#figure);
    if (this.#isWatched) {
      if (this.#cancelFrame) return;
      const id = view.requestAnimationFrame((frameTime) => this.#onFrame(frameTime));
      this.#cancelFrame = () => view.cancelAnimationFrame(id);
      return;
    }

    this.#cancelFrame?.();
    this.#cancelFrame = undefined;
    this.#timestep.suspend();
    if (!this.#canDraw) return;
    const id = view.setTimeout(() => this.drawStill(), STILL_DELAY_MS);
    this.#cancelStill = () => view.clearTimeout(id);
  }

  get #canDraw() {
    return Boolean(this.#renderer && this.layout?.hasSize);
  }

  get #isWatched() {
    const { layout } = this;
    return this.#canDraw && !layout?.isTabHidden && (layout?.isOnScreen || this.onlookers.size > 0);
  }

  /** Draws the present state at once, if it is not drawn yet, and runs no tick. */
  drawStill() {
    const { world } = this.#figure;
    if (!world || !this.#canDraw || !(this.#cancelStill || this.#cancelFrame)) return;
    this.#runFrame(world, windowOf(this.#figure).performance.now(), true);
    // A listener that asks for a frame after each one must not keep an unseen figure busy.
    this.#cancelStill?.();
    this.#cancelStill = undefined;
  }

  /** @param {number} frameTime In milliseconds. */
  #onFrame(frameTime) {
    const { world, paused } = this.#figure;
    this.#cancelFrame = undefined;
    if (world) this.#runFrame(world, frameTime, paused);
  }

  /**
   * @param {World} world
   * @param {number} frameTime
   * @param {boolean} paused Whether the frame runs no tick.
   */
  #runFrame(world, frameTime, paused) {
    this.#isInFrame = true;
    const detail = this.#guard(() => this.#stepAndDraw(world, frameTime, paused));
    this.#isInFrame = false;
    // A paused figure needs no further frame, unless this one drew nothing.
    if (!paused || !detail) this.request();
    if (!detail) return;

    if (paused) this.rateMeter.clear(frameTime);
    else this.rateMeter.countFrame(frameTime, detail.ticks);

    // Listeners draw on the context too, and what they set on it must not reach the next frame.
    detail.context.save();
    this.#figure.dispatchEvent(new CustomEvent("draw", { detail }));
    detail.context.restore();
  }

  /**
   * @param {World} world
   * @param {number} frameTime
   * @param {boolean} isPaused
   * @returns {DrawDetail | undefined} Nothing, if a subscriber has replaced or freed the world meanwhile.
   */
  #stepAndDraw(world, frameTime, isPaused) {
    const stepStart = performance.now();
    const firstTick = world.tick;
    let lag = 0;
    if (isPaused) this.#timestep.suspend();
    else lag = this.#runDueTicks(world, frameTime);
    const stepMs = performance.now() - stepStart;
    if (this.#figure.world !== world) return undefined;

    const drawStart = performance.now();
    // Each window has a clock of its own, so time may seem to run back after a move to another.
    const seconds = Math.max(0, frameTime - this.#lastFrameTime) / 1000;
    this.#lastFrameTime = frameTime;
    const context = this.#draw(lag, seconds);
    const drawMs = performance.now() - drawStart;
    return { context, scale: this.camera.scale, lag, drawMs, ticks: world.tick - firstTick, stepMs };
  }

  /**
   * @param {World} world
   * @param {number} frameTime
   * @returns {number} How many seconds the picture should lag the world.
   */
  #runDueTicks(world, frameTime) {
    const figure = this.#figure;
    // A subscriber may pause the figure, or free the world, between two ticks of a frame.
    const step = () => {
      if (figure.world === world && !figure.paused) world.step();
    };
    return this.#timestep.advance(frameTime, { dt: world.dt, step }, this.timeScale);
  }

  /**
   * Draws the world, and returns the context, set to world units.
   * @param {number} lag
   * @param {number} seconds The real time since the last frame.
   */
  #draw(lag, seconds) {
    this.#resizeCanvas();
    const style = getComputedStyle(this.#canvas);
    const theme = {
      isDark: this.isDark,
      text: style.color,
      obstacle: style.getPropertyValue("--obstacle"),
      accent: style.getPropertyValue("--accent"),
    };
    const renderer = /** @type {Renderer} */ (this.#renderer);
    const selectedId = this.#figure.selected;
    const viewport = renderer.draw(this.camera, { theme, lag, seconds, selectedId, overlays: this.overlays });
    return renderer.contextOver(viewport);
  }

  /** Gives the canvas one pixel for each device pixel that it covers. */
  #resizeCanvas() {
    const canvas = this.#canvas;
    const { camera } = this;
    const idealRatio = windowOf(canvas).devicePixelRatio * (canvas.currentCSSZoom ?? 1);
    const pixelRatio = Math.min(idealRatio, MAX_CANVAS_SIDE / Math.max(camera.width, camera.height));
    const width = Math.max(1, Math.round(camera.width * pixelRatio));
    const height = Math.max(1, Math.round(camera.height * pixelRatio));
    // Setting a size resets the canvas, even if the size is the same.
    if (canvas.width === width && canvas.height === height) return;
    canvas.width = width;
    canvas.height = height;
  }
}
