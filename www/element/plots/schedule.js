// Decides at which ticks a plot takes its samples. No clock has a say, so every reader gets the same curve.
// Each stride is a power of two, so the ticks of a longer stride are among those of any shorter one.

/** Samples are at least this many simulated seconds apart. A line that grows 30 times a second looks smooth. */
const MIN_INTERVAL_SECONDS = 0.03;
/** Metrics cost as much as several ticks, so they wait a tick for each this many agents. */
const AGENTS_PER_TICK = 250;
/** Even the metrics of a huge crowd are taken this often, which is about once a second. */
const MAX_CROWD_STRIDE = 64;
/** A line has at most this many steps, which is more than a plot has pixels. */
export const MAX_PLOTTED_STEPS = 1024;

/** @param {number} ticks */
function powerOfTwoFrom(ticks) {
  let stride = 1;
  while (stride < ticks) stride *= 2;
  return stride;
}

/**
 * The ticks between two samples.
 * @param {number} dt The seconds in a tick.
 * @param {number} agentCount How many agents a sample takes the metrics of. It is 0 for measures.
 * @param {number} [minSeconds]
 */
export function samplingStride(dt, agentCount, minSeconds = MIN_INTERVAL_SECONDS) {
  const crowdStride = Math.min(agentCount / AGENTS_PER_TICK, MAX_CROWD_STRIDE);
  return powerOfTwoFrom(Math.max(minSeconds / dt, crowdStride));
}

/**
 * The stride, doubled until a span of ticks has no more than so many steps.
 * @param {number} stride
 * @param {number} span
 * @param {number} maxSteps
 */
export function thinnedStride(stride, span, maxSteps) {
  return Math.max(stride, powerOfTwoFrom(span / maxSteps));
}

/**
 * The ticks that a plot shows, in order. However thinned they are, they end with the latest sample, and begin
 * with the tick at which the agents were spawned if that is in view.
 * @param {object} run
 * @param {number} run.startTick When the agents were spawned.
 * @param {number} run.tick The present one.
 * @param {number} run.stride
 * @param {number} run.windowTicks How far back the plot looks. It may be infinite.
 */
export function plottedTicks({ startTick, tick, stride, windowTicks }) {
  const firstTick = Math.max(startTick, tick - windowTicks);
  const step = thinnedStride(stride, tick - firstTick, MAX_PLOTTED_STEPS);
  const ticks = firstTick === startTick && startTick % step !== 0 ? [startTick] : [];
  for (let next = Math.ceil(firstTick / step) * step; next <= tick; next += step) ticks.push(next);
  const latest = tick - (tick % stride);
  if (latest >= firstTick && latest !== ticks.at(-1)) ticks.push(latest);
  return ticks;
}
