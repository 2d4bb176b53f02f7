// `npm test`: every check. With arguments, only the stages that they name.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, chromium, firefox } from "./browsers.js";
import { fail, output, root, run, say } from "./process.js";
import { installPackages, installTestTools, installWasmTools } from "./setup.js";

/**
 * Runs the tests of the wasm crate in a browser.
 * @param {string[]} flags
 * @param {object} capabilities
 */
function wasmPack(flags, capabilities) {
  const settings = join(root, "target", "webdriver.json");
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(settings, JSON.stringify(capabilities));
  const env = { ...process.env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings, WASM_BINDGEN_TEST_TIMEOUT: "600" };
  run(
    "wasm-pack",
    ["test", "--headless", "--mode", "no-install", ...flags, "crates/flockwork-wasm", "--test", "exported"],
    { env },
  );
}

/** @param {string} folder */
function nodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith(".test.js"));
  run(process.execPath, [
    "--test",
    "--test-concurrency=1",
    "--test-reporter=spec",
    ...files.map((file) => `${folder}/${file}`),
  ]);
}

/** @type {Record<string, () => void>} */
const STAGES = {
  lint() {
    run("cargo", ["fmt", "--all", "--check"]);
    run("cargo", ["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"]);
    run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]);
    run("cargo", [
      "clippy",
      "--manifest-path",
      "fuzz/Cargo.toml",
      "--no-default-features",
      "--target-dir",
      "target",
      "--",
      "-D",
      "warnings",
    ]);
    run("biome", ["check", "--error-on-warnings"]);
    run("tsc", ["-p", "tsconfig.json"]);
  },
  rust() {
    const cargo = ["--locked", "--workspace", "--all-features"];
    run("cargo", ["test", ...cargo]);
    const example = (/** @type {string} */ name) =>
      output("cargo", ["run", "-q", "--locked", "--all-features", "--example", name]) ??
      fail(`The example ${name} failed.`);
    console.log(example("own_brain") + example("forage"));
    const schema = readFileSync(join(root, "scenes/scene.schema.json"), "utf8").replaceAll("\r", "");
    if (example("schema") !== schema) fail('scenes/scene.schema.json is out of date. Run "npm run schema".');
  },
  chromium() {
    const { browser, driver } = chromium();
    wasmPack(["--chrome", "--chromedriver", driver], {
      "goog:chromeOptions": { binary: browser, args: CHROMIUM_FLAGS },
    });
  },
  node: () => nodeTests("tests/node"),
  browser: () => nodeTests("tests/browser"),
  firefox() {
    const { browser, driver } = firefox();
    wasmPack(["--firefox", "--geckodriver", driver], { "moz:firefoxOptions": { binary: browser } });
  },
  embedding: () => nodeTests("tests/embedding"),
};

const asked = process.argv.slice(2);
const unknown = asked.find((stage) => !(stage in STAGES));
if (unknown) fail(`there is no stage "${unknown}". The stages are: ${Object.keys(STAGES).join(", ")}.`);
installPackages();
installWasmTools();
installTestTools();
await import("./build.js");
for (const stage of asked.length ? asked : ["lint", "rust", "chromium", "node", "browser"]) {
  say(`testing: ${stage}`);
  STAGES[stage]();
}
