// The three ways to get a world.
import { RawReplay, RawWorld, readScene, readText } from "../wasm/bindings.js";
import { bytes, isBinary, options, plain, whole } from "./arguments.js";
import { startCore } from "./loading/core.js";
import { guarded } from "./error.js";
import { Host } from "./host/host.js";
import { Pace } from "./pacing.js";
import { World } from "./world.js";

/** @import * as T from "./types.js" */

/**
 * @param {RawWorld} raw
 * @param {Host} host
 */
async function finish(raw, host) {
  try {
    await host.compile(raw.query("sources", undefined, 0));
  } catch (thrown) {
    raw.free();
    throw thrown;
  }
  return new World(raw, host);
}

/**
 * Takes a copy of text, bytes or data now, and gives its text once the wasm module has started.
 * @param {unknown} given
 * @param {string} name
 */
function textOf(given, name) {
  const copy = isBinary(given) ? bytes(given, name) : typeof given === "string" ? given : JSON.stringify(plain(given));
  return () => (typeof copy === "string" ? copy : readText(copy));
}

/**
 * Makes a world.
 * @param {string | T.Scene | ArrayBuffer | ArrayBufferView} [scene] A built-in name, a scene, or its text or bytes.
 * @param {{ seed?: number } & T.OwnFunctions} [how] With no seed here or in the scene, one is picked.
 */
export async function createWorld(scene = {}, how = undefined) {
  const { seed, ...functions } = options(how, ["seed", "brains", "actions"]);
  const [host, read] = [new Host(functions), textOf(scene, "scene")];
  const checkedSeed = seed == null ? undefined : whole(seed, "seed");
  const isObject = typeof scene !== "string" && !isBinary(scene);
  await startCore();
  return finish(
    guarded(() => RawWorld.create(read(), isObject, checkedSeed, host.functions())),
    host,
  );
}

/**
 * Reads a built-in scene, or a scene's text or bytes, into an object as it was written. It checks
 * only the syntax.
 * @param {string | ArrayBuffer | ArrayBufferView} scene
 * @returns {Promise<T.Scene>}
 */
export async function parseScene(scene) {
  const read = textOf(scene, "scene");
  await startCore();
  return JSON.parse(guarded(() => readScene(read())));
}

/**
 * Opens a `snapshot()`.
 * @param {ArrayBuffer | ArrayBufferView} snapshot
 * @param {T.OwnFunctions} [functions] The page's own functions, which are saved only by name.
 */
export async function restoreWorld(snapshot, functions) {
  const [host, copy] = [new Host(options(functions, ["brains", "actions"])), bytes(snapshot, "snapshot")];
  await startCore();
  return finish(
    guarded(() => RawWorld.restore(copy, host.functions())),
    host,
  );
}

/**
 * Plays a `recording()` to its last tick, or to `toTick`.
 * @param {T.Recording | string} recording
 * @param {T.OwnFunctions & T.Progress & { toTick?: number, from?: T.Keyframe }} [how]
 */
export async function replay(recording, how) {
  const { toTick, from, ...rest } = options(how, ["brains", "actions", "toTick", "from", "onProgress", "signal"]);
  const [host, pace, read] = [new Host(rest), new Pace(rest), textOf(recording, "recording")];
  const end = toTick == null ? undefined : whole(toTick, "toTick", Number.MAX_SAFE_INTEGER);
  const snapshot = from == null ? undefined : bytes(from.snapshot, "from/snapshot");
  const edits = from == null ? 0 : whole(from.edits, "from/edits");
  await startCore();
  const raw = guarded(() => new RawReplay(read(), host.functions(), end, snapshot, edits));
  try {
    const [first, length] = [raw.tick(), raw.end() - raw.tick() + 1];
    do {
      await host.compile(raw.sources());
      await pace.rest((raw.tick() - first) / length);
    } while (!guarded(() => raw.advance(pace.stride)));
    await pace.rest(1);
  } catch (thrown) {
    raw.free();
    throw thrown;
  }
  return finish(raw.finish(), host);
}
