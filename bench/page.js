// The benchmark's side in the browser, where it runs beside `dist/flockwork.js`. To the suite it adds
// what only a browser can measure: the time to the first frame, and the cost of drawing.
import { BIRDS_PER_AREA, birds, FLOCKS } from "./scenes.js";
import { runSuite } from "./suite.js";
import { median, rounded } from "./timing.js";

export { compareTicks } from "./beside.js";

/** @import * as Api from "../www/api/index.js" */
/** @import { DrawDetail, FlockWork } from "../www/element/index.js" */
/** @import { Report } from "./timing.js" */

const WIDTH = 1280;
const HEIGHT = 720;
/** The first of these is few enough to be painted as paths, and the others are stamped as sprites. */
const BIRD_COUNTS = [1500, 1e4, 1e5];
/** The number is odd, so that one frame is the median. */
const FRAME_COUNT = 31;

/**
 * Resolves with the milliseconds that the next frame takes to draw.
 * @param {FlockWork} element
 * @returns {Promise<number>}
 */
function timeNextFrame(element) {
  return new Promise((resolve) => {
    /** @param {Event} event */
    const onDraw = (event) => {
      const { context, drawMs } = /** @type {CustomEvent<DrawDetail>} */ (event).detail;
      // A canvas puts its work off until something reads it, so that work is forced here, and counted.
      const start = performance.now();
      context.getImageData(0, 0, 1, 1);
      resolve(drawMs + performance.now() - start);
    };
    element.addEventListener("draw", onDraw, { once: true });
  });
}

/**
 * @param {typeof Api} api
 * @param {FlockWork} element It must be paused, so that each step here makes one frame.
 * @param {number} count
 */
async function measureDrawing(api, element, count) {
  const world = await api.createWorld(birds(count));
  element.world = world;
  // The camera shows the square that the birds start in, so that all of them are drawn.
  const halfSide = Math.sqrt(count / (FLOCKS.length * BIRDS_PER_AREA)) / 2;
  element.camera.fit({ min: [-halfSide, -halfSide], max: [halfSide, halfSide] });

  const tickMs = [];
  const drawMs = [];
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    const start = performance.now();
    world.step();
    tickMs.push(performance.now() - start);
    drawMs.push(await timeNextFrame(element));
  }
  const tick = rounded(median(tickMs));
  const drawing = rounded(median(drawMs));
  return { birds: count, tick, drawing, "drawing ÷ tick": rounded(drawing / tick, 2) };
}

function addFigure() {
  const element = /** @type {FlockWork} */ (document.createElement("flock-work"));
  document.body.append(element);
  element.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px`;
  return element;
}

/** @param {FlockWork} element */
function nextFrame(element) {
  return new Promise((resolve) => element.addEventListener("draw", resolve, { once: true }));
}

/**
 * @param {Report} report
 * @param {string} [only] The name of the one table of the suite to make.
 */
export async function run(report, only) {
  const api = Reflect.get(globalThis, "Flockwork");
  if (only !== undefined) {
    await runSuite(api, report, only);
    return;
  }

  const element = addFigure();
  const start = performance.now();
  await nextFrame(element);
  await report("Start", [{ "ms from the tag to the first frame": Math.round(performance.now() - start) }]);

  element.pause();
  await runSuite(api, report);

  const rows = [];
  for (const count of BIRD_COUNTS) rows.push(await measureDrawing(api, element, count));
  await report(`Milliseconds to draw at ${WIDTH} × ${HEIGHT}`, rows);
}

/**
 * Runs a build's one-file script and shows a figure. Resolves with the milliseconds to its first frame.
 * @param {string} code
 */
export async function timeScriptToFirstFrame(code) {
  const start = performance.now();
  const script = document.createElement("script");
  script.textContent = code;
  document.head.append(script);
  await nextFrame(addFigure());
  return performance.now() - start;
}
