// An agent's senses as a highlight draws them, for the playground, which imports nothing from the renderer.
export { looksAtNeighbors, sensesOf } from "../render/highlight/senses.js";

/** @typedef {import("../render/highlight/senses.js").Sense} Sense */
