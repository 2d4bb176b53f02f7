// Records a few seconds of the figure, and hands the user the file.
import { download } from "../files/download.js";
import { findClipFormat, ScreenCapture } from "../files/screen-capture.js";

/** @import { FlockWork } from "../../element/index.js" */

/** This is long enough to show a flock turn, and makes a file that is small enough to send. */
export const CLIP_SECONDS = 6;

/** It fires `change`. */
export class Clip extends EventTarget {
  #figure;
  /** @type {ScreenCapture | undefined} */
  #capture;

  /** @param {FlockWork} figure */
  constructor(figure) {
    super();
    this.#figure = figure;
    figure.addEventListener("draw", () => this.#capture?.refresh());
  }

  get isRecording() {
    return this.#capture !== undefined;
  }

  async record() {
    if (this.#capture) return;
    const format = findClipFormat();
    if (!format) throw new Error("This browser cannot record a clip.");
    try {
      this.#capture = new ScreenCapture(this.#figure);
      this.#figure.play();
      this.dispatchEvent(new Event("change"));
      download(`flockwork.${format.extension}`, await this.#capture.recordClip(CLIP_SECONDS, format.type));
    } finally {
      this.#capture = undefined;
      this.dispatchEvent(new Event("change"));
    }
  }
}
