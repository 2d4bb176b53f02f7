// Takes pictures and clips of the figure.

/** @import { FlockWork } from "../../element/index.js" */

const CLIP_TYPE = "video/webm";
const CLIP_FRAMES_PER_SECOND = 30;
/** Many small moving shapes compress badly, and a browser's default rate smears them. */
const CLIP_BITS_PER_SECOND = 6e6;

export function canRecordClips() {
  return Boolean(globalThis.MediaRecorder?.isTypeSupported(CLIP_TYPE));
}

/** The figure's own canvas is transparent, so this is a copy of it on the page's background. */
export class ScreenCapture {
  #source;
  #canvas = document.createElement("canvas");
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));

  /** @param {FlockWork} figure */
  constructor(figure) {
    this.#source = /** @type {HTMLCanvasElement} */ (figure.shadowRoot?.querySelector("[part=canvas]"));
    this.#canvas.width = this.#source.width;
    this.#canvas.height = this.#source.height;
    this.#context.fillStyle = getComputedStyle(document.body).backgroundColor;
    this.refresh();
  }

  /** Copies the picture as it is now. While a clip is being recorded, call this after each frame. */
  refresh() {
    const { width, height } = this.#canvas;
    this.#context.fillRect(0, 0, width, height);
    this.#context.drawImage(this.#source, 0, 0, width, height);
  }

  /** @returns {Promise<Blob | null>} */
  toPng() {
    return new Promise((resolve) => this.#canvas.toBlob(resolve));
  }

  /**
   * @param {number} seconds
   * @param {AbortSignal} signal This ends the clip early.
   * @returns {Promise<Blob>}
   */
  recordClip(seconds, signal) {
    const stream = this.#canvas.captureStream(CLIP_FRAMES_PER_SECOND);
    const recorder = new MediaRecorder(stream, { mimeType: CLIP_TYPE, videoBitsPerSecond: CLIP_BITS_PER_SECOND });
    const stop = () => {
      if (recorder.state === "recording") recorder.stop();
    };
    recorder.start();
    signal.addEventListener("abort", stop);
    setTimeout(stop, 1000 * seconds);
    return new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
  }
}
