// `npm test`: every check. With arguments, only the stages that they name.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, chromiumWithDriver, firefoxWithDriver } from "./browsers.js";
import { targetFolder } from "./cargo.js";
import { fail, output, root, run, say } from "./process.js";
import { installLintTools, installWasmTestTools } from "./setup.js";

/** The runner's own limit of 20 seconds for all the wasm tests is too short for a small machine. */
const WASM_TESTS_TIMEOUT_SECONDS = 600;

const WHOLE_WORKSPACE = ["--locked", "--workspace", "--all-features"];
const DENY_WARNINGS = ["--", "-D", "warnings"];

/**
 * Runs the tests of the wasm crate in a browser.
 * @param {string[]} browserFlags The flags that name the browser and its driver to wasm-pack.
 * @param {object} capabilities What WebDriver is asked for.
 */
function runWasmTests(browserFlags, capabilities) {
  installWasmTestTools();
  const capabilitiesPath = join(targetFolder(), "webdriver.json");
  writeFileSync(capabilitiesPath, JSON.stringify(capabilities));
  const env = {
    ...process.env,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilitiesPath,
    WASM_BINDGEN_TEST_TIMEOUT: String(WASM_TESTS_TIMEOUT_SECONDS),
  };
  const tests = ["crates/flockwork-wasm", "--test", "exported"];
  // wasm-pack looks for a newer release of itself, and would warn wherever it cannot reach crates.io.
  const logLevel = "--log-level=error";
  run("wasm-pack", [logLevel, "test", "--headless", "--mode=no-install", ...browserFlags, ...tests], { env });
}

/**
 * Runs the test files of a folder, one at a time.
 * @param {string} folder
 */
function runNodeTests(folder) {
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith(".test.js"));
  const paths = names.map((name) => `${folder}/${name}`);
  run(process.execPath, ["--test", "--test-concurrency=1", "--test-reporter=spec", ...paths]);
}

/**
 * What an example of the Rust crate prints.
 * @param {string} name
 */
const runExample = (name) => output("cargo", ["run", "--quiet", "--locked", "--all-features", "--example", name]);

/** @type {Record<string, () => void>} */
const STAGES = {
  lint() {
    installLintTools();
    // The fuzzers and the generator of the bindings are each a workspace of their own.
    const fuzzers = "--manifest-path=fuzz/Cargo.toml";
    const generator = "--manifest-path=tools/bindgen/Cargo.toml";
    run("cargo", ["fmt", "--all", "--check"]);
    run("cargo", ["fmt", fuzzers, "--check"]);
    run("cargo", ["fmt", generator, "--check"]);
    run("cargo", ["clippy", ...WHOLE_WORKSPACE, "--all-targets", ...DENY_WARNINGS]);
    run("cargo", ["clippy", fuzzers, "--no-default-features", `--target-dir=${targetFolder()}`, ...DENY_WARNINGS]);
    run("biome", ["check", "--error-on-warnings"]);
    run("tsc", ["-p", "tsconfig.json"]);
    run("publint", ["--strict"]);
  },
  rust() {
    run("cargo", ["test", ...WHOLE_WORKSPACE]);
    console.log(runExample("own_brain") + runExample("forage") + runExample("game"));
    const schema = readFileSync(join(root, "scenes/scene.schema.json"), "utf8").replaceAll("\r", "");
    if (runExample("schema") !== schema) fail('scenes/scene.schema.json is out of date. Run "npm run schema".');
  },
  chromium() {
    const { browser, driver } = chromiumWithDriver();
    const capabilities = { "goog:chromeOptions": { binary: browser, args: CHROMIUM_FLAGS } };
    runWasmTests(["--chrome", "--chromedriver", driver], capabilities);
  },
  node: () => runNodeTests("tests/node"),
  browser: () => runNodeTests("tests/browser"),
  firefox() {
    const { browser, driver } = firefoxWithDriver();
    runWasmTests(["--firefox", "--geckodriver", driver], { "moz:firefoxOptions": { binary: browser } });
    runNodeTests("tests/firefox");
  },
  embedding: () => runNodeTests("tests/embedding"),
};

/** The other stages are slow to set up, and run only when they are named. */
const DEFAULT_STAGES = ["lint", "rust", "chromium", "node", "browser"];

const namedStages = process.argv.slice(2);
const unknown = namedStages.find((stage) => !Object.hasOwn(STAGES, stage));
if (unknown) fail(`there is no stage "${unknown}". The stages are: ${Object.keys(STAGES).join(", ")}.`);
await import("./build.js");
for (const stage of namedStages.length > 0 ? namedStages : DEFAULT_STAGES) {
  say(`testing: ${stage}`);
  STAGES[stage]();
}
