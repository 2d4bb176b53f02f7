// The form that says what to sweep: one or two of the scene's sliders, their ranges, and the runs.
import { html, nothing } from "lit";
import { readSampling } from "../../api/sweep/run.js";
import { counted } from "../status-line.js";
import { inputOf, menu } from "../widgets/inputs.js";

/** @import { Slider } from "../../element/scene-summary.js" */
/** @import { Axis, PageSweep } from "../activities/sweep-job.js" */

/** @typedef {Record<string, number>} Numbers What the user has typed in some fields. An empty one is NaN. */

/** Values are rounded to this many digits, so that the CSV has 0.3 and not 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 6;

// The user's own scene may be heavy, so by default its sweep has few and short runs.
const DEFAULT_VALUE_COUNT = 9;
const DEFAULT_RUNS = { seeds: 3, warmup: Number.NaN, ticks: 1500 };
/** While its field is empty, the warm-up is this share of the ticks. */
const DEFAULT_WARMUP_SHARE = 0.4;

/** With more columns than this, a cell of the heat map could not be hit. */
const MAX_VALUE_COUNT = 25;
const MAX_SEED_COUNT = 50;
const MAX_TICKS = 1_000_000;

/** This stands for no slider in the second menu. */
const NO_SLIDER = "";

/**
 * @param {number} min
 * @param {number} max
 * @param {number} count How many values there are, with both ends.
 */
export function evenlySpaced(min, max, count) {
  return Array.from({ length: count }, (_, index) => {
    // Weighing the ends gives an exact 0 in the middle of a range such as -0.3 to 0.3.
    const value = (min * (count - 1 - index) + max * index) / (count - 1);
    return Number(value.toPrecision(SIGNIFICANT_DIGITS));
  });
}

/**
 * The sliders, with their labels numbered where several have the same or one has none.
 * @param {Slider[]} sliders
 */
function withDistinctLabels(sliders) {
  const labels = sliders.map(({ label }) => label);
  const isUnclear = (/** @type {string} */ label) => !label || labels.indexOf(label) !== labels.lastIndexOf(label);
  return sliders.map((slider, index) =>
    isUnclear(slider.label) ? { ...slider, label: `${slider.label} (slider ${index + 1})` } : slider,
  );
}

/** @param {Slider} slider */
function pointersOf({ pointer, also = [] }) {
  return [pointer, ...also];
}

/**
 * @param {number} value
 * @param {string} name
 * @param {number} min
 * @param {number} max
 */
function checkWhole(value, name, min, max) {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new Error(`${name} must be a whole number from ${min} to ${max.toLocaleString("en")}.`);
}

export class SweepForm {
  #firstLabel = "";
  #secondLabel = NO_SLIDER;
  #isExpanded = false;
  /** @type {Numbers} */
  #runs = { ...DEFAULT_RUNS };
  /**
   * The range that is to be swept of each slider that has been chosen.
   * @type {Map<string, Numbers>}
   */
  #ranges = new Map();

  get #defaultWarmup() {
    return Math.floor(this.#runs.ticks * DEFAULT_WARMUP_SHARE);
  }

  /**
   * The sweep that the form asks for. It throws if a field is wrong.
   * @param {Slider[]} sliders
   * @returns {Pick<PageSweep, "axes" | "seeds" | "sampling">}
   */
  read(sliders) {
    const axes = this.#choices(sliders).chosen.map((slider) => this.#axisOf(slider));
    const { seeds, ticks } = this.#runs;
    const warmup = Number.isNaN(this.#runs.warmup) ? this.#defaultWarmup : this.#runs.warmup;
    checkWhole(seeds, "Seeds", 1, MAX_SEED_COUNT);
    checkWhole(ticks, "Ticks", 1, MAX_TICKS);
    checkWhole(warmup, "Warm-up", 0, ticks);
    const seedList = Array.from({ length: seeds }, (_, index) => index + 1);
    return { axes, seeds: seedList, sampling: readSampling({ ticks, warmup }) };
  }

  /**
   * @param {Slider[]} sliders At least one.
   * @param {() => void} onChange
   */
  render(sliders, onChange) {
    const { firsts, seconds, chosen } = this.#choices(sliders);
    const labelsOf = (/** @type {Slider[]} */ list) => list.map(({ label }) => label);
    /** @param {string} label */
    const chooseFirst = (label) => {
      this.#firstLabel = label;
      onChange();
    };
    /** @param {string} label */
    const chooseSecond = (label) => {
      this.#secondLabel = label;
      onChange();
    };
    /** @param {Event} event */
    const noteToggle = (event) => {
      this.#isExpanded = /** @type {HTMLDetailsElement} */ (event.target).open;
    };
    const secondLabels = [NO_SLIDER, ...labelsOf(seconds)];
    const secondLabel = chosen[1]?.label ?? NO_SLIDER;
    const ranges = chosen.map((slider) =>
      numberFields(slider.label, this.#rangeOf(slider), { from: "From", to: "To", count: "Values" }, onChange),
    );
    const runLabels = { seeds: "Seeds", ticks: "Ticks", warmup: "Warm-up" };
    return html`${menu("Vary", labelsOf(firsts), chosen[0].label, chooseFirst)}
      ${seconds.length > 0 ? menu("Against", secondLabels, secondLabel, chooseSecond, (it) => it || "nothing else") : nothing}
      <details ?open=${this.#isExpanded} @toggle=${noteToggle}>
        <summary>Ranges and runs${this.#describeSize(sliders)}</summary>
        ${ranges}
        ${numberFields("Runs", this.#runs, runLabels, onChange, { warmup: this.#defaultWarmup })}
      </details>`;
  }

  /** @param {Slider[]} sliders */
  #describeSize(sliders) {
    try {
      const { axes, seeds, sampling } = this.read(sliders);
      const runCount = axes.reduce((count, { values }) => count * values.length, seeds.length);
      return `: ${counted(runCount, "run")} of ${counted(sampling.ticks, "tick")}`;
    } catch {
      // What is wrong is said when the user starts the sweep, and not while they type.
      return "";
    }
  }

  /**
   * What each menu offers, and the one or two sliders that are chosen.
   * @param {Slider[]} sliders
   */
  #choices(sliders) {
    const firsts = withDistinctLabels(sliders);
    const first = firsts.find(({ label }) => label === this.#firstLabel) ?? firsts[0];
    // Of two sliders that share a setting, the second would undo the first.
    const seconds = firsts.filter((slider) => !pointersOf(slider).some((it) => pointersOf(first).includes(it)));
    const second = seconds.find(({ label }) => label === this.#secondLabel);
    return { firsts, seconds, chosen: second ? [first, second] : [first] };
  }

  /** @param {Slider} slider */
  #rangeOf({ pointer, min, max }) {
    const key = JSON.stringify([pointer, min, max]);
    const range = this.#ranges.get(key) ?? { from: min, to: max, count: DEFAULT_VALUE_COUNT };
    this.#ranges.set(key, range);
    return range;
  }

  /**
   * @param {Slider} slider
   * @returns {Axis}
   */
  #axisOf(slider) {
    const { label, pointer, min, step } = slider;
    const { from, to, count } = this.#rangeOf(slider);
    if (!(from < to)) throw new Error(`${label}: From and To must be numbers, and From the smaller.`);
    checkWhole(count, `${label}: Values`, 2, MAX_VALUE_COUNT);
    const values = evenlySpaced(from, to, count);
    const isWhole = pointer.endsWith("/count") || (Number.isInteger(step) && Number.isInteger(min));
    return { label, pointers: pointersOf(slider), values: [...new Set(isWhole ? values.map(Math.round) : values)] };
  }
}

/**
 * A row of fields that write into `numbers`.
 * @param {string} title
 * @param {Numbers} numbers
 * @param {Record<string, string>} labels By the key of each number.
 * @param {() => void} onChange
 * @param {Numbers} [defaults] What an empty field stands for.
 */
function numberFields(title, numbers, labels, onChange, defaults = {}) {
  const fields = Object.entries(labels).map(([key, label]) => {
    /** @param {Event} event */
    const store = (event) => {
      numbers[key] = inputOf(event).valueAsNumber;
      onChange();
    };
    const text = Number.isNaN(numbers[key]) ? "" : String(numbers[key]);
    const placeholder = Number.isFinite(defaults[key]) ? defaults[key] : nothing;
    return html`<label><span class="hint">${label}</span>
      <input type="number" step="any" placeholder=${placeholder} .value=${text} @change=${store}></label>`;
  });
  return html`<fieldset class="numbers"><legend>${title}</legend>${fields}</fieldset>`;
}
