// Draws one world on one canvas. A frame creates no object for an agent.
import { Crowd } from "./crowd.js";
import { BIRD_SIZE, figureOf, REACH } from "./figures.js";
import { drawField, drawObstacles, outline } from "./ground.js";
import { drawHives } from "./hives.js";
import { coat } from "./palette.js";

/** @import { Look, View } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Camera, Frame } from "./camera.js" */

/** @typedef {{ isDark: boolean, ink: string, obstacle: string, accent: string }} Colours */

/**
 * How the world maps to device pixels in one frame.
 * @typedef {object} Shot
 * @property {number} scale
 * @property {number} left The pixel of the world's origin.
 * @property {number} top
 * @property {number} ratio Device pixels to a CSS pixel.
 * @property {number} lag Agents are drawn where they were this many seconds ago.
 */

/**
 * @typedef {object} Dress
 * @property {Look} look
 * @property {import("./figures.js").Figure} figure
 * @property {import("./palette.js").Coat} coat
 * @property {number} pixels Its radius in this frame.
 * @property {boolean} isStamped
 */

/** With more agents than this in view, paths would drop frames. */
const MOST_PATHS = 2000;
/** Atlases of larger or more sprites would cost more than they save. */
const LARGEST_STAMP = 20;
const MOST_ATLASES = 64;
/** No agent is drawn with a smaller radius, in device pixels. */
const SMALLEST = 1;

export class Renderer {
  #context;
  #world;
  #key = "";
  /** @type {Dress[]} */
  #dresses = [];
  /** @type {{ path: Path2D, solid: boolean }[]} */
  #obstacles = [];
  /** @type {import("./ground.js").Bounds} */
  #bounds = { type: "open", min: [], max: [] };
  /** @type {Crowd | undefined} */
  #crowd;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#world = world;
  }

  free() {
    this.#crowd?.free();
    this.#crowd = undefined;
  }

  /** @param {boolean} isDark */
  #refresh(isDark) {
    const [world, key] = [this.#world, `${this.#world.revision} ${isDark}`];
    if (key === this.#key) return;
    this.#key = key;
    this.#dresses = world
      .looks()
      .map((look) => ({ look, figure: figureOf(look), coat: coat(look.skin, isDark), pixels: 0, isStamped: false }));
    this.#obstacles = world
      .obstacles()
      .map((obstacle) => ({ path: outline(obstacle), solid: obstacle.solid !== false }));
    this.#bounds = world.get("/bounds");
  }

  /**
   * The scene's own frame, or else its bounds, or else room round its agents.
   * @returns {Frame}
   */
  frame() {
    const [own, bounds] = [this.#world.get("/view"), this.#world.get("/bounds")];
    if (own) return own;
    /** @type {(min: number[], max: number[], margin: number) => Frame} */
    const padded = (min, max, margin) => ({
      min: min.map((low) => low - margin),
      max: max.map((high) => high + margin),
    });
    /** @type {(min: number[], max: number[]) => number} */
    const side = (min, max) => Math.max(max[0] - min[0], max[1] - min[1]);
    if (bounds.type !== "open") return padded(bounds.min, bounds.max, 0.02 * side(bounds.min, bounds.max));
    const radius = Math.max(0, ...this.#world.looks().map((look) => look.radius)) || 0.28;
    const { x, y, count } = this.#world.view();
    const [min, max] = [Math.min, Math.max].map((pick) =>
      [x, y].map((axis) => (count ? axis.reduce((a, b) => pick(a, b)) : 0)),
    );
    return padded(min, max, Math.max(30 * radius, 0.2 * side(min, max)));
  }

  /**
   * @param {Camera} camera
   * @param {{ colours: Colours, lag: number, selected: number | null }} how
   * @returns {Shot}
   */
  draw(camera, { colours, lag, selected }) {
    const context = this.#context;
    this.#refresh(colours.isDark);
    const { time } = this.#world;
    let view = this.#world.view();
    const followed = camera.follow === null ? -1 : view.id.indexOf(camera.follow);
    if (followed >= 0) {
      camera.x = view.x[followed] - view.dirX[followed] * view.speed[followed] * lag;
      camera.y = view.y[followed] - view.dirY[followed] * view.speed[followed] * lag;
    }
    if (camera.drifts && followed < 0 && view.count > 0) {
      /** @param {Float32Array} axis */
      const mean = (axis) => axis.reduce((sum, value) => sum + value, 0) / view.count;
      camera.x += 0.1 * (mean(view.x) - camera.x);
      camera.y += 0.1 * (mean(view.y) - camera.y);
    }
    const ratio = context.canvas.width / camera.width;
    const [left, top] = camera.toScreen(0, 0).map((pixel) => pixel * ratio);
    const shot = { scale: camera.scale * ratio, left, top, lag, ratio };
    const isCrowded = this.#isCrowded(view, camera);
    for (const [index, dress] of this.#dresses.entries()) {
      dress.pixels = Math.max(dress.look.radius * shot.scale, SMALLEST);
      dress.isStamped = isCrowded && dress.pixels <= LARGEST_STAMP && index < MOST_ATLASES;
    }

    context.resetTransform();
    if (isCrowded) {
      this.#crowd ??= new Crowd(this.#world);
      this.#crowd.draw(context, this.#dresses, shot);
      view = this.#world.view();
      context.globalCompositeOperation = "destination-over";
    } else {
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    }
    context.setTransform(shot.scale, 0, 0, -shot.scale, left, top);
    drawField(context, camera, this.#bounds, colours.ink);
    drawObstacles(context, this.#obstacles, colours.obstacle, camera.scale);
    context.resetTransform();
    drawHives(
      context,
      view,
      this.#dresses.map((dress) => dress.look),
      shot,
      colours.accent,
    );
    context.globalCompositeOperation = "source-over";
    // Birds fly over everyone else.
    for (const isBird of [false, true]) this.#drawAgents(view, shot, time, isBird, isCrowded);
    this.#mark(view, selected === null ? -1 : view.id.indexOf(selected), shot, colours.ink);
    return shot;
  }

  /**
   * @param {View} view
   * @param {Camera} camera
   */
  #isCrowded({ count, x, y }, camera) {
    const [[left, top], [right, bottom]] = [camera.toWorld(0, 0), camera.toWorld(camera.width, camera.height)];
    let seen = 0;
    for (let i = count > MOST_PATHS ? 0 : count; i < count && seen <= MOST_PATHS; i++) {
      if (x[i] > left && x[i] < right && y[i] > bottom && y[i] < top) seen++;
    }
    return seen > MOST_PATHS;
  }

  /**
   * @param {View} view
   * @param {Shot} shot
   * @param {number} time
   * @param {boolean} areBirds
   * @param {boolean} isCrowded
   */
  #drawAgents(
    { count, id, x, y, dirX, dirY, speed, look, pose },
    { scale, left, top, lag, ratio },
    time,
    areBirds,
    isCrowded,
  ) {
    const context = this.#context;
    const { width, height } = context.canvas;
    // A sprite shows no pose, so in a crowd a few solid agents that have one are drawn over theirs.
    let extras = isCrowded && !areBirds ? 200 : 0;
    const isMine = this.#dresses.map(
      (dress) => (dress.look.body === "bird") === areBirds && (!dress.isStamped || extras > 0),
    );
    if (!isMine.includes(true)) return;
    for (let i = 0; i < count; i++) {
      if (!isMine[look[i]]) continue;
      const dress = this.#dresses[look[i]];
      const { pixels } = dress;
      const across = left + (x[i] - dirX[i] * speed[i] * lag) * scale;
      const down = top - (y[i] - dirY[i] * speed[i] * lag) * scale;
      const reach = REACH * pixels;
      if (across < -reach || down < -reach || across > width + reach || down > height + reach) continue;
      if (dress.isStamped && (pose[i] < 2 || pixels < 2 || extras-- <= 0)) continue;
      const pace = Math.abs(speed[i]) / dress.look.radius;
      const rate = areBirds ? 2.2 + (id[i] % 7) * 0.12 : pace > 5 ? 3.6 : 1.7;
      const beat = pace < 0.05 ? -1 : Math.max(time - lag, 0) * rate + id[i] * 0.618;
      context.setTransform(dirX[i] * pixels, -dirY[i] * pixels, -dirY[i] * pixels, -dirX[i] * pixels, across, down);
      dress.figure(context, dress.coat, beat, pose[i], pixels / ratio);
    }
    context.resetTransform();
  }

  /**
   * Rings the selected agent.
   * @param {View} view
   * @param {number} i
   * @param {Shot} shot
   * @param {string} colour
   */
  #mark(view, i, { scale, left, top, lag, ratio }, colour) {
    if (i < 0) return;
    const [context, back] = [this.#context, view.speed[i] * lag];
    const radius = 1.9 * this.#dresses[view.look[i]].pixels + 3 * ratio;
    context.strokeStyle = colour;
    context.lineWidth = 1.5 * ratio;
    context.beginPath();
    context.arc(
      left + (view.x[i] - view.dirX[i] * back) * scale,
      top - (view.y[i] - view.dirY[i] * back) * scale,
      radius,
      0,
      2 * Math.PI,
    );
    context.stroke();
  }
}

/**
 * Fills a small square canvas with one figure, for a legend.
 * @param {HTMLCanvasElement} canvas
 * @param {Look} look
 * @param {boolean} isDark
 */
export function drawIcon(canvas, look, isDark) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [middle, pixels] = [canvas.width / 2, canvas.width / (look.body === "bird" ? 3.6 * BIRD_SIZE : 3.6)];
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.setTransform(pixels, 0, 0, -pixels, middle, middle);
  figureOf(look)(context, coat(look.skin, isDark), -1, 1, 6);
}
