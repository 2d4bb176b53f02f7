// Asks Cargo about the Rust workspace, since a user's settings can move its folders anywhere.
import { output } from "./process.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
export const WASM_CRATE = "flockwork-wasm";

/**
 * The fields of `cargo metadata` that the scripts read.
 * @typedef {{ name: string, version: string, license: string | null, source: string | null, manifest_path: string }} Crate
 * @typedef {{ target_directory: string, packages: Crate[] }} Metadata
 */

/** @type {Metadata | undefined} */
let cachedMetadata;

function metadata() {
  const args = ["metadata", "--quiet", "--locked", "--format-version=1", `--filter-platform=${WASM_TARGET}`];
  cachedMetadata ??= /** @type {Metadata} */ (JSON.parse(output("cargo", args)));
  return cachedMetadata;
}

/** The folder into which Cargo builds. */
export const targetFolder = () => metadata().target_directory;

/** The folder of the Rust toolchain. */
export const sysroot = () => output("rustc", ["--print", "sysroot"]).trim();

/** The crates from outside the workspace that a build for wasm can use, tests and macros included. */
export const externalCrates = () => metadata().packages.filter((crate) => crate.source !== null);

/** The crates from outside the workspace that are linked into the wasm module. */
export function linkedCrates() {
  const selection = [`--package=${WASM_CRATE}`, `--target=${WASM_TARGET}`, "--edges=normal,no-proc-macro"];
  const tree = output("cargo", ["tree", "--quiet", "--locked", "--prefix=none", ...selection]);
  // Each line starts with a name and a version, as in "serde v1.0.0".
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  return externalCrates().filter(({ name, version }) => linked.has(`${name} v${version}`));
}

/** The version of the wasm-bindgen library. Its generator and its test runner must be of this very version. */
export function bindgenVersion() {
  const library = /** @type {Crate} */ (externalCrates().find(({ name }) => name === "wasm-bindgen"));
  return library.version;
}
