// Moves and removes a flock's rules. Sliders, presets and stages point at a rule by its place in the
// list, so they are changed to follow it.
import { isSameJson } from "./code/merge.js";
import { pointerTo } from "./pointers.js";

/** @import { World } from "../api/index.js" */

/** @typedef {(pointer: string) => string | undefined} Redirect It gives nothing if the rule is gone. */

const RULE_POINTER = /^(?<prefab>\/prefabs\/[^/]+)\/steering\/rules\/(?<index>\d+)(?<rest>\/.*)?$/;

/**
 * @param {{ pointer: string, also?: string[] }[]} sliders
 * @param {Redirect} redirect
 */
function redirectSliders(sliders, redirect) {
  return sliders.flatMap((slider) => {
    const pointers = [slider.pointer, ...(slider.also ?? [])].map(redirect);
    const [pointer, ...also] = pointers.filter((it) => it !== undefined);
    return pointer ? [{ ...slider, pointer, also: slider.also && also }] : [];
  });
}

/**
 * @param {{ set: Record<string, unknown> }[]} presets Or stages.
 * @param {Redirect} redirect
 */
function redirectPresets(presets, redirect) {
  return presets.map((preset) => {
    const values = Object.entries(preset.set).map(([pointer, value]) => [redirect(pointer), value]);
    return { ...preset, set: Object.fromEntries(values.filter(([pointer]) => pointer !== undefined)) };
  });
}

/**
 * @param {World} world
 * @param {string} prefab
 * @param {number[]} order The old index of each rule that stays, in the new order.
 */
export function reorderRules(world, prefab, order) {
  const rulesPointer = `${pointerTo("prefabs", prefab)}/steering/rules`;
  const oldRules = world.get(rulesPointer);
  const oldPrefabs = world.get("/prefabs");
  world.set(
    rulesPointer,
    order.map((index) => oldRules[index]),
  );

  // Children that inherit the list have changed with it. Their names ignore letter case.
  const newPrefabs = world.get("/prefabs");
  const rulesOf = (/** @type {any} */ settings) => settings?.steering?.rules;
  const heirs = Object.keys(newPrefabs).filter(
    (name) => !isSameJson(rulesOf(oldPrefabs[name]), rulesOf(newPrefabs[name])),
  );
  const changed = [prefab, ...heirs].map((name) => pointerTo("prefabs", name).toLowerCase());

  /** @type {Redirect} */
  const redirect = (pointer) => {
    const parts = pointer.match(RULE_POINTER)?.groups;
    if (!parts || !changed.includes(parts.prefab.toLowerCase())) return pointer;
    const newIndex = order.indexOf(Number(parts.index));
    return newIndex < 0 ? undefined : `${parts.prefab}/steering/rules/${newIndex}${parts.rest ?? ""}`;
  };
  const redirected = {
    "/sliders": redirectSliders(world.get("/sliders"), redirect),
    "/presets": redirectPresets(world.get("/presets"), redirect),
    "/stages": redirectPresets(world.get("/stages"), redirect),
  };
  const changes = Object.entries(redirected).filter(([pointer, value]) => !isSameJson(value, world.get(pointer)));
  if (changes.length > 0) world.set(Object.fromEntries(changes));
}
