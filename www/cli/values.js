// Reads the values of options: counts, settings, lists and ranges.
import { InvalidArgumentError } from "commander";
import { MAX_COMBINATIONS } from "../api/sweep/grid.js";

export const MAX_SEED = 2 ** 32 - 1;

/** Unlike JSON, this allows `.5`, `5.` and `+5`. */
const DECIMAL = /^(?<sign>[+-]?)(?=\.?\d)(?<whole>\d*)\.?(?<fraction>\d*)(?:e(?<exponent>[+-]?\d{1,2}))?$/i;
/** Text of these characters alone is taken for a range, and refused if it is none. */
const LOOKS_LIKE_RANGE = /^[\d\s.e+-]*(:[\d\s.e+-]*)+$/i;

/**
 * A reader of whole numbers within some limits.
 * @param {number} min
 * @param {number} max
 */
export function wholeNumber(min, max) {
  return (/** @type {string} */ text) => {
    const value = DECIMAL.test(text) ? Number(text) : Number.NaN;
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/**
 * A number, any JSON, or else the text itself, such as a name or a formula.
 * @param {string} text
 * @returns {unknown}
 */
function readValue(text) {
  const trimmed = text.trim();
  if (trimmed === "") throw new InvalidArgumentError("A value is missing.");
  if (DECIMAL.test(trimmed)) return Number(trimmed);
  try {
    return JSON.parse(trimmed);
  } catch {
    return trimmed;
  }
}

/**
 * A decimal as a whole number and a power of ten, so that steps of 0.1 add up exactly.
 * @param {string} text
 */
function readDecimal(text) {
  const parts = text.trim().match(DECIMAL)?.groups;
  if (!parts) throw new InvalidArgumentError("A range is FIRST:LAST:STEP, such as 0:1:0.25.");
  const { sign, whole, fraction, exponent = "0" } = parts;
  return { digits: BigInt(sign + whole + fraction), power: Number(exponent) - fraction.length };
}

/**
 * The numbers of FIRST:LAST or FIRST:LAST:STEP. The last one is among them even if the steps miss it.
 * @param {string} text
 */
function readRange(text) {
  const [firstText, lastText, stepText = "1", ...others] = text.split(":");
  if (others.length > 0) throw new InvalidArgumentError("A range has at most three parts: FIRST:LAST:STEP.");
  const decimals = [firstText, lastText, stepText].map(readDecimal);
  const unitPower = Math.min(...decimals.map(({ power }) => power));
  const [first, last, step] = decimals.map(({ digits, power }) => digits * 10n ** BigInt(power - unitPower));

  const span = last - first;
  if (step === 0n || span * step < 0n) {
    throw new InvalidArgumentError(`Steps of ${stepText} never lead from ${firstText} to ${lastText}.`);
  }
  if (span !== 0n && span / step === 0n) {
    // This is most often MATLAB's order, FIRST:STEP:LAST, or a step that was left out.
    throw new InvalidArgumentError(`A step of ${stepText} is longer than the range. A range is FIRST:LAST:STEP.`);
  }
  const stepCount = span / step + (span % step === 0n ? 0n : 1n);
  if (stepCount >= MAX_COMBINATIONS) throw new InvalidArgumentError(`A range has at most ${MAX_COMBINATIONS} values.`);
  const beforeLast = Array.from({ length: Number(stepCount) }, (_, index) => first + BigInt(index) * step);
  return [...beforeLast, last].map((units) => Number(`${units}e${unitPower}`));
}

/**
 * The values of a list, whose items are values or ranges.
 * @param {string} text
 * @returns {unknown[]}
 */
function readList(text) {
  try {
    // Points, objects and quoted texts have commas of their own.
    if (text.trim() !== "") return JSON.parse(`[${text}]`);
  } catch {
    if (/["[{(]/.test(text) && text.includes(",")) {
      throw new InvalidArgumentError(`Write values that have commas as JSON: '[0,1],[0,2]' or '"max(a,b)","a"'.`);
    }
  }
  return text.split(",").flatMap((item) => (LOOKS_LIKE_RANGE.test(item) ? readRange(item) : [readValue(item)]));
}

/**
 * A value that is given twice would give the same runs twice, and so too small a spread.
 * @template V
 * @param {V[]} values
 */
function expectDistinct(values) {
  const seen = new Set();
  for (const value of values) {
    const text = JSON.stringify(value);
    if (seen.has(text)) throw new InvalidArgumentError(`It has ${text} twice.`);
    seen.add(text);
  }
  return values;
}

/**
 * A reader for an option that is given once for each setting, as POINTER=TEXT.
 * @template V
 * @param {(text: string) => V} readText
 */
function byPointer(readText) {
  return (/** @type {string} */ argument, /** @type {Record<string, V>} */ earlier = {}) => {
    const { pointer, text } = argument.match(/^(?<pointer>\/[^=]*)=(?<text>.*)$/s)?.groups ?? {};
    if (!pointer) throw new InvalidArgumentError("Expected a JSON Pointer, = and a value, such as /params/pace=2.");
    if (Object.hasOwn(earlier, pointer)) throw new InvalidArgumentError(`${pointer} is given twice.`);
    return { ...earlier, [pointer]: readText(text) };
  };
}

export const addSetting = byPointer(readValue);
export const addVariation = byPointer((text) => expectDistinct(readList(text)));

/**
 * How many seeds to take from 1 on, or the seeds themselves as a list or a range.
 * @param {string} text
 */
export function readSeeds(text) {
  if (!/[,:]/.test(text)) return readRange(`1:${wholeNumber(1, MAX_COMBINATIONS)(text)}`);
  const readSeed = wholeNumber(0, MAX_SEED);
  return expectDistinct(readList(text).map((seed) => readSeed(String(seed))));
}

/** @param {string} text */
export function readShard(text) {
  const [, number, count] = (text.match(/^(\d{1,9})\/(\d{1,9})$/) ?? []).map(Number);
  if (number >= 1 && number <= count) return { number, count };
  throw new InvalidArgumentError("Expected a share such as 3/16. Shards are counted from 1.");
}
