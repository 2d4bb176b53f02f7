// Finds room for the plots of a figure that the page has given too little height. A style sheet cannot ask
// whether a height is given, so this measures, and sets the classes `beside` and `in-a-row`.

/** This is the least width of the column of plots, as in the style sheet. */
const COLUMN_WIDTH = 300;
/** A picture whose aspect is `auto` is taken to show a world of the default shape. */
const DEFAULT_ASPECT = 16 / 10;

/** @param {Element} stage */
function aspectOf(stage) {
  const [width, height] = getComputedStyle(stage).aspectRatio.split("/").map(Number);
  return width / height || DEFAULT_ASPECT;
}

/** @param {ShadowRoot} root That of a figure. */
export function placePlots(root) {
  const [view, stage, plots] = [".view", ".stage", ".plots"].map((selector) => root.querySelector(selector));
  if (!view || !stage) return;
  view.classList.remove("beside", "in-a-row");
  // A wide figure has its plots beside the picture in any case.
  if (!plots || stage.clientWidth < view.clientWidth) return;
  const heightBeside = (view.clientWidth - COLUMN_WIDTH) / aspectOf(stage);
  if (stage.clientHeight < heightBeside) view.classList.add("beside");
  else if (plots.scrollHeight > plots.clientHeight) view.classList.add("in-a-row");
}
