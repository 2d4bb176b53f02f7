import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { distance, handlesOf, isOn, middleOf } from "./handles.js";
import { menu, Panel } from "./panel.js";
import { fields, variant } from "./schema-fields.js";

/** @import { Obstacle, Point, World } from "../api/index.js" */
/** @import { DrawDetail } from "../element/index.js" */

const TOOLS = {
  Select: "Drag an obstacle to move it, or its handles to reshape it. Elsewhere, a drag pans.",
  Paint: "Drag to paint agents.",
  Erase: "Drag over agents, or click an obstacle, to remove them.",
  Wall: "Drag from one end to the other.",
  Disc: "Drag from the centre outward.",
  Box: "Drag from the centre to a corner.",
};

/** The radius of the brush, in pixels. */
const BRUSH = 22;

/** Paints and erases agents, and draws, drags, resizes and deletes obstacles. */
export default class Tools extends Panel {
  /** @type {string} */
  #tool = "Select";
  #prefab = "";
  /** @type {number | undefined} */
  #chosen;

  open() {
    this.on("pointerdown", (event) => this.#press(event), { capture: true });
    // Without focus, a touch would scroll the page and not draw.
    this.stage.classList.add("drawing");
    super.open();
  }

  close() {
    this.stage.classList.remove("drawing");
    super.close();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const { world } = this.stage;
    if (!world || event.button !== 0 || !(event.composedPath()[0] instanceof HTMLCanvasElement)) return;
    /** @param {PointerEvent} it */
    const place = (it) => this.stage.toWorld(it.clientX, it.clientY).map((coordinate) => Number(coordinate.toFixed(4)));
    /** @type {((to: Point) => void) | undefined} */
    let drag;
    this.attempt(() => {
      drag = this.#begin(world, place(event));
    });
    if (!drag) return;
    event.stopPropagation();
    const released = new AbortController();
    const options = { signal: AbortSignal.any([released.signal, this.signal]) };
    addEventListener(
      "pointermove",
      (it) => it.pointerId === event.pointerId && this.attempt(() => drag?.(place(it))),
      options,
    );
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => released.abort(), options);
  }

  /**
   * Uses the tool at a point, and returns what dragging on from there does.
   * @param {World} world
   * @param {Point} at
   * @returns {((to: Point) => void) | undefined}
   */
  #begin(world, at) {
    const brush = BRUSH / this.stage.camera.scale;
    const touched = world.obstacles().findLast((obstacle) => isOn(obstacle, at, brush / 3));
    if (this.#tool === "Paint" || this.#tool === "Erase") {
      if (this.#tool === "Erase" && touched) world.removeObstacle(touched.id);
      const dab =
        this.#tool === "Paint" ? this.#painter(world, brush) : (/** @type {Point} */ to) => erase(world, to, brush);
      dab(at);
      return dab;
    }
    if (this.#tool !== "Select") this.#chosen = world.addObstacle(sketch(this.#tool, at, brush));
    const index = world.obstacles().findIndex((obstacle) => obstacle.id === this.#chosen);
    const handles = index < 0 ? [] : handlesOf(world.obstacles()[index]);
    const handle = this.#tool === "Select" ? handles.find((it) => distance(it.at, at) < brush / 1.5) : handles[0];
    if (handle)
      return (to) =>
        world.set(
          Object.fromEntries(
            Object.entries(handle.drag(to)).map(([key, value]) => [`/obstacles/${index}/${key}`, value]),
          ),
        );
    this.#chosen = touched?.id;
    this.redraw();
    if (!touched) return undefined;
    const [x, y] = middleOf(touched);
    return (to) => world.moveObstacle(touched.id, [x + to[0] - at[0], y + to[1] - at[1]]);
  }

  /**
   * @param {World} world
   * @param {number} radius
   */
  #painter(world, radius) {
    /** @type {Point | undefined} */
    let last;
    return (/** @type {Point} */ at) => {
      if (last && distance(last, at) < radius / 2) return;
      last = at;
      try {
        world.spawn(this.#prefab, { at, radius });
      } catch (error) {
        // A stroke passes over places that are full.
        if (/** @type {{ code?: string }} */ (error).code !== "no-room") throw error;
      }
    };
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  drawn(world, { context, scale }) {
    const chosen =
      this.#chosen === undefined ? undefined : world.obstacles().find((obstacle) => obstacle.id === this.#chosen);
    Object.assign(context, { fillStyle: "#fff", strokeStyle: "#3557c9", lineWidth: 2 / scale });
    for (const { at } of chosen ? handlesOf(chosen) : []) {
      context.beginPath();
      context.arc(at[0], at[1], 6 / scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const [{ prefabs }, obstacles, { camera }] = [world.names(), world.obstacles(), this.stage];
    if (!prefabs.includes(this.#prefab)) this.#prefab = world.looks()[0]?.prefab ?? prefabs[0];
    const index = obstacles.findIndex((obstacle) => obstacle.id === this.#chosen);
    const [chosen, names] = [obstacles[index], obstacles.map(({ shape, id }) => `${shape} ${id}`)];
    /** @param {string} name */
    const choose = (name) => {
      this.#chosen = obstacles[names.indexOf(name)]?.id;
      this.redraw();
      this.update();
    };
    const tool = (/** @type {string} */ name) =>
      html`<button aria-pressed=${name === this.#tool} @click=${() => this.attempt(() => (this.#tool = name))}>${name}</button>`;
    /** @type {(key: string, read: () => unknown) => void} */
    const set = (key, read) => this.attempt((it) => it.set(`/obstacles/${index}/${key}`, read()));
    return html`<div class="row">${Object.keys(TOOLS).map(tool)}</div>
      <p class="hint">${Reflect.get(TOOLS, this.#tool)}</p>
      ${this.#tool === "Paint" ? menu("Prefab", prefabs, this.#prefab, (name) => (this.#prefab = name)) : nothing}
      ${this.#tool === "Select" ? nothing : html`<button @click=${() => this.attempt((it) => this.#begin(it, [camera.x, camera.y]))}>Use it in the middle of the view</button>`}
      <h3>Obstacles</h3>
      ${menu("Chosen", ["none", ...names], names[index] ?? "none", choose)}
      ${
        chosen
          ? keyed(
              chosen.id,
              html`${fields(variant("ObstacleSettings", "shape", chosen.shape), chosen, set)}
            <button @click=${() => this.attempt((it) => it.removeObstacle(chosen.id))}>Delete it</button>`,
            )
          : nothing
      }`;
  }
}

/**
 * A new obstacle, before it is dragged to size.
 * @param {string} tool
 * @param {Point} at
 * @param {number} size
 * @returns {Obstacle}
 */
function sketch(tool, at, size) {
  const round = Number(size.toPrecision(2));
  if (tool === "Wall") return { shape: "segment", from: at, to: [at[0] + 2 * round, at[1]], thickness: round / 4 };
  return tool === "Disc" ? { shape: "circle", at, radius: round } : { shape: "box", at, size: [2 * round, 2 * round] };
}

/**
 * @param {World} world
 * @param {Point} at
 * @param {number} radius
 */
function erase(world, at, radius) {
  const { id, x, y } = world.view();
  const ids = id.filter((_, i) => Math.hypot(x[i] - at[0], y[i] - at[1]) < radius);
  if (ids.length) world.remove(ids);
}
