// Installs whatever the build and the tests need and the machine lacks. Only Node and rustup are assumed.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bindgenVersion, WASM_TARGET } from "./cargo.js";
import { attempt, cache, fail, preferFolder, probe, root, run, say, which } from "./process.js";

/** `npm install` may write the lock file a moment after its record of what is installed. */
const LOCK_FILE_LAG_MS = 5000;

/** The oldest wasm-pack that the tests work with is 0.14. */
const OLDEST_WASM_PACK_MINOR = 14;

/** Installs the npm packages, unless they are as new as the lock file. */
export function installPackages() {
  const record = join(root, "node_modules", ".package-lock.json");
  const lockedAt = statSync(join(root, "package-lock.json")).mtimeMs;
  if (existsSync(record) && statSync(record).mtimeMs >= lockedAt - LOCK_FILE_LAG_MS) return;
  say("installing npm packages (under a minute)");
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
}

/** Checks that Rust is installed, and adds its wasm target. */
export function installWasmTarget() {
  if (!which("cargo")) fail("Rust is not installed. Get it from https://rustup.rs and run this again.");
  const libraryFolder = probe("rustc", ["--print", "target-libdir", "--target", WASM_TARGET])?.trim();
  if (libraryFolder && existsSync(libraryFolder)) return;
  say("adding Rust's wasm target (under a minute)");
  run("rustup", ["target", "add", WASM_TARGET]);
}

/**
 * The middle number of a version such as "0.15.1".
 * @param {string} version
 */
export const minorOf = (version) => Number(version.split(".")[1]);

/**
 * Puts a program on PATH: the one that is there if it fits, or else one built into the cache.
 * @param {object} tool
 * @param {string} tool.crate
 * @param {string} [tool.program] The crate's program, if it has another name.
 * @param {string} tool.version The version to build.
 * @param {(version: string) => boolean} tool.fits Whether a version that is already installed will do.
 * @param {string[]} [tool.flags] Further arguments for `cargo install`.
 */
export function installCrate({ crate, program = crate, version, fits, flags = [] }) {
  const isReady = () => fits(probe(program, ["--version"])?.match(/\d+\.\d+\.\d+/)?.[0] ?? "0.0.0");
  if (isReady()) return;
  const folder = join(cache, `${crate}-${version}`);
  preferFolder(join(folder, "bin"));
  if (isReady()) return;
  say(`building ${crate} ${version} into ${folder} (once; one to three minutes)`);
  // These tools run for seconds, so the unoptimised profile saves more time than it costs.
  const args = ["install", crate, "--version", version, "--root", folder, "--debug", ...flags];
  const env = { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false" };
  // A mirror of the registry may lack the very versions that a tool's lock file names. That is no
  // fault, so the first try is silent. Any real fault shows in the second.
  if (attempt("cargo", [...args, "--locked"], { env, stdio: "ignore" })) return;
  run("cargo", [...args, "--quiet"], { env });
}

/**
 * Puts a Python with these packages on PATH. It is made in the cache, and again when the list changes.
 * @param {string} name The name of its folder.
 * @param {string[]} requirements As pip takes them, with their versions.
 */
export function installPythonPackages(name, requirements) {
  const folder = join(cache, name);
  // This is written last, so that an installation that was cut short is done again.
  const record = join(folder, "requirements.txt");
  const wanted = requirements.join("\n");
  if (!existsSync(record) || readFileSync(record, "utf8") !== wanted) {
    say(`installing ${requirements.join(", ")} into ${folder} (once; about a minute)`);
    run("python3", ["-m", "venv", folder]);
    run(join(folder, "bin/pip"), ["install", "--quiet", "--disable-pip-version-check", ...requirements]);
    writeFileSync(record, wanted);
  }
  preferFolder(join(folder, "bin"));
}

/**
 * Installs Debian packages, if this is Debian and that needs no password.
 * @param {string[]} packages
 */
export function installAsRoot(packages) {
  if (process.getuid?.() !== 0 || !which("apt-get") || !existsSync("/etc/debian_version")) return;
  say(`installing ${packages.join(" and ")} with apt-get (a minute or two)`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  attempt("apt-get", ["update"]);
  attempt("apt-get", ["install", "-y", "--no-install-recommends", ...packages], { env });
}

/** Installs GNU parallel. The program of that name in moreutils is another. */
export function installGnuParallel() {
  const isReady = () => probe("parallel", ["--version"])?.startsWith("GNU parallel");
  if (!isReady()) installAsRoot(["parallel"]);
  if (!isReady()) fail("GNU parallel was not found. Install it (on Debian: sudo apt-get install parallel).");
}

/** Installs clippy and rustfmt. */
export function installLintTools() {
  if (probe("cargo", ["clippy", "--version"]) && probe("cargo", ["fmt", "--version"])) return;
  say("adding clippy and rustfmt (under a minute)");
  run("rustup", ["component", "add", "clippy", "rustfmt"]);
}

/** Installs the programs that run Rust's tests in a browser. The build needs neither of them. */
export function installWasmTestTools() {
  const version = bindgenVersion();
  installCrate({
    crate: "wasm-bindgen-cli",
    program: "wasm-bindgen",
    version,
    fits: (found) => found === version,
    // The one default feature is TLS, which is slow to compile, and the driver is on this machine.
    flags: ["--no-default-features"],
  });
  installCrate({ crate: "wasm-pack", version: "0.15.1", fits: (found) => minorOf(found) >= OLDEST_WASM_PACK_MINOR });
}
