// The dot at the present point of each line of a chart, and the place of the label beside it.

/** @import uPlot from "uplot" */

/**
 * Lengths are in CSS pixels, from the upper left corner of the chart.
 * @typedef {object} LineEnd
 * @property {number} left
 * @property {number} top
 * @property {number} labelTop That of the middle of its label.
 * @property {boolean} isInView Whether the line has a present point, and that is within the axes.
 */

export const LABEL_HEIGHT = 15;
/** A label starts this far right of its dot. A thin line joins the two. */
export const LEADER_LENGTH = 14;
const DOT_RADIUS = 3.5;
/** A leader stops this far short of its label. */
const LEADER_GAP = 3;

/**
 * @param {uPlot} plot
 * @param {{ x: number | null, y: number | null }[]} points The present point of each line.
 * @returns {LineEnd[]}
 */
export function placeLineEnds(plot, points) {
  const { min = 0, max = 1 } = plot.scales.y;
  /** @type {(value: number, scale: string) => number} */
  const pixelOf = (value, scale) => plot.valToPos(value, scale, true) / pixelRatioOf(plot);
  const ends = points.map(({ x, y }) => {
    const shownY = Math.min(max, Math.max(min, y ?? min));
    const top = pixelOf(shownY, "y");
    return {
      left: pixelOf(x ?? plot.scales.x.min ?? 0, "x"),
      top,
      labelTop: top,
      isInView: x !== null && y === shownY,
    };
  });

  // Labels that would overlap are pushed down, and then back up from the x axis.
  const fromTop = [...ends].sort((a, b) => a.top - b.top);
  let ceiling = LABEL_HEIGHT / 2;
  for (const end of fromTop) {
    end.labelTop = Math.max(end.labelTop, ceiling);
    ceiling = end.labelTop + LABEL_HEIGHT;
  }
  let floor = pixelOf(min, "y") - LEADER_GAP;
  for (const end of fromTop.reverse()) {
    end.labelTop = Math.min(end.labelTop, floor);
    floor = end.labelTop - LABEL_HEIGHT;
  }
  return ends;
}

/** @param {uPlot} plot */
function pixelRatioOf(plot) {
  return plot.ctx.canvas.width / plot.width;
}

/**
 * @param {uPlot} plot
 * @param {LineEnd[]} ends
 * @param {string[]} colors
 * @param {boolean} hasLabels
 */
export function drawLineEnds(plot, ends, colors, hasLabels) {
  const context = plot.ctx;
  context.save();
  context.scale(pixelRatioOf(plot), pixelRatioOf(plot));
  context.globalAlpha = 1;
  context.setLineDash([]);
  context.lineWidth = 1;
  for (const [index, { left, top, labelTop, isInView }] of ends.entries()) {
    if (!isInView) continue;
    context.fillStyle = colors[index];
    context.beginPath();
    context.arc(left, top, DOT_RADIUS, 0, 2 * Math.PI);
    context.fill();
    if (!hasLabels) continue;
    context.strokeStyle = colors[index];
    context.beginPath();
    context.moveTo(left, top);
    context.lineTo(left + LEADER_LENGTH - LEADER_GAP, labelTop);
    context.stroke();
  }
  context.restore();
}
