// Base64 and zlib, with what browsers and Node both have.

/** @param {string} base64 */
export function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/**
 * Passes bytes through a stream. It gives up with a `RangeError` once `most` bytes have come out.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {CompressionStream | DecompressionStream} stream
 * @param {number} [most]
 */
export async function transform(bytes, stream, most = Number.POSITIVE_INFINITY) {
  // A stream unpacks a whole chunk before it hands any of it over, so chunks are kept small.
  const size = Number.isFinite(most) ? 4096 : bytes.length;
  let at = 0;
  const source = new ReadableStream({
    pull(controller) {
      if (at < bytes.length) controller.enqueue(bytes.subarray(at, at + size));
      else controller.close();
      at += size;
    },
  });
  const reader = source.pipeThrough(stream).getReader();
  const chunks = [];
  let length = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    length += read.value.length;
    if (length > most) {
      await reader.cancel().catch(() => {});
      throw new RangeError("Too long.");
    }
    chunks.push(read.value);
  }
  const whole = new Uint8Array(length);
  chunks.reduce((offset, chunk) => {
    whole.set(chunk, offset);
    return offset + chunk.length;
  }, 0);
  return whole;
}

/**
 * The bytes of a module that the build has packed.
 * @param {string} packed
 */
export const unpack = (packed) => transform(fromBase64(packed), new DecompressionStream("deflate"));
