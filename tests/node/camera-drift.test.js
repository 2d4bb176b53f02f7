import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../../www/render/camera.js";
import { trackAgents } from "../../www/render/tracking.js";

test("a camera drifts as far in a given time at any frame rate", () => {
  const view = { count: 1, x: Float32Array.of(10), y: Float32Array.of(0) };
  for (const framesPerSecond of [30, 60, 240]) {
    const camera = new Camera(() => {});
    camera.drifts = true;
    for (let frame = 0; frame < framesPerSecond / 5; frame++) trackAgents(camera, view, 0, 1 / framesPerSecond);
    // An exponential approach with a time constant of 0.16 s, after 0.2 s.
    assert.ok(Math.abs(camera.x - 10 * (1 - Math.exp(-0.2 / 0.16))) < 1e-9, `${camera.x} at ${framesPerSecond}`);
  }
});
