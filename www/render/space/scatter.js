// Numbers that look random and are the same in every frame, for laying out scenery.

/** These are the constants of the "minimal standard" generator of Park and Miller. */
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1;

/**
 * Gives a function whose calls give the next number between two limits.
 * @param {number} seed A whole number above 0.
 */
export function createScatter(seed) {
  let state = seed;
  return (/** @type {number} */ low, /** @type {number} */ high) => {
    state = (state * MULTIPLIER) % MODULUS;
    return low + ((high - low) * state) / MODULUS;
  };
}
