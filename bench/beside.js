// Times this build beside another one, such as the last release, to show what a change has cost.
// Both run the same worlds, turn and turn about, in Node and in a browser.
import { birds, birdsInSpace, bugs, deer, formulaBirds, withSteering } from "./scenes.js";
import { race, rounded } from "./timing.js";

/** @import * as Api from "../www/api/index.js" */
/** @import { Report } from "./timing.js" */

const ROUNDS = 41;

/**
 * Between them, these go through every system and each of the three scans. A turn is long enough to
 * time, and for deer it spans the period of their sort.
 * @type {{ work: string, scene: string | Api.Scene, warmup: number, ticksPerTurn: number }[]}
 */
const WORKLOADS = [
  { work: "three-flocks", scene: "three-flocks", warmup: 300, ticksPerTurn: 200 },
  { work: "30,000 birds", scene: birds(3e4), warmup: 32, ticksPerTurn: 8 },
  {
    work: "10,000 birds with a blind spot",
    scene: withSteering(birds(1e4), { fieldOfView: 5 }),
    warmup: 32,
    ticksPerTurn: 8,
  },
  { work: "10,000 birds, nearest 7", scene: withSteering(birds(1e4), { nearest: 7 }), warmup: 8, ticksPerTurn: 2 },
  { work: "10,000 birds on formulas", scene: formulaBirds(1e4), warmup: 32, ticksPerTurn: 4 },
  { work: "10,000 birds in 3D", scene: birdsInSpace(1e4), warmup: 32, ticksPerTurn: 4 },
  { work: "starlings", scene: "starlings", warmup: 100, ticksPerTurn: 1 },
  { work: "ants", scene: "ants", warmup: 300, ticksPerTurn: 50 },
  { work: "vicsek", scene: "vicsek", warmup: 300, ticksPerTurn: 200 },
  { work: "couzin", scene: "couzin", warmup: 300, ticksPerTurn: 200 },
  { work: "menagerie", scene: "menagerie", warmup: 300, ticksPerTurn: 200 },
  { work: "10,000 deer", scene: deer(1e4), warmup: 300, ticksPerTurn: 128 },
  { work: "10,000 bugs", scene: bugs(1e4), warmup: 20, ticksPerTurn: 4 },
];

/**
 * @param {typeof Api} ownApi
 * @param {typeof Api} otherApi
 * @param {Report} report
 */
export async function compareTicks(ownApi, otherApi, report) {
  const rows = [];
  for (const { work, scene, warmup, ticksPerTurn } of WORKLOADS) {
    // A built-in scene may have been retuned, so both builds get this one's copy.
    const settings = typeof scene === "string" ? await ownApi.parseScene(scene) : scene;
    const own = await ownApi.createWorld(settings, { seed: 1 });
    const other = await otherApi.createWorld(settings, { seed: 1 });
    own.step(warmup);
    other.step(warmup);
    const [ownMs, otherMs] = race([() => own.step(ticksPerTurn), () => other.step(ticksPerTurn)], ROUNDS);
    rows.push({
      work,
      "this build": rounded(ownMs / ticksPerTurn),
      "the other": rounded(otherMs / ticksPerTurn),
      "this ÷ other": rounded(ownMs / otherMs),
      "same hash": own.hash() === other.hash(),
    });
    own.free();
    other.free();
  }
  await report("Milliseconds a tick, beside another build", rows);
}
