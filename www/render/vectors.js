// Arithmetic on points and directions of three numbers.

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * The point that is reached by going so many times `step` from `start`.
 * @param {number[]} start
 * @param {number[]} step
 * @param {number} times
 */
export function along(start, step, times) {
  return start.map((coordinate, axis) => coordinate + step[axis] * times);
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
export function between(from, to) {
  return along(to, from, -1);
}

/**
 * A point of two or three numbers, as one of three.
 * @param {number[]} point
 * @param {number} [z] Its height, if it has none.
 */
export function inSpace(point, z = 0) {
  return [point[0], point[1], point[2] ?? z];
}
