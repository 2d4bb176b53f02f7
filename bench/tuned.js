// The baseline: the three flock rules in tuned JavaScript. It has a counting-sort grid for each
// flock, typed arrays kept in cell order, three contiguous runs of cells a bird, one pass for all
// rules, and no allocation. It adds plain doubles, so it does less work than Flockwork, whose sums
// are rounded so that their order cannot matter.
//
// It is written for speed: each loop keeps what it needs in local variables, and calls no function of ours.

/** @import { Agents } from "../www/api/index.js" */

// These repeat the settings of the benchmark's birds. They are literals here so that the engine can
// fold them into the loops, and the suite checks that the two flocks still move alike.
const RADIUS = 1.5;
const COHESION_WEIGHT = 4;
const AVOIDANCE_WEIGHT = 2;
const MAX_SPEED = 5;
const DT = 1 / 60;
const SMOOTH_TIME = 0.5;

/** The share of the way that steered cohesion turns toward the neighbours in one tick. */
const BLEND = DT / SMOOTH_TIME;
/** A bird with no neighbours keeps its heading under cohesion and under alignment, whose weight is 1. */
const ALONE_WEIGHT = COHESION_WEIGHT + 1;
/** The built-in birds' `drive`, which turns the sum of the rules into a speed. */
const DRIVE = 10;
/** The grid's empty rim is a little wider than the radius, so that rounding cannot put a bird in it. */
const RIM = RADIUS * 1.01;

/** One flock. In its columns, `dirX` and `dirY` are the unit vector of a bird's heading. */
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
    this.current = {
      id: id.slice(),
      x: x.slice(),
      y: y.slice(),
      dirX: heading.map(Math.cos),
      dirY: heading.map(Math.sin),
    };
    // This is scratch space, and only the lengths and types of its columns matter.
    this.sorted = { id: id.slice(), x: x.slice(), y: y.slice(), dirX: x.slice(), dirY: x.slice() };
    /** The cell of each bird of `current`. */
    this.cells = new Int32Array(count);
    /** Where the birds of each cell start in `sorted`. */
    this.cellStarts = new Int32Array(0);
    this.grid = { left: 0, bottom: 0, width: 0 };
  }

  step() {
    this.#sortIntoCells();
    this.#steerAndMove();
  }

  /** Fits a grid round the birds, and copies them from `current` to `sorted` in the order of their cells. */
  #sortIntoCells() {
    const { count, cells, splits, current, sorted, grid } = this;
    const { x, y, dirX, dirY, id } = current;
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
    left -= RIM;
    bottom -= RIM;
    grid.left = left;
    grid.bottom = bottom;
    const columnsPerUnit = splits / RADIUS;
    const rowsPerUnit = 1 / RADIUS;
    const width = (((right - left) * columnsPerUnit) | 0) + splits + 2;
    const startCount = width * ((((top - bottom) * rowsPerUnit) | 0) + 2) + 2;
    grid.width = width;
    if (this.cellStarts.length < startCount) this.cellStarts = new Int32Array(2 * startCount);
    // Each count is kept two places on. The running sum then puts a cell's start one place on, and
    // placing its birds advances that entry until it is the start of the next cell.
    const cellStarts = this.cellStarts.fill(0, 0, startCount);
    for (let i = 0; i < count; i++) {
      cells[i] = (((y[i] - bottom) * rowsPerUnit) | 0) * width + (((x[i] - left) * columnsPerUnit) | 0);
      cellStarts[cells[i] + 2]++;
    }
    for (let cell = 1; cell < startCount; cell++) cellStarts[cell] += cellStarts[cell - 1];
    const { x: toX, y: toY, dirX: toDirX, dirY: toDirY, id: toId } = sorted;
    for (let i = 0; i < count; i++) {
      const to = cellStarts[cells[i] + 1]++;
      toX[to] = x[i];
      toY[to] = y[i];
      toDirX[to] = dirX[i];
      toDirY[to] = dirY[i];
      toId[to] = id[i];
    }
  }

  /** Reads `sorted`, and writes the next tick to `current`, so no bird sees another's move. */
  #steerAndMove() {
    const { count, cellStarts, splits, avoidanceRadius } = this;
    const { left, bottom, width } = this.grid;
    const { x, y, dirX, dirY, id } = this.sorted;
    const { x: nextX, y: nextY, dirX: nextDirX, dirY: nextDirY } = this.current;
    const avoidanceSquared = avoidanceRadius * avoidanceRadius;
    const inverseAvoidance = 1 / avoidanceRadius;
    const columnsPerUnit = splits / RADIUS;
    const rowsPerUnit = 1 / RADIUS;
    this.current.id.set(id);
    for (let i = 0; i < count; i++) {
      const ownX = x[i];
      const ownY = y[i];
      let neighborCount = 0;
      let cohesionX = 0;
      let cohesionY = 0;
      let alignmentX = 0;
      let alignmentY = 0;
      let avoidanceX = 0;
      let avoidanceY = 0;
      const cell = (((ownY - bottom) * rowsPerUnit) | 0) * width + (((ownX - left) * columnsPerUnit) | 0);
      // In each of three rows, the cells within reach hold one unbroken run of birds.
      for (let row = cell - width; row <= cell + width; row += width) {
        for (let j = cellStarts[row - splits], end = cellStarts[row + splits + 1]; j < end; j++) {
          const dx = x[j] - ownX;
          const dy = y[j] - ownY;
          const distanceSquared = dx * dx + dy * dy;
          if (distanceSquared >= RADIUS * RADIUS || j === i) continue;
          neighborCount++;
          cohesionX += dx;
          cohesionY += dy;
          alignmentX += dirX[j];
          alignmentY += dirY[j];
          if (distanceSquared < avoidanceSquared && distanceSquared > 0) {
            // The push points away from the neighbour, and fades to nothing at the avoidance radius.
            const push = inverseAvoidance - 1 / Math.sqrt(distanceSquared);
            avoidanceX += dx * push;
            avoidanceY += dy * push;
          }
        }
      }
      let headingX = dirX[i];
      let headingY = dirY[i];
      let sumX = ALONE_WEIGHT * headingX;
      let sumY = ALONE_WEIGHT * headingY;
      if (neighborCount > 0) {
        cohesionX = headingX + (cohesionX / neighborCount - headingX) * BLEND;
        cohesionY = headingY + (cohesionY / neighborCount - headingY) * BLEND;
        // Each rule's move is cut to a length of 1 before it is weighted.
        const cohesionScale = COHESION_WEIGHT / Math.max(1, Math.sqrt(cohesionX * cohesionX + cohesionY * cohesionY));
        const avoidanceScale =
          AVOIDANCE_WEIGHT / Math.max(1, Math.sqrt(avoidanceX * avoidanceX + avoidanceY * avoidanceY));
        sumX = cohesionX * cohesionScale + alignmentX / neighborCount + avoidanceX * avoidanceScale;
        sumY = cohesionY * cohesionScale + alignmentY / neighborCount + avoidanceY * avoidanceScale;
      }
      const length = Math.sqrt(sumX * sumX + sumY * sumY);
      if (length > 0) {
        headingX = sumX / length;
        headingY = sumY / length;
      }
      const stride = Math.min(DRIVE * length, MAX_SPEED) * DT;
      nextX[i] = ownX + headingX * stride;
      nextY[i] = ownY + headingY * stride;
      nextDirX[i] = headingX;
      nextDirY[i] = headingY;
    }
  }
}
