// Reads from a world all that the element shows about its scene. It is read again only when the
// world's revision grows, but for the counts of agents, which any tick may change.
import { pointerStep } from "../api/clone-json.js";
import { lookOfGroup, looksWithEmptyGroups } from "./group-look.js";
import { readPresets } from "./presets.js";
import { settingAt } from "./settings.js";
import { reachedStageIndex } from "./stages.js";

/** @import { ColorBy, Look } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Preset } from "./presets.js" */
/** @import { Plot, Stage } from "./types.js" */

/** @typedef {{ label: string, command: string, caption?: string }} CommandButton */
/** @typedef {{ group: string, label: string, count: number, look: Look | undefined, note: string }} LegendEntry */

/**
 * @typedef {object} Slider
 * @property {string} label
 * @property {string} pointer
 * @property {string[]} [also] Further settings that take the same value.
 * @property {number} min
 * @property {number} max
 * @property {number} [step]
 * @property {number} value
 */

/**
 * @typedef {object} SceneSummary
 * @property {number} revision The world's revision when this was read.
 * @property {number} agentCount
 * @property {Look[]} looks
 * @property {LegendEntry[]} legend
 * @property {{ label: string | null, color: string, min: number, max: number }[]} patchLayers
 * @property {Plot[]} plots
 * @property {ColorBy[]} colorScales
 * @property {boolean} hasHighlight
 * @property {Slider[]} sliders
 * @property {string | null} title
 * @property {string | null} caption
 * @property {number} timeScale
 * @property {boolean} showRate
 * @property {CommandButton[]} buttons
 * @property {Stage[]} stages
 * @property {number} stageIndex The stage that the scene is at.
 * @property {Preset[]} presets
 * @property {string} framingKey When this changes, the camera must be fitted again.
 */

/**
 * @param {World} world
 * @returns {SceneSummary}
 */
export function summarizeScene(world) {
  const looks = world.looks();
  const legend = readLegend(world);
  return {
    revision: world.revision,
    looks,
    ...countAgents(world, { looks, legend }),
    patchLayers: world.get("/patches")?.show ?? [],
    colorScales: readColorScales(world, looks),
    plots: world.get("/plots"),
    hasHighlight: world.get("/highlight") !== null,
    sliders: readSliders(world),
    title: world.get("/title"),
    caption: world.get("/caption"),
    timeScale: world.get("/timeScale"),
    showRate: world.get("/showRate"),
    buttons: world.get("/buttons"),
    stages: world.get("/stages"),
    stageIndex: Math.max(0, reachedStageIndex(world)),
    presets: readPresets(world),
    framingKey: JSON.stringify([world.get("/view"), world.get("/bounds"), world.dimensions]),
  };
}

/**
 * For each world, the `colorBy` of each prefab as it was when that last had agents.
 * @type {WeakMap<World, Map<string, ColorBy | undefined>>}
 */
const lastColorScales = new WeakMap();

/**
 * The scales that colour agents. One stays while its prefab has no agents, so that the legend does not blink.
 * @param {World} world
 * @param {Look[]} looks
 */
function readColorScales(world, looks) {
  const byPrefab = lastColorScales.get(world) ?? new Map();
  lastColorScales.set(world, byPrefab);
  for (const { prefab, colorBy } of looks) byPrefab.set(prefab, colorBy);
  return [...byPrefab].flatMap(([prefab, colorBy]) => {
    return colorBy && settingAt(world, `/prefabs${pointerStep(prefab)}/colorBy`) ? colorBy : [];
  });
}

/**
 * The legend's entries, with their counts still to come.
 * @param {World} world
 * @returns {LegendEntry[]}
 */
function readLegend(world) {
  /** @type {{ group: string, label?: string, note?: string }[]} */
  const entries = world.get("/legend");
  const groups = entries.map(({ group }) => group);
  const looks = looksWithEmptyGroups(world, groups);
  const hasObstacles = world.obstacles().length > 0;
  return entries.map(({ group, label = group, note }) => {
    const look = lookOfGroup(looks, group);
    const defaultNote = hasObstacles && look?.avoidsObstacles ? "avoids obstacles" : "";
    return { group, label, count: 0, look, note: note ?? defaultNote };
  });
}

/**
 * The parts of a summary that change as agents are born, die or become something else.
 * @param {World} world
 * @param {Pick<SceneSummary, "looks" | "legend">} summary It must be of the world's present revision.
 * @returns {Pick<SceneSummary, "agentCount" | "legend">}
 */
export function countAgents(world, { looks, legend }) {
  const agentsByLook = looks.map(() => 0);
  const lookColumn = world.view().look;
  for (let index = 0; index < lookColumn.length; index++) agentsByLook[lookColumn[index]]++;

  const counted = legend.map((entry) => {
    let count = 0;
    for (const [index, { groups }] of looks.entries()) {
      if (groups.includes(entry.group)) count += agentsByLook[index];
    }
    return { ...entry, count };
  });
  return { agentCount: lookColumn.length, legend: counted };
}

/**
 * The scene's sliders, without the pointers that name no setting, as after a rule has been removed.
 * @param {World} world
 * @returns {Slider[]}
 */
export function readSliders(world) {
  /** @type {Slider[]} */
  const sliders = [];
  for (const slider of /** @type {Omit<Slider, "value">[]} */ (world.get("/sliders"))) {
    const setting = settingAt(world, slider.pointer);
    if (setting === undefined) continue;
    const also = slider.also?.filter((pointer) => settingAt(world, pointer) !== undefined);
    sliders.push({ ...slider, also, value: Number(setting ?? slider.min) });
  }
  return sliders;
}
