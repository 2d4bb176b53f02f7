// Gives the points in an answer of the wasm module their third number. Rust's public points are pairs,
// so in three dimensions each comes with a sibling, such as `centroidZ` beside `centroid`.

/**
 * Moves the sibling of a point into it, if there is one.
 * @param {Record<string, any>} holder
 * @param {string} key
 */
export function joinHeight(holder, key) {
  const z = holder[`${key}Z`];
  if (z === undefined) return;
  delete holder[`${key}Z`];
  // A list of points has a list for a sibling.
  if (Array.isArray(z)) for (const [index, point] of holder[key].entries()) point.push(z[index]);
  else holder[key].push(z);
}

/**
 * Does that for every point in what `inspect` tells of a mind.
 * @param {Record<string, any> | null | undefined} mind
 */
export function joinHeightsOfMind(mind) {
  if (!mind) return;
  joinHeight(mind, "wanted");
  joinHeight(mind, "things");
  for (const rule of mind.rules ?? []) {
    joinHeight(rule, "move");
    joinHeight(rule, "weighted");
  }
  joinHeightsOfMind(mind.steering);
}
