// What the element shows about its scene. It is read again only after an edit.

/** @import { Look } from "../api/types.js" */
/** @import { World } from "../api/world.js" */

/** @typedef {{ label?: string, caption: string, set: Record<string, unknown> }} Stage */
/** @typedef {{ label: string, pointer: string, also?: string[], min: number, max: number, step?: number }} Slider */
/** @typedef {ReturnType<typeof readSheet>} Sheet */

/** @param {World} world */
export function readSheet(world) {
  const looks = world.looks();
  const counts = looks.map(() => 0);
  const { look: indexes } = world.view();
  for (let i = 0; i < indexes.length; i++) counts[indexes[i]]++;
  const hasObstacles = world.obstacles().length > 0;

  /** @type {{ group: string, label?: string, note?: string }[]} */
  const entries = world.get("/legend");
  const legend = entries.map(({ group, label = group, note }) => {
    const look = looks.find((it) => it.groups[0] === group) ?? looks.find((it) => it.groups.includes(group));
    const count = looks.reduce((sum, it, index) => sum + (it.groups.includes(group) ? counts[index] : 0), 0);
    return { label, count, look, note: note ?? (hasObstacles && look?.avoidsObstacles ? "avoids obstacles" : "") };
  });
  /** @param {Slider} slider */
  const withValue = (slider) => {
    try {
      return [{ ...slider, value: Number(world.get(slider.pointer) ?? slider.min) }];
    } catch {
      // An edit has removed the setting.
      return [];
    }
  };
  return {
    revision: world.revision,
    count: world.count,
    looks,
    legend,
    sliders: /** @type {Slider[]} */ (world.get("/sliders")).flatMap(withValue),
    title: /** @type {string | null} */ (world.get("/title")),
    caption: /** @type {string | null} */ (world.get("/caption")),
    timeScale: /** @type {number} */ (world.get("/timeScale")),
    showRate: /** @type {boolean} */ (world.get("/showRate")),
    buttons: /** @type {{ label: string, command: string, caption?: string }[]} */ (world.get("/buttons")),
    stages: /** @type {Stage[]} */ (world.get("/stages")),
    presets: /** @type {Stage[]} */ (world.get("/presets")),
    framing: JSON.stringify([world.get("/view"), world.get("/bounds")]),
  };
}

/**
 * The stage that a scene is at. Going to a stage sets the caption, so a replay knows it too.
 * @param {Sheet} sheet
 */
export const stageOf = ({ stages, caption }) =>
  Math.max(
    0,
    stages.findIndex((stage) => stage.caption === caption),
  );

/**
 * @param {World} world
 * @param {Stage} stage
 */
export const applyStage = (world, { set, caption }) => world.set({ ...set, "/caption": caption });

/**
 * The id of the agent at a point, or `null`.
 * @param {World} world
 * @param {Look[]} looks
 * @param {number[]} at
 * @param {number} slack How far beside an agent still counts, in world units.
 */
export function pick(world, looks, [atX, atY], slack) {
  const { count, id, x, y, look } = world.view();
  let [least, found] = [slack, -1];
  for (let i = 0; i < count; i++) {
    const gap = Math.hypot(x[i] - atX, y[i] - atY) - looks[look[i]].radius;
    if (gap < least) [least, found] = [gap, i];
  }
  return found < 0 ? null : id[found];
}
