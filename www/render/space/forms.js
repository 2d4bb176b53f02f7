// How a flat silhouette stands in for a body in three dimensions. The wasm crate's `looks.rs` has the same numbers.

/** @import { Style } from "../style.js" */

/** It lies on the ground, with its far end raised so that it never becomes a mere line. */
const STANDING = 0;
/** It lies in the plane of its wings, which bank and beat. */
export const WINGED = 1;
/** It is round like a fish, so it rolls about its heading to face the eye. */
const SPINDLE = 2;
/** It looks the same from all sides. */
const BALL = 3;

/** @param {Style} style */
export function formOf({ look, silhouette }) {
  if (look.silhouette === "dot") return BALL;
  if (look.body !== "bird") return STANDING;
  return silhouette.createFlightPainter ? WINGED : SPINDLE;
}
