// `dist/flockwork.js`: the element, and the API as the global `Flockwork`.
import * as api from "../api/index.js";
import "./index.js";

// The script may be included twice, and the element belongs to the first copy.
if (!("Flockwork" in globalThis)) Reflect.set(globalThis, "Flockwork", api);
