// The public names that only a browser can show. Add new ones here; never take one out.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/process.js";
import { inWorld, serve, visit } from "./harness.js";

const site = await serve(join(root, "dist"), {
  "index.html": '<!doctype html><script src="flockwork.js"></script><flock-work paused controls></flock-work>',
});

function assertHasAll(actual, names) {
  const missing = names.split(" ").filter((name) => !actual.includes(name));
  assert.deepEqual(missing, [], `These names are gone: ${missing}`);
}

test("the script's global and the element keep their members", async (t) => {
  const found = await inWorld(await visit(t, site), (_, element) => {
    const described = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(element)));
    const members = (has) => described.filter(([, member]) => member[has]).map(([name]) => name);
    const { x, y, zoom, scale, follow, fit, toScreen } = element.camera;
    return {
      global: Object.keys(Flockwork),
      attributes: element.constructor.observedAttributes,
      readable: members("get"),
      writable: members("set"),
      methods: members("value"),
      camera: [x, y, zoom, scale, follow, fit, toScreen].map((member) => typeof member).join(" "),
    };
  });
  const attributes = "scene src seed paused controls theme";
  assertHasAll(found.global, "createWorld parseScene restoreWorld replay toLink fromLink sweep scenes FlockworkError");
  assertHasAll(found.attributes, attributes);
  assertHasAll(found.readable, `${attributes} world functions selected camera ready`);
  assertHasAll(found.writable, `${attributes} world functions selected camera`);
  assertHasAll(found.methods, "play pause step reset redraw focus toWorld");
  assert.equal(found.camera, "number number number number object function function");
});

test("the element keeps its events, its parts and its variables", { timeout: 60_000 }, async (t) => {
  const found = await inWorld(await visit(t, site), async (_, element) => {
    const eventOf = (type, cause) =>
      new Promise((resolve) => {
        element.addEventListener(type, resolve, { once: true });
        cause();
      });
    const parts = () => [...element.shadowRoot.querySelectorAll("[part]")].flatMap((node) => [...node.part]);
    const runningParts = parts();
    const rules = element.shadowRoot.adoptedStyleSheets.flatMap((sheet) => [...sheet.cssRules]);
    const draw = await eventOf("draw", () => element.redraw());
    const select = await eventOf("select", () => Object.assign(element, { selected: 1 }));
    await eventOf("load", () => element.setAttribute("scene", "deer"));
    const error = await eventOf("error", () => element.setAttribute("scene", "missing"));
    return {
      draw: Object.keys(draw.detail),
      select: { id: select.detail.id, cancelable: select.cancelable },
      errorCode: error.detail.code,
      parts: [...runningParts, ...parts()],
      variables: rules.flatMap((rule) => rule.cssText.match(/(?<=var\(--flockwork-)[\w-]+/g) ?? []),
    };
  });
  assertHasAll(found.draw, "context scale lag ticks stepMs drawMs");
  assert.deepEqual(found.select, { id: 1, cancelable: true });
  assert.equal(found.errorCode, "unknown-name");
  assertHasAll(found.parts, "frame stage canvas legend seed panel caption controls button slider error");
  assertHasAll(found.variables, "background text accent obstacle font radius aspect focus panel-height");
});
