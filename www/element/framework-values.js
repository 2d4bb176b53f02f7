// Reads the values of properties and attributes as frameworks mean them. A prop that has gone away comes
// as `undefined`, `null`, "" or 0, and one that is switched off as `false` or "false".

/**
 * The value, or `null` if it stands for none.
 * @template T
 * @param {T} value
 */
export function orNull(value) {
  return value && value !== "false" ? value : null;
}

/**
 * Whether a boolean property or attribute is on. An empty string is, as in `<flock-work controls>`.
 * @param {unknown} value
 */
export function isOn(value) {
  return value === "" || orNull(value) !== null;
}

/**
 * The text of an attribute, or `null` if it stands for none.
 * @param {string | null} value
 */
export function textOf(value) {
  return orNull(value?.trim());
}

/**
 * The object itself, if Vue has wrapped it for a `ref()`. A proxy cannot reach a world's private fields.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function withoutProxy(value) {
  const raw = /** @type {{ __v_raw?: T } | null} */ (value)?.__v_raw;
  return raw ? withoutProxy(raw) : value;
}
