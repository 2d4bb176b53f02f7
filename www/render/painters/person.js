// Paints a person from above. The shoulders span the disc that collides, and a stride just fills it.
import {
  animatedPath,
  drawPoseRing,
  ellipse,
  fillOutlined,
  onBothSides,
  solidColorOf,
  strokeLimbs,
} from "./painter.js";

/** @import { Painter } from "./painter.js" */

// The parts are SVG paths. The shoulders curve forward a little, and the nose shows which way the head faces.
const SHOULDERS = "M.4 0Q.42 .5 .26 .82Q.1 1.04-.14 .94Q-.54 .7-.54 0Q-.54-.7-.14-.94Q.1-1.04 .26-.82Q.42-.5 .4 0Z";
const HEAD = ellipse(0.1, 0, 0.47, 0.43);
const NOSE = "M.5 .14L.7 0L.5-.14Z";

/** Each arm swings against the foot on its own side. */
const ARM = { shoulderY: 0.76, handY: 0.72, restX: 0.14, swing: 0.56, width: 0.36 };
const FOOT = { y: 0.27, restX: 0.14, swing: 0.58, halfLength: 0.34, halfWidth: 0.19 };
const RING_RADIUS = 1.3;

/** @returns {Painter} */
export function createPersonPainter() {
  const shoulders = new Path2D(SHOULDERS);
  const head = new Path2D(HEAD + NOSE);
  const armsAt = animatedPath((swing) =>
    onBothSides((side) => `M0 ${side * ARM.shoulderY}L${ARM.restX - side * swing * ARM.swing} ${side * ARM.handY}`),
  );
  const feetAt = animatedPath((swing) =>
    onBothSides((side) =>
      ellipse(FOOT.restX + side * swing * FOOT.swing, side * FOOT.y, FOOT.halfLength, FOOT.halfWidth),
    ),
  );

  return (context, colors, phase, pose, screenRadius) => {
    context.fillStyle = colors.outline;
    context.fill(feetAt(phase));
    strokeLimbs(context, armsAt(phase), solidColorOf(colors), ARM.width);
    fillOutlined(context, shoulders, colors.fill, colors.outline, screenRadius);
    fillOutlined(context, head, colors.contrast, colors.outline, screenRadius);
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
