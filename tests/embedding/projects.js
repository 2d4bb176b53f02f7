// Packs the package, and installs it in projects outside the checkout.
import { execSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { targetFolder } from "../../scripts/cargo.js";
import { root } from "../../scripts/process.js";
import { blocksOf } from "../support.js";

export const scratch = mkdtempSync(join(tmpdir(), "flockwork-sites-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

export const shell = (cwd, line, env = {}) =>
  execSync(line, { cwd, env: { ...process.env, ...env }, stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 26 });
export const tarball = join(
  scratch,
  shell(root, `npm pack --silent --ignore-scripts --pack-destination "${scratch}"`).trim().split("\n").at(-1),
);
export const blocks = blocksOf("docs/embedding.md");

/** Makes a folder with the given files and the snippets that the docs title `name/…`, and installs into it. */
export function project(name, files, packages = [], source = tarball) {
  const folder = join(scratch, name);
  const snippets = blocks
    .filter(({ title }) => title.startsWith(`${name}/`))
    .map(({ title, code }) => [title.slice(name.length + 1), code]);
  for (const [path, text] of [["package.json", '{ "private": true }'], ...Object.entries(files), ...snippets]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    appendFileSync(join(folder, path), text);
  }
  // A clone builds the package itself, and may share what has been compiled.
  shell(folder, `npm install --no-audit --no-fund "${source}" ${packages.join(" ")}`, {
    CARGO_TARGET_DIR: join(targetFolder(), "clone"),
  });
  for (const { code } of blocks.filter(({ title }) => title === name)) shell(folder, code);
  return folder;
}
