// Draws one world on one canvas, layer by layer. A frame creates no object for an agent.
import { drawAgents, drawGroupRings, mayBePainted } from "./agents.js";
import { CrowdRenderer } from "./crowd.js";
import { drawGround } from "./ground.js";
import { Highlight } from "./highlight/highlight.js";
import { drawHives } from "./hives.js";
import { drawObstacles, shapeOf } from "./obstacles.js";
import { PatchLayers } from "./patches.js";
import { SpaceRenderer } from "./space/space-renderer.js";
import { MAX_PAINTED_AGENTS, StampChooser } from "./stamping.js";
import { styleOf } from "./style.js";
import { trackAgents } from "./tracking.js";
import { Trails } from "./trails.js";
import { setWorldTransform, viewportOf } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { AgentFrame } from "./agents.js" */
/** @import { Theme } from "./colors.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Bounds } from "./ground.js" */
/** @import { ObstacleShape } from "./obstacles.js" */
/** @import { Style } from "./style.js" */
/** @import { Viewport } from "./viewport.js" */

/**
 * What a page may ask to see, whatever the scene says.
 * @typedef {object} OverlayRequests
 * @property {boolean} [hasTrails] Turns trails on or off. While it is absent, the scene decides.
 * @property {boolean} [isInspecting] Shows all of the selected agent's mind.
 * @property {string} [markedGroup] Each member of this group gets a ring.
 */

/** Trails that a page asks for last this many simulated seconds, unless the scene has its own. */
const DEFAULT_TRAIL_SECONDS = 1.5;

export class Renderer {
  #context;
  #world;
  /** @type {CrowdRenderer | undefined} */
  #crowd;
  #stampChooser = new StampChooser();
  /**
   * It is there for a world of three dimensions.
   * @type {SpaceRenderer | undefined}
   */
  #space;
  /**
   * It is absent while there are no trails.
   * @type {Trails | undefined}
   */
  #trails;
  #highlight;

  /** The revision of the world, and the theme, that the members below were made for. */
  #cacheKey = "";
  /** @type {Style[]} */
  #styles = [];
  /** @type {ObstacleShape[]} */
  #obstacles = [];
  /** @type {Bounds} */
  #bounds = { type: "open", min: [], max: [] };
  #patches = new PatchLayers();
  #sceneTrailSeconds = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#world = world;
    this.#highlight = new Highlight(world);
  }

  get world() {
    return this.#world;
  }

  /** Releases the wasm memory that crowds are drawn in, and stops following the world. */
  free() {
    this.#crowd?.free();
    this.#crowd = undefined;
    this.#space?.free();
    this.#setTrails(0);
  }

  /**
   * The canvas's context, set for a page to draw over a frame.
   * @param {Viewport} viewport What `draw` has answered.
   */
  contextOver(viewport) {
    setWorldTransform(this.#context, viewport);
    return this.#context;
  }

  /**
   * The id of the agent that the last frame showed at a pixel, or `null`. It is for a world of three dimensions,
   * where a pixel is no one point of the world.
   * @param {Camera} camera
   * @param {number[]} pixel In CSS pixels, from the view's upper left corner.
   * @param {number} tolerance How many CSS pixels beside an agent still count.
   */
  pick(camera, [left, top], tolerance) {
    if (!this.#space || this.#space.isFreed) return null;
    const pixelRatio = this.#context.canvas.width / camera.width;
    return this.#space.pick(left * pixelRatio, top * pixelRatio, tolerance * pixelRatio);
  }

  /**
   * Draws a frame. It first moves the camera, if that follows agents.
   * @param {Camera} camera
   * @param {{ theme: Theme, lag: number, selectedId: number | null, seconds: number, overlays?: OverlayRequests }} options
   *   `seconds` is the real time since the last frame. A `lag` of 0 means that the world stands still.
   * @returns {Viewport}
   */
  draw(camera, { theme, lag, selectedId, seconds, overlays = {} }) {
    const context = this.#context;
    const world = this.#world;
    const isPaused = lag === 0;
    this.#refreshCache(theme.isDark);
    const hasTrails = overlays.hasTrails ?? this.#sceneTrailSeconds > 0;
    this.#setTrails(hasTrails ? this.#sceneTrailSeconds || DEFAULT_TRAIL_SECONDS : 0);
    for (const layer of this.#patches.layers) layer.update(world);
    this.#highlight.update(selectedId, overlays.isInspecting ?? false, isPaused);

    const view = world.view();
    trackAgents(camera, view, lag, seconds);
    const frame = this.#space
      ? this.#space.draw(camera, {
          theme,
          lag,
          maxPainted: MAX_PAINTED_AGENTS,
          patchLayers: this.#patches.layers,
          trails: this.#trails,
        })
      : this.#drawPlane(camera, view, theme, lag);
    if (overlays.markedGroup !== undefined) drawGroupRings(context, frame, overlays.markedGroup, theme.text);
    const glideSeconds = isPaused ? Number.POSITIVE_INFINITY : seconds;
    this.#highlight.draw(context, frame, { bounds: this.#bounds, theme, seconds: glideSeconds });
    return frame.viewport;
  }

  /**
   * Draws a world of two dimensions, but for the rings and arrows that go over everything.
   * @param {Camera} camera
   * @param {View} view
   * @param {Theme} theme
   * @param {number} lag
   * @returns {AgentFrame}
   */
  #drawPlane(camera, view, theme, lag) {
    const context = this.#context;
    const world = this.#world;
    const { time } = world;
    const viewport = viewportOf(camera, context.canvas, lag);
    const { canvas } = context;
    const hasStamps = this.#stampChooser.choose(this.#styles, { view, camera, canvas, scale: viewport.scale });

    context.resetTransform();
    if (hasStamps) {
      this.#crowd ??= new CrowdRenderer(world);
      this.#crowd.draw(context, this.#styles, viewport, { time, isZooming: this.#stampChooser.isZooming });
    } else {
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    }
    // The stamper works out the levels of its own agents.
    const needsLevels = this.#styles.some((style) => style.palette && (this.#trails || mayBePainted(style)));
    const levels = needsLevels ? world._colorLevels() : undefined;
    // Either of those may have moved wasm memory, and with it the columns.
    const freshView = hasStamps || needsLevels ? world.view() : view;

    const frame = { view: freshView, styles: this.#styles, viewport, time, levels };
    this.#drawScenery(frame, camera, theme, hasStamps);
    drawAgents(context, frame);
    return frame;
  }

  /**
   * Draws all that lies under the agents.
   * @param {AgentFrame} frame
   * @param {Camera} camera
   * @param {Theme} theme
   * @param {boolean} hasStamps Whether sprites are on the canvas already.
   */
  #drawScenery(frame, camera, theme, hasStamps) {
    const context = this.#context;
    const bounds = this.#bounds;
    const { viewport } = frame;
    const obstacles = hasStamps ? [...this.#obstacles].reverse() : this.#obstacles;
    const layers = [
      ...this.#patches.layers.map((layer) => () => layer.draw(context, bounds, viewport.scale)),
      () => drawGround(context, camera, bounds, theme.text),
      () => drawObstacles(context, obstacles, theme.obstacle, camera.scale),
      () => this.#trails?.draw(context, frame, bounds),
      () => {
        context.resetTransform();
        drawHives(context, frame, theme.accent);
      },
    ];
    // Stamping replaces every pixel, so it comes first. Each layer then goes behind the last, from the top down.
    if (hasStamps) {
      context.globalCompositeOperation = "destination-over";
      layers.reverse();
    }
    for (const drawLayer of layers) {
      setWorldTransform(context, viewport);
      drawLayer();
    }
    context.resetTransform();
    context.globalCompositeOperation = "source-over";
  }

  /** @param {number} seconds With 0, there are none. */
  #setTrails(seconds) {
    if (seconds > 0) {
      this.#trails ??= new Trails(this.#world, seconds);
      this.#trails.seconds = seconds;
    } else {
      this.#trails?.free();
      this.#trails = undefined;
    }
  }

  /**
   * Reads again what only a new revision of the world or a change of theme can alter.
   * @param {boolean} isDark
   */
  #refreshCache(isDark) {
    const world = this.#world;
    const cacheKey = `${world.revision} ${isDark}`;
    if (cacheKey === this.#cacheKey && !this.#space?.isFreed) return;
    this.#cacheKey = cacheKey;
    // A sky is light in either theme, so agents have the colours under it that they have on a light page.
    const isOnDark = isDark && !world.get("/view")?.sky;
    this.#styles = world.looks().map((look) => styleOf(look, isOnDark));
    if (world.dimensions === 3) {
      if (!this.#space || this.#space.isFreed) this.#space = new SpaceRenderer(this.#context, world);
      this.#space.configure(this.#styles, isDark);
    } else {
      // The same world may have had three dimensions until now.
      this.#space?.free();
      this.#space = undefined;
      this.#obstacles = world.obstacles().map((obstacle) => shapeOf(obstacle, isDark));
    }
    this.#bounds = this.#space?.bounds ?? world.get("/bounds");
    this.#patches.configure(world, this.#bounds, isDark);
    this.#sceneTrailSeconds = world.get("/trails");
    this.#highlight.setting = world.get("/highlight");
  }
}
