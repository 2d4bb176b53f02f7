// How the one-file script gets the wasm bytes. LZMA takes about 0.1 s longer to unpack than
// deflate, and is a fifth smaller, which that script's budget needs.
import { decompress } from "lzma1";
import { packedTightly } from "../../wasm/core.js";
import { fromBase64 } from "../packing.js";

export const coreBytes = async () => new Uint8Array(decompress(fromBase64(packedTightly)));
