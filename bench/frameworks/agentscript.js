// Runs the Flocking model in AgentScript. That is a large download under the GPL, so it is no dependency
// of the project. It is installed into the cache when it is first needed.
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cache, run, say } from "../../scripts/process.js";
import { FLOCKING } from "./model.js";

/** @import { Run, Start } from "./model.js" */

export const AGENTSCRIPT_VERSION = "0.10.27";

/**
 * AgentScript's two ways to find a turtle's neighbours. Neither sees across a wrapped edge.
 * @type {Record<string, (agentScript: any, model: any) => any>} Each gives the list that is asked.
 */
export const SEARCHES = {
  "by patches": (_, model) => model.turtles,
  "among all": ({ AgentList }, model) => {
    const all = new AgentList(model);
    all.push(...model.turtles);
    return all;
  },
};

/** As it loads, AgentScript makes a canvas to read colours with. Node has none, and the model has no colours. */
class UnusedCanvas {
  getContext() {
    return {};
  }
}

/** @returns {Promise<any>} AgentScript ships no types. */
export async function importAgentScript() {
  const folder = join(cache, `agentscript-${AGENTSCRIPT_VERSION}`);
  // Its package does not say that it is a module, so Node needs the file's name to say so.
  const module = join(folder, "agentscript.mjs");
  if (!existsSync(module)) {
    say(`installing AgentScript into ${folder} (once; a few seconds)`);
    const flags = ["--silent", "--ignore-scripts", "--no-audit", "--no-fund"];
    run("npm", ["install", ...flags, "--prefix", folder, `agentscript@${AGENTSCRIPT_VERSION}`]);
    copyFileSync(join(folder, "node_modules/agentscript/dist/agentscript2d.js"), module);
  }
  Reflect.set(globalThis, "OffscreenCanvas", UnusedCanvas);
  const agentScript = await import(pathToFileURL(module).href);
  Reflect.deleteProperty(globalThis, "OffscreenCanvas");
  return agentScript;
}

/**
 * @param {any} turtle
 * @param {any} searched The list that finds its neighbours.
 */
function newHeading(turtle, searched) {
  const { vision, separation, cohere, match, separate } = FLOCKING;
  const seen = searched.inRadius(turtle, vision);
  if (seen.length === 0) return turtle.theta;
  let pullX = 0;
  let pullY = 0;
  for (const other of seen) {
    const dx = other.x - turtle.x;
    const dy = other.y - turtle.y;
    const weight = dx * dx + dy * dy < separation * separation ? cohere - separate : cohere;
    pullX += weight * dx + match * other.dx;
    pullY += weight * dy + match * other.dy;
  }
  return Math.atan2(turtle.dy + pullY / seen.length, turtle.dx + pullX / seen.length);
}

/**
 * @param {any} agentScript
 * @param {Start} start
 */
function makeFlock({ Model }, { x, y, heading }) {
  // A patch reaches half a unit each way from its middle, so all is half a unit lower than in the scene.
  const model = new Model({ minX: 0, minY: 0, maxX: FLOCKING.side - 1, maxY: FLOCKING.side - 1 });
  for (let bird = 0; bird < x.length; bird++) {
    const turtle = model.turtles.createOne();
    turtle.setxy(x[bird] - 0.5, y[bird] - 0.5);
    turtle.theta = heading[bird];
  }
  return model;
}

/**
 * @param {any} agentScript
 * @param {(typeof SEARCHES)[string]} search
 * @param {Start} start
 * @returns {Run}
 */
export function runAgentScript(agentScript, search, start) {
  const still = makeFlock(agentScript, start);
  const stillSearched = search(agentScript, still);
  const firstHeadings = Array.from(still.turtles, (turtle) => newHeading(turtle, stillSearched));

  const started = performance.now();
  const model = makeFlock(agentScript, start);
  const searched = search(agentScript, model);
  for (let step = 0; step < FLOCKING.steps; step++) {
    model.turtles.ask((/** @type {any} */ turtle) => {
      turtle.theta = newHeading(turtle, searched);
      turtle.forward(FLOCKING.speed);
    });
  }
  return { ms: performance.now() - started, firstHeadings };
}
