// Opens the files that the user has dropped on the page or picked.
import { SNAPSHOT_MARK } from "../../api/create.js";
import { replay, restoreWorld } from "../../api/index.js";
import { Draft } from "../code/drafts.js";
import { MISMATCH_WARNING } from "../shared-run.js";
import { counted, messageOf } from "../status-line.js";
import { TABLE_EXTENSION } from "../work/population.js";
import { newOrigin, sourceOf } from "../work/source.js";
import { createDroppedScene } from "./dropped-scene.js";
import { loadAssets } from "./load-assets.js";
import { loadTable, reportNotes } from "./load-table.js";

/** @import { World } from "../../api/index.js" */
/** @import { Page } from "../page.js" */
/** @import { MakeWorld } from "../work/workspace.js" */
/** @import { GivenFile } from "./dropped-files.js" */
/** @import { Companions } from "./dropped-scene.js" */
/** @import { AssetFile, Report } from "./load-assets.js" */

/** An asset or a table is added to the running world, while any other file replaces that world. */
const ASSET_NAME = /\.(behavior|group|prefab)(\.txt|\.json)?$/i;
const SPREADSHEET_NAME = /\.(xlsx|xlsm|xlsb|xls|ods|numbers)$/i;
/** A file of this name is surely meant as a world, and is no stray one. */
const WORLD_NAME = /\.(json|flock)$/i;
/** A snapshot of the largest world is smaller than this. */
const MAX_FILE_BYTES = 2 ** 30;
/** A formatter may have moved this key anywhere. Inside a string, its quotes would be escaped. */
const RECORDING_MARK = /(?<!\\)\bformat["']?\s*:\s*["']flockwork-recording/;

/** @param {GivenFile} given */
function isAsset({ path }) {
  return ASSET_NAME.test(path);
}

/** @param {GivenFile} given */
async function readBytes({ path, file }) {
  if (SPREADSHEET_NAME.test(path)) throw new Error("A spreadsheet cannot be read. Save it as CSV, and drop that.");
  if (file.size > MAX_FILE_BYTES) throw new Error("It is larger than 1 GB.");
  return new Uint8Array(await file.arrayBuffer());
}

/**
 * Opens scenes, snapshots and recordings, and then loads any assets and tables into the world that results.
 * A scene gets those that it needs beforehand.
 * The status line reports on them, failures first.
 * @param {Page} page
 * @param {GivenFile[]} files
 */
export async function openFiles(page, files) {
  /** @type {Report} */
  const report = { failures: [], lines: [] };
  /** @type {AssetFile[]} */
  const assets = [];
  /** @type {AssetFile[]} */
  let tables = [];
  /** @type {AssetFile[]} */
  const worlds = [];
  // A module's folder holds all sorts of files, of which only the assets are meant.
  const wanted = files.filter((given) => isAsset(given) || !given.isInFolder);
  if (wanted.length === 0) report.failures.push("That folder has no .behavior, .group or .prefab file.");

  for (const given of wanted) {
    try {
      const bytes = await readBytes(given);
      if (isAsset(given)) assets.push({ path: given.path, bytes });
      else if (TABLE_EXTENSION.test(given.path)) tables.push({ path: given.path, bytes });
      else worlds.push({ path: given.path, bytes });
    } catch (error) {
      report.failures.push(`${given.path}: ${messageOf(error)}`);
    }
  }

  const companions = { assets, tables };
  let isWorldRefused = false;
  let isWorldOpened = false;
  for (const file of worlds) {
    try {
      const usedTables = await openWorld(page, file, companions, report);
      tables = companions.tables.filter((table) => !usedTables.includes(table));
      isWorldOpened = true;
    } catch (error) {
      report.failures.push(`${file.path}: ${messageOf(error)}`);
      isWorldRefused ||= WORLD_NAME.test(file.path);
    }
  }

  const hasMoreToLoad = assets.length + tables.length > 0;
  if (hasMoreToLoad && isWorldRefused && !isWorldOpened) {
    report.lines.push("The files that came with it were not loaded, and the world is as it was.");
  } else if (hasMoreToLoad) {
    const world = await page.figure.ready.catch(() => undefined);
    if (world) {
      await page.workspace.asOneStep(() => {
        loadAssets(world, assets, report);
        // A table may be of a prefab that came in the same drop.
        for (const table of tables) loadTable(page, world, table, report);
      });
    } else {
      report.failures.push("There is no world to load assets into. Choose a scene first.");
    }
  }

  const { failures, lines } = report;
  if (failures.length > 1) failures.unshift(`There was trouble with ${counted(failures.length, "file")}:`);
  page.status.show({ problem: failures.join("\n"), text: lines.join("\n") });
}

/**
 * Tells a snapshot, a recording and a scene apart by their contents.
 * @param {string} fileName
 * @param {Uint8Array} bytes
 * @returns {MakeWorld | undefined} Nothing for a scene.
 */
function readerOfSavedWorld(fileName, bytes) {
  const start = new TextDecoder().decode(bytes.subarray(0, SNAPSHOT_MARK.length));
  if (start === SNAPSHOT_MARK || fileName.endsWith(".flock")) {
    return ({ signal }) => restoreWorld(bytes, { signal });
  }
  // Without its zero bytes, the ASCII of a UTF-16 file reads as it does in UTF-8.
  const text = new TextDecoder().decode(bytes).replaceAll("\0", "");
  return RECORDING_MARK.test(text) ? (progress) => replay(bytes, progress) : undefined;
}

/**
 * @param {Page} page
 * @param {AssetFile} file
 * @param {Companions} companions
 * @param {Report} report
 * @returns {Promise<AssetFile[]>} The tables that a scene has spawned itself.
 */
async function openWorld(page, { path: fileName, bytes }, companions, report) {
  /** @type {AssetFile[]} */
  const usedTables = [];
  /** @type {ReturnType<World["log"]>} */
  let notes = [];
  /** @type {MakeWorld} */
  const makeFromScene = async ({ signal }) => {
    const made = await createDroppedScene(bytes, companions, signal);
    usedTables.push(...made.usedTables);
    // The page empties a world's log as soon as it shows the world.
    if (usedTables.length > 0) notes = made.world.log();
    return made.world;
  };
  const makeFromSaved = readerOfSavedWorld(fileName, bytes);
  const address = `#${new URLSearchParams({ file: fileName })}`;
  const origin = newOrigin({ address, name: `file/${fileName}`, needsStoring: true });
  const world = await page.workspace.open(makeFromSaved ?? makeFromScene, {
    label: `opening ${fileName}`,
    isFromScene: !makeFromSaved,
    findSource(opened) {
      // A draft of an earlier file of this name is not about this one.
      new Draft("Scene", origin.name).setAside();
      return sourceOf(origin, opened.recording());
    },
  });
  if (!world) return usedTables;
  const tableNames = usedTables.map(({ path }) => path).join(", ");
  report.lines.push(tableNames ? `Opened ${fileName} with ${tableNames}.` : `Opened ${fileName}.`);
  reportNotes(page, notes, report);
  if (world.matchesRecording === false) report.failures.push(`${fileName}: ${MISMATCH_WARNING}`);
  return usedTables;
}
