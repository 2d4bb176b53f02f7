// The package's main export. It touches no DOM.
import { sceneNames } from "../wasm/scene-names.js";

export { createWorld, parseScene, replay, restoreWorld } from "./create.js";
export { FlockworkError } from "./error.js";
export { fromLink, toLink } from "./link.js";
export { sweep } from "./sweep.js";
export * from "./types.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {import("./events.js").WorldEvent} WorldEvent */
/** @typedef {import("./events.js").WorldEvents} WorldEvents */
/** @typedef {import("./spawn-table.js").SpawnColumns} SpawnColumns */
/** @typedef {import("./scene-definition.js").SceneDefinition} SceneDefinition */
/** @typedef {import("./sweep/rows.js").SweepRow} SweepRow */
/** @typedef {import("./sweep/rows.js").SweepRun} SweepRun */

/**
 * The names of the built-in scenes.
 * @type {readonly string[]}
 */
export const scenes = Object.freeze(sceneNames);
