// The page's own brains and actions, as given through the element's `functions`.
//
// A framework passes new inline functions on every render. So a world gets stand-ins, each of which calls
// the latest function of its name, and never has to be made again for that.
import { expectFunction, readOptions } from "../api/arguments.js";

/** @import { OwnFunctions } from "../api/types.js" */
/** @import { World } from "../api/world.js" */

const KINDS = /** @type {const} */ (["brains", "actions"]);

export class PageFunctions {
  /**
   * What the page gave last.
   * @type {OwnFunctions | null}
   */
  given = null;
  /**
   * What a new world is given.
   * @type {Required<OwnFunctions>}
   */
  standIns = { brains: {}, actions: {} };
  /**
   * The latest function by its kind and name. One that the page has taken away stays, for the world that runs it.
   * @type {Map<string, Function>}
   */
  #latest = new Map();

  /**
   * @param {OwnFunctions | null} given
   * @returns {boolean} Whether it has a name that the last one lacked.
   */
  update(given) {
    const byKind = readOptions(given ?? undefined, [...KINDS]);
    const entries = KINDS.flatMap((kind) =>
      Object.entries(byKind[kind] || {})
        .filter(([, fn]) => fn)
        .map(([name, fn]) => ({ kind, name, fn: expectFunction(fn, `functions/${kind}/${name}`) })),
    );
    const hasNewName = entries.some(({ kind, name }) => !Object.hasOwn(this.standIns[kind], name));

    this.given = given;
    this.standIns = { brains: {}, actions: {} };
    for (const { kind, name, fn } of entries) {
      const key = `${kind}/${name}`;
      this.#latest.set(key, fn);
      this.standIns[kind][name] = (/** @type {unknown[]} */ ...args) => this.#latest.get(key)?.(...args);
    }
    return hasNewName;
  }

  /**
   * Defines in a world the functions that have come since it was made.
   * @param {World} world
   */
  addMissingTo(world) {
    const { brains, actions } = world._functions;
    for (const [name, brain] of Object.entries(this.standIns.brains)) {
      if (!Object.hasOwn(brains, name)) world.defineBrain(name, brain);
    }
    for (const [name, action] of Object.entries(this.standIns.actions)) {
      if (!Object.hasOwn(actions, name)) world.defineAction(name, action);
    }
  }
}
