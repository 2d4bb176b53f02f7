// Base64 and zlib, with what browsers and Node both have. `Uint8Array.fromBase64` and its twin
// are newer than the oldest browsers and the oldest Node that Flockwork runs in.

/** How many bytes `String.fromCharCode` gets in one call. Engines limit the number of arguments. */
const BYTES_PER_CALL = 8192;

/** How many bytes a stream gets at a time. Deflate can turn this many into about 4 MB. */
const BYTES_PER_CHUNK = 4096;

/** @param {string} base64 */
export function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  // The first frame waits for this, and `Uint8Array.from` with a callback is several times as slow.
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let binary = "";
  // Spreading a typed array would be five times as slow.
  for (const piece of split(bytes, BYTES_PER_CALL)) binary += Reflect.apply(String.fromCharCode, null, piece);
  return btoa(binary);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} size The length of every piece but the last.
 */
function* split(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/**
 * Passes bytes through a stream. It gives up with a `RangeError` once more than `maxBytes` have come out.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {CompressionStream | DecompressionStream} stream
 * @param {number} [maxBytes]
 */
export async function transform(bytes, stream, maxBytes = Number.POSITIVE_INFINITY) {
  // A stream unpacks a whole chunk before it hands any of it over, so only small chunks keep a
  // short link from filling the memory before the limit is checked.
  const source = new ReadableStream({
    start(controller) {
      for (const chunk of split(bytes, BYTES_PER_CHUNK)) controller.enqueue(chunk);
      controller.close();
    },
  });
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  let length = 0;
  const sink = new WritableStream({
    write(chunk) {
      length += chunk.length;
      if (length > maxBytes) throw new RangeError(`More than ${maxBytes} bytes came out.`);
      chunks.push(chunk);
    },
  });
  await source.pipeThrough(stream).pipeTo(sink);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/**
 * The bytes of a wasm module that the build has packed.
 * @param {string} packed
 */
export function unpack(packed) {
  const deflated = /** @type {ReadableStream} */ (new Response(fromBase64(packed)).body);
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
