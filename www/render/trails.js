// Remembers where agents have been, and draws that as tapering trails. The context is in world units, with y up,
// or for a world of three dimensions in device pixels.
//
// Points are taken as the world steps and not as frames are drawn, so a trail is the same at any frame rate.
import { colorsOfAgent } from "./agents.js";
import { solidColorOf } from "./painters/painter.js";
import { Ribbon } from "./ribbon.js";
import { isVisible } from "./style.js";
import { laggedX, laggedY, laggedZ } from "./viewport.js";
import { shortestOffset } from "./wrap.js";

/** @import { World } from "../api/world.js" */
/** @import { AgentFrame } from "./agents.js" */
/** @import { Bounds } from "./ground.js" */
/** @import { Space } from "./viewport.js" */

/**
 * @typedef {object} Trail
 * @property {number[]} points The numbers of each point in turn, oldest first.
 * @property {number} lastTick When its agent was last seen.
 */

/** Where each number of a point is, and how many it has. */
const X = 0;
const Y = 1;
const Z = 2;
const TIME = 3;
const SPEED = 4;
const POINT_SIZE = 5;

/** Each trail is a path of its own, and more would drop frames. In a larger world, an even sample has them. */
const MAX_TRAILS = 1000;
/** The trails share about this many points, so a few long ones are smooth, and many are still cheap. */
const POINT_BUDGET = 12_000;
const MAX_POINTS_PER_TRAIL = 400;
/** Points that are closer in time than this, in seconds, make a trail no smoother. */
const MIN_POINT_SPACING = 0.06;

/**
 * An agent has jumped if it has gone further than its speed explains. The factor allows for its having
 * been faster between two points, and the radii for its having been pushed.
 */
const JUMP = { speedFactor: 2, radii: 5 };
/** A script may run many ticks in one call. If they last more than this share of a trail, the way is unknown. */
const MAX_UNSEEN_SHARE = 0.34;

const OPACITY = 0.42;
/** At its agent, a trail is this many radii wide, within limits in CSS pixels. */
const WIDTH = { radii: 0.55, minPixels: 1.4, maxPixels: 7 };

export class Trails {
  /** How long a trail lasts, in simulated seconds. */
  seconds;
  #world;
  #unsubscribe;
  /**
   * The trails, by the id of their agent.
   * @type {Map<number, Trail>}
   */
  #trails = new Map();
  /** Agents whose id is a multiple of this have a trail. It is a power of two, so a change keeps many. */
  #idStride = 1;
  #ticksPerPoint = 1;
  /** The most seconds that lie between two points while the world runs tick by tick. */
  #longestStep = 0;
  #lastSampledTick = -1;
  #ribbon = new Ribbon();

  /**
   * Starts to follow a world's agents, until `free` is called.
   * @param {World} world
   * @param {number} seconds
   */
  constructor(world, seconds) {
    this.seconds = seconds;
    this.#world = world;
    this.#unsubscribe = world.subscribe(() => this.#sampleIfDue());
    this.#sampleIfDue();
  }

  free() {
    this.#unsubscribe();
  }

  #sampleIfDue() {
    if (this.#world.freed) return;
    const { tick } = this.#world;
    if (Math.floor(tick / this.#ticksPerPoint) === Math.floor(this.#lastSampledTick / this.#ticksPerPoint)) return;
    this.#lastSampledTick = tick;
    this.#sample(tick);
  }

  /**
   * Adds each agent's position to its trail, and forgets what has grown too old.
   * @param {number} tick
   */
  #sample(tick) {
    const { time, dt } = this.#world;
    const { count, id, x, y, z, speed } = this.#world.view();
    this.#fitBudget(count, dt);
    for (let index = 0; index < count; index++) {
      if (id[index] % this.#idStride !== 0) continue;
      let trail = this.#trails.get(id[index]);
      if (!trail) {
        if (this.#trails.size >= MAX_TRAILS) continue;
        trail = { points: [], lastTick: tick };
        this.#trails.set(id[index], trail);
      }
      const { points } = trail;
      trail.lastTick = tick;
      points.push(x[index], y[index], z ? z[index] : 0, time, Math.abs(speed[index]));
      // One point that is too old is kept, for the trail to taper toward.
      while (points[POINT_SIZE + TIME] < time - this.seconds) points.splice(0, POINT_SIZE);
    }
    for (const [agentId, { lastTick }] of this.#trails) {
      if (lastTick !== tick) this.#trails.delete(agentId);
    }
  }

  /**
   * Chooses which agents have a trail, and how many ticks lie between its points.
   * @param {number} agentCount
   * @param {number} dt
   */
  #fitBudget(agentCount, dt) {
    while (agentCount / this.#idStride > MAX_TRAILS) this.#idStride *= 2;
    // It falls later than it rises, or trails would come and go in a world whose size hovers at the limit.
    while (this.#idStride > 1 && agentCount / this.#idStride < MAX_TRAILS / 3) this.#idStride /= 2;
    const pointsPerTrail = Math.min(MAX_POINTS_PER_TRAIL, (POINT_BUDGET * this.#idStride) / agentCount);
    const finestSpacing = Math.min(MIN_POINT_SPACING, (this.seconds * MAX_TRAILS) / POINT_BUDGET);
    this.#ticksPerPoint = Math.ceil(Math.max(finestSpacing, this.seconds / pointsPerTrail) / dt);
    this.#longestStep = (this.#ticksPerPoint + 1) * dt;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {AgentFrame} frame
   * @param {Bounds} bounds
   */
  draw(context, frame, bounds) {
    const { view, styles } = frame;
    context.save();
    context.globalAlpha = OPACITY;
    if (bounds.type === "wrap" && !frame.viewport.space) {
      const { min, max } = bounds;
      context.beginPath();
      context.rect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
      context.clip();
    }
    for (let index = 0; index < view.count; index++) {
      if (view.id[index] % this.#idStride !== 0) continue;
      const trail = this.#trails.get(view.id[index]);
      if (!trail || !isVisible(styles[view.look[index]])) continue;
      context.beginPath();
      this.#trace(context, trail.points, frame, index, bounds);
      context.fillStyle = solidColorOf(colorsOfAgent(frame, index));
      context.fill();
    }
    context.restore();
  }

  /**
   * Traces one trail, from where its agent is drawn back into the past.
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} points
   * @param {AgentFrame} frame
   * @param {number} index
   * @param {Bounds} bounds
   */
  #trace(context, points, { view, styles, viewport, time: worldTime }, index, bounds) {
    const ribbon = this.#ribbon;
    const { space } = viewport;
    const { radius } = styles[view.look[index]].look;
    const pixel = viewport.pixelRatio / viewport.scale;
    const fullHalfWidth =
      Math.min(Math.max(WIDTH.radii * radius, WIDTH.minPixels * pixel), WIDTH.maxPixels * pixel) / 2;
    const shownTime = worldTime - viewport.lag;

    let x = laggedX(view, index, viewport.lag);
    let y = laggedY(view, index, viewport.lag);
    let z = laggedZ(view, index, viewport.lag);
    let time = shownTime;
    let speed = Math.abs(view.speed[index]);
    let halfWidth = fullHalfWidth;
    this.#addPoint(context, space, x, y, z, halfWidth);
    for (let at = points.length - POINT_SIZE; at >= 0 && halfWidth > 0; at -= POINT_SIZE) {
      const elapsed = time - points[at + TIME];
      // The picture lags the world, so it may not have reached the newest point yet.
      if (elapsed <= 0) continue;
      if (elapsed > MAX_UNSEEN_SHARE * this.seconds && elapsed > this.#longestStep) break;

      const stepX = shortestOffset(points[at + X] - x, bounds, 0);
      const stepY = shortestOffset(points[at + Y] - y, bounds, 1);
      const stepZ = space ? shortestOffset(points[at + Z] - z, bounds, 2) : 0;
      const crossesEdge = stepX !== points[at + X] - x || stepY !== points[at + Y] - y || stepZ !== points[at + Z] - z;
      const maxStep = JUMP.speedFactor * Math.max(speed, points[at + SPEED]) * elapsed + JUMP.radii * radius;
      const nextHalfWidth = fullHalfWidth * Math.max(0, 1 - (shownTime - points[at + TIME]) / this.seconds);
      if (stepX * stepX + stepY * stepY + stepZ * stepZ > maxStep * maxStep || (space && crossesEdge)) {
        ribbon.finish(context);
      } else if (crossesEdge) {
        // The step crosses an edge, so it is drawn on both sides, and the clip cuts each off there.
        ribbon.add(x + stepX, y + stepY, nextHalfWidth);
        ribbon.finish(context);
        ribbon.add(points[at + X] - stepX, points[at + Y] - stepY, halfWidth);
      }
      x = points[at + X];
      y = points[at + Y];
      z = points[at + Z];
      time = points[at + TIME];
      speed = points[at + SPEED];
      halfWidth = nextHalfWidth;
      this.#addPoint(context, space, x, y, z, halfWidth);
    }
    ribbon.finish(context);
  }

  /**
   * Adds a point of the world to the ribbon. In perspective, one that cannot be seen makes a gap in it.
   * @param {CanvasRenderingContext2D} context
   * @param {Space | undefined} space
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} halfWidth
   */
  #addPoint(context, space, x, y, z, halfWidth) {
    if (!space) {
      this.#ribbon.add(x, y, halfWidth);
      return;
    }
    const { lens } = space;
    const scale = lens.scaleAt(x, y, z);
    if (Number.isNaN(scale) || space.isHidden(x, y, z)) this.#ribbon.finish(context);
    else this.#ribbon.add(lens.screenX(x, y, z), lens.screenY(x, y, z), halfWidth * scale);
  }
}
