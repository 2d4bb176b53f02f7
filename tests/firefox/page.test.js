// The playground's main flows in Firefox, through WebDriver.
import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { createWorld, fromLink, replay } from "flockwork";
import { Builder, By, Key, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { firefoxWithDriver } from "../../scripts/browsers.js";
import { serve } from "../browser/server.js";

const PATIENCE_MS = 60_000;
const site = await serve();
const errors = [];

async function startFirefox(preferences) {
  const programs = firefoxWithDriver();
  const options = new firefox.Options().setBinary(programs.browser).addArguments("-headless").enableBidi();
  for (const [name, value] of Object.entries(preferences)) options.setPreference(name, value);
  const service = new firefox.ServiceBuilder(programs.driver);
  const driver = await new Builder()
    .forBrowser("firefox")
    .setFirefoxOptions(options)
    .setFirefoxService(service)
    .build();
  after(() => driver.quit());
  await driver.manage().window().setRect({ width: 1280, height: 900 });
  await driver.script().addJavaScriptErrorHandler(({ text }) => errors.push(text));
  return driver;
}

// With reduced motion, the playground opens paused.
const driver = await startFirefox({ "ui.prefersReducedMotion": 1 });

const inWorld = (read, inDriver = driver) =>
  inDriver.executeScript(`const element = document.querySelector("flock-work");
    return element?.world && (${read})(element.world, element);`);
const waitUntil = (holds, inDriver = driver) =>
  inDriver.wait(() => inWorld(holds, inDriver), PATIENCE_MS, String(holds));
const find = (locator) => driver.wait(until.elementLocated(locator), PATIENCE_MS);
const waitForText = (text) => find(By.xpath(`//*[text()[contains(., "${text}")]]`));
const labelled = (name) => find(By.css(`[aria-label="${name}"]`));

/** Presses a button of the page or of the element. */
async function press(name) {
  const script = `const inElement = document.querySelector("flock-work").shadowRoot.querySelectorAll("button");
    return [...document.querySelectorAll("button"), ...inElement]
      .find((button) => (button.ariaLabel ?? button.textContent.trim()) === arguments[0]);`;
  const button = await driver.wait(() => driver.executeScript(script, name), PATIENCE_MS, name);
  await button.click();
}

async function open(t, fragment) {
  t.after(() => assert.deepEqual(errors.splice(0), []));
  await driver.get("about:blank");
  await driver.get(site + fragment);
  await waitUntil(() => true);
}

test("the flocks fly, a stroke is undone and redone, and the link gives the same hash in Node", async (t) => {
  await open(t, "#seed=1");
  await press("Play");
  await waitUntil((world) => world.tick > 30);
  await press("Pause");
  await press("Tools");
  await press("Wall");
  const origin = await find(By.css("flock-work"));
  await driver
    .actions()
    .move({ origin, x: -200, y: -150 })
    .press()
    .move({ origin, x: 100, y: -150 })
    .release()
    .perform();
  await waitUntil((world) => world.obstacles().length === 4);
  await press("Undo");
  await waitUntil((world) => world.obstacles().length === 3);
  await press("Redo");
  await waitUntil((world) => world.obstacles().at(-1).to[0] > 0 && world.obstacles().length === 4);

  await press("Share");
  await press("Copy link");
  const link = await (await labelled("Link")).getAttribute("value");
  const hash = await inWorld((world) => world.hash());
  assert.equal((await replay(await fromLink(link))).hash(), hash);
  await open(t, new URL(link).hash);
  assert.equal(await inWorld((world) => world.hash()), hash);
});

test("a brain is written, mended and obeyed, and outlasts Reset and a reload", async (t) => {
  await open(t, "#scene=swarm");
  await press("Code");
  await press("Brain");
  const write = async (text) => {
    await (await labelled("Brain source")).click();
    await driver.actions().keyDown(Key.CONTROL).sendKeys("a").keyUp(Key.CONTROL).sendKeys(text).perform();
    await press("Apply");
  };
  await write("me => me.nowhere.x");
  await waitForText("runs in 10 agents");
  await press("Step");
  await waitForText("line 1");
  await write("me => Object.fromEntries([['turn', 2]])");
  await waitForText("runs in 10 agents");
  await press("Reset");
  await waitUntil((world) => world.tick === 0);
  await driver.navigate().refresh();
  await waitUntil(() => true);
  await press("Step");
  assert.equal(await inWorld((world) => world.inspect(1).mind.turn), 2);
});

test("a file is opened, a command is typed, and the snippet has what is on screen", async (t) => {
  await open(t, "");
  const path = join(mkdtempSync(join(tmpdir(), "flockwork-firefox-")), "mine.json");
  writeFileSync(path, JSON.stringify({ title: "Mine", spawn: [{ prefab: "yellowDeer", count: 2 }] }));
  await press("Share");
  await (await labelled("Open files")).sendKeys(path);
  await waitForText("Opened mine.json");
  await press("Console");
  await (await labelled("Command")).sendKeys("spawnPrefab deer 3", Key.ENTER);
  await press("Share");
  await press("Embed this");
  const snippet = await (await labelled("Snippet")).getAttribute("value");
  const embedded = await createWorld(snippet.match(/json">([\s\S]*?)<\/script>/)[1]);
  assert.deepEqual([embedded.get("/title"), embedded.count], ["Mine", 5]);
  await driver.navigate().back();
  await waitUntil((world) => world.count === 300);
});

test("the inspector, the rules, the plots and a sweep work", async (t) => {
  await open(t, "#scene=vicsek");
  await press("Inspect");
  await press("Next agent");
  await waitForText("All together");
  await press("Rules");
  await press("Add rule");
  await labelled("Remove avoidObstacles");
  await press("Plots");
  await press("Step");
  await waitForText("The file has every sample");
  await press("Sweep");
  await press("Draw the Vicsek curve");
  await waitForText("Sweep as CSV");
  await press("Cancel");
});

test("with fingerprinting resisted, the flocks keep their colours", async () => {
  const guarded = await startFirefox({ "privacy.resistFingerprinting": true });
  await guarded.get(site);
  await waitUntil((world) => world.tick > 5, guarded);
  // Such a browser lets no canvas be read, so this notes the colours that the page paints with.
  await guarded.executeScript(`window.fills = new Set();
    const { fill } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fill = function (...shape) {
      window.fills.add(this.fillStyle);
      fill.apply(this, shape);
    };
    document.querySelector("flock-work").theme = "dark";`);
  const hasAllThree = 'return ["#ff7e00", "#00ffee", "#04ff42"].every((color) => window.fills.has(color))';
  await guarded.wait(() => guarded.executeScript(hasAllThree), PATIENCE_MS, "the three skins are painted");
});
