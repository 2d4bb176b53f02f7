// The browser's lasting storage, for what the user types. Where it is full or forbidden, as in a
// sandboxed frame, a text lasts as long as the page.

/**
 * What could not be stored, by key. A `null` is a removal.
 * @type {Map<string, string | null>}
 */
const unstored = new Map();

/** One text in the storage. */
export class StoredText {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  /** Whether it would be lost with the page. */
  get isUnstored() {
    return typeof unstored.get(this.key) === "string";
  }

  /** The text, or `null` if there is none. */
  read() {
    if (unstored.has(this.key)) return unstored.get(this.key) ?? null;
    try {
      return localStorage.getItem(this.key);
    } catch {
      return null;
    }
  }

  /** @param {string | null} text With `null`, it is removed. */
  write(text) {
    try {
      if (text === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, text);
      unstored.delete(this.key);
    } catch {
      unstored.set(this.key, text);
    }
  }
}

/**
 * The rest of each key that starts with a prefix.
 * @param {string} prefix
 */
export function storedNames(prefix) {
  const keys = [...unstored.keys()];
  try {
    keys.push(...Object.keys(localStorage));
  } catch {
    // Storage is forbidden, so those are all.
  }
  const found = keys.filter((key) => key.startsWith(prefix) && new StoredText(key).read() !== null);
  return found.map((key) => key.slice(prefix.length));
}

/** Whether leaving the page would lose a text whose key starts with a prefix. */
export function hasUnstoredText(/** @type {string} */ prefix) {
  return [...unstored.keys()].some((key) => key.startsWith(prefix) && new StoredText(key).isUnstored);
}
