// Finds and runs programs. It imports no package, because it runs before any is installed.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @import { SpawnSyncOptions } from "node:child_process" */

/** The folder of the checkout. */
export const root = fileURLToPath(new URL("..", import.meta.url));

/** Tools that the scripts fetch live outside the checkout, so that every clone shares them. */
export const cache =
  process.env.FLOCKWORK_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "flockwork");

const isWindows = process.platform === "win32";

/** The most that a program may print into a string. Node's default of 1 MB is too little for Cargo's metadata. */
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

// A shell that was open while rustup was installed does not have Cargo's folder on its PATH yet.
const cargoPrograms = join(homedir(), ".cargo", "bin");
const npmPrograms = join(root, "node_modules", ".bin");
process.env.PATH = [npmPrograms, process.env.PATH, cargoPrograms].join(delimiter);

/**
 * Puts a folder at the front of PATH, for this process and for those that it starts.
 * @param {string} folder
 */
export function preferFolder(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/**
 * The path of the first of these programs that is installed.
 * @param {...string} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = isWindows ? [".exe", ".cmd"] : [""];
  const paths = names.flatMap((name) => folders.flatMap((folder) => endings.map((end) => join(folder, name + end))));
  return paths.find(existsSync);
}

/**
 * Reports progress. It goes to stderr, so that it does not mix with what `npm pack` prints.
 * @param {string} message
 */
export function say(message) {
  console.error(`flockwork: ${message}`);
}

/**
 * Says why the script cannot go on, and exits.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(1);
}

/**
 * @param {string} program
 * @param {string[]} args
 */
const failed = (program, args) => fail(`"${[program, ...args].join(" ")}" failed.`);

/**
 * The file, arguments and options with which Node starts a program in the checkout.
 * @param {string} program
 * @param {string[]} args
 */
function commandFor(program, args) {
  const path = which(program) ?? program;
  // Windows runs a .cmd file only through its shell, which splits unquoted words at spaces.
  const shell = path.endsWith(".cmd");
  const quote = (/** @type {string} */ word) => (shell ? `"${word}"` : word);
  return { file: quote(path), args: args.map(quote), options: { cwd: root, shell } };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnSyncOptions} options
 */
function execute(program, args, options) {
  const command = commandFor(program, args);
  return spawnSync(command.file, command.args, { ...command.options, maxBuffer: MAX_OUTPUT_BYTES, ...options });
}

/**
 * Runs a program to its end, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnSyncOptions} [options]
 */
export function attempt(program, args, options = {}) {
  return execute(program, args, { stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs a program to its end, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  if (!attempt(program, args, options)) failed(program, args);
}

/**
 * Like `run`, but the script carries on meanwhile. The program is stopped if the script exits first.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function runInBackground(program, args) {
  const command = commandFor(program, args);
  const child = spawn(command.file, command.args, { ...command.options, stdio: "inherit" });
  process.once("exit", () => child.kill());
  return new Promise((resolve, reject) => {
    child.once("error", reject);
    child.once("exit", (status) => (status === 0 ? resolve() : failed(program, args)));
  });
}

/**
 * What a program prints. If it fails, its complaint is shown and the script exits.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const { status, stdout } = execute(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  return status === 0 ? stdout.toString() : failed(program, args);
}

/**
 * What a program prints, or `undefined` if it is missing or fails. Nothing is shown either way.
 * @param {string} program
 * @param {string[]} args
 */
export function probe(program, args) {
  const { status, stdout } = execute(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  return status === 0 ? stdout.toString() : undefined;
}
