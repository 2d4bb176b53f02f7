// The ways in which a command ends early, and the exit code of each.
import { getSystemErrorMap } from "node:util";

export const EXIT_BAD_INPUT = 1;
export const EXIT_WRONG_CALL = 2;

/** A file or a setting cannot be used. The message is complete, with its place. */
export class BadInput extends Error {}

/** The options do not go together. */
export class WrongCall extends Error {}

/**
 * The error for a file that the system would not read or write.
 * @param {string} path
 * @param {"read" | "written"} action
 * @param {unknown} thrown
 */
export function fileError(path, action, thrown) {
  const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (thrown);
  const [, reason = message] = getSystemErrorMap().get(errno) ?? [];
  return new BadInput(`${path}: It cannot be ${action}: ${reason}.`);
}
