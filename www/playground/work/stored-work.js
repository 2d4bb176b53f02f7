// Keeps the work of each origin in the tab's own storage, so that a reload, Back and Forward bring it back.

import { fromBase64, toBase64 } from "../../api/packing.js";
import { ownFunctionNames, replayPart } from "./source.js";

/** @import { Progress, Recording, World } from "../../api/index.js" */
/** @import { Source } from "./source.js" */

/**
 * @typedef {object} StoredWork
 * @property {Omit<Source, "start">} source Its start is that of the recording.
 * @property {Recording} recording
 * @property {string} [snapshot] The end of the run, in base64. Without it, the whole run is replayed.
 * @property {boolean} isPaused
 */

const KEY_PREFIX = "flockwork/work/";
/** Browsers give a tab about 5 million characters, and a snapshot of this many agents takes under half. */
const MAX_SNAPSHOT_AGENTS = 20_000;

/**
 * @param {string} key
 * @param {string} text
 * @returns {boolean} Whether there was room.
 */
function tryToStore(key, text) {
  try {
    sessionStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Stores the fullest form of some work that fits. The oldest other work makes room for it, and is put
 * back if that does not help.
 * @param {number} originId
 * @param {StoredWork[]} forms
 */
function storeMakingRoom(originId, forms) {
  // What was stored of it earlier is no longer the user's work.
  sessionStorage.removeItem(KEY_PREFIX + originId);
  const texts = forms.map((work) => JSON.stringify(work));
  const otherKeys = Object.keys(sessionStorage).filter((key) => key.startsWith(KEY_PREFIX));
  /** @type {Map<string, string>} */
  const dropped = new Map();
  const store = () => texts.some((text) => tryToStore(KEY_PREFIX + originId, text));
  for (const key of otherKeys.sort()) {
    if (store()) return true;
    dropped.set(key, sessionStorage.getItem(key) ?? "");
    sessionStorage.removeItem(key);
  }
  if (store()) return true;
  for (const [key, text] of dropped) tryToStore(key, text);
  return false;
}

/**
 * @param {World} world
 * @param {Source} source
 * @param {boolean} isPaused
 * @returns {boolean} False if it is too large, needs a script's functions, or the browser allows no storage.
 */
export function storeWork(world, { origin, kept }, isPaused) {
  if (ownFunctionNames(world).length > 0) return false;
  try {
    const work = { source: { origin, kept }, recording: world.recording(), isPaused };
    const forms =
      world.count <= MAX_SNAPSHOT_AGENTS ? [{ ...work, snapshot: toBase64(world.snapshot()) }, work] : [work];
    return storeMakingRoom(origin.id, forms);
  } catch {
    return false;
  }
}

/**
 * @param {number | undefined} originId
 * @returns {{ source: Source, isPaused: boolean, makeWorld(progress: Progress): Promise<World> } | undefined}
 */
export function findWork(originId) {
  try {
    /** @type {StoredWork} */
    const { source, recording, snapshot, isPaused } = JSON.parse(sessionStorage.getItem(KEY_PREFIX + originId) ?? "");
    const { tick, edits } = recording;
    const from = snapshot ? { tick, edits: edits.length, snapshot: fromBase64(snapshot) } : undefined;
    return {
      source: { ...source, start: { ...recording, edits: [] } },
      isPaused,
      makeWorld: (progress) => replayPart(recording, tick, { ...progress, from }),
    };
  } catch {
    // Nothing is stored for it, or the browser allows no storage.
    return undefined;
  }
}
