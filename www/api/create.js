// The three ways to get a world: from a scene, from a snapshot and from a recording.
//
// Each call checks and copies its arguments before its first `await`, so that the caller is free to
// change them while the wasm module starts. The work is then done in slices of time.
import { RawCreation, RawReplay, RawWorld, readScene, readText } from "../wasm/bindings.js";
import { copyBytes, expectBoolean, expectInteger, isBinary, readOptions } from "./arguments.js";
import { cloneJson, MAX_RECORDING_DEPTH, stringifyChecked } from "./clone-json.js";
import { FlockworkError } from "./error.js";
import { Host } from "./host/host.js";
import { startCore } from "./loading/core.js";
import { importOnDemand } from "./loading/on-demand.js";
import { callWasm } from "./memory/arena.js";
import { WasmObject } from "./memory/wasm-object.js";
import { TimeSlicer } from "./time-slicer.js";

/** @import * as T from "./types.js" */

const SHARED_OPTIONS = ["brains", "actions", "signal", "events", "record"];
const CREATE_OPTIONS = ["seed", ...SHARED_OPTIONS];
const REPLAY_OPTIONS = ["toTick", "from", "onProgress", ...SHARED_OPTIONS];

// These tell the two saved forms that are easily given to the wrong function.
export const SNAPSHOT_MARK = "FLOCKWRK";
const LINK = /^(\w+:\/\/[^\s#]*)?#run=\d+\.[\w-]+$/;

/**
 * It is fetched beside the wasm module, since a page with no world needs neither.
 * @type {typeof import("./world.js").World}
 */
let World;

async function loadWorldClass() {
  World ??= (await importOnDemand("Flockwork's API", import("./world.js"))).World;
}

/** What the three ways to get a world have in common. */
class WorldMaker {
  host;
  slicer;
  #keeping;

  /** @param {T.OwnFunctions & T.Progress & T.Keeping} options */
  constructor({ brains, actions, onProgress, signal, events, record }) {
    this.host = new Host({ brains, actions });
    this.slicer = new TimeSlicer({ onProgress, signal });
    this.#keeping = {
      events: expectBoolean(events ?? false, "events"),
      record: expectBoolean(record ?? true, "record"),
    };
  }

  /** Waits until all the code that a world needs is there. */
  start() {
    return this.slicer.waitFor(Promise.all([startCore(), loadWorldClass()]));
  }

  /**
   * Waits for a new world, compiles the brains that it holds as source text, and wraps it in the public
   * class. If any of that fails or is cancelled, its memory is given back.
   * @param {{ free(): void }} unfinished What holds that memory meanwhile.
   * @param {() => WasmObject<RawWorld> | Promise<WasmObject<RawWorld>>} finish
   */
  async complete(unfinished, finish) {
    try {
      const world = await finish();
      if (this.#keeping.events) world.change((raw) => raw.keepEvents());
      if (!this.#keeping.record) world.change((raw) => raw.stopRecording());
      const sources = world.change((raw) => raw.brainSources());
      await this.host.compile(sources, () => this.slicer.yieldIfDue());
      return new World(world, this.host, this.#keeping);
    } catch (thrown) {
      unfinished.free();
      this.host.clear();
      throw thrown;
    }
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
 * @param {{ seed?: number, signal?: AbortSignal } & T.OwnFunctions & T.Keeping} [options] With no seed here or
 *   in the scene, one is picked.
 */
export async function createWorld(scene = {}, options = undefined) {
  const { seed, ...rest } = readOptions(options, CREATE_OPTIONS);
  const maker = new WorldMaker(rest);
  const { host, slicer } = maker;
  const contents = copyDocument(scene, "scene");
  const checkedSeed = seed == null ? undefined : expectInteger(seed, "seed");
  const isObject = typeof scene !== "string" && !isBinary(scene);

  await maker.start();
  const text = textOf(contents);
  const creation = new WasmObject((arena) => new RawCreation(text, isObject, checkedSeed, host.functions(arena)));
  return maker.complete(creation, () => setUpScene(creation, slicer));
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
 * @param {{ signal?: AbortSignal } & T.OwnFunctions & T.Keeping} [options] The page's own functions are saved only
 *   by name, and must be given again.
 */
export async function restoreWorld(snapshot, options) {
  const maker = new WorldMaker(readOptions(options, SHARED_OPTIONS));
  const bytes = copyBytes(snapshot, "snapshot");

  await maker.start();
  const world = new WasmObject((arena) => RawWorld.restore(bytes, maker.host.functions(arena)));
  return maker.complete(world, () => world);
}

/**
 * Plays a `recording()` to its last tick, or to `toTick`.
 * @param {T.Recording | string | ArrayBuffer | ArrayBufferView} recording
 * @param {T.OwnFunctions & T.Progress & T.Keeping & { toTick?: number, from?: T.Keyframe }} [options]
 */
export async function replay(recording, options) {
  const { toTick, from, ...rest } = readOptions(options, REPLAY_OPTIONS);
  const maker = new WorldMaker(rest);
  const { host, slicer } = maker;
  const contents = copyDocument(recording, "recording", MAX_RECORDING_DEPTH);
  const endTick = toTick == null ? undefined : expectInteger(toTick, "toTick", Number.MAX_SAFE_INTEGER);
  const snapshot = from == null ? undefined : copyBytes(from.snapshot, "from/snapshot");
  const editCount = from == null ? 0 : expectInteger(from.edits, "from/edits");

  await maker.start();
  const text = textOf(contents);
  const playback = new WasmObject((arena) => new RawReplay(text, host.functions(arena), endTick, snapshot, editCount));
  return maker.complete(playback, () => playToEnd(playback, host, slicer));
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
