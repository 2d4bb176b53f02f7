// index.html: the header, the drawer of panels, and the address.
import { html, nothing, render } from "lit";
import { scenes } from "../api/index.js";
import "../element/index.js";
import { Page } from "./page.js";
import { TimelineBar } from "./timeline-bar.js";

/** @import { Panel } from "./panel.js" */

/**
 * Each panel is fetched when it is first opened, and exists only while it is open.
 * @type {Record<string, () => Promise<{ default: new (page: Page, host: HTMLElement) => Panel }>>}
 */
const PANELS = {
  Scenes: () => import("./gallery.js"),
  Inspect: () => import("./inspector.js"),
  Rules: () => import("./composer.js"),
  Tools: () => import("./tools.js"),
  Console: () => import("./console.js"),
  Code: () => import("./editors.js"),
  Plots: () => import("./plots.js"),
  Sweep: () => import("./sweeps.js"),
  Share: () => import("./share.js"),
};

const [header, drawer, bar] = ["header", "aside", "#timeline"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
const page = new Page(/** @type {any} */ (document.querySelector("flock-work")));
const { stage } = page;
new TimelineBar(page, bar);

/** @type {string | undefined} */
let openName;
/** @type {Panel | undefined} */
let panel;

/** @param {string | undefined} name */
async function open(name) {
  openName = name;
  panel?.close();
  panel = undefined;
  drawHeader();
  drawer.hidden = !name;
  drawer.replaceChildren();
  if (!name) return;
  const { default: Opened } = await PANELS[name]();
  if (openName !== name || panel) return;
  const [title, host] = [document.createElement("h2"), document.createElement("div")];
  title.textContent = drawer.ariaLabel = name;
  drawer.append(title, host);
  panel = new Opened(page, host);
  panel.open();
}

function drawHeader() {
  const tab = (/** @type {string} */ name) =>
    html`<button aria-expanded=${name === openName} @click=${() => open(name === openName ? undefined : name)}>${name}</button>`;
  const title = stage.world?.get("/title");
  document.title = title ? `${title} · Flockwork` : "Flockwork";
  render(
    html`<h1>Flockwork${title ? html` <span>${title}</span>` : nothing}</h1>
      <nav aria-label="Panels">${Object.keys(PANELS).map(tab)}<a href="docs/index.html">Docs</a></nav>`,
    header,
  );
}

const isWide = () => matchMedia("(min-width: 861px)").matches;

function route() {
  if (location.hash.includes("run=")) return page.openLink(location.hash);
  const address = new URLSearchParams(location.hash.slice(1) || location.search);
  const [bare] = address.keys();
  const scene = address.get("scene") ?? (scenes.includes(bare) ? bare : "three-flocks");
  page.openScene(scene, address.get("seed"));
  if (!openName && isWide() && (scene === "deer" || scene === "meadow")) open("Console");
}

addEventListener("hashchange", route);
stage.addEventListener("load", drawHeader);
stage.addEventListener("select", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  // A click on a deer hits it, so only the other bodies bring up the inspector unasked.
  if (detail && !openName && stage.world?.inspect(detail.id).body !== "walker") open("Inspect");
});
// Here the world is the page, so the wheel may zoom it without a click first.
stage.addEventListener(
  "wheel",
  (event) => event.composedPath()[0] instanceof HTMLCanvasElement && stage.focus({ preventScroll: true }),
  { capture: true, passive: true },
);
drawer.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  /** @type {HTMLElement | null} */ (header.querySelector('[aria-expanded="true"]'))?.focus();
  open(undefined);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  page.openFiles([...event.dataTransfer.files]);
});
drawHeader();
route();
