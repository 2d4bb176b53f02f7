import { html, nothing } from "lit";
import { drawMind, SERIES } from "./overlay.js";
import { Panel, toggle } from "./panel.js";

/** @import { Inspection, Mind, Point, World } from "../api/index.js" */
/** @import { DrawDetail } from "../element/index.js" */

/** A larger tree shows only what has begun. */
const MOST_NODES = 200;

/** @param {number} value */
const number = (value) => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);
/** @param {Point | null} at */
const point = (at) => (at ? `${number(at[0])}, ${number(at[1])}` : "none");
/** @param {Record<string, unknown>} rows */
const facts = (rows) =>
  html`<dl>${Object.entries(rows).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
/** @param {string} colour */
const swatch = (colour) =>
  html`<svg class="swatch" viewBox="0 0 2 2" aria-hidden="true"><circle cx="1" cy="1" r="1" fill=${colour}></circle></svg>`;

/**
 * @param {Mind | null} mind
 * @returns {unknown}
 */
function describe(mind) {
  if (!mind) return html`<p>No mind.</p>`;
  if (mind.type === "steering") {
    const rows = mind.rules.map(
      (rule, index) =>
        html`<tr><th scope="row">${swatch(SERIES[index % SERIES.length])} ${rule.type}</th><td>${rule.weight}</td><td>${point(rule.weighted)}</td></tr>`,
    );
    return html`<table>
        <tr><th scope="col">Rule</th><th scope="col">Weight</th><th scope="col">Pull</th></tr>${rows}
        <tr><th scope="row">${swatch("currentColor")} wanted velocity</th><td></td><td>${point(mind.wanted)}</td></tr>
      </table>
      ${facts({ Neighbours: mind.neighbors.length, "Neighbour radius": mind.neighborRadius, "Avoidance radius": mind.avoidanceRadius })}`;
  }
  if (mind.type === "brain") {
    const sensed = `${mind.agents.length} agents, ${mind.things.length} things`;
    return html`${facts({ Brain: mind.name, Senses: sensed, Acceleration: number(mind.accel), "Turn rate": number(mind.turn), Collided: mind.collided ? "yes" : "no", Memory: JSON.stringify(mind.memory).slice(0, 300) })}
      ${mind.error ? html`<p class="error">${mind.error}</p>` : nothing}`;
  }
  const nodes = mind.nodes
    .filter((node) => mind.nodes.length <= MOST_NODES || node.running || node.begun)
    .slice(0, MOST_NODES);
  const lines = nodes.map(({ name, depth, running, tree, left }) => {
    const rest = left === undefined ? "" : name === "counter" ? `${left} to go` : `${number(left)} s`;
    return html`<li aria-current=${running}>${"\u2003".repeat(depth)}${name.replaceAll("_", "_\u200b")} <i>${tree}${rest}</i></li>`;
  });
  const { target, route, speedMultiplier, animation } = mind.state;
  return html`${facts({ Tree: mind.name, Target: point(target), Waypoints: route.length, "Speed multiplier": speedMultiplier, Animation: animation })}
    <ol class="tree">${lines}</ol>${mind.steering ? describe(mind.steering) : nothing}`;
}

/** Why the selected agent moves as it does. */
export default class Inspector extends Panel {
  isLive = true;

  open() {
    this.on("select", (event) => {
      // Looking at a deer should not wound it.
      event.preventDefault();
      if (this.stage.camera.follow !== null) this.stage.camera.follow = this.stage.selected;
      this.update();
    });
    super.open();
  }

  /**
   * @param {World | null} world
   * @returns {Inspection | undefined}
   */
  #agent(world) {
    const id = this.stage.selected;
    return world && id !== null && world.view().id.includes(id) ? world.inspect(id) : undefined;
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  drawn(world, frame) {
    const agent = this.#agent(world);
    if (agent) drawMind(frame, agent, world.view(), getComputedStyle(this.host).color);
  }

  /** @param {World | null} world */
  render(world) {
    const [agent, { stage }] = [this.#agent(world), this];
    const next = () => {
      const ids = world?.agents().id;
      stage.selected = ids?.find((id) => id > (stage.selected ?? 0)) ?? ids?.[0] ?? null;
    };
    const actions = html`<div class="row">
      <button @click=${next}>Next agent</button>
      ${agent?.body === "walker" ? html`<button @click=${() => this.attempt((it) => it.hit(agent.id))}>Hit it</button>` : nothing}
      ${agent ? toggle("Follow", stage.camera.follow === agent.id, (isOn) => [Object.assign(stage.camera, { follow: isOn ? agent.id : null }), this.redraw()]) : nothing}
    </div>`;
    if (!agent) return html`${actions}<p>Click any agent to see why it moves as it does.</p>`;
    const wounds = agent.body === "walker" ? { Health: agent.health } : {};
    return html`${actions}
      <h3>${agent.prefab} ${agent.id}</h3>
      ${facts({ Position: point([agent.x, agent.y]), Speed: `${number(agent.speed)}${agent.speedFactor === 1 ? "" : ` (× ${agent.speedFactor})`}`, Groups: agent.groups.join(", ") || "none", Hive: agent.hive ?? "none", ...wounds })}
      <section aria-label="Mind"><h3>Mind</h3>${describe(agent.mind)}</section>
      ${agent.assigned ? html`<section aria-label="Remembered mind"><h3>Remembered mind</h3>${describe(agent.remembered)}</section>` : nothing}`;
  }
}
