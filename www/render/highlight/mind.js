// Says what is drawn of an agent's mind: what it senses, and where it wants to go.
// Every number comes from `inspect`. Lengths are in CSS pixels, so that they look the same at any zoom.
import { SERIES_COLORS, senseColor, seriesColor } from "../series-colors.js";
import { looksAtNeighbors } from "./senses.js";

/** @import { BrainMind, Inspection, Point, SteeringMind, TreeMind } from "../../api/types.js" */
/** @import { LineStyle, Pen } from "./pen.js" */
/** @import { Sense } from "./senses.js" */

/** @typedef {"rules" | "radius" | "neighbors"} Part */

/**
 * What is known of the agent at one tick.
 * @typedef {object} Subject
 * @property {Inspection} agent
 * @property {Sense[]} senses
 * @property {Map<number, number>} indexById Where the agents that it senses are in the view.
 */

/** What an agent senses is faint, and what it does is bold. */
const LINES = /** @satisfies {Record<string, LineStyle>} */ ({
  range: { width: 1, opacity: 0.5 },
  avoidanceRange: { width: 1, opacity: 0.5, isDashed: true },
  neighbor: { width: 1.25, opacity: 0.55 },
  senseRange: { width: 1.25, opacity: 0.9 },
  sensedAgent: { width: 1.75, opacity: 0.95 },
  sensedThing: { width: 1.5, opacity: 0.9, color: SERIES_COLORS.amber, isDashed: true },
  totalPull: { width: 4, opacity: 1 },
  rulePull: { width: 2.25, opacity: 1 },
  route: { width: 1.5, opacity: 0.9, color: SERIES_COLORS.blue, isDashed: true },
  acceleration: { width: 2.25, opacity: 1, color: SERIES_COLORS.blue },
  turn: { width: 2.25, opacity: 1, color: SERIES_COLORS.pink },
});

/** Lines to all of a dense crowd would be a solid blot. */
const MAX_LINKS = 200;
/** Up to this many lines have their full opacity. More of them fade, but only down to this share of it. */
const LINK_FADING = { fromCount: 12, minShare: 0.4 };

/** This is the length of a pull of 1. If the weights add up to more than the limit, all arrows shrink to fit. */
const PULL_ARROW = { length: 110, weightLimit: 2.5 };
/** A formula's move may have any length. If an arrow would be longer than this, all shrink to fit. */
const MAX_PULL_ARROW_LENGTH = 120;
/** An acceleration's arrow is always long enough to be seen, and then grows toward a bound. */
const ACCELERATION_ARROW = { minLength: 20, maxGrowth: 30 };
/** A turn's arc shows the turn of this many seconds. */
const TURN_SECONDS = 0.25;

/**
 * @param {Pen} pen
 * @param {Subject} subject
 * @param {Part[]} parts
 */
export function drawMind(pen, { agent, senses }, parts) {
  if (parts.includes("radius")) drawRanges(pen, agent, senses);
  if (parts.includes("neighbors")) drawLinks(pen, agent, senses);
  if (!parts.includes("rules")) return;

  const steering = steeringOf(agent);
  if (agent.mind?.type === "tree") drawTree(pen, agent.mind);
  if (agent.mind?.type === "brain") drawBrain(pen, agent.mind, agent);
  if (steering) drawPulls(pen, steering);
}

/**
 * The steering rules that move an agent, be they its mind or a leaf of its tree.
 * @param {Inspection} agent
 */
function steeringOf({ mind }) {
  if (mind?.type === "tree") return mind.steering;
  return mind?.type === "steering" ? mind : undefined;
}

/**
 * The agents that are linked to, in lists that each have a style.
 * @param {Inspection} agent
 * @param {Sense[]} senses
 * @returns {{ style: LineStyle, ids: number[] }[]}
 */
function linkedAgents(agent, senses) {
  /** @type {{ style: LineStyle, ids: number[] }[]} */
  const lists = senses.map(({ members, isOfObstacles }, index) => ({
    style: { ...LINES.sensedAgent, color: senseColor(index) },
    ids: isOfObstacles ? [] : members,
  }));
  const steering = steeringOf(agent);
  if (steering && looksAtNeighbors(steering)) lists.push({ style: LINES.neighbor, ids: steering.neighbors });
  if (agent.mind?.type === "brain") lists.push({ style: LINES.neighbor, ids: agent.mind.agents });
  return lists.map(({ style, ids }) => {
    const share = Math.max(LINK_FADING.minShare, Math.min(1, LINK_FADING.fromCount / ids.length));
    return { style: { ...style, opacity: style.opacity * share }, ids: ids.slice(0, MAX_LINKS) };
  });
}

/**
 * The ids of all agents that a link may be drawn to.
 * @param {Inspection} agent
 * @param {Sense[]} senses
 */
export function sensedIds(agent, senses) {
  return linkedAgents(agent, senses).flatMap(({ ids }) => ids);
}

/**
 * @param {Pen} pen
 * @param {Inspection} agent
 * @param {Sense[]} senses
 */
function drawLinks(pen, agent, senses) {
  for (const { style, ids } of linkedAgents(agent, senses)) pen.linksToAgents(style, ids);
  if (agent.mind?.type === "brain") pen.links(LINES.sensedThing, agent.mind.things);
}

/**
 * @param {Pen} pen
 * @param {Inspection} agent
 * @param {Sense[]} senses
 */
function drawRanges(pen, agent, senses) {
  for (const [index, { name, radius = 0, fieldOfView }] of senses.entries()) {
    const style = { ...LINES.senseRange, color: senseColor(index) };
    pen.range(style, { key: `sense ${name}`, text: name }, radius, fieldOfView);
  }
  const steering = steeringOf(agent);
  if (steering && looksAtNeighbors(steering)) {
    pen.range(LINES.range, nameOf("neighbours"), steering.neighborRadius, steering.fieldOfView);
  }
  if (steering?.rules.some(({ type }) => type === "avoidance")) {
    pen.range(LINES.avoidanceRange, nameOf("too close"), steering.avoidanceRadius);
  }
  if (agent.mind?.type === "brain") pen.range(LINES.range, nameOf("senses"), agent.mind.sensorRadius);
}

/**
 * The name of something that an agent has only one of.
 * @param {string} text
 */
function nameOf(text) {
  return { key: text, text };
}

/**
 * A rule's type or a tree's leaf as plain words: `steeredCohesion` gives "steered cohesion".
 * @param {string} name
 */
function wordsOf(name) {
  return name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
}

/**
 * @param {Pen} pen
 * @param {SteeringMind} mind
 */
function drawPulls(pen, { rules }) {
  const totalPull = [0, 1, 2].map((axis) => rules.reduce((sum, rule) => sum + (rule.weighted[axis] ?? 0), 0));
  const arrows = rules.map(({ label, type, weighted }, index) => ({
    style: { ...LINES.rulePull, color: seriesColor(index) },
    name: { key: `rule ${index}`, text: label || wordsOf(type) },
    vector: weighted,
  }));
  // The longest go underneath, so that arrows which point the same way can all be seen.
  arrows.sort((a, b) => Math.hypot(...b.vector) - Math.hypot(...a.vector));
  // The sum of one rule would only double it.
  const sum = rules.length > 1 ? [{ style: LINES.totalPull, name: nameOf("sum"), vector: totalPull }] : [];
  pen.addArrows([...sum, ...arrows], pixelsPerPull(rules, totalPull));
}

/**
 * How long the arrow for a pull of 1 is.
 * @param {SteeringMind["rules"]} rules
 * @param {Point} totalPull
 */
function pixelsPerPull(rules, totalPull) {
  // The weight of a built-in rule is the most that it can pull, while that of a formula says nothing.
  const builtIn = rules.filter(({ type }) => type !== "formula");
  const totalWeight = builtIn.reduce((sum, rule) => sum + Math.abs(rule.weight), 0);
  const pixels = PULL_ARROW.length / Math.max(1, totalWeight / PULL_ARROW.weightLimit);
  const pulls = [totalPull, ...rules.map((rule) => rule.weighted)];
  return Math.min(pixels, MAX_PULL_ARROW_LENGTH / Math.max(...pulls.map((pull) => Math.hypot(...pull))));
}

/**
 * @param {Pen} pen
 * @param {TreeMind} mind
 */
function drawTree(pen, { state, running, steering }) {
  const leaf = running.at(-1);
  if (leaf && !steering) pen.caption({ key: "leaf", text: wordsOf(leaf) });
  if (state.target) pen.route(LINES.route, nameOf("target"), [state.target, ...state.route]);
}

/**
 * @param {Pen} pen
 * @param {BrainMind} mind
 * @param {Inspection} agent
 */
function drawBrain(pen, { accel, turn }, { heading, pitch = 0 }) {
  const { minLength, maxGrowth } = ACCELERATION_ARROW;
  const signedLength = Math.tanh(accel) * maxGrowth + Math.sign(accel) * minLength;
  const levelLength = Math.cos(pitch) * signedLength;
  const vector = [Math.cos(heading) * levelLength, Math.sin(heading) * levelLength, Math.sin(pitch) * signedLength];
  pen.addArrows([{ style: LINES.acceleration, name: nameOf("acceleration"), vector }], 1);
  pen.turn(LINES.turn, nameOf("turn"), turn * TURN_SECONDS);
}
