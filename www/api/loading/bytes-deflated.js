// How modules get the wasm bytes. The one-file script uses `bytes-lzma.js` in its place.
import { packed } from "../../wasm/core.js";
import { unpack } from "../packing.js";

export const coreBytes = () => unpack(packed);
