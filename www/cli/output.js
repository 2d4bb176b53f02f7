// Where data goes: standard output or a file.
import { createWriteStream, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileError, WrongCall } from "./failures.js";

/** In place of a path, this names standard input or standard output. */
export const STANDARD_STREAM = "-";

export class Output {
  /** Whether its reader has gone, as `head` does once it has seen enough. */
  isClosed = false;
  #name;
  /** @type {import("node:stream").Writable & { isTTY?: boolean }} */
  #stream;

  /** @param {string} path A file is emptied. */
  constructor(path) {
    const isStandard = path === STANDARD_STREAM;
    this.#name = isStandard ? "Standard output" : path;
    try {
      this.#stream = isStandard ? process.stdout : createWriteStream(path, { fd: openSync(path, "w") });
    } catch (thrown) {
      throw fileError(path, "written", thrown);
    }
    // Each write is told of its own failure. With no listener, Node would end the process too.
    this.#stream.on("error", () => {});
  }

  get isTerminal() {
    return this.#stream.isTTY === true;
  }

  /**
   * Resolves once the system has taken the text, so that nothing piles up before a slow reader.
   * @param {string} text
   */
  async write(text) {
    if (this.isClosed) return;
    /** @type {NodeJS.ErrnoException | null | undefined} */
    const error = await new Promise((done) => this.#stream.write(text, done));
    if (error?.code === "EPIPE") this.isClosed = true;
    else if (error) throw fileError(this.#name, "written", error);
  }
}

/**
 * What two paths to one file have in common, even through a link. A device has nothing, as it holds nothing to lose.
 * @param {string} path
 */
function identityOf(path) {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return resolve(path);
  }
}

/**
 * Refuses a call that would write over what it reads, or write two things to one place.
 * @param {string[]} inputPaths
 * @param {Record<string, string | undefined>} outputPaths By the name of the option.
 */
export function checkOutputs(inputPaths, outputPaths) {
  const uses = new Map(inputPaths.map((path) => [identityOf(path), "it is an input of this command"]));
  for (const [option, path] of Object.entries(outputPaths)) {
    const identity = path === undefined || path === STANDARD_STREAM ? path : identityOf(path);
    if (identity === undefined) continue;
    if (uses.has(identity)) throw new WrongCall(`${option} cannot write to ${path}, because ${uses.get(identity)}.`);
    uses.set(identity, `${option} writes there`);
  }
}
