// A scene that is named on the command line, with the asset files that are given beside it.
import { statSync } from "node:fs";
import { pointerStep } from "../api/clone-json.js";
import { createWorld, parseScene, scenes } from "../api/index.js";
import { BadInput, WrongCall } from "./failures.js";
import { displayName, errorIn, LINK, readTextFile } from "./input.js";
import { placeOfKey } from "./key-place.js";
import { STANDARD_STREAM } from "./output.js";
import { assetName, isTablePointer, isUnusedTable, namedTables } from "./table-names.js";
import { tell } from "./terminal.js";

/** @import { FlockworkError, Scene } from "../api/index.js" */

const USE_REPLAY = 'Give it to "flockwork replay".';

/** @param {string} path */
function statsOf(path) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export class SceneFile {
  /** How it is named in messages. */
  name = "";
  /** The files that were read, which no output may replace. */
  paths = /** @type {string[]} */ ([]);
  /** The scene as it was written, with the assets added. */
  parsed = /** @type {Scene} */ ({});
  /** The file's text, or the name of a built-in scene. */
  #text = "";
  /** The paths of the assets that were given, by their names in the scene. */
  #assetPaths = /** @type {Map<string, string>} */ (new Map());
  /** The names of the tables that the spawn entries ask for. */
  #tables = /** @type {string[]} */ ([]);

  /**
   * @param {string} argument A path, or the name of a built-in scene. A file of such a name comes first.
   * @param {string[]} [assetPaths]
   * @param {Record<string, unknown>} [settings] Those of a run, or the lists of a sweep. They may name tables.
   */
  static async open(argument, assetPaths = [], settings = {}) {
    const file = new SceneFile();
    file.name = displayName(argument);
    await file.#read(argument);
    if (LINK.test(file.#text)) throw new BadInput(`${file.name}: This is a link, not a scene. ${USE_REPLAY}`);
    try {
      file.parsed = await parseScene(file.#text);
    } catch (thrown) {
      throw errorIn(file.name, thrown);
    }
    if (file.parsed?.format === "flockwork-recording") {
      throw new BadInput(`${file.name}: This is a recording, not a scene. ${USE_REPLAY}`);
    }
    file.#tables = namedTables(file.parsed?.spawn, settings);
    for (const path of assetPaths) await file.#addAsset(path);
    return file;
  }

  /** @param {string} argument */
  async #read(argument) {
    const stats = statsOf(argument);
    if (scenes.includes(argument) && !stats?.isFile()) {
      this.#text = argument;
      return;
    }
    if (!stats && argument !== STANDARD_STREAM) {
      throw new BadInput(`${argument}: There is no such file. The built-in scenes are: ${scenes.join(", ")}.`);
    }
    this.#text = await readTextFile(argument);
    if (stats) this.paths.push(argument);
  }

  /** @param {string} path */
  async #addAsset(path) {
    const name = assetName(path, this.#tables);
    if (this.#assetPaths.has(name)) throw new WrongCall(`Two assets are called ${name}. Rename one of them.`);
    this.#assetPaths.set(name, path);
    this.paths.push(path);
    this.parsed = { ...this.parsed, assets: { ...this.parsed?.assets, [name]: await readTextFile(path) } };
  }

  /** Tells of each table that was given and that nothing names, since it then places nobody. */
  warnOfUnusedTables() {
    for (const [name, path] of this.#assetPaths) {
      if (!isUnusedTable(name, this.#tables)) continue;
      tell(`${path}: warning: It places nobody, since no spawn entry has "table": ${JSON.stringify(name)}.`);
    }
  }

  /** What worlds are made from. */
  get source() {
    return this.#assetPaths.size > 0 ? this.parsed : this.#text;
  }

  /**
   * An error that making a world has thrown, with the file, line and column that are to be mended.
   * @param {any} thrown
   * @param {Record<string, unknown>} [settings] Those that were laid over the scene.
   */
  async explain(thrown, settings = {}) {
    if (thrown?.name !== "FlockworkError") return thrown;
    const ownError = await this.#errorOf(this.source);
    const isOwn = ownError !== undefined && ownError.reason === thrown.reason;
    const error = isOwn ? await this.#placed(ownError) : errorIn(this.describe(settings), thrown, {});
    const isTableMissing = thrown.code === "unknown-name" && isTablePointer(thrown.pointer ?? "");
    return isTableMissing ? new BadInput(`${error.message} Give the table's file with --asset.`) : error;
  }

  /**
   * The scene with some settings, in the words of the command line.
   * @param {Record<string, unknown>} settings
   */
  describe(settings) {
    const words = Object.entries(settings).map(([pointer, value]) => `${pointer}=${JSON.stringify(value)}`);
    return words.length > 0 ? `${this.name} with ${words.join(" ")}` : this.name;
  }

  /** @param {FlockworkError} error One that the scene gives with no settings. */
  async #placed(error) {
    // The line of an error in an asset or a brain counts within that text, and not within the scene.
    const [, assetStep] = error.pointer?.match(/^\/assets\/([^/]+)/) ?? [];
    const asset = assetStep?.replaceAll("~1", "/").replaceAll("~0", "~");
    const assetPath = asset && this.#assetPaths.get(asset);
    if (assetPath) return errorIn(assetPath, error);
    if (asset) return errorIn(this.name, error, placeOfKey(this.#text, `/assets/${assetStep}`));
    const brain = error.pointer === undefined ? await this.#brokenBrain() : undefined;
    if (brain !== undefined) return errorIn(this.name, error, placeOfKey(this.#text, `/brains${pointerStep(brain)}`));
    // The column of an error in a formula counts within the formula.
    if (error.formulaColumn !== undefined)
      return errorIn(this.name, error, placeOfKey(this.#text, error.pointer ?? ""));

    // Only a scene that is opened from its text has lines.
    const textError = this.#assetPaths.size > 0 ? await this.#errorOf(this.#text) : error;
    return errorIn(this.name, textError?.reason === error.reason ? textError : error);
  }

  /**
   * @param {string | Scene} scene
   * @returns {Promise<FlockworkError | undefined>}
   */
  async #errorOf(scene) {
    return createWorld(scene, { seed: this.parsed?.seed === undefined ? 1 : undefined }).then(
      (world) => void world.free(),
      (error) => error,
    );
  }

  /** The name of the first brain whose source does not compile. */
  async #brokenBrain() {
    for (const [name, source] of Object.entries(this.parsed?.brains ?? {})) {
      if (await this.#errorOf({ brains: { [name]: source } })) return name;
    }
    return undefined;
  }
}
