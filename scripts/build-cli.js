// Adds the command line and the export `flockwork/tables` to dist/. Their libraries are bundled in, so
// that the package has no dependencies. The wasm bytes and the sandbox are those of the main export.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, normalizePath } from "vite";
import { licenseNotices } from "./notices.js";
import { root } from "./process.js";

const dist = join(root, "dist");

const SHEBANG = "#!/usr/bin/env node\n";
const EXECUTABLE_MODE = 0o755;

/**
 * Leaves some files out of a bundle, and imports what is already in dist/ in their place.
 * @param {Record<string, string>} builtFiles The path from the bundle to each, by the path of its source.
 * @returns {import("vite").Plugin}
 */
function sharing(builtFiles) {
  const byFullPath = new Map(
    Object.entries(builtFiles).map(([source, built]) => [normalizePath(join(root, source)), built]),
  );
  return {
    name: "share-built-files",
    enforce: "pre",
    async resolveId(specifier, importer) {
      const resolved = await this.resolve(specifier, importer);
      const built = resolved && byFullPath.get(normalizePath(resolved.id));
      return built ? { id: built, external: true } : resolved;
    },
  };
}

/**
 * @param {Record<string, string>} builtFiles See `sharing`.
 * @returns {import("vite").InlineConfig}
 */
function settingsSharing(builtFiles) {
  const plugins = [sharing(builtFiles), licenseNotices({ addsTo: dist })];
  return { configFile: false, root, logLevel: "warn", publicDir: false, plugins };
}

function bundleTables() {
  return build({
    // Its errors must be of the class that the main export has.
    ...settingsSharing({ "www/api/error.js": "./index.js" }),
    build: {
      lib: { entry: "www/tables/index.js", formats: ["es"], fileName: () => "tables.js" },
      outDir: dist,
      emptyOutDir: false,
      target: "es2022",
    },
  });
}

function bundleProgram() {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return build({
    ...settingsSharing({ "www/wasm/core.js": "../core.js", "www/sandbox/sandbox.js": "../sandbox.js" }),
    define: { "import.meta.env.FLOCKWORK_VERSION": JSON.stringify(version) },
    ssr: { noExternal: true },
    build: {
      ssr: true,
      outDir: join(dist, "cli"),
      target: "node20",
      minify: true,
      rolldownOptions: {
        input: { flockwork: "www/cli/main.js", "sweep-worker": "www/cli/sweep/sweep-worker.js" },
        output: { chunkFileNames: "[name].js" },
      },
    },
  });
}

/** It needs the modules of the main export to be in dist/ already. */
export async function buildCommandLine() {
  await bundleTables();
  await bundleProgram();
  // This line must come before the licence notices, so it is added last.
  const program = join(dist, "cli/flockwork.js");
  writeFileSync(program, SHEBANG + readFileSync(program, "utf8"));
  chmodSync(program, EXECUTABLE_MODE);
}
