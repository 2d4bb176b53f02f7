// The Tools panel: it paints and erases agents, and draws, moves, reshapes and deletes obstacles.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { moveEye } from "../../element/keys.js";
import { aimAt } from "../aim.js";
import { centerOf, handlesOf, rotate, rounded } from "../obstacle-geometry.js";
import { drawGrid, drawPlumbLine, drawRing } from "../space/guides.js";
import { handlesInSpace, outlineHeight } from "../space/space-handles.js";
import { listenToStrokes } from "../stroke-input.js";
import { BRUSH_RADIUS, beginErasing, beginMoving, beginPainting, beginReshaping, eraseAlong } from "../strokes.js";
import { drawCross, drawHandles } from "../tool-marks.js";
import { inputOf, menu } from "../widgets/inputs.js";
import { schemaFields, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { Obstacle, Point, World } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { Aim } from "../aim-types.js" */
/** @import { StrokeHandlers } from "../stroke-input.js" */
/** @import { Drag } from "../strokes.js" */

/** The tools of a plane world. */
const PLANE_HINTS = {
  Select: "Drag an obstacle to move it, or its handles to reshape it. Elsewhere, a drag pans.",
  Paint: "Drag to paint agents.",
  Erase: "Drag over agents to remove them. A click on an obstacle removes it, unless it hits an agent.",
  Wall: "Drag from one end to the other.",
  Disc: "Drag from the centre outward.",
  Box: "Drag from the centre to a corner.",
};

const UPRIGHT_HINT = "It stands on the grid, and has no end until you give it a Bottom or a Top.";

/** Those of a world of three dimensions. */
const SPACE_HINTS = {
  Select: "Drag an obstacle to move it at its height, or its handles to reshape or lift it. Elsewhere, a drag orbits.",
  Paint: "Drag on the grid to paint agents.",
  Erase: PLANE_HINTS.Erase,
  Wall: `${PLANE_HINTS.Wall} ${UPRIGHT_HINT}`,
  Disc: `${PLANE_HINTS.Disc} ${UPRIGHT_HINT}`,
  Box: `${PLANE_HINTS.Box} ${UPRIGHT_HINT}`,
  Sphere: "Drag from the centre, which is on the grid, outward.",
  Orbit: "Drag, or press the arrow keys, to go round. Two fingers pan and zoom, with any tool.",
};

/** @typedef {keyof typeof SPACE_HINTS} Tool */

/**
 * These put something on a level plane. In three dimensions, the first two can do so above the ground.
 * @type {Tool[]}
 */
const PLACING_TOOLS = ["Paint", "Sphere", "Wall", "Disc", "Box"];
const RAISABLE_TOOLS = PLACING_TOOLS.slice(0, 2);

const OFF_GRID_NOTE = "That is beyond the grid's horizon, so nothing is put there. Orbit to look down on the grid.";
const HEIGHT_ADVICE = "To work in the air, give it a Height.";

/** A press this many CSS pixels from an obstacle or a handle grabs it. A handle is small, so it gets more room. */
const OBSTACLE_TOLERANCE = BRUSH_RADIUS / 3;
const HANDLE_TOLERANCE = BRUSH_RADIUS / 1.5;

/** An arrow key moves the view, or the chosen obstacle, this many CSS pixels. */
const KEY_STEP = 20;

/** @type {Record<string, Point>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** New sizes are rounded, so that the scene stays readable. */
const SIZE_DIGITS = 2;

/**
 * A new obstacle of about the brush's size, before it is dragged into shape.
 * @param {"Wall" | "Disc" | "Box" | "Sphere"} tool
 * @param {Point} point
 * @param {number} brushRadius In world units.
 * @returns {Obstacle}
 */
function newObstacle(tool, point, brushRadius) {
  const radius = Number(brushRadius.toPrecision(SIZE_DIGITS));
  // An outline has no z, so it also suits a plane world.
  const at = point.slice(0, 2);
  switch (tool) {
    case "Wall":
      return { shape: "segment", from: at, to: [at[0] + 2 * radius, at[1]], thickness: radius / 4 };
    case "Disc":
      return { shape: "circle", at, radius };
    case "Box":
      return { shape: "box", at, size: [2 * radius, 2 * radius] };
    case "Sphere":
      return { shape: "sphere", at: point, radius };
  }
}

export default class ToolsPanel extends Panel {
  /** @type {Tool} */
  #tool = "Select";
  /** The prefab that Paint spawns. */
  #prefab = "";
  /** The z at which Paint and Sphere act. */
  #height = 0;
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
  /**
   * The pixel that the pointer is over, if it is on the stage.
   * @type {[number, number] | undefined}
   */
  #hoverPixel;
  /** Why the last press did nothing, if it did not. */
  #note = "";

  open() {
    /** @type {StrokeHandlers} */
    const handlers = {
      claims: (aim) => this.#claims(aim),
      tap: (aim) => this.attempt((world) => this.#tap(world, aim)),
      begin: (aim) => this.attempt((world) => this.#begin(world, aim)),
      drag: (aim) => this.#drag && this.attempt(() => this.#drag?.(aim)),
      hover: (aim) => this.#hover(aim),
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

  /** The z of the level plane that the tool acts on. */
  get #gridHeight() {
    return RAISABLE_TOOLS.includes(this.#tool) ? this.#height : 0;
  }

  get #showsGrid() {
    return this.figure.camera.orbits && PLACING_TOOLS.includes(this.#tool);
  }

  /** @param {Aim | undefined} aim */
  #hover(aim) {
    this.#hoverPixel = aim?.pixel;
    if (this.#showsGrid) this.figure.redraw();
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
    const { camera } = this.figure;

    if (["Delete", "Backspace"].includes(event.key) && (isOnStage || isOnButton || isOnMenu)) {
      this.#withChosen((world, { id }) => world.removeObstacle(id));
    } else if (direction && this.#tool === "Orbit" && (isOnStage || isOnButton)) {
      moveEye(camera, event, direction[0], direction[1]);
    } else if (direction && event.shiftKey && (isOnStage || isOnButton)) {
      this.#withChosen((world, obstacle) => this.#nudge(world, obstacle, direction));
    } else if (direction && (isOnButton || (isOnStage && camera.orbits))) {
      // In three dimensions the element would orbit, which leaves the cross on the same point.
      camera.pan(-KEY_STEP * direction[0], KEY_STEP * direction[1]);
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
  #nudge(world, obstacle, [right, away]) {
    const { scale, yaw } = this.figure.camera;
    const step = KEY_STEP / scale;
    const [x, y] = centerOf(obstacle);
    // The directions are those of the view, from whichever side it looks.
    const [alongX, alongY] = rotate([right, away], yaw);
    world.moveObstacle(obstacle.id, rounded([x + step * alongX, y + step * alongY]));
  }

  #useInMiddle() {
    const aim = aimAt(this.figure.camera);
    if (this.#canPlaceAt(aim)) this.attempt((world) => this.#tap(world, aim));
  }

  /**
   * Whether the tool has the point that it needs, if it needs one. If not, the panel says so.
   * @param {Aim} aim
   */
  #canPlaceAt(aim) {
    const isOffGrid = this.#showsGrid && !aim.pointAt(this.#gridHeight);
    const note = RAISABLE_TOOLS.includes(this.#tool) ? `${OFF_GRID_NOTE} ${HEIGHT_ADVICE}` : OFF_GRID_NOTE;
    this.#note = isOffGrid ? note : "";
    this.update();
    return !isOffGrid;
  }

  /**
   * A press that the tool has no use for is left to the element, which moves the view or selects an agent.
   * @param {Aim} aim
   */
  #claims(aim) {
    if (this.#tool === "Orbit") return false;
    if (this.#tool !== "Select") return this.#canPlaceAt(aim);
    const world = /** @type {World} */ (this.figure.world);
    const isClaimed = Boolean(this.#handleAt(world, aim) ?? aim.findObstacle(world, OBSTACLE_TOLERANCE));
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
   * @param {Aim} aim
   */
  #tap(world, aim) {
    if (this.#tool !== "Erase") {
      this.#begin(world, aim);
    } else if (eraseAlong(world, aim, aim) === 0) {
      const grip = aim.findObstacle(world, OBSTACLE_TOLERANCE);
      if (grip) world.removeObstacle(grip.obstacle.id);
    }
  }

  /**
   * @param {World} world
   * @param {Aim} aim
   */
  #begin(world, aim) {
    // If the tool is refused, the last stroke must not go on in its place.
    this.#drag = undefined;
    this.#drag = this.#useTool(world, aim);
  }

  /**
   * Uses the tool, and returns what dragging on from there does, if anything.
   * @param {World} world
   * @param {Aim} aim
   * @returns {Drag | undefined}
   */
  #useTool(world, aim) {
    switch (this.#tool) {
      case "Select":
        return this.#grab(world, aim);
      case "Paint":
        return beginPainting(world, this.#prefab, aim, this.#gridHeight);
      case "Erase":
        return beginErasing(world, aim);
      case "Orbit":
        return undefined;
      default: {
        const at = aim.pointAt(this.#gridHeight);
        if (!at) return undefined;
        this.#chosenId = world.addObstacle(newObstacle(this.#tool, at, aim.lengthOf(BRUSH_RADIUS, at)));
        const { index, handles } = this.#findChosen(world);
        // The pointer holds the point that it pressed, and not the one where the new handle lies.
        return beginReshaping(world, index, { ...handles[0], at });
      }
    }
  }

  /**
   * Takes hold of a handle of the chosen obstacle. Failing that, it chooses the obstacle that is aimed at.
   * @param {World} world
   * @param {Aim} aim
   * @returns {Drag | undefined}
   */
  #grab(world, aim) {
    const handle = this.#handleAt(world, aim);
    if (handle) return beginReshaping(world, this.#findChosen(world).index, handle);

    const grip = aim.findObstacle(world, OBSTACLE_TOLERANCE);
    this.#choose(grip?.obstacle.id);
    return grip && beginMoving(world, grip, aim);
  }

  /**
   * @param {World} world
   * @param {Aim} aim
   */
  #handleAt(world, aim) {
    return this.#findChosen(world).handles.find((handle) => aim.isNear(handle.at, HANDLE_TOLERANCE));
  }

  /**
   * The chosen obstacle, its place in the scene's list, and its handles. There are none if none is chosen.
   * @param {World} world
   */
  #findChosen(world) {
    const obstacles = this.#chosenId === undefined ? [] : world.obstacles();
    const index = obstacles.findIndex(({ id }) => id === this.#chosenId);
    if (index < 0) return { index, handles: [] };
    const obstacle = obstacles[index];
    const { camera } = this.figure;
    return { obstacle, index, handles: camera.orbits ? handlesInSpace(obstacle, camera) : handlesOf(obstacle) };
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  onFrame(world, { context }) {
    const { camera } = this.figure;
    const { obstacle, handles } = this.#findChosen(world);
    // The marks have their sizes in CSS pixels, in the plane as in space.
    const pixelRatio = context.canvas.width / camera.width;
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    if (camera.orbits) this.#drawGuides(world, context, obstacle);
    drawHandles(context, camera, handles);
    if (this.#isUsingKeys) drawCross(context, camera, getComputedStyle(this.host).color);
  }

  /**
   * @param {World} world
   * @param {CanvasRenderingContext2D} context
   * @param {Obstacle | undefined} chosen
   */
  #drawGuides(world, context, chosen) {
    const { camera } = this.figure;
    context.strokeStyle = getComputedStyle(this.host).getPropertyValue("--accent");
    if (chosen) drawPlumbLine(context, camera, [...centerOf(chosen).slice(0, 2), outlineHeight(chosen)]);
    if (!this.#showsGrid) return;

    drawGrid(context, camera, this.#gridHeight, world.get("/bounds"));
    if (!this.#isUsingKeys && !this.#hoverPixel) return;
    const aim = aimAt(camera, this.#isUsingKeys ? undefined : this.#hoverPixel);
    const at = aim.pointAt(this.#gridHeight);
    if (!at) return;
    drawRing(context, camera, at, aim.lengthOf(BRUSH_RADIUS, at));
    drawPlumbLine(context, camera, at);
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const isInSpace = world.dimensions === 3;
    /** @type {Partial<Record<Tool, string>>} */
    const hints = isInSpace ? SPACE_HINTS : PLANE_HINTS;
    const tools = /** @type {Tool[]} */ (Object.keys(hints));
    if (!tools.includes(this.#tool)) this.#tool = "Select";
    const { prefabs } = world.names();
    if (!prefabs.includes(this.#prefab)) this.#prefab = world.looks()[0]?.prefab ?? prefabs[0];
    /** @param {string} name */
    const choosePrefab = (name) => {
      this.#prefab = name;
    };
    return html`<div class="row">${tools.map((tool) => this.#toolButton(tool))}</div>
      <p class="hint">${hints[this.#tool]}</p>
      ${isInSpace ? html`<p class="report" role="status">${this.#note}</p>` : nothing}
      ${this.#tool === "Paint" ? menu("Prefab", prefabs, this.#prefab, choosePrefab) : nothing}
      ${isInSpace && RAISABLE_TOOLS.includes(this.#tool) ? this.#heightField() : nothing}
      ${this.#tool === "Orbit" ? nothing : this.#keyboardUse()}
      ${isInSpace ? html`<p class="hint keys-only">With any tool, Alt and a drag orbit, and Shift and a drag pan.</p>` : nothing}
      <h3>Obstacles</h3>
      ${this.#obstacleEditor(world)}`;
  }

  #keyboardUse() {
    return html`<button @click=${() => this.#useInMiddle()}>Use it in the middle of the view</button>
      <p class="hint keys-only">Arrow keys move the view, or with Shift the chosen obstacle. Delete removes that.</p>`;
  }

  #heightField() {
    /** @param {Event} event */
    const onInput = (event) => {
      this.#height = inputOf(event).valueAsNumber || 0;
      this.#note = "";
      this.figure.redraw();
      this.update();
    };
    // The attribute is only the input's first value, so a render never replaces a number that is half typed.
    const input = html`<input type="number" step="any" placeholder="0" value=${this.#height} @input=${onInput}>`;
    return html`<label class="field" title="The z of the grid. The ground is at 0."><span>Height</span>${input}</label>`;
  }

  /** @param {Tool} tool */
  #toolButton(tool) {
    const choose = () =>
      this.attempt(() => {
        this.#tool = tool;
        this.#note = "";
        this.figure.redraw();
      });
    return html`<button aria-pressed=${tool === this.#tool} @click=${choose}>${tool}</button>`;
  }

  /** @param {World} world */
  #obstacleEditor(world) {
    const obstacles = world.obstacles();
    const names = obstacles.map(({ shape, id }) => `${shape} ${id}`);
    const index = obstacles.findIndex(({ id }) => id === this.#chosenId);
    /** @param {string} name */
    const choose = (name) => this.#choose(obstacles[names.indexOf(name)]?.id);
    return html`${menu("Chosen", ["none", ...names], names[index] ?? "none", choose)}
      ${index < 0 ? nothing : this.#obstacleFields(obstacles[index], index, world.dimensions)}`;
  }

  /**
   * @param {Obstacle & { id: number }} obstacle
   * @param {number} index
   * @param {number} dimensions
   */
  #obstacleFields(obstacle, index, dimensions) {
    const definition = variantOf("ObstacleSettings", "shape", obstacle.shape);
    const remove = () => this.attempt((world) => world.removeObstacle(obstacle.id));
    const attempt = this.attempt.bind(this);
    const fields = html`${schemaFields(definition, obstacle, { pointer: `/obstacles/${index}`, attempt, dimensions })}
      <button @click=${remove}>Delete it</button>`;
    // The key gives another obstacle new inputs, so that it does not inherit text typed for this one.
    return keyed(obstacle.id, fields);
  }
}
