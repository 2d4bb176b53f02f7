// The Inspect panel: why the selected agent moves as it does.
import { html, nothing } from "lit";
import { sensesOf } from "../../element/senses.js";
import { agentDetails } from "../widgets/agent-details.js";
import { checkbox } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { Inspection, Point, World } from "../../api/index.js" */

export default class InspectPanel extends Panel {
  isLive = true;

  open() {
    this.listen("select", (event) => this.#onSelect(event));
    this.figure._overlays.isInspecting = true;
    super.open();
  }

  close() {
    this.figure._overlays.isInspecting = false;
    super.close();
  }

  /** @param {Event} event */
  #onSelect(event) {
    // This cancels the hit that a click deals, since looking at a deer should not wound it.
    event.preventDefault();
    const { camera, selected } = this.figure;
    if (camera.follow !== null) camera.follow = selected;
    this.update();
  }

  /**
   * The selected agent, if there is one and it is still in the world.
   * @param {World | null} world
   * @returns {Inspection | undefined}
   */
  #inspectSelected(world) {
    const id = this.figure.selected;
    if (!world || id === null || !world.view().id.includes(id)) return undefined;
    return world.inspect(id);
  }

  /**
   * Selects the agent with the next id, or the first after the last.
   * @param {World | null} world
   */
  #selectNext(world) {
    const ids = world?.agents().id;
    const currentId = this.figure.selected ?? 0;
    this.figure.selected = ids?.find((id) => id > currentId) ?? ids?.[0] ?? null;
  }

  /** @param {World | null} world */
  render(world) {
    const agent = this.#inspectSelected(world);
    const actions = html`<div class="row">
      <button @click=${() => this.#selectNext(world)}>Next agent</button>
      ${agent?.body === "walker" ? this.#hitButton(agent.id) : nothing}
      ${agent ? this.#followCheckbox(agent.id) : nothing}
    </div>`;
    if (!world || !agent) return html`${actions}<p>Click any agent to see why it moves as it does.</p>`;
    return html`${actions} ${agentDetails(agent, sensesOf(world, agent), (vector) => this.#onStage(agent, vector))}`;
  }

  /**
   * Where a vector at an agent leads on the stage, to the right and up.
   * @param {Inspection} agent
   * @param {Point} vector
   */
  #onStage({ x, y, z }, vector) {
    if (z === undefined) return vector;
    const [right, down] = this.figure.camera.lens().foreshorten([x, y, z], vector);
    return [right, -down];
  }

  /** @param {number} id */
  #hitButton(id) {
    return html`<button @click=${() => this.attempt((world) => world.hit(id))}>Hit it</button>`;
  }

  /** @param {number} id */
  #followCheckbox(id) {
    const { camera } = this.figure;
    return checkbox("Follow", camera.follow === id, (isChecked) => {
      camera.follow = isChecked ? id : null;
      this.figure.redraw();
    });
  }
}
