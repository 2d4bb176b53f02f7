// Reading pixels back from a canvas, which stamps are made by, and which some browsers spoil on purpose.

/** Enough pixels that noise cannot pass for them by chance. */
const TEST_SIDE = 4;
/** Some browsers only nudge the lowest bits of a channel, which does a stamp no harm. */
const MAX_CHANNEL_ERROR = 8;
const TEST_COLOR = [40, 120, 200, 255];

/** @type {boolean | undefined} */
let isFaithful;

/** A context on a canvas of its own, which is kept off the GPU because its pixels will be read. */
export function createReadableContext() {
  const canvas = document.createElement("canvas");
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/** Whether the browser gives back the pixels that were painted. Firefox's `resistFingerprinting` does not. */
export function canReadPixels() {
  if (isFaithful === undefined) {
    const context = createReadableContext();
    context.fillStyle = `rgb(${TEST_COLOR.slice(0, 3)})`;
    context.fillRect(0, 0, TEST_SIDE, TEST_SIDE);
    const { data } = context.getImageData(0, 0, TEST_SIDE, TEST_SIDE);
    isFaithful = data.every((channel, index) => Math.abs(channel - TEST_COLOR[index % 4]) <= MAX_CHANNEL_ERROR);
  }
  return isFaithful;
}
