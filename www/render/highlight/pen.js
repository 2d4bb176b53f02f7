// Draws rings, links and arrows about one agent, and notes where each would like its label.
// What it is given is in the world, where y is up. The context is in CSS pixels, where y is down.
import { selectionRadius } from "../agents.js";
import { TAU } from "../painters/painter.js";
import { laggedX, laggedY } from "../viewport.js";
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
  /** The CSS pixels in a world unit. */
  #scale;
  /** Where the agent is drawn, in the world. */
  #position;
  /** The agent's heading on the canvas, where angles run clockwise. */
  #heading;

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
    this.#scale = viewport.scale / pixelRatio;
    this.#position = this.#positionAt(index);
    this.#heading = -Math.atan2(view.dirY[index], view.dirX[index]);

    const x = viewport.left / pixelRatio + this.#position[0] * this.#scale;
    const y = viewport.top / pixelRatio - this.#position[1] * this.#scale;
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
      const [x, y] = this.#offset(this.#position, point);
      const distance = Math.hypot(x, y);
      if (distance <= this.clearance) continue;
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
   * Draws a circle round the agent, or the sector of it that the agent faces.
   * @param {LineStyle} style
   * @param {Name} name
   * @param {number} worldRadius
   * @param {number | null} [fieldOfView] In radians.
   */
  range(style, name, worldRadius, fieldOfView) {
    const radius = worldRadius * this.#scale;
    if (!(radius > 0)) return;
    const context = this.#beginPath(style);
    const halfAngle = Math.min(fieldOfView ?? TAU, TAU) / 2;
    const isSector = halfAngle < Math.PI;
    if (isSector) context.moveTo(0, 0);
    context.arc(0, 0, radius, this.#heading - halfAngle, this.#heading + halfAngle);
    context.closePath();
    context.stroke();
    if (radius < this.clearance + MIN_LABELLED_RING_GAP) return;
    // A circle's label stays below it. A sector has no arc there, so its label keeps to a corner.
    this.#labelAtAngle(name, style, radius, isSector ? this.#heading + halfAngle : Math.PI / 2, true);
  }

  /**
   * Draws a line from the agent through some stops, and a ring round the last.
   * @param {LineStyle} style
   * @param {Name} name
   * @param {Point[]} stops
   */
  route(style, name, stops) {
    const context = this.#beginPath(style);
    let x = 0;
    let y = 0;
    context.moveTo(x, y);
    for (const [index, stop] of stops.entries()) {
      const step = this.#offset(stops[index - 1] ?? this.#position, stop);
      x += step[0];
      y += step[1];
      context.lineTo(x, y);
    }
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
    context.arc(0, 0, radius, this.#heading, this.#heading - radians, radians > 0);
    context.stroke();
    this.#labelAtAngle(name, style, radius, this.#heading - radians, false);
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
      const length = Math.hypot(vector[0], vector[1]) * unitLength * viewShare;
      if (!(length >= MIN_ARROW_LENGTH)) continue;
      const angle = -Math.atan2(vector[1], vector[0]);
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
   * @returns {Point}
   */
  #positionAt(index) {
    const { view, viewport } = this.#frame;
    return [laggedX(view, index, viewport.lag), laggedY(view, index, viewport.lag)];
  }

  /**
   * The pixels from one point of the world to the nearest image of another.
   * @param {Point} from
   * @param {Point} to
   */
  #offset(from, to) {
    return [
      shortestOffset(to[0] - from[0], this.#bounds, 0) * this.#scale,
      -shortestOffset(to[1] - from[1], this.#bounds, 1) * this.#scale,
    ];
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
