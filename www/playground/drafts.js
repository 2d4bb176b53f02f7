// Keeps what the user has typed in the Code panel, and where they were, in the browser's storage.
// Users' browsers hold these keys already, so they must not change.

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} KeyValueStore */

/**
 * Where storage is forbidden, as in a sandboxed frame, typed work lasts as long as the page.
 * @returns {KeyValueStore}
 */
function openStore() {
  try {
    return localStorage;
  } catch {
    /** @type {Map<string, string>} */
    const items = new Map();
    return {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, text) => items.set(key, text),
      removeItem: (key) => items.delete(key),
    };
  }
}

const store = openStore();

/** One text in the store. */
class StoredText {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  /** The text, or `null` if there is none. */
  read() {
    return store.getItem(this.key);
  }

  /** @param {string} text */
  write(text) {
    store.setItem(this.key, text);
  }

  remove() {
    store.removeItem(this.key);
  }
}

/** The tab that was open last. */
export const storedTab = new StoredText("flockwork/tab");

/**
 * The name of the tree or the brain that a tab was last editing.
 * @param {string} tab
 */
export function storedName(tab) {
  return new StoredText(`flockwork/name/${tab}`);
}

/**
 * The user's text for one scene, tree or brain.
 * @param {string} tab
 * @param {string} name
 */
export function storedDraft(tab, name) {
  return new StoredText(`flockwork/draft/${tab}/${name}`);
}
