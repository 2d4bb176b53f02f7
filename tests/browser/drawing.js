// Paused figures of small scenes, and what they have drawn.
import { frames, inWorld, serve, visit } from "./harness.js";

const PAGE = `<!doctype html><script src="flockwork.js"></script>
  <flock-work paused seed="1" style="width: 800px; --flockwork-aspect: 1"></flock-work>`;
const site = await serve(undefined, { "blank.html": PAGE });

/** With this view, a world unit is 20 pixels. */
const VIEW = { min: [-20, -20], max: [20, 20] };

/** Notes each text that is drawn on the stage, with its box in pixels, in `window.texts`. */
function watchTexts() {
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...args) {
    if (this.canvas.part.contains("canvas")) window.texts = [];
    clearRect.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const middle = this.getTransform().transformPoint({ x, y });
    const halfWidth = this.measureText(text).width / 2;
    const box = { left: middle.x - halfWidth, right: middle.x + halfWidth, top: middle.y - 6, bottom: middle.y + 6 };
    if (this.canvas.part.contains("canvas")) window.texts.push({ text, ...box });
    fillText.call(this, text, x, y);
  };
}

/** Opens a paused figure of a scene, once it has been drawn. */
export async function figureOf(test, scene, theme = "dark") {
  const page = await visit(test, `${site}blank.html`, { init: watchTexts, viewport: { width: 900, height: 1000 } });
  await page.evaluate(
    async ([text, wantedTheme]) => {
      const element = document.querySelector("flock-work");
      const script = Object.assign(document.createElement("script"), { type: "application/json", text });
      const figure = element.cloneNode();
      figure.theme = wantedTheme;
      figure.append(script);
      element.replaceWith(figure);
      await figure.ready;
      figure.redraw();
      await new Promise((resolve) => figure.addEventListener("draw", resolve));
    },
    [JSON.stringify({ version: 1, view: VIEW, ...scene }), theme],
  );
  return page;
}

/** Calls `run(world, element, argument)` in the page, and waits for the picture to follow. */
export async function change(page, run, argument) {
  const result = await inWorld(page, run, argument);
  await frames(page);
  return result;
}

/** The red, green, blue and alpha of the canvas at each of some world points. */
export const colorsAt = (page, points) =>
  inWorld(
    page,
    (_, element, wanted) => {
      const context = element.shadowRoot.querySelector("[part=canvas]").getContext("2d");
      return wanted.map((at) => [...context.getImageData(...element.camera.toScreen(...at), 1, 1).data]);
    },
    points,
  );

/** Whether there is anything at each of some world points, other than the faint ground. */
export const areInked = async (page, points) => (await colorsAt(page, points)).map(([, , , alpha]) => alpha > 45);

export const textBoxes = (page) => page.evaluate(() => window.texts);
export const texts = async (page) => (await textBoxes(page)).map(({ text }) => text).sort();
