import { html, nothing } from "lit";
import { createWorld } from "../api/index.js";
import { CodeBox } from "./code-box.js";
import { sceneText } from "./files.js";
import { messageOf } from "./page.js";
import { fieldOf, menu, Panel } from "./panel.js";

/** @import { World } from "../api/index.js" */

const NOBODY = "nobody new";
const NEW_TREE = "{ sequence: [\n  { lookup: { tree: doRandomMove } },\n  { sleep: { time: 1 } },\n] }\n";
const NEW_BRAIN = `(me, agents, things, tools) => {
  const prey = agents[0];
  if (!prey) return { accel: 0.5, turn: 1 };
  const bearing = Math.atan2(prey.y - me.y, prey.x - me.x);
  return { accel: 1, turn: 4 * tools.angleDiff(bearing, me.heading) };
}
`;

/**
 * Typed work is kept in the browser. Where that is forbidden, it lasts as long as the page.
 * @type {Pick<Storage, "getItem" | "setItem" | "removeItem">}
 */
const drafts = (() => {
  try {
    return localStorage;
  } catch {
    const kept = new Map();
    return {
      getItem: (key) => kept.get(key) ?? null,
      setItem: (key, text) => void kept.set(key, text),
      removeItem: (key) => void kept.delete(key),
    };
  }
})();

/** Editors for the scene, trees and brains. */
export default class Editors extends Panel {
  #kind = drafts.getItem("flockwork/tab") ?? "Scene";
  #group = "";
  #report = "";
  #key = "";
  /** @type {CodeBox | undefined} */
  #box;

  open() {
    this.on("load", () => (this.#key = ""));
    super.open();
  }

  close() {
    this.#box?.destroy();
    super.close();
  }

  get #name() {
    const fallback = this.#kind === "Tree" ? "critter" : "mine";
    return this.#kind === "Scene"
      ? (this.stage.scene ?? "")
      : (drafts.getItem(`flockwork/name/${this.#kind}`) ?? fallback);
  }

  /** @param {World} world */
  #original(world) {
    if (this.#kind === "Scene") return sceneText(world.scene());
    if (this.#kind === "Brain") return world.scene().brains[this.#name] ?? NEW_BRAIN;
    return world.names().trees.includes(this.#name) ? world.treeText(this.#name) : NEW_TREE;
  }

  /**
   * Changes the running world where it can, and otherwise starts the new scene.
   * @param {World} world
   * @param {string} text
   */
  async #applyScene(world, text) {
    const fresh = await createWorld(text);
    const [next, now] = [fresh.scene(), world.scene()];
    /** @type {(a: any, b: any) => string[]} */
    const differing = (a, b) =>
      Object.keys({ ...a, ...b }).filter((key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]));
    const keys = differing(next, now);
    if (keys.some((key) => ["spawn", "dt", "bounds", "seed", "commands", "brains", "assets"].includes(key))) {
      this.page.show(fresh);
      return "Restarted with the new scene.";
    }
    fresh.free();
    world.set(Object.fromEntries(keys.map((key) => [`/${key}`, next[key] ?? null])));
    return "Applied without a restart.";
  }

  #apply() {
    const [box, name, group] = [/** @type {CodeBox} */ (this.#box), this.#name, this.#group];
    this.#report = "";
    return this.attempt(async (world) => {
      try {
        box.mark([]);
        if (this.#kind === "Scene") {
          this.#report = await this.#applyScene(world, box.text);
          return;
        }
        const warnings =
          this.#kind === "Tree"
            ? world.loadAsset(`${name}.behavior`, box.text).warnings
            : ((await world.loadBrain(name, box.text)) ?? []);
        box.mark(warnings.map((message) => ({ message, line: Number(message.match(/\d+/)), severity: "warning" })));
        const count = group === NOBODY ? 0 : world.assign(group, this.#kind === "Tree" ? name : { brain: name });
        this.#report = [
          `Loaded ${name}${group === NOBODY ? "" : ` and gave it to ${count} agents`}.`,
          ...warnings,
        ].join("\n");
      } catch (error) {
        const { line, column } = /** @type {{ line?: number, column?: number }} */ (error);
        box.mark([{ message: messageOf(error), line, column, severity: "error" }]);
        throw error;
      }
    });
  }

  /** @param {World} world */
  drawn(world) {
    // A brain may load well and still throw when it runs.
    const failure = world.messages().findLast((line) => /^The (brain|action) .* failed/.test(line));
    if (!failure) return;
    this.error = failure;
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const [key, { groups, trees }] = [`flockwork/draft/${this.#kind}/${this.#name}`, world.names()];
    if (key !== this.#key) {
      this.#key = key;
      this.#box?.destroy();
      const onChange = (/** @type {string} */ text) => drafts.setItem(key, text);
      this.#box = new CodeBox(drafts.getItem(key) ?? this.#original(world), {
        label: `${this.#kind} source`,
        onChange,
        onApply: () => this.#apply(),
      });
    }
    if (![NOBODY, ...groups].includes(this.#group))
      this.#group = (this.#kind === "Brain" && groups.find((it) => it === "bugs")) || NOBODY;
    /** @param {() => void} change */
    const switchTo = (change) => {
      this.#report = "";
      this.attempt(change);
    };
    /** @param {string} kind */
    const tab = (kind) => {
      const choose = () => {
        [this.#kind, this.#group] = [kind, ""];
        switchTo(() => drafts.setItem("flockwork/tab", kind));
      };
      return html`<button aria-pressed=${kind === this.#kind} @click=${choose}>${kind}</button>`;
    };
    const rename = (/** @type {Event} */ event) =>
      switchTo(() => drafts.setItem(`flockwork/name/${this.#kind}`, fieldOf(event).value.trim() || "mine"));
    const discard = () => {
      this.#key = "";
      switchTo(() => drafts.removeItem(key));
    };
    const naming = html`<label class="field"><span>Name</span><input list="names" .value=${this.#name} @change=${rename}></label>
      <datalist id="names">${(this.#kind === "Tree" ? trees : []).map((name) => html`<option value=${name}></option>`)}</datalist>
      ${menu("Give it to", [NOBODY, ...groups], this.#group, (group) => (this.#group = group))}`;
    return html`<div class="row">${["Scene", "Tree", "Brain"].map(tab)}</div>
      ${this.#kind === "Scene" ? nothing : naming} ${this.#box?.element}
      <div class="row">
        <button class="primary" title="Ctrl+Enter" @click=${() => this.#apply()}>Apply</button>
        <button @click=${discard}>Discard my text</button>
      </div>
      <p class="report" role="status">${this.#report}</p>`;
  }
}
