// Draws an agent's mind over the world: what it senses, and where it wants to go.
// Every number comes from `inspect`. The context is in world units, with y up.

import { SERIES_COLORS, senseColor, seriesColor } from "../../render/series-colors.js";
import { looksAtNeighbors } from "../model/senses.js";

/** @import { BrainMind, Inspection, Point, SteeringMind, TreeMind, View } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { Sense } from "../model/senses.js" */

/**
 * @typedef {object} LineStyle
 * @property {number} width In CSS pixels.
 * @property {number} opacity
 * @property {string} [color] The colour of the page's text, unless given.
 * @property {boolean} [isDashed]
 */

/** What an agent senses is faint, and what it does is bold. */
const LINES = /** @satisfies {Record<string, LineStyle>} */ ({
  range: { width: 1, opacity: 0.5 },
  avoidanceRange: { width: 1, opacity: 0.5, isDashed: true },
  neighbor: { width: 1, opacity: 0.25 },
  senseRange: { width: 1.25, opacity: 0.9 },
  sensedAgent: { width: 1, opacity: 0.35 },
  sensedThing: { width: 1.5, opacity: 0.9, color: SERIES_COLORS.amber, isDashed: true },
  totalPull: { width: 3.5, opacity: 0.9 },
  rulePull: { width: 2, opacity: 1 },
  route: { width: 1.5, opacity: 0.9, color: SERIES_COLORS.blue, isDashed: true },
  goal: { width: 2, opacity: 1, color: SERIES_COLORS.blue },
  acceleration: { width: 2, opacity: 1, color: SERIES_COLORS.blue },
  turn: { width: 2, opacity: 1, color: SERIES_COLORS.pink },
});

/** Lines to all of a dense crowd would be a solid blot. */
const MAX_LINKS = 200;

// These lengths are in CSS pixels, so that they look the same at any zoom.
const DASH_PATTERN = [4, 5];
const GOAL_RADIUS = 5;
/** An arrow that is shorter than this would be nothing but its head. */
const MIN_ARROW_LENGTH = 2;
const ARROWHEAD = { length: 7, radians: 0.45 };
/** This is the length of a pull of 1. If the weights add up to more than the limit, all arrows shrink to fit. */
const PULL_ARROW = { length: 110, weightLimit: 2.5 };
/** A formula's move may have any length. If an arrow would be longer than this, all shrink to fit. */
const MAX_FORMULA_ARROW_LENGTH = 120;
/** An acceleration's arrow always clears the body, and then grows toward a bound. */
const ACCELERATION_ARROW = { minLength: 35, maxGrowth: 30 };
/** A turn's arc clears the body by some radii and some pixels, and shows the turn of so many seconds. */
const TURN_ARC = { radii: 2.4, gap: 5, seconds: 0.25 };

/**
 * @param {DrawDetail} frame
 * @param {Inspection} agent
 * @param {Sense[]} senses
 * @param {View} view
 * @param {string} textColor
 */
export function drawMind(frame, agent, senses, view, textColor) {
  const pen = new Pen(frame, agent, view, textColor);
  for (const [index, { radius, fieldOfView, members, isOfObstacles }] of senses.entries()) {
    const color = senseColor(index);
    if (radius !== undefined && radius > 0) pen.range({ ...LINES.senseRange, color }, radius, fieldOfView);
    if (!isOfObstacles) pen.linksToAgents({ ...LINES.sensedAgent, color }, members);
  }
  const { mind } = agent;
  if (mind?.type === "steering") drawSteering(pen, mind);
  if (mind?.type === "tree") drawTree(pen, mind);
  if (mind?.type === "brain") drawBrain(pen, mind, agent);
}

/**
 * @param {Pen} pen
 * @param {SteeringMind} mind
 */
function drawSteering(pen, mind) {
  const { rules } = mind;
  if (looksAtNeighbors(mind)) {
    pen.range(LINES.range, mind.neighborRadius, mind.fieldOfView);
    pen.range(LINES.avoidanceRange, mind.avoidanceRadius);
    pen.linksToAgents(LINES.neighbor, mind.neighbors);
  }

  const totalPull = [0, 1].map((axis) => rules.reduce((sum, rule) => sum + rule.weighted[axis], 0));
  const unitLength = pen.toWorldUnits(pixelsPerPull(rules, totalPull));
  pen.arrow(LINES.totalPull, totalPull, unitLength);
  for (const [index, rule] of rules.entries()) {
    pen.arrow({ ...LINES.rulePull, color: seriesColor(index) }, rule.weighted, unitLength);
  }
}

/**
 * How long the arrow for a pull of 1 is, in CSS pixels.
 * @param {SteeringMind["rules"]} rules
 * @param {Point} totalPull
 */
function pixelsPerPull(rules, totalPull) {
  // The weight of a built-in rule is the most that it can pull, while that of a formula says nothing.
  const builtIn = rules.filter(({ type }) => type !== "formula");
  const totalWeight = builtIn.reduce((sum, rule) => sum + Math.abs(rule.weight), 0);
  const pixels = PULL_ARROW.length / Math.max(1, totalWeight / PULL_ARROW.weightLimit);
  if (builtIn.length === rules.length) return pixels;
  const pulls = [totalPull, ...rules.map((rule) => rule.weighted)];
  return Math.min(pixels, MAX_FORMULA_ARROW_LENGTH / Math.max(...pulls.map(([x, y]) => Math.hypot(x, y))));
}

/**
 * @param {Pen} pen
 * @param {TreeMind} mind
 */
function drawTree(pen, { steering, state }) {
  if (steering) drawSteering(pen, steering);
  if (!state.target) return;
  const stops = [state.target, ...state.route];
  pen.polylines(LINES.route, [[pen.origin, ...stops]]);
  pen.arc(LINES.goal, { center: stops.at(-1), radius: pen.toWorldUnits(GOAL_RADIUS), start: 0, sweep: 2 * Math.PI });
}

/**
 * @param {Pen} pen
 * @param {BrainMind} mind
 * @param {Inspection} agent
 */
function drawBrain(pen, mind, { heading, radius }) {
  pen.range(LINES.range, mind.sensorRadius);
  pen.linksToAgents(LINES.sensedAgent, mind.agents);
  pen.links(LINES.sensedThing, mind.things);

  const { minLength, maxGrowth } = ACCELERATION_ARROW;
  const signedLength = Math.tanh(mind.accel) * maxGrowth + Math.sign(mind.accel) * minLength;
  pen.arrow(LINES.acceleration, [Math.cos(heading), Math.sin(heading)], pen.toWorldUnits(signedLength));

  const arcRadius = TURN_ARC.radii * radius + pen.toWorldUnits(TURN_ARC.gap);
  pen.arc(LINES.turn, { center: pen.origin, radius: arcRadius, start: heading, sweep: mind.turn * TURN_ARC.seconds });
}

/** Strokes shapes about one agent. */
class Pen {
  #frame;
  #heading;
  #view;
  #textColor;

  /**
   * @param {DrawDetail} frame
   * @param {Inspection} agent
   * @param {View} view
   * @param {string} textColor
   */
  constructor(frame, agent, view, textColor) {
    this.#frame = frame;
    this.#heading = agent.heading;
    this.#view = view;
    this.#textColor = textColor;
    /** Where the agent is drawn. */
    this.origin = this.#positionOf(agent.id);
  }

  /** @param {number} pixels */
  toWorldUnits(pixels) {
    return pixels / this.#frame.scale;
  }

  /**
   * @param {LineStyle} style
   * @param {Point[][]} lines
   */
  polylines(style, lines) {
    const context = this.#beginPath(style);
    for (const points of lines) {
      context.moveTo(points[0][0], points[0][1]);
      for (const [x, y] of points) context.lineTo(x, y);
    }
    context.stroke();
  }

  /**
   * Draws a line from the agent to each point.
   * @param {LineStyle} style
   * @param {Point[]} points
   */
  links(style, points) {
    const lines = points.map((point) => [this.origin, point]);
    this.polylines(style, lines);
  }

  /**
   * @param {LineStyle} style
   * @param {number[]} ids
   */
  linksToAgents(style, ids) {
    const positions = ids.slice(0, MAX_LINKS).map((id) => this.#positionOf(id));
    this.links(style, positions);
  }

  /**
   * Draws a circle round the agent, or the sector of it that the agent faces.
   * @param {LineStyle} style
   * @param {number} radius
   * @param {number | null} [fieldOfView] In radians.
   */
  range(style, radius, fieldOfView) {
    const context = this.#beginPath(style);
    const [x, y] = this.origin;
    const halfAngle = (fieldOfView ?? 2 * Math.PI) / 2;
    if (fieldOfView) context.moveTo(x, y);
    context.arc(x, y, radius, this.#heading - halfAngle, this.#heading + halfAngle);
    context.closePath();
    context.stroke();
  }

  /**
   * @param {LineStyle} style
   * @param {{ center: Point, radius: number, start: number, sweep: number }} arc The angles are in radians.
   */
  arc(style, { center, radius, start, sweep }) {
    const context = this.#beginPath(style);
    context.arc(center[0], center[1], radius, start, start + sweep, sweep < 0);
    context.stroke();
  }

  /**
   * Draws an arrow from the agent.
   * @param {LineStyle} style
   * @param {Point} vector
   * @param {number} unitLength The length, in world units, that a vector of 1 is drawn with.
   */
  arrow(style, [dx, dy], unitLength) {
    const isTooShort = Math.hypot(dx, dy) * unitLength * this.#frame.scale < MIN_ARROW_LENGTH;
    const tip = [this.origin[0] + dx * unitLength, this.origin[1] + dy * unitLength];
    const headLength = this.toWorldUnits(ARROWHEAD.length);
    const [leftBarb, rightBarb] = [ARROWHEAD.radians, -ARROWHEAD.radians].map((offset) => {
      const angle = Math.atan2(dy, dx) + offset;
      return [tip[0] - headLength * Math.cos(angle), tip[1] - headLength * Math.sin(angle)];
    });
    this.polylines(style, isTooShort ? [] : [[this.origin, tip, leftBarb, tip, rightBarb]]);
  }

  /**
   * Where an agent is drawn in this frame, which is a little behind its true position.
   * @param {number} id
   * @returns {Point}
   */
  #positionOf(id) {
    const { x, y, dirX, dirY, speed } = this.#view;
    const { lag } = this.#frame;
    const index = this.#view.id.indexOf(id);
    return [x[index] - dirX[index] * speed[index] * lag, y[index] - dirY[index] * speed[index] * lag];
  }

  /** @param {LineStyle} style */
  #beginPath({ width, opacity, color = this.#textColor, isDashed }) {
    const { context } = this.#frame;
    context.strokeStyle = color;
    context.globalAlpha = opacity;
    context.lineWidth = this.toWorldUnits(width);
    context.lineCap = "round";
    context.lineJoin = "round";
    context.setLineDash(isDashed ? DASH_PATTERN.map((length) => this.toWorldUnits(length)) : []);
    context.beginPath();
    return context;
  }
}
