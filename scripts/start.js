// `npm start`: sets up, builds, and serves the site. PORT chooses the port.
import { root } from "./process.js";

/** Vite's usual port. */
const DEFAULT_PORT = 5173;

await import("./build.js");
// The build may only just have installed Vite.
const { preview } = await import("vite");
const server = await preview({
  configFile: false,
  root,
  appType: "mpa",
  build: { outDir: "site" },
  preview: { port: Number(process.env.PORT ?? DEFAULT_PORT) },
});
console.log(`\nFlockwork is at ${server.resolvedUrls?.local[0]}`);
