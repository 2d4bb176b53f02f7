import { html, nothing, render } from "lit";
import { asError } from "../api/error.js";
import { FlockworkError, replay, restoreWorld } from "../api/index.js";
import { controls, legend, playButton } from "./controls.js";
import { Frames } from "./frames.js";
import { KEYS, listenToKeys, listenToPointer } from "./input.js";
import { Presence } from "./presence.js";
import { applyStage, pick, readSheet, stageOf } from "./sheet.js";
import { inlineScene, load } from "./source.js";
import css from "./styles.css?inline";

/** @import { World } from "../api/world.js" */

/** @type {CSSStyleSheet | undefined} */
let styles;

/** `<flock-work>`: a live figure. */
export class FlockWork extends HTMLElement {
  static observedAttributes = ["scene", "src", "seed", "paused", "controls", "theme"];

  #canvas = document.createElement("canvas");
  #frames = new Frames(this, this.#canvas);
  /** @type {World | null} */
  #world = null;
  #ownsWorld = false;
  #unsubscribe = () => {};
  /** @type {import("./sheet.js").Sheet | undefined} */
  #sheet;
  /** @type {FlockworkError | undefined} */
  #error;
  /** @type {{ text: string, isRefusal: boolean } | undefined} */
  #note;
  /** @type {number | null} */
  #selected = null;
  /** Counts loads, so that a slow one cannot overtake a later one. */
  #generation = 0;
  /** @type {{ promise: Promise<World>, resolve(world: World): void, reject(error: unknown): void, isSettled?: boolean }} */
  #ready = promised();
  #prefersName = false;
  #hasStarted = false;
  #isRenderDue = false;
  /**
   * The run of an element that is out of the page. Unlike a world, it needs no freeing.
   * @type {Uint8Array | undefined}
   */
  #parked;

  constructor() {
    super();
    if (!styles) {
      styles = new CSSStyleSheet();
      styles.replaceSync(css);
    }
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [styles];
    Object.assign(this.#canvas, { tabIndex: 0, role: "img", part: "canvas", className: "picture" });
  }

  /** The world on show. One that is given here is never freed by the element. */
  get world() {
    return this.#world;
  }

  set world(world) {
    if (world === this.#world) return;
    if (world !== null && (typeof world?.subscribe !== "function" || world.freed)) {
      throw new FlockworkError("invalid-value", "world must be a world that has not been freed, or null.");
    }
    this.#expect();
    this.#adopt(world, false);
    if (!world) this.#load();
  }

  /** Resolves with the world once the present scene has loaded, or rejects with its error. */
  get ready() {
    return this.#ready.promise;
  }

  /** The id of the selected agent, or `null`. */
  get selected() {
    return this.#selected;
  }

  set selected(id) {
    if (id !== this.#selected) this.#select(id ?? null);
  }

  /** @returns {import("../render/camera.js").Camera} */
  get camera() {
    return this.#frames.camera;
  }

  /** @param {Partial<import("../render/camera.js").Camera>} view */
  set camera(view) {
    for (const key of /** @type {const} */ (["x", "y", "zoom", "scale"]))
      this.camera[key] = view[key] ?? this.camera[key];
  }

  get scene() {
    return this.getAttribute("scene");
  }

  set scene(name) {
    this.#reflect("scene", name);
  }

  get src() {
    return this.getAttribute("src");
  }

  set src(url) {
    this.#reflect("src", url);
  }

  /** @returns {string | null} */
  get seed() {
    return this.getAttribute("seed");
  }

  /** @param {string | number | null} seed */
  set seed(seed) {
    this.#reflect("seed", seed);
  }

  /** `light`, `dark`, or anything else to follow the page. */
  get theme() {
    return this.getAttribute("theme");
  }

  set theme(theme) {
    this.#reflect("theme", theme);
  }

  get paused() {
    return this.hasAttribute("paused");
  }

  set paused(isPaused) {
    this.toggleAttribute("paused", Boolean(isPaused));
  }

  get controls() {
    return this.hasAttribute("controls");
  }

  set controls(hasControls) {
    this.toggleAttribute("controls", Boolean(hasControls));
  }

  play() {
    this.paused = false;
  }

  pause() {
    this.paused = true;
  }

  /** Pauses, and runs one tick. */
  step() {
    this.pause();
    this.#world?.step();
  }

  /** Starts the run again with the same seed. It returns `ready`. */
  reset() {
    const [world, isGiven] = [this.#world, this.#world && !this.#ownsWorld];
    const [seed, recording] = [world?.seed, isGiven ? world?.recording() : undefined];
    this.#load(recording && (() => replay(recording, { toTick: recording.firstTick })), seed);
    return this.ready;
  }

  /**
   * The world point under a position in the viewport, such as a pointer event's.
   * @param {number} clientX
   * @param {number} clientY
   */
  toWorld(clientX, clientY) {
    const [box, { camera }] = [this.#canvas.getBoundingClientRect(), this];
    return camera.toWorld(
      ((clientX - box.left) / box.width) * camera.width,
      ((clientY - box.top) / box.height) * camera.height,
    );
  }

  /** Draws a frame soon, and so fires `draw`, also while it is paused. */
  redraw() {
    this.#frames.request();
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#canvas.focus(options);
  }

  connectedCallback() {
    // A page may have set properties before the script came.
    for (const key of [...FlockWork.observedAttributes, "world", "selected"].filter((it) => Object.hasOwn(this, it))) {
      const value = Reflect.get(this, key);
      Reflect.deleteProperty(this, key);
      Reflect.set(this, key, value);
    }
    this.#render();
    this.#frames.presence?.end();
    this.#frames.presence = new Presence(this, this.#canvas, () => this.#update());
    this.#listen(this.#frames.presence.signal);
    if (!this.#hasStarted && matchMedia("(prefers-reduced-motion: reduce)").matches) this.pause();
    const [parked, world] = [this.#parked, this.#world];
    this.#hasStarted = true;
    if (!world) this.#load(parked && (() => restoreWorld(parked)));
    else this.#adopt(world, this.#ownsWorld, true);
  }

  disconnectedCallback() {
    this.#frames.presence?.end();
    this.#frames.presence = undefined;
    this.#frames.request();
    // A move within the page is a removal and an insertion in one task.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#generation++;
      this.#unsubscribe();
      this.#frames.show(null);
      if (!this.#ownsWorld) return;
      const parked = this.#ready.isSettled ? this.#world?.snapshot() : undefined;
      this.#adopt(null, false);
      this.#parked = parked;
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} after
   */
  attributeChangedCallback(name, before, after) {
    if (before === after) return;
    if (name === "scene" || name === "src") this.#prefersName = name === "scene" && this.#hasStarted;
    if (name === "scene" || name === "src" || name === "seed") {
      this.#parked = undefined;
      if (this.#frames.presence) this.#load();
    }
    this.#update();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #reflect(name, value) {
    if (value == null) this.removeAttribute(name);
    else this.setAttribute(name, String(value));
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const { camera } = this;
    /** @param {number[] | null} at */
    const hover = (at) => {
      const sensed =
        at && this.#sheet?.looks.some((look) => look.sensesPlayer) && at.every((it) => Math.abs(it) <= 1e6) ? at : null;
      // More digits than a pixel can tell would only lengthen a shared link.
      const digits = Math.min(9, Math.max(0, Math.ceil(Math.log10(camera.scale))));
      if (sensed || this.#isHovering)
        this.#world?.setPlayer(sensed ? sensed.map((it) => Number(it.toFixed(digits))) : null);
      this.#isHovering = Boolean(sensed);
    };
    /** @param {number[]} at */
    const tap = (at) => {
      const id = this.#world && this.#sheet ? pick(this.#world, this.#sheet.looks, at, 14 / camera.scale) : null;
      if (this.#select(id) && id !== null && this.#selected === id && this.#world?.inspect(id).body === "walker")
        this.#world.hit(id);
    };
    listenToPointer(this, this.#canvas, { hover, tap }, signal);
    const next = () => {
      const ids = this.#world?.agents().id;
      this.#select(ids?.find((id) => id > (this.#selected ?? 0)) ?? ids?.[0] ?? null);
    };
    const hit = () => this.#selected !== null && this.#attempt((world) => world.hit(Number(this.#selected)));
    listenToKeys(
      this,
      this.#canvas,
      { next, hit, escape: () => (this.#selected === null ? this.#canvas.blur() : this.#select(null)) },
      signal,
    );

    let inline = inlineScene(this);
    const children = new MutationObserver(() => {
      if (inline !== inlineScene(this) && !this.scene && !this.src) this.#load();
      inline = inlineScene(this);
    });
    children.observe(this, { childList: true, subtree: true, characterData: true });
    signal.addEventListener("abort", () => children.disconnect());
  }

  #isHovering = false;

  /**
   * False if a listener has cancelled the event, and with it the hit that a click deals.
   * @param {number | null} id
   */
  #select(id) {
    this.#selected = id;
    this.#frames.request();
    return this.dispatchEvent(new CustomEvent("select", { detail: id === null ? null : { id }, cancelable: true }));
  }

  /** Gives up on any load under way, and has `ready` wait for the next world. */
  #expect() {
    if (this.#ready.isSettled) this.#ready = promised();
    this.#parked = undefined;
    return ++this.#generation;
  }

  /**
   * @param {() => Promise<World>} [resume] A way to the world to try before the attributes.
   * @param {number} [seed]
   */
  async #load(resume, seed) {
    const generation = this.#expect();
    // Several attributes often change together.
    await undefined;
    if (generation !== this.#generation || !this.isConnected) return;
    try {
      const resumed = await resume?.().catch(() => undefined);
      const world = resumed ?? (await load(this, { prefersName: this.#prefersName, seed }));
      if (generation !== this.#generation) return world.free();
      this.#adopt(world, true, Boolean(resumed));
      const first = this.#sheet?.stages[0];
      if (!resumed && first && Object.keys(first.set).length) this.#attempt((it) => applyStage(it, first));
    } catch (thrown) {
      if (generation !== this.#generation) return;
      this.#adopt(null, false);
      this.#error = asError(thrown);
      this.#render();
      this.#ready.isSettled = true;
      this.#ready.reject(this.#error);
      this.dispatchEvent(new CustomEvent("error", { detail: this.#error }));
    }
  }

  /**
   * @param {World | null} world
   * @param {boolean} isOwned
   * @param {boolean} [continues] Whether it is the run that was on show before.
   */
  #adopt(world, isOwned, continues = false) {
    const [old, framing] = [this.#world, this.#sheet?.framing];
    this.#unsubscribe();
    if (this.#ownsWorld && old !== world) old?.free();
    if (world?.freed) return this.#load();
    [this.#world, this.#ownsWorld, this.#error] = [world, isOwned, undefined];
    this.#frames.show(this.isConnected ? world : null);
    if (old !== world) this.#note = undefined;
    this.#sheet = world ? readSheet(world) : undefined;
    if (!world) return this.#update();
    if (this.isConnected) this.#unsubscribe = world.subscribe(() => this.#changed(world));
    // Another point of the same run keeps the reader's view and selection.
    if (framing !== this.#sheet?.framing || (isOwned && !continues)) this.#frames.reframe();
    if (isOwned && !continues) this.selected = null;
    this.#checkSelection();
    this.#render();
    // After a move, `ready` may be waiting for another world than this one.
    if (this.#ready.isSettled || old === world) return;
    this.#ready.isSettled = true;
    this.#ready.resolve(world);
    this.dispatchEvent(new Event("load"));
  }

  #checkSelection() {
    if (this.#selected !== null && !this.#world?.view().id.includes(this.#selected)) this.#select(null);
  }

  /** @param {World} world */
  #changed(world) {
    if (world.freed) return this.#adopt(null, false);
    if (world.revision === this.#sheet?.revision) this.#frames.request();
    else this.#update();
  }

  /** @type {import("./controls.js").Attempt} */
  #attempt = (change) => {
    try {
      const text = this.#world && change(this.#world);
      this.#note = text ? { text, isRefusal: false } : undefined;
    } catch (thrown) {
      this.#note = { text: asError(thrown).message, isRefusal: true };
    }
    this.#update();
  };

  /** Many edits in one task cost one reading of the scene. */
  #update() {
    this.#frames.request();
    if (this.#isRenderDue) return;
    this.#isRenderDue = true;
    queueMicrotask(() => {
      this.#isRenderDue = false;
      const [world, before] = [this.#world, this.#sheet];
      if (world && !world.freed && world.revision !== before?.revision) {
        this.#sheet = readSheet(world);
        if (this.#sheet.framing !== before?.framing) this.#frames.reframe();
        this.#checkSelection();
      }
      if (!world?.freed) this.#render();
    });
  }

  #render() {
    const [sheet, frames] = [this.#sheet, this.#frames];
    frames.isDark = this.theme === "dark" || (this.theme !== "light" && Boolean(frames.presence?.isPageDark));
    frames.timeScale = sheet?.timeScale ?? 1;
    const caption = this.#note?.text ?? sheet?.stages[stageOf(sheet)]?.caption ?? sheet?.caption ?? "";
    const census = sheet?.legend.map(({ label, count }) => `${count} ${label}`).join(", ");
    this.#canvas.ariaLabel = sheet
      ? `${sheet.title ?? "Flockwork"}: a ${this.paused ? "paused" : "running"} simulation of ${sheet.count} agents${census ? ` (${census})` : ""}. ${KEYS}`
      : "A Flockwork simulation that has not started.";
    const template = html`<div part="frame" class="frame ${frames.isDark ? "dark" : ""}">
      <div part="stage" class="stage">
        ${this.#canvas} ${sheet ? legend(sheet, frames.isDark) : nothing}
        ${sheet && (this.controls || sheet.showRate) ? html`<p part="seed" class="seed">${sheet.showRate ? frames.rate : nothing}seed ${this.#world?.seed}</p>` : nothing}
        ${sheet && !this.controls && this.paused ? playButton(this) : nothing}
        ${this.#error ? html`<p part="error" class="error" role="alert">Flockwork: ${this.#error.message}</p>` : nothing}
      </div>
      <div part="panel" class="panel">
        <p part="caption" class="caption ${this.#note?.isRefusal ? "refused" : ""}" aria-live="polite" ?hidden=${!caption}>${caption}</p>
        ${sheet && this.controls ? controls(this, sheet, this.#attempt) : nothing}
      </div>
    </div>`;
    render(template, /** @type {ShadowRoot} */ (this.shadowRoot));
  }
}

function promised() {
  /** @type {any} */
  const ready = {};
  ready.promise = new Promise((resolve, reject) => Object.assign(ready, { resolve, reject }));
  // The element shows the error and fires an event, so nobody has to await this.
  ready.promise.catch(() => {});
  return ready;
}
