// Builds site/: the playground, embed.html, the docs and the one-file script. Every address in it
// is relative, so it works under any sub-path.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Marked } from "marked";
import { build } from "vite";
import { noWasmUrl } from "./build-package.js";
import { root } from "./process.js";

const site = join(root, "site");

/**
 * A comment such as `<!-- figure: seek -->` is unseen where Markdown is read as it is, and a live
 * figure here.
 * @param {string} markdown
 */
function withFigures(markdown) {
  return markdown.replace(/<!-- figure: ([\w-]+) -->/g, (_, name) => {
    const source = existsSync(join(root, `scenes/figures/${name}.json`))
      ? `src="figures/${name}.json"`
      : `scene="${name}"`;
    return `<div><flock-work ${source} controls></flock-work></div>`;
  });
}

function buildDocs() {
  const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");
  const readme = read("README.md");
  const order = (/** @type {string} */ file) => readme.lastIndexOf(`(docs/${file})`);
  const files = readdirSync(join(root, "docs"))
    .filter((file) => file.endsWith(".md"))
    .sort((a, b) => order(a) - order(b));
  const pages = [
    { name: "index", text: readme.replaceAll("(docs/", "(") },
    ...files.map((file) => ({ name: file.slice(0, -3), text: read(`docs/${file}`) })),
  ];
  const titleOf = (/** @type {string} */ text) => text.match(/^# (.+)/)?.[1];
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        const id = text
          .toLowerCase()
          .replace(/[^\w ]/g, "")
          .replaceAll(" ", "-");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
    },
  });
  mkdirSync(join(site, "docs"));
  for (const page of pages) {
    const links = pages.map(
      ({ name, text }) =>
        `<a href="${name}.html"${name === page.name ? ' aria-current="page"' : ""}>${titleOf(text)}</a>`,
    );
    const body = marked.parse(withFigures(page.text).replace(/\]\(([\w-]+)\.md/g, "]($1.html"));
    const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>${titleOf(page.text)}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="docs.css"><script src="../flockwork.js" defer></script>`;
    const nav = `<nav aria-label="Docs"><a href="../index.html">← Playground</a>${links.join("")}</nav>`;
    writeFileSync(
      join(site, `docs/${page.name}.html`),
      `<!doctype html><html lang="en"><head>${head}</head><body>${nav}<main>${body}</main></body></html>`,
    );
  }
  for (const file of ["docs.css", "theme.css"])
    copyFileSync(join(root, "www/playground", file), join(site, "docs", file));
  cpSync(join(root, "scenes/figures"), join(site, "docs/figures"), { recursive: true });
  cpSync(join(root, "docs"), join(site, "docs"), { recursive: true, filter: (path) => !path.endsWith(".md") });
}

export async function buildSite() {
  const input = ["index.html", "embed.html"].map((page) => join(root, page));
  await build({
    configFile: false,
    root,
    base: "./",
    logLevel: "warn",
    publicDir: false,
    plugins: [noWasmUrl],
    worker: { format: "es", plugins: () => [noWasmUrl] },
    build: { outDir: site, emptyOutDir: true, chunkSizeWarningLimit: 1000, rolldownOptions: { input } },
  });
  for (const file of ["flockwork.js", "flockwork-sandbox.js", "scene.schema.json"])
    copyFileSync(join(root, "dist", file), join(site, file));
  buildDocs();
}
