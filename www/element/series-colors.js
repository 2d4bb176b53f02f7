// The colours of lines and arrows, for the playground, which imports nothing from the renderer.
export { senseColor, seriesColor } from "../render/series-colors.js";
