// Reports a part of the library that could not be fetched.
import { FlockworkError } from "../error.js";

/**
 * Waits for a dynamic import. A bundler gives that a chunk of its own, and the one-file script has it inside.
 * @template T
 * @param {string} what The part's name, to start a sentence.
 * @param {Promise<T>} loading
 */
export function importOnDemand(what, loading) {
  return loading.catch((cause) => {
    const message = `${what} could not be loaded. Check the connection, and try again or reload the page. (${cause})`;
    throw new FlockworkError("load-failed", message, { cause });
  });
}
