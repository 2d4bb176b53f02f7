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
    const fragment = `#scene=${name}`;
    // The page follows changes of its address, and there is none if it names this scene already.
    const reopen = () => {
      if (location.hash === fragment) this.page.openScene(name, null);
    };
    return html`<li><a href=${fragment} aria-current=${name === this.figure.scene}
      @click=${reopen}><b>${title}</b><span>${caption}</span></a></li>`;
  }
}
