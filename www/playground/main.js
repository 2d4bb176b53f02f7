// The script of index.html. It makes the parts of the playground, and connects them to the page's events.
import "../element/index.js";
import { readAddress } from "./address.js";
import { Drawer } from "./drawer.js";
import { openFiles } from "./files/open-files.js";
import { Page } from "./page.js";
import { TimelineBar } from "./panels/timeline-bar.js";

/** @import { FlockWork } from "../element/index.js" */

/** On a narrower page, `page.css` puts the drawer under the picture, where it takes the picture's room. */
const WIDE_PAGE = "(min-width: 861px)";
/** These scenes are played by typing commands, so they open with the console. */
const CONSOLE_SCENES = ["deer", "meadow"];

/** @param {string} selector */
function elementAt(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

const figure = /** @type {FlockWork} */ (elementAt("flock-work"));
const page = new Page(figure);
new TimelineBar(page, elementAt("#timeline")).open();
const drawer = new Drawer(page, elementAt("header"), elementAt("aside"));

function followAddress() {
  const address = readAddress(location);
  if ("link" in address) {
    page.openLink(address.link);
    return;
  }
  page.openScene(address.scene, address.seed);
  const hasRoom = !drawer.isOpen && matchMedia(WIDE_PAGE).matches;
  if (hasRoom && CONSOLE_SCENES.includes(address.scene)) drawer.open("Console");
}

/** @param {Event} event */
function inspectSelection(event) {
  const { detail } = /** @type {CustomEvent<{ id: number } | null>} */ (event);
  if (!detail || drawer.isOpen) return;
  // A click on a deer hits it, so only the other bodies bring up the inspector unasked.
  if (figure.world?.inspect(detail.id).body !== "walker") drawer.open("Inspect");
}

/**
 * The element zooms only while it has focus. Here the world is the page, so the wheel may zoom it
 * without a click first.
 * @param {WheelEvent} event
 */
function focusOnWheel(event) {
  if (event.composedPath()[0] instanceof HTMLCanvasElement) figure.focus({ preventScroll: true });
}

/** @param {DragEvent} event */
function openDroppedFiles(event) {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  openFiles(page, [...event.dataTransfer.files]);
}

figure.addEventListener("select", inspectSelection);
figure.addEventListener("wheel", focusOnWheel, { capture: true, passive: true });
// A page receives no drop unless it cancels this event.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", openDroppedFiles);
addEventListener("hashchange", followAddress);
followAddress();
