// Draws rings, links and arrows about one agent, and notes where each would like its label.
// What it is given is in the world, where y is up. The context is in CSS pixels, where y is down.
import { selectionRadius } from "../agents.js";
import { TAU } from "../painters/painter.js";
import { along, inSpace } from "../vectors.js";
import { laggedX, laggedY, laggedZ, screenX, screenY } from "../viewport.js";
import { shortestOffset } from "../wrap.js";

/** @import { Point } from "../../api/types.js" */
/** @import { AgentFrame } from "../agents.js" */
/** @import { Bounds } from "../ground.js" */
/** @import { Theme } from "../colors.js" */

/**
 * @typedef {object} LineStyle
 * @property {number} width
 * @property {number} opacity
 * @property {string} [color] The colour of the page's text, unless given.
 * @property {boolean} [isDashed]
 */

/** @typedef {{ key: string, text: string }} Name The key tells a label from the others, from frame to frame. */

/** @typedef {{ style: LineStyle, name: Name, vector: Point }} Arrow */
/** @typedef {{ angle: number, length: number }} Shaft The line from the agent to the tip of an arrow. */

/**
 * A label that is wanted in this frame.
 * @typedef {object} LabelRequest
 * @property {Name} name
 * @property {string | undefined} color
 * @property {number} x The point that it names, from the agent.
 * @property {number} y
 * @property {boolean} isQuiet Whether it names something that is sensed, and not something that is done.
 */

const DASH_PATTERN = [4, 5];
const GOAL_RADIUS = 5;
/** An arrow or an arc that is shorter than this is left out. */
const MIN_ARROW_LENGTH = 1.5;
/** An arrow's head is this many times as long and as wide as its shaft is wide. */
const ARROWHEAD = { length: 3.4, halfWidth: 1.7 };
const ARROW_HALO = { width: 2.5, opacity: 1, color: "black" };
/** Arrows have their full length in a view whose shorter side is this long, and shrink with a smaller one. */
const FULL_SIZE_VIEW = 420;
/** The arc of a turn lies this far outside the selection's ring. */
const TURN_GAP = 6;
/** A ring needs this much room beyond the selection's ring to be worth a label. */
const MIN_LABELLED_RING_GAP = 16;
/** In three dimensions, the cuts through a range that only show its shape have this share of its opacity. */
const CUT_OPACITY = 0.45;

export class Pen {
  /** @type {LabelRequest[]} */
  labels = [];
  /** @type {Shaft[]} */
  shafts = [];
  /** @type {{ style: LineStyle, path: Path2D }[]} */
  #arrowShapes = [];
  #context;
  #frame;
  #indexById;
  #bounds;
  #textColor;
  /** The CSS pixels in a world unit, at the agent. */
  #scale;
  /** Where the agent is drawn, in the world. */
  #position;
  /** The agent's heading in the xy-plane, and its pitch up from that. */
  #heading;
  #pitch;

  /**
   * It moves the context's origin to the agent.
   * @param {CanvasRenderingContext2D} context
   * @param {AgentFrame} frame
   * @param {{ index: number, indexById: Map<number, number>, bounds: Bounds, theme: Theme }} subject
   */
  constructor(context, frame, { index, indexById, bounds, theme }) {
    const { view, viewport } = frame;
    const { pixelRatio } = viewport;
    this.#context = context;
    this.#frame = frame;
    this.#indexById = indexById;
    this.#bounds = bounds;
    this.#textColor = theme.text;
    this.#position = this.#positionAt(index);
    const [worldX, worldY, worldZ] = this.#position;
    this.#scale = (viewport.space?.lens.scaleAt(worldX, worldY, worldZ) ?? viewport.scale) / pixelRatio;
    this.#heading = Math.atan2(view.dirY[index], view.dirX[index]);
    this.#pitch = Math.atan2(view.dirZ?.[index] ?? 0, Math.hypot(view.dirX[index], view.dirY[index]));

    const x = screenX(view, index, viewport) / pixelRatio;
    const y = screenY(view, index, viewport) / pixelRatio;
    const { width, height } = context.canvas;
    /** The edges of the canvas, from the agent. */
    this.edges = { left: -x, top: -y, right: width / pixelRatio - x, bottom: height / pixelRatio - y };
    /** The radius of the ring round the agent, which arrows start from. */
    this.clearance = selectionRadius(frame, index) / pixelRatio;
    context.translate(x, y);
    context.lineCap = "round";
    context.lineJoin = "round";
  }

  /**
   * Draws a line from the agent to the nearest image of each point.
   * @param {LineStyle} style
   * @param {Point[]} points
   */
  links(style, points) {
    const context = this.#beginPath(style);
    for (const point of points) {
      const [x, y] = this.#pixelsTo(this.#nearestImage(this.#position, point));
      const distance = Math.hypot(x, y);
      if (!(distance > this.clearance)) continue;
      context.moveTo((x * this.clearance) / distance, (y * this.clearance) / distance);
      context.lineTo(x, y);
    }
    context.stroke();
  }

  /**
   * @param {LineStyle} style
   * @param {number[]} ids Those that are no longer in the world are passed over.
   */
  linksToAgents(style, ids) {
    const indexes = ids.map((id) => this.#indexById.get(id)).filter((index) => index !== undefined);
    const points = indexes.map((index) => this.#positionAt(index));
    this.links(style, points);
  }

  /**
   * Draws a circle round the agent, or the sector of it that the agent faces. In three dimensions those are
   * a ball and a cone, which are drawn as an outline and as cuts through them.
   * @param {LineStyle} style
   * @param {Name} name
   * @param {number} worldRadius
   * @param {number | null} [fieldOfView] In radians.
   */
  range(style, name, worldRadius, fieldOfView) {
    const radius = worldRadius * this.#scale;
    if (!(radius > 0)) return;
    const halfAngle = Math.min(fieldOfView ?? TAU, TAU) / 2;
    const isSector = halfAngle < Math.PI;
    const isInSpace = Boolean(this.#frame.viewport.space);
    const hasOutline = isInSpace && halfAngle > Math.PI / 2;
    const { forward, left, up } = this.#axes(isSector ? this.#pitch : 0);
    if (hasOutline) {
      this.#beginPath(style).arc(0, 0, radius, 0, TAU);
      this.#context.stroke();
    }
    const context = this.#beginPath(hasOutline ? { ...style, opacity: style.opacity * CUT_OPACITY } : style);
    for (const side of isInSpace && isSector ? [left, up] : [left]) {
      if (isSector) context.moveTo(0, 0);
      traceArc(context, forward, side, radius, -halfAngle, halfAngle);
      context.closePath();
    }
    context.stroke();
    if (radius < this.clearance + MIN_LABELLED_RING_GAP) return;
    // A circle's label stays below it. A sector has no arc there, so its label keeps to a corner.
    const [x, y] = isSector && !hasOutline ? pointOnArc(forward, left, radius, -halfAngle) : [0, radius];
    this.labels.push({ name, color: style.color, x, y, isQuiet: true });
  }

  /**
   * Draws a line from the agent through some stops, and a ring round the last.
   * @param {LineStyle} style
   * @param {Name} name
   * @param {Point[]} stops
   */
  route(style, name, stops) {
    const context = this.#beginPath(style);
    let reached = this.#position;
    context.moveTo(0, 0);
    for (const stop of stops) {
      // A stop has no z, since an agent keeps its height on the way.
      reached = this.#nearestImage(reached, inSpace(stop, reached[2]));
      context.lineTo(...this.#pixelsTo(reached));
    }
    const [x, y] = this.#pixelsTo(reached);
    context.stroke();
    this.#beginPath({ ...style, isDashed: false });
    context.arc(x, y, GOAL_RADIUS, 0, TAU);
    context.stroke();
    this.#labelAtAngle(name, style, Math.hypot(x, y) + GOAL_RADIUS, Math.atan2(y, x), true);
  }

  /**
   * Draws an arc that starts ahead of the agent.
   * @param {LineStyle} style
   * @param {Name} name
   * @param {number} radians Anticlockwise.
   */
  turn(style, name, radians) {
    const radius = this.clearance + TURN_GAP;
    if (Math.abs(radians) * radius < MIN_ARROW_LENGTH) return;
    const context = this.#beginPath(style);
    const { forward, left } = this.#axes(0);
    traceArc(context, forward, left, radius, Math.min(0, radians), Math.max(0, radians));
    context.stroke();
    const [x, y] = pointOnArc(forward, left, radius, radians);
    this.labels.push({ name, color: style.color, x, y, isQuiet: false });
  }

  /**
   * Adds arrows that point outward from the ring round the agent. Later ones lie on earlier ones.
   * @param {Arrow[]} arrows
   * @param {number} unitLength The pixels that a vector of 1 is drawn with.
   */
  addArrows(arrows, unitLength) {
    const { left, right, top, bottom } = this.edges;
    const viewShare = Math.min(1, Math.min(right - left, bottom - top) / FULL_SIZE_VIEW);
    for (const { style, name, vector } of arrows) {
      const [x, y] = this.#foreshorten(vector);
      const length = Math.hypot(x, y) * unitLength * viewShare;
      if (!(length >= MIN_ARROW_LENGTH)) continue;
      const angle = Math.atan2(y, x);
      const tip = this.clearance + length;
      this.#arrowShapes.push({ style, path: arrowPath(this.clearance, tip, style.width, angle) });
      this.shafts.push({ angle, length: tip });
      this.#labelAtAngle(name, style, tip, angle, false);
    }
  }

  /** Paints the arrows that have been added. */
  paintArrows() {
    const shapes = this.#arrowShapes;
    // A thin gap is rubbed out round the arrows, which sets them off from a crowd of their own colour.
    const context = this.#beginPath(ARROW_HALO);
    context.globalCompositeOperation = "destination-out";
    for (const { path } of shapes) context.stroke(path);
    context.globalCompositeOperation = "source-over";
    for (const { style, path } of shapes) this.#beginPath(style).fill(path);
  }

  /**
   * Asks for a label above the agent.
   * @param {Name} name
   */
  caption(name) {
    this.labels.push({ name, color: undefined, x: 0, y: -this.clearance, isQuiet: false });
  }

  /**
   * @param {Name} name
   * @param {LineStyle} style
   * @param {number} distance
   * @param {number} angle
   * @param {boolean} isQuiet
   */
  #labelAtAngle(name, { color }, distance, angle, isQuiet) {
    this.labels.push({ name, color, x: distance * Math.cos(angle), y: distance * Math.sin(angle), isQuiet });
  }

  /**
   * Where an agent is drawn in this frame, which is a little behind its true position.
   * @param {number} index
   */
  #positionAt(index) {
    const { view, viewport } = this.#frame;
    return [laggedX(view, index, viewport.lag), laggedY(view, index, viewport.lag), laggedZ(view, index, viewport.lag)];
  }

  /**
   * The image of a point that is nearest to another.
   * @param {number[]} from
   * @param {Point} to
   */
  #nearestImage(from, to) {
    const axisCount = this.#frame.viewport.space ? 3 : 2;
    const offset = inSpace(to).map((coordinate, axis) =>
      axis < axisCount ? shortestOffset(coordinate - from[axis], this.#bounds, axis) : 0,
    );
    return along(from, offset, 1);
  }

  /**
   * The pixels from the agent to a point of the world.
   * @param {number[]} point
   * @returns {[number, number]}
   */
  #pixelsTo(point) {
    const { space, pixelRatio } = this.#frame.viewport;
    if (!space) return [(point[0] - this.#position[0]) * this.#scale, (this.#position[1] - point[1]) * this.#scale];
    const [x, y] = space.lens.toScreen(point);
    return [x / pixelRatio + this.edges.left, y / pixelRatio + this.edges.top];
  }

  /**
   * Where a vector at the agent leads on the canvas. It is shorter if it points toward the eye or away.
   * @param {Point} vector
   */
  #foreshorten(vector) {
    return this.#frame.viewport.space?.lens.foreshorten(this.#position, inSpace(vector)) ?? [vector[0], -vector[1]];
  }

  /**
   * Where the agent's own axes lead on the canvas.
   * @param {number} pitch With 0, they are those of level flight.
   */
  #axes(pitch) {
    const cos = Math.cos(this.#heading);
    const sin = Math.sin(this.#heading);
    return {
      forward: this.#foreshorten([cos * Math.cos(pitch), sin * Math.cos(pitch), Math.sin(pitch)]),
      left: this.#foreshorten([-sin, cos, 0]),
      up: this.#foreshorten([-cos * Math.sin(pitch), -sin * Math.sin(pitch), Math.cos(pitch)]),
    };
  }

  /** @param {LineStyle} style */
  #beginPath({ width, opacity, color = this.#textColor, isDashed }) {
    const context = this.#context;
    context.strokeStyle = color;
    context.fillStyle = color;
    context.globalAlpha = opacity;
    context.lineWidth = width;
    context.setLineDash(isDashed ? DASH_PATTERN : []);
    context.beginPath();
    return context;
  }
}

/**
 * Adds an arc about the origin to the context's path. Its angles run from one axis toward another.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} first
 * @param {number[]} second
 * @param {number} radius
 * @param {number} start
 * @param {number} end
 */
function traceArc(context, first, second, radius, start, end) {
  // The transform is taken off before the path is stroked, so the line keeps its width.
  context.save();
  context.transform(first[0], first[1], second[0], second[1], 0, 0);
  context.arc(0, 0, radius, start, end);
  context.restore();
}

/**
 * The point at an angle on such an arc.
 * @param {number[]} first
 * @param {number[]} second
 * @param {number} radius
 * @param {number} angle
 */
function pointOnArc(first, second, radius, angle) {
  return first.map((part, axis) => radius * (part * Math.cos(angle) + second[axis] * Math.sin(angle)));
}

/**
 * The outline of an arrow that points away from the origin.
 * @param {number} start How far its tail is from the origin.
 * @param {number} tip How far its tip is.
 * @param {number} width That of its shaft.
 * @param {number} angle
 */
function arrowPath(start, tip, width, angle) {
  // A short arrow is all head, and the head shrinks with it.
  const headSize = Math.min(width, (tip - start) / ARROWHEAD.length);
  const neck = tip - ARROWHEAD.length * headSize;
  const oneSide = [
    [start, width / 2],
    [neck, width / 2],
    [neck, ARROWHEAD.halfWidth * headSize],
  ];
  const otherSide = oneSide.map(([along, across]) => [along, -across]).reverse();
  const path = new Path2D();
  for (const [index, [along, across]] of [...oneSide, [tip, 0], ...otherSide].entries()) {
    const x = along * Math.cos(angle) - across * Math.sin(angle);
    const y = along * Math.sin(angle) + across * Math.cos(angle);
    if (index === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  }
  path.closePath();
  return path;
}
