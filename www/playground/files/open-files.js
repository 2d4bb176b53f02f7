// Opens the files that the user has dropped on the page or picked.
import { createWorld, restoreWorld } from "../../api/index.js";
import { messageOf } from "../page.js";

/** @import { Page } from "../page.js" */

/** An asset is added to the running world, while any other file replaces that world. */
const ASSET_NAME = /\.(behavior|group|prefab)(\.txt|\.json)?$/i;
/** A snapshot of the largest world is smaller than this. */
const MAX_FILE_BYTES = 2 ** 30;
/** A recording and a snapshot each name their format within this many bytes. */
const SNIFFED_BYTES = 200;
const RECORDING_MARK = "flockwork-recording";
const SNAPSHOT_MARK = "FLOCKWRK";

/** @param {File} file */
function isAsset(file) {
  return ASSET_NAME.test(file.name);
}

/**
 * Opens scenes, snapshots and recordings, and then loads any assets into the world that results.
 * The status line reports on each file.
 * @param {Page} page
 * @param {File[]} files
 */
export async function openFiles(page, files) {
  const worldFiles = files.filter((file) => !isAsset(file));
  const assetFiles = files.filter(isAsset);
  const reports = [];
  let isError = false;
  for (const file of [...worldFiles, ...assetFiles]) {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error("It is larger than 1 GB.");
      const bytes = new Uint8Array(await file.arrayBuffer());
      const open = isAsset(file) ? loadAsset : openWorld;
      reports.push(await open(page, file.name, bytes));
    } catch (error) {
      reports.push(`${file.name}: ${messageOf(error)}`);
      isError = true;
    }
  }
  page.setStatus(reports.join("\n"), { isError });
}

/**
 * @param {Page} page
 * @param {string} fileName
 * @param {Uint8Array} bytes
 * @returns {Promise<string>} The report for the user.
 */
async function loadAsset(page, fileName, bytes) {
  const world = await page.figure.ready;
  const { kind, name, warnings } = world.loadAsset(fileName, bytes);
  return [`Loaded the ${kind} ${name}.`, ...warnings].join(" ");
}

/**
 * Tells a recording, a snapshot and a scene apart by how they start, and shows the world.
 * @param {Page} page
 * @param {string} fileName
 * @param {Uint8Array} bytes
 * @returns {Promise<string>} The report for the user.
 */
async function openWorld(page, fileName, bytes) {
  const start = new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES));
  // Without its zero bytes, the ASCII of a UTF-16 file reads as it does in UTF-8.
  if (start.replaceAll("\0", "").includes(RECORDING_MARK)) {
    await page.replay(bytes);
  } else if (start.startsWith(SNAPSHOT_MARK) || fileName.endsWith(".flock")) {
    await page.replaceWorld((signal) => restoreWorld(bytes, { signal }));
  } else {
    await page.replaceWorld((signal) => createWorld(bytes, { signal }));
  }
  // Those calls do not throw. They leave a failure or a warning in the status line.
  if (page.status.text) throw new Error(page.status.text);
  return `Opened ${fileName}.`;
}
