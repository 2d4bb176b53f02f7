// Takes the samples of one world, for all the plots of it. While there are none, it does not even listen.
import { isRespawn } from "../settings.js";
import { readQuantities } from "./quantities.js";
import { Rerun } from "./rerun.js";
import { SampleLog } from "./sample-log.js";
import { plottedTicks, samplingStride } from "./schedule.js";

/** @import { FlockworkError } from "../../api/error.js" */
/** @import { World } from "../../api/world.js" */
/** @import { Quantity } from "./quantities.js" */

/**
 * What one plot needs.
 * @typedef {object} Order
 * @property {Quantity[]} quantities
 * @property {number | null} window In simulated seconds, or `null` for the whole run.
 * @property {() => void} onSample It is called when there may be something new to show.
 */

/**
 * @typedef {object} Curve
 * @property {number[]} ticks
 * @property {number[]} seconds Those since the agents were spawned.
 * @property {(number | null)[][]} values A column for each quantity.
 */

/** @type {WeakMap<World, Sampler>} */
const samplers = new WeakMap();

/**
 * @param {World} world
 * @param {SampleLog} [log] What earlier worlds of its run have sampled. It is ignored if the world has a sampler.
 */
export function samplerOf(world, log) {
  const sampler = samplers.get(world) ?? new Sampler(world, log ?? new SampleLog());
  samplers.set(world, sampler);
  return sampler;
}

export class Sampler {
  #world;
  #rerun;
  /** @type {Set<Order>} */
  #orders = new Set();
  /** Stops the listening, and any rerun, once the last order has gone. */
  #lifetime = new AbortController();
  /** The strides of measures and of metrics. Only a respawn can change them. */
  #strides = { measure: 1, metric: 1 };
  /** The tick at which the world's recording begins. Nothing can be known of earlier ones. */
  #firstTick = 0;
  /** @type {unknown} */
  #heardEdit;
  #isRerunning = false;
  #hasRerunFailed = false;

  /**
   * @param {World} world
   * @param {SampleLog} log
   */
  constructor(world, log) {
    this.#world = world;
    this.#rerun = new Rerun(world);
    this.log = log;
  }

  /** Whether samples of the past are still to come. */
  get isCatchingUp() {
    return this.#isRerunning;
  }

  /**
   * Takes samples for a plot from now on.
   * @param {Order} order
   */
  add(order) {
    if (this.#orders.size === 0) this.#start();
    this.#orders.add(order);
    this.#sample([order]);
  }

  /** @param {Order} order */
  remove(order) {
    this.#orders.delete(order);
    if (this.#orders.size === 0) this.#lifetime.abort();
  }

  /**
   * The samples that a plot shows now. If some were missed, as in one long `step`, they follow soon.
   * @param {Order} order
   * @param {{ withPresent?: boolean }} [options] Whether the present tick ends the curve, even if it is not sampled.
   * @returns {Curve}
   */
  curveOf(order, { withPresent = false } = {}) {
    const { tick, dt } = this.#world;
    const { ticks, missed } = this.#ticksOf(order);
    if (missed.length > 0) this.#catchUp();
    const values = order.quantities.map(({ name }) => {
      const samples = this.log.samplesOf(name);
      return ticks.map((sampled) => samples.get(sampled) ?? null);
    });
    if (withPresent && ticks.at(-1) !== tick) {
      ticks.push(tick);
      for (const [index, value] of readQuantities(this.#world, order.quantities).entries()) values[index].push(value);
    }
    return { ticks, seconds: ticks.map((sampled) => (sampled - this.log.startTick) * dt), values };
  }

  /**
   * The ticks that a plot should show: those that have been sampled, and those that a rerun could sample.
   * @param {Order} order
   */
  #ticksOf(order) {
    const { tick, dt } = this.#world;
    const windowTicks = (order.window ?? Number.POSITIVE_INFINITY) / dt;
    const wanted = plottedTicks({ startTick: this.log.startTick, tick, stride: this.#strideOf(order), windowTicks });
    const lines = order.quantities.map(({ name }) => this.log.samplesOf(name));
    const isSampled = (/** @type {number} */ past) => lines.every((samples) => samples.has(past));
    return {
      ticks: wanted.filter(isSampled),
      missed: wanted.filter((past) => past >= this.#firstTick && past < tick && !isSampled(past)),
    };
  }

  /** @param {Order} order */
  #strideOf({ quantities }) {
    return quantities.some(({ metric }) => metric) ? this.#strides.metric : this.#strides.measure;
  }

  #start() {
    const world = this.#world;
    this.#lifetime = new AbortController();
    const unsubscribe = world.subscribe(() => this.#onWorldChange());
    this.#lifetime.signal.addEventListener("abort", unsubscribe);
    this.#heardEdit = world._lastEdit;
    this.#readStrides();
    if (world.tick === 0) this.log.startTick = 0;
    else unlessOutOfMemory(() => this.#readPast());
  }

  /** Finds where the run began, for a world that has come in mid-run. */
  #readPast() {
    const recording = this.#world.recording();
    /** @type {[number, Record<string, any>][]} */
    const edits = recording.edits;
    this.#firstTick = recording.firstTick;
    // A recording that begins with a snapshot knows of no earlier respawn, but the log may.
    const earlierStart = this.log.startTick <= this.#firstTick ? this.log.startTick : 0;
    this.log.startTick = edits.findLast(([, edit]) => isRespawn(edit))?.[0] ?? earlierStart;
  }

  #readStrides() {
    const { dt } = this.#world;
    /** @type {{ count?: number }[]} */
    const spawns = this.#world.get("/spawn");
    const agentCount = spawns.reduce((sum, { count }) => sum + (count ?? 1), 0);
    this.#strides = { measure: samplingStride(dt, 0), metric: samplingStride(dt, agentCount) };
  }

  #onWorldChange() {
    const world = this.#world;
    if (world.freed) {
      this.#lifetime.abort();
      return;
    }
    if (world._lastEdit !== this.#heardEdit && isRespawn(world._lastEdit)) {
      this.log.startTick = world.tick;
      this.#readStrides();
    }
    this.#heardEdit = world._lastEdit;
    // An edit at a sampled tick takes the sample again, so that it is what a replay to that tick would give.
    this.#sample([...this.#orders]);
    for (const order of this.#orders) order.onSample();
  }

  /** @param {Order[]} orders Those that are not due at this tick are passed over. */
  #sample(orders) {
    const { tick } = this.#world;
    const due = orders.filter((order) => tick === this.log.startTick || tick % this.#strideOf(order) === 0);
    if (due.length === 0) return;
    unlessOutOfMemory(() => this.#note(this.#world, due));
    this.log.thinIfDue(tick);
  }

  /**
   * @param {World} world The one on show, or its past.
   * @param {Order[]} orders
   */
  #note(world, orders) {
    const { tick } = world;
    const quantities = orders.flatMap((order) => order.quantities);
    const values = readQuantities(world, quantities);
    for (const [index, { name }] of quantities.entries()) this.log.set(name, tick, values[index]);
  }

  /** Takes the samples that any plot has missed, in one rerun. */
  async #catchUp() {
    if (this.#isRerunning || this.#hasRerunFailed) return;
    const needs = [...this.#orders].map((order) => ({ order, missed: new Set(this.#ticksOf(order).missed) }));
    const ticks = [...new Set(needs.flatMap(({ missed }) => [...missed]))].sort((a, b) => a - b);
    if (ticks.length === 0 || !this.#rerun.canReach(ticks, this.#firstTick)) return;

    const { signal } = this.#lifetime;
    this.#isRerunning = true;
    try {
      await this.#rerun.through(ticks, signal, (past) => {
        const orders = needs.filter(({ missed }) => missed.has(past.tick)).map(({ order }) => order);
        this.#note(past, orders);
        for (const order of orders) order.onSample();
      });
    } catch {
      // There may be no memory or no time for a second world. The lines then go straight from one sample to the next.
      this.#hasRerunFailed = !signal.aborted;
    }
    this.#isRerunning = false;
    for (const order of this.#orders) order.onSample();
  }
}

/**
 * A world may run although there is no memory left to measure it. That costs a sample, and no more.
 * @param {() => void} read
 */
function unlessOutOfMemory(read) {
  try {
    read();
  } catch (thrown) {
    if (/** @type {FlockworkError} */ (thrown).code !== "limit") throw thrown;
  }
}
