// Runs the listings of docs/space.md, and checks what the page says of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";
import { Matrix4, Vector3 } from "three";
import { blocksOf } from "../support.js";

const blocks = blocksOf("docs/space.md");

test("the first scene's birds keep near their ball, out of the sphere and the pillar, and pass over the pillar", async () => {
  const world = await createWorld(blocks.find(({ language }) => language === "json").code, { seed: 1 });
  let hasPassedOver = false;
  for (let reading = 0; reading < 360; reading++) {
    world.step(10);
    const { count, x, y, z } = world.agents();
    for (let i = 0; i < count; i++) {
      assert.ok(Math.hypot(x[i], y[i], z[i] - 10) < 13);
      assert.ok(Math.hypot(x[i] - 6, y[i], z[i] - 12) >= 2);
      const isInOutline = Math.hypot(x[i] + 6, y[i]) < 1.5;
      assert.ok(!isInOutline || z[i] >= 9 || z[i] <= 0);
      hasPassedOver ||= isInOutline && z[i] >= 9;
    }
  }
  assert.ok(hasPassedOver);
  assert.deepEqual(world.messages(), []);
});

test("the three.js listing puts a cone on each agent, pointing its way, with y up", async () => {
  // A module from a data URL cannot find packages by name.
  const { code } = blocks.find(({ title }) => title === "three");
  const source = code.replace(/from "(\w+)"/g, (_, name) => `from "${import.meta.resolve(name)}"`);
  const { world, mesh, updateMesh } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  assert.equal(mesh.isInstancedMesh, true);
  mesh.updateMatrixWorld();
  const tipOfCone = new Vector3().fromBufferAttribute(mesh.geometry.attributes.position, 0);

  for (const change of [() => world.step(60), () => world.remove(world.agents("blue").id), () => world.spawn("deer")]) {
    change();
    const { version } = mesh.instanceMatrix;
    updateMesh();
    assert.ok(mesh.instanceMatrix.version > version);
    assert.equal(mesh.count, world.count);
    for (const [index, id] of world.view().id.slice().entries()) {
      const { x, y, z, heading, pitch, radius } = world.inspect(id);
      const level = Math.cos(pitch);
      const place = new Vector3(x, z, -y);
      const ahead = new Vector3(level * Math.cos(heading), Math.sin(pitch), -level * Math.sin(heading));
      const matrix = new Matrix4();
      mesh.getMatrixAt(index, matrix);
      matrix.premultiply(mesh.matrixWorld);
      assert.ok(new Vector3().applyMatrix4(matrix).distanceTo(place) < 1e-4);
      assert.ok(tipOfCone.clone().applyMatrix4(matrix).distanceTo(place.addScaledVector(ahead, radius)) < 1e-3);
    }
  }
});
