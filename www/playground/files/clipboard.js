// Copies a text that is still being made.

/**
 * Call it straight from the click, since Safari refuses a write that comes after an `await`.
 * @param {Promise<string>} text
 * @returns {Promise<boolean>} Whether the text came, and the browser allowed it.
 */
export async function copyToClipboard(text) {
  try {
    const blob = text.then((made) => new Blob([made], { type: "text/plain" }));
    // Whoever makes the text reports its failure.
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    // The user has refused, or the page is not secure and so has no clipboard at all.
    return false;
  }
}
