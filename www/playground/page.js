// What the panels share: the element, the worlds that the page itself makes, and the status line.
import { createWorld, fromLink, replay, restoreWorld } from "../api/index.js";

/** @import { Recording, World } from "../api/index.js" */
/** @import { FlockWork } from "../element/index.js" */

const ASSET = /\.(behavior|group|prefab)(\.txt|\.json)?$/i;
/** A snapshot of the largest world is smaller than this. */
const LARGEST_FILE = 2 ** 30;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Fires `status` when the status line changes. */
export class Page extends EventTarget {
  /** @type {{ text: string, isError?: boolean, progress?: number }} */
  status = { text: "" };
  /** Whether the world on show is an earlier point of the run that was on show before. */
  isRewound = false;
  /** @type {World | undefined} */
  #own;
  /** @type {AbortController | undefined} */
  #work;

  /** @param {FlockWork} stage */
  constructor(stage) {
    super();
    this.stage = stage;
    stage.addEventListener("load", () => {
      if (stage.world === this.#own) return;
      this.#own?.free();
      [this.#own, this.isRewound] = [undefined, false];
    });
  }

  /**
   * @param {string} text
   * @param {{ isError?: boolean, progress?: number }} [more]
   */
  say(text, more) {
    this.status = { text, ...more };
    this.dispatchEvent(new Event("status"));
  }

  cancel() {
    this.#work?.abort();
    this.say("");
  }

  /**
   * @param {World} world
   * @param {boolean} [isRewound]
   */
  show(world, isRewound = false) {
    const old = this.#own;
    [this.#own, this.isRewound] = [world, isRewound];
    if (!isRewound) this.stage.selected = null;
    this.stage.world = world;
    old?.free();
    this.say(
      world.matchesRecording === false
        ? "This replay ended elsewhere than its recording, so it may not be what was shared."
        : "",
      { isError: true },
    );
  }

  /**
   * @param {string} name
   * @param {string | null} seed
   */
  openScene(name, seed) {
    this.cancel();
    Object.assign(this.stage, { scene: name, seed });
    if (this.#own) this.stage.world = null;
  }

  /**
   * Makes a world and shows it. Until then, and if that fails, the running one stays.
   * @param {(signal: AbortSignal) => Promise<World>} make
   * @param {boolean} [isRewound]
   */
  async #replace(make, isRewound) {
    this.#work?.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    try {
      const world = await make(signal);
      if (signal.aborted) world.free();
      else this.show(world, isRewound);
    } catch (error) {
      if (!signal.aborted) this.say(messageOf(error), { isError: true });
    }
  }

  /**
   * @param {Recording | string | Promise<Recording>} recording
   * @param {{ toTick: number, from?: import("../api/index.js").Keyframe }} [rewind]
   */
  replay(recording, rewind) {
    const onProgress = (/** @type {number} */ progress) => progress < 1 && this.say("Replaying…", { progress });
    return this.#replace(async (signal) => replay(await recording, { ...rewind, signal, onProgress }), Boolean(rewind));
  }

  /** @param {string} link */
  openLink(link) {
    return this.replay(fromLink(link));
  }

  /**
   * Opens scenes, snapshots and recordings, and then loads any assets into the world.
   * @param {File[]} files
   */
  async openFiles(files) {
    const reports = [];
    let isError = false;
    for (const file of files.toSorted((a, b) => Number(ASSET.test(a.name)) - Number(ASSET.test(b.name)))) {
      try {
        if (file.size > LARGEST_FILE) throw new Error("It is larger than 1 GB.");
        const bytes = new Uint8Array(await file.arrayBuffer());
        const start = new TextDecoder().decode(bytes.subarray(0, 200));
        if (ASSET.test(file.name)) {
          const { kind, name, warnings } = (await this.stage.ready).loadAsset(file.name, bytes);
          reports.push([`Loaded the ${kind} ${name}.`, ...warnings].join(" "));
          continue;
        }
        if (start.replaceAll("\0", "").includes("flockwork-recording"))
          await this.replay(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
        else
          await this.#replace(() =>
            start.startsWith("FLOCKWRK") || file.name.endsWith(".flock") ? restoreWorld(bytes) : createWorld(bytes),
          );
        if (this.status.text) throw new Error(this.status.text);
        reports.push(`Opened ${file.name}.`);
      } catch (error) {
        reports.push(`${file.name}: ${messageOf(error)}`);
        isError = true;
      }
    }
    this.say(reports.join("\n"), { isError });
  }
}
