import assert from "node:assert/strict";
import { test } from "node:test";
import { createCanvas, loadImage } from "@napi-rs/canvas";
import { scenes } from "flockwork";
import { GALLERY, pictureName } from "../../www/playground/gallery.js";
import { read } from "../support.js";

test("the gallery has each built-in scene once", () => {
  const names = GALLERY.flatMap((group) => group.scenes).map(({ name }) => name);
  assert.deepEqual(names.toSorted(), scenes.toSorted());
});

/** The brightness of each pixel of one of the site's pictures, from 0 to 255, in ascending order. */
async function brightnessesOf(file) {
  const image = await loadImage(read(`site/gallery/${file}`, null));
  const context = createCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const brightnessAt = (_, pixel) => (data[4 * pixel] + data[4 * pixel + 1] + data[4 * pixel + 2]) / 3;
  return Uint8Array.from({ length: data.length / 4 }, brightnessAt).sort();
}

test("the build makes a picture of each scene in each theme, with something to see in it", async () => {
  for (const name of scenes) {
    const [light, dark] = await Promise.all(["light", "dark"].map((theme) => brightnessesOf(pictureName(name, theme))));
    const middle = light.length / 2;
    assert.ok(light[middle] > dark[middle] + 50, `${name} follows the theme`);
    for (const pixels of [light, dark]) {
      const standingOut = pixels.filter((pixel) => Math.abs(pixel - pixels[middle]) > 50);
      assert.ok(standingOut.length > 300, `${name} has ${standingOut.length} pixels that stand out`);
    }
  }
});
