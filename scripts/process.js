// Finds and runs programs. It imports no package, because it runs before any is installed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Tools that the scripts fetch live outside the checkout, so that every clone shares them. */
export const cache =
  process.env.FLOCKWORK_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "flockwork");

const isWindows = process.platform === "win32";

process.env.PATH = [join(root, "node_modules", ".bin"), process.env.PATH, join(homedir(), ".cargo", "bin")].join(
  delimiter,
);

/** @param {string} folder */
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

/** @param {string} message */
export function say(message) {
  console.error(`flockwork: ${message}`);
}

/**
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
 * @param {import("node:child_process").SpawnSyncOptions} options
 */
function start(program, args, options) {
  const path = which(program) ?? program;
  // Windows runs a .cmd file only through its shell.
  const shell = path.endsWith(".cmd");
  const quote = (/** @type {string} */ word) => (shell ? `"${word}"` : word);
  return spawnSync(quote(path), args.map(quote), { cwd: root, shell, maxBuffer: 1 << 28, ...options });
}

/**
 * Runs a program to its end, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(program, args, options = {}) {
  return start(program, args, { stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs a program to its end, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  if (!attempt(program, args, options)) fail(`"${[program, ...args].join(" ")}" failed.`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const { status, stdout } = start(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  return status === 0 ? stdout.toString() : undefined;
}
