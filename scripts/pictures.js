// Takes a picture of each built-in scene. The element's own renderer draws them, on a Skia canvas, so
// the build needs no browser.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createCanvas, DOMMatrix, ImageData, Path2D } from "@napi-rs/canvas";
import { createWorld } from "../www/api/index.js";
import { applyFirstStage } from "../www/element/stages.js";
import { GALLERY, pictureName } from "../www/playground/gallery.js";
import { Camera } from "../www/render/camera.js";
import { frameWorld } from "../www/render/framing.js";
import { Renderer } from "../www/render/renderer.js";
import { root } from "./process.js";

/** @import { World } from "../www/api/index.js" */
/** @import { GalleryEntry } from "../www/playground/gallery.js" */

/** @typedef {"light" | "dark"} ThemeName */

const SEED = 1;
/** The size in CSS pixels. A file has more device pixels, to be sharp on a dense screen. */
const VIEW = { width: 400, height: 250, pixelRatio: 1.5 };
const WEBP_QUALITY = 82;
/** Trails, a drifting camera and the banking of birds build up from frame to frame, so their last few seconds are drawn. */
const LEAD_IN = { seconds: 3, frames: 30 };

/** Gives Node the parts of a browser that the renderer uses. */
function lendCanvas() {
  const document = { createElement: () => createCanvas(1, 1) };
  Object.assign(globalThis, { document, DOMMatrix, ImageData, Path2D });
}

/**
 * The element's default colours, from its style sheet, which gives the light ones first.
 * @param {ThemeName} themeName
 */
function readTheme(themeName) {
  const css = readFileSync(join(root, "www/element/styles.css"), "utf8");
  const isDark = themeName === "dark";
  const colorOf = (/** @type {string} */ part) =>
    [...css.matchAll(new RegExp(`var\\(--flockwork-${part}, (#\\w+)\\)`, "g"))][Number(isDark)][1];
  return {
    isDark,
    background: colorOf("background"),
    text: colorOf("text"),
    accent: colorOf("accent"),
    obstacle: colorOf("obstacle"),
  };
}

/** One canvas that looks at a world in one theme. */
class Shot {
  #canvas = createCanvas(VIEW.width * VIEW.pixelRatio, VIEW.height * VIEW.pixelRatio);
  #camera = new Camera(() => {});
  #renderer;
  #theme;

  /**
   * @param {World} world
   * @param {ThemeName} themeName
   * @param {number} zoom
   */
  constructor(world, themeName, zoom) {
    this.themeName = themeName;
    this.#theme = readTheme(themeName);
    this.#renderer = new Renderer(/** @type {any} */ (this.#canvas), world);
    this.#camera.width = VIEW.width;
    this.#camera.height = VIEW.height;
    frameWorld(this.#camera, world);
    this.#camera.zoom = zoom;
  }

  /** @param {number} seconds The reader's time since the last frame. */
  draw(seconds) {
    this.#renderer.draw(this.#camera, { theme: this.#theme, lag: 0, selectedId: null, seconds });
  }

  /** Puts the background behind the last frame, and returns the bytes of the file. */
  finish() {
    this.#renderer.free();
    const context = this.#canvas.getContext("2d");
    context.resetTransform();
    context.globalCompositeOperation = "destination-over";
    context.fillStyle = this.#theme.background;
    context.fillRect(0, 0, this.#canvas.width, this.#canvas.height);
    return this.#canvas.encode("webp", WEBP_QUALITY);
  }
}

/**
 * @param {GalleryEntry} entry
 * @param {string} folder
 */
async function writePictures({ name, seconds, zoom = 1 }, folder) {
  const world = await createWorld(name, { seed: SEED });
  applyFirstStage(world);
  const shots = [new Shot(world, "light", zoom), new Shot(world, "dark", zoom)];
  const ticksPerSecond = world.get("/timeScale") / world.dt;
  const frameSeconds = LEAD_IN.seconds / LEAD_IN.frames;
  const needsLeadIn = world.get("/trails") > 0 || world.get("/view")?.follow || world.dimensions === 3;
  for (let framesLeft = needsLeadIn ? LEAD_IN.frames : 0; framesLeft >= 0; framesLeft--) {
    const tick = Math.round((seconds - framesLeft * frameSeconds) * ticksPerSecond);
    // Trails are sampled as the world steps.
    while (world.tick < tick) world.step();
    for (const shot of shots) shot.draw(frameSeconds);
  }
  for (const shot of shots) writeFileSync(join(folder, pictureName(name, shot.themeName)), await shot.finish());
  world.free();
}

/**
 * Writes each scene's picture in both themes.
 * @param {string} folder
 */
export async function writeGalleryPictures(folder) {
  lendCanvas();
  mkdirSync(folder, { recursive: true });
  for (const entry of GALLERY.flatMap((group) => group.scenes)) await writePictures(entry, folder);
}
