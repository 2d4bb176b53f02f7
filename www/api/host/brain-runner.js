// Unpacks a batch of agents, as `step/brains/host_batch.rs` packs it, and calls a brain for each.
//
// The sandbox also runs this file, as text. So it must import nothing and export only functions.
// There, every operation burns fuel that the brain could have used, and a brain that runs out is
// stopped. So the layout is given as plain constants, and the loops call no more than they must.
// A number that is read from the batch to serve as an index or a count is first made an integer, with
// `| 0`. QuickJS is slower with floats, and would print such an index as text to look it up.
//
// The numbers of a batch hold, for each agent that thinks: its own fields, the counts of the agents
// and things that it senses, and a sighting of each of those. The table of sensed agents follows.
// In a world with vars, those of each thinker and then of each row of that table come last.
// In three dimensions, the heights follow all that: for each thinker its z and pitch, those of each
// agent that it senses, and the z of each thing.

// Where an agent's own fields are, counted from its id.
const ME_PREFAB = 1;
const ME_SEED = 2;
const ME_COLLIDED = 3;
const ME_X = 4;
const ME_Y = 5;
const ME_HEADING = 6;
const ME_SPEED = 7;
const ME_ACCEL = 8;
const ME_TURN = 9;
const ME_RADIUS = 10;
const ME_MIN_ACCEL = 11;
const ME_MAX_ACCEL = 12;
const ME_MIN_TURN = 13;
const ME_MAX_TURN = 14;
const ME_AGENT_COUNT = 15;
const ME_THING_COUNT = 16;
const ME_LENGTH = 17;

// A sighting is the row of what was seen, in the table of agents or of things, and then its position.
const SIGHTING_X = 1;
const SIGHTING_Y = 2;
const SIGHTING_LENGTH = 3;

// A row of the table describes an agent once, however many sense it. It starts with the id.
const ROW_PREFAB = 1;
const ROW_HEADING = 2;
const ROW_SPEED = 3;
const ROW_RADIUS = 4;
const ROW_LENGTH = 5;

/** A brain can throw a string of any length, and the message is kept with the agent. */
const MAX_ERROR_LENGTH = 1000;

/**
 * What a call needs to know besides the agent's numbers.
 * @typedef {object} AgentContext
 * @property {string} prefab
 * @property {string} memory The agent's memory as JSON, or "" if that is empty.
 * @property {{ dt: number, time: number, bounds: { type: string, min: number[], max: number[] } }} setting
 */

/**
 * @typedef {object} BatchResult
 * @property {Float64Array} controls The acceleration and the turn rate of each agent, in turn. In three
 *   dimensions, the rate of climb of each follows.
 * @property {Update[]} updates The agents whose memory changed or whose call failed.
 */

/**
 * It is a list, because that is what the core reads. The first throw of a batch has its `stack` as a
 * remark, which the sandbox turns into a place. The first odd answer gets an update of its own.
 * @typedef {[index: number, memory?: string, error?: string, remark?: Remark]} Update
 * @typedef {Partial<Oddity> & { stack?: string, line?: number, column?: number }} Remark
 */

/**
 * An answer that cannot mean what its author meant. The core puts it into words.
 * @typedef {{ problem: "nothing" | "promise" | "noControl" | "unknownKey" | "notANumber", key?: string }} Oddity
 */

/**
 * The signed short way round from `current` to `target`, in [-pi, pi).
 * @param {number} target
 * @param {number} current
 */
function angleDiff(target, current) {
  const difference = (target - current) % (2 * Math.PI);
  if (difference >= Math.PI) return difference - 2 * Math.PI;
  if (difference < -Math.PI) return difference + 2 * Math.PI;
  return difference;
}

/**
 * Makes a seeded source of numbers in [0, 1): a Weyl sequence, mixed by MurmurHash3's finaliser.
 * It works on integers alone, so every JavaScript engine gives the same numbers.
 *
 * The increment is 2^32 divided by the golden ratio, the multipliers are MurmurHash3's, and the
 * divisor is 2^32. They are written in place because the sandbox charges fuel for each name that a
 * closure captures, and this closure is made for every agent on every tick.
 * @param {number} seed
 */
export function createRandom(seed) {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 4294967296;
  };
}

/** @param {unknown} thrown */
function describeThrown(thrown) {
  try {
    return String(thrown).slice(0, MAX_ERROR_LENGTH) || "It threw.";
  } catch {
    // What was thrown has no `toString`, or one that throws too.
    return "It threw.";
  }
}

/** @param {object} object */
function isEmpty(object) {
  for (const _ in object) return false;
  return true;
}

/**
 * Builds one agent's `me` and `tools`, and calls `run` with them.
 * @param {ArrayLike<number>} numbers
 * @param {number} start Where the agent's own fields start in `numbers`.
 * @param {AgentContext} context
 * @param {(me: any, tools: any, agents?: object[], things?: object[]) => void} run
 * @param {object[]} [agents] What a brain senses, which is handed on to `run`.
 * @param {object[]} [things]
 * @returns {{ memory?: string, error?: string, thrown?: unknown }} Its memory if that changed, or why it failed.
 */
export function runAsAgent(numbers, start, { prefab, memory, setting }, run, agents, things) {
  const memoryObject = memory ? JSON.parse(memory) : {};
  const me = {
    id: numbers[start],
    prefab,
    collided: numbers[start + ME_COLLIDED] === 1,
    x: numbers[start + ME_X],
    y: numbers[start + ME_Y],
    heading: numbers[start + ME_HEADING],
    speed: numbers[start + ME_SPEED],
    accel: numbers[start + ME_ACCEL],
    turn: numbers[start + ME_TURN],
    radius: numbers[start + ME_RADIUS],
    minAccel: numbers[start + ME_MIN_ACCEL],
    maxAccel: numbers[start + ME_MAX_ACCEL],
    minTurn: numbers[start + ME_MIN_TURN],
    maxTurn: numbers[start + ME_MAX_TURN],
    memory: memoryObject,
  };
  // Each agent gets its own copy of the bounds, so that one cannot change what the next one sees.
  const { type, min, max } = setting.bounds;
  const bounds = { type, min: [min[0], min[1]], max: [max[0], max[1]] };
  const random = createRandom(numbers[start + ME_SEED]);
  try {
    run(me, { angleDiff, random, dt: setting.dt, time: setting.time, bounds }, agents, things);
    // Most agents remember nothing, and this is much quicker to find out than to write as JSON.
    if (!memory && me.memory === memoryObject && isEmpty(memoryObject)) return {};
    const newMemory = JSON.stringify(me.memory);
    return newMemory === (memory || "{}") ? {} : { memory: String(newMemory) };
  } catch (thrown) {
    return { error: describeThrown(thrown), thrown };
  }
}

/**
 * Where something was thrown, as the engine writes that, or "".
 * @param {any} thrown
 */
function stackOf(thrown) {
  try {
    return String(thrown.stack).slice(0, MAX_ERROR_LENGTH);
  } catch {
    return "";
  }
}

/**
 * Finds what is odd in an answer that lacks a number for a control. To leave one of the two out is
 * not odd. The core checks that the numbers are finite.
 * @param {any} chosen
 * @param {unknown} accel
 * @param {unknown} turn
 * @returns {Oddity | undefined}
 */
function findOddity(chosen, accel, turn) {
  try {
    if (chosen === undefined || chosen === null) return { problem: "nothing" };
    if (typeof chosen !== "object" || Array.isArray(chosen)) return { problem: "noControl" };
    for (const key in chosen) {
      if (key !== "accel" && key !== "turn") return { problem: "unknownKey", key: key.slice(0, MAX_ERROR_LENGTH) };
    }
    if (accel !== undefined && typeof accel !== "number") return { problem: "notANumber", key: "accel" };
    if (turn !== undefined && typeof turn !== "number") return { problem: "notANumber", key: "turn" };
    if (accel !== undefined || turn !== undefined) return undefined;
    return { problem: chosen instanceof Promise ? "promise" : "noControl" };
  } catch {
    // The answer is a proxy whose trap has thrown. Its controls were read, and they count.
    return undefined;
  }
}

/**
 * One agent's vars by name. NaN stands for a var that it lacks.
 * @param {string[]} names
 * @param {Float64Array} numbers
 * @param {number} first Where their values start in `numbers`.
 */
export function readVars(names, numbers, first) {
  /** @type {Record<string, number>} */
  let vars = {};
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    const value = numbers[first + index];
    if (Number.isNaN(value)) continue;
    // An inherited name, such as `__proto__`, cannot be given by assignment.
    if (name in vars) vars = { ...vars, [name]: value };
    else vars[name] = value;
  }
  return vars;
}

/**
 * Wraps a brain so that each agent that it is shown has its `vars`. A world with no vars goes without
 * this, and so burns no fuel for it.
 * @param {Function} brain
 * @param {Float64Array} numbers
 * @param {{ varNames: string[], tableAt: number, rowCount: number, memories: string[] }} header
 */
function withVars(brain, numbers, { varNames, tableAt, rowCount, memories }) {
  const varsAt = tableAt + ROW_LENGTH * rowCount;
  /** @param {number} holder A thinker's index, or a row counted on from the last thinker. */
  const varsOf = (holder) => readVars(varNames, numbers, varsAt + holder * varNames.length);
  // Many may sense one agent. Its vars are read once, and each of them gets a copy.
  const varsById = new Map();
  for (let row = 0; row < rowCount; row++) {
    varsById.set(numbers[tableAt + ROW_LENGTH * row], varsOf(memories.length + row));
  }
  let thinker = 0;
  return (/** @type {any} */ me, /** @type {any[]} */ agents, /** @type {any[]} */ ...rest) => {
    me.vars = varsOf(thinker++);
    for (const agent of agents) agent.vars = { ...varsById.get(agent.id) };
    return brain(me, agents, ...rest);
  };
}

/**
 * Gives an agent's `me` and `tools` what they have in three dimensions.
 * @param {any} me
 * @param {any} tools
 * @param {number[]} height Its z and its pitch.
 * @param {AgentContext["setting"]} setting
 */
export function addHeights(me, tools, [z, pitch], { bounds }) {
  me.z = z;
  me.pitch = pitch;
  tools.bounds.min.push(bounds.min[2]);
  tools.bounds.max.push(bounds.max[2]);
}

/**
 * Wraps a brain so that it is shown heights, and may answer with a `climb`. A plane world goes without
 * this, and so burns no fuel for it.
 * @param {Function} brain
 * @param {Float64Array} numbers
 * @param {{ heightCount: number, setting: AgentContext["setting"] }} header
 * @param {Float64Array} climbs Where each thinker's rate of climb goes.
 */
function withHeights(brain, numbers, { heightCount, setting }, climbs) {
  let next = numbers.length - heightCount;
  let thinker = 0;
  return (
    /** @type {any} */ me,
    /** @type {any[]} */ agents,
    /** @type {any[]} */ things,
    /** @type {any} */ tools,
  ) => {
    const index = thinker++;
    addHeights(me, tools, [numbers[next++], numbers[next++]], setting);
    for (const agent of agents) {
      agent.z = numbers[next++];
      agent.pitch = numbers[next++];
    }
    for (const thing of things) thing.z = numbers[next++];
    const chosen = brain(me, agents, things, tools);
    if (chosen?.climb === undefined) return chosen;
    const { accel, turn, climb, ...others } = chosen;
    // The core warns of one that is not a finite number.
    climbs[index] = typeof climb === "number" ? climb : Number.NaN;
    // A climb alone is a whole answer. No more is filled in than that needs, since a misspelt key is
    // looked for only in an answer that lacks a control.
    const isAlone = accel === undefined && turn === undefined;
    return { ...others, accel: isAlone ? 0 : accel, turn };
  };
}

/**
 * Runs a brain for each agent of a batch.
 * @param {Function} brain
 * @param {Float64Array} numbers
 * @param {string} text The part of the batch that is not numbers, as JSON.
 * @param {typeof import("./copy-neighbor.js").copyNeighbor} [copyNeighbor] It spares V8's garbage collector,
 *   so the sandbox gives none.
 * @returns {BatchResult}
 */
export function runBatch(brain, numbers, text, copyNeighbor) {
  const header = JSON.parse(text);
  const { setting, tableAt, prefabs, things: thingTable, memories } = header;
  const hasZ = header.heightCount !== undefined;
  const controls = new Float64Array((hasZ ? 3 : 2) * memories.length);
  let run = header.varNames ? withVars(brain, numbers, header) : brain;
  if (hasZ) run = withHeights(run, numbers, header, controls.subarray(2 * memories.length));
  /** @type {BatchResult["updates"]} */
  const updates = [];
  let offset = 0;
  let hasThrown = false;
  /** @type {Oddity | undefined} */
  let oddity;
  let oddIndex = 0;

  // One context and one function serve every agent, through these variables. That saves more fuel
  // than it costs to look for an oddity in an answer with only one control.
  const context = { prefab: "", memory: "", setting };
  let index = 0;
  // `agents` and `things` are arguments, so that V8 does not take them for long-lived; see `copy-neighbor.js`.
  /** @type {(me: any, tools: any, agents?: object[], things?: object[]) => void} */
  const think = (me, tools, agents, things) => {
    const chosen = run(me, agents, things, tools);
    const accel = chosen?.accel;
    const turn = chosen?.turn;
    if (typeof accel === "number") controls[2 * index] = accel;
    if (typeof turn === "number") controls[2 * index + 1] = turn;
    if (oddity || (typeof accel === "number" && typeof turn === "number")) return;
    oddity = findOddity(chosen, accel, turn);
    oddIndex = index;
  };

  for (; index < memories.length; index++) {
    const start = offset;
    offset += ME_LENGTH;

    const agents = [];
    for (let remaining = numbers[start + ME_AGENT_COUNT] | 0; remaining > 0; remaining--) {
      const row = tableAt + ROW_LENGTH * (numbers[offset] | 0);
      const agent = {
        id: numbers[row],
        prefab: prefabs[numbers[row + ROW_PREFAB] | 0],
        x: numbers[offset + SIGHTING_X],
        y: numbers[offset + SIGHTING_Y],
        heading: numbers[row + ROW_HEADING],
        speed: numbers[row + ROW_SPEED],
        radius: numbers[row + ROW_RADIUS],
      };
      agents.push(copyNeighbor ? copyNeighbor(agent) : agent);
      offset += SIGHTING_LENGTH;
    }

    const things = [];
    for (let remaining = numbers[start + ME_THING_COUNT]; remaining > 0; remaining--) {
      const [id, [shape, layer, solid]] = thingTable[numbers[offset] | 0];
      things.push({ id, shape, layer, solid, x: numbers[offset + SIGHTING_X], y: numbers[offset + SIGHTING_Y] });
      offset += SIGHTING_LENGTH;
    }

    context.prefab = prefabs[numbers[start + ME_PREFAB] | 0];
    context.memory = memories[index];
    const outcome = runAsAgent(numbers, start, context, think, agents, things);
    const { memory, error } = outcome;
    if (memory === undefined && error === undefined) continue;
    if (error === undefined || hasThrown) {
      updates.push([index, memory, error]);
    } else {
      hasThrown = true;
      updates.push([index, memory, error, { stack: stackOf(outcome.thrown) }]);
    }
  }
  if (oddity) updates.push([oddIndex, undefined, undefined, oddity]);
  return { controls, updates };
}
