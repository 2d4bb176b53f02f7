// Converts between a recording and the fragment of a URL. A fragment is `#run=`, the version, a full
// stop, and the recording's JSON, compressed with zlib and written as base64url.
import { expectString } from "./arguments.js";
import { cloneJson, MAX_RECORDING_DEPTH, stringifyChecked } from "./clone-json.js";
import { FlockworkError } from "./error.js";
import { fromBase64, toBase64, transform } from "./packing.js";

/** @import { Recording } from "./types.js" */

const VERSION = 1;
/** A short link from a stranger could otherwise unpack to gigabytes. */
const MAX_JSON_BYTES = 8 * 2 ** 20;
/** Base64 adds a third, so no link within the limit above is this long, even with folded lines. */
const MAX_LINK_LENGTH = 2 * MAX_JSON_BYTES;

/** Mail programs fold long lines, and a browser then escapes the breaks. */
const WHITESPACE = /\s|%0A|%0D|%20/gi;
/** The match ends with the base64url text, because a sentence may go on right after the link. */
const RUN_PARAMETER = /(?:^|[#&])run=(?<version>\d+)\.(?<payload>[\w-]*)/;

function tooLongError() {
  return new FlockworkError("limit", "A link unpacks to at most 8 MB. Share a longer run as a file.");
}

/** @param {Uint8Array} bytes */
function toBase64Url(bytes) {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
function fromBase64Url(text) {
  return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
}

/**
 * Packs a recording into a URL fragment, with its `#`.
 * @param {Recording} recording
 */
export async function toLink(recording) {
  const json = new TextEncoder().encode(stringifyChecked(cloneJson(recording, "", MAX_RECORDING_DEPTH)));
  // Anything else would pack just as well, and only whoever got the link would find that it is dead.
  if (typeof recording !== "string" && recording?.format !== "flockwork-recording") {
    throw new FlockworkError("invalid-value", "A link is made of a recording: toLink(world.recording()).");
  }
  if (json.length > MAX_JSON_BYTES) throw tooLongError();
  const compressed = await transform(json, new CompressionStream("deflate"));
  return `#run=${VERSION}.${toBase64Url(compressed)}`;
}

/**
 * Unpacks the recording of a link, or of its fragment alone.
 * @param {string} link
 * @returns {Promise<Recording>}
 */
export async function fromLink(link) {
  expectString(link, "link");
  if (link.length > MAX_LINK_LENGTH) throw tooLongError();

  const { version, payload } = link.replace(WHITESPACE, "").match(RUN_PARAMETER)?.groups ?? {};
  if (Number(version) > VERSION) {
    const message = `The link is of version ${version}, and this release reads up to ${VERSION}. Update Flockwork.`;
    throw new FlockworkError("version", message);
  }
  if (Number(version) !== VERSION) throw new FlockworkError("corrupt", "This is not a link to a Flockwork run.");

  try {
    const json = await transform(fromBase64Url(payload), new DecompressionStream("deflate"), MAX_JSON_BYTES);
    return JSON.parse(new TextDecoder().decode(json));
  } catch (cause) {
    if (cause instanceof RangeError) throw tooLongError();
    throw new FlockworkError("corrupt", "The link is cut short or damaged. Was all of it copied?", { cause });
  }
}
