// Gathers the licence notices of all that a build bundles. Vite lists the npm packages, Cargo lists
// the crates, and each text is read from the package or crate itself.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { linkedCrates, sysroot } from "./cargo.js";
import { fail, root } from "./process.js";

/** @typedef {{ title: string, text: string }} Notice */

/** The list of npm packages that Vite's `build.license` writes. It is read here, and is not shipped. */
const PACKAGE_LIST = "packages.json";

const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";
const SECTION_BREAK = "\n\n----------\n\n";
const RUST_NOTICES_FILE = "THIRD-PARTY-NOTICES-rust-std.html";

/** The module that holds the simulation's bytes, and so the code of every linked crate. */
const WASM_MODULE = "/www/wasm/core.js";

/** @param {string} path */
const readText = (path) => readFileSync(path, "utf8").replaceAll("\r", "").trim();

/**
 * The path of a file among the notices that come with the Rust toolchain.
 * @param {string} name
 */
function rustDocument(name) {
  const path = join(sysroot(), "share/doc/rust", name);
  if (!existsSync(path)) fail(`Rust's licence notices are not at ${path}. Install Rust with rustup.`);
  return path;
}

/** @returns {Notice} */
const ownNotice = () => ({ title: "Flockwork (MIT)", text: readText(join(root, "LICENSE")) });

/** @returns {Notice} */
function standardLibraryNotice() {
  const template = readText(rustDocument("licenses/MIT.txt"));
  return {
    title: `The Rust standard library (MIT OR Apache-2.0; its parts are listed in ${RUST_NOTICES_FILE})`,
    text: template.replace("<year> <copyright holders>", "The Rust Project Developers"),
  };
}

/**
 * @param {import("./cargo.js").Crate} crate
 * @returns {Notice}
 */
function crateNotice({ name, version, license, manifest_path }) {
  const folder = dirname(manifest_path);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|copyright|notice)/i.test(file));
  if (files.length === 0) fail(`the crate ${name} has no licence file, so its notice cannot be shipped.`);
  // Most crates offer a choice between MIT and Apache, whose text is ten times as long. MIT is taken.
  const offersMit = !license?.includes(" AND ") && files.some((file) => /mit/i.test(file));
  const chosen = offersMit ? files.filter((file) => !/apache/i.test(file)) : files;
  const texts = chosen.sort().map((file) => readText(join(folder, file)));
  return { title: `${name} ${version} (${license})`, text: texts.join("\n\n") };
}

/**
 * @param {{ name: string, version: string, identifier?: string, text?: string }} entry An entry of Vite's list.
 * @returns {Notice & { name: string }}
 */
function packageNotice({ name, version, identifier, text }) {
  if (!text) fail(`the package ${name} has no licence file, so its notice cannot be shipped.`);
  return { name, title: `${name} ${version} (${identifier})`, text: text.replaceAll("\r", "") };
}

/**
 * The notices as one text. Those with the same words share them, under a list of their titles.
 * @param {Notice[]} notices
 */
function format(notices) {
  const texts = new Set(notices.map(({ text }) => text));
  const sections = [...texts].map((text) => {
    const titles = notices.filter((notice) => notice.text === text).map(({ title }) => title);
    return `${titles.join("\n")}\n\n${text}`;
  });
  return sections.join(SECTION_BREAK);
}

/**
 * The notices as the kind of comment that minifiers keep.
 * @param {Notice[]} notices
 */
const legalComment = (notices) => `/*! @license\n${format(notices).replaceAll("*/", "* /")}\n*/\n`;

/**
 * Adds to a file of notices those that it lacks.
 * @param {string} path
 * @param {Notice[]} notices
 */
function addNotices(path, notices) {
  const lines = readText(path).split("\n");
  const missing = notices.filter(({ title }) => !lines.includes(title));
  if (missing.length > 0) writeFileSync(path, `${readText(path)}${SECTION_BREAK}${format(missing)}\n`);
}

/**
 * Starts each script of a build with the notices of the code in it, so that they go wherever it is copied.
 * @param {object} [options]
 * @param {boolean} [options.writesFiles] Whether to write all of the build's notices to files as well.
 * @param {string} [options.addsTo] A folder that has such files. The notices that they lack are added to them.
 * @returns {import("vite").Plugin}
 */
export function licenseNotices({ writesFiles = false, addsTo } = {}) {
  const own = ownNotice();
  const rustNotices = [standardLibraryNotice(), ...linkedCrates().map(crateNotice)];
  return {
    name: "license-notices",
    config: () => ({ build: { license: { fileName: PACKAGE_LIST } } }),
    generateBundle: {
      // This runs after Vite has made its list, and after the code has been minified.
      order: "post",
      handler(_, bundle) {
        const list = /** @type {import("vite").Rolldown.OutputAsset} */ (bundle[PACKAGE_LIST]);
        /** @type {ReturnType<typeof packageNotice>[]} */
        const packageNotices = JSON.parse(String(list.source)).map(packageNotice);
        delete bundle[PACKAGE_LIST];

        for (const chunk of Object.values(bundle)) {
          if (chunk.type !== "chunk") continue;
          const holds = (/** @type {string} */ path) =>
            chunk.moduleIds.some((id) => id.replaceAll("\\", "/").includes(path));
          const notices = [
            ...(holds("/www/") ? [own] : []),
            ...packageNotices.filter(({ name }) => holds(`/node_modules/${name}/`)),
            ...(holds(WASM_MODULE) ? rustNotices : []),
          ];
          if (notices.length > 0) chunk.code = legalComment(notices) + chunk.code;
        }

        if (addsTo) addNotices(join(addsTo, NOTICES_FILE), packageNotices);
        if (!writesFiles) return;
        const everything = `${format([own, ...packageNotices, ...rustNotices])}\n`;
        this.emitFile({ type: "asset", fileName: NOTICES_FILE, source: everything });
        const rustParts = readFileSync(rustDocument("COPYRIGHT-library.html"));
        this.emitFile({ type: "asset", fileName: RUST_NOTICES_FILE, source: rustParts });
      },
    },
  };
}
