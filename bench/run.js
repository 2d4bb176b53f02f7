// `npm run bench`: builds the project, and runs the suite in Node and then in headless Chromium.
// The argument `node` or `chromium` picks one of them.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CHROMIUM_FLAGS, chromium } from "../scripts/browsers.js";
import { root } from "../scripts/process.js";

/** @import { Report } from "./timing.js" */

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

async function runInNode() {
  console.log(`\n# Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
  const { runSuite } = await import("./suite.js");
  const api = await import(pathToFileURL(join(root, "dist/index.js")).href);
  await runSuite(api, printTable);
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

async function runInChromium() {
  const benchScript = await bundlePage();
  const playwright = await import("playwright-core");
  const browser = await playwright.chromium.launch({ executablePath: chromium().browser, args: CHROMIUM_FLAGS });
  console.log(`\n# Chromium ${browser.version()}`);

  // No server is needed, because every request is answered here with an empty page.
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.route("**/*", (route) => route.fulfill({ headers: ISOLATED_PAGE_HEADERS, body: "<!doctype html><body>" }));
  await page.goto("http://localhost/");
  await page.exposeFunction("report", printTable);
  await page.addScriptTag({ content: readFileSync(join(root, "dist/flockwork.js"), "utf8") });
  await page.addScriptTag({ content: benchScript });
  await page.evaluate("bench.run(report)");
  await browser.close();
}

// The build comes first, and may install packages. That is why they are imported only where they are used.
await import("../scripts/build.js");
const onlyEngine = process.argv[2];
if (onlyEngine !== "chromium") await runInNode();
if (onlyEngine !== "node") await runInChromium();
