// The three ways to get a world: from a scene, from a snapshot and from a recording.
//
// Each call checks and copies its arguments before its first `await`, so that the caller is free to
// change them while the wasm module starts. The work is then done in slices of time.
import { RawCreation, RawReplay, RawWorld, readScene, readText } from "../wasm/bindings.js";
import { copyBytes, expectInteger, isBinary, readOptions } from "./arguments.js";
import { cloneJson, MAX_RECORDING_DEPTH, stringifyChecked } from "./clone-json.js";
import { FlockworkError } from "./error.js";
import { Host } from "./host/host.js";
import { startCore } from "./loading/core.js";
import { callWasm } from "./memory/arena.js";
import { WasmObject } from "./memory/wasm-object.js";
import { TimeSlicer } from "./time-slicer.js";
import { World } from "./world.js";

/** @import * as T from "./types.js" */

const REPLAY_OPTIONS = ["brains", "actions", "toTick", "from", "onProgress", "signal"];

// These tell the two saved forms that are easily given to the wrong function.
export const SNAPSHOT_MARK = "FLOCKWRK";
const LINK = /^(\w+:\/\/[^\s#]*)?#run=\d+\.[\w-]+$/;

/**
 * Waits for a new world, compiles the brains that it holds as source text, and wraps it in the public
 * class. If any of that fails or is cancelled, its memory is given back.
 * @param {{ free(): void }} unfinished What holds that memory meanwhile.
 * @param {() => WasmObject<RawWorld> | Promise<WasmObject<RawWorld>>} finish
 * @param {Host} host
 * @param {TimeSlicer} slicer
 */
async function completeWorld(unfinished, finish, host, slicer) {
  try {
    const world = await finish();
    const sources = world.change((raw) => raw.brainSources());
    await host.compile(sources, () => slicer.yieldIfDue());
    return new World(world, host);
  } catch (thrown) {
    unfinished.free();
    host.clear();
    throw thrown;
  }
}

/**
 * A private copy of a scene or a recording, which may be given as bytes, text or data.
 * @param {unknown} given
 * @param {string} name The name of the argument, for errors.
 * @param {number} [maxDepth]
 * @returns {string | Uint8Array}
 */
function copyDocument(given, name, maxDepth) {
  if (isBinary(given)) return copyBytes(given, name);
  if (typeof given === "string") return given;
  return stringifyChecked(cloneJson(given, "", maxDepth));
}

/**
 * The text of a document. The wasm module decodes bytes, so it must have started.
 * @param {string | Uint8Array} contents
 */
function textOf(contents) {
  const text = typeof contents === "string" ? contents : callWasm(() => readText(contents));
  const start = { line: 1, column: 1 };
  if (text.startsWith(SNAPSHOT_MARK))
    throw new FlockworkError("syntax", "This is a snapshot. Give it to restoreWorld.", start);
  if (LINK.test(text))
    throw new FlockworkError("syntax", "This is a link. Unpack it with fromLink, and replay that.", start);
  return text;
}

/**
 * Makes a world.
 * @param {string | T.Scene | ArrayBuffer | ArrayBufferView} [scene] A built-in name, a scene, or its text or bytes.
 * @param {{ seed?: number, signal?: AbortSignal } & T.OwnFunctions} [options] With no seed here or
 *   in the scene, one is picked.
 */
export async function createWorld(scene = {}, options = undefined) {
  const { seed, brains, actions, signal } = readOptions(options, ["seed", "brains", "actions", "signal"]);
  const host = new Host({ brains, actions });
  const slicer = new TimeSlicer({ signal });
  const contents = copyDocument(scene, "scene");
  const checkedSeed = seed == null ? undefined : expectInteger(seed, "seed");
  const isObject = typeof scene !== "string" && !isBinary(scene);

  await slicer.waitFor(startCore());
  const text = textOf(contents);
  const creation = new WasmObject((arena) => new RawCreation(text, isObject, checkedSeed, host.functions(arena)));
  return completeWorld(creation, () => setUpScene(creation, slicer), host, slicer);
}

/**
 * @param {WasmObject<RawCreation>} creation
 * @param {TimeSlicer} slicer
 */
async function setUpScene(creation, slicer) {
  let isDone = false;
  while (!isDone) {
    await slicer.yieldIfDue();
    isDone = creation.change((raw) => raw.advance());
  }
  return creation.become((raw) => raw.finish());
}

/**
 * Reads a built-in scene, or a scene's text or bytes, into an object as it was written. It checks
 * only the syntax.
 * @param {string | ArrayBuffer | ArrayBufferView} scene
 * @returns {Promise<T.Scene>}
 */
export async function parseScene(scene) {
  const contents = copyDocument(scene, "scene");

  await startCore();
  const text = textOf(contents);
  return JSON.parse(callWasm(() => readScene(text)));
}

/**
 * Opens a `snapshot()`.
 * @param {ArrayBuffer | ArrayBufferView} snapshot
 * @param {{ signal?: AbortSignal } & T.OwnFunctions} [options] The page's own functions are saved only
 *   by name, and must be given again.
 */
export async function restoreWorld(snapshot, options) {
  const { brains, actions, signal } = readOptions(options, ["brains", "actions", "signal"]);
  const host = new Host({ brains, actions });
  const slicer = new TimeSlicer({ signal });
  const bytes = copyBytes(snapshot, "snapshot");

  await slicer.waitFor(startCore());
  const world = new WasmObject((arena) => RawWorld.restore(bytes, host.functions(arena)));
  return completeWorld(world, () => world, host, slicer);
}

/**
 * Plays a `recording()` to its last tick, or to `toTick`.
 * @param {T.Recording | string | ArrayBuffer | ArrayBufferView} recording
 * @param {T.OwnFunctions & T.Progress & { toTick?: number, from?: T.Keyframe }} [options]
 */
export async function replay(recording, options) {
  const { brains, actions, toTick, from, onProgress, signal } = readOptions(options, REPLAY_OPTIONS);
  const host = new Host({ brains, actions });
  const slicer = new TimeSlicer({ onProgress, signal });
  const contents = copyDocument(recording, "recording", MAX_RECORDING_DEPTH);
  const endTick = toTick == null ? undefined : expectInteger(toTick, "toTick", Number.MAX_SAFE_INTEGER);
  const snapshot = from == null ? undefined : copyBytes(from.snapshot, "from/snapshot");
  const editCount = from == null ? 0 : expectInteger(from.edits, "from/edits");

  await slicer.waitFor(startCore());
  const text = textOf(contents);
  const playback = new WasmObject((arena) => new RawReplay(text, host.functions(arena), endTick, snapshot, editCount));
  return completeWorld(playback, () => playToEnd(playback, host, slicer), host, slicer);
}

/**
 * @param {WasmObject<RawReplay>} playback
 * @param {Host} host
 * @param {TimeSlicer} slicer
 */
async function playToEnd(playback, host, slicer) {
  const { firstTick, endTick } = playback.change((raw) => ({ firstTick: raw.tick, endTick: raw.endTick }));
  // The last tick counts too, which keeps the progress below 1 until its edits have been applied.
  const tickCount = endTick - firstTick + 1;
  const checkpoint = () => slicer.checkpoint((playback.change((raw) => raw.tick) - firstTick) / tickCount);

  let reason;
  do {
    await checkpoint();
    reason = playback.change((raw) => playSlice(raw, slicer));
    if (reason === "brains") {
      const sources = playback.change((raw) => raw.brainSources());
      await host.compile(sources, checkpoint);
    }
  } while (reason !== "done");
  await slicer.checkpoint(1);
  return playback.become((raw) => raw.finish());
}

/**
 * Takes steps until the slice is used up. Any step may be slow, so the clock is read after each.
 * @param {RawReplay} raw
 * @param {TimeSlicer} slicer
 * @returns {"brains" | "done" | "time"} Why it stopped. A new brain must be compiled before it thinks.
 */
function playSlice(raw, slicer) {
  do {
    if (raw.takeHasNewBrains()) return "brains";
    if (raw.advance()) return "done";
  } while (!slicer.isDue);
  return "time";
}
