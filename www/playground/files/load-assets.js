// Loads `.behavior`, `.group` and `.prefab` files into a world, and says what came of them.
import { Draft } from "../code/drafts.js";
import { counted, messageOf } from "../status-line.js";

/** @import { World } from "../../api/index.js" */

/** @typedef {{ path: string, bytes: Uint8Array }} AssetFile */
/** @typedef {ReturnType<World["loadAsset"]>} Loaded */
/** @typedef {{ failures: string[], lines: string[] }} Report */

/** The report of a larger drop counts its files instead of naming each. */
const MAX_NAMED_FILES = 3;

/**
 * Whether the world has a tree or a prefab of that name already.
 * @param {World} world
 * @param {Loaded} asset
 */
function replacesAnother(world, { kind, name }) {
  const { trees, prefabs } = world.names();
  return (kind === "behavior" ? trees : prefabs).some((known) => known.toLowerCase() === name.toLowerCase());
}

/** @param {Loaded} asset */
function describeLoaded({ kind, name, agents }) {
  if (kind === "group") return `Loaded the group ${name}.`;
  const use = agents > 0 ? `It is used by ${counted(agents, "agent")}.` : "No agent uses it yet.";
  return `Loaded the ${kind} ${name}. ${use}`;
}

/**
 * A file may need another of the same drop, so those that cannot be used yet wait for the next round.
 * @param {World} world
 * @param {AssetFile[]} files
 * @param {Report} report
 */
export function loadAssets(world, files, report) {
  /** @type {Loaded[]} */
  const loaded = [];
  /** @type {string[]} */
  const warnings = [];
  /** @param {AssetFile} file */
  const load = ({ path, bytes }) => {
    const asset = world.loadAsset(path, bytes);
    // The file is the user's latest word on this tree, so the editor shows it.
    if (asset.kind === "behavior") new Draft("Tree", asset.name).setAside();
    warnings.push(...asset.warnings.map((warning) => `${path}, ${warning}`));
    return asset;
  };

  /**
   * @param {AssetFile} file
   * @param {boolean} isLastRound
   * @returns {boolean} Whether it is dealt with.
   */
  const tryToLoad = (file, isLastRound) => {
    try {
      const asset = world.checkAsset(file.path, file.bytes);
      if (!asset.unusable) {
        loaded.push(load(file));
      } else if (!isLastRound) {
        return false;
      } else if (replacesAnother(world, asset)) {
        report.failures.push(
          `${file.path} was not loaded, and ${asset.name} stays as it was. ${asset.unusable.message}`,
        );
      } else {
        // It harms nothing, and what it lacks may come with the next drop.
        load(file);
        report.failures.push(`${file.path} cannot be used yet. ${asset.unusable.message}`);
      }
    } catch (error) {
      report.failures.push(`${file.path}: ${messageOf(error)}`);
    }
    return true;
  };

  let waiting = files;
  for (let countBefore = Number.POSITIVE_INFINITY; waiting.length < countBefore; ) {
    countBefore = waiting.length;
    waiting = waiting.filter((file) => !tryToLoad(file, false));
  }
  for (const file of waiting) tryToLoad(file, true);

  const isFew = loaded.length <= MAX_NAMED_FILES;
  report.lines.push(...(isFew ? loaded.map(describeLoaded) : [`Loaded ${counted(loaded.length, "file")}.`]));
  report.lines.push(...warnings);
}
