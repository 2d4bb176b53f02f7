// Makes QuickJS collect its garbage by the bytes that it has allocated.
//
// QuickJS frees most values by counting references, and runs its collector of cycles only when its
// heap has grown by half. Built with Emscripten, it cannot ask how large a block is, and takes each
// for 8 bytes. So a few cycles that hold large arrays would fill the memory and never be collected.
//
// This wraps the runtime's three allocation functions in ones that count the real bytes. When the
// heap has grown by a fixed amount since the last collection, they set QuickJS's own threshold to 0,
// and it collects as it makes its next object, which is the only point where that is safe.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import binaryen from "binaryen";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";

/**
 * The most garbage that waits for a collection. A collection burns a brain's fuel for each live
 * object, so a smaller amount would make a large brain pay for many.
 */
const BYTES_BETWEEN_COLLECTIONS = 8 * 1024 * 1024;

// Where things are in QuickJS's `JSRuntime`, in bytes. It starts with the table indexes of its
// `malloc`, `free` and `realloc`, and gives each of those the address of its `malloc_state`.
const MALLOC_STATE_OFFSET = 16;
const THRESHOLD_OFFSET = 108;
/** The threshold of a new runtime, by which the layout is recognised. */
const INITIAL_THRESHOLD = 256 * 1024;

/** The index of the local that holds the address of `malloc_state`, in each of the wrappers. */
const STATE = 0;

/** Emscripten's allocator keeps a block's size in the word before it, with flags in the low bits. */
const WORD_BYTES = 4;
const SIZE_MASK = ~7;

/** The table indexes of `malloc`, `free` and `realloc`, as a real runtime holds them. */
async function findAllocator() {
  const quickjs = await newQuickJSWASMModuleFromVariant(/** @type {any} */ (variant));
  const runtime = quickjs.getFFI().QTS_NewRuntime();
  const words = new Uint32Array(quickjs.getWasmMemory().buffer, runtime);
  if (words[THRESHOLD_OFFSET / WORD_BYTES] !== INITIAL_THRESHOLD) {
    throw new Error("This release of QuickJS lays its runtime out differently. Update scripts/heap-counter.js.");
  }
  return { malloc: words[0], free: words[1], realloc: words[2] };
}

const allocatorIndexes = await findAllocator();

/**
 * Adds the counter to QuickJS's module, with these exported globals:
 * - `heapBytes`, the size of all that the runtime has allocated and not freed;
 * - `collectAt`, the value of `heapBytes` beyond which a collection is asked for;
 * - `seenThreshold`, QuickJS's threshold as it last was. Only a collection raises it.
 * @param {binaryen.Module} module
 */
export function countHeap(module) {
  const isMutable = true;
  for (const name of ["heapBytes", "collectAt", "seenThreshold"]) {
    module.addGlobal(name, binaryen.i32, isMutable, module.i32.const(0));
    module.addGlobalExport(name, name);
  }

  // The runtime calls its allocator through the table, so the wrappers take over those entries.
  const { name, table, offset, data } = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  const firstIndex = Number(/** @type {binaryen.ConstInfo} */ (binaryen.getExpressionInfo(offset)).value);
  const entries = [...data];
  const wrap = (/** @type {number} */ index, /** @type {typeof wrapFree} */ addWrapper) => {
    entries[index - firstIndex] = addWrapper(module, entries[index - firstIndex]);
  };
  wrap(allocatorIndexes.malloc, wrapMalloc);
  wrap(allocatorIndexes.free, wrapFree);
  wrap(allocatorIndexes.realloc, wrapRealloc);
  module.removeElementSegment(name);
  module.addActiveElementSegment(table, name, entries, module.i32.const(firstIndex));
}

/**
 * Short ways to write expressions, all of 32-bit integers.
 * @param {binaryen.Module} module
 */
function expressionsOf(module) {
  return {
    i32: module.i32,
    local: (/** @type {number} */ index) => module.local.get(index, binaryen.i32),
    global: (/** @type {string} */ name) => module.global.get(name, binaryen.i32),
    call: (/** @type {string} */ name, /** @type {number[]} */ ...args) => module.call(name, args, binaryen.i32),
  };
}

/**
 * The type of a list of so many 32-bit integers.
 * @param {number} count
 */
function integers(count) {
  return binaryen.createType(Array(count).fill(binaryen.i32));
}

/**
 * The size of the block whose address is in a local, or 0 for a null pointer.
 * @param {binaryen.Module} module
 * @param {number} block The index of that local.
 */
function sizeOf(module, block) {
  const { i32, local } = expressionsOf(module);
  const header = i32.load(0, WORD_BYTES, i32.sub(local(block), i32.const(WORD_BYTES)));
  return module.if(local(block), i32.and(header, i32.const(SIZE_MASK)), i32.const(0));
}

/**
 * Code that adds to `heapBytes`, and asks for a collection if one is due.
 * @param {binaryen.Module} module
 * @param {number} bytes The expression to add.
 */
function countGrowth(module, bytes) {
  const { i32, local, global } = expressionsOf(module);
  const offset = THRESHOLD_OFFSET - MALLOC_STATE_OFFSET;
  const threshold = () => i32.load(offset, WORD_BYTES, local(STATE));

  const hasCollected = i32.ne(threshold(), global("seenThreshold"));
  const startNewAllowance = module.block(null, [
    module.global.set("seenThreshold", threshold()),
    module.global.set("collectAt", i32.add(global("heapBytes"), i32.const(BYTES_BETWEEN_COLLECTIONS))),
  ]);
  const askForCollection = module.block(null, [
    i32.store(offset, WORD_BYTES, local(STATE), i32.const(0)),
    module.global.set("seenThreshold", i32.const(0)),
  ]);
  return module.block(null, [
    module.if(hasCollected, startNewAllowance),
    module.global.set("heapBytes", i32.add(global("heapBytes"), bytes)),
    module.if(i32.gt_s(global("heapBytes"), global("collectAt")), askForCollection),
  ]);
}

/**
 * Adds a wrapper for `malloc(state, size)`, and returns its name.
 * @param {binaryen.Module} module
 * @param {string} malloc
 */
function wrapMalloc(module, malloc) {
  const { local, call } = expressionsOf(module);
  const SIZE = 1;
  const BLOCK = 2;
  const body = module.block(null, [
    module.local.set(BLOCK, call(malloc, local(STATE), local(SIZE))),
    countGrowth(module, sizeOf(module, BLOCK)),
    module.return(local(BLOCK)),
  ]);
  module.addFunction("countedMalloc", integers(2), binaryen.i32, [binaryen.i32], body);
  return "countedMalloc";
}

/**
 * Adds a wrapper for `free(state, block)`, and returns its name.
 * @param {binaryen.Module} module
 * @param {string} free
 */
function wrapFree(module, free) {
  const { i32, local, global } = expressionsOf(module);
  const BLOCK = 1;
  const body = module.block(null, [
    module.global.set("heapBytes", i32.sub(global("heapBytes"), sizeOf(module, BLOCK))),
    module.call(free, [local(STATE), local(BLOCK)], binaryen.none),
  ]);
  module.addFunction("countedFree", integers(2), binaryen.none, [], body);
  return "countedFree";
}

/**
 * Adds a wrapper for `realloc(state, block, size)`, and returns its name.
 * @param {binaryen.Module} module
 * @param {string} realloc
 */
function wrapRealloc(module, realloc) {
  const { i32, local, call } = expressionsOf(module);
  const BLOCK = 1;
  const SIZE = 2;
  const OLD_SIZE = 3;
  // A null result means a failure, which leaves the old block alone, unless the new size was 0.
  const hasChanged = i32.or(local(BLOCK), i32.eqz(local(SIZE)));
  const growth = i32.sub(sizeOf(module, BLOCK), local(OLD_SIZE));
  const body = module.block(null, [
    module.local.set(OLD_SIZE, sizeOf(module, BLOCK)),
    module.local.set(BLOCK, call(realloc, local(STATE), local(BLOCK), local(SIZE))),
    module.if(hasChanged, countGrowth(module, growth)),
    module.return(local(BLOCK)),
  ]);
  module.addFunction("countedRealloc", integers(3), binaryen.i32, [binaryen.i32], body);
  return "countedRealloc";
}
