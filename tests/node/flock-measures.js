// Plain measures of a flock, by which the captions of the flocking scenes are judged. They are worked
// out from places and headings alone, and use none of the engine's own metrics.
import { mean, share } from "./captions-support.js";

/** The agents of a group, or all, as a list of `{ x, y, heading, speed }`. */
export function birdsOf(world, group) {
  const { x, y, heading, speed } = world.agents(group);
  return Array.from(x, (_, index) => ({ x: x[index], y: y[index], heading: heading[index], speed: speed[index] }));
}

export function distance(a, b) {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** Gives a function for the distance the short way round the bounds, if they wrap. */
export function distanceWithin(bounds) {
  if (bounds.type !== "wrap") return distance;
  const width = bounds.max[0] - bounds.min[0];
  const height = bounds.max[1] - bounds.min[1];
  const shortWay = (offset, side) => offset - side * Math.round(offset / side);
  return (a, b) => Math.sqrt(shortWay(a.x - b.x, width) ** 2 + shortWay(a.y - b.y, height) ** 2);
}

export function centerOf(birds) {
  return { x: mean(birds.map(({ x }) => x)), y: mean(birds.map(({ y }) => y)) };
}

/** The shortest turn from one angle to another, anticlockwise if positive. */
export function turnBetween(from, to) {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** How far a bird would have to turn to face a point, to the left if positive. */
export function bearingOf(point, bird) {
  return turnBetween(bird.heading, Math.atan2(point.y - bird.y, point.x - bird.x));
}

/** The length of the mean of the unit vectors at these angles: 1 if all agree, and near 0 if none do. */
function agreement(angles) {
  return Math.hypot(mean(angles.map(Math.cos)), mean(angles.map(Math.sin)));
}

export function polarization(birds) {
  return agreement(birds.map(({ heading }) => heading));
}

/** 1 if all circle a point anticlockwise, −1 if all do so clockwise, and near 0 if they do not circle it. */
export function circling(birds, point = centerOf(birds)) {
  return mean(birds.map((bird) => Math.sin(bearingOf(point, bird))));
}

export function nearestTo(bird, birds, gap = distance) {
  const others = birds.filter((other) => other !== bird);
  return others.reduce((nearest, other) => (gap(bird, other) < gap(bird, nearest) ? other : nearest));
}

/** Each bird's distance to the nearest other. */
export function nearestGaps(birds, gap = distance) {
  return birds.map((bird) => gap(bird, nearestTo(bird, birds, gap)));
}

/** The share of the birds that are in the largest flock, where two are linked if closer than `link`. */
export function largestFlockShare(birds, link, gap = distance) {
  const unvisited = new Set(birds);
  let largest = 0;
  for (const first of unvisited) {
    unvisited.delete(first);
    const flock = [first];
    for (const member of flock) {
      for (const other of unvisited) {
        if (gap(member, other) >= link) continue;
        unvisited.delete(other);
        flock.push(other);
      }
    }
    largest = Math.max(largest, flock.length);
  }
  return largest / birds.length;
}

export function shareInView(birds, { min, max }) {
  return share(birds, ({ x, y }) => x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1]);
}

/** The share of the birds that turn sharply one way on the next tick, and back on the one after. It steps twice. */
export function flicker(world, group) {
  /** This turn in one tick is about 6°, which the eye sees as a twitch. */
  const SHARP_TURN = 0.1;
  const before = world.agents(group).heading;
  world.step(1);
  const between = world.agents(group).heading;
  world.step(1);
  const after = world.agents(group).heading;
  return share([...before.keys()], (index) => {
    const first = turnBetween(before[index], between[index]);
    const second = turnBetween(between[index], after[index]);
    return first * second < 0 && Math.abs(first) > SHARP_TURN && Math.abs(second) > SHARP_TURN;
  });
}

/** How many birds are in each cell of a square grid, by cell. Empty cells are left out. */
export function cellCounts(birds, side) {
  const counts = new Map();
  for (const { x, y } of birds) {
    const cell = `${Math.floor(x / side)} ${Math.floor(y / side)}`;
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return counts;
}

/** The smallest disc round a circle, a box or a segment. */
function discRound({ shape, at, radius, size, from, to }) {
  if (shape === "circle") return { x: at[0], y: at[1], radius };
  if (shape === "box") return { x: at[0], y: at[1], radius: Math.hypot(...size) / 2 };
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  return { x: (from[0] + to[0]) / 2, y: (from[1] + to[1]) / 2, radius: length / 2 };
}

/** Whether a point is inside a circle or a box. A segment is too thin for anyone to be seen inside. */
export function isInside({ x, y }, { shape, at, radius, size, angle }) {
  if (shape === "segment") return false;
  const offsetX = x - at[0];
  const offsetY = y - at[1];
  if (shape === "circle") return Math.hypot(offsetX, offsetY) < radius;
  const along = offsetX * Math.cos(angle) + offsetY * Math.sin(angle);
  const across = offsetY * Math.cos(angle) - offsetX * Math.sin(angle);
  return Math.abs(along) < size[0] / 2 && Math.abs(across) < size[1] / 2;
}

/** Whether some birds are passing close by an obstacle on its left while others are on its right. */
export function isPartingRound(birds, obstacle) {
  const CLOSE_BY = 2.5;
  const LEAST_ON_EACH_SIDE = 5;
  /** The sine of the bearing at which an obstacle counts as beside a bird, and not ahead or behind. */
  const BESIDE = 0.6;
  const disc = discRound(obstacle);
  const close = birds.filter((bird) => distance(bird, disc) < disc.radius + CLOSE_BY);
  const sides = close.map((bird) => Math.sin(bearingOf(disc, bird)));
  const onLeft = sides.filter((side) => side > BESIDE).length;
  const onRight = sides.filter((side) => side < -BESIDE).length;
  return Math.min(onLeft, onRight) >= LEAST_ON_EACH_SIDE;
}
