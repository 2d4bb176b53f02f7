// Matches the tables that are given with --asset to the names that spawn entries have for them.
import { basename, resolve } from "node:path";

/** The endings that the engine takes for a table's. Notepad and some browsers add the second. */
const TABLE_ENDING = /\.[ct]sv(\.txt)?$/i;

/** @param {string} path */
const stepsOf = (path) => path.toLowerCase().split(/[\\/]/);

/** @param {string} pointer */
export const isTablePointer = (pointer) => /^\/spawn\/\d+\/table$/.test(pointer);

/**
 * Every name that a spawn entry has as its `table`, or is given by a setting.
 * @param {unknown} spawn
 * @param {Record<string, unknown>} settings Those of a run, or the lists of a sweep.
 */
export function namedTables(spawn, settings) {
  const spawnSettings = Object.entries(settings).filter(([pointer]) => pointer.startsWith("/spawn"));
  const given = spawnSettings.map(([pointer, value]) =>
    isTablePointer(pointer) ? [value].flat().map((table) => ({ table })) : value,
  );
  // An entry lies deepest in a sweep's list of whole `spawn` lists.
  const entries = /** @type {any[]} */ ([spawn, ...given].flat(2));
  return /** @type {string[]} */ (entries.map((entry) => entry?.table).filter((name) => typeof name === "string"));
}

/**
 * The name of an asset within the scene. It is that of its file, with as much of its folder as an entry names.
 * @param {string} path
 * @param {string[]} tables The names that entries have.
 */
export function assetName(path, tables) {
  const fullPath = `/${stepsOf(resolve(path)).join("/")}`;
  const fitting = tables.filter((name) => {
    const steps = stepsOf(name);
    const ending = steps.filter((step) => !["", ".", ".."].includes(step)).join("/");
    return steps.length > 1 && fullPath.endsWith(`/${ending}`);
  });
  return fitting.sort((one, other) => other.length - one.length)[0] ?? basename(path);
}

/**
 * Whether an asset is a table that no entry names. As in the engine, a name may leave out folder and extension.
 * @param {string} asset
 * @param {string[]} tables The names that entries have.
 */
export function isUnusedTable(asset, tables) {
  if (!TABLE_ENDING.test(asset)) return false;
  const fileName = stepsOf(asset).at(-1) ?? "";
  const ownNames = [asset.toLowerCase(), fileName, fileName.replace(TABLE_ENDING, "")];
  return !tables.some((name) => ownNames.includes(name.toLowerCase()));
}
