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
 * What an item of one of a scene's lists says that it is.
 * @param {any} item
 */
function kindOf(item) {
  return item?.type ?? item?.shape ?? item?.label ?? item?.prefab ?? item?.group;
}

/**
 * Items have no ids, so this works out which of a changed list is which of the old one: first those that
 * are the same, then those of the same kind, and then those that stand in the same place.
 * @param {unknown[]} base
 * @param {unknown[]} changed
 * @returns {(number | undefined)[]} For each changed item, its index in `base`, unless it is new.
 */
function findOrigins(base, changed) {
  /** @type {((item: unknown, index: number) => string | undefined)[]} */
  const keyings = [
    (item) => JSON.stringify(item),
    kindOf,
    (item, index) => (base.length === changed.length && !hasFixedKind(item) ? String(index) : undefined),
  ];
  /** @type {(number | undefined)[]} */
  const origins = changed.map(() => undefined);
  for (const keyOf of keyings) {
    const taken = new Set(origins);
    /** @type {Map<string | undefined, number[]>} */
    const freeIndexesByKey = new Map();
    for (const [index, item] of base.entries()) {
      const key = keyOf(item, index);
      if (taken.has(index) || key === undefined) continue;
      if (!freeIndexesByKey.has(key)) freeIndexesByKey.set(key, []);
      freeIndexesByKey.get(key)?.push(index);
    }
    for (const [index, item] of changed.entries()) origins[index] ??= freeIndexesByKey.get(keyOf(item, index))?.shift();
  }
  return origins;
}

/**
 * A slider may be renamed, but a rule or an obstacle of another kind is another one.
 * @param {any} item
 */
function hasFixedKind(item) {
  return Boolean(item?.type ?? item?.shape);
}

/**
 * The list has their order, unless I have changed that.
 * @param {unknown[]} base
 * @param {unknown[]} mine
 * @param {unknown[]} theirs
 */
function mergeLists(base, mine, theirs) {
  // A point is a list too, and its numbers are not to be mixed.
  if (typeof base[0] === "number") return mine;
  /** @param {unknown[]} list */
  const entriesOf = (list) => findOrigins(base, list).map((origin, index) => ({ origin, item: list[index] }));
  const myEntries = entriesOf(mine);
  const theirEntries = entriesOf(theirs);
  const myItems = new Map(myEntries.map(({ origin, item }) => [origin, item]));
  const theirItems = new Map(theirEntries.map(({ origin, item }) => [origin, item]));

  const hasMyOrder = myEntries.slice(0, base.length).some(({ origin }, index) => origin !== index);
  const [leading, other] = hasMyOrder ? [myEntries, theirEntries] : [theirEntries, myEntries];
  const leadingOrigins = new Set(leading.map(({ origin }) => origin));
  const rest = other.filter(({ origin }) => origin === undefined || !leadingOrigins.has(origin));
  const merged = [...leading, ...rest].map(({ origin, item }) =>
    origin === undefined ? item : merge(base[origin], myItems.get(origin), theirItems.get(origin)),
  );
  return merged.filter((item) => item !== undefined);
}
