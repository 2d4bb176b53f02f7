// Applies a scene's presets, and tells which of them a world is in.
import { hasValue, settingAt } from "./settings.js";

/** @import { Look } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Stage } from "./types.js" */

/** @typedef {Stage & { isActive: boolean }} Preset */

const MIND_KEYS = ["brain", "behavior", "steering"];

/**
 * The minds that a preset changes, each as a prefab's name and one of `MIND_KEYS`.
 * @param {Stage} preset
 */
function mindsSetBy({ set }) {
  return Object.entries(set).flatMap(([pointer, value]) => {
    const [, section, prefab, key] = pointer.split("/");
    if (section !== "prefabs" || !prefab) return [];
    const keys = key ? [key] : Object.keys(value ?? {});
    return keys.filter((name) => MIND_KEYS.includes(name)).map((name) => ({ prefab, key: name }));
  });
}

/**
 * Whether the prefab `name` is the given prefab, or has its mind from it.
 * @param {World} world
 * @param {string} name
 * @param {{ prefab: string, key: string }} mind
 * @returns {boolean}
 */
function inheritsMind(world, name, { prefab, key }) {
  if (name.toLowerCase() === prefab.toLowerCase()) return true;
  const own = settingAt(world, `/prefabs/${name}`);
  if (!own?.parent || !hasValue(own[key], settingAt(world, `/prefabs/${own.parent}/${key}`))) return false;
  return inheritsMind(world, own.parent, { prefab, key });
}

/**
 * The looks whose agents run an assigned mind. Those that the preset's minds are meant for are `blocked`.
 * @param {World} world
 * @param {Stage} preset
 */
function findAssigned(world, preset) {
  const minds = mindsSetBy(preset);
  const looks = minds.length > 0 ? world.looks() : [];
  const assigned = looks.filter((_, index) => {
    // Agents of one look have one mind, so the first speaks for all.
    const { id, look } = world.view();
    const first = look.indexOf(index);
    return first >= 0 && world.inspect(id[first]).assigned;
  });
  const blocked = assigned.filter((look) => minds.some((mind) => inheritsMind(world, look.prefab, mind)));
  return { blocked, others: assigned.filter((look) => !blocked.includes(look)) };
}

/** @param {Look} look */
function labelsOf({ groups, hive }) {
  return hive ? [hive, ...groups] : groups;
}

/**
 * The caption to set with a preset. One that has none leaves the scene's, or brings that back in place of
 * another preset's.
 * @param {World} world
 * @param {Stage} preset
 */
function captionSetting(world, preset) {
  if (preset.caption) return { "/caption": preset.caption };
  /** @type {Stage[]} */
  const presets = world.get("/presets");
  const shown = world.get("/caption");
  const isOfPreset = shown && presets.some(({ caption }) => caption === shown);
  return isOfPreset ? { "/caption": world.recording().scene?.caption ?? null } : {};
}

/**
 * Sets a preset's values, and gives the agents that it is meant for their own minds back.
 * @param {World} world
 * @param {Stage} preset
 * @returns {string | undefined} Why some agents do not follow it.
 */
export function applyPreset(world, preset) {
  world.set({ ...preset.set, ...captionSetting(world, preset) });
  const { blocked, others } = findAssigned(world, preset);
  // Restoring goes by label, and must not take an assigned mind from agents that the preset is not about.
  const sharedLabels = others.flatMap(labelsOf);
  const labels = blocked.map((look) => labelsOf(look).find((label) => !sharedLabels.includes(label)));
  for (const label of new Set(labels)) {
    if (label) world.restore(label);
  }
  const stuck = blocked[labels.indexOf(undefined)];
  return stuck && `Some ${stuck.prefab} agents keep a mind that was assigned to them. Restore their group first.`;
}

/**
 * Whether a preset spells out a part of some setting that another leaves to its default.
 * @param {Stage} preset
 * @param {Stage} other
 */
function saysMoreThan(preset, other) {
  return Object.entries(preset.set).some(([pointer, value]) => {
    return pointer in other.set && !hasValue(other.set[pointer], value);
  });
}

/**
 * The scene's presets. One is active if the world has its values, and its agents go by them.
 * @param {World} world
 * @returns {Preset[]}
 */
export function readPresets(world) {
  /** @type {Stage[]} */
  const presets = world.get("/presets");
  const matching = presets.filter(({ set }) =>
    Object.entries(set).every(([pointer, value]) => hasValue(settingAt(world, pointer), value)),
  );
  return presets.map((preset) => {
    const isBestMatch = matching.includes(preset) && !matching.some((other) => saysMoreThan(other, preset));
    return { ...preset, isActive: isBestMatch && findAssigned(world, preset).blocked.length === 0 };
  });
}
