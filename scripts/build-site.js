// Builds site/: the playground, embed.html, the docs and the one-file script. Every address in it
// is relative, so it works under any sub-path.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Marked } from "marked";
import { build } from "vite";
import { noWasmUrl, sandboxByTag } from "./build-package.js";
import { licenseNotices } from "./notices.js";
import { root } from "./process.js";

/** @typedef {{ name: string, title: string | undefined, markdown: string }} DocsPage */
/** @typedef {{ label: string, name: string }} DocsLink */
/** @typedef {{ title: string, links: DocsLink[] }} DocsGroup */

const site = join(root, "site");

/** The pages under this heading of the README are set for reading, and not for looking things up. */
const ESSAY_GROUP = "Essay";

/** @param {string} path It starts at the project's root. */
function read(path) {
  return readFileSync(join(root, path), "utf8");
}

/** Vite warns of a chunk over 500 KB, and the wasm bytes are larger and cannot be split. */
const CHUNK_WARNING_KB = 1300;

/** The worker pool also runs in Node, and only there does it ask for these. */
const NODE_MODULES_OF_THE_POOL = ["child_process", "os", "worker_threads"];

/**
 * The playground shows a world at once. This plugin has the browser fetch the wasm
 * bytes beside the page's script, which would otherwise ask for them only once it runs.
 * @type {import("vite").Plugin}
 */
const preloadWasm = {
  name: "preload-wasm",
  transformIndexHtml(_, { bundle = {} }) {
    return Object.values(bundle)
      .filter((file) => file.type === "chunk" && file.moduleIds.some((id) => /wasm[\\/]core\.js$/.test(id)))
      .map(({ fileName }) => ({
        tag: "link",
        attrs: { rel: "modulepreload", crossorigin: true, href: `./${fileName}` },
        injectTo: "head",
      }));
  },
};

/** It gives each heading the id that GitHub would, so that links to sections work in both places. */
const marked = new Marked({
  renderer: {
    heading({ tokens, depth, text }) {
      const words = text.toLowerCase().replace(/[^\w ]/g, "");
      const id = words.replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
  },
});

/**
 * Turns each comment such as `<!-- figure: seek -->` into a live figure. Where the Markdown is read
 * as it is, such a comment is not seen.
 * @param {string} markdown
 */
function withFigures(markdown) {
  return markdown.replace(/<!-- figure: ([\w-]+) -->/g, (_, name) => {
    const hasFile = existsSync(join(root, `scenes/figures/${name}.json`));
    const source = hasFile ? `src="figures/${name}.json"` : `scene="${name}"`;
    return `<div><flock-work ${source} controls></flock-work></div>`;
  });
}

/**
 * Turns a comment such as `<!-- result: scene prose -->` into the page's HTML listings of those titles, live.
 * @param {string} markdown
 */
function withResults(markdown) {
  const listings = markdown.matchAll(/^```html (\w+)\n(.*?)^```/gms);
  const htmlByTitle = new Map(Array.from(listings, ([, title, html]) => [title, html]));
  return markdown.replace(/<!-- result: ([\w ]+) -->/g, (_, /** @type {string} */ titles) => {
    const parts = titles.split(" ").map((title) => htmlByTitle.get(title));
    // A blank line would end the block of HTML, and Markdown would take over.
    return `<div class="result">${parts.join("").replace(/\n+/g, "\n")}</div>`;
  });
}

/**
 * The README, and the pages of docs/.
 * @returns {DocsPage[]}
 */
function readDocsPages() {
  const files = readdirSync(join(root, "docs")).filter((file) => file.endsWith(".md"));
  const pages = [
    { name: "index", markdown: read("README.md").replaceAll("(docs/", "(") },
    ...files.map((file) => ({ name: basename(file, ".md"), markdown: read(`docs/${file}`) })),
  ];
  return pages.map((page) => ({ ...page, title: page.markdown.match(/^# (.+)/)?.[1] }));
}

/**
 * The groups of the navigation, which are the subsections of the README's "Docs" with the pages that they link to.
 * @returns {DocsGroup[]}
 */
function readDocsGroups() {
  const section = read("README.md").match(/^## Docs$(.*?)^## /ms)?.[1] ?? "";
  const [, ...subsections] = section.split(/^### /m);
  return subsections.map((text) => ({
    title: text.slice(0, text.indexOf("\n")),
    links: Array.from(text.matchAll(/\[([^\]]+)\]\(docs\/([\w-]+)\.md\)/g), ([, label, name]) => ({ label, name })),
  }));
}

/**
 * The navigation, as one page shows it.
 * @param {DocsPage} page
 * @param {DocsGroup[]} groups
 */
function renderNavigation(page, groups) {
  /** @param {DocsLink} link */
  const renderLink = ({ label, name }) => {
    const current = name === page.name ? ' aria-current="page"' : "";
    return `<a href="${name}.html"${current}>${label}</a>`;
  };
  const lists = groups.map(({ title, links }) => {
    const items = links.map((link) => `<li>${renderLink(link)}</li>`);
    return `<div><p>${title}</p><ul aria-label="${title}">${items.join("")}</ul></div>`;
  });
  // On a narrow screen the list of pages comes after the text, and the link "All pages" leads there.
  return `<header>${renderLink({ label: "Flockwork", name: "index" })}
<a href="../index.html">Open the playground</a><a href="#all-pages">All pages</a></header>
<nav id="all-pages" aria-label="Docs">${lists.join("")}</nav>`;
}

/**
 * The HTML of a page's text.
 * @param {string} markdown
 */
function renderText(markdown) {
  const withHtmlLinks = markdown.replace(/\]\(([\w-]+)\.md/g, "]($1.html");
  const html = marked.parse(withResults(withFigures(withHtmlLinks)), { async: false });
  // A listing or a table may scroll sideways, which a keyboard can do only to what takes the focus.
  return html.replace(/<(pre|table)>/g, '<$1 tabindex="0">');
}

/**
 * The HTML of one page of the docs.
 * @param {DocsPage} page
 * @param {DocsGroup[]} groups
 */
function renderDocsPage(page, groups) {
  const isEssay = groups.some(
    ({ title, links }) => title === ESSAY_GROUP && links.some(({ name }) => name === page.name),
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs.css">
<script src="../flockwork.js" defer></script>
</head>
<body>
${renderNavigation(page, groups)}
<main${isEssay ? ' class="essay"' : ""}>${renderText(page.markdown)}</main>
</body>
</html>
`;
}

function buildDocs() {
  const folder = join(site, "docs");
  mkdirSync(folder);
  const groups = readDocsGroups();
  for (const page of readDocsPages()) writeFileSync(join(folder, `${page.name}.html`), renderDocsPage(page, groups));
  for (const file of ["docs.css", "theme.css"]) copyFileSync(join(root, "www/playground", file), join(folder, file));
  cpSync(join(root, "scenes/figures"), join(folder, "figures"), { recursive: true });
  cpSync(join(root, "docs"), folder, { recursive: true, filter: (path) => !path.endsWith(".md") });
}

/**
 * Runs Vite, and adds what it makes to site/.
 * @param {import("vite").Plugin[]} plugins
 * @param {import("vite").BuildOptions} options
 */
function bundle(plugins, options) {
  return build({
    configFile: false,
    root,
    base: "./",
    logLevel: "warn",
    publicDir: false,
    plugins: [noWasmUrl, ...plugins],
    // The worker bundles only code that the playground does too, so the site's notices cover it.
    worker: { format: "es", plugins: () => [noWasmUrl], rolldownOptions: { external: NODE_MODULES_OF_THE_POOL } },
    build: { outDir: site, emptyOutDir: false, chunkSizeWarningLimit: CHUNK_WARNING_KB, ...options },
  });
}

/**
 * A frame with `sandbox="allow-scripts"` has no origin, and gets a module only from a host that sends CORS
 * headers. So embed.html has one classic script.
 */
async function buildEmbedPage() {
  await bundle([sandboxByTag, licenseNotices()], {
    modulePreload: false,
    rolldownOptions: {
      input: join(root, "www/playground/embed.js"),
      // A classic script has no `import.meta`, and this one lies beside its page.
      transform: { define: { "import.meta.url": "document.baseURI", "import.meta.resolve": "undefined" } },
      output: { format: "iife", entryFileNames: "embed.js" },
    },
  });
  copyFileSync(join(root, "embed.html"), join(site, "embed.html"));
  copyFileSync(join(root, "www/playground/embed.css"), join(site, "embed.css"));
}

/** Builds the site. It takes some files from dist/, so the package must be built first. */
export async function buildSite() {
  await bundle([preloadWasm, licenseNotices({ writesFiles: true })], {
    emptyOutDir: true,
    rolldownOptions: { input: join(root, "index.html"), external: NODE_MODULES_OF_THE_POOL },
  });
  await buildEmbedPage();
  for (const file of ["flockwork.js", "flockwork-sandbox.js", "scene.schema.json"]) {
    copyFileSync(join(root, "dist", file), join(site, file));
  }
  buildDocs();
}
