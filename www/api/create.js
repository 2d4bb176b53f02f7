// The three ways to get a world: from a scene, from a snapshot and from a recording.
//
// Each call checks and copies its arguments before its first `await`, so that the caller is free to
// change them while the wasm module starts.
import { RawReplay, RawWorld, readScene, readText } from "../wasm/bindings.js";
import { copyBytes, expectInteger, isBinary, readOptions } from "./arguments.js";
import { cloneJson } from "./clone-json.js";
import { callWasm } from "./error.js";
import { Host } from "./host/host.js";
import { startCore } from "./loading/core.js";
import { TimeSlicer } from "./time-slicer.js";
import { World } from "./world.js";

/** @import * as T from "./types.js" */

const REPLAY_OPTIONS = ["brains", "actions", "toTick", "from", "onProgress", "signal"];

/**
 * Compiles the brains that a new world holds as source text, and wraps it in the public class.
 * @param {RawWorld} raw It is freed if a brain does not compile.
 * @param {Host} host
 */
async function wrapWorld(raw, host) {
  try {
    await host.compile(raw.brainSources());
  } catch (thrown) {
    raw.free();
    throw thrown;
  }
  return new World(raw, host);
}

/**
 * A private copy of a scene or a recording, which may be given as bytes, text or data.
 * @param {unknown} given
 * @param {string} name The name of the argument, for errors.
 * @returns {string | Uint8Array}
 */
function copyDocument(given, name) {
  if (isBinary(given)) return copyBytes(given, name);
  if (typeof given === "string") return given;
  return JSON.stringify(cloneJson(given));
}

/**
 * The text of a document. The wasm module decodes bytes, so it must have started.
 * @param {string | Uint8Array} contents
 */
function textOf(contents) {
  return typeof contents === "string" ? contents : readText(contents);
}

/**
 * Makes a world.
 * @param {string | T.Scene | ArrayBuffer | ArrayBufferView} [scene] A built-in name, a scene, or its text or bytes.
 * @param {{ seed?: number } & T.OwnFunctions} [options] With no seed here or in the scene, one is picked.
 */
export async function createWorld(scene = {}, options = undefined) {
  const { seed, brains, actions } = readOptions(options, ["seed", "brains", "actions"]);
  const host = new Host({ brains, actions });
  const contents = copyDocument(scene, "scene");
  const checkedSeed = seed == null ? undefined : expectInteger(seed, "seed");
  const isObject = typeof scene !== "string" && !isBinary(scene);

  await startCore();
  const raw = callWasm(() => RawWorld.create(textOf(contents), isObject, checkedSeed, host.functions()));
  return wrapWorld(raw, host);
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
  return JSON.parse(callWasm(() => readScene(textOf(contents))));
}

/**
 * Opens a `snapshot()`.
 * @param {ArrayBuffer | ArrayBufferView} snapshot
 * @param {T.OwnFunctions} [functions] The page's own functions, which are saved only by name.
 */
export async function restoreWorld(snapshot, functions) {
  const host = new Host(readOptions(functions, ["brains", "actions"]));
  const bytes = copyBytes(snapshot, "snapshot");

  await startCore();
  const raw = callWasm(() => RawWorld.restore(bytes, host.functions()));
  return wrapWorld(raw, host);
}

/**
 * Plays a `recording()` to its last tick, or to `toTick`.
 * @param {T.Recording | string} recording
 * @param {T.OwnFunctions & T.Progress & { toTick?: number, from?: T.Keyframe }} [options]
 */
export async function replay(recording, options) {
  const { brains, actions, toTick, from, onProgress, signal } = readOptions(options, REPLAY_OPTIONS);
  const host = new Host({ brains, actions });
  const slicer = new TimeSlicer({ onProgress, signal });
  const contents = copyDocument(recording, "recording");
  const endTick = toTick == null ? undefined : expectInteger(toTick, "toTick", Number.MAX_SAFE_INTEGER);
  const snapshot = from == null ? undefined : copyBytes(from.snapshot, "from/snapshot");
  const editCount = from == null ? 0 : expectInteger(from.edits, "from/edits");

  await startCore();
  const raw = callWasm(() => new RawReplay(textOf(contents), host.functions(), endTick, snapshot, editCount));
  try {
    await playToEnd(raw, host, slicer);
  } catch (thrown) {
    raw.free();
    throw thrown;
  }
  return wrapWorld(raw.finish(), host);
}

/**
 * @param {RawReplay} raw
 * @param {Host} host
 * @param {TimeSlicer} slicer
 */
async function playToEnd(raw, host, slicer) {
  const firstTick = raw.tick;
  // The last tick counts too, which keeps the progress below 1 until its edits have been applied.
  const tickCount = raw.endTick - firstTick + 1;
  const checkpoint = () => slicer.checkpoint((raw.tick - firstTick) / tickCount);
  let isDone = false;
  while (!isDone) {
    // A recorded edit may have defined a brain, which must be compiled before it first thinks.
    await host.compile(raw.brainSources(), checkpoint);
    await checkpoint();
    isDone = callWasm(() => raw.advance(slicer.batchSize));
  }
  await slicer.checkpoint(1);
}
