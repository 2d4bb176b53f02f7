// The baseline: the three flock rules in tuned JavaScript. It has a counting-sort grid for each
// flock, typed arrays kept in cell order, three contiguous runs of cells a bird, one pass for all
// rules, and no allocation. It adds plain doubles, so it does less work than Flockwork, whose sums
// are rounded so that their order cannot matter.

/** @import { Agents } from "../www/api/index.js" */

const RADIUS = 1.5;
const DT = 1 / 60;
const BLEND = DT / 0.5;

export class TunedFlock {
  /**
   * @param {Agents} agents
   * @param {number} avoidanceRadius
   * @param {number} splits How many cells make a radius along a row.
   */
  constructor({ count, id, x, y, heading }, avoidanceRadius, splits) {
    this.count = count;
    this.avoidanceRadius = avoidanceRadius;
    this.splits = splits;
    this.now = { id: id.slice(), x: x.slice(), y: y.slice(), hx: heading.map(Math.cos), hy: heading.map(Math.sin) };
    this.sorted = { id: id.slice(), x: x.slice(), y: y.slice(), hx: x.slice(), hy: x.slice() };
    this.cells = new Int32Array(count);
    this.starts = new Int32Array(0);
    this.grid = { left: 0, bottom: 0, width: 0 };
  }

  step() {
    this.#sort();
    this.#fly();
  }

  #sort() {
    const { count, cells, splits, now, sorted, grid } = this;
    const { x, y, hx, hy, id } = now;
    let left = Infinity;
    let right = -Infinity;
    let bottom = Infinity;
    let top = -Infinity;
    for (let i = 0; i < count; i++) {
      if (x[i] < left) left = x[i];
      if (x[i] > right) right = x[i];
      if (y[i] < bottom) bottom = y[i];
      if (y[i] > top) top = y[i];
    }
    // An empty rim of cells spares the search all clamping.
    grid.left = left -= RADIUS * 1.01;
    grid.bottom = bottom -= RADIUS * 1.01;
    const across = splits / RADIUS;
    const up = 1 / RADIUS;
    const width = (((right - left) * across) | 0) + splits + 2;
    const size = width * ((((top - bottom) * up) | 0) + 2) + 2;
    grid.width = width;
    if (this.starts.length < size) this.starts = new Int32Array(2 * size);
    const starts = this.starts.fill(0, 0, size);
    for (let i = 0; i < count; i++) {
      cells[i] = (((y[i] - bottom) * up) | 0) * width + (((x[i] - left) * across) | 0);
      starts[cells[i] + 2]++;
    }
    for (let cell = 1; cell < size; cell++) starts[cell] += starts[cell - 1];
    const { x: toX, y: toY, hx: toHx, hy: toHy, id: toId } = sorted;
    for (let i = 0; i < count; i++) {
      const to = starts[cells[i] + 1]++;
      toX[to] = x[i];
      toY[to] = y[i];
      toHx[to] = hx[i];
      toHy[to] = hy[i];
      toId[to] = id[i];
    }
  }

  #fly() {
    const { count, starts, splits, avoidanceRadius } = this;
    const { left, bottom, width } = this.grid;
    const { x, y, hx, hy, id } = this.sorted;
    const { x: nextX, y: nextY, hx: nextHx, hy: nextHy } = this.now;
    const near = avoidanceRadius * avoidanceRadius;
    const fade = 1 / avoidanceRadius;
    const across = splits / RADIUS;
    const up = 1 / RADIUS;
    this.now.id.set(id);
    for (let i = 0; i < count; i++) {
      const px = x[i];
      const py = y[i];
      let n = 0;
      let cx = 0;
      let cy = 0;
      let ax = 0;
      let ay = 0;
      let vx = 0;
      let vy = 0;
      const cell = (((py - bottom) * up) | 0) * width + (((px - left) * across) | 0);
      for (let row = cell - width; row <= cell + width; row += width) {
        for (let j = starts[row - splits], end = starts[row + splits + 1]; j < end; j++) {
          const dx = x[j] - px;
          const dy = y[j] - py;
          const squared = dx * dx + dy * dy;
          if (squared >= RADIUS * RADIUS || j === i) continue;
          n++;
          cx += dx;
          cy += dy;
          ax += hx[j];
          ay += hy[j];
          if (squared < near && squared > 0) {
            const push = fade - 1 / Math.sqrt(squared);
            vx += dx * push;
            vy += dy * push;
          }
        }
      }
      let dirX = hx[i];
      let dirY = hy[i];
      let sumX = 5 * dirX;
      let sumY = 5 * dirY;
      if (n > 0) {
        cx = dirX + (cx / n - dirX) * BLEND;
        cy = dirY + (cy / n - dirY) * BLEND;
        const gather = 4 / Math.max(1, Math.sqrt(cx * cx + cy * cy));
        const avoid = 2 / Math.max(1, Math.sqrt(vx * vx + vy * vy));
        sumX = cx * gather + ax / n + vx * avoid;
        sumY = cy * gather + ay / n + vy * avoid;
      }
      const length = Math.sqrt(sumX * sumX + sumY * sumY);
      if (length > 0) {
        dirX = sumX / length;
        dirY = sumY / length;
      }
      const stride = Math.min(10 * length, 5) * DT;
      nextX[i] = px + dirX * stride;
      nextY[i] = py + dirY * stride;
      nextHx[i] = dirX;
      nextHy[i] = dirY;
    }
  }
}
