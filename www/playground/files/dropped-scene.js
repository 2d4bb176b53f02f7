// Makes the world of a dropped scene, with the files that came with it as its assets.
import { decodeFile } from "../../api/decode-file.js";
import { createWorld, FlockworkError, parseScene } from "../../api/index.js";
import { TABLE_EXTENSION, tableNamesIn, withoutFolder } from "../work/population.js";

/** @import { Scene } from "../../api/index.js" */
/** @import { AssetFile } from "./load-assets.js" */

/**
 * The files of a drop that are no worlds.
 * @typedef {{ assets: AssetFile[], tables: AssetFile[] }} Companions
 */

const TABLE_POINTER = /^\/spawn\/\d+\/table$/;
/** The other faults of a table are of its cells, and have another code. */
const MISSING = "unknown-name";

/**
 * Where a dropped table goes among a scene's assets, if the scene spawns it. A dropped file has no
 * folder, so it takes the one that the scene gives it.
 * @param {Scene} scene
 * @param {string} fileName
 */
function pathInScene(scene, fileName) {
  const spellings = [fileName, fileName.replace(TABLE_EXTENSION, "")].map((name) => name.toLowerCase());
  const isOfFile = (/** @type {string} */ path) => spellings.includes(withoutFolder(path).toLowerCase());
  const name = tableNamesIn(scene).find(isOfFile);
  if (name === undefined || TABLE_EXTENSION.test(name)) return name;
  return Object.keys(scene.assets ?? {}).find(isOfFile) ?? fileName;
}

/**
 * @param {Scene} scene
 * @param {AssetFile[]} files
 * @returns {Promise<Scene>}
 */
async function withAssets(scene, files) {
  const assets = { ...scene.assets };
  for (const { path, bytes } of files) assets[path] = await decodeFile(bytes);
  return { ...scene, assets };
}

/**
 * @param {Uint8Array} bytes
 * @param {Companions} companions
 * @param {AbortSignal} signal
 */
async function createWithCompanions(bytes, { assets, tables }, signal) {
  const scene = await parseScene(bytes);
  const ownTables = tables.flatMap((table) => {
    const path = pathInScene(scene, table.path);
    return path === undefined ? [] : [{ ...table, path, given: table }];
  });
  const usedTables = ownTables.map(({ given }) => given);
  try {
    // The scene's own bytes give errors that have a line and a column.
    const whole = ownTables.length > 0 ? await withAssets(scene, ownTables) : bytes;
    return { world: await createWorld(whole, { signal }), usedTables };
  } catch (error) {
    // Trees and prefabs join a scene only if it lacks a name, so that a faulty one cannot keep it shut.
    if (assets.length === 0 || !(error instanceof FlockworkError) || error.code !== MISSING) throw error;
    return { world: await createWorld(await withAssets(scene, [...assets, ...ownTables]), { signal }), usedTables };
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {Companions} companions
 * @param {AbortSignal} signal
 * @returns The world, and the tables that the scene has spawned itself.
 */
export async function createDroppedScene(bytes, companions, signal) {
  try {
    return await createWithCompanions(bytes, companions, signal);
  } catch (error) {
    const lacksTable =
      error instanceof FlockworkError && error.code === MISSING && TABLE_POINTER.test(error.pointer ?? "");
    if (lacksTable) throw new Error(`${error.message} Drop the scene and its table together.`);
    throw error;
  }
}
