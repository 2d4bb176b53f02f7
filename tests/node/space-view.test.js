import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";

test("a view's angles and sky are kept in space, refused in the plane, and not written unless given", async () => {
  const box = { min: [-1, -1], max: [1, 1] };
  for (const [key, value] of Object.entries({ yaw: 1, pitch: -0.5, sky: "dusk" })) {
    const view = { ...box, [key]: value };
    await assert.rejects(createWorld({ view }), { message: `This needs "dimensions": 3. (at /view/${key})` });
    const world = await createWorld({ dimensions: 3, view });
    assert.deepEqual(world.scene().view, { ...view, follow: false });
    world.free();
  }
  await assert.rejects(createWorld({ dimensions: 3, view: { ...box, min: [-1, -1, 2] } }), /below "min" in z/);
});
