// Builds the views that brains and actions are given, from what `brains/batch.rs` packs.
// The sandbox runs this very text, so it imports nothing.

/** The numbers that describe `me`, and one sensed agent. */
const ME = 15;
const ROW = 5;

/**
 * The signed short way round from `current` to `target`, in [-pi, pi).
 * @param {number} target
 * @param {number} current
 */
function angleDiff(target, current) {
  const turned = (target - current) % (2 * Math.PI);
  return turned >= Math.PI ? turned - 2 * Math.PI : turned < -Math.PI ? turned + 2 * Math.PI : turned;
}

/**
 * A Weyl sequence through MurmurHash3's finaliser. It is all integers, so every engine agrees.
 * @param {number} seed
 */
export function stream(seed) {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 4294967296;
  };
}

/** @param {any} thrown */
function explain(thrown) {
  try {
    return String(thrown).slice(0, 1000) || "It threw.";
  } catch {
    return "It threw.";
  }
}

/**
 * Calls `run` with one agent's `me` and `tools`.
 * @param {ArrayLike<number>} numbers
 * @param {number} at
 * @param {{ prefab: string, memory: string, setting: any }} about
 * @param {(me: any, tools: any) => void} run
 * @returns {{ memory?: string, error?: string }} Its memory if that changed, or why it failed.
 */
export function callAs(numbers, at, { prefab, memory, setting }, run) {
  const me = {
    id: numbers[at],
    prefab,
    collided: numbers[at + 3] === 1,
    x: numbers[at + 4],
    y: numbers[at + 5],
    heading: numbers[at + 6],
    speed: numbers[at + 7],
    accel: numbers[at + 8],
    turn: numbers[at + 9],
    radius: numbers[at + 10],
    minAccel: numbers[at + 11],
    maxAccel: numbers[at + 12],
    minTurn: numbers[at + 13],
    maxTurn: numbers[at + 14],
    memory: memory ? JSON.parse(memory) : {},
  };
  const { type, min, max } = setting.bounds;
  const bounds = { type, min: [min[0], min[1]], max: [max[0], max[1]] };
  try {
    run(me, { angleDiff, random: stream(numbers[at + 2]), dt: setting.dt, time: setting.time, bounds });
    const kept = JSON.stringify(me.memory);
    return kept === (memory || "{}") ? {} : { memory: String(kept) };
  } catch (thrown) {
    return { error: explain(thrown) };
  }
}

/**
 * Runs a brain for each agent of a batch.
 * @param {Function} brain
 * @param {Float64Array} numbers
 * @param {string} text
 * @returns {{ controls: Float64Array, news: [index: number, memory?: string, error?: string][] }}
 */
export function runBatch(brain, numbers, text) {
  const { setting, tableAt, prefabs, things: described, memories } = JSON.parse(text);
  const controls = new Float64Array(2 * memories.length);
  /** @type {[number, string?, string?][]} */
  const news = [];
  for (let index = 0, at = 0; index < memories.length; index++) {
    const start = at;
    /** @type {object[]} */
    const agents = [];
    /** @type {object[]} */
    const things = [];
    at += ME + 2;
    for (let left = numbers[start + ME]; left > 0; left--, at += 3) {
      const row = tableAt + ROW * numbers[at];
      agents.push({
        id: numbers[row],
        prefab: prefabs[numbers[row + 1]],
        x: numbers[at + 1],
        y: numbers[at + 2],
        heading: numbers[row + 2],
        speed: numbers[row + 3],
        radius: numbers[row + 4],
      });
    }
    for (let left = numbers[start + ME + 1]; left > 0; left--, at += 3) {
      const [id, [shape, layer, solid]] = described[numbers[at]];
      things.push({ id, shape, layer, solid, x: numbers[at + 1], y: numbers[at + 2] });
    }
    const about = { prefab: prefabs[numbers[start + 1]], memory: memories[index], setting };
    const { memory, error } = callAs(numbers, start, about, (me, tools) => {
      const chosen = brain(me, agents, things, tools);
      const accel = chosen?.accel;
      const turn = chosen?.turn;
      controls[2 * index] = typeof accel === "number" ? accel : 0;
      controls[2 * index + 1] = typeof turn === "number" ? turn : 0;
    });
    if (memory !== undefined || error !== undefined) news.push([index, memory, error]);
  }
  return { controls, news };
}
