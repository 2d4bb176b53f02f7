// Paints a bug. Its shell is exactly the disc that collides.
import { COLLIDED, drawRing, HURT, IMPACT_COLOR } from "./painter.js";

/** @import { Painter } from "./painter.js" */

// The parts are SVG paths. A line of no length with round caps is a spot.
const SHELL = "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0";
const HEAD = "M.6 .8A1 1 0 0 0 .6-.8Q.3 0 .6 .8";
const TAIL = "M0 0H-1.3";
const MARKINGS = "M.45 0H-1.3M-.05 .5h0M-.05-.5h0M-.55 .36h0M-.55-.36h0";
const TAIL_WIDTH = 0.3;
const MARKING_WIDTH = 0.14;

/** On a bug with a radius of no more pixels than this, the markings would only muddy its colour. */
const MAX_UNMARKED_RADIUS = 4;
/** The ring lies just outside the shell, because bugs crowd closely. */
const RING_RADIUS = 1.22;

/** @returns {Painter} */
export function createBugPainter() {
  const shell = new Path2D(SHELL);
  const head = new Path2D(HEAD);
  const tail = new Path2D(TAIL);
  const markings = new Path2D(MARKINGS);

  return (context, colors, _phase, pose, screenRadius) => {
    // If the fill would vanish, the two colours change places.
    const shellColor = colors.isFillInvisible ? colors.outline : colors.fill;
    const markingColor = colors.isFillInvisible ? colors.fill : colors.outline;

    context.fillStyle = shellColor;
    context.strokeStyle = shellColor;
    context.lineCap = "round";
    context.lineWidth = TAIL_WIDTH;
    context.stroke(tail);
    context.fill(shell);

    context.fillStyle = markingColor;
    context.strokeStyle = markingColor;
    context.fill(head);
    if (screenRadius > MAX_UNMARKED_RADIUS) {
      context.lineWidth = MARKING_WIDTH;
      context.stroke(markings);
    }
    if (pose & (COLLIDED | HURT)) drawRing(context, IMPACT_COLOR, RING_RADIUS, screenRadius);
  };
}
