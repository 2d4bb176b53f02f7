// The Scenes panel: every built-in scene, with a line on what to watch.
import { html } from "lit";
import { parseScene, scenes } from "../../api/index.js";
import { Panel } from "./panel.js";

/** @typedef {{ name: string, title?: string, caption?: string }} SceneCard */

/**
 * @param {string} name
 * @returns {Promise<SceneCard>}
 */
async function readCard(name) {
  const { title, caption } = await parseScene(name);
  return { name, title, caption };
}

export default class ScenesPanel extends Panel {
  /** @type {SceneCard[]} */
  #cards = [];

  async open() {
    super.open();
    this.#cards = await Promise.all(scenes.map(readCard));
    this.update();
  }

  render() {
    return html`<ul class="gallery">${this.#cards.map((card) => this.#renderCard(card))}</ul>`;
  }

  /** @param {SceneCard} card */
  #renderCard({ name, title, caption }) {
    /** @param {MouseEvent} event */
    const onClick = (event) => {
      // With one of these keys, the link opens in another tab.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.page.navigation.openScene(name);
    };
    const isOnShow = name === this.workspace.source?.origin.name;
    return html`<li><a href="#scene=${name}" aria-current=${isOnShow}
      @click=${onClick}><b>${title}</b><span>${caption}</span></a></li>`;
  }
}
