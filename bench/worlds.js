// Lends worlds to a measurement.

/** @import * as Api from "../www/api/index.js" */

/**
 * Makes a world of each scene, lends them to `measure`, and frees them.
 * @template T
 * @param {typeof Api} api
 * @param {Api.Scene[]} scenes
 * @param {(...worlds: Api.World[]) => T} measure
 */
export async function withWorlds(api, scenes, measure) {
  const worlds = await Promise.all(scenes.map((scene) => api.createWorld(scene)));
  const result = measure(...worlds);
  for (const world of worlds) world.free();
  return result;
}
