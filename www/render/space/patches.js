// Lays the layers of patches on the ground, in perspective.
//
// A canvas can only draw an image with a transform that keeps parallel lines parallel. But the camera never rolls,
// so all of the ground in one row of pixels is at one depth, and such a transform is exact along that row.
import { along } from "../vectors.js";
import { pixelsOfPolygon } from "./paths.js";

/** @import { Bounds } from "../ground.js" */
/** @import { Lens } from "../lens.js" */
/** @import { PatchLayers } from "../patches.js" */

/** Each band of rows is a drawing of its own, and more would drop frames. */
const MAX_BANDS = 240;

/**
 * @param {CanvasRenderingContext2D} context It is in device pixels.
 * @param {Lens} lens
 * @param {PatchLayers["layers"]} layers
 * @param {Bounds} bounds
 */
export function drawPatches(context, lens, layers, bounds) {
  if (layers.length === 0) return;
  const { min, max } = bounds;
  const corners = [min, [max[0], min[1]], max, [min[0], max[1]]].map(([x, y]) => [x, y, 0]);
  const rows = pixelsOfPolygon(lens, corners).map(([, y]) => y);
  const firstRow = Math.floor(Math.min(...rows));
  const lastRow = Math.max(...rows);
  const bandHeight = Math.ceil((lastRow - firstRow) / MAX_BANDS);

  for (let top = firstRow; top < lastRow; top += bandHeight) {
    const middle = top + bandHeight / 2;
    const depth = lens.groundDepth(lens.width / 2, middle);
    if (!Number.isFinite(depth)) continue;
    const point = along(lens.eye, lens.rayThrough(lens.width / 2, middle), depth);
    const scale = lens.focalLength / depth;
    const [eastX, eastY] = lens.foreshorten(point, [scale, 0, 0]);
    const [northX, northY] = lens.foreshorten(point, [0, scale, 0]);
    context.save();
    context.beginPath();
    context.rect(0, top, lens.width, bandHeight);
    context.clip();
    context.setTransform(eastX, eastY, northX, northY, lens.width / 2, middle);
    context.translate(-point[0], -point[1]);
    for (const layer of layers) layer.draw(context, bounds, scale);
    context.restore();
  }
}
