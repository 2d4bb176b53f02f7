// Describes one agent and its mind in tables and lists. Every number comes from `inspect`.
import { html, nothing } from "lit";
import { looksAtNeighbors } from "../../element/senses.js";
import { senseColor, seriesColor } from "../../element/series-colors.js";
import { labelOf } from "./inputs.js";

/** @import { BrainMind, Inspection, Mind, Point, SteeringMind, TreeMind } from "../../api/index.js" */
/** @import { Sense } from "../../element/senses.js" */

/**
 * Where a vector at the agent leads on the stage, to the right and up.
 * @typedef {(vector: Point) => number[]} OnStage
 */

/** A tree with more nodes than this shows only those that have begun. */
const MAX_NODES = 200;
/** This is a few lines in the drawer. A memory can be far longer. */
const MAX_MEMORY_LENGTH = 300;
/** A number that is nearer to 0 than this is shown as 0, because it could otherwise read "-0.00". */
const ROUNDS_TO_ZERO = 0.005;
/** A sense lists this many of its members, which fill a line or two. */
const MAX_LISTED_MEMBERS = 8;
/** A model's own numbers may be of any size, so they are shown to so many digits and not decimals. */
const SIGNIFICANT_DIGITS = 4;

/** Unlike ordinary spaces, these are not collapsed, so they can indent a line. */
const EM_SPACE = "\u2003";
/** This lets a long name break onto the next line. */
const ZERO_WIDTH_SPACE = "\u200b";

/** @param {number} value */
function formatNumber(value) {
  return (Math.abs(value) < ROUNDS_TO_ZERO ? 0 : value).toFixed(2);
}

/** @param {number} value */
function formatAnySize(value) {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS)));
}

/** @param {string} color */
function swatch(color) {
  return html`<svg class="swatch" viewBox="0 0 2 2" aria-hidden="true"><circle
    cx="1" cy="1" r="1" fill=${color}></circle></svg>`;
}

/** @param {Point | null} point */
function formatPoint(point) {
  return point ? point.map((coordinate, axis) => `${"xyz"[axis]} ${formatNumber(coordinate)}`).join(", ") : "none";
}

/** @param {Record<string, unknown>} facts Each value, by its label. */
function factList(facts) {
  const items = Object.entries(facts).map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`);
  return html`<dl>${items}</dl>`;
}

/**
 * An arrow that points the way of a pull, as the overlay's does on the stage, and the pull's strength.
 * @param {Point} pull
 * @param {string} color
 * @param {OnStage} onStage
 */
function describePull(pull, color, onStage) {
  const strength = Math.hypot(...pull);
  if (strength < ROUNDS_TO_ZERO) return "none";
  const [x, y] = onStage(pull);
  const degrees = Math.round((Math.atan2(y, x) * 180) / Math.PI);
  // The y axis of SVG points down, so its angles turn the other way.
  const arrow = html`<svg class="arrow" viewBox="-8 -8 16 16" role="img" aria-label="toward ${degrees} degrees"><path
    d="M-6 0H6M2-4 6 0 2 4" stroke=${color} transform="rotate(${-degrees})"></path></svg>`;
  // An arrow on a flat screen cannot tell all of a direction in space.
  const parts = pull.length === 3 ? html`<small>${formatPoint(pull)}</small>` : nothing;
  return html`${formatNumber(strength)} ${arrow}${parts}`;
}

/**
 * A row of the table of rules. Its dot has the colour of the arrow that the overlay draws for it.
 * @param {{ color: string, name: string, weight: string, pull: Point }} row
 * @param {OnStage} onStage
 */
function pullRow({ color, name, weight, pull }, onStage) {
  const dot = swatch(color);
  return html`<tr><th scope="row">${dot} ${name}</th><td>${weight}</td><td>${describePull(pull, color, onStage)}</td></tr>`;
}

/**
 * @param {SteeringMind} mind
 * @param {OnStage} onStage
 */
function steeringDetails(mind, onStage) {
  const ruleRows = mind.rules.map((rule, index) =>
    pullRow(
      {
        color: seriesColor(index),
        name: rule.label || labelOf(rule.type),
        weight: formatAnySize(rule.weight),
        pull: rule.weighted,
      },
      onStage,
    ),
  );
  const totalPull = mind.wanted.map((_, axis) => mind.rules.reduce((sum, rule) => sum + rule.weighted[axis], 0));
  const facts = {
    "Wanted speed": `${formatNumber(Math.hypot(...mind.wanted))}, which is that pull times its drive`,
  };
  const neighborFacts = {
    Neighbours: mind.neighbors.length,
    "Neighbour radius": mind.neighborRadius,
    "Avoidance radius": mind.avoidanceRadius,
  };
  return html`<table>
      <tr><th scope="col">Rule</th><th scope="col">Weight</th><th scope="col">Pull</th></tr>${ruleRows}
      ${pullRow({ color: "currentColor", name: "All together", weight: "", pull: totalPull }, onStage)}
    </table>
    ${factList(looksAtNeighbors(mind) ? { ...facts, ...neighborFacts } : facts)}`;
}

/** @param {BrainMind} mind */
function brainDetails(mind) {
  const facts = {
    Brain: mind.name,
    Senses: `${mind.agents.length} agents, ${mind.things.length} things`,
    Acceleration: formatNumber(mind.accel),
    "Turn rate": `${formatNumber(mind.turn)} radians a second`,
    Collided: mind.collided ? "yes" : "no",
    Memory: JSON.stringify(mind.memory).slice(0, MAX_MEMORY_LENGTH),
  };
  return html`${factList(facts)}
    ${mind.error ? html`<p class="error">${mind.error}</p>` : nothing}`;
}

/**
 * What a node has left to do: repeats for a counter, and seconds for any other.
 * @param {TreeMind["nodes"][number]} node
 */
function formatRemainder({ name, left }) {
  if (left === undefined) return "";
  return name === "counter" ? `${left} to go` : `${formatNumber(left)} s`;
}

/** @param {TreeMind["nodes"][number]} node */
function treeLine(node) {
  const indent = EM_SPACE.repeat(node.depth);
  const name = node.name.replaceAll("_", `_${ZERO_WIDTH_SPACE}`);
  return html`<li aria-current=${node.running}>${indent}${name} <i>${node.tree}${formatRemainder(node)}</i></li>`;
}

/**
 * @param {TreeMind} mind
 * @param {OnStage} onStage
 */
function treeDetails(mind, onStage) {
  const isSmall = mind.nodes.length <= MAX_NODES;
  const nodes = isSmall ? mind.nodes : mind.nodes.filter((node) => node.running || node.begun).slice(0, MAX_NODES);
  const { target, route, speedMultiplier, animation } = mind.state;
  const facts = {
    Tree: mind.name,
    Target: formatPoint(target),
    Waypoints: route.length,
    "Speed multiplier": speedMultiplier,
    Animation: animation,
  };
  return html`${factList(facts)}
    <ol class="tree">${nodes.map(treeLine)}</ol>${mind.steering ? steeringDetails(mind.steering, onStage) : nothing}`;
}

/**
 * @param {string} title
 * @param {Mind | null} mind
 * @param {OnStage} onStage
 */
function mindSection(title, mind, onStage) {
  let details = html`<p>No mind.</p>`;
  if (mind?.type === "steering") details = steeringDetails(mind, onStage);
  if (mind?.type === "brain") details = brainDetails(mind);
  if (mind?.type === "tree") details = treeDetails(mind, onStage);
  return html`<section aria-label=${title}><h3>${title}</h3>${details}</section>`;
}

/** @param {Inspection["vars"]} vars */
function varSection(vars) {
  const facts = Object.entries(vars).map(([name, value]) => [name, formatAnySize(value)]);
  if (facts.length === 0) return nothing;
  return html`<section aria-label="Vars"><h3>Vars</h3>${factList(Object.fromEntries(facts))}</section>`;
}

/** @param {Sense} sense */
function describeMembers({ members, isOfObstacles }) {
  if (members.length === 0) return "none";
  const noun = (isOfObstacles ? "obstacle" : "agent") + (members.length === 1 ? "" : "s");
  const more = members.length > MAX_LISTED_MEMBERS ? ", …" : "";
  return `${members.length} ${noun}: ${members.slice(0, MAX_LISTED_MEMBERS).join(", ")}${more}`;
}

/** @param {Sense[]} senses */
function senseSection(senses) {
  if (senses.length === 0) return nothing;
  const items = senses.map(
    (sense, index) => html`<dt>${swatch(senseColor(index))} ${sense.name}</dt><dd>${describeMembers(sense)}</dd>`,
  );
  return html`<section aria-label="Senses"><h3>Senses</h3><dl>${items}</dl></section>`;
}

/** @param {Inspection["steps"]} steps */
function stepSection(steps) {
  if (steps.length === 0) return nothing;
  const rows = steps.map(
    ({ label, when, rate }, index) => html`<tr><th scope="row">${label || `Step ${index + 1}`}</th>
      <td>${when ? "yes" : "no"}</td><td>${rate === null ? "–" : `${formatAnySize(rate)} a second`}</td></tr>`,
  );
  return html`<section aria-label="Steps"><h3>Steps</h3><table>
    <tr><th scope="col">Step</th><th scope="col">When</th><th scope="col">Rate</th></tr>${rows}
  </table></section>`;
}

/**
 * @param {Inspection} agent
 * @param {Sense[]} senses
 * @param {OnStage} onStage
 */
export function agentDetails(agent, senses, onStage) {
  const { x, y, z, heading, pitch } = agent;
  const speedFactor = agent.speedFactor === 1 ? "" : ` (× ${formatAnySize(agent.speedFactor)})`;
  /** @type {Record<string, unknown>} */
  const facts = {
    Position: formatPoint(z === undefined ? [x, y] : [x, y, z]),
    ...(pitch !== undefined && {
      Heading: `${formatNumber(heading)} radians`,
      Pitch: `${formatNumber(pitch)} radians`,
    }),
    Speed: `${formatNumber(agent.speed)} units a second${speedFactor}`,
    Groups: agent.groups.join(", ") || "none",
    Hive: agent.hive ?? "none",
  };
  if (agent.driven) facts["Driven at"] = `${formatPoint(agent.driven)} units a second`;
  if (agent.body === "walker") facts.Health = agent.health;
  return html`<h3>${agent.prefab} ${agent.id}</h3>
    ${factList(facts)}
    ${varSection(agent.vars)}
    ${stepSection(agent.steps)}
    ${senseSection(senses)}
    ${mindSection(agent.driven ? "Waiting mind" : "Mind", agent.mind, onStage)}
    ${agent.assigned ? mindSection("Remembered mind", agent.remembered, onStage) : nothing}`;
}
