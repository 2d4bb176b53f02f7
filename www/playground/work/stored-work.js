// Keeps the work of each origin in the tab's own storage, so that a reload, Back and Forward bring it back.

import { fromBase64, toBase64 } from "../../api/packing.js";
import { replayPart } from "./source.js";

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
 * @param {number} originId
 * @param {StoredWork} work
 * @returns {boolean} Whether there was room.
 */
function tryToStore(originId, work) {
  try {
    sessionStorage.setItem(KEY_PREFIX + originId, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

/**
 * Makes room by dropping the work of the oldest other origin.
 * @param {number} keptId
 * @returns {boolean} Whether there was any.
 */
function dropOldest(keptId) {
  const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(KEY_PREFIX) && key !== KEY_PREFIX + keptId);
  const [oldest] = keys.sort();
  if (oldest) sessionStorage.removeItem(oldest);
  return Boolean(oldest);
}

/**
 * @param {World} world
 * @param {Source} source
 * @param {boolean} isPaused
 * @returns {boolean} False if it is too large, or the browser allows no storage.
 */
export function storeWork(world, { origin, kept }, isPaused) {
  try {
    const work = { source: { origin, kept }, recording: world.recording(), isPaused };
    const snapshot = world.count <= MAX_SNAPSHOT_AGENTS ? toBase64(world.snapshot()) : undefined;
    do {
      if (tryToStore(origin.id, { ...work, snapshot }) || tryToStore(origin.id, work)) return true;
    } while (dropOldest(origin.id));
    // What was stored of it earlier is no longer the user's work.
    sessionStorage.removeItem(KEY_PREFIX + origin.id);
    return false;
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
