// Calls written as data, so that the generator and the tests make the very same ones.

/** @typedef {[name: string, ...args: unknown[]]} Call The name of a method or a property, and its arguments. */

/**
 * Makes a call on a world or on the package's exports. A property is read.
 * @param {any} target
 * @param {Call} call
 * @param {Record<string, unknown>} standIns The values of arguments that JSON cannot hold.
 * @returns {Promise<any>}
 */
export async function perform(target, [name, ...args], standIns) {
  if (!(name in target)) throw new Error(`There is no member called ${name}.`);
  if (typeof target[name] !== "function") return target[name];
  const values = args.map((arg) => (typeof arg === "string" && Object.hasOwn(standIns, arg) ? standIns[arg] : arg));
  return target[name](...values);
}

/**
 * Makes a call that must be refused, and returns the promised fields of its error.
 * @param {any} target
 * @param {Call} call
 * @param {Record<string, unknown>} standIns
 */
export async function refusalOf(target, call, standIns) {
  try {
    await perform(target, call, standIns);
  } catch (/** @type {any} */ error) {
    if (error?.name !== "FlockworkError") throw error;
    const fields = ["code", "pointer", "line", "column"].filter((field) => error[field] !== undefined);
    return Object.fromEntries(fields.map((field) => [field, error[field]]));
  }
  throw new Error(`This call was not refused: ${JSON.stringify(call)}`);
}
