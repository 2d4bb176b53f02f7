import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";

test("a JavaScript brain crosses the wasm boundary as often for 5,000 bugs as for 10", async (context) => {
  let crossings = 0;
  const { instantiate } = WebAssembly;
  const counted = (call) =>
    function (...args) {
      crossings++;
      return call.apply(this, args);
    };
  context.mock.method(WebAssembly, "instantiate", (module, imports) => {
    for (const table of Object.values(imports)) {
      for (const [name, value] of Object.entries(table)) if (typeof value === "function") table[name] = counted(value);
    }
    return instantiate(module, imports);
  });
  const world = await createWorld("swarm");
  world.defineBrain("center", (me, agents) => ({
    accel: 1,
    turn: Object.assign(me.memory, { seen: agents.length }).seen,
  }));
  const [few, many] = [10, 5000].map((count) => {
    world.command(`swarm ${count}`);
    crossings = 0;
    world.step();
    return crossings;
  });
  assert.ok(few > 0 && many === few, `${few} and ${many}`);
});
