// Finds what the names of a plot stand for in a world, and reads their values.
import { FlockworkError } from "../../api/error.js";
import { isMetricName, METRIC_NAMES } from "../../api/metric-names.js";

/** @import { Metrics } from "../../api/types.js" */
/** @import { World } from "../../api/world.js" */
/** @import { MetricName } from "../../api/metric-names.js" */

/**
 * One number that can be plotted. It has either `measure` or `metric`.
 * @typedef {object} Quantity
 * @property {string} name
 * @property {string} [measure]
 * @property {number} [component] That of a measure which is a vector: 0 for x, 1 for y and 2 for z.
 * @property {MetricName} [metric]
 * @property {string} [group] The group that it is about, whose colour its line takes.
 */

const AXES = ["x", "y", "z"];
/** A formula names a group in quotes. */
const QUOTED = /(["'])(.*?)\1/g;

/**
 * The groups that each world has been seen to have. A plot must outlast the last member of its group.
 * @type {WeakMap<World, Set<string>>}
 */
const seenGroups = new WeakMap();

/**
 * The groups that have or have had members, and those that a prefab or a spawn would give some.
 * @param {World} world
 * @returns {string[]}
 */
export function groupsOf(world) {
  /** @type {{ groups?: string[] }[]} */
  const sources = [...Object.values(world.get("/prefabs")), ...world.get("/spawn")];
  const given = sources.flatMap(({ groups }) => groups ?? []);
  const groups = new Set([...(seenGroups.get(world) ?? []), ...world.names().groups, ...given]);
  seenGroups.set(world, groups);
  return [...groups];
}

/**
 * The group that a measure is named for, or else the only one that its formula names.
 * @param {string} name
 * @param {unknown} formula
 * @param {string[]} groups
 */
function groupOfMeasure(name, formula, groups) {
  if (groups.includes(name)) return name;
  const named = new Set(Array.from(String(formula).matchAll(QUOTED), ([, , text]) => text));
  return named.size === 1 ? [...named][0] : undefined;
}

/**
 * The quantities that some names stand for. A measure that is a vector gives one for each axis.
 * @param {World} world
 * @param {string[]} names
 * @returns {Quantity[]}
 */
export function findQuantities(world, names) {
  /** @type {Map<string, unknown>} */
  const formulas = new Map(Object.entries(world.get("/measures") ?? {}));
  const groups = groupsOf(world);

  /**
   * @param {string} measure
   * @returns {Quantity[]}
   */
  const ofMeasure = (measure) => {
    const group = groupOfMeasure(measure, formulas.get(measure), groups);
    if (typeof world.measure(measure) === "number") return [{ name: measure, measure, group }];
    const axes = AXES.slice(0, world.dimensions);
    return axes.map((axis, component) => ({ name: `${measure}.${axis}`, measure, component, group }));
  };

  return names.flatMap((name) => {
    if (formulas.has(name)) return ofMeasure(name);
    if (isMetricName(name)) return [{ name, metric: name }];
    // A group's label may have dots of its own.
    const [, owner = "", member = ""] = name.match(/^(.*)\.(\w+)$/s) ?? [];
    const component = formulas.has(owner) && ofMeasure(owner).find((quantity) => quantity.name === name);
    if (component) return [component];
    if (isMetricName(member) && groups.includes(owner)) return [{ name, metric: member, group: owner }];

    const known = [...formulas.keys(), ...METRIC_NAMES].join(", ");
    const groupList = groups.length > 0 ? `The groups are ${groups.join(", ")}.` : "The scene has no groups.";
    const advice = isMetricName(member) ? groupList : `Try ${known} or GROUP.count.`;
    throw new FlockworkError("unknown-name", `There is nothing called "${name}" to plot. ${advice}`);
  });
}

/**
 * The quantity of a phase plot's x axis, which must be one number.
 * @param {World} world
 * @param {string} name
 */
export function findXQuantity(world, name) {
  const quantities = findQuantities(world, [name]);
  if (quantities.length === 1) return quantities[0];
  const choices = quantities.map((quantity) => `"${quantity.name}"`).join(" or ");
  throw new FlockworkError("invalid-value", `"${name}" is a vector, so the x axis needs ${choices}.`);
}

/**
 * The present value of each quantity, or `null` where there is none.
 * @param {World} world
 * @param {Quantity[]} quantities
 * @returns {(number | null)[]}
 */
export function readQuantities(world, quantities) {
  /**
   * One call gives all the metrics of a group, and is too costly to make twice.
   * @type {Map<string | undefined, Metrics>}
   */
  const metricsByGroup = new Map();

  return quantities.map(({ measure = "", component = 0, metric, group }) => {
    if (!metric) return readMeasure(world, measure, component);
    const metrics = metricsByGroup.get(group) ?? world.metrics(group);
    metricsByGroup.set(group, metrics);
    // An empty group has a count, but nothing else that could be measured.
    return metrics.count > 0 || metric === "count" ? metrics[metric] : null;
  });
}

/**
 * @param {World} world
 * @param {string} measure
 * @param {number} component
 */
function readMeasure(world, measure, component) {
  try {
    const value = world.measure(measure);
    // A z is absent while an edit has made the world a plane.
    return typeof value === "number" ? value : (value[component] ?? null);
  } catch (thrown) {
    // An edit may add or remove a measure in mid-run, and the line has a gap while it is absent.
    if (Object.hasOwn(world.get("/measures") ?? {}, measure)) throw thrown;
    return null;
  }
}
