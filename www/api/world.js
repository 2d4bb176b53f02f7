import { loadSandbox } from "#sandbox-loader";
import { readText } from "../wasm/bindings.js";
import { bytes, callable, isBinary, options, plain, text, whole } from "./arguments.js";
import { memory } from "./loading/core.js";
import { asError, FlockworkError, guarded } from "./error.js";
import { PixelLayer } from "./pixel-layer.js";

/** @import { RawWorld } from "../wasm/bindings.js" */
/** @import { Host } from "./host/host.js" */
/** @import * as T from "./types.js" */

/** One simulation. Make it with `createWorld`, `restoreWorld` or `replay`. */
export class World {
  /** @type {RawWorld | undefined} */
  #raw;
  #host;
  #isBusy = false;
  #revision = 0;
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /**
   * @param {any} raw
   * @param {any} host
   */
  constructor(raw, host) {
    this.#raw = raw;
    this.#host = /** @type {Host} */ (host);
  }

  /**
   * The one way into the wasm object.
   * @template R
   * @param {(raw: RawWorld) => R} call
   */
  #use(call) {
    if (!this.#raw) throw new FlockworkError("wrong-state", "This world has been freed.");
    if (this.#isBusy) {
      this.#host.hasTrespassed = true;
      throw new FlockworkError("wrong-state", "A brain or an action cannot call into its own world.");
    }
    this.#isBusy = true;
    try {
      return call(this.#raw);
    } catch (thrown) {
      throw asError(thrown);
    } finally {
      this.#isBusy = false;
    }
  }

  #notify() {
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (thrown) {
        console.error(thrown);
      }
    }
  }

  /**
   * @param {string} op
   * @param {object} args
   * @param {() => void} [commit] What goes with the edit on this side.
   */
  #edit(op, args, commit) {
    return this.#apply({ op, ...plain(args) }, commit);
  }

  /**
   * @param {{ op: string }} edit
   * @param {() => void} [commit]
   */
  #apply(edit, commit) {
    const reply = JSON.parse(this.#use((raw) => raw.apply(JSON.stringify(edit))));
    commit?.();
    if (edit.op !== "setPlayer") this.#revision++;
    this.#notify();
    return reply;
  }

  /**
   * @param {string} question
   * @param {string} [about]
   */
  #ask(question, about, id = 0) {
    return JSON.parse(this.#use((raw) => raw.query(question, about, id)));
  }

  /** How many ticks have run. */
  get tick() {
    return this.#use((raw) => raw.clock(0));
  }

  /** The seconds simulated so far. */
  get time() {
    return this.#use((raw) => raw.clock(1));
  }

  /** How many agents there are. */
  get count() {
    return this.#use((raw) => raw.clock(2));
  }

  /** The seed of the run, an unsigned 32-bit integer. */
  get seed() {
    return this.#use((raw) => raw.clock(3));
  }

  /** The seconds in a tick. */
  get dt() {
    return this.#use((raw) => raw.clock(4));
  }

  /** Grows with every edit but `setPlayer`. While it stands, looks, obstacles and settings do too. */
  get revision() {
    return this.#revision;
  }

  /** Whether `free` has been called. */
  get freed() {
    return !this.#raw;
  }

  /**
   * For a world replayed to the end, whether it reached the recording's hash; otherwise `null`.
   * @returns {boolean | null}
   */
  get matchesRecording() {
    return this.#ask("matchesRecording");
  }

  /**
   * Where the player is, or `null`.
   * @returns {T.Point | null}
   */
  get player() {
    return this.#ask("player");
  }

  /** Runs so many ticks. */
  step(ticks = 1) {
    whole(ticks, "ticks", Number.MAX_SAFE_INTEGER);
    this.#use((raw) => raw.step(ticks));
    this.#notify();
  }

  /** Like `step`, and returns the milliseconds that each phase took. */
  profile(ticks = 1) {
    whole(ticks, "ticks", Number.MAX_SAFE_INTEGER);
    const [index, think, move, collide] = this.#use((raw) => raw.profile(ticks));
    this.#notify();
    return { index, think, move, collide };
  }

  /** Releases the world's memory. Calling it again does nothing. */
  free() {
    if (!this.#raw) return;
    this.#use((raw) => raw.free());
    this.#raw = undefined;
    this.#host.sandboxed.clear();
    this.#notify();
    this.#listeners.clear();
  }

  /**
   * Calls `listener` after each `step`, each edit, and `free`.
   * @param {() => void} listener
   * @returns {() => void} Ends the subscription.
   */
  subscribe(listener) {
    this.#listeners.add(callable(listener, "listener"));
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Copies of all agents, or of those that carry a label, in id order.
   * @param {string} [group]
   * @returns {T.Agents}
   */
  agents(group) {
    const [count, id, ...floats] = this.#use((raw) => raw.agents(group == null ? undefined : text(group, "group")));
    const [x, y, heading, speed] = floats.map((address) => new Float32Array(memory.buffer, address, count).slice());
    return { count, id: new Uint32Array(memory.buffer, id, count).slice(), x, y, heading, speed };
  }

  /**
   * The live columns, for a renderer. They are valid until the next call into the library.
   * @returns {T.View}
   */
  view() {
    const [count, ids, looks, poses, ...floats] = this.#use((raw) => raw.view());
    const [x, y, dirX, dirY, speed] = floats.map((address) => new Float32Array(memory.buffer, address, count));
    const [id, look] = [ids, looks].map((address) => new Uint32Array(memory.buffer, address, count));
    return { count, id, x, y, dirX, dirY, speed, look, pose: new Uint8Array(memory.buffer, poses, count) };
  }

  /**
   * What `view().look` indexes.
   * @returns {T.Look[]}
   */
  looks() {
    return this.#ask("looks");
  }

  /**
   * The renderer's way to draw crowds. It is a method so that it runs in this world's own wasm
   * instance when a page has loaded the library twice. It is not promised.
   * @returns {any}
   */
  _pixelLayer() {
    return new PixelLayer((call) => this.#use(call));
  }

  /**
   * Makes agents, and returns their ids.
   * @param {string} prefab
   * @param {T.Placement} [placement]
   */
  spawn(prefab, placement) {
    const [first, end] = this.#edit("spawn", { ...options(placement), prefab });
    const ids = /** @type {number[]} */ (new Array(end - first));
    for (let index = 0; index < ids.length; index++) ids[index] = first + index;
    return ids;
  }

  /** @param {T.Ids | number} ids */
  remove(ids) {
    this.#edit("remove", { ids: listed(ids) });
  }

  /**
   * @param {T.Obstacle} obstacle
   * @returns {number} Its id.
   */
  addObstacle(obstacle) {
    return this.#apply(/** @type {any} */ ({ op: "addObstacle", obstacle: plain(obstacle) }));
  }

  /**
   * Puts the middle of an obstacle's bounding box at a point.
   * @param {number} id
   * @param {T.Point} at
   */
  moveObstacle(id, at) {
    this.#edit("moveObstacle", { id, at });
  }

  /** @param {number} id */
  removeObstacle(id) {
    this.#edit("removeObstacle", { id });
  }

  /** @returns {(T.Obstacle & { id: number })[]} */
  obstacles() {
    return this.#ask("obstacles");
  }

  /**
   * Present settings and obstacles, the original spawns, and defaults filled in.
   * @returns {T.Scene}
   */
  scene() {
    return this.#ask("scene");
  }

  /**
   * The setting at a JSON Pointer; `null` if it is unset.
   * @param {string} pointer
   * @returns {any}
   */
  get(pointer) {
    return this.#ask("get", text(pointer, "pointer"));
  }

  /**
   * Changes a setting by JSON Pointer, or several at once from an object of values by pointer.
   * Setting `/spawn`, `/dt` or `/bounds` respawns the scene.
   * @param {string | Record<string, unknown>} pointer
   * @param {unknown} [value]
   */
  set(pointer, value) {
    const isMany = typeof pointer === "object" && pointer !== null;
    const pairs = isMany
      ? Object.entries(options(pointer))
      : [/** @type {const} */ ([text(pointer, "pointer"), value])];
    const values = Object.fromEntries(pairs.map(([key, given]) => [key, plain(given, key)]));
    this.#apply(/** @type {any} */ ({ op: "set", values }));
  }

  /**
   * Runs a console line, and returns the reply.
   * @param {string} line
   * @returns {string}
   */
  command(line) {
    return this.#edit("command", { line });
  }

  /** Registers the groups and hives that the five tests use. */
  loadTestData() {
    return this.command("loadTestData");
  }

  /** A group: everything tagged `yellow` gets its own `critter`. */
  groupTestOne() {
    return this.command("groupTestOne");
  }

  /** A hive: the `cyan` hive passes on a tree, a skin and a speed factor. */
  groupTestTwo() {
    return this.command("groupTestTwo");
  }

  /** Unison: the `magenta` hive runs one `critter` for all. */
  groupTestThree() {
    return this.command("groupTestThree");
  }

  /** Memory: everything tagged `yellow` is restored. */
  groupTestFour() {
    return this.command("groupTestFour");
  }

  /** Everything tagged `black` gathers. */
  groupTestFive() {
    return this.command("groupTestFive");
  }

  /** Destroys every agent with a group label, and every hive. */
  nuke() {
    return this.command("nuke");
  }

  /** @param {{ groupLabel: string, needsHive?: boolean, behavior?: string }} group */
  defineGroup(group) {
    this.#edit("defineGroup", options(group));
  }

  /**
   * @param {T.Ids | number} ids
   * @param {string} label
   */
  tag(ids, label) {
    this.#edit("tag", { ids: listed(ids), label });
  }

  /**
   * @param {T.Ids | number} ids
   * @param {string} label
   */
  untag(ids, label) {
    this.#edit("untag", { ids: listed(ids), label });
  }

  /**
   * Puts agents in a hive, and so out of any other. Their labels stay as they are.
   * @param {string} label
   * @param {T.Ids | number} ids
   */
  join(label, ids) {
    this.#edit("join", { label, ids: listed(ids) });
  }

  /** @param {T.Ids | number} ids */
  leave(ids) {
    this.#edit("leave", { ids: listed(ids) });
  }

  /**
   * Gives a label's carriers and its hive's members a mind.
   * @param {string} label
   * @param {string | { steering: object } | { brain: string }} mind
   * @param {{ skin?: string, unison?: boolean }} [how]
   * @returns {number} How many they are.
   */
  assign(label, mind, how) {
    return this.#edit("assign", { ...options(how), label, mind });
  }

  /**
   * Gives them their own minds back, where those stopped.
   * @param {string} label
   * @returns {number} How many had one to get.
   */
  restore(label) {
    return this.#edit("restore", { label });
  }

  /**
   * @param {string} label
   * @param {number} factor
   * @returns {number} How many it reached.
   */
  setSpeed(label, factor) {
    return this.#edit("setSpeed", { label, factor });
  }

  /** @returns {T.Group[]} */
  groups() {
    return this.#ask("groups");
  }

  /**
   * The names that this world knows, for completion and menus.
   * @returns {Record<"commands" | "prefabs" | "trees" | "brains" | "groups", string[]>}
   */
  names() {
    const [commands, prefabs, trees, brains, groups] = this.#ask("names");
    return { commands, prefabs, trees, brains, groups };
  }

  /**
   * The text of the `.behavior` file of a tree, built in or loaded.
   * @param {string} name
   * @returns {string}
   */
  treeText(name) {
    return this.#ask("treeText", text(name, "name"));
  }

  /**
   * Loads a `.behavior`, `.group` or `.prefab` file.
   * @param {string} fileName
   * @param {string | ArrayBuffer | ArrayBufferView} contents
   * @returns {{ kind: "behavior" | "group" | "prefab", name: string, warnings: string[] }}
   */
  loadAsset(fileName, contents) {
    const decoded = isBinary(contents) ? guarded(() => readText(bytes(contents, "text"))) : contents;
    return this.#edit("loadAsset", { file: fileName, text: decoded });
  }

  /**
   * Defines a tree leaf.
   * @param {string} name
   * @param {T.Action} fn
   */
  defineAction(name, fn) {
    callable(fn, "fn");
    this.#edit("defineAction", { name }, () => this.#host.actions.set(name, fn));
  }

  /**
   * Defines a brain that is the page's own function.
   * @param {string} name
   * @param {T.Brain} fn
   */
  defineBrain(name, fn) {
    callable(fn, "fn");
    this.#edit("defineBrain", { name }, () => {
      this.#host.brains.set(name, fn);
      this.#host.sandboxed.delete(name);
    });
  }

  /**
   * Defines a brain from source text, which runs in the sandbox.
   * @param {string} name
   * @param {string} source
   */
  async loadBrain(name, source) {
    this.#use(() => [text(name, "name"), text(source, "source")]);
    if (source.length > 8 << 20)
      throw new FlockworkError("limit", "A brain's source is at most 8 MB.", { pointer: "/source" });
    const brain = await (await loadSandbox()).compile(name, source);
    this.#edit("defineBrain", { name, source }, () => this.#host.sandboxed.set(name, brain));
  }

  /**
   * Moves the player that agents sense, or takes it away.
   * @param {T.Point | null} at
   */
  setPlayer(at) {
    this.#edit("setPlayer", { at });
  }

  /**
   * Hits an agent. It is removed when its health is gone.
   * @param {number} id
   * @param {{ damage?: number }} [how] The damage is 10 unless given.
   */
  hit(id, how) {
    this.#edit("hit", { ...options(how), id });
  }

  /**
   * Returns and clears the log lines and the errors of minds. The last 1,000 are kept.
   * @returns {string[]}
   */
  messages() {
    return this.#ask("messages");
  }

  /**
   * @param {number} id
   * @returns {T.Inspection}
   */
  inspect(id) {
    return this.#ask("inspect", undefined, whole(id, "id"));
  }

  /**
   * @param {string} [group]
   * @returns {T.Metrics}
   */
  metrics(group) {
    return this.#ask("metrics", group == null ? undefined : text(group, "group"));
  }

  /** The simulation state as 16 hexadecimal digits. */
  hash() {
    return this.#use((raw) => raw.hash());
  }

  /**
   * The whole world as bytes, for `restoreWorld`.
   * @returns {Uint8Array}
   */
  snapshot() {
    return this.#use((raw) => raw.snapshot());
  }

  /**
   * The run so far, for `replay`.
   * @returns {T.Recording}
   */
  recording() {
    return this.#ask("recording");
  }

  /**
   * A point that a later `replay` of this run can start from, to save time.
   * @returns {T.Keyframe}
   */
  keyframe() {
    return { tick: this.tick, edits: this.#ask("sealEdits"), snapshot: this.snapshot() };
  }
}

/** @param {T.Ids | number} ids */
const listed = (ids) => (typeof ids === "number" ? [ids] : ids);
