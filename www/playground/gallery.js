import { html } from "lit";
import { parseScene, scenes } from "../api/index.js";
import { Panel } from "./panel.js";

/** Every built-in scene, with a line on what to watch. */
export default class Gallery extends Panel {
  /** @type {{ name: string, title?: string, caption?: string }[]} */
  #scenes = [];

  async open() {
    super.open();
    this.#scenes = await Promise.all(scenes.map(async (name) => ({ ...(await parseScene(name)), name })));
    this.update();
  }

  render() {
    return html`<ul class="gallery">${this.#scenes.map(({ name, title, caption }) => {
      // The address does not change when it names this scene already.
      const reopen = () => location.hash === `#scene=${name}` && this.page.openScene(name, null);
      return html`<li><a href="#scene=${name}" aria-current=${name === this.stage.scene} @click=${reopen}><b>${title}</b><span>${caption}</span></a></li>`;
    })}</ul>`;
  }
}
