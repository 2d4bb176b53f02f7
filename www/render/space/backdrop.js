// Keeps the picture of all that is behind a world, which is slow to paint and changes only when the camera moves.

/** A context on a canvas of its own. */
export function createContext() {
  return /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
}

/**
 * Setting a size makes a canvas anew, even if the size is the same.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function resize(canvas, width, height) {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

export class Backdrop {
  #kept = createContext();
  #cacheKey = "";
  #isKept = false;

  /**
   * Replaces all of a canvas's pixels.
   * @param {CanvasRenderingContext2D} context
   * @param {string} cacheKey All that the picture depends on.
   * @param {(context: CanvasRenderingContext2D) => void} paint
   */
  draw(context, cacheKey, paint) {
    const { width, height } = context.canvas;
    context.clearRect(0, 0, width, height);
    // While the camera moves, a picture is used only once, so it is kept only when it is wanted a second time.
    if (cacheKey !== this.#cacheKey) {
      this.#cacheKey = cacheKey;
      this.#isKept = false;
      context.save();
      paint(context);
      context.restore();
      return;
    }
    if (!this.#isKept) {
      this.#isKept = true;
      resize(this.#kept.canvas, width, height);
      this.#kept.clearRect(0, 0, width, height);
      paint(this.#kept);
    }
    context.drawImage(this.#kept.canvas, 0, 0);
  }
}
