// Links each hive's members to a hub: by solid lines in unison, and by dashed ones otherwise.

/** @import { Look, View } from "../api/types.js" */
/** @import { Shot } from "./renderer.js" */

/** More lines than this would be a solid blot. */
const MOST_LINKS = 400;

/**
 * @param {CanvasRenderingContext2D} context In device pixels.
 * @param {View} view
 * @param {Look[]} looks
 * @param {Shot} shot
 * @param {string} colour
 */
export function drawHives(context, view, looks, { scale, left, top, lag, ratio }, colour) {
  /** @param {number} i */
  const screenX = (i) => left + (view.x[i] - view.dirX[i] * view.speed[i] * lag) * scale;
  /** @param {number} i */
  const screenY = (i) => top - (view.y[i] - view.dirY[i] * view.speed[i] * lag) * scale;
  for (const label of new Set(looks.map((look) => look.hive))) {
    if (label === null) continue;
    const isMember = looks.map((look) => look.hive === label);
    const { unison } = looks[isMember.indexOf(true)];
    let [x, y, count, highest] = [0, 0, 0, Number.POSITIVE_INFINITY];
    for (let i = 0; i < view.count; i++) {
      if (!isMember[view.look[i]]) continue;
      x += screenX(i);
      y += screenY(i);
      highest = Math.min(highest, screenY(i));
      count++;
    }
    [x, y] = [x / count, y / count];
    context.fillStyle = context.strokeStyle = colour;
    context.lineWidth = (unison ? 1.3 : 1) * ratio;
    context.setLineDash(unison ? [] : [4 * ratio, 4 * ratio]);
    context.globalAlpha = 0.55;
    context.beginPath();
    for (let i = 0, links = 0; i < view.count && links < MOST_LINKS; i++) {
      if (!isMember[view.look[i]]) continue;
      context.moveTo(x, y);
      context.lineTo(screenX(i), screenY(i));
      links++;
    }
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
    context.beginPath();
    for (let corner = 0; corner < 6; corner++) {
      context.lineTo(
        x + 6 * ratio * Math.sin((corner * Math.PI) / 3),
        y + 6 * ratio * Math.cos((corner * Math.PI) / 3),
      );
    }
    context.closePath();
    if (unison) context.fill();
    context.stroke();
    context.font = `600 ${11 * ratio}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.fillText(`${label} hive${unison ? ", in unison" : ""}`, x, Math.max(highest - 20 * ratio, 14 * ratio));
  }
}
