// All that outlasts a panel. Panels are views of this, and hold nothing that the user would miss.
import { Clip } from "./activities/clip.js";
import { Log } from "./activities/log.js";
import { MetricsRecorder } from "./activities/metrics-recorder.js";
import { SweepJob } from "./activities/sweep-job.js";
import { Navigation } from "./navigation.js";
import { StatusLine } from "./status-line.js";
import { Workspace } from "./work/workspace.js";

/** @import { FlockWork } from "../element/index.js" */

export class Page {
  status = new StatusLine();
  sweep = new SweepJob();

  /** @param {FlockWork} figure */
  constructor(figure) {
    this.figure = figure;
    // The workspace comes first, so that it has taken on a new world before the others hear of it.
    this.workspace = new Workspace(figure, this.status);
    this.log = new Log(figure);
    this.metricsRecorder = new MetricsRecorder(figure, this.workspace);
    this.clip = new Clip(figure);
    this.navigation = new Navigation(this);
  }
}
