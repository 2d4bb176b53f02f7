// The script of index.html. It makes the parts of the playground, and connects them to the page's events.
import "../element/index.js";
import { Drawer } from "./drawer.js";
import { droppedFiles } from "./files/dropped-files.js";
import { openFiles } from "./files/open-files.js";
import { showHint } from "./hint.js";
import { Page } from "./page.js";
import { TimelineBar } from "./panels/timeline-bar.js";
import { messageOf } from "./status-line.js";

/** @import { FlockWork } from "../element/index.js" */

/** On a narrower page, the drawer takes much of the picture's room. */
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
showHint(page, elementAt("#hint"));

/** The origin that was on show before this world. */
let lastOriginId = 0;

function openConsoleIfSuited() {
  const { id = 0, name = "" } = page.workspace.source?.origin ?? {};
  const hasRoom = !drawer.isOpen && matchMedia(WIDE_PAGE).matches;
  if (id !== lastOriginId && hasRoom && CONSOLE_SCENES.includes(name)) drawer.open("Console");
  lastOriginId = id;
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
async function openDroppedFiles(event) {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  // An editor would also paste the file into its text.
  event.stopPropagation();
  try {
    await openFiles(page, await droppedFiles(event.dataTransfer));
  } catch (error) {
    page.status.show({ problem: messageOf(error) });
  }
}

/** @param {KeyboardEvent} event */
function undoOrRedo(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  // Where text is typed, these keys undo the typing.
  if (/** @type {Element} */ (event.composedPath()[0]).matches(":read-write")) return;
  event.preventDefault();
  page.workspace.travel(key === "y" || event.shiftKey ? "redo" : "undo");
}

figure.addEventListener("load", openConsoleIfSuited);
figure.addEventListener("select", inspectSelection);
figure.addEventListener("wheel", focusOnWheel, { capture: true, passive: true });
// A page receives no drop unless it cancels this event.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", openDroppedFiles, { capture: true });
addEventListener("keydown", undoOrRedo);
page.navigation.follow();
