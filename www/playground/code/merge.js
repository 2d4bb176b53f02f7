// Joins two sets of changes to one JSON document, as version control does for text.

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function isSameJson(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * A member that the object has itself. A key may be a name that the user chose, such as "constructor".
 * @param {Record<string, unknown> | undefined} object
 * @param {string} key
 */
function memberOf(object, key) {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * The keys whose values differ between two objects.
 * @param {Record<string, unknown>} [a]
 * @param {Record<string, unknown>} [b]
 */
export function changedKeys(a, b) {
  return Object.keys({ ...a, ...b }).filter((key) => !isSameJson(memberOf(a, key), memberOf(b, key)));
}

/**
 * `theirs`, with the changes that lead from `base` to `mine`. Where both have changed one value, mine wins.
 * @param {unknown} base
 * @param {unknown} mine
 * @param {unknown} theirs
 * @returns {any} `undefined` stands for a member that is absent.
 */
export function merge(base, mine, theirs) {
  if (isSameJson(base, mine)) return theirs;
  if (isSameJson(base, theirs)) return mine;

  if (isObject(base) && isObject(mine) && isObject(theirs)) {
    const keys = Object.keys({ ...theirs, ...mine });
    const members = keys.map((key) => [key, merge(memberOf(base, key), memberOf(mine, key), memberOf(theirs, key))]);
    return Object.fromEntries(members.filter(([, value]) => value !== undefined));
  }
  if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) return mergeLists(base, mine, theirs);
  return mine;
}

/**
 * Items have no names, so two lists are joined only where it is clear which item is which.
 * @param {unknown[]} base
 * @param {unknown[]} mine
 * @param {unknown[]} theirs
 */
function mergeLists(base, mine, theirs) {
  /** @param {unknown[]} list */
  const onlyAppends = (list) => isSameJson(list.slice(0, base.length), base);
  if (onlyAppends(theirs)) return [...mine, ...theirs.slice(base.length)];
  if (onlyAppends(mine)) return [...theirs, ...mine.slice(base.length)];

  // Rules and obstacles say what they are, which shows whether a list is still in its old order.
  /** @param {any[]} list */
  const kindsOf = (list) => list.map((item) => item?.type ?? item?.shape);
  const isAligned = [mine, theirs].every((list) => isSameJson(kindsOf(list), kindsOf(base)));
  return isAligned ? base.map((item, index) => merge(item, mine[index], theirs[index])) : mine;
}
