// Runs a sweep in a worker, and keeps its result until the next one starts.

/** @import { Scene, SweepRow } from "../../api/index.js" */
/** @import { SweepMessage } from "../sweep-worker.js" */

/** It fires `change`. */
export class SweepJob extends EventTarget {
  /** The title of the scene that was swept. It need not be the one on show. */
  sceneTitle = "";
  /** The name of the setting that was varied. It is empty until a sweep has started. */
  settingLabel = "";
  /** @type {SweepRow[]} */
  rows = [];
  progress = 0;
  /** Why it has failed, if it has. */
  problem = "";
  /** @type {Worker | undefined} */
  #worker;

  get isRunning() {
    return this.#worker !== undefined;
  }

  /** @param {{ scene: string | Scene, sceneTitle: string, settingLabel: string, plan: object }} sweep */
  start({ scene, sceneTitle, settingLabel, plan }) {
    this.stop();
    this.sceneTitle = sceneTitle;
    this.settingLabel = settingLabel;
    this.#worker = new Worker(new URL("../sweep-worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#onMessage(data);
    this.#worker.onerror = () => this.#onMessage({ error: "The worker could not be started." });
    this.#worker.postMessage({ scene, plan });
    this.#onMessage({ progress: 0, rows: [] });
  }

  /** The rows so far are kept. */
  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {SweepMessage} message */
  #onMessage({ progress = this.progress, rows = this.rows, error = "" }) {
    this.progress = progress;
    this.rows = rows;
    this.problem = error;
    if (progress === 1 || error) this.stop();
    else this.dispatchEvent(new Event("change"));
  }
}
