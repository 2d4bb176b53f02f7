// Turns the `Map`s in an answer of the wasm module into plain objects.

/**
 * A copy of `value` with an object in place of each `Map`. The keys may be a user's own, as in a
 * brain's memory. `Object.fromEntries` keeps one called `__proto__` as a key like any other.
 * @param {unknown} value
 * @returns {any}
 */
export function toPlainObjects(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toPlainObjects);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, member]) => [key, toPlainObjects(member)]));
}
