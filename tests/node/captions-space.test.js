// Holds `three-flocks-3d` and `starlings` to what their captions say.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Camera } from "../../www/render/camera.js";
import { frameWorld } from "../../www/render/framing.js";
import {
  assertSays,
  builtInScene,
  mean,
  moveSlider,
  onSeeds,
  sample,
  share,
  TWO_MINUTES,
  watch,
} from "./captions-support.js";

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

function pointsOf(world, group) {
  const { count, x, y, z } = world.agents(group);
  return Array.from({ length: count }, (_, index) => [x[index], y[index], z[index]]);
}

/** The pixel of each point, in a figure of the usual shape as the scene opens it. */
function pixelsOf(world, points) {
  const camera = Object.assign(new Camera(() => {}), { width: 800, height: 500 });
  frameWorld(camera, world);
  const lens = camera.lens();
  return points.map((point) => lens.toScreen(point));
}

const isInView = ([x, y]) => x > 0 && x < 800 && y > 0 && y < 500;

/** How many points are in each cell of a grid that has any, by the cell's coordinates. */
function cellCounts(points, side) {
  const counts = new Map();
  for (const point of points) {
    const cell = String(point.map((coordinate) => Math.floor(coordinate / side)));
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return counts;
}

/** The share of the points in the largest set of occupied cells that are joined face to face. */
function largestBodyShare(points, side) {
  const unvisited = cellCounts(points, side);
  function visit(cell) {
    const count = unvisited.get(String(cell));
    if (!unvisited.delete(String(cell))) return 0;
    const beside = [0, 1, 2].flatMap((axis) => [-1, 1].map((step) => cell.with(axis, cell[axis] + step)));
    return beside.reduce((sum, other) => sum + visit(other), count);
  }
  return Math.max(...[...unvisited.keys()].map((cell) => visit(cell.split(",").map(Number)))) / points.length;
}

function assertAbove(value, least) {
  assert.ok(value > least, `${value} is not above ${least}`);
}

/** Gives a function for the result of `run` on each seed. They are run once, however many claims look at them. */
function runsOf(scene, run) {
  let runs;
  return () => {
    runs ??= onSeeds(scene, run);
    return runs;
  };
}

describe("three-flocks-3d", () => {
  const scene = builtInScene("three-flocks-3d");
  const COLORS = ["orange", "blue", "green"];
  const [sphere, pillar] = scene.obstacles;
  /** How far a point is outside each obstacle. */
  const GAPS = [
    (point) => distance(point, sphere.at) - sphere.radius,
    ([x, y, z]) => Math.max(Math.hypot(x - pillar.at[0], y - pillar.at[1]) - pillar.radius, z - pillar.top),
  ];
  const runs = runsOf(scene, (world) =>
    sample(world, { seconds: TWO_MINUTES, every: 0.5 }, () => {
      const flocks = Object.fromEntries(COLORS.map((color) => [color, pointsOf(world, color)]));
      const polarization = mean(COLORS.map((color) => world.metrics(color).polarization));
      return { ...flocks, polarization, inView: share(pixelsOf(world, pointsOf(world)), isInView) };
    }),
  );

  test("Each bird minds its own colour", async () => {
    assertSays(scene, "Each bird minds its own colour");
    const orangeAfter = (others) => (world) => {
      for (const color of others) world.remove(world.agents(color).id);
      watch(world, 5);
      return pointsOf(world, "orange");
    };
    assert.deepEqual(await onSeeds(scene, orangeAfter([])), await onSeeds(scene, orangeAfter(["blue", "green"])));
    for (const frames of await runs()) {
      for (const color of COLORS) assertAbove(mean(frames.map((frame) => largestBodyShare(frame[color], 3))), 0.9);
      assertAbove(mean(frames.map((frame) => frame.polarization)), 0.8);
    }
  });

  test("Orange parts round the sphere and the pillar; the others fly through", async () => {
    assertSays(scene, "Orange parts round the sphere and the pillar; the others fly through");
    for (const frames of await runs()) {
      for (const gapTo of GAPS) {
        const gaps = (color) => frames.map((frame) => Math.min(...frame[color].map(gapTo)));
        assertAbove(Math.min(...gaps("orange")), 0);
        assertAbove(
          share(gaps("orange"), (gap) => gap < 1),
          0.1,
        );
        for (const color of ["blue", "green"])
          assertAbove(
            share(gaps(color), (gap) => gap < 0),
            0.05,
          );
      }
    }
  });

  test("the birds stay in view, and above the floor", async () => {
    for (const frames of await runs()) {
      assertAbove(mean(frames.map((frame) => frame.inView)), 0.99);
      const birds = frames.flatMap((frame) => COLORS.flatMap((color) => frame[color]));
      assertAbove(
        share(birds, ([, , z]) => z > scene.view.min[2]),
        0.99,
      );
    }
  });
});

describe("starlings", () => {
  const scene = builtInScene("starlings");
  /** A starling within this of the falcon is all but caught, and one within that is about it. */
  const CLOSE = 3;
  const NEARBY = 15;

  function look(world) {
    const birds = pointsOf(world, "starlings");
    const [falcon] = pointsOf(world, "falcons");
    const pixels = pixelsOf(world, birds);
    const gaps = birds.map((bird) => distance(bird, falcon));
    return {
      bodyShare: largestBodyShare(birds, 8),
      inView: share(pixels, isInView),
      lowest: Math.min(...birds.map(([, , z]) => z)),
      // This is how many birds share a bird's patch of the picture, on average.
      darkness: [...cellCounts(pixels, 16).values()].reduce((sum, count) => sum + count * count, 0) / birds.length,
      close: gaps.filter((gap) => gap < CLOSE).length,
      nearby: gaps.filter((gap) => gap < NEARBY).length,
    };
  }
  /** Ten thousand birds are slow to run, so only the first seed is watched for the full two minutes. */
  const SECONDS = 40;
  const runs = runsOf(scene, (world, seed) => sample(world, { seconds: seed === 1 ? TWO_MINUTES : SECONDS }, look));
  const each = (frames, key) => frames.map((frame) => frame[key]);

  test("Each starling minds its seven nearest", async () => {
    assertSays(scene, "Each starling minds its seven nearest");
    await onSeeds(scene, (world) => {
      const [me, ...others] = pointsOf(world);
      const byDistance = others.map((other, index) => ({ id: index + 2, gap: distance(me, other) }));
      const nearest = byDistance.sort((a, b) => a.gap - b.gap).slice(0, 7);
      assert.deepEqual(new Set(world.inspect(1).mind.neighbors), new Set(each(nearest, "id")));
      assertAbove(world.count, 10_000);
    });
  });

  test("keeps over the roost", async () => {
    assertSays(scene, "keeps over the roost");
    for (const frames of await runs()) {
      assertAbove(mean(each(frames, "inView")), 0.95);
      assertAbove(Math.min(...each(frames, "lowest")), 0);
    }
  });

  test("The flock thins and darkens as one body", async () => {
    assertSays(scene, "The flock thins and darkens as one body");
    for (const frames of await runs()) {
      assertAbove(mean(each(frames, "bodyShare")), 0.97);
      // The flock starts as a ball, which is left out.
      const darkness = each(frames.slice(10), "darkness");
      assertAbove(Math.max(...darkness) / Math.min(...darkness), 1.8);
    }
  });

  test("opens round the falcon", async () => {
    assertSays(scene, "opens round the falcon");
    const closeShare = (frames) => mean(each(frames, "close")) / mean(each(frames, "nearby"));
    const [fearless] = await onSeeds(
      scene,
      (world) => {
        moveSlider(world, "Fear", 0);
        return sample(world, { seconds: SECONDS }, look);
      },
      [1],
    );
    const all = await runs();
    for (const frames of all) assertAbove(Math.max(...each(frames, "nearby")), 300);
    assertAbove(closeShare(fearless), 2 * closeShare(all.flat()));
  });
});
