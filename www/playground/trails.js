// Draws where agents have been. It stays on when its panel is closed.

/** @import { DrawDetail, FlockWork } from "../element/index.js" */

const LENGTH = 24;
const TICKS_APART = 4;
const MOST_AGENTS = 1000;

export class Trails {
  /** @type {Map<number, { points: number[], look: number, tick: number }>} */
  #trails = new Map();
  #tick = Number.NEGATIVE_INFINITY;
  /** @type {AbortController | undefined} */
  #running;

  get isOn() {
    return Boolean(this.#running);
  }

  /**
   * @param {FlockWork} stage
   * @param {boolean} isOn
   */
  turn(stage, isOn) {
    const forget = () => {
      this.#trails.clear();
      this.#tick = Number.NEGATIVE_INFINITY;
    };
    this.#running?.abort();
    this.#running = isOn ? new AbortController() : undefined;
    forget();
    stage.redraw();
    if (!this.#running) return;
    stage.addEventListener("load", forget, { signal: this.#running.signal });
    stage.addEventListener("draw", (event) => this.#draw(stage, /** @type {CustomEvent} */ (event).detail), {
      signal: this.#running.signal,
    });
  }

  /**
   * @param {FlockWork} stage
   * @param {DrawDetail} frame
   */
  #draw({ world }, { context, scale }) {
    if (!world) return;
    const [{ tick, dt }, looks, { id, x, y, look, speed, count }] = [world, world.looks(), world.view()];
    if (tick >= this.#tick + TICKS_APART) {
      const seconds = (tick - this.#tick) * dt;
      for (let i = 0; i < count; i++) {
        const trail =
          this.#trails.get(id[i]) ?? (this.#trails.size < MOST_AGENTS ? { points: [], look: 0, tick } : undefined);
        if (!trail) continue;
        const [lastX = x[i], lastY = y[i]] = trail.points.slice(-2);
        // One that has wrapped round the world starts a new line.
        const hasJumped =
          Math.hypot(x[i] - lastX, y[i] - lastY) > 3 * Math.abs(speed[i]) * seconds + 10 * looks[look[i]].radius;
        trail.points.splice(0, hasJumped ? 2 * LENGTH : trail.points.length - 2 * (LENGTH - 1));
        trail.points.push(x[i], y[i]);
        this.#trails.set(id[i], Object.assign(trail, { look: look[i], tick }));
      }
      this.#tick = tick;
    }
    context.save();
    Object.assign(context, { globalCompositeOperation: "destination-over", globalAlpha: 0.3, lineWidth: 1.25 / scale });
    for (const [key, { points, look: index, tick: seen }] of this.#trails) {
      if (seen !== this.#tick) this.#trails.delete(key);
      context.strokeStyle = "gray";
      context.strokeStyle = looks[index]?.skin;
      context.beginPath();
      for (let at = 0; at < points.length; at += 2) context.lineTo(points[at], points[at + 1]);
      context.stroke();
    }
    context.restore();
  }
}
