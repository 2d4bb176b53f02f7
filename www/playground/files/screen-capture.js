// Takes pictures and clips of the figure.

/** @import { FlockWork } from "../../element/index.js" */

/** Safari records only MP4 before version 18.4. */
const CLIP_FORMATS = [
  { name: "WebM", type: "video/webm", extension: "webm" },
  { name: "MP4", type: "video/mp4", extension: "mp4" },
];
const CLIP_FRAMES_PER_SECOND = 30;
/** Many small moving shapes compress badly, and a browser's default rate smears them. */
const CLIP_BITS_PER_SECOND = 6e6;

/** The first format that this browser can record, if there is one. */
export function findClipFormat() {
  return CLIP_FORMATS.find(({ type }) => globalThis.MediaRecorder?.isTypeSupported(type));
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
    // A panel that opens or closes during a clip changes the picture's shape, which must not be stretched.
    const scale = Math.min(width / this.#source.width, height / this.#source.height);
    const fittedWidth = scale * this.#source.width;
    const fittedHeight = scale * this.#source.height;
    const left = (width - fittedWidth) / 2;
    const top = (height - fittedHeight) / 2;
    this.#context.drawImage(this.#source, left, top, fittedWidth, fittedHeight);
  }

  /** @returns {Promise<Blob | null>} */
  toPng() {
    return new Promise((resolve) => this.#canvas.toBlob(resolve));
  }

  /**
   * @param {number} seconds
   * @param {string} mimeType
   * @returns {Promise<Blob>}
   */
  recordClip(seconds, mimeType) {
    const stream = this.#canvas.captureStream(CLIP_FRAMES_PER_SECOND);
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: CLIP_BITS_PER_SECOND });
    recorder.start();
    setTimeout(() => recorder.stop(), 1000 * seconds);
    return new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
  }
}
