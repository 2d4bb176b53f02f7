// `import "flockwork/element"` defines `<flock-work>`.
import { FlockWork } from "./flock-work.js";

/** @typedef {import("./frames.js").DrawDetail} DrawDetail */

if (!customElements.get("flock-work")) customElements.define("flock-work", FlockWork);

export { FlockWork };
