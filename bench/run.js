// `npm run bench`: the suite in Node and then in headless Chromium. An argument picks one of them.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CHROMIUM_FLAGS, chromium } from "../scripts/browsers.js";
import { root } from "../scripts/process.js";

await import("../scripts/build.js");
const only = process.argv[2];

/** @type {(title: string, rows: Record<string, unknown>[]) => void} */
function report(title, rows) {
  const keys = Object.keys(rows[0]);
  const lines = [keys, keys.map(() => "---"), ...rows.map((row) => keys.map((key) => row[key]))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

if (only !== "chromium") {
  console.log(`\n# Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
  const { runSuite } = await import("./suite.js");
  await runSuite(await import(pathToFileURL(join(root, "dist/index.js")).href), report);
}

if (only !== "node") {
  const { build } = await import("vite");
  const lib = { entry: "bench/page.js", formats: /** @type {["iife"]} */ (["iife"]), name: "bench" };
  const [bundle] = /** @type {any} */ (
    await build({ configFile: false, root, logLevel: "error", build: { lib, write: false, minify: false } })
  );
  const browser = await (await import("playwright-core")).chromium.launch({
    executablePath: chromium().browser,
    args: CHROMIUM_FLAGS,
  });
  console.log(`\n# Chromium ${browser.version()}`);
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  // Isolation gives the page a clock that is finer than 0.1 ms. Flockwork itself needs none.
  const headers = {
    "content-type": "text/html",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
  };
  await page.route("**/*", (route) => route.fulfill({ headers, body: "<!doctype html><body>" }));
  await page.goto("http://localhost/");
  await page.exposeFunction("report", report);
  for (const content of [readFileSync(join(root, "dist/flockwork.js"), "utf8"), bundle.output[0].code])
    await page.addScriptTag({ content });
  await page.evaluate("bench.run(report)");
  await browser.close();
}
