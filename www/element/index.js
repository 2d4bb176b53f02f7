// `import "flockwork/element"` defines `<flock-work>`, `<flock-slider>` and `<flock-plot>`.
import { FlockWork } from "./flock-work.js";
import { FlockPlot, FlockSlider } from "./prose/elements.js";

/** @typedef {import("./frames.js").DrawDetail} DrawDetail */

if (!customElements.get("flock-work")) customElements.define("flock-work", FlockWork);
if (!customElements.get("flock-slider")) customElements.define("flock-slider", FlockSlider);
if (!customElements.get("flock-plot")) customElements.define("flock-plot", FlockPlot);

export { FlockPlot, FlockSlider, FlockWork };
