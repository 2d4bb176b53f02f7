// The Tools panel: it paints and erases agents, and draws, moves, reshapes and deletes obstacles.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { centerOf, containsPoint, distance, handlesOf } from "../obstacle-geometry.js";
import { listenToStrokes, rounded } from "../stroke-input.js";
import { beginErasing, beginMoving, beginPainting, beginReshaping, eraseAlong } from "../strokes.js";
import { menu } from "../widgets/inputs.js";
import { schemaFields, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { Obstacle, Point, World } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { Drag } from "../strokes.js" */

const TOOL_HINTS = {
  Select: "Drag an obstacle to move it, or its handles to reshape it. Elsewhere, a drag pans.",
  Paint: "Drag to paint agents.",
  Erase: "Drag over agents to remove them. A click on an obstacle removes it, unless it hits an agent.",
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

const CROSS_RADIUS = 9;
/** An arrow key moves the view, or the chosen obstacle, this far. */
const KEY_STEP = 20;

/** @type {Record<string, Point>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** New sizes are rounded, so that the scene stays readable. */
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

  /**
   * What the stroke that is under way does as it is dragged on.
   * @type {Drag | undefined}
   */
  #drag;
  /** Whether the last input was a key. The cross that keys aim with is shown only then. */
  #isUsingKeys = false;

  open() {
    const handlers = {
      claims: (/** @type {Point} */ at) => this.#claims(at),
      tap: (/** @type {Point} */ at) => this.attempt((world) => this.#tap(world, at)),
      begin: (/** @type {Point} */ at) => this.attempt((world) => this.#begin(world, at)),
      drag: (/** @type {Point} */ to) => this.#drag && this.attempt(() => this.#drag?.(to)),
    };
    listenToStrokes(this.figure, handlers, this.signal);
    // In another world, the same id may be that of another obstacle.
    this.listen("load", () => this.#choose(undefined));
    const options = { capture: true, signal: this.signal };
    addEventListener("keydown", (event) => this.#onKey(event), options);
    addEventListener("pointerdown", () => this.#setUsingKeys(false), options);
    // The stage then shows a crosshair as its cursor.
    this.figure.classList.add("drawing");
    super.open();
  }

  close() {
    this.figure.classList.remove("drawing");
    super.close();
  }

  get #brushRadius() {
    return BRUSH_RADIUS / this.figure.camera.scale;
  }

  /** @param {boolean} isUsingKeys */
  #setUsingKeys(isUsingKeys) {
    this.#isUsingKeys = isUsingKeys;
    this.figure.redraw();
  }

  /**
   * The keys work on the stage and on the panel's buttons alike, so nobody has to tab between the two.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    this.#setUsingKeys(true);
    const [target] = event.composedPath();
    const isOnStage = target instanceof HTMLCanvasElement;
    const isOnButton = target instanceof HTMLButtonElement && this.host.contains(target);
    const isOnMenu = target instanceof HTMLSelectElement && this.host.contains(target);
    const direction = ARROW_DIRECTIONS[event.key];

    if (["Delete", "Backspace"].includes(event.key) && (isOnStage || isOnButton || isOnMenu)) {
      this.#withChosen((world, { id }) => world.removeObstacle(id));
    } else if (direction && event.shiftKey && (isOnStage || isOnButton)) {
      this.#withChosen((world, obstacle) => this.#nudge(world, obstacle, direction));
    } else if (direction && isOnButton) {
      this.figure.camera.pan(-KEY_STEP * direction[0], KEY_STEP * direction[1]);
    } else if (event.key === "Enter" && isOnStage) {
      this.#useInMiddle();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {(world: World, obstacle: Obstacle & { id: number }) => void} edit */
  #withChosen(edit) {
    this.attempt((world) => {
      const obstacle = world.obstacles().find(({ id }) => id === this.#chosenId);
      if (obstacle) edit(world, obstacle);
    });
  }

  /**
   * @param {World} world
   * @param {Obstacle & { id: number }} obstacle
   * @param {Point} direction
   */
  #nudge(world, obstacle, direction) {
    const step = KEY_STEP / this.figure.camera.scale;
    const center = centerOf(obstacle).map((coordinate, axis) => coordinate + step * direction[axis]);
    world.moveObstacle(obstacle.id, rounded(center));
  }

  #useInMiddle() {
    const { camera } = this.figure;
    this.attempt((world) => this.#tap(world, rounded([camera.x, camera.y])));
  }

  /**
   * With Select, a press beside every obstacle is left to the element, which pans or selects an agent.
   * @param {Point} at
   */
  #claims(at) {
    const world = /** @type {World} */ (this.figure.world);
    const isClaimed = this.#tool !== "Select" || Boolean(this.#handleAt(world, at) ?? this.#obstacleAt(world, at));
    if (!isClaimed) this.#choose(undefined);
    return isClaimed;
  }

  /** @param {number | undefined} id */
  #choose(id) {
    this.#chosenId = id;
    this.figure.redraw();
    this.update();
  }

  /**
   * @param {World} world
   * @param {Point} at
   */
  #tap(world, at) {
    if (this.#tool !== "Erase") {
      this.#begin(world, at);
    } else if (eraseAlong(world, at, at, this.#brushRadius) === 0) {
      const obstacle = this.#obstacleAt(world, at);
      if (obstacle) world.removeObstacle(obstacle.id);
    }
  }

  /**
   * @param {World} world
   * @param {Point} at
   */
  #begin(world, at) {
    // If the tool is refused, the last stroke must not go on in its place.
    this.#drag = undefined;
    this.#drag = this.#useTool(world, at);
  }

  /**
   * Uses the tool at a point, and returns what dragging on from there does, if anything.
   * @param {World} world
   * @param {Point} at
   * @returns {Drag | undefined}
   */
  #useTool(world, at) {
    switch (this.#tool) {
      case "Select":
        return this.#grab(world, at);
      case "Paint":
        return beginPainting(world, this.#prefab, at, this.#brushRadius);
      case "Erase":
        return beginErasing(world, at, this.#brushRadius);
      default: {
        this.#chosenId = world.addObstacle(newObstacle(this.#tool, at, this.#brushRadius));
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
    const handle = this.#handleAt(world, at);
    if (handle) return beginReshaping(world, this.#findChosen(world).index, handle);

    const obstacle = this.#obstacleAt(world, at);
    this.#choose(obstacle?.id);
    return obstacle && beginMoving(world, obstacle, at);
  }

  /**
   * @param {World} world
   * @param {Point} at
   */
  #handleAt(world, at) {
    const tolerance = HANDLE_TOLERANCE / this.figure.camera.scale;
    return this.#findChosen(world).handles.find((handle) => distance(handle.at, at) < tolerance);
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
    if (this.#isUsingKeys) this.#drawCross(context, CROSS_RADIUS / scale);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} radius
   */
  #drawCross(context, radius) {
    const { x, y } = this.figure.camera;
    context.strokeStyle = getComputedStyle(this.host).color;
    context.beginPath();
    context.moveTo(x - radius, y);
    context.lineTo(x + radius, y);
    context.moveTo(x, y - radius);
    context.lineTo(x, y + radius);
    context.stroke();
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
      <button @click=${() => this.#useInMiddle()}>Use it in the middle of the view</button>
      <p class="hint keys-only">Arrow keys move the view, or with Shift the chosen obstacle. Delete removes that.</p>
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

  /** @param {(Obstacle & { id: number })[]} obstacles */
  #obstacleEditor(obstacles) {
    const names = obstacles.map(({ shape, id }) => `${shape} ${id}`);
    const index = obstacles.findIndex(({ id }) => id === this.#chosenId);
    /** @param {string} name */
    const choose = (name) => this.#choose(obstacles[names.indexOf(name)]?.id);
    return html`${menu("Chosen", ["none", ...names], names[index] ?? "none", choose)}
      ${index < 0 ? nothing : this.#obstacleFields(obstacles[index], index)}`;
  }

  /**
   * @param {Obstacle & { id: number }} obstacle
   * @param {number} index
   */
  #obstacleFields(obstacle, index) {
    const definition = variantOf("ObstacleSettings", "shape", obstacle.shape);
    const remove = () => this.attempt((world) => world.removeObstacle(obstacle.id));
    const attempt = this.attempt.bind(this);
    const fields = html`${schemaFields(definition, obstacle, { pointer: `/obstacles/${index}`, attempt })}
      <button @click=${remove}>Delete it</button>`;
    // The key gives another obstacle new inputs, so that it does not inherit text typed for this one.
    return keyed(obstacle.id, fields);
  }
}
