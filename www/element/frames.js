// The frame loop: it steps the world and draws it, and asks for no frame when there is no need.
import { Camera } from "../render/camera.js";
import { Renderer } from "../render/renderer.js";
import { Pacer } from "./pacer.js";

/** @import { World } from "../api/world.js" */
/** @import { FlockWork } from "./flock-work.js" */
/** @import { Presence } from "./presence.js" */

/**
 * @typedef {object} DrawDetail
 * @property {CanvasRenderingContext2D} context In world units, y up.
 * @property {number} scale The CSS pixels in a world unit: `1 / scale` is a one-pixel line.
 * @property {number} lag Agents are drawn where they were this many seconds ago.
 * @property {number} ticks How many ticks this frame ran.
 * @property {number} stepMs What they took.
 * @property {number} drawMs What drawing took.
 */

export class Frames {
  camera = new Camera(() => this.request());
  /** @type {Presence | undefined} */
  presence;
  timeScale = 1;
  isDark = false;
  /** Shows the measured rates. */
  rate = document.createElement("span");
  #tally = { since: 0, ticks: 0, frames: 0 };
  #element;
  #canvas;
  #pacer = new Pacer();
  /** @type {Renderer | undefined} */
  #renderer;
  #handle = 0;
  #isInFrame = false;

  /**
   * @param {FlockWork} element
   * @param {HTMLCanvasElement} canvas
   */
  constructor(element, canvas) {
    this.#element = element;
    this.#canvas = canvas;
  }

  /** @param {World | null} world */
  show(world) {
    this.#renderer?.free();
    this.#renderer = world ? new Renderer(this.#canvas, world) : undefined;
    if (!world) this.#canvas.getContext("2d")?.reset?.();
    this.#pacer = new Pacer();
    this.request();
  }

  reframe() {
    if (this.#renderer) this.camera.fit(this.#renderer.frame());
  }

  /** Sees to it that the present state gets drawn, if anyone can see it. */
  request() {
    if (this.presence?.width && this.presence.height)
      [this.camera.width, this.camera.height] = [this.presence.width, this.presence.height];
    if (!this.#renderer || !this.presence?.isSeen) {
      cancelAnimationFrame(this.#handle);
      this.#handle = 0;
      this.#pacer.rest();
    } else if (!this.#handle && !this.#isInFrame) {
      this.#handle = requestAnimationFrame(this.#frame);
    }
  }

  /** @param {number} time */
  #frame = (time) => {
    const { world, paused } = this.#element;
    this.#handle = 0;
    if (!world) return;
    this.#isInFrame = true;
    let detail;
    try {
      const [started, first] = [performance.now(), world.tick];
      if (paused) this.#pacer.rest();
      // A subscriber may pause, or free the world, between two ticks of a frame.
      const stepper = {
        dt: world.dt,
        step: () => this.#element.world === world && !this.#element.paused && world.step(),
      };
      const lag = paused ? 0 : this.#pacer.frame(time, stepper, this.timeScale);
      const stepMs = performance.now() - started;
      if (this.#element.world === world) detail = { ...this.#draw(lag), ticks: world.tick - first, stepMs };
    } finally {
      this.#isInFrame = false;
    }
    if (!paused || !detail) this.request();
    if (!detail) return;
    this.#measure(time, paused ? undefined : detail.ticks);
    detail.context.save();
    this.#element.dispatchEvent(new CustomEvent("draw", { detail }));
    detail.context.restore();
  };

  /**
   * @param {number} time
   * @param {number} [ticks] Absent while paused.
   */
  #measure(time, ticks) {
    const tally = this.#tally;
    const seconds = (time - tally.since) / 1000;
    tally.ticks += ticks ?? 0;
    tally.frames++;
    if (ticks !== undefined && seconds < 1) return;
    const [tickRate, frameRate] = [tally.ticks, tally.frames].map((count) => Math.round(count / seconds));
    this.rate.textContent = ticks === undefined || seconds > 5 ? "" : `${tickRate} ticks/s · ${frameRate} frames/s · `;
    this.#tally = { since: time, ticks: 0, frames: 0 };
  }

  /** @param {number} lag */
  #draw(lag) {
    const [canvas, { camera }, started] = [this.#canvas, this, performance.now()];
    const ratio = Math.min(
      devicePixelRatio * (canvas.currentCSSZoom ?? 1),
      8192 / Math.max(camera.width, camera.height),
    );
    const [width, height] = [camera.width, camera.height].map((length) => Math.max(1, Math.round(length * ratio)));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    const style = getComputedStyle(canvas);
    const colours = {
      isDark: this.isDark,
      ink: style.color,
      obstacle: style.getPropertyValue("--obstacle"),
      accent: style.getPropertyValue("--accent"),
    };
    const shot = /** @type {Renderer} */ (this.#renderer).draw(camera, {
      colours,
      lag,
      selected: this.#element.selected,
    });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(shot.scale, 0, 0, -shot.scale, shot.left, shot.top);
    return { context, scale: camera.scale, lag, drawMs: performance.now() - started };
  }
}
