// `npm run pictures`: copies the gallery's pictures that the README shows into docs/pictures/. They are
// kept in the repository, since the README is read where nothing has been built.
import { copyFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./process.js";

await import("./build.js");
const folder = join(root, "docs/pictures");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [, file] of readFileSync(join(root, "README.md"), "utf8").matchAll(/\(docs\/pictures\/([\w.-]+)\)/g)) {
  copyFileSync(join(root, "site/gallery", file), join(folder, file));
}
