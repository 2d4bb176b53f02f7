// Draws one world on one canvas, layer by layer. A frame creates no object for an agent.
import { drawAgents, drawSelection } from "./agents.js";
import { CrowdRenderer } from "./crowd.js";
import { trackAgents } from "./framing.js";
import { drawGround } from "./ground.js";
import { drawHives } from "./hives.js";
import { drawObstacles, shapeOf } from "./obstacles.js";
import { canReadPixels } from "./readback.js";
import { styleOf } from "./style.js";
import { setWorldTransform, viewportOf, visibleEdges } from "./viewport.js";

/** @import { View } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Bounds } from "./ground.js" */
/** @import { ObstacleShape } from "./obstacles.js" */
/** @import { Style } from "./style.js" */
/** @import { Viewport } from "./viewport.js" */

/** @typedef {{ isDark: boolean, text: string, obstacle: string, accent: string }} Theme The strings are CSS colours. */

/**
 * What a page may ask to see, whatever the scene says.
 * @typedef {object} OverlayRequests
 * @property {boolean} [hasTrails] Turns trails on or off. While it is absent, the scene decides.
 * @property {boolean} [isInspecting] Shows all of the selected agent's mind.
 */

/** With more agents than this in view, painting each as a path would drop frames, so they are stamped. */
const MAX_PAINTED_AGENTS = 2000;
/** Atlases of sprites with a larger radius, in device pixels, or more atlases, would cost more than they save. */
const MAX_STAMPED_RADIUS = 20;
const MAX_ATLASES = 64;
/** No agent is drawn with a smaller radius, in device pixels, so that none vanishes in a wide view. */
const MIN_SCREEN_RADIUS = 1;

export class Renderer {
  #context;
  #world;
  /** @type {CrowdRenderer | undefined} */
  #crowd;

  /** The revision of the world, and the theme, that the three members below were made for. */
  #cacheKey = "";
  /** @type {Style[]} */
  #styles = [];
  /** @type {ObstacleShape[]} */
  #obstacles = [];
  /** @type {Bounds} */
  #bounds = { type: "open", min: [], max: [] };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#world = world;
  }

  get world() {
    return this.#world;
  }

  /** Releases the wasm memory that crowds are drawn in. */
  free() {
    this.#crowd?.free();
    this.#crowd = undefined;
  }

  /**
   * Draws a frame. It first moves the camera, if that follows agents.
   * @param {Camera} camera
   * @param {{ theme: Theme, lag: number, selectedId: number | null, seconds: number, overlays?: OverlayRequests }} options
   *   `seconds` is the real time since the last frame.
   * @returns {Viewport}
   */
  draw(camera, { theme, lag, selectedId, seconds }) {
    const context = this.#context;
    this.#refreshCache(theme.isDark);
    const { time } = this.#world;
    let view = this.#world.view();

    trackAgents(camera, view, lag, seconds);
    const viewport = viewportOf(camera, context.canvas, lag);
    const isCrowded = hasCrowdInView(view, camera) && canReadPixels();
    this.#sizeStyles(viewport, isCrowded);

    context.resetTransform();
    if (isCrowded) {
      this.#crowd ??= new CrowdRenderer(this.#world);
      this.#crowd.draw(context, this.#styles, viewport);
      // Stamping may have moved wasm memory, and with it the columns.
      view = this.#world.view();
      // It has also replaced every pixel, so the scenery comes second and is put behind the sprites.
      context.globalCompositeOperation = "destination-over";
    } else {
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    }

    setWorldTransform(context, viewport);
    drawGround(context, camera, this.#bounds, theme.text);
    drawObstacles(context, this.#obstacles, theme.obstacle, camera.scale);
    context.resetTransform();
    const looks = this.#styles.map((style) => style.look);
    drawHives(context, view, looks, viewport, theme.accent);
    context.globalCompositeOperation = "source-over";

    const frame = { view, styles: this.#styles, viewport, time, isCrowded };
    drawAgents(context, frame);
    if (selectedId !== null) drawSelection(context, frame, selectedId, theme.text);
    return viewport;
  }

  /**
   * Reads again what only a new revision of the world or a change of theme can alter.
   * @param {boolean} isDark
   */
  #refreshCache(isDark) {
    const world = this.#world;
    const cacheKey = `${world.revision} ${isDark}`;
    if (cacheKey === this.#cacheKey) return;
    this.#cacheKey = cacheKey;
    this.#styles = world.looks().map((look) => styleOf(look, isDark));
    this.#obstacles = world.obstacles().map(shapeOf);
    this.#bounds = world.get("/bounds");
  }

  /**
   * Works out how large each look is in this frame, and whether it is stamped.
   * @param {Viewport} viewport
   * @param {boolean} isCrowded
   */
  #sizeStyles(viewport, isCrowded) {
    for (const [index, style] of this.#styles.entries()) {
      style.deviceRadius = Math.max(style.look.radius * viewport.scale, MIN_SCREEN_RADIUS);
      style.isStamped = isCrowded && style.deviceRadius <= MAX_STAMPED_RADIUS && index < MAX_ATLASES;
    }
  }
}

/**
 * Whether too many agents are in view to paint them all. It stops counting as soon as it knows.
 * @param {View} view
 * @param {Camera} camera
 */
function hasCrowdInView({ count, x, y }, camera) {
  if (count <= MAX_PAINTED_AGENTS) return false;
  const { left, right, bottom, top } = visibleEdges(camera);
  let visibleCount = 0;
  for (let index = 0; index < count; index++) {
    if (x[index] > left && x[index] < right && y[index] > bottom && y[index] < top) visibleCount++;
    if (visibleCount > MAX_PAINTED_AGENTS) return true;
  }
  return false;
}
