// Lists the files of a drop, with those inside any dropped folder.

/** @typedef {{ path: string, file: File, isInFolder?: boolean }} GivenFile */

/** A larger folder is surely the wrong one, and reading on would take minutes. */
const MAX_FOLDER_ENTRIES = 20_000;

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {AsyncGenerator<FileSystemEntry>}
 */
async function* entriesWithin(folder) {
  const reader = folder.createReader();
  // A browser hands the entries over in batches, and then an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      yield entry;
      if (entry.isDirectory) yield* entriesWithin(/** @type {FileSystemDirectoryEntry} */ (entry));
    }
  }
}

/** @param {FileSystemDirectoryEntry} folder */
async function filesWithin(folder) {
  /** @type {GivenFile[]} */
  const files = [];
  let entryCount = 0;
  for await (const entry of entriesWithin(folder)) {
    entryCount++;
    if (entryCount > MAX_FOLDER_ENTRIES) {
      throw new Error(`The folder ${folder.name} holds more than 20,000 files. Drop a smaller part of it.`);
    }
    if (!entry.isFile) continue;
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    files.push({ path: entry.fullPath.slice(1), file, isInFolder: true });
  }
  return files;
}

/**
 * Call it within the `drop` event, since a browser empties the transfer after that.
 * @param {DataTransfer} transfer
 * @returns {Promise<GivenFile[]>}
 */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesWithin(/** @type {FileSystemDirectoryEntry} */ (entry));
    const file = /** @type {File} */ (item.getAsFile());
    return [{ path: file.name, file }];
  });
  return (await Promise.all(lists)).flat();
}
