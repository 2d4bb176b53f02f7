// Holds the scenes and the program of the first pages to what those pages say that a reader will see.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { blocksOf, read } from "../support.js";
import { figureScene, mean, moveSlider, onSeeds, sample, TWO_MINUTES, watch } from "./captions-support.js";

/** Asserts that a page still makes the claims that a test checks. */
function assertClaims(page, ...claims) {
  for (const words of claims) assert.ok(read(page).includes(words), `${page} no longer says "${words}".`);
}

test("the traders grow unequal, a tax evens them out, and debt parts them further", async () => {
  const page = "docs/start-model.md";
  assertClaims(page, "more than a quarter of the people are poor", "over a dozen are rich", "the inequality stays");
  assertClaims(page, "hardly anyone is rich, and few are poor", "more of the rich and more of the poor");
  const scene = figureScene("start-coins");
  assert.deepEqual(JSON.parse(blocksOf(page)[0].code), scene);
  await onSeeds(scene, (world) => {
    const minutes = sample(world, { seconds: TWO_MINUTES, every: 60 }, () => world.measures());
    for (const { poor, rich } of minutes) assert.ok(poor > 50 && rich > 12, `${poor} poor and ${rich} rich`);
    assert.equal(world.measure("sum(agents, coins)"), 2000);

    moveSlider(world, "Tax", 0.5);
    watch(world, 10);
    const taxed = world.measures();
    assert.ok(taxed.rich < 6 && taxed.poor < 25, `With a tax: ${JSON.stringify(taxed)}`);

    moveSlider(world, "Tax", 0);
    world.set("/prefabs/trader/update/0/when", "coins >= -20");
    watch(world, TWO_MINUTES);
    const indebted = world.measures();
    const before = minutes.at(-1);
    assert.ok(indebted.rich > before.rich && indebted.poor > before.poor, `With debt: ${JSON.stringify(indebted)}`);
  });
});

test("the fish agree on a heading, and lose it in noise", async () => {
  const page = "docs/start-embed.md";
  assertClaims(page, "climbs to nearly 1", "falls to nearly 0", 'max="5"');
  const { code } = blocksOf(page).find(({ title }) => title === "scene");
  await onSeeds(code.match(/json">(.*)<\/script>/s)[1], (world) => {
    const order = (seconds) => mean(sample(world, { seconds }, () => world.metrics().polarization));
    watch(world, 30);
    assert.ok(order(TWO_MINUTES - 30) > 0.9, "They agree.");
    world.set("/prefabs/fish/steering/noise", 5);
    watch(world, 2);
    assert.ok(order(5) < 0.15, "They fall apart.");
  });
});

test("the orange birds crowd together without avoidance", async () => {
  assertClaims("docs/start-play.md", "within seconds they are flying on top of each other");
  await onSeeds("three-flocks", (world) => {
    const spacing = () => mean(sample(world, { seconds: 5 }, () => world.metrics("orange").nearestDistance));
    watch(world, 10);
    const before = spacing();
    const rules = "/prefabs/orangeBird/steering/rules";
    const index = world.get(rules).findIndex(({ type }) => type === "avoidance");
    world.set(`${rules}/${index}/weight`, 0);
    watch(world, 5);
    const after = spacing();
    assert.ok(after < before / 2 && after < world.looks()[0].radius, `The spacing went from ${before} to ${after}.`);
  });
});

test("the first program prints what its page shows", () => {
  const page = "docs/start-program.md";
  const textIn = (wanted) => blocksOf(page).flatMap(({ language, code }) => (language === wanted ? code : []));
  const options = { cwd: new URL("../..", import.meta.url), input: textIn("js").join(""), encoding: "utf8" };
  assert.equal(execFileSync(process.execPath, ["--input-type=module"], options), textIn("text").join(""));
  const { name, version } = JSON.parse(read("package.json"));
  assertClaims(page, `/${name}-${version}.tgz`);
});
