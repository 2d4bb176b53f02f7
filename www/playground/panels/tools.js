// The Tools panel: it paints and erases agents, and draws, moves, reshapes and deletes obstacles.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { containsPoint, distance, handlesOf } from "../obstacle-geometry.js";
import { beginErasing, beginMoving, beginPainting, beginReshaping } from "../strokes.js";
import { menu } from "../widgets/inputs.js";
import { schemaFields, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { Obstacle, Point, World } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { Drag } from "../strokes.js" */
/** @import { SetProperty } from "../widgets/schema-fields.js" */

const TOOL_HINTS = {
  Select: "Drag an obstacle to move it, or its handles to reshape it. Elsewhere, a drag pans.",
  Paint: "Drag to paint agents.",
  Erase: "Drag over agents, or click an obstacle, to remove them.",
  Wall: "Drag from one end to the other.",
  Disc: "Drag from the centre outward.",
  Box: "Drag from the centre to a corner.",
};

/** @typedef {keyof typeof TOOL_HINTS} Tool */

const TOOLS = /** @type {Tool[]} */ (Object.keys(TOOL_HINTS));

// These lengths are in CSS pixels. The brush is about as wide as a fingertip.
const BRUSH_RADIUS = 22;
/** A press this near to an obstacle or a handle grabs it. A handle is small, so it gets more room. */
const OBSTACLE_TOLERANCE = BRUSH_RADIUS / 3;
const HANDLE_TOLERANCE = BRUSH_RADIUS / 1.5;
const HANDLE_STYLE = { radius: 6, lineWidth: 2, fill: "#fff", outline: "#3557c9" };

/** Points and new sizes are rounded, so that the scene stays readable and a link stays short. */
const POINT_DECIMALS = 4;
const SIZE_DIGITS = 2;

/**
 * A new obstacle of about the brush's size, before it is dragged into shape.
 * @param {"Wall" | "Disc" | "Box"} tool
 * @param {Point} at
 * @param {number} brushRadius In world units.
 * @returns {Obstacle}
 */
function newObstacle(tool, at, brushRadius) {
  const radius = Number(brushRadius.toPrecision(SIZE_DIGITS));
  switch (tool) {
    case "Wall":
      return { shape: "segment", from: at, to: [at[0] + 2 * radius, at[1]], thickness: radius / 4 };
    case "Disc":
      return { shape: "circle", at, radius };
    case "Box":
      return { shape: "box", at, size: [2 * radius, 2 * radius] };
  }
}

export default class ToolsPanel extends Panel {
  /** @type {Tool} */
  #tool = "Select";
  /** The prefab that Paint spawns. */
  #prefab = "";
  /**
   * The id of the obstacle whose handles and fields are shown.
   * @type {number | undefined}
   */
  #chosenId;

  open() {
    // A press is caught on its way down, before the element can start to pan.
    this.listen("pointerdown", (event) => this.#onPress(event), { capture: true });
    // Without this class, a touch on the canvas would scroll the page and not draw.
    this.figure.classList.add("drawing");
    super.open();
  }

  close() {
    this.figure.classList.remove("drawing");
    super.close();
  }

  /** @param {PointerEvent} event */
  #worldPointOf(event) {
    const point = this.figure.toWorld(event.clientX, event.clientY);
    return point.map((coordinate) => Number(coordinate.toFixed(POINT_DECIMALS)));
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    const isOnCanvas = press.composedPath()[0] instanceof HTMLCanvasElement;
    if (!this.figure.world || press.button !== 0 || !isOnCanvas) return;
    this.attempt((world) => {
      const drag = this.#useTool(world, this.#worldPointOf(press));
      // A press that starts no stroke goes on to the element, which pans or selects.
      if (!drag) return;
      press.stopPropagation();
      this.#followPointer(press.pointerId, drag);
    });
  }

  /**
   * Carries a stroke on until the pointer is lifted or the panel closes, even outside the canvas.
   * @param {number} pointerId
   * @param {Drag} drag
   */
  #followPointer(pointerId, drag) {
    const stroke = new AbortController();
    const options = { signal: AbortSignal.any([stroke.signal, this.signal]) };
    /** @param {PointerEvent} event */
    const onMove = (event) => {
      if (event.pointerId === pointerId) this.attempt(() => drag(this.#worldPointOf(event)));
    };
    addEventListener("pointermove", onMove, options);
    addEventListener("pointerup", () => stroke.abort(), options);
    addEventListener("pointercancel", () => stroke.abort(), options);
  }

  /**
   * Uses the tool at a point, and returns what dragging on from there does, if anything.
   * @param {World} world
   * @param {Point} at
   * @returns {Drag | undefined}
   */
  #useTool(world, at) {
    const brushRadius = BRUSH_RADIUS / this.figure.camera.scale;
    switch (this.#tool) {
      case "Select":
        return this.#grab(world, at);
      case "Paint":
        return beginPainting(world, this.#prefab, at, brushRadius);
      case "Erase": {
        const obstacle = this.#obstacleAt(world, at);
        if (obstacle) world.removeObstacle(obstacle.id);
        return beginErasing(world, at, brushRadius);
      }
      default: {
        this.#chosenId = world.addObstacle(newObstacle(this.#tool, at, brushRadius));
        const { index, handles } = this.#findChosen(world);
        return beginReshaping(world, index, handles[0]);
      }
    }
  }

  /**
   * Takes hold of a handle of the chosen obstacle. Failing that, it chooses the obstacle at the point.
   * @param {World} world
   * @param {Point} at
   * @returns {Drag | undefined}
   */
  #grab(world, at) {
    const { index, handles } = this.#findChosen(world);
    const tolerance = HANDLE_TOLERANCE / this.figure.camera.scale;
    const handle = handles.find((candidate) => distance(candidate.at, at) < tolerance);
    if (handle) return beginReshaping(world, index, handle);

    const obstacle = this.#obstacleAt(world, at);
    this.#chosenId = obstacle?.id;
    this.figure.redraw();
    return obstacle && beginMoving(world, obstacle, at);
  }

  /**
   * The uppermost obstacle at a point.
   * @param {World} world
   * @param {Point} at
   */
  #obstacleAt(world, at) {
    const tolerance = OBSTACLE_TOLERANCE / this.figure.camera.scale;
    return world.obstacles().findLast((obstacle) => containsPoint(obstacle, at, tolerance));
  }

  /**
   * The chosen obstacle's place in the scene's list, and its handles. There are none if none is chosen.
   * @param {World} world
   */
  #findChosen(world) {
    const obstacles = this.#chosenId === undefined ? [] : world.obstacles();
    const index = obstacles.findIndex(({ id }) => id === this.#chosenId);
    return { index, handles: index < 0 ? [] : handlesOf(obstacles[index]) };
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  onFrame(world, { context, scale }) {
    context.fillStyle = HANDLE_STYLE.fill;
    context.strokeStyle = HANDLE_STYLE.outline;
    context.lineWidth = HANDLE_STYLE.lineWidth / scale;
    for (const { at } of this.#findChosen(world).handles) {
      context.beginPath();
      context.arc(at[0], at[1], HANDLE_STYLE.radius / scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const { prefabs } = world.names();
    if (!prefabs.includes(this.#prefab)) this.#prefab = world.looks()[0]?.prefab ?? prefabs[0];
    /** @param {string} name */
    const choosePrefab = (name) => {
      this.#prefab = name;
    };
    return html`<div class="row">${TOOLS.map((tool) => this.#toolButton(tool))}</div>
      <p class="hint">${TOOL_HINTS[this.#tool]}</p>
      ${this.#tool === "Paint" ? menu("Prefab", prefabs, this.#prefab, choosePrefab) : nothing}
      ${this.#tool === "Select" ? nothing : this.#useInMiddleButton()}
      <h3>Obstacles</h3>
      ${this.#obstacleEditor(world.obstacles())}`;
  }

  /** @param {Tool} tool */
  #toolButton(tool) {
    const choose = () =>
      this.attempt(() => {
        this.#tool = tool;
      });
    return html`<button aria-pressed=${tool === this.#tool} @click=${choose}>${tool}</button>`;
  }

  /** This is the way to use a tool without a pointer. */
  #useInMiddleButton() {
    const { camera } = this.figure;
    const use = () => this.attempt((world) => this.#useTool(world, [camera.x, camera.y]));
    return html`<button @click=${use}>Use it in the middle of the view</button>`;
  }

  /** @param {(Obstacle & { id: number })[]} obstacles */
  #obstacleEditor(obstacles) {
    const names = obstacles.map(({ shape, id }) => `${shape} ${id}`);
    const index = obstacles.findIndex(({ id }) => id === this.#chosenId);
    /** @param {string} name */
    const choose = (name) => {
      this.#chosenId = obstacles[names.indexOf(name)]?.id;
      this.figure.redraw();
      this.update();
    };
    return html`${menu("Chosen", ["none", ...names], names[index] ?? "none", choose)}
      ${index < 0 ? nothing : this.#obstacleFields(obstacles[index], index)}`;
  }

  /**
   * @param {Obstacle & { id: number }} obstacle
   * @param {number} index
   */
  #obstacleFields(obstacle, index) {
    /** @type {SetProperty} */
    const setProperty = (key, readValue) =>
      this.attempt((world) => world.set(`/obstacles/${index}/${key}`, readValue()));
    const remove = () => this.attempt((world) => world.removeObstacle(obstacle.id));
    const fields = html`${schemaFields(variantOf("ObstacleSettings", "shape", obstacle.shape), obstacle, setProperty)}
      <button @click=${remove}>Delete it</button>`;
    // The key gives another obstacle new inputs, so that it does not inherit text typed for this one.
    return keyed(obstacle.id, fields);
  }
}
