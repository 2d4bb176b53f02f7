// Races diffusion on patches against the loop that one would write by hand.
import { DT } from "./scenes.js";
import { race, rounded, verdict } from "./timing.js";
import { withWorlds } from "./worlds.js";

/** @import * as Api from "../www/api/index.js" */

/** The grid has this many cells of side 1 each way, and wraps. */
const SIDE = 512;
const SPREAD = 6;
const FADE = 0.1;
/** Patches are to be at least this many times as fast. */
const TARGET = 1.5;
const ROUNDS = 41;
/** The loop rounds only once for each cell, so its values are not quite those of the patches. */
const LARGEST_GAP = 1e-4;

const SCENE = {
  seed: 1,
  bounds: { type: "wrap", min: [0, 0], max: [SIDE, SIDE] },
  params: { spread: SPREAD, fade: FADE },
  patches: {
    size: 1,
    vars: { scent: "random()" },
    update: [{ set: { "patch.scent": "patch.scent + dt * (spread * laplacian(patch.scent) - fade * patch.scent)" } }],
  },
};

/**
 * One step of the same model. Its factors are folded into two, it reads each cell of a row once, and
 * only the last cell of a row has to wrap.
 * @param {Float32Array} from
 * @param {Float32Array} to
 */
function diffuse(from, to) {
  const ofOthers = DT * SPREAD;
  const ofOwn = 1 - DT * (4 * SPREAD + FADE);
  for (let row = 0; row < SIDE; row++) {
    const start = row * SIDE;
    const toBelow = (row === 0 ? SIDE - 1 : -1) * SIDE;
    const toAbove = (row === SIDE - 1 ? 1 - SIDE : 1) * SIDE;
    const last = start + SIDE - 1;
    let left = from[last];
    let own = from[start];
    for (let cell = start; cell < last; cell++) {
      const right = from[cell + 1];
      to[cell] = ofOwn * own + ofOthers * (left + right + from[cell + toBelow] + from[cell + toAbove]);
      left = own;
      own = right;
    }
    to[last] = ofOwn * own + ofOthers * (left + from[start] + from[last + toBelow] + from[last + toAbove]);
  }
}

/** @param {Api.World} world */
const scentOf = (world) => /** @type {Api.Patches} */ (world.patches()).vars.scent;

/** @param {typeof Api} api */
export function raceDiffusion(api) {
  return withWorlds(api, [SCENE], (world) => {
    let current = Float32Array.from(scentOf(world));
    let next = new Float32Array(current.length);
    const loop = () => {
      diffuse(current, next);
      [current, next] = [next, current];
    };
    const [ownMs, loopMs] = race([() => world.step(), loop], ROUNDS);
    const agrees = scentOf(world).every((value, cell) => Math.abs(value - current[cell]) < LARGEST_GAP);
    if (!agrees) throw new Error("The loop has strayed from Flockwork's diffusion.");
    const ratio = loopMs / ownMs;
    return [
      {
        Flockwork: rounded(ownMs),
        "tuned JS": rounded(loopMs),
        "×": rounded(ratio),
        target: `at least ${TARGET}`,
        met: verdict(ratio >= TARGET),
      },
    ];
  });
}
