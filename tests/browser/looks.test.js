// What silhouettes, colour scales, patches and obstacles put on the canvas.
import assert from "node:assert/strict";
import { test } from "node:test";
import { change, colorsAt, figureOf } from "./drawing.js";
import { inWorld } from "./harness.js";

const SILHOUETTES = "swallow gull dart hawk dot arrow person ant fish sheep wolf deer bug none".split(" ");
const BODIES = { bird: "swallow", walker: "deer", bug: "bug" };
const BOUNDS = { type: "wrap", min: [-20, -20], max: [20, 20] };
const BACKGROUNDS = { dark: [14, 19, 32], light: [247, 246, 241] };

/** These are enough agents for all in view to be stamped. They keep to the lower edge. */
const CROWD = { prefab: "mark", count: 2100, min: [-19, -19], max: [19, -18] };
const WAYS = { painted: [], stamped: [CROWD] };
const MARK = { body: { type: "bird", radius: 0.5 }, silhouette: "dot", skin: "#ffffff" };

function assertNear(actual, expected, tolerance = 3) {
  const isNear = expected.flat().every((channel, index) => Math.abs(channel - actual.flat()[index]) <= tolerance);
  assert.ok(isNear, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
}

/** The contrast ratio of WCAG 2. */
function contrast(...colors) {
  const linear = (channel) => (channel <= 10 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4);
  const [one, other] = colors.map(([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05);
  return Math.max(one / other, other / one);
}

/** The alpha of each pixel of the 200 by 200 in the middle. */
const shapeInMiddle = (page) =>
  inWorld(page, (_, element) => {
    const canvas = element.shadowRoot.querySelector("[part=canvas]");
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 100, canvas.height / 2 - 100, 200, 200);
    return data
      .filter((_channel, index) => index % 4 === 3)
      .map((alpha) => alpha > 128)
      .join("");
  });
const differingPixels = (one, other) => [...one].filter((pixel, index) => pixel !== other[index]).length;

test("each silhouette differs from every other, and is the same on every body", async (t) => {
  const page = await figureOf(t, { prefabs: { one: {} }, spawn: [{ prefab: "one", at: [0, 0], heading: 0 }] });
  const shapeOf = async (type, silhouette) => {
    await change(page, (world, _, prefab) => world.set("/prefabs/one", prefab), {
      body: { type, radius: 2, ...(type === "bug" && { drag: 0 }) },
      silhouette,
    });
    return shapeInMiddle(page);
  };
  const shapes = {};
  for (const name of SILHOUETTES) {
    const shape = await shapeOf("bird", name);
    for (const [other, otherShape] of Object.entries(shapes)) {
      assert.ok(differingPixels(shape, otherShape) > 200, `${name} looks like ${other}`);
    }
    shapes[name] = shape;
  }
  assert.ok(!shapes.none.includes("1"), "none draws nothing");
  assertNear([differingPixels(shapes.dot, shapes.none)], [Math.PI * 40 ** 2], 40);
  for (const [body, usual] of Object.entries(BODIES)) {
    assert.equal(differingPixels(await shapeOf(body, null), shapes[usual]), 0, body);
    assert.equal(differingPixels(await shapeOf(body, "wolf"), shapes.wolf), 0, body);
  }
});

test("people, ants, fish, sheep and wolves move their limbs as they go", async (t) => {
  const prefabs = { one: { body: { type: "bird", radius: 2, minSpeed: 4, maxSpeed: 4 } } };
  const page = await figureOf(t, { prefabs, spawn: [{ prefab: "one", at: [0, 0], heading: 0, speed: 4 }] });
  await change(page, (_, element) => Object.assign(element.camera, { follow: 1 }).follow);
  for (const name of ["person", "ant", "fish", "sheep", "wolf"]) {
    await change(page, (world, _, silhouette) => world.set("/prefabs/one/silhouette", silhouette), name);
    const before = await shapeInMiddle(page);
    await change(page, (world) => world.step(10));
    assert.ok(differingPixels(before, await shapeInMiddle(page)) > 20, name);
  }
});

/** Counts the frames that have stamps, from now on, in `window.stampedFrames`. */
const countStampedFrames = (page) =>
  page.evaluate(() => {
    const { putImageData } = CanvasRenderingContext2D.prototype;
    window.stampedFrames = 0;
    CanvasRenderingContext2D.prototype.putImageData = function (...args) {
      window.stampedFrames++;
      putImageData.apply(this, args);
    };
  });

test("a flock stays stamped as it thins a little, lies under a lone hawk, and is painted during a zoom", async (t) => {
  const body = { type: "bird", radius: 0.75 };
  const prefabs = { bird: { body, skin: "#4080ff" }, hawk: { body, skin: "#ff8000" } };
  const spawn = ["hawk", "bird"].map((prefab) => ({ prefab, at: [0, 0], heading: 0 }));
  const page = await figureOf(t, { prefabs, spawn: [...spawn, { ...CROWD, prefab: "bird", count: 620 }] });
  await countStampedFrames(page);
  const isStampedAfter = async (run, argument) => {
    await page.evaluate("window.stampedFrames = 0");
    await change(page, run, argument);
    return (await page.evaluate("window.stampedFrames")) > 0;
  };
  const remove = (world, _, count) => world.remove([...world.agents().id].slice(-count));
  assert.equal(await isStampedAfter(remove, 60), true);
  const [[red, , blue]] = await colorsAt(page, [[0, 0]]);
  assert.ok(red > blue, "the hawk is on top");
  assert.equal(await isStampedAfter(remove, 100), false);
  assert.equal(await isStampedAfter((world) => world.spawn("bird", { count: 500, at: [0, 9], radius: 5 })), true);

  const zoomOut = (world, element) => {
    element.camera.zoom *= 0.9;
    world.step();
  };
  assert.equal(await isStampedAfter(zoomOut), false);
  const areStamped = [];
  for (let frame = 0; frame < 21; frame++) areStamped.push(await isStampedAfter((world) => world.step()));
  assert.deepEqual([areStamped[0], areStamped.at(-1)], [false, true]);
});

for (const count of [700, 2100]) {
  test(`a bird among ${count} is stamped, and beats its wings`, async (t) => {
    const bird = { body: { type: "bird", radius: 0.75, minSpeed: 3, maxSpeed: 3 }, skin: "#ffffff" };
    const flying = { prefab: "bird", heading: 0, speed: 3 };
    const spawn = [
      { ...flying, at: [0, 0] },
      { ...flying, count, min: [-19, -19], max: [10, -18] },
    ];
    const page = await figureOf(t, { prefabs: { bird }, spawn });
    await countStampedFrames(page);
    const spans = new Set();
    for (let frame = 0; frame < 10; frame++) {
      await change(page, (world) => world.step(3));
      const rows = (await shapeInMiddle(page)).match(/.{200}/g);
      spans.add(rows.filter((row) => row.includes("1")).length);
    }
    assert.ok((await page.evaluate(() => window.stampedFrames)) >= 9);
    assert.ok(Math.min(...spans) > 10 && Math.max(...spans) >= Math.min(...spans) + 4, `${[...spans]}`);
  });
}

test("the silhouette, and not the body, says who flies over whom", async (t) => {
  const prefabs = {
    flier: { body: { type: "walker", radius: 2 }, silhouette: "hawk", skin: "#ff0000" },
    mark: MARK,
  };
  const spawn = ["flier", "mark"].map((prefab) => ({ prefab, at: [0, 0] }));
  assertNear(await colorsAt(await figureOf(t, { prefabs, spawn }), [[0, 0]]), [[255, 0, 0, 255]]);
});

/** A figure with a dot for each value, in a row, and the points that they are at. */
async function rowOfValues(t, colorBy, values, crowd, theme) {
  const points = values.map((_, index) => [2 * index - 12, 0]);
  const spawn = values.map((level, index) => ({ prefab: "mark", at: points[index], vars: { level } }));
  const prefabs = { mark: { ...MARK, vars: { level: 0 }, colorBy: { value: "level", ...colorBy } } };
  return { page: await figureOf(t, { bounds: BOUNDS, prefabs, spawn: [...spawn, ...crowd] }, theme), points };
}

for (const [way, crowd] of Object.entries(WAYS)) {
  test(`${way} agents take their colour from a list, which is clamped and follows an edit`, async (t) => {
    const colorBy = { scale: ["#ff0000", "#00ff00", "#00ffff"], min: 10, max: 20 };
    const { page, points } = await rowOfValues(t, colorBy, [0, 12.5, 15, 99], crowd);
    const red = [255, 0, 0, 255];
    assertNear(await colorsAt(page, points), [red, [128, 128, 0, 255], [0, 255, 0, 255], [0, 255, 255, 255]]);
    await change(page, (world) => world.set("/prefabs/mark/colorBy/scale", ["#ffff0080", "#00ffff"]));
    // A dot would add its glow.
    await change(page, (world) => world.set("/prefabs/mark/silhouette", "arrow"));
    assertNear(await colorsAt(page, [points[0]]), [[255, 255, 0, 128]]);
  });

  for (const [theme, background] of Object.entries(BACKGROUNDS)) {
    test(`${way} hues and both ends of viridis can be seen on the ${theme} background`, async (t) => {
      const angles = Array.from({ length: 7 }, (_, sixth) => (sixth * Math.PI) / 3 + 0.01);
      const hue = await rowOfValues(t, { scale: "hue" }, angles, crowd, theme);
      const hues = await colorsAt(hue.page, hue.points);
      assertNear([hues[6]], [hues[0]]);
      assert.equal(new Set(hues.slice(0, 6).map(String)).size, 6);
      for (const color of hues) assert.ok(contrast(color, background) > 3, String(color));

      const viridis = await rowOfValues(t, {}, [0, 1], crowd, theme);
      const [purple, yellow] = await colorsAt(viridis.page, viridis.points);
      assert.ok(purple[2] > purple[1] && yellow[1] > yellow[2] && contrast(purple, yellow) > 4);
      for (const color of [purple, yellow]) assert.ok(contrast(color, background) > 1.8, String(color));
    });
  }

  test(`patches lie the right way up, in order, under obstacles and ${way} agents`, async (t) => {
    const patches = {
      size: 10,
      vars: { upper: "y > 0", right: "x > 10" },
      show: [
        { value: "patch.upper", color: "#ff0000" },
        { value: "patch.right", color: "#00ff00" },
      ],
    };
    const obstacles = [{ shape: "circle", at: [-15, 15], radius: 2, skin: "#00ffff" }];
    const spawn = [{ prefab: "mark", at: [-5, 5] }, ...crowd];
    const page = await figureOf(t, { bounds: BOUNDS, patches, obstacles, prefabs: { mark: MARK }, spawn });
    const expectations = [
      { at: [-5, 0.2], color: [255, 0, 0, 255] },
      { at: [-5, -0.2], color: [0, 0, 0, 0] },
      { at: [15, 5], color: [0, 255, 0, 255] },
      { at: [-5, 5], color: [255, 255, 255, 255] },
      // An obstacle is 90% opaque.
      { at: [-15, 15], color: [25, 230, 230, 255] },
    ];
    for (const { at, color } of expectations) assertNear(await colorsAt(page, [at]), [color]);
  });
}

test("an amount is blended between cells, follows the ticks, and is read once a tick", async (t) => {
  const patches = {
    size: 4,
    vars: { scent: "x + 20" },
    update: [{ set: { "patch.scent": "patch.scent / 2" } }],
    show: [{ value: "patch.scent", color: "#00ff00", max: 40 }],
  };
  const page = await figureOf(t, { bounds: BOUNDS, patches });
  const alphaAt = async (x) => (await colorsAt(page, [[x, 1]]))[0][3];
  // Both points are in the cell whose middle is at 2.
  assertNear([await alphaAt(0.5), await alphaAt(3.5)], [(255 * 20.5) / 40, (255 * 23.5) / 40]);
  await change(page, (world) => {
    const read = world._patchLevels.bind(world);
    window.readCount = 0;
    world._patchLevels = (index) => ++window.readCount && read(index);
    world.step();
  });
  await change(page, (_, element) => element.redraw());
  assertNear([await alphaAt(2)], [(255 * 11) / 40]);
  assert.equal(await page.evaluate(() => window.readCount), 1);
});

test("an obstacle has its skin, and one without keeps the theme's colour", async (t) => {
  const circle = { shape: "circle", radius: 2 };
  const obstacles = [
    { ...circle, at: [-5, 1], skin: "#ff00ff" },
    { ...circle, at: [5, 1] },
  ];
  const page = await figureOf(t, { bounds: BOUNDS, obstacles });
  const colors = await colorsAt(page, [obstacles[0].at, obstacles[1].at]);
  assertNear(colors[0], [255, 0, 255]);
  assertNear(colors[1], [0xf5, 0xcf, 0x3a]);
});

for (const [theme, background] of Object.entries(BACKGROUNDS)) {
  test(`a stamped bird of one pixel stands out from the ${theme} background`, async (t) => {
    const prefabs = { mark: { body: { type: "bird", radius: 0.02 }, silhouette: "dart", skin: "#b9ceff" } };
    const page = await figureOf(
      t,
      { bounds: BOUNDS, prefabs, spawn: [{ prefab: "mark", at: [0, 0], heading: 0 }, CROWD] },
      theme,
    );
    const offsets = [-0.075, -0.025, 0.025, 0.075];
    const pixels = await colorsAt(
      page,
      offsets.flatMap((x) => offsets.map((y) => [x, y])),
    );
    const seen = pixels.map((pixel) =>
      background.map((under, index) => under + ((pixel[index] - under) * pixel[3]) / 255),
    );
    // This is what WCAG 2 asks of a graphic.
    const best = Math.max(...seen.map((color) => contrast(color, background)));
    assert.ok(best > 3, String(best));
  });
}

test("on a scale from faint to opaque, only the bright dots glow", async (t) => {
  const { page, points } = await rowOfValues(t, { scale: ["#ffff0020", "#ffff00"] }, [0, 0, 1], []);
  const [faint, , bright] = await colorsAt(
    page,
    points.map(([x, y]) => [x, y + 0.7]),
  );
  assert.ok(faint[3] === 0 && bright[3] > 40, `${faint} and ${bright}`);
});
