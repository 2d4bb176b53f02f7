// Installs the package outside the checkout, and builds real sites from the snippets in the docs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/process.js";
import { installCrate, installPythonPackages } from "../../scripts/setup.js";
import { assertBirdsMove, serve, visit } from "../browser/harness.js";
import { golden } from "../support.js";
import { blocks, project, scratch, shell, tarball } from "./projects.js";

const gitUrl = pathToFileURL(root).href;
const PAGE = `# Birds\n\n${blocks.find(({ title }) => title === "page").code}`;

/** Opens the nested page, goes to another by the site's own link, and comes back. */
async function checkSite(t, url, { isClientSide, allow }) {
  const page = await visit(t, url, { allow });
  await assertBirdsMove(page);
  await page.evaluate(() => Object.assign(globalThis, { isSameDocument: true }));
  await page.getByRole("link", { name: "Elsewhere" }).locator("visible=true").last().click();
  await page.locator("flock-work").waitFor({ state: "detached" });
  await page.goBack();
  await assertBirdsMove(page);
  if (isClientSide) assert.equal(await page.evaluate(() => globalThis.isSameDocument), true);
  return page;
}

const OTHER = "# Other\n\nNo birds.\n";
const linked = `${PAGE}\n[Elsewhere](../other.md)\n`;

for (const [name, source] of [
  ["tarball", tarball],
  ["git", `git+${gitUrl}`],
]) {
  test(`installed from a ${name}, it runs in Node, in server-side rendering and in a Vite app, with types`, async (t) => {
    const folder = project(
      name,
      {
        // npm 12 installs nothing from git without this.
        ".npmrc": "allow-git=root",
        "run.mjs": `import "flockwork/element"; import { createWorld } from "flockwork";
          const world = await createWorld(${JSON.stringify(golden.runs[0].scene)}, { seed: 7 });
          world.step(600); console.log(world.hash());
          await world.loadBrain("idle", "() => ({})");`,
        "index.html": '<flock-work></flock-work><script type="module">import "flockwork/element";</script>',
        "typed.mts": `import { createWorld, type World } from "flockwork"; import type { FlockWork } from "flockwork/element";
          const world: World = await createWorld(); export const x: Float32Array = world.agents().x;
          export const show = (element: FlockWork) => { element.world = world; };
          export const found: FlockWork | null = document.querySelector("flock-work");
          // @ts-expect-error
          world.step("1");`,
      },
      ["vite@8"],
      source,
    );
    assert.equal(shell(folder, "node run.mjs").trim(), golden.runs[0].hash);
    shell(folder, "tsc --noEmit --strict --module nodenext --target es2022 typed.mts");
    shell(folder, "npx vite build --base ./");
    await assertBirdsMove(await visit(t, await serve(join(folder, "dist"))));
    const manifest = JSON.parse(readFileSync(join(folder, "node_modules/flockwork/dist/custom-elements.json")));
    assert.equal(manifest.modules[0].declarations[0].tagName, "flock-work");
  });
}

test("mdBook shows it, and an arrow key on a slider does not turn the page", async (t) => {
  installCrate({ crate: "mdbook", version: "0.5.2", fits: (found) => found.startsWith("0.5.") });
  const folder = project("mdbook", {
    "src/SUMMARY.md": "- [Birds](guide/birds.md)\n- [Other](other.md)\n",
    "src/guide/birds.md": linked,
    "src/other.md": OTHER,
  });
  shell(folder, "mdbook build");
  const page = await checkSite(t, `${await serve(join(folder, "book"))}guide/birds.html`, {});
  const slider = page.getByRole("slider", { name: "Cohesion" });
  await slider.press("ArrowRight");
  await page.waitForTimeout(300);
  assert.deepEqual([page.url().endsWith("birds.html"), await slider.inputValue()], [true, "4.1"]);
  await slider.blur();
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/other\.html/);
});

test("MkDocs Material shows it, with instant navigation", async (t) => {
  installPythonPackages("mkdocs-material-9", ["mkdocs-material~=9.7"]);
  const url = await serve(join(scratch, "mkdocs/site"));
  const settings = `site_name: Test\nsite_url: ${url}\ntheme:\n  name: material\n  font: false\n  features: [navigation.instant]\n`;
  shell(
    project("mkdocs", {
      "mkdocs.yml": settings,
      "docs/index.md": OTHER,
      "docs/guide/birds.md": linked,
      "docs/other.md": OTHER,
    }),
    "mkdocs build",
  );
  await checkSite(t, `${url}guide/birds/`, { isClientSide: true });
});

test("VitePress shows it", async (t) => {
  const folder = project("vitepress", { "index.md": OTHER, "guide/birds.md": linked, "other.md": OTHER }, [
    "vitepress@1",
  ]);
  shell(folder, "npx vitepress build --base /sub/path/");
  await checkSite(t, `${await serve(join(folder, ".vitepress/dist"))}guide/birds.html`, { isClientSide: true });
});

test("Docusaurus shows it", async (t) => {
  const settings = {
    title: "Test",
    url: "https://example.org",
    baseUrl: "/sub/path/",
    trailingSlash: true,
    presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  };
  const files = {
    "docusaurus.config.js": `export default ${JSON.stringify(settings)};`,
    "docs/index.md": OTHER,
    "docs/guide/birds.md": linked,
    "docs/other.md": OTHER,
  };
  const folder = project("docusaurus", files, [
    "@docusaurus/core@3",
    "@docusaurus/preset-classic@3",
    "react@19",
    "react-dom@19",
  ]);
  shell(folder, "npx docusaurus build", { NO_UPDATE_NOTIFIER: "1" });
  await checkSite(t, `${await serve(join(folder, "build"))}guide/birds/`, { isClientSide: true });
});
