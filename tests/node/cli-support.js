// Starts the built command line in a folder of its own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { parse } from "csv-parse/sync";
import { root } from "../../scripts/process.js";

const program = join(root, "dist/cli/flockwork.js");

export const folder = mkdtempSync(join(tmpdir(), "flockwork-cli-"));
after(() => rmSync(folder, { recursive: true, force: true }));

export const load = (name) => readFileSync(join(folder, name), "utf8");
export const rowsOf = (text) => parse(text, { columns: true });

/** Writes a file, given as text, bytes or data. */
export function save(name, contents) {
  const isData = typeof contents !== "string" && !Buffer.isBuffer(contents);
  writeFileSync(join(folder, name), isData ? JSON.stringify(contents, null, 1) : contents);
}

/** The words of a line, and then arguments that may have spaces. */
const argumentsOf = (line, others) => [program, ...line.split(" ").filter(Boolean), ...others];

/** Runs a command to its end. */
export function flockwork(line, ...others) {
  return new Promise((resolve) => {
    execFile(process.execPath, argumentsOf(line, others), { cwd: folder }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Starts a command. `ended` resolves with its exit code, the signal that ended it, and its standard error. */
export function start(line) {
  const child = spawn(process.execPath, argumentsOf(line, []), { cwd: folder });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const ended = Promise.all([once(child, "exit"), once(child.stderr, "end")]).then(([[status, signal]]) => ({
    status,
    signal,
    stderr,
  }));
  return { child, ended };
}

/** Waits until a file has at least this many whole lines. */
export async function untilLines(name, count) {
  const lineCount = () => (existsSync(join(folder, name)) ? load(name).split("\n").length - 1 : 0);
  while (lineCount() < count) await new Promise((resolve) => setTimeout(resolve, 5));
}
