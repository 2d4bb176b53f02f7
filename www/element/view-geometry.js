// The geometry of what is drawn, for the tools of the playground, which imports nothing from the renderer.
export { circleCorners, pixelsOfPolygon, traceLine, traceOutline } from "../render/space/paths.js";
export { contains, edgesOf, outsideOf, solidsOf } from "../render/space/solids.js";
export { along, between, dot, inSpace } from "../render/vectors.js";

/** @typedef {import("../render/camera.js").Camera} Camera */
/** @typedef {import("../render/ground.js").Bounds} Bounds */
/** @typedef {import("../render/space/solids.js").Solid} Solid */
