// Installs whatever the build needs and the machine lacks. Only Node and rustup are assumed.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, fail, output, preferFolder, root, run, say, which } from "./process.js";

export function installPackages() {
  const installed = join(root, "node_modules", ".package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs - 5000)
    return;
  say("installing npm packages (under a minute)");
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
}

/**
 * Puts a program on PATH: the one that is there if it fits, or else one built into the cache.
 * @param {{ crate: string, program?: string, version: string, fits: (version: string) => boolean }} tool
 */
export function installCrate({ crate, program = crate, version, fits }) {
  const isReady = () => fits(output(program, ["--version"])?.match(/\d+\.\d+\.\d+/)?.[0] ?? "0.0.0");
  if (isReady()) return;
  const folder = join(cache, `${crate}-${version}`);
  preferFolder(join(folder, "bin"));
  if (isReady()) return;
  say(`building ${crate} ${version} into ${folder} (once; two to five minutes)`);
  // These tools run for seconds, so a light build saves more than it costs.
  const light = { CARGO_PROFILE_RELEASE_OPT_LEVEL: "1", CARGO_PROFILE_RELEASE_LTO: "false" };
  const [args, options] = [
    ["install", crate, "--version", version, "--root", folder],
    { env: { ...process.env, ...light } },
  ];
  // A mirror of the registry may lack the very versions that a tool's lock file names.
  if (!attempt("cargo", [...args, "--locked"], options)) run("cargo", args, options);
}

export function installWasmTools() {
  if (!which("cargo")) fail("Rust is not installed. Get it from https://rustup.rs and run this again.");
  const library = output("rustc", ["--print", "target-libdir", "--target", "wasm32-unknown-unknown"])?.trim();
  if (!library || !existsSync(library)) {
    say("adding Rust's wasm target (under a minute)");
    run("rustup", ["target", "add", "wasm32-unknown-unknown"]);
  }
  // The generator must be of the very version of the library.
  const version =
    readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\r?\nversion = "(.+)"/)?.[1] ?? "";
  installCrate({ crate: "wasm-bindgen-cli", program: "wasm-bindgen", version, fits: (found) => found === version });
}

export function installTestTools() {
  installCrate({ crate: "wasm-pack", version: "0.15.1", fits: (found) => Number(found.split(".")[1]) >= 14 });
  if (!output("cargo", ["clippy", "--version"]) || !output("cargo", ["fmt", "--version"])) {
    say("adding clippy and rustfmt (under a minute)");
    run("rustup", ["component", "add", "clippy", "rustfmt"]);
  }
}
