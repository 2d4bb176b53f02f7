// The Scenes panel: every built-in scene, with its picture and a line on what to watch.
import { html } from "lit";
import { parseScene } from "../../api/index.js";
import { GALLERY, pictureName } from "../gallery.js";
import { Panel } from "./panel.js";
import "./scenes.css";

/** @typedef {{ name: string, title?: string, caption?: string }} SceneCard */
/** @typedef {{ title: string, cards: SceneCard[] }} Shelf */

/**
 * @param {{ name: string }} entry
 * @returns {Promise<SceneCard>}
 */
async function readCard({ name }) {
  const { title, caption } = await parseScene(name);
  return { name, title, caption };
}

/**
 * @param {(typeof GALLERY)[number]} group
 * @returns {Promise<Shelf>}
 */
async function readShelf({ title, scenes }) {
  return { title, cards: await Promise.all(scenes.map(readCard)) };
}

/**
 * The card's own words say what the picture shows, so it needs no text of its own.
 * @param {string} name
 */
function picture(name) {
  return html`<picture>
    <source media="(prefers-color-scheme: dark)" srcset="gallery/${pictureName(name, "dark")}">
    <img loading="lazy" alt="" src="gallery/${pictureName(name, "light")}">
  </picture>`;
}

export default class ScenesPanel extends Panel {
  /** @type {Shelf[]} */
  #shelves = [];

  async open() {
    super.open();
    this.#shelves = await Promise.all(GALLERY.map(readShelf));
    this.update();
  }

  render() {
    return html`${this.#shelves.map((shelf) => this.#renderShelf(shelf))}`;
  }

  /** @param {Shelf} shelf */
  #renderShelf({ title, cards }) {
    return html`<h3>${title}</h3>
      <ul class="scene-cards">${cards.map((card) => this.#renderCard(card))}</ul>`;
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
      @click=${onClick}>${picture(name)}<b>${title}</b><span>${caption}</span></a></li>`;
  }
}
