// What a user does on the playground, for the tests of it.
import { readFileSync } from "node:fs";
import { inWorld, screenOf } from "./harness.js";

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const hashOf = (page) => inWorld(page, (world) => world.hash());
export const choose = (page, name, option) => page.getByRole("combobox", { name, exact: true }).selectOption(option);
export const statusLine = (page) => page.locator("#timeline [role=status]");

/** Under this option the playground opens paused. */
export const PAUSED = { reducedMotion: "reduce" };

export async function openPanel(page, name) {
  const tab = page.getByRole("navigation").getByRole("button", { name });
  if ((await tab.getAttribute("aria-expanded")) === "false") await tab.click();
  await page.locator("aside h2", { hasText: name }).waitFor();
}

export async function drag(page, from, to, steps = 6) {
  await page.mouse.move(...(await screenOf(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await screenOf(page, to)), { steps });
  await page.mouse.up();
}

export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

/** Drops files, each given as text or as a list of bytes, on an element. */
export const drop = (page, named, selector = "body") =>
  page.locator(selector).evaluate((target, entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, contents] of entries) {
      dataTransfer.items.add(new File([typeof contents === "string" ? contents : new Uint8Array(contents)], name));
    }
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, Object.entries(named));

/** Does something that puts another world on show, and waits for that world. */
export async function swapWorld(page, act) {
  await inWorld(page, (world) => {
    globalThis.worldBefore = world;
  });
  await act();
  await page.waitForFunction(
    () => ![null, globalThis.worldBefore].includes(document.querySelector("flock-work").world),
  );
}

export const pressToSwap = (page, name) => swapWorld(page, () => press(page, name));

export async function command(page, line) {
  await openPanel(page, "Console");
  await page.getByRole("textbox", { name: "Command" }).fill(line);
  await page.keyboard.press("Enter");
}

/** Opens a tab of the Code panel, and returns its editor. */
export async function editorOf(page, tab) {
  await openPanel(page, "Code");
  await press(page, tab);
  return page.getByRole("textbox", { name: `${tab} source` });
}

/** The whole text of an editor. Only the lines that are in sight are in the page, so it is copied out. */
export async function textOf(editor) {
  await editor.press("Control+a");
  return editor.evaluate((content) => {
    const clipboardData = new DataTransfer();
    content.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData("text/plain");
  });
}

/** Replaces the whole text of an editor. */
export async function typeInto(editor, text) {
  await editor.press("Control+a");
  await editor.evaluate((content, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Presses Apply, and returns what the panel then says. */
export async function apply(page) {
  await press(page, "Apply");
  const answer = page.locator("aside .report, aside .panel > .error").filter({ hasText: /./ });
  return answer.first().innerText();
}

/** How many agents a world has of each kind. It can be run in the page too. */
export function censusOf(world) {
  const counts = {};
  for (const id of world.agents().id) {
    const { prefab, skin, groups, hive, speedFactor, mind } = world.inspect(id);
    const kind = JSON.stringify([prefab, skin, [...groups].sort(), hive, speedFactor, mind?.type, mind?.name]);
    counts[kind] = (counts[kind] ?? 0) + 1;
  }
  return counts;
}

/** The scene inside an embed snippet. */
export const sceneOfSnippet = (snippet) => snippet.match(/json">([\s\S]*?)<\/script>/)[1];
