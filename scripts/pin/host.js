// What the pinned runs need that JSON cannot hold. Each release's fixtures keep a copy of this file.
// The functions use only arithmetic, which gives the same bits in every JavaScript engine.

/** @import { Action, Brain } from "../../www/api/types.js" */

/**
 * Turns at random, and keeps awkward keys and numbers in its memory.
 * @type {Brain}
 */
const counter = (me, agents, things, tools) => {
  const total = (me.memory.total ?? 0) + tools.random();
  const awkward = JSON.parse('{ "__proto__": { "é\\n": [1e-7, 0.1, 1e21, null] }, "7": true }');
  me.memory = { ...awkward, total, seen: [agents.length, things.length], time: tools.time };
  return { accel: 0.7, turn: (total % 4) - 2 };
};

/** @type {Brain} */
const thrower = () => {
  throw new Error("It threw on purpose.");
};

/**
 * Aims at the point in its parameters. The Rust tests have the same action.
 * @type {Action}
 */
const aim = (_, params, tools) => {
  tools.setTarget(params.to);
  return "success";
};

/**
 * Runs for so many ticks, which it counts in the agent's memory.
 * @type {Action}
 */
const wait = (me, params) => {
  me.memory.waited = (me.memory.waited ?? 0) + 1;
  me.memory.params = params;
  return me.memory.waited % params.ticks === 0 ? "success" : "running";
};

export const brains = { counter, thrower };
export const actions = { aim, wait };

/** An argument that is one of these keys stands for its value. */
export const standIns = {
  $counter: counter,
  $thrower: thrower,
  $aim: aim,
  $wait: wait,
  $undefined: undefined,
  $NaN: Number.NaN,
  $Infinity: Number.POSITIVE_INFINITY,
  $pointWithNaN: [0, Number.NaN],
  $typedPoint: new Float32Array([0.1, 0.28]),
  $typedIds: new Uint32Array([3, 1, 3]),
  $placementWithGaps: { count: undefined, at: [2, 2], radius: null },
  $windows1252Tree: new Uint8Array([...'{ log: { message: "caf\xe9" } }'].map((letter) => letter.charCodeAt(0))),
  $notASnapshot: new Uint8Array(40),
};
