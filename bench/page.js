// The benchmark's side in the browser, where it runs beside `dist/flockwork.js`. To the suite it adds
// what only a browser can measure: the time to the first frame, and the cost of drawing.
import { createPlainWorld, PLAIN_BIRDS, PLAIN_TICKS_PER_TURN } from "./choices.js";
import { birds, birdsInSpace, FLOCKS } from "./scenes.js";
import { runSuite } from "./suite.js";
import { median, rounded, timeOf, verdict } from "./timing.js";

export { compareTicks } from "./beside.js";

/** @import * as Api from "../www/api/index.js" */
/** @import { DrawDetail, FlockWork } from "../www/element/index.js" */
/** @import { Report } from "./timing.js" */

const WIDTH = 1280;
const HEIGHT = 720;
/** The first of these is few enough to be painted as paths. The others are stamped as sprites. */
const BIRD_COUNTS = [500, 1500, 1e4, 1e5];
/** A tick and a frame of `starlings` together may take this many plain ticks. */
const STARLINGS_TARGET = 25;
/** By this tick, the starlings have gathered. */
const STARLINGS_WARMUP_TICKS = 300;
/** The number is odd, so that one frame is the median. */
const FRAME_COUNT = 31;

/** The settings of each way to draw the same birds. The others are measured against the first. */
const LOOKS = {
  plain: { "/trails": 0 },
  colorBy: Object.fromEntries(FLOCKS.map(({ label }) => [`/prefabs/${label}/colorBy`, { value: "heading" }])),
  highlight: { "/highlight": { agent: 1 } },
  trails: { "/trails": 1 },
};
const LOOK_BIRD_COUNTS = [300, 3e4];
const LOOK_ROUNDS = 3;
/** The first frames are not timed. They run enough ticks for trails to grow to their length. */
const LOOK_FRAMES = { leadIn: 6, timed: 11 };
const TICKS_PER_LEAD_IN_FRAME = 12;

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
 * @param {FlockWork} element
 * @param {Api.World} world It takes the place of the last one, which is freed.
 */
function show(element, world) {
  const lastWorld = element.world;
  element.world = world;
  lastWorld?.free();
}

/**
 * Has the camera show the square or the cube that the birds start in, so that all of them are drawn.
 * @param {FlockWork} element
 * @param {Api.World} world
 */
function showAll(element, world) {
  show(element, world);
  const { min, max } = world.get("/spawn/0");
  element.camera.fit({ min, max });
}

/**
 * @param {typeof Api} api
 * @param {FlockWork} element It must be paused, so that each step here makes one frame.
 * @param {number} count
 * @param {(count: number) => Api.Scene} sceneOf
 */
async function measureDrawing(api, element, count, sceneOf) {
  const world = await api.createWorld(sceneOf(count));
  showAll(element, world);

  const tickMs = [];
  const drawMs = [];
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    tickMs.push(timeOf(() => world.step()));
    drawMs.push(await timeNextFrame(element));
  }
  const tick = rounded(median(tickMs));
  const drawing = rounded(median(drawMs));
  return { birds: count, tick, drawing, "drawing ÷ tick": rounded(drawing / tick, 2) };
}

/**
 * The scene `starlings`, with as many birds as a plain tick has, as its own camera shows it.
 * @param {typeof Api} api
 * @param {FlockWork} element It must be paused.
 */
async function measureStarlings(api, element) {
  const plainWorld = await createPlainWorld(api);
  const scene = await api.parseScene("starlings");
  const [flock, ...others] = scene.spawn ?? [];
  const world = await api.createWorld({ ...scene, seed: 1, spawn: [{ ...flock, count: PLAIN_BIRDS }, ...others] });
  world.step(STARLINGS_WARMUP_TICKS);
  show(element, world);

  const plainMs = [];
  const tickMs = [];
  const drawMs = [];
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    plainMs.push(timeOf(() => plainWorld.step(PLAIN_TICKS_PER_TURN)) / PLAIN_TICKS_PER_TURN);
    tickMs.push(timeOf(() => world.step()));
    drawMs.push(await timeNextFrame(element));
  }
  plainWorld.free();
  const [plain, tick, drawing] = [plainMs, tickMs, drawMs].map(median);
  const ratio = (tick + drawing) / plain;
  return {
    tick: rounded(tick),
    drawing: rounded(drawing),
    "a plain tick": rounded(plain),
    "plain ticks": rounded(ratio),
    target: `at most ${STARLINGS_TARGET}`,
    met: verdict(ratio <= STARLINGS_TARGET),
  };
}

/**
 * What each key of a figure adds to a frame of plain birds. The worlds take turns, so that a busy machine
 * slows them alike.
 * @param {typeof Api} api
 * @param {FlockWork} element It must be paused.
 * @param {number} count
 */
async function measureLooks(api, element, count) {
  const looks = Object.entries(LOOKS);
  /** @type {number[][]} */
  const times = looks.map(() => []);
  for (let round = 0; round < LOOK_ROUNDS; round++) {
    for (const [index, [, settings]] of looks.entries()) {
      const world = await api.createWorld(birds(count));
      world.set(settings);
      showAll(element, world);
      for (let frame = 0; frame < LOOK_FRAMES.leadIn + LOOK_FRAMES.timed; frame++) {
        for (let tick = 0; tick < (frame < LOOK_FRAMES.leadIn ? TICKS_PER_LEAD_IN_FRAME : 1); tick++) world.step();
        const milliseconds = await timeNextFrame(element);
        if (frame >= LOOK_FRAMES.leadIn) times[index].push(milliseconds);
      }
    }
  }
  const [plainMs] = times.map(median);
  const ratios = looks.slice(1).map(([name], index) => [name, rounded(median(times[index + 1]) / plainMs, 2)]);
  return { birds: count, "plain, ms": rounded(plainMs), ...Object.fromEntries(ratios) };
}

/**
 * @param {typeof Api} api
 * @param {FlockWork} element It must be paused.
 * @param {Report} report
 */
async function reportDrawing(api, element, report) {
  const rows = [];
  for (const count of BIRD_COUNTS) rows.push(await measureDrawing(api, element, count, birds));
  await report(`Milliseconds to draw at ${WIDTH} × ${HEIGHT}`, rows);
  const spaceRows = [];
  for (const count of BIRD_COUNTS) spaceRows.push(await measureDrawing(api, element, count, birdsInSpace));
  await report("The same in three dimensions", spaceRows);
  await report("Milliseconds for 10,000 starlings", [await measureStarlings(api, element)]);
  const lookRows = [];
  for (const count of LOOK_BIRD_COUNTS) lookRows.push(await measureLooks(api, element, count));
  await report("A frame with one key of a figure, in plain frames", lookRows);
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
 * @param {string} [only] The name of the one table of the suite to make, or `drawing`.
 */
export async function run(report, only) {
  const api = Reflect.get(globalThis, "Flockwork");
  if (only !== undefined && only !== "drawing") {
    await runSuite(api, report, only);
    return;
  }

  const element = addFigure();
  const start = performance.now();
  await nextFrame(element);
  await report("Start", [{ "ms from the tag to the first frame": Math.round(performance.now() - start) }]);

  element.pause();
  if (only === undefined) await runSuite(api, report);
  await reportDrawing(api, element, report);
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
