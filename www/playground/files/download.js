// Hands the user a file.

/** A page is not told when a download has finished reading its data, so the data is kept this long. */
const KEEP_MS = 60_000;

/**
 * @param {string} fileName
 * @param {Blob | string | Uint8Array} contents
 */
export function download(fileName, contents) {
  const blob = contents instanceof Blob ? contents : new Blob([/** @type {BlobPart} */ (contents)]);
  const url = URL.createObjectURL(blob);
  const link = document.createElement("a");
  link.href = url;
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_MS);
}
