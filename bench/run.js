// `npm run bench`: builds the project, and runs the suite in Node and then in headless Chromium.
// The argument `node` or `chromium` picks one of them, and `--only TABLE` one table, such as `costs`.
// With `--beside DIST`, it compares this build with the one in that folder instead.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { CHROMIUM_FLAGS, chromium } from "../scripts/browsers.js";
import { root } from "../scripts/process.js";
import { compareTicks } from "./beside.js";
import { median, rounded } from "./timing.js";

/** @import { Browser } from "playwright-core" */
/** @import * as Api from "../www/api/index.js" */
/** @import { Report } from "./timing.js" */

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { beside: { type: "string" }, only: { type: "string" } },
});
const [onlyEngine] = positionals;
const ownDist = join(root, "dist");
const otherDist = values.beside && resolve(values.beside);

/**
 * The tables that start other programs, by their names for `--only`. They have no twins in a browser.
 * @type {Record<string, (api: typeof Api) => Promise<void>>}
 */
const NODE_TABLES = {
  async frameworks(api) {
    const { raceFrameworks } = await import("./frameworks/race.js");
    printTable("Milliseconds for the Flocking model, against other frameworks", await raceFrameworks(api));
  },
  async data() {
    const { measureExportMemory, measureSweepJobs } = await import("./data.js");
    printTable("A sweep on the command line", measureSweepJobs());
    printTable("The memory of an export", measureExportMemory());
  },
};
const isNodeTable = Object.hasOwn(NODE_TABLES, values.only ?? "");

/** The number is odd, so that one start is the median. */
const FIRST_FRAME_ROUNDS = 9;

/** This is large enough to show all of the element, which draws nothing while it is out of sight. */
const VIEWPORT = { width: 1400, height: 800 };

/** Isolation gives the page a clock that is finer than 0.1 ms. Flockwork itself needs none. */
const ISOLATED_PAGE_HEADERS = {
  "content-type": "text/html",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/**
 * Prints a table as Markdown.
 * @type {Report}
 */
function printTable(title, rows) {
  const headings = Object.keys(rows[0]);
  const rule = headings.map(() => "---");
  const body = rows.map((row) => headings.map((heading) => row[heading]));
  const lines = [headings, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}

/**
 * The API of the build in a `dist` folder.
 * @param {string} dist
 */
function importBuild(dist) {
  return import(pathToFileURL(join(dist, "index.js")).href);
}

async function runInNode() {
  console.log(`\n# Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
  const api = await importBuild(ownDist);
  if (otherDist) {
    await compareTicks(api, await importBuild(otherDist), printTable);
    return;
  }
  const { runSuite } = await import("./suite.js");
  if (!isNodeTable) await runSuite(api, printTable, values.only);
  for (const [name, print] of Object.entries(NODE_TABLES)) {
    if (values.only === undefined || values.only === name) await print(api);
  }
}

/** The code of `page.js` and all that it imports, as a script that defines the global `bench`. */
async function bundlePage() {
  const { build } = await import("vite");
  const lib = { entry: "bench/page.js", formats: /** @type {["iife"]} */ (["iife"]), name: "bench" };
  const built = await build({
    configFile: false,
    root,
    logLevel: "error",
    build: { lib, write: false, minify: false },
  });
  const [bundle] = /** @type {{ output: [{ code: string }] }[]} */ (/** @type {unknown} */ (built));
  return bundle.output[0].code;
}

/**
 * A new, empty page that has the global `bench`, and can print a table with `report`.
 * @param {Browser} browser
 * @param {string} benchScript
 */
async function openPage(browser, benchScript) {
  // No server is needed, because every request is answered here: with the sandbox, or with an empty page.
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.route("**/*", (route) => route.fulfill({ headers: ISOLATED_PAGE_HEADERS, body: "<!doctype html><body>" }));
  await page.route("**/flockwork-sandbox.js", (route) =>
    route.fulfill({ path: join(ownDist, "flockwork-sandbox.js") }),
  );
  await page.goto("http://localhost/");
  await page.exposeFunction("report", printTable);
  await page.addScriptTag({ content: benchScript });
  return page;
}

/** @param {string} dist */
function readScript(dist) {
  return readFileSync(join(dist, "flockwork.js"), "utf8");
}

/**
 * The milliseconds from the start of a build's script to its first frame, in a new page.
 * @param {Browser} browser
 * @param {string} benchScript
 * @param {string} dist
 * @returns {Promise<number>}
 */
async function timeFirstFrame(browser, benchScript, dist) {
  const page = await openPage(browser, benchScript);
  const milliseconds = await page.evaluate(`bench.timeScriptToFirstFrame(${JSON.stringify(readScript(dist))})`);
  await page.close();
  return Number(milliseconds);
}

/**
 * @param {Browser} browser
 * @param {string} benchScript
 * @param {string} dist The other build.
 */
async function compareInChromium(browser, benchScript, dist) {
  const ownTimes = [];
  const otherTimes = [];
  for (let round = 0; round < FIRST_FRAME_ROUNDS; round++) {
    ownTimes.push(await timeFirstFrame(browser, benchScript, ownDist));
    otherTimes.push(await timeFirstFrame(browser, benchScript, dist));
  }
  printTable("Milliseconds from the script to the first frame", [
    { "this build": rounded(median(ownTimes)), "the other": rounded(median(otherTimes)) },
  ]);

  // The script sets the global `Flockwork` only if it is free, so the first copy is moved aside.
  const page = await openPage(browser, benchScript);
  await page.addScriptTag({ content: readScript(dist) });
  await page.evaluate("globalThis.other = Flockwork; delete globalThis.Flockwork");
  await page.addScriptTag({ content: readScript(ownDist) });
  await page.evaluate("bench.compareTicks(Flockwork, other, report)");
}

async function runInChromium() {
  const benchScript = await bundlePage();
  const playwright = await import("playwright-core");
  const browser = await playwright.chromium.launch({ executablePath: chromium().browser, args: CHROMIUM_FLAGS });
  console.log(`\n# Chromium ${browser.version()}`);
  if (otherDist) {
    await compareInChromium(browser, benchScript, otherDist);
  } else {
    const page = await openPage(browser, benchScript);
    await page.addScriptTag({ content: readScript(ownDist) });
    await page.evaluate(`bench.run(report, ${JSON.stringify(values.only)})`);
  }
  await browser.close();
}

// The build comes first, and may install packages. That is why they are imported only where they are used.
await import("../scripts/build.js");
if (onlyEngine !== "chromium") await runInNode();
if (onlyEngine !== "node" && !isNodeTable) await runInChromium();
