// Finds a browser and its driver, or gets them. It never calls sudo, and it never runs a browser
// to ask its version, because on Windows that opens a window and does not return.
import { join } from "node:path";
import { cache, fail, probe, say, which } from "./process.js";
import { installAsRoot, installCrate, minorOf } from "./setup.js";

const isRoot = process.getuid?.() === 0;

/** The oldest geckodriver that the tests work with is 0.36. */
const OLDEST_GECKODRIVER_MINOR = 36;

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
 * Downloads a build by the browser's makers into the cache. It gives `undefined` if that fails.
 * @param {string} build A name and a version or channel, such as "chrome@stable".
 */
function download(build) {
  say(`fetching ${build} into ${cache} (once; a minute or two)`);
  const options = ["--path", join(cache, "browsers"), "--format", "{{buildId}} {{path}}"];
  const printed = probe("npx", ["--yes", "@puppeteer/browsers@2", "install", build, ...options]);
  const lastLine = printed?.trim().split("\n").at(-1);
  return lastLine?.match(/^(?<version>\S+) (?<path>.+)/)?.groups;
}

const findChromium = () =>
  process.env.CHROME_BIN ?? which("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
const findChromedriver = () => process.env.CHROMEDRIVER ?? which("chromedriver");
const findFirefox = () => process.env.FIREFOX_BIN ?? which("firefox-esr", "firefox");

/** Chromium or Chrome, for Playwright, which needs no driver. */
export function chromium() {
  if (!findChromium()) installAsRoot(["chromium", "chromium-driver"]);
  const browser = findChromium() ?? download("chrome@stable")?.path;
  if (browser) return { browser };
  return fail(
    "no Chromium was found, and none could be fetched. Install it (on Debian: sudo apt-get install chromium), " +
      "or set CHROME_BIN.",
  );
}

/** Chromium or Chrome, and a driver for it. A browser and a driver that are both installed are taken to match. */
export function chromiumWithDriver() {
  if (!findChromium() || !findChromedriver()) installAsRoot(["chromium", "chromium-driver"]);
  const browser = findChromium();
  const driver = findChromedriver();
  if (browser && driver) return { browser, driver };

  if (process.env.CHROME_BIN || process.env.CHROMEDRIVER) {
    return fail("set both CHROME_BIN and CHROMEDRIVER, to a browser and a driver of the same version.");
  }

  // A driver fits only one version of the browser, so the two are fetched as a pair.
  const fetchedBrowser = download("chrome@stable");
  const fetchedDriver = fetchedBrowser && download(`chromedriver@${fetchedBrowser.version}`);
  if (fetchedBrowser && fetchedDriver) return { browser: fetchedBrowser.path, driver: fetchedDriver.path };
  return fail(
    "no Chromium with a driver was found, and none could be fetched. Install them (on Debian: " +
      "sudo apt-get install chromium chromium-driver), or set CHROME_BIN and CHROMEDRIVER.",
  );
}

/** Firefox, and a driver for it. */
export function firefoxWithDriver() {
  if (!findFirefox()) installAsRoot(["firefox-esr"]);
  const browser = findFirefox() ?? download("firefox@stable")?.path;
  if (!browser) fail("no Firefox was found, and none could be fetched. Install it, or set FIREFOX_BIN.");
  installCrate({
    crate: "geckodriver",
    version: "0.37.1",
    fits: (found) => minorOf(found) >= OLDEST_GECKODRIVER_MINOR,
  });
  return { browser, driver: which("geckodriver") ?? "geckodriver" };
}
