// The colours of lines that have none from a group. A name has the same one in every plot of a world.
import { METRIC_NAMES } from "../../api/metric-names.js";
import { SERIES_COLORS, seriesColor } from "../../render/series-colors.js";
import { groupsOf } from "./quantities.js";

/** @import { World } from "../../api/world.js" */
/** @import { Plot } from "../types.js" */

const PALETTE = Object.values(SERIES_COLORS);
/** The y of a vector is this far along the palette from its x, and so clear of the names next to it. */
const Y_OFFSET = PALETTE.length / 2;
/** Its z is between the two. */
const Z_OFFSET = Math.floor(Y_OFFSET / 2);

/** @param {string} name */
function withoutAxis(name) {
  return name.replace(/\.[xyz]$/, "");
}

/**
 * All that can be plotted. What the scene itself plots comes first, and so gets the first colours.
 * @param {World} world
 */
function namesInOrder(world) {
  /** @type {Plot[]} */
  const plots = world.get("/plots");
  const plotted = plots.flatMap(({ y }) => y.map(withoutAxis));
  const measures = Object.keys(world.get("/measures") ?? {});
  const groups = groupsOf(world);
  const ofGroups = METRIC_NAMES.flatMap((metric) => groups.map((group) => `${group}.${metric}`));
  return [...new Set([...plotted, ...measures, ...METRIC_NAMES, ...ofGroups])];
}

/**
 * A colour for each line of one plot. Where two would have the same, the later takes one that is spare.
 * @param {World} world
 * @param {string[]} names
 */
export function colorsOfNames(world, names) {
  const order = namesInOrder(world);
  const colors = names.map((name) => {
    const place = Math.max(0, order.indexOf(withoutAxis(name)));
    if (name.endsWith(".z")) return seriesColor(place + Z_OFFSET);
    return seriesColor(name.endsWith(".y") ? place + Y_OFFSET : place);
  });
  const spare = PALETTE.filter((color) => !colors.includes(color));
  return colors.map((color, index) => (colors.indexOf(color) < index && spare.shift()) || color);
}
