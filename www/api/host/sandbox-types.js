// What the host needs of a sandbox. `www/sandbox` provides it. This module holds no code.

/** @import { BatchResult } from "./brain-runner.js" */

/**
 * @typedef {object} SandboxedBrain
 * @property {string} source The text that it was compiled from.
 * @property {boolean} isStopped Whether it has overrun a limit. It must be compiled again to be used.
 * @property {(numbers: Float64Array, text: string) => BatchResult} think Runs a batch, and throws if it overruns.
 */

/** @typedef {{ compile(name: string, source: string): Promise<SandboxedBrain> }} Sandbox */

export {};
