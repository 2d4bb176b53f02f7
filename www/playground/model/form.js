// The pieces that the Rules panel's editors share: rows, cards, and the ways to edit the world from them.
import { html, nothing } from "lit";
import { formulaInput } from "../widgets/formula-input.js";
import { schemaFields } from "../widgets/schema-fields.js";
import { groupLabels } from "./names.js";

/** @import { World } from "../../api/index.js" */
/** @import { Panel } from "../panels/panel.js" */
/** @import { Schema } from "../widgets/schema-fields.js" */

/** One rendering of the panel, for one world. */
export class Form {
  #panel;

  /**
   * @param {Panel} panel
   * @param {World} world
   */
  constructor(panel, world) {
    this.#panel = panel;
    this.world = world;
    this.groups = groupLabels(world);
  }

  /**
   * Runs an edit, and shows what it throws.
   * @param {(world: World) => unknown} edit
   * @param {string} [focusPointer] If the edit is taken, the first input at or under this pointer gets the focus.
   */
  async attempt(edit, focusPointer) {
    await this.#panel.attempt(edit);
    if (!focusPointer || this.#panel.error) return;
    const input = this.#partAt(focusPointer)?.querySelector("textarea, input, select");
    if (input instanceof HTMLElement) input.focus();
    if (input instanceof HTMLTextAreaElement) input.select();
  }

  /** @param {string} pointer */
  #partAt(pointer) {
    return this.#panel.host.querySelector(`[data-pointer="${CSS.escape(pointer)}"]`);
  }

  /**
   * The box for a formula.
   * @param {string} pointer
   * @param {unknown} value
   * @param {{ label: string, ifEmpty?: string }} words
   */
  formula(pointer, value, words) {
    return formulaInput({ world: this.world, pointer, value, ...words }, () => this.#panel.attempt(() => {}));
  }

  /**
   * A field for each property of an object that the schema describes.
   * @param {Schema} definition
   * @param {Record<string, unknown>} values
   * @param {string} pointer
   */
  fields(definition, values, pointer) {
    const attempt = this.attempt.bind(this);
    const formula = this.formula.bind(this);
    const { dimensions } = this.world;
    return schemaFields(definition, values, { pointer, groups: this.groups, dimensions, attempt, formula });
  }

  /**
   * A line with a name, an input, and perhaps a button that removes it.
   * @param {{ pointer: string, name: string, input: unknown, remove?: (world: World) => unknown }} row
   */
  row({ pointer, name, input, remove }) {
    const button = remove
      ? html`<button class="small" aria-label="Remove ${name}" @click=${() => this.attempt(remove)}>×</button>`
      : nothing;
    return html`<div class="field part" data-pointer=${pointer}><span>${name}</span>${input}${button}</div>`;
  }

  /**
   * The buttons in the corner of a card, which move and remove an item of a list.
   * @param {{ pointer: string, length: number }} list
   * @param {number} index
   * @param {string} name
   */
  listButtons({ pointer, length }, index, name) {
    const others = [...Array(length).keys()].toSpliced(index, 1);
    /**
     * @param {number[]} order The old index of each item that stays.
     * @param {number} cardIndex The card that has the focus afterwards.
     * @param {string} act Which of its buttons has it.
     */
    const reorder = async (order, cardIndex, act) => {
      await this.attempt((world) => {
        const items = world.get(pointer);
        const reordered = order.map((oldIndex) => items[oldIndex]);
        world.set(pointer, reordered);
      });
      const card = this.#partAt(`${pointer}/${Math.min(cardIndex, order.length - 1)}`);
      /** @type {HTMLElement | null | undefined} */ (card?.querySelector(`[data-act=${act}]`))?.focus();
    };
    /**
     * @param {"up" | "down"} way
     * @param {number} newIndex
     */
    const moveButton = (way, newIndex) => {
      const isPossible = newIndex >= 0 && newIndex < length;
      const move = () => isPossible && reorder(others.toSpliced(newIndex, 0, index), newIndex, way);
      // A button that became `disabled` would lose the focus.
      return html`<button data-act=${way} aria-label="Move ${name} ${way}" aria-disabled=${!isPossible}
        @click=${move}>${way === "up" ? "↑" : "↓"}</button>`;
    };
    return html`<div class="corner">
      ${moveButton("up", index - 1)}
      ${moveButton("down", index + 1)}
      <button data-act="remove" aria-label="Remove ${name}" @click=${() => reorder(others, index, "remove")}>×</button>
    </div>`;
  }
}
