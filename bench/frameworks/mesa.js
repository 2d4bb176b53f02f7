// Runs the Flocking model in Mesa, which is installed into the cache when it is first needed.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/process.js";
import { installPythonPackages } from "../../scripts/setup.js";
import { FLOCKING } from "./model.js";

/** @import { Run, Start } from "./model.js" */

export const MESA_VERSION = "3.3.1";

export function installMesa() {
  installPythonPackages("mesa", [`mesa==${MESA_VERSION}`]);
}

/**
 * The time is Python's own, so it leaves out the start of the process and its imports.
 * @param {Start} start
 * @returns {Run}
 */
export function runMesa(start) {
  const program = join(root, "bench/frameworks/mesa_flocking.py");
  const input = JSON.stringify({ settings: FLOCKING, start });
  return JSON.parse(execFileSync("python3", [program], { input, encoding: "utf8" }));
}
