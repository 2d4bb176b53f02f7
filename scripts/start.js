// `npm start`: sets up, builds, and serves the site. PORT chooses the port.
import { root } from "./process.js";

await import("./build.js");
const { preview } = await import("vite");
const server = await preview({
  configFile: false,
  root,
  appType: "mpa",
  build: { outDir: "site" },
  preview: { port: Number(process.env.PORT ?? 5173) },
});
console.log(`\nFlockwork is at ${server.resolvedUrls?.local[0]}`);
