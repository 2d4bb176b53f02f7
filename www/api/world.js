// The public `World`. It checks each call's arguments, and passes the call on to the wasm module.
import { loadSandbox } from "#sandbox-loader";
import { readAssetText } from "../wasm/bindings.js";
import {
  copyBytes,
  expectFunction,
  expectInteger,
  expectString,
  invalidValue,
  isBinary,
  readOptions,
} from "./arguments.js";
import { cloneJson, stringifyChecked } from "./clone-json.js";
import { FlockworkError } from "./error.js";
import { takeEvents } from "./events.js";
import { joinHeight, joinHeightsOfMind } from "./heights.js";
import { memory } from "./loading/core.js";
import { callWasm } from "./memory/arena.js";
import { PixelLayer } from "./pixel-layer.js";
import { toPlainObjects } from "./plain-objects.js";
import { Projector } from "./projector.js";
import { spawnTableEdit } from "./spawn-table.js";

/** @import { RawWorld } from "../wasm/bindings.js" */
/** @import { WorldEvents } from "./events.js" */
/** @import { Host } from "./host/host.js" */
/** @import { WasmObject } from "./memory/wasm-object.js" */
/** @import { SpawnColumns } from "./spawn-table.js" */
/** @import * as T from "./types.js" */

/** The sandbox has 64 MB, which must hold a brain's text and what is compiled from it. */
const MAX_BRAIN_SOURCE_LENGTH = 8 * 2 ** 20;

/** A game may make these edits on every tick, so they raise the revision only if they change the looks. */
const MOVING_EDITS = ["setPlayer", "setAgent", "drive"];

const AGENT_CHANGE_KEYS = ["at", "heading", "pitch", "speed", "speedFactor", "skin", "vars"];

/** One simulation. Make it with `createWorld`, `restoreWorld` or `replay`. */
export class World {
  /** @type {WasmObject<RawWorld>} */
  #object;
  /**
   * The fault that freed the world, if one did.
   * @type {FlockworkError | undefined}
   */
  #failure;
  #host;
  /** Whether a call into the wasm object is under way. Only a brain or an action can run meanwhile. */
  #isInCall = false;
  /**
   * The agents' levels as they were last worked out. Many frames may show one tick.
   * @type {{ tick: number, revision: number, edit: unknown, levels: Uint8Array } | undefined}
   */
  #colorLevels;
  #revision = 0;
  /** @type {T.Recording["edits"][number][1] | undefined} */
  #lastEdit;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {Set<() => void>} */
  #tickListeners = new Set();
  #isInTickListener = false;

  // The parameters are `any` so that the published types name no generated binding.
  /**
   * @param {any} object
   * @param {any} host
   * @param {Required<T.Keeping>} keeping
   */
  constructor(object, host, keeping) {
    /** The options `events` and `record` that it was made with, for a world that takes its place. It is not promised. */
    this._keeping = keeping;
    this.#object = object;
    this.#object.freeAlongWith(this);
    this.#host = /** @type {Host} */ (host);
  }

  /** Refuses the use of a freed world, and a call from inside a tick. */
  #checkUsable() {
    if (this.#failure) throw new FlockworkError("wrong-state", this.#failure.message, { cause: this.#failure });
    if (this.freed) throw new FlockworkError("wrong-state", "This world has been freed.");
    if (this.#isInCall) {
      this.#host.hasReenteredWorld = true;
      throw new FlockworkError("wrong-state", "A brain or an action cannot call into its own world.");
    }
  }

  /**
   * Lends the wasm object to `call`. Every use goes through here.
   * @template R
   * @param {"change" | "read" | "copyOut"} use What the call does. `WasmObject` explains each.
   * @param {(raw: RawWorld) => R} call
   * @returns {R}
   */
  #withRaw(use, call) {
    this.#checkUsable();
    this.#isInCall = true;
    try {
      if (use === "copyOut") this.#object.read((raw) => raw.fillCaches());
      return this.#object[use](call);
    } catch (thrown) {
      throw this.freed ? this.#fail(/** @type {FlockworkError} */ (thrown)) : thrown;
    } finally {
      this.#isInCall = false;
    }
  }

  /**
   * Ends a world that a fault has freed, and returns the error for the caller.
   * @param {FlockworkError} fault
   */
  #fail(fault) {
    const message = `The world could not go on, and has been freed. ${fault.message}`;
    this.#failure = new FlockworkError(fault.code, message, { cause: fault.cause });
    this.#onFreed();
    return this.#failure;
  }

  #onFreed() {
    this.#host.clear();
    this.#notifyListeners();
    this.#listeners.clear();
    this.#tickListeners.clear();
  }

  #notifyListeners() {
    // The set is copied because a listener may subscribe or unsubscribe.
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (thrown) {
        // The step or the edit has happened, so its caller must not see it fail.
        console.error(thrown);
      }
    }
  }

  /**
   * Checks that an edit's arguments are JSON-safe, and applies it.
   * @param {string} op
   * @param {object} args
   * @param {() => void} [commit] See `#apply`.
   */
  #edit(op, args, commit) {
    return this.#apply({ op, ...cloneJson(args) }, commit);
  }

  /**
   * Applies an edit whose arguments have been checked, and returns the core's reply.
   * @param {{ op: string } & Record<string, unknown>} edit
   * @param {() => void} [commit] Updates the host to match. It runs only if the core accepts the
   *   edit, and before any listener does.
   */
  #apply(edit, commit) {
    const text = stringifyChecked(edit);
    const isMoving = MOVING_EDITS.includes(edit.op);
    const apply = (/** @type {RawWorld} */ raw) => raw.apply(text);
    const reply = isMoving ? this.#changeWatchingLooks(apply) : this.#withRaw("change", apply);
    commit?.();
    this.#lastEdit = reply?.isQuestion ? undefined : edit;
    if (!isMoving) this.#revision++;
    this.#notifyListeners();
    return reply;
  }

  /** How many ticks have run. */
  get tick() {
    return this.#withRaw("read", (raw) => raw.tick);
  }

  /** The seconds simulated so far. */
  get time() {
    return this.#withRaw("read", (raw) => raw.time);
  }

  /** How many agents there are. */
  get count() {
    return this.#withRaw("read", (raw) => raw.count);
  }

  /** The seed of the run, an unsigned 32-bit integer. */
  get seed() {
    return this.#withRaw("read", (raw) => raw.seed);
  }

  /** The seconds in a tick. */
  get dt() {
    return this.#withRaw("read", (raw) => raw.dt);
  }

  /**
   * Grows with every edit but `setPlayer`, `setAgent` and `drive`, and with any edit or tick that changes
   * `looks()`. Looks, obstacles and settings change only when it does.
   */
  get revision() {
    return this.#revision;
  }

  /** Whether `free` has been called, or the world has failed and so has freed itself. */
  get freed() {
    return this.#object.isFreed;
  }

  /** Why the world has freed itself, for the element to show. It is not promised. */
  get _failure() {
    return this.#failure;
  }

  /** The page's own brains and actions that it has, which a copy of it needs too. It is not promised. */
  get _functions() {
    return { brains: Object.fromEntries(this.#host.brains), actions: Object.fromEntries(this.#host.actions) };
  }

  /**
   * The edit that was applied last, as a recording would hold it. It is `undefined` after a console
   * line that only asks, which no recording holds. It is not promised.
   */
  get _lastEdit() {
    return this.#lastEdit;
  }

  /**
   * For a world replayed to the end, whether it reached the recording's hash; otherwise `null`.
   * @returns {boolean | null}
   */
  get matchesRecording() {
    return this.#withRaw("read", (raw) => raw.matchesRecording) ?? null;
  }

  /**
   * 2 for a plane world, and 3 for one with a z.
   * @returns {2 | 3}
   */
  get dimensions() {
    return /** @type {2 | 3} */ (this.#withRaw("read", (raw) => raw.dimensions));
  }

  /**
   * Where the player is, or `null`.
   * @returns {T.Point | null}
   */
  get player() {
    return this.#withRaw("read", (raw) => raw.player);
  }

  /** Runs the given number of ticks. */
  step(ticks = 1) {
    this.#runTicks(ticks, (raw, count) => raw.step(count));
  }

  /** Like `step`, and returns the milliseconds that each phase took. */
  profile(ticks = 1) {
    const milliseconds = { index: 0, think: 0, move: 0, collide: 0 };
    const phases = /** @type {(keyof typeof milliseconds)[]} */ (Object.keys(milliseconds));
    this.#runTicks(ticks, (raw, count) => {
      const spent = raw.profile(count);
      for (const phase of phases) milliseconds[phase] += spent[phase];
    });
    return milliseconds;
  }

  /**
   * @param {number} ticks
   * @param {(raw: RawWorld, count: number) => void} run Runs some of them.
   */
  #runTicks(ticks, run) {
    expectInteger(ticks, "ticks", Number.MAX_SAFE_INTEGER);
    if (this.#isInTickListener) {
      throw new FlockworkError("wrong-state", "A function that onTick calls cannot step its own world.");
    }
    if (this.#tickListeners.size === 0) {
      this.#changeWatchingLooks((raw) => run(raw, ticks));
      this.#notifyListeners();
      return;
    }

    this.#withRaw("read", (raw) => raw.checkTickCount(ticks));
    try {
      for (let tick = 0; tick < ticks && !this.freed; tick++) {
        this.#changeWatchingLooks((raw) => run(raw, 1));
        this.#callTickListeners();
      }
    } finally {
      this.#notifyListeners();
    }
  }

  /**
   * Makes a change, and raises the revision if that has changed the looks.
   * @template R
   * @param {(raw: RawWorld) => R} change
   */
  #changeWatchingLooks(change) {
    return this.#withRaw("change", (raw) => {
      const looksVersion = raw.looksVersion;
      const answer = change(raw);
      if (raw.looksVersion !== looksVersion) this.#revision++;
      return answer;
    });
  }

  #callTickListeners() {
    this.#isInTickListener = true;
    try {
      // One that is added meanwhile waits for the next tick, and one that is stopped is not called.
      for (const listener of [...this.#tickListeners]) {
        if (this.#tickListeners.has(listener)) listener();
      }
    } finally {
      this.#isInTickListener = false;
    }
  }

  /**
   * Calls `fn` after each tick, also within `step(n)`. It may edit the world, but not step it. What it
   * throws ends the `step`, and comes out of that.
   * @param {(world: World) => void} fn
   * @returns {() => void} Stops the calls.
   */
  onTick(fn) {
    expectFunction(fn, "fn");
    // Each call has a listener of its own, so that stopping one leaves another of the same function.
    const listener = () => fn(this);
    this.#tickListeners.add(listener);
    return () => void this.#tickListeners.delete(listener);
  }

  /**
   * Returns and clears what has happened to agents. The world must have been made with `events: true`.
   * @returns {WorldEvents}
   */
  events() {
    return this.#withRaw("change", takeEvents);
  }

  /** Releases the world's memory. Calling it again does nothing. */
  free() {
    if (this.freed) return;
    this.#checkUsable();
    this.#object.free();
    this.#onFreed();
  }

  /**
   * Calls `listener` after each `step`, each edit, and when the world is freed.
   * @param {() => void} listener
   * @returns {() => void} Ends the subscription.
   */
  subscribe(listener) {
    this.#listeners.add(expectFunction(listener, "listener"));
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Copies of all agents, or of those that carry a label, in id order.
   * @param {string} [group]
   * @returns {T.Agents}
   */
  agents(group) {
    const hasZ = this.dimensions === 3;
    // The module answers with the count, and the address of each column in its memory.
    const { count, id, x, y, z, heading, pitch, speed, vars } = this.#withRaw("copyOut", (raw) =>
      raw.agents(optionalGroup(group)),
    );
    const { buffer } = memory;
    return {
      count,
      id: new Uint32Array(buffer, id, count).slice(),
      x: new Float32Array(buffer, x, count).slice(),
      y: new Float32Array(buffer, y, count).slice(),
      heading: new Float32Array(buffer, heading, count).slice(),
      speed: new Float32Array(buffer, speed, count).slice(),
      vars: copyVars(vars, count),
      ...(hasZ && {
        z: new Float32Array(buffer, z, count).slice(),
        pitch: new Float32Array(buffer, pitch, count).slice(),
      }),
    };
  }

  /**
   * Whether the agent with this id lives.
   * @param {number} id
   * @returns {boolean}
   */
  has(id) {
    expectInteger(id, "id");
    return this.#withRaw("read", (raw) => raw.has(id));
  }

  /**
   * The ids of the agents whose centres are at most `radius` from a point, nearest first.
   * @param {T.Point} at
   * @param {number} radius
   * @param {string} [group] Only those that carry this label.
   * @returns {number[]}
   */
  near(at, radius, group) {
    const point = cloneJson(at, "/at");
    if (!Array.isArray(point) || !point.every(Number.isFinite)) throw invalidValue("a point", at, "/at");
    if (typeof radius !== "number" || Number.isNaN(radius)) throw invalidValue("a number", radius, "/radius");
    const label = optionalGroup(group);
    return Array.from(this.#withRaw("read", (raw) => raw.near(Float64Array.from(point), radius, label)));
  }

  /**
   * A copy of the patches, or `null` if the scene has none.
   * @returns {T.Patches | null}
   */
  patches() {
    const patches = this.#withRaw("read", (raw) => raw.patches());
    return patches && { ...patches, vars: copyVars(patches.vars, patches.columns * patches.rows) };
  }

  /**
   * The value of the scene's measure of this name, or else of the text as a formula.
   * @param {string} nameOrFormula
   * @returns {number | T.Point}
   */
  measure(nameOrFormula) {
    expectString(nameOrFormula, "nameOrFormula");
    return this.#withRaw("read", (raw) => raw.measure(nameOrFormula));
  }

  /**
   * The values of all the scene's measures, by name.
   * @returns {Record<string, number | T.Point>}
   */
  measures() {
    return Object.fromEntries(this.#withRaw("read", (raw) => raw.measures()));
  }

  /**
   * The words that the formula at a pointer can use, for completion. It is not promised.
   * @param {string} pointer
   * @returns {{ names: string[], functions: string[] }}
   */
  _formulaWords(pointer) {
    return this.#withRaw("read", (raw) => raw.formulaWords(pointer));
  }

  /**
   * The live columns, for a renderer. They are valid until the next call into the library.
   * @returns {T.View}
   */
  view() {
    const hasZ = this.dimensions === 3;
    // The module answers with the count, and the address of each column in its memory.
    const { count, id, x, y, z, dirX, dirY, dirZ, speed, look, pose } = this.#withRaw("read", (raw) => raw.view());
    const { buffer } = memory;
    return {
      count,
      id: new Uint32Array(buffer, id, count),
      x: new Float32Array(buffer, x, count),
      y: new Float32Array(buffer, y, count),
      dirX: new Float32Array(buffer, dirX, count),
      dirY: new Float32Array(buffer, dirY, count),
      speed: new Float32Array(buffer, speed, count),
      look: new Uint32Array(buffer, look, count),
      pose: new Uint8Array(buffer, pose, count),
      ...(hasZ && { z: new Float32Array(buffer, z, count), dirZ: new Float32Array(buffer, dirZ, count) }),
    };
  }

  /**
   * What `view().look` indexes.
   * @returns {T.Look[]}
   */
  looks() {
    return this.#withRaw("read", (raw) => raw.looks());
  }

  /**
   * The first id that was given out since the scene was last spawned. It is not promised.
   * @returns {number}
   */
  get _firstSpawnedId() {
    return this.#withRaw("read", (raw) => raw.firstSpawnedId);
  }

  /**
   * Where each agent of `view()` is on the scale of its `colorBy`, from 0 to 255. It is not promised.
   * @returns {Uint8Array}
   */
  _colorLevels() {
    const known = this.#colorLevels;
    // A move of the player, or a new value of a var, makes no new revision.
    const { tick, revision, _lastEdit: edit } = this;
    if (known?.tick === tick && known.revision === revision && known.edit === edit) return known.levels;
    const levels = copyLevels(this.#withRaw("read", (raw) => raw.agentLevels()));
    this.#colorLevels = { tick, revision, edit, levels };
    return levels;
  }

  /**
   * How much of its colour each cell has in a layer of the patches' `show`, from 0 to 255. It is not promised.
   * @param {number} layer
   * @returns {Uint8Array}
   */
  _patchLevels(layer) {
    return copyLevels(this.#withRaw("read", (raw) => raw.patchLevels(layer)));
  }

  /**
   * The renderer's way to draw crowds. It is a method so that it runs in this world's own wasm
   * instance when a page has loaded the library twice. It is not promised.
   * @returns {any}
   */
  _pixelLayer() {
    return new PixelLayer(
      (call) => this.#withRaw("read", call),
      () => this._colorLevels(),
    );
  }

  /**
   * The same for a world of three dimensions, of which it projects every agent. It is not promised.
   * @returns {any}
   */
  _projector() {
    return new Projector((call) => this.#withRaw("read", call));
  }

  /**
   * Makes agents, and returns their ids.
   * @param {string} prefab
   * @param {T.Placement} [placement]
   */
  spawn(prefab, placement) {
    return idsIn(this.#edit("spawn", { ...readOptions(placement), prefab }));
  }

  /**
   * Makes one agent for each row of some columns, and returns their ids in the rows' order.
   * @param {string} prefab
   * @param {SpawnColumns} columns
   */
  spawnTable(prefab, columns) {
    return idsIn(this.#apply(spawnTableEdit(prefab, columns)));
  }

  /**
   * Changes one agent in place. It keeps its id, its mind and its health.
   * @param {number} id
   * @param {T.AgentChange} change
   */
  setAgent(id, change) {
    this.#edit("setAgent", { ...readOptions(change, AGENT_CHANGE_KEYS), id });
  }

  /**
   * Has a wanted velocity stand in for an agent's mind, or with `null` gives the mind back.
   * @param {number} id
   * @param {T.Point | null} velocity In units a second.
   */
  drive(id, velocity) {
    if (velocity === undefined) throw invalidValue("a velocity, or null", velocity, "/velocity");
    this.#edit("drive", { id, velocity });
  }

  /**
   * Removes agents from the world.
   * @param {T.Ids | number} ids
   */
  remove(ids) {
    this.#edit("remove", { ids: toIdList(ids) });
  }

  /**
   * Adds an obstacle.
   * @param {T.Obstacle} obstacle
   * @returns {number} Its id.
   */
  addObstacle(obstacle) {
    // It is checked by itself, so that an error's pointer starts at the obstacle.
    return this.#apply({ op: "addObstacle", obstacle: cloneJson(obstacle) });
  }

  /**
   * Puts the middle of an obstacle's bounding box at a point.
   * @param {number} id
   * @param {T.Point} at
   */
  moveObstacle(id, at) {
    this.#edit("moveObstacle", { id, at });
  }

  /**
   * Removes an obstacle.
   * @param {number} id
   */
  removeObstacle(id) {
    this.#edit("removeObstacle", { id });
  }

  /**
   * The obstacles as they now stand, each with its id.
   * @returns {(T.Obstacle & { id: number })[]}
   */
  obstacles() {
    return JSON.parse(this.#withRaw("copyOut", (raw) => raw.obstacles()));
  }

  /**
   * Present settings and obstacles, the original spawns, and defaults filled in.
   * @param {T.SceneOptions} [options] With `agents`, it starts with those that now live.
   * @returns {T.Scene}
   */
  scene(options) {
    const { agents } = readOptions(options, ["agents"]);
    if (agents == null) return JSON.parse(this.#withRaw("read", (raw) => raw.scene()));
    if (agents !== "living" && agents !== "placed") throw invalidValue('"living" or "placed"', agents, "/agents");
    return JSON.parse(this.#withRaw("read", (raw) => raw.sceneWithAgents(agents === "placed")));
  }

  /**
   * The setting at a JSON Pointer; `null` if it is unset.
   * @param {string} pointer
   * @returns {any}
   */
  get(pointer) {
    expectString(pointer, "pointer");
    return JSON.parse(this.#withRaw("read", (raw) => raw.setting(pointer)));
  }

  /**
   * Changes a setting by JSON Pointer, or several at once from an object of values by pointer.
   * Setting `/spawn`, `/dt`, `/dimensions`, `/bounds`, `/groups` or `/testData` respawns the scene.
   * @param {string | Record<string, unknown>} pointer
   * @param {unknown} [value]
   */
  set(pointer, value) {
    const hasSeveral = typeof pointer === "object" && pointer !== null;
    const given = hasSeveral ? readOptions(pointer) : { [expectString(pointer, "pointer")]: value };
    const checked = Object.entries(given).map(([key, setting]) => [key, cloneJson(setting, key)]);
    // The values are applied in turn, and a list keeps their order in a file whose keys get sorted.
    const order = checked.length > 1 ? { order: Object.keys(given) } : {};
    this.#apply({ op: "set", values: Object.fromEntries(checked), ...order });
  }

  /**
   * Runs a console line, and returns the reply.
   * @param {string} line
   * @returns {string}
   */
  command(line) {
    return this.runCommand(line).text;
  }

  /**
   * Like `command`, with a reply that has fields.
   * @param {string} line
   * @returns {T.CommandReply}
   */
  runCommand(line) {
    const { text, agents } = this.#edit("command", { line });
    return { text, agents };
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

  /**
   * Registers a group label, and a hive for it if `needsHive` is set.
   * @param {{ groupLabel: string, needsHive?: boolean, behavior?: string }} group
   */
  defineGroup(group) {
    this.#edit("defineGroup", readOptions(group));
  }

  /**
   * Gives agents a group label.
   * @param {T.Ids | number} ids
   * @param {string} label
   */
  tag(ids, label) {
    this.#edit("tag", { ids: toIdList(ids), label });
  }

  /**
   * Takes a group label from agents.
   * @param {T.Ids | number} ids
   * @param {string} label
   */
  untag(ids, label) {
    this.#edit("untag", { ids: toIdList(ids), label });
  }

  /**
   * Puts agents in a hive, and so out of any other. Their labels stay as they are.
   * @param {string} label
   * @param {T.Ids | number} ids
   */
  join(label, ids) {
    this.#edit("join", { label, ids: toIdList(ids) });
  }

  /**
   * Takes agents out of their hives.
   * @param {T.Ids | number} ids
   */
  leave(ids) {
    this.#edit("leave", { ids: toIdList(ids) });
  }

  /**
   * Gives a label's carriers and its hive's members a mind.
   * @param {string} label
   * @param {string | { steering: object } | { brain: string }} mind
   * @param {{ skin?: string, unison?: boolean }} [options]
   * @returns {number} How many they are.
   */
  assign(label, mind, options) {
    return this.#edit("assign", { ...readOptions(options), label, mind });
  }

  /**
   * Gives a label's carriers and its hive's members their own minds back, where those stopped.
   * @param {string} label
   * @returns {number} How many had one to get.
   */
  restore(label) {
    return this.#edit("restore", { label });
  }

  /**
   * Sets the speed factor of the agents that a label reaches.
   * @param {string} label
   * @param {number} factor
   * @returns {number} How many it reached.
   */
  setSpeed(label, factor) {
    return this.#edit("setSpeed", { label, factor });
  }

  /**
   * Each group with its members, and its hive if it has one.
   * @returns {T.Group[]}
   */
  groups() {
    return this.#withRaw("copyOut", (raw) => raw.groups());
  }

  /**
   * The names that this world knows, for completion and menus.
   * @returns {Record<"commands" | "prefabs" | "trees" | "brains" | "groups", string[]>}
   */
  names() {
    return this.#withRaw("read", (raw) => raw.names());
  }

  /**
   * The text of the `.behavior` file of a tree, built in or loaded.
   * @param {string} name
   * @returns {string}
   */
  treeText(name) {
    expectString(name, "name");
    return this.#withRaw("read", (raw) => raw.treeText(name));
  }

  /**
   * Loads a `.behavior`, `.group` or `.prefab` file.
   * @param {string} fileName
   * @param {string | ArrayBuffer | ArrayBufferView} contents
   * @returns {T.Asset}
   */
  loadAsset(fileName, contents) {
    return this.#apply(loadAssetEdit(fileName, contents));
  }

  /**
   * Returns or throws what `loadAsset` would, and changes nothing.
   * @param {string} fileName
   * @param {string | ArrayBuffer | ArrayBufferView} contents
   * @returns {T.Asset}
   */
  checkAsset(fileName, contents) {
    const text = stringifyChecked(loadAssetEdit(fileName, contents));
    return this.#withRaw("read", (raw) => raw.rehearse(text));
  }

  /**
   * Defines a tree leaf.
   * @param {string} name
   * @param {T.Action} fn
   */
  defineAction(name, fn) {
    expectFunction(fn, "fn");
    this.#edit("defineAction", { name }, () => this.#host.actions.set(name, fn));
  }

  /**
   * Defines a brain that is the page's own function.
   * @param {string} name
   * @param {T.Brain} fn
   */
  defineBrain(name, fn) {
    expectFunction(fn, "fn");
    this.#edit("defineBrain", { name }, () => {
      this.#host.brains.set(name, fn);
      this.#host.sandboxedBrains.delete(name);
    });
  }

  /**
   * Defines a brain from source text, which runs in the sandbox.
   * @param {string} name
   * @param {string} source
   * @returns {Promise<{ name: string, agents: number }>} `agents` is how many living agents run it.
   */
  async loadBrain(name, source) {
    // A freed world is refused before the sandbox is fetched.
    this.#checkUsable();
    expectString(name, "name");
    expectString(source, "source");
    if (source.length > MAX_BRAIN_SOURCE_LENGTH) {
      throw new FlockworkError("limit", "A brain's source is at most 8 MB.", { pointer: "/source" });
    }
    const sandbox = await loadSandbox();
    const brain = await sandbox.compile(name, source);
    const agents = this.#edit("defineBrain", { name, source }, () => this.#host.sandboxedBrains.set(name, brain));
    return { name, agents };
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
   * @param {{ damage?: number }} [options] The damage is 10 unless given.
   */
  hit(id, options) {
    this.#edit("hit", { ...readOptions(options), id });
  }

  /**
   * Returns and clears the log lines and the errors of minds. The last 1,000 are kept.
   * @returns {string[]}
   */
  messages() {
    return this.#withRaw("change", (raw) => raw.messages());
  }

  /**
   * Like `messages`, and takes from the same queue, but gives records with fields.
   * @returns {T.LogRecord[]}
   */
  log() {
    return this.#withRaw("change", (raw) => raw.log());
  }

  /**
   * All that is known of one agent, with the state of its mind.
   * @param {number} id
   * @returns {T.Inspection}
   */
  inspect(id) {
    expectInteger(id, "id");
    const inspection = toPlainObjects(this.#withRaw("read", (raw) => raw.inspect(id)));
    joinHeightsOfMind(inspection.mind);
    joinHeightsOfMind(inspection.remembered);
    return inspection;
  }

  /**
   * Measures all agents, or those that carry a label.
   * @param {string} [group]
   * @returns {T.Metrics}
   */
  metrics(group) {
    const label = optionalGroup(group);
    const metrics = this.#withRaw("copyOut", (raw) => raw.metrics(label));
    joinHeight(metrics, "centroid");
    return metrics;
  }

  /** The simulation state as 16 hexadecimal digits. */
  hash() {
    return this.#withRaw("copyOut", (raw) => raw.hash());
  }

  /**
   * The whole world as bytes, for `restoreWorld`.
   * @returns {Uint8Array}
   */
  snapshot() {
    return this.#withRaw("copyOut", (raw) => raw.snapshot());
  }

  /**
   * The run so far, for `replay`.
   * @returns {T.Recording}
   */
  recording() {
    return JSON.parse(this.#withRaw("copyOut", (raw) => raw.recording()));
  }

  /**
   * A point that a later `replay` of this run can start from, to save time.
   * @returns {T.Keyframe}
   */
  keyframe() {
    return { tick: this.tick, edits: this._sealEdits(), snapshot: this.snapshot() };
  }

  /**
   * Counts the edits of the recording so far. No later edit will take the place of one of those, so
   * the count marks a point of the run. It is not promised.
   * @returns {number}
   */
  _sealEdits() {
    return this.#withRaw("change", (raw) => raw.sealEdits());
  }
}

/**
 * New ids are consecutive, so the core answers a spawn with their range.
 * @param {{ start: number, end: number }} range
 */
function idsIn({ start, end }) {
  const ids = /** @type {number[]} */ (new Array(end - start));
  for (let index = 0; index < ids.length; index++) ids[index] = start + index;
  return ids;
}

/** @param {[address: number, count: number]} place */
function copyLevels([address, count]) {
  return new Uint8Array(memory.buffer, address, count).slice();
}

/**
 * Copies of some vars in the module's memory, by name.
 * @param {[name: string, address: number][]} addresses
 * @param {number} count
 */
function copyVars(addresses, count) {
  return Object.fromEntries(addresses.map(([name, at]) => [name, new Float32Array(memory.buffer, at, count).slice()]));
}

/**
 * The checked edit that loads a file.
 * @param {string} fileName
 * @param {string | ArrayBuffer | ArrayBufferView} contents
 */
function loadAssetEdit(fileName, contents) {
  const text = isBinary(contents) ? callWasm(() => readAssetText(copyBytes(contents, "text"))) : contents;
  return { op: "loadAsset", ...cloneJson({ file: fileName, text }) };
}

/**
 * Lets a single id stand for a list of one.
 * @param {T.Ids | number} ids
 */
function toIdList(ids) {
  return typeof ids === "number" ? [ids] : ids;
}

/**
 * A checked label, or `undefined` for all agents.
 * @param {unknown} group
 */
function optionalGroup(group) {
  return group == null ? undefined : expectString(group, "group");
}
