// The benchmark's side in the browser, beside `dist/flockwork.js`.
import { birds } from "./scenes.js";
import { runSuite } from "./suite.js";

/** @import { FlockWork } from "../www/element/index.js" */

/** @param {FlockWork} element */
const drawn = (element) =>
  new Promise((resolve) =>
    element.addEventListener("draw", (event) => resolve(/** @type {CustomEvent} */ (event).detail), { once: true }),
  );

/** @param {(title: string, rows: Record<string, unknown>[]) => unknown} report */
export async function run(report) {
  const api = Reflect.get(globalThis, "Flockwork");
  const element = /** @type {FlockWork} */ (document.body.appendChild(document.createElement("flock-work")));
  element.style.cssText = "width: 1280px; height: 720px";
  const start = performance.now();
  await drawn(element);
  await report("Start", [{ "ms from the tag to the first frame": Math.round(performance.now() - start) }]);
  element.pause();
  await runSuite(api, report);

  const rows = [];
  for (const count of [1500, 1e4, 1e5]) {
    const world = await api.createWorld(birds(count));
    element.world = world;
    element.camera.fit({
      min: [-1, -1].map((it) => it * Math.sqrt(count / 24)),
      max: [1, 1].map((it) => it * Math.sqrt(count / 24)),
    });
    /** @type {number[][]} */
    const [ticks, frames] = [[], []];
    for (let frame = 0; frame < 31; frame++) {
      const before = performance.now();
      world.step();
      ticks.push(performance.now() - before);
      frames.push(
        await new Promise((resolve) => {
          const measure = (/** @type {any} */ { detail: { context, drawMs } }) => {
            // A canvas puts its work off until something reads it.
            const recorded = performance.now();
            context.getImageData(0, 0, 1, 1);
            resolve(drawMs + performance.now() - recorded);
          };
          element.addEventListener("draw", measure, { once: true });
        }),
      );
    }
    const [tick, drawing] = [ticks, frames].map((times) => Number(times.sort((a, b) => a - b)[15].toPrecision(3)));
    rows.push({ birds: count, tick, drawing, "drawing ÷ tick": Number((drawing / tick).toPrecision(2)) });
  }
  await report("Milliseconds to draw at 1280 × 720", rows);
}
