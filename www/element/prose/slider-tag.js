// The work of `<flock-slider>`: it shows one setting of a figure's world, and sets it.
import { html, nothing, render } from "lit";
import { asError } from "../../api/error.js";
import { sliderControl } from "../controls.js";
import { keepPlainKeys } from "../keys.js";
import { isOnDarkPage } from "../page-theme.js";
import { readSliders } from "../scene-summary.js";
import { FigureLink } from "./figure-link.js";
import { FollowedPointer } from "./followed-pointer.js";

/** @import { World } from "../../api/world.js" */
/** @import { Slider } from "../scene-summary.js" */
/** @import { Figure, TryEdit } from "../types.js" */

/**
 * The pointer of each tag. It outlasts a move in the page, as the figure's run does.
 * @type {WeakMap<HTMLElement, FollowedPointer>}
 */
const followedPointers = new WeakMap();

export class SliderTag {
  #host;
  #link;
  /**
   * Why the reader's last move was refused. It is true for as long as the world stays as it was.
   * @type {{ world: World, revision: number, message: string } | undefined}
   */
  #refusal;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
    this.#link = new FigureLink(host, () => this.update());
    this.#link.box.className = "slider-box";
    for (const type of ["keydown", "keypress", "keyup"]) this.#link.box.addEventListener(type, keepPlainKeys);
  }

  update() {
    const link = this.#link;
    let figure;
    /** @type {unknown} */
    let control = nothing;
    let problem = "";
    try {
      figure = link.figure();
      const world = figure?.world?.freed === false ? figure.world : undefined;
      const slider = this.#readSlider(world, this.#readPointer(figure, world));
      const options = { isLabelHidden: link.text("label") === null, isDisabled: !world, isInProse: true };
      control = sliderControl(slider, (edit) => world && this.#tryEdit(world, edit), options);
      const refusal = this.#refusal;
      if (refusal && refusal.world === world && refusal.revision === world.revision) problem = refusal.message;
    } catch (thrown) {
      problem = `Flockwork: ${asError(thrown).message}`;
    }
    // It has no background of its own, so its colours must suit the page, whatever the figure's theme is.
    link.copyTheme(figure, isOnDarkPage(this.#host));
    const alert = problem ? html`<span part="error" class="problem" role="alert">${problem}</span>` : nothing;
    render(html`${control}${alert}`, link.box);
  }

  close() {
    this.#link.close();
  }

  /**
   * @param {World} world
   * @param {Parameters<TryEdit>[0]} edit
   */
  #tryEdit(world, edit) {
    try {
      edit(world);
    } catch (thrown) {
      this.#refusal = { world, revision: world.revision, message: asError(thrown).message };
      this.update();
    }
  }

  /**
   * The attribute names a rule by its place at the start of a run. This is where that rule is now.
   * @param {Figure | undefined} figure
   * @param {World | undefined} world
   */
  #readPointer(figure, world) {
    const written = this.#link.text("pointer");
    if (!written) throw this.#link.mistake('needs pointer="…", such as /params/beta');
    if (!figure || !world) return written;
    let followed = followedPointers.get(this.#host);
    if (followed?.written !== written || followed.run !== figure._run) {
      followed = new FollowedPointer(written, figure._run);
      followedPointers.set(this.#host, followed);
    }
    const pointer = followed.follow(world);
    if (pointer === null)
      throw this.#link.mistake(`has nothing to set, since its ${followed.itemName} has been removed`);
    return pointer;
  }

  /**
   * What the attributes leave out comes from the scene's own slider for the pointer, if it has one.
   * @param {World | undefined} world Without one, the slider only keeps its place in the text.
   * @param {string} pointer
   * @returns {Slider}
   */
  #readSlider(world, pointer) {
    const link = this.#link;
    const twin = world && readSliders(world).find((slider) => slider.pointer === pointer);
    const label = link.text("label") ?? twin?.label ?? pointer.slice(pointer.lastIndexOf("/") + 1);
    const min = link.number("min") ?? twin?.min;
    const max = link.number("max") ?? twin?.max;
    const step = link.number("step", { isPositive: true }) ?? twin?.step;
    if (!world) return { label, pointer, min: min ?? 0, max: max ?? 1, step, value: min ?? 0 };

    const setting = this.#readSetting(world, pointer);
    if (min === undefined || max === undefined)
      throw link.mistake(`needs min and max, since the scene has no slider for ${pointer}`);
    if (min >= max) throw link.mistake("needs a min that is below its max");
    return { label, pointer, also: twin?.also, min, max, step, value: setting ?? min };
  }

  /**
   * @param {World} world
   * @param {string} pointer
   * @returns {number | null} `null`, if it is unset.
   */
  #readSetting(world, pointer) {
    let setting;
    try {
      setting = world.get(pointer);
    } catch (thrown) {
      throw this.#link.mistake(`finds no such setting: ${asError(thrown).message.replace(/\.$/, "")}`);
    }
    if (setting !== null && typeof setting !== "number") throw this.#link.mistake(`finds no number at ${pointer}`);
    return setting;
  }
}
