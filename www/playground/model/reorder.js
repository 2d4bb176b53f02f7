// Moves and removes rules and steps. Sliders, presets and stages point at one by its place in its
// list, so they are changed to follow it.
import { isSameJson } from "../code/merge.js";
import { pointerTo } from "../pointers.js";

/** @import { World } from "../../api/index.js" */

/** @typedef {(pointer: string) => string | undefined} Redirect It gives nothing if the rule or the step is gone. */

const ITEM_POINTER =
  /^(?<list>(?:\/prefabs\/[^/]+|\/patches)?\/(?:steering\/rules|update))\/(?<index>\d+)(?<rest>\/.*)?$/;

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
 * @param {string} listPointer
 * @param {number[]} order The old index of each item that stays, in the new order.
 */
export function reorderList(world, listPointer, order) {
  const oldItems = world.get(listPointer);
  const oldPrefabs = world.get("/prefabs");
  world.set(
    listPointer,
    order.map((index) => oldItems[index]),
  );

  // Children that inherit the list have changed with it. Their names ignore letter case.
  const newPrefabs = world.get("/prefabs");
  const isSteps = listPointer.endsWith("/update");
  const listOf = (/** @type {any} */ settings) => (isSteps ? settings?.update : settings?.steering?.rules);
  const heirs = Object.keys(newPrefabs).filter(
    (name) => !isSameJson(listOf(oldPrefabs[name]), listOf(newPrefabs[name])),
  );
  const heirLists = heirs.map((name) => pointerTo("prefabs", name) + (isSteps ? "/update" : "/steering/rules"));
  const changed = [listPointer, ...heirLists].map((pointer) => pointer.toLowerCase());

  /** @type {Redirect} */
  const redirect = (pointer) => {
    const parts = pointer.match(ITEM_POINTER)?.groups;
    if (!parts || !changed.includes(parts.list.toLowerCase())) return pointer;
    const newIndex = order.indexOf(Number(parts.index));
    return newIndex < 0 ? undefined : `${parts.list}/${newIndex}${parts.rest ?? ""}`;
  };
  const redirected = {
    "/sliders": redirectSliders(world.get("/sliders"), redirect),
    "/presets": redirectPresets(world.get("/presets"), redirect),
    "/stages": redirectPresets(world.get("/stages"), redirect),
  };
  const changes = Object.entries(redirected).filter(([pointer, value]) => !isSameJson(value, world.get(pointer)));
  if (changes.length > 0) world.set(Object.fromEntries(changes));
}
