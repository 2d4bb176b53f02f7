// Keeps a pointer on its rule or step while others are added, removed and reordered round that. The core
// does the same for a scene's own sliders, in list_pointers.rs.
import { settingAt } from "../settings.js";

/** @import { World } from "../../api/world.js" */

/** @typedef {Record<string, unknown>} Item A rule or a step. */

/** This splits a pointer into that of a list, an index, and the rest. */
const ITEM_POINTER = /^((?:\/patches|\/prefabs\/[^/]+)?\/update|\/prefabs\/[^/]+\/steering\/rules)\/(\d+)(\/.*)$/;
const NOT_EFFECTS = ["label", "when", "rate", "claim"];

/**
 * Rules are of one kind if they have one type, and steps if they have the same effects.
 * @param {Item} item
 */
function kindOf(item) {
  return item.type ?? String(Object.keys(item).filter((key) => !NOT_EFFECTS.includes(key)));
}

/**
 * The signs that two items are the same one, with the surest first.
 * @type {((a: Item, b: Item) => boolean)[]}
 */
const LIKENESSES = [
  (a, b) => JSON.stringify(a) === JSON.stringify(b),
  (a, b) => a.type === b.type && a.label != null && a.label === b.label,
  (a, b) => JSON.stringify({ ...a, label: undefined }) === JSON.stringify({ ...b, label: undefined }),
  (a, b) => kindOf(a) === kindOf(b) && (a.label == null || b.label == null),
];

/**
 * The index in `after` of each item of `before`, or -1 if it is gone.
 * @param {Item[]} before
 * @param {Item[]} after
 */
function matchUp(before, after) {
  const places = before.map(() => -1);
  for (const areAlike of LIKENESSES) {
    // Of several that are alike, one that has kept its place is the same one.
    for (const mayMove of [false, true]) {
      for (const [oldIndex, item] of before.entries()) {
        if (places[oldIndex] >= 0) continue;
        places[oldIndex] = after.findIndex((other, index) => {
          return (mayMove || index === oldIndex) && !places.includes(index) && areAlike(item, other);
        });
      }
    }
  }
  return places;
}

export class FollowedPointer {
  /**
   * The item as it was last seen. It is absent until there is one at the written pointer.
   * @type {Item | undefined}
   */
  #item;
  /**
   * Its list as that was last seen, which lacks it if it has been removed.
   * @type {Item[]}
   */
  #list = [];

  /**
   * @param {string} written The pointer as the page has it.
   * @param {object} run The run that it is followed through.
   */
  constructor(written, run) {
    this.written = written;
    this.run = run;
  }

  /** What a message calls the item, such as `rule "cohesion"`. */
  get itemName() {
    const { label, type } = this.#item ?? {};
    const noun = type ? "rule" : "step";
    return label || type ? `${noun} "${label || type}"` : noun;
  }

  /**
   * The pointer that now names the setting, or `null` while its rule or step is gone.
   * @param {World} world
   */
  follow(world) {
    const [, listPointer, writtenIndex, rest] = this.written.match(ITEM_POINTER) ?? [];
    if (!listPointer) return this.written;
    /** @type {Item[]} */
    const list = settingAt(world, listPointer) ?? [];
    const item = this.#item ? this.#findAgain(this.#item, list) : list[Number(writtenIndex)];
    this.#list = list;
    if (!item) return this.#item ? null : this.written;
    this.#item = item;
    return `${listPointer}/${list.indexOf(item)}${rest}`;
  }

  /**
   * @param {Item} item
   * @param {Item[]} list
   * @returns {Item | undefined}
   */
  #findAgain(item, list) {
    const places = matchUp(this.#list, list);
    if (this.#list.includes(item)) return list[places[this.#list.indexOf(item)]];
    // One that was gone can only come back as a newcomer, and never as one of those that outlasted it.
    const newcomers = list.filter((_, index) => !places.includes(index));
    return newcomers[matchUp([item], newcomers)[0]];
  }
}
