// A recording as the fragment of a URL: `#run=1.` and base64url of its zlib-compressed JSON.
import { plain, text } from "./arguments.js";
import { FlockworkError } from "./error.js";
import { fromBase64, toBase64, transform } from "./packing.js";

/** @import { Recording } from "./types.js" */

const VERSION = 1;
const MOST_BYTES = 8 << 20;

const tooLong = () => new FlockworkError("limit", "A link unpacks to at most 8 MB. Share a longer run as a file.");

/**
 * Packs a recording into a URL fragment, with its `#`.
 * @param {Recording} recording
 */
export async function toLink(recording) {
  const json = new TextEncoder().encode(JSON.stringify(plain(recording)));
  if (json.length > MOST_BYTES) throw tooLong();
  const packed = toBase64(await transform(json, new CompressionStream("deflate")));
  return `#run=${VERSION}.${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Unpacks the recording of a link, or of its fragment alone.
 * @param {string} link
 * @returns {Promise<Recording>}
 */
export async function fromLink(link) {
  if (text(link, "link").length > 2 * MOST_BYTES) throw tooLong();
  // Mail programs fold long lines, and a sentence may end right after the link.
  const [, version, packed] = link.replace(/\s|%0A|%0D|%20/gi, "").match(/(?:^|[#&])run=(\d+)\.([\w-]*)/) ?? [];
  if (Number(version) > VERSION) {
    throw new FlockworkError(
      "version",
      `The link is of version ${version}, and this release reads up to ${VERSION}. Update Flockwork.`,
    );
  }
  if (Number(version) !== VERSION) throw new FlockworkError("corrupt", "This is not a link to a Flockwork run.");
  try {
    const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const json = await transform(bytes, new DecompressionStream("deflate"), MOST_BYTES);
    return JSON.parse(new TextDecoder().decode(json));
  } catch (cause) {
    if (cause instanceof RangeError) throw tooLong();
    throw new FlockworkError("corrupt", "The link is cut short or damaged. Was all of it copied?", { cause });
  }
}
