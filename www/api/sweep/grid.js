// The combinations of several settings' values.
import { invalidValue, typeTagOf } from "../arguments.js";
import { cloneJson, pointerStep } from "../clone-json.js";
import { FlockworkError } from "../error.js";

/** Each combination is tried before the first run, so a larger grid would take minutes even to start. */
export const MAX_COMBINATIONS = 100_000;

/**
 * Every way to take one value for each pointer. The last pointer changes fastest. A grid with no
 * pointers has one combination, which sets nothing.
 * @param {Record<string, ArrayLike<unknown>> | undefined} grid Lists of values by JSON Pointer.
 * @returns {Record<string, unknown>[]}
 */
export function combinations(grid) {
  if (typeTagOf(grid) !== "Object") throw invalidValue("an object of lists by pointer", grid, "/grid");
  const axes = Object.entries(cloneJson(grid, "/grid"));
  let count = 1;
  for (const [pointer, values] of axes) {
    if (!Array.isArray(values) || values.length === 0) {
      const place = `/grid${pointerStep(pointer)}`;
      throw new FlockworkError("invalid-value", `Give ${pointer} a list of at least one value.`, { pointer: place });
    }
    count *= values.length;
  }
  if (count > MAX_COMBINATIONS) {
    const message = `A grid has at most ${MAX_COMBINATIONS} combinations, and this one has ${count}.`;
    throw new FlockworkError("limit", message, { pointer: "/grid" });
  }

  let combined = [{}];
  for (const [pointer, values] of axes) {
    combined = combined.flatMap((settings) =>
      values.map((/** @type {unknown} */ value) => ({ ...settings, [pointer]: value })),
    );
  }
  return combined;
}
