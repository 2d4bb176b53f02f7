// Finds a browser and its driver, or gets them. It never calls sudo.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, fail, output, say, which } from "./process.js";
import { installCrate } from "./setup.js";

const isRoot = process.getuid?.() === 0;

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-dev-shm-usage",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium refuses to run as root with its sandbox on.
  ...(isRoot ? ["--no-sandbox"] : []),
];

/**
 * Installs Debian packages if that needs no password. False if it cannot.
 * @param {string[]} packages
 */
function installAsRoot(packages) {
  if (!isRoot || !which("apt-get") || !existsSync("/etc/debian_version")) return false;
  say(`installing ${packages.join(" and ")} with apt-get (a minute or two)`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  attempt("apt-get", ["update"]);
  return attempt("apt-get", ["install", "-y", "--no-install-recommends", ...packages], { env });
}

/**
 * Downloads a build of the browser's makers into the cache, and returns its path.
 * @param {string} build
 */
function download(build) {
  say(`fetching ${build} into ${cache} (once; a minute or two)`);
  const args = [
    "--yes",
    "@puppeteer/browsers@2",
    "install",
    build,
    "--path",
    join(cache, "browsers"),
    "--format",
    "{{path}}",
  ];
  return output("npx", args)?.trim().split("\n").at(-1);
}

/** @param {string | undefined} program */
function majorVersion(program) {
  return program && output(program, ["--version"])?.match(/(\d+)\.\d+/)?.[1];
}

const findChromium = () => ({
  browser: process.env.CHROME_BIN ?? which("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
  driver: process.env.CHROMEDRIVER ?? which("chromedriver"),
});

/** Chromium or Chrome, and a driver of the same version. */
export function chromium() {
  let { browser, driver } = findChromium();
  if ((!browser || !driver) && installAsRoot(["chromium", "chromium-driver"])) ({ browser, driver } = findChromium());
  browser ??= download("chrome@stable");
  if (browser && (!driver || majorVersion(driver) !== majorVersion(browser))) {
    driver = download(`chromedriver@${majorVersion(browser) ?? "stable"}`) ?? driver;
  }
  if (browser && driver) return { browser, driver };
  return fail(
    "no Chromium with a driver was found, and none could be fetched. Install them (on Debian: " +
      "sudo apt-get install chromium chromium-driver), or set CHROME_BIN and CHROMEDRIVER.",
  );
}

/** Firefox, and its driver. */
export function firefox() {
  const find = () => process.env.FIREFOX_BIN ?? which("firefox-esr", "firefox");
  const browser =
    find() ??
    (installAsRoot(["firefox-esr"]) ? find() : download("firefox@stable")) ??
    fail("no Firefox was found, and none could be fetched. Install it, or set FIREFOX_BIN.");
  installCrate({ crate: "geckodriver", version: "0.37.1", fits: (found) => Number(found.split(".")[1]) >= 36 });
  return { browser, driver: which("geckodriver") ?? "geckodriver" };
}
