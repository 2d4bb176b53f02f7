// The baseline of `tuned.js` in three dimensions: the same grid with layers, and so nine contiguous runs
// of cells a bird. It is a copy, because a loop that served both would be slower in each.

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

/** One flock. In its columns, `dirX`, `dirY` and `dirZ` are the unit vector of a bird's heading. */
export class TunedFlockInSpace {
  /**
   * @param {Required<Agents>} agents
   * @param {number} avoidanceRadius
   * @param {number} splits How many cells make a radius along a row.
   */
  constructor({ count, id, x, y, z, heading, pitch }, avoidanceRadius, splits) {
    this.count = count;
    this.avoidanceRadius = avoidanceRadius;
    this.splits = splits;
    this.current = {
      id: id.slice(),
      x: x.slice(),
      y: y.slice(),
      z: z.slice(),
      dirX: heading.map((angle, i) => Math.cos(angle) * Math.cos(pitch[i])),
      dirY: heading.map((angle, i) => Math.sin(angle) * Math.cos(pitch[i])),
      dirZ: pitch.map(Math.sin),
    };
    // This is scratch space, and only the lengths and types of its columns matter.
    this.sorted = {
      id: id.slice(),
      x: x.slice(),
      y: y.slice(),
      z: z.slice(),
      dirX: x.slice(),
      dirY: x.slice(),
      dirZ: x.slice(),
    };
    /** The cell of each bird of `current`. */
    this.cells = new Int32Array(count);
    /** Where the birds of each cell start in `sorted`. */
    this.cellStarts = new Int32Array(0);
    this.grid = { left: 0, bottom: 0, floor: 0, width: 0, area: 0 };
  }

  step() {
    this.#sortIntoCells();
    this.#steerAndMove();
  }

  /** Fits a grid round the birds, and copies them from `current` to `sorted` in the order of their cells. */
  #sortIntoCells() {
    const { count, cells, splits, current, sorted, grid } = this;
    const { x, y, z, dirX, dirY, dirZ, id } = current;
    let left = Infinity;
    let right = -Infinity;
    let bottom = Infinity;
    let top = -Infinity;
    let floor = Infinity;
    let ceiling = -Infinity;
    for (let i = 0; i < count; i++) {
      if (x[i] < left) left = x[i];
      if (x[i] > right) right = x[i];
      if (y[i] < bottom) bottom = y[i];
      if (y[i] > top) top = y[i];
      if (z[i] < floor) floor = z[i];
      if (z[i] > ceiling) ceiling = z[i];
    }
    // An empty rim of cells spares the search all clamping.
    left -= RIM;
    bottom -= RIM;
    floor -= RIM;
    grid.left = left;
    grid.bottom = bottom;
    grid.floor = floor;
    const columnsPerUnit = splits / RADIUS;
    const rowsPerUnit = 1 / RADIUS;
    const width = (((right - left) * columnsPerUnit) | 0) + splits + 2;
    const area = width * ((((top - bottom) * rowsPerUnit) | 0) + 2);
    const startCount = area * ((((ceiling - floor) * rowsPerUnit) | 0) + 2) + 2;
    grid.width = width;
    grid.area = area;
    if (this.cellStarts.length < startCount) this.cellStarts = new Int32Array(2 * startCount);
    // Each count is kept two places on. The running sum then puts a cell's start one place on, and
    // placing its birds advances that entry until it is the start of the next cell.
    const cellStarts = this.cellStarts.fill(0, 0, startCount);
    for (let i = 0; i < count; i++) {
      cells[i] =
        (((z[i] - floor) * rowsPerUnit) | 0) * area +
        (((y[i] - bottom) * rowsPerUnit) | 0) * width +
        (((x[i] - left) * columnsPerUnit) | 0);
      cellStarts[cells[i] + 2]++;
    }
    for (let cell = 1; cell < startCount; cell++) cellStarts[cell] += cellStarts[cell - 1];
    const { x: toX, y: toY, z: toZ, dirX: toDirX, dirY: toDirY, dirZ: toDirZ, id: toId } = sorted;
    for (let i = 0; i < count; i++) {
      const to = cellStarts[cells[i] + 1]++;
      toX[to] = x[i];
      toY[to] = y[i];
      toZ[to] = z[i];
      toDirX[to] = dirX[i];
      toDirY[to] = dirY[i];
      toDirZ[to] = dirZ[i];
      toId[to] = id[i];
    }
  }

  /** Reads `sorted`, and writes the next tick to `current`, so no bird sees another's move. */
  #steerAndMove() {
    const { count, cellStarts, splits, avoidanceRadius } = this;
    const { left, bottom, floor, width, area } = this.grid;
    const { x, y, z, dirX, dirY, dirZ, id } = this.sorted;
    const { x: nextX, y: nextY, z: nextZ, dirX: nextDirX, dirY: nextDirY, dirZ: nextDirZ } = this.current;
    const avoidanceSquared = avoidanceRadius * avoidanceRadius;
    const inverseAvoidance = 1 / avoidanceRadius;
    const columnsPerUnit = splits / RADIUS;
    const rowsPerUnit = 1 / RADIUS;
    this.current.id.set(id);
    for (let i = 0; i < count; i++) {
      const ownX = x[i];
      const ownY = y[i];
      const ownZ = z[i];
      let neighborCount = 0;
      let cohesionX = 0;
      let cohesionY = 0;
      let cohesionZ = 0;
      let alignmentX = 0;
      let alignmentY = 0;
      let alignmentZ = 0;
      let avoidanceX = 0;
      let avoidanceY = 0;
      let avoidanceZ = 0;
      const cell =
        (((ownZ - floor) * rowsPerUnit) | 0) * area +
        (((ownY - bottom) * rowsPerUnit) | 0) * width +
        (((ownX - left) * columnsPerUnit) | 0);
      // In each of three rows of three layers, the cells within reach hold one unbroken run of birds.
      for (let middle = cell - area; middle <= cell + area; middle += area) {
        for (let row = middle - width; row <= middle + width; row += width) {
          for (let j = cellStarts[row - splits], end = cellStarts[row + splits + 1]; j < end; j++) {
            const dx = x[j] - ownX;
            const dy = y[j] - ownY;
            const dz = z[j] - ownZ;
            const distanceSquared = dx * dx + dy * dy + dz * dz;
            if (distanceSquared >= RADIUS * RADIUS || j === i) continue;
            neighborCount++;
            cohesionX += dx;
            cohesionY += dy;
            cohesionZ += dz;
            alignmentX += dirX[j];
            alignmentY += dirY[j];
            alignmentZ += dirZ[j];
            if (distanceSquared < avoidanceSquared && distanceSquared > 0) {
              // The push points away from the neighbour, and fades to nothing at the avoidance radius.
              const push = inverseAvoidance - 1 / Math.sqrt(distanceSquared);
              avoidanceX += dx * push;
              avoidanceY += dy * push;
              avoidanceZ += dz * push;
            }
          }
        }
      }
      let headingX = dirX[i];
      let headingY = dirY[i];
      let headingZ = dirZ[i];
      let sumX = ALONE_WEIGHT * headingX;
      let sumY = ALONE_WEIGHT * headingY;
      let sumZ = ALONE_WEIGHT * headingZ;
      if (neighborCount > 0) {
        cohesionX = headingX + (cohesionX / neighborCount - headingX) * BLEND;
        cohesionY = headingY + (cohesionY / neighborCount - headingY) * BLEND;
        cohesionZ = headingZ + (cohesionZ / neighborCount - headingZ) * BLEND;
        // Each rule's move is cut to a length of 1 before it is weighted.
        const cohesionScale =
          COHESION_WEIGHT /
          Math.max(1, Math.sqrt(cohesionX * cohesionX + cohesionY * cohesionY + cohesionZ * cohesionZ));
        const avoidanceScale =
          AVOIDANCE_WEIGHT /
          Math.max(1, Math.sqrt(avoidanceX * avoidanceX + avoidanceY * avoidanceY + avoidanceZ * avoidanceZ));
        sumX = cohesionX * cohesionScale + alignmentX / neighborCount + avoidanceX * avoidanceScale;
        sumY = cohesionY * cohesionScale + alignmentY / neighborCount + avoidanceY * avoidanceScale;
        sumZ = cohesionZ * cohesionScale + alignmentZ / neighborCount + avoidanceZ * avoidanceScale;
      }
      const length = Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
      if (length > 0) {
        headingX = sumX / length;
        headingY = sumY / length;
        headingZ = sumZ / length;
      }
      const stride = Math.min(DRIVE * length, MAX_SPEED) * DT;
      nextX[i] = ownX + headingX * stride;
      nextY[i] = ownY + headingY * stride;
      nextZ[i] = ownZ + headingZ * stride;
      nextDirX[i] = headingX;
      nextDirY[i] = headingY;
      nextDirZ[i] = headingZ;
    }
  }
}
