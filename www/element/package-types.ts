// The types of `flockwork/element`. JSDoc cannot add to a global interface, so this one file is TypeScript.
import type { FlockPlot, FlockSlider, FlockWork } from "./index.js";

export * from "./index.js";

declare global {
  interface HTMLElementTagNameMap {
    "flock-work": FlockWork;
    "flock-slider": FlockSlider;
    "flock-plot": FlockPlot;
  }
}
