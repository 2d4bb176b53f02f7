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
const SHOULDERS = "M.34 0Q.36 .5 .3 .74Q.2 1-.1 .96Q-.52 .86-.52 0Q-.52-.86-.1-.96Q.2-1 .3-.74Q.36-.5 .34 0Z";
const HEAD = ellipse(0.14, 0, 0.45, 0.4);
const NOSE = "M.52 .13L.7 0L.52-.13Z";

/** Each arm swings against the foot on its own side. */
const ARM = { shoulderY: 0.77, handY: 0.7, restX: 0.36, swing: 0.5, width: 0.36 };
const FOOT = { y: 0.27, restX: 0, swing: 0.7, halfLength: 0.34, halfWidth: 0.19 };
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
    fillOutlined(context, shoulders, colors.fill, colors, screenRadius);
    fillOutlined(context, head, colors.contrast, colors, screenRadius);
    drawPoseRing(context, pose, RING_RADIUS, screenRadius);
  };
}
