// All that the tags need only once there is a figure. A bundler makes one chunk of it, which is fetched on demand.
export { controls, playButton } from "./controls.js";
export { legendBar } from "./legend.js";
export { samplerOf } from "./plots/sampler.js";
export { ScenePlots } from "./plots/scene-plots.js";
export { PlotTag } from "./prose/plot-tag.js";
export { SliderTag } from "./prose/slider-tag.js";
