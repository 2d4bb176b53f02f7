// Reads one frame of a world in three dimensions, where the wasm crate's `projection.rs` has left it.

/** The agents are in batches of this many, and a batch has each field of them all before the next field. */
const LANES = 4;

// The fields of a batch, in order. Each of the three axes takes two.
const X = 0;
const Y = 1;
const RADIUS = 2;
const CLEARNESS = 3;
const FORWARD = 4;
const LEFT = 6;
const UP = 8;
const DEPTH = 10;
const COVER = 11;
const PARTIAL_COVER = 12;
const FIELD_COUNT = 13;

/** The stamps' buffer is this many pixels larger than the canvas on every side. */
const STAMP_MARGIN = 1;
const BYTES_PER_PIXEL = 4;

/** How one agent lies on the canvas, in device pixels. One of these is filled over and over. */
export class Placement {
  x = 0;
  y = 0;
  radius = 0;
  /** The share of its colour that comes through the haze. */
  clearness = 1;
  // These are the offsets of a radius forward, to the left and upward of the agent.
  forwardX = 0;
  forwardY = 0;
  leftX = 0;
  leftY = 0;
  upX = 0;
  upY = 0;
}

/** Agents have the indexes that they had in `view()` when they were projected. */
export class Projection {
  #numbers;
  #pixelsAddress;
  #stampedEdges;
  #placement = new Placement();

  /**
   * @param {{ buffer: ArrayBuffer, places: number[] }} frame The places are what `RawProjector.frame` answers.
   */
  constructor({ buffer, places }) {
    const [count, ids, batches, paintedCount, painted, pixels, ...stampedEdges] = places;
    this.id = new Uint32Array(buffer, ids, count);
    /** The indexes of the agents that are in view and have not been stamped, from far to near. */
    this.painted = new Uint32Array(buffer, painted, paintedCount);
    this.#numbers = new Float32Array(buffer, batches, Math.ceil(count / LANES) * LANES * FIELD_COUNT);
    this.#pixelsAddress = pixels;
    this.#stampedEdges = stampedEdges;
  }

  /**
   * @param {number} index
   * @param {number} field
   */
  #read(index, field) {
    const lane = index % LANES;
    return this.#numbers[(index - lane) * FIELD_COUNT + field * LANES + lane];
  }

  /**
   * The pixels from the canvas's left edge. Like `y`, it is NaN for an agent that is behind the eye.
   * @param {number} index
   */
  x(index) {
    return this.#read(index, X);
  }

  /** @param {number} index */
  y(index) {
    return this.#read(index, Y);
  }

  /** @param {number} index */
  radius(index) {
    return this.#read(index, RADIUS);
  }

  /**
   * How far ahead of the eye an agent is, or 0 if it is out of view.
   * @param {number} index
   */
  depth(index) {
    return this.#read(index, DEPTH);
  }

  /**
   * Whether an agent is in view, with no solid before its centre.
   * @param {number} index
   */
  isInSight(index) {
    return this.depth(index) > 0 && this.#read(index, COVER) === Number.POSITIVE_INFINITY;
  }

  /**
   * The index of the farthest solid that hides any part of a painted agent, or infinity.
   * @param {number} index
   */
  cover(index) {
    return this.#read(index, PARTIAL_COVER);
  }

  /**
   * The answer is overwritten by the next call.
   * @param {number} index
   */
  placement(index) {
    const placement = this.#placement;
    const radius = this.radius(index);
    placement.x = this.x(index);
    placement.y = this.y(index);
    placement.radius = radius;
    placement.clearness = this.#read(index, CLEARNESS);
    placement.forwardX = this.#read(index, FORWARD) * radius;
    placement.forwardY = this.#read(index, FORWARD + 1) * radius;
    placement.leftX = this.#read(index, LEFT) * radius;
    placement.leftY = this.#read(index, LEFT + 1) * radius;
    placement.upX = this.#read(index, UP) * radius;
    placement.upY = this.#read(index, UP + 1) * radius;
    return placement;
  }

  /** Whether any agent has been stamped. */
  get hasStamps() {
    const [left, top, right, bottom] = this.#stampedEdges;
    return left < right && top < bottom;
  }

  /**
   * Lays the stamps over what a canvas has. They go by way of another, since pixels can only replace pixels.
   * @param {CanvasRenderingContext2D} context
   * @param {CanvasRenderingContext2D} scratch
   */
  drawStamps(context, scratch) {
    const [left, top, right, bottom] = this.#stampedEdges;
    const bufferWidth = context.canvas.width + 2 * STAMP_MARGIN;
    const bufferHeight = context.canvas.height + 2 * STAMP_MARGIN;
    if (scratch.canvas.width !== bufferWidth) scratch.canvas.width = bufferWidth;
    if (scratch.canvas.height !== bufferHeight) scratch.canvas.height = bufferHeight;

    const width = right - left;
    const height = bottom - top;
    const rowBytes = bufferWidth * BYTES_PER_PIXEL;
    const rows = new Uint8ClampedArray(this.#numbers.buffer, this.#pixelsAddress + top * rowBytes, height * rowBytes);
    scratch.putImageData(new ImageData(rows, bufferWidth), 0, 0, left, 0, width, height);
    context.drawImage(scratch.canvas, left, 0, width, height, left - STAMP_MARGIN, top - STAMP_MARGIN, width, height);
  }
}
