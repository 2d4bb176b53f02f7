// How a world of three dimensions is drawn, orbited and picked.
import assert from "node:assert/strict";
import { test } from "node:test";
import { areInked, change, colorsAt, figureOf, texts } from "./drawing.js";
import { inline, open } from "./figure-pages.js";
import { frames, inWorld, pixelsOf, screenOf, until } from "./harness.js";

const RED = [255, 0, 0];
const ball = (skin, more) => ({ body: { type: "bird", radius: 0.5 }, silhouette: "dot", skin, ...more });
/** It is seen from the level of the origin, along +y. */
const VIEW = { min: [-20, -20, -20], max: [20, 20, 20], yaw: 0, pitch: 0 };
const SPACE = {
  dimensions: 3,
  view: VIEW,
  prefabs: { red: ball("#ff0000"), blue: ball("#0000ff"), filler: ball("#00ff00") },
};

/** These are enough agents for all in view to be stamped. They keep to the lower edge. */
const CROWD = { prefab: "filler", count: 2100, min: [-15, -2, -20], max: [15, 2, -19] };
const WAYS = { painted: [], stamped: [CROWD] };

/** Each of these hides the middle of the view from both ends of the y axis. */
const OBSTACLES = [
  { shape: "sphere", at: [0, 0, 0], radius: 4 },
  { shape: "circle", at: [0, 0], radius: 4 },
  { shape: "box", at: [0, 0], size: [8, 3], angle: 0.3, bottom: -4, top: 4 },
  { shape: "segment", from: [-4, 0], to: [4, 0], top: 4 },
  {
    shape: "polygon",
    points: [
      [-4, -3],
      [0, 0],
      [4, -3],
      [0, 3],
    ],
    bottom: -4,
  },
];

const aim = (page, angles) => change(page, (_, element, given) => void Object.assign(element.camera, given), angles);
const cameraOf = (page) =>
  inWorld(page, (_, { camera: { x, y, z, yaw, pitch, zoom } }) => ({ x, y, z, yaw, pitch, zoom }));
const selected = (page) => inWorld(page, (_, element) => element.selected);

async function click(page, point) {
  await page.mouse.click(...(await screenOf(page, point)));
  return selected(page);
}

/** Which of red and blue is at a world point's pixel, if either is. The haze makes a colour fainter, and no more. */
async function hueAt(page, point) {
  const [[red, green, blue, alpha]] = await colorsAt(page, [point]);
  if (alpha < 80 || green > 70) return "neither";
  return red > blue ? "red" : "blue";
}

function assertNear(actual, expected, tolerance) {
  const isNear =
    actual.length === expected.length && expected.every((it, at) => Math.abs(it - actual[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

test("z is up, and what is farther is smaller, fainter and nearer to the middle", async (t) => {
  const prefabs = { red: ball("#ff0000", { body: { type: "bird", radius: 2 } }) };
  const points = [
    [10, -20, 10],
    [-10, 20, 10],
  ];
  const page = await figureOf(t, { ...SPACE, prefabs, spawn: points.map((at) => ({ prefab: "red", at })) });
  const discs = await inWorld(page, (_, element) => {
    const { data } = element.shadowRoot.querySelector("canvas").getContext("2d").getImageData(0, 0, 800, 400);
    // The two are on either side of the middle.
    const halves = [0, 1].map(() => ({ area: 0, x: 0, y: 0, alpha: 0 }));
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (data[4 * pixel + 3] < 60 || data[4 * pixel + 1] > 50) continue;
      const half = halves[pixel % 800 > 400 ? 0 : 1];
      half.area++;
      half.x += (pixel % 800) + 0.5 - 400;
      half.y += 400 - Math.floor(pixel / 800) - 0.5;
      half.alpha = Math.max(half.alpha, data[4 * pixel + 3]);
    }
    return halves.map(({ area, x, y, alpha }) => ({
      radius: Math.sqrt(area / Math.PI),
      x: x / area,
      y: y / area,
      alpha,
    }));
  });
  // The near face of the region just fills the view, so there a unit is 20 pixels.
  const [near, far] = discs;
  assertNear([near.x, near.y, near.radius], [200, 200, 40], 1);
  const distance = 2.8 * 20 * Math.sqrt(3);
  const shrink = (distance - 20) / (distance + 20);
  assertNear([far.x, far.y, far.radius], [-200 * shrink, 200 * shrink, 40 * shrink], 1);
  assert.ok(near.alpha === 255 && far.alpha < 200, `${near.alpha} and ${far.alpha}`);
});

for (const [way, crowd] of Object.entries(WAYS)) {
  const PAIR = [{ prefab: "red", at: [0, -8, 0] }, { prefab: "blue", at: [0, 8, 0] }, ...crowd];
  const SMALL = { ...SPACE.prefabs, red: ball("#ff0000", { body: { type: "bird", radius: 0.3 } }) };
  SMALL.blue = { ...SMALL.red, skin: "#0000ff" };

  test(`of two ${way} birds in line, the nearer is seen and picked`, async (t) => {
    const page = await figureOf(t, { ...SPACE, prefabs: SMALL, spawn: PAIR }, "light");
    assert.deepEqual([await hueAt(page, [0, 0, 0]), await click(page, [0, 0, 0])], ["red", 1]);
    await aim(page, { yaw: Math.PI });
    assert.deepEqual([await hueAt(page, [0, 0, 0]), await click(page, [0, 0, 0])], ["blue", 2]);
  });

  test(`every shape hides a ${way} bird behind it from the eye and from a click, and not one in front`, async (t) => {
    const spawn = [{ prefab: "red", at: [1, 8, 1] }, ...crowd];
    const page = await figureOf(t, { ...SPACE, prefabs: SMALL, spawn }, "light");
    const seen = async () => [await hueAt(page, spawn[0].at), await click(page, spawn[0].at)];
    assert.deepEqual(await seen(), ["red", 1]);
    for (const obstacle of OBSTACLES) {
      await change(page, (world, _, it) => void world.set("/obstacles", [it]), obstacle);
      await aim(page, { yaw: 0 });
      assert.deepEqual(await seen(), ["neither", null], `behind a ${obstacle.shape}`);
      assert.equal(await pixelsOf(page, RED), 0);
      await aim(page, { yaw: Math.PI });
      assert.deepEqual(await seen(), ["red", 1], `before a ${obstacle.shape}`);
    }

    await aim(page, { yaw: 0 });
    for (const lack of [{ top: 0 }, { solid: false }]) {
      await change(page, (world, _, it) => void world.set("/obstacles", [it]), { ...OBSTACLES[1], ...lack });
      assert.deepEqual(await seen(), ["red", 1], `with ${JSON.stringify(lack)}`);
    }
  });

  test(`a click picks the ${way} bird under the pointer from any angle`, async (t) => {
    const points = [
      [12, 3, 9],
      [-7, 13, -2],
      [2, -11, 4],
    ];
    const spawn = [
      ...points.map((at) => ({ prefab: "red", at })),
      ...crowd.map((it) => ({ ...it, min: [-1, -1, -1], max: [1, 1, 1] })),
    ];
    const page = await figureOf(t, { ...SPACE, prefabs: SMALL, spawn }, "light");
    for (const pitch of [-1.2, 0, 0.7, Math.PI / 2]) {
      for (const yaw of [0, 1.1, 2.9, -2]) {
        await aim(page, { yaw, pitch, zoom: 1 + yaw / 10 });
        for (const [index, point] of points.entries()) {
          const found = [await hueAt(page, point), await click(page, point)];
          assert.deepEqual(found, ["red", index + 1], `at a yaw of ${yaw} and a pitch of ${pitch}`);
        }
      }
    }
  });

  test(`${way} birds take their colours from colorBy`, async (t) => {
    const colorBy = { value: "z", min: 0, max: 5, scale: ["#ff0000", "#0000ff"] };
    const prefabs = { ...SMALL, red: { ...SMALL.red, colorBy } };
    const spawn = [...[0, 5].map((z) => ({ prefab: "red", at: [0, 0, z] })), ...crowd];
    const page = await figureOf(t, { ...SPACE, prefabs, spawn }, "light");
    assert.deepEqual([await hueAt(page, [0, 0, 0]), await hueAt(page, [0, 0, 5])], ["red", "blue"]);
  });
}

test("a bird that is half behind a wall shows its other half", async (t) => {
  const prefabs = { red: ball("#ff0000", { body: { type: "bird", radius: 2 } }) };
  const obstacles = [{ shape: "segment", from: [-9, -15], to: [0, -15] }];
  for (const x of [-0.3, 0.3]) {
    const page = await figureOf(t, { ...SPACE, prefabs, obstacles, spawn: [{ prefab: "red", at: [x, 0, 0] }] });
    assert.deepEqual([await hueAt(page, [-1, 0, 0]), await hueAt(page, [1, 0, 0])], ["neither", "red"]);
  }
});

test("a long wall hides a post that is behind it, although its own middle is farther", async (t) => {
  const obstacles = [
    { shape: "segment", from: [-5, -10], to: [60, 60], thickness: 0.5, skin: "#ff0000" },
    { shape: "circle", at: [0, 5], radius: 1, skin: "#0000ff" },
  ];
  const page = await figureOf(t, { ...SPACE, obstacles }, "light");
  assert.equal(await hueAt(page, [0, 5, 0]), "red");
  await aim(page, { yaw: Math.PI });
  assert.equal(await hueAt(page, [0, 5, 0]), "blue");
});

test("a bird shows more of itself from above than from the side, unless it banks", async (t) => {
  const rules = [{ type: "formula", move: "perp(direction)" }];
  const body = { type: "bird", radius: 3, minSpeed: 0.01, maxSpeed: 0.01, maxTurnRate: 2 };
  const prefabs = { red: { body, skin: "#ff0000", silhouette: "gull", steering: { rules } } };
  const page = await figureOf(t, { ...SPACE, prefabs, spawn: [{ prefab: "red", at: [0, 0, 0], heading: 0 }] });
  const area = () =>
    inWorld(page, (_, element) => {
      const { data } = element.shadowRoot.querySelector("canvas").getContext("2d").getImageData(300, 300, 200, 200);
      return data.filter((alpha, at) => at % 4 === 3 && alpha > 100).length;
    });
  const fromSide = await area();
  await aim(page, { pitch: Math.PI / 2 });
  const fromAbove = await area();
  assert.ok(fromSide > 200 && fromAbove > 1.8 * fromSide, `${fromSide} and ${fromAbove}`);

  // Half a turn brings it side on again.
  await aim(page, { pitch: 0 });
  for (let frame = 0; frame < 12; frame++) await change(page, (world) => world.step(8));
  assert.ok((await area()) > 1.5 * fromSide);
});

test("toWorld gives the point of the ground at a pixel, and a far one above the horizon", async (t) => {
  const page = await figureOf(t, SPACE);
  const toWorld = (at) => inWorld(page, (_, element, given) => element.toWorld(...given), at);
  for (const angles of [
    { yaw: 0.3, pitch: 0.2 },
    { yaw: -2, pitch: 1.5 },
    { yaw: 4, pitch: -0.6, z: 3, zoom: 1.5 },
  ]) {
    await aim(page, angles);
    assertNear(await toWorld(await screenOf(page, [7, -4, 0])), [7, -4, 0], 1e-6);
  }
  await aim(page, { yaw: 0, pitch: 0.1, z: 0, zoom: 1 });
  const [x, y, z] = await toWorld(await screenOf(page, [0, 0, 19]));
  assert.ok(Math.abs(x) < 1e-6 && y > 1000 && y < 1e6 && z === 0, `${[x, y, z]}`);
});

test("the pointer is the player on the ground, and there is none while it is in the sky", async (t) => {
  const prefabs = { red: ball("#ff0000", { steering: { rules: [{ type: "seek" }] } }) };
  const page = await figureOf(t, { ...SPACE, view: { ...VIEW, pitch: 0.15 }, prefabs, spawn: [{ prefab: "red" }] });
  await page.mouse.move(...(await screenOf(page, [6, -9, 0])));
  assertNear(await inWorld(page, (world) => world.player), [6, -9, 0], 0.4);
  await page.mouse.move(...(await screenOf(page, [0, 0, 20])));
  assert.equal(await inWorld(page, (world) => world.player), null);
});

test("a drag orbits and keeps the followed agent, and with Shift it pans", async (t) => {
  const page = await figureOf(t, { ...SPACE, spawn: [{ prefab: "red", at: [1, 2, 3] }] });
  async function drag(right, down) {
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(300 + right, 300 + down, { steps: 2 });
    await page.mouse.up();
  }
  await aim(page, { follow: 1 });
  const nearPoint = [1, -10, 3];
  const [oldX, oldY] = await screenOf(page, nearPoint);
  await drag(60, 40);
  const [newX, newY] = await screenOf(page, nearPoint);
  assert.ok(newX > oldX + 30 && newY > oldY + 20, "the near side goes with the pointer");
  const { x, y, z } = await cameraOf(page);
  assert.deepEqual([x, y, z, await inWorld(page, (_, { camera }) => camera.follow)], [1, 2, 3, 1]);

  const [middleX, middleY] = await screenOf(page, [1, 2, 3]);
  await page.keyboard.down("Shift");
  await drag(-50, 30);
  assertNear(await screenOf(page, [1, 2, 3]), [middleX - 50, middleY + 30], 0.01);
  await page.keyboard.up("Shift");
  await drag(0, 400);
  assert.equal((await cameraOf(page)).pitch, Math.PI / 2);
});

test("the arrows orbit, with Shift they pan, and 0 goes back to the scene's view", async (t) => {
  const page = await figureOf(t, { ...SPACE, view: { ...VIEW, yaw: 1, pitch: 0.5 } });
  const start = await cameraOf(page);
  assert.deepEqual(start, { x: 0, y: 0, z: 0, yaw: 1, pitch: 0.5, zoom: 1 });
  await page.locator("canvas[part=canvas]").focus();
  for (const key of ["ArrowRight", "ArrowUp", "+"]) await page.keyboard.press(key);
  const { yaw, pitch, ...rest } = await cameraOf(page);
  assert.ok(yaw > 1 && pitch > 0.5);
  assert.deepEqual(rest, { x: 0, y: 0, z: 0, zoom: 1.25 });
  await page.keyboard.press("Shift+ArrowUp");
  assert.ok((await cameraOf(page)).z > 0);
  await page.keyboard.press("0");
  assert.deepEqual(await cameraOf(page), start);
  assert.match(await page.locator("canvas[part=canvas]").getAttribute("aria-label"), /three dimensions.*Arrows: Orbit/);
});

test("after a tap, a swipe sideways orbits, a pinch zooms, and a swipe up still scrolls the page", async (t) => {
  const body = `${inline(SPACE, "paused")}<div style="height: 400vh"></div>`;
  const page = await open(t, body, { viewport: { width: 390, height: 700 }, hasTouch: true });
  await inWorld(page, () => {});
  const touch = await page.context().newCDPSession(page);
  async function gesture(pointsAt) {
    for (let step = 0; step <= 5; step++) {
      await touch.send("Input.dispatchTouchEvent", {
        type: step ? "touchMove" : "touchStart",
        touchPoints: pointsAt(step),
      });
      await frames(page, 2);
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await page.touchscreen.tap(300, 200);
  await gesture((step) => [{ x: 200 - 25 * step, y: 220 }]);
  await until(page, (_, { camera }) => camera.yaw > 0.5);
  const { yaw } = await cameraOf(page);
  await gesture((step) => [-1, 1].map((side, id) => ({ x: 200 + side * (30 + 15 * step), y: 120, id })));
  await until(page, (_, { camera }) => camera.zoom > 2);
  const beforeScroll = await cameraOf(page);
  assert.equal(beforeScroll.yaw, yaw);
  await gesture((step) => [{ x: 200, y: 220 - 25 * step }]);
  await page.waitForFunction(() => scrollY > 50);
  assert.deepEqual(await cameraOf(page), beforeScroll);
});

test("a plane's camera cannot be tilted, and its points have two numbers", async (t) => {
  const page = await figureOf(t, {});
  await aim(page, { yaw: 1, pitch: 0.2, z: 4 });
  assert.deepEqual(await cameraOf(page), { x: 0, y: 0, z: 0, yaw: 0, pitch: Math.PI / 2, zoom: 1 });
  assert.equal(await inWorld(page, (_, element) => element.toWorld(100, 100).length), 2);
});

test("patches lie on the ground in perspective, and a walker stands on them", async (t) => {
  const patches = { size: 5, vars: { on: "x > 0 && y > 5" }, show: [{ value: "patch.on", color: "#0000ff" }] };
  const prefabs = { red: { body: { type: "walker", radius: 1 }, skin: "#ff0000" } };
  const spawn = [{ prefab: "red", at: [12, 12] }];
  const view = { ...VIEW, yaw: 0.8, pitch: 0.35 };
  const page = await figureOf(t, { ...SPACE, view, bounds: { type: "walls" }, patches, prefabs, spawn }, "light");
  for (const [point, hue] of [
    [[0.6, 5.6], "blue"],
    [[19.3, 19.3], "blue"],
    [[19.4, 5.6], "blue"],
    [[-0.6, 10], "neither"],
    [[10, 4.4], "neither"],
    [[20.9, 10], "neither"],
    [[12, 12], "red"],
  ]) {
    assert.equal(await hueAt(page, point), hue, `at ${point}`);
  }
  assert.equal(await click(page, [12, 12, 0]), 1);
});

const PILLAR = { shape: "circle", at: [0, 0], radius: 3, skin: "#0000ff" };

test("an endless pillar stands on the ground that walkers are on, and hides nothing under it", async (t) => {
  const prefabs = { ...SPACE.prefabs, walker: { body: { type: "walker" } } };
  const under = [0, 8, -8];
  const spawn = [
    { prefab: "red", at: under },
    { prefab: "walker", at: [12, 0] },
  ];
  const page = await figureOf(t, { ...SPACE, prefabs, spawn, obstacles: [PILLAR] }, "light");
  assert.deepEqual(
    await areInked(page, [
      [0, -3, 12],
      [0, -3, -12],
    ]),
    [true, false],
  );
  assert.deepEqual([await hueAt(page, under), await click(page, under)], ["red", 1]);
});

test("a pillar that runs through the floor has a dark line there, and is pale below it", async (t) => {
  const view = { min: [-20, -20], max: [20, 20], yaw: 0, pitch: 0.4 };
  const page = await figureOf(t, { ...SPACE, view, obstacles: [PILLAR] }, "light");
  const [above, foot, below] = await colorsAt(
    page,
    [3, 0, -3].map((z) => [0, -3, z]),
  );
  assert.ok(foot[2] < above[2] - 40, `${foot} is no darker than ${above}`);
  assert.ok(below[0] > above[0] + 100 && below[3] === 255, `${below} is no paler than ${above}`);
});

test("birds on the plane z = 0 fill the view if the bounds have no z, and the floor is under their feet", async (t) => {
  const bounds = { type: "wrap", min: [-4, -2], max: [4, 2] };
  const page = await figureOf(t, { ...SPACE, view: undefined, bounds, spawn: [{ prefab: "red", at: [0, 0] }] });
  const [left] = await screenOf(page, [-4, 0, 0]);
  const [right] = await screenOf(page, [4, 0, 0]);
  assert.ok(right - left > 600, `it is ${right - left} pixels wide`);
  const [[, , , floorAlpha]] = await colorsAt(page, [[2.2, 1.2, 0]]);
  assert.ok(floorAlpha > 0);
});

test("a trail climbs with its bird, and an obstacle hides a part of it", async (t) => {
  const body = { type: "bird", radius: 1, minSpeed: 10, maxSpeed: 10 };
  const prefabs = { red: ball("#ff0000", { body, steering: { rules: [] } }) };
  const spawn = [{ prefab: "red", at: [-10, 0, -10], heading: 0, pitch: Math.PI / 4, speed: 10 }];
  const obstacles = [{ shape: "sphere", at: [0, -10, 0], radius: 2 }];
  const page = await figureOf(t, { ...SPACE, prefabs, spawn, obstacles, trails: 30 }, "light");
  await change(page, (world) => {
    for (let tick = 0; tick < 150; tick++) world.step();
  });
  assert.deepEqual([await hueAt(page, [-5, 0, -5]), await hueAt(page, [4, 0, 4])], ["red", "red"]);
  const [[, green]] = await colorsAt(page, [[0, 0, 0]]);
  await change(page, (world) => void world.set("/trails", 0));
  assert.equal((await colorsAt(page, [[0, 0, 0]]))[0][1], green);
});

test("a highlight's arrow points where the rule pulls, from any side", async (t) => {
  const target = [0, 10, 10];
  const prefabs = { red: ball("#ff0000", { steering: { rules: [{ type: "seek", target }] } }) };
  const spawn = [{ prefab: "red", at: [0, 0, 0] }];
  const page = await figureOf(t, { ...SPACE, prefabs, spawn, highlight: { agent: 1, show: ["rules"] } });
  for (const yaw of [0, 1.2, -2]) {
    await aim(page, { yaw });
    assert.deepEqual(
      await areInked(page, [
        [0, 2, 2],
        [0, -2, -2],
      ]),
      [true, false],
      `at a yaw of ${yaw}`,
    );
    assert.deepEqual(await texts(page), ["seek"]);
  }
});

test("a view that follows keeps up with the agents' height", async (t) => {
  const page = await figureOf(t, {
    ...SPACE,
    view: { ...VIEW, follow: true },
    spawn: [{ prefab: "red", at: [3, 4, 30] }],
  });
  await inWorld(page, (_, element) => element.play());
  await until(page, (_, { camera }) => Math.hypot(camera.x - 3, camera.y - 4, camera.z - 30) < 0.1);
  assert.equal(await hueAt(page, [3, 4, 30]), "red");
});

test("a sky covers the whole picture in both themes, and the eye stays above its ground", async (t) => {
  const view = { min: [-20, -20, 0], max: [20, 20, 20], pitch: 0, sky: "dusk" };
  for (const theme of ["light", "dark"]) {
    const page = await figureOf(t, { ...SPACE, view }, theme);
    const [sky, ground] = await colorsAt(page, [
      [0, 0, 15],
      [0, 0, 0],
    ]);
    assert.ok(sky[3] === 255 && ground[3] === 255 && sky[0] > ground[0] + 60, `${sky} and ${ground}`);
    await aim(page, { pitch: -1 });
    assert.ok((await cameraOf(page)).pitch > -0.2);
  }
});

test("a hive's lines join its members, and leave out one that is behind the eye", async (t) => {
  const points = [
    [-10, 0, -10],
    [10, 0, 10],
    [30, -200, 0],
  ];
  const groups = [{ label: "sky", hive: { behavior: "still", unison: true } }];
  const spawn = points.map((at) => ({ prefab: "red", at, hive: "sky" }));
  const page = await figureOf(t, { ...SPACE, groups, spawn });
  assert.deepEqual(await texts(page), ["sky hive, in unison"]);
  const [hub, besideIt] = await areInked(page, [
    [0, 0, 0],
    [-3, 0, 3],
  ]);
  assert.deepEqual([hub, besideIt], [true, false]);
});

test("the legend's rings go round the members that can be seen", async (t) => {
  const prefabs = { red: ball("#ff0000", { groups: ["reds"] }), blue: ball("#0000ff", { groups: ["blues"] }) };
  const spawn = [-10, 10].map((x) => ({ prefab: "red", at: [x, 0, 0] }));
  const obstacles = [{ shape: "sphere", at: [9, -10, 0], radius: 4 }];
  const legend = [{ group: "reds" }, { group: "blues" }];
  const page = await figureOf(
    t,
    { ...SPACE, prefabs, spawn: [...spawn, { prefab: "blue" }], obstacles, legend },
    "light",
  );
  const TEXT = [32, 36, 46];
  const ringInk = async () => {
    await frames(page);
    return pixelsOf(page, TEXT);
  };
  const plain = await ringInk();
  await page.getByRole("button", { name: "reds" }).click();
  const oneRing = (await ringInk()) - plain;
  await change(page, (world) => void world.set("/obstacles", []));
  const twoRings = (await ringInk()) - plain;
  assert.ok(oneRing > 50 && twoRings > 1.6 * oneRing, `${oneRing} and ${twoRings}`);
});
