// Makes a wasm module burn one unit of fuel at each function call and each turn of a loop, and
// trap when it has none left. QuickJS's own interrupt handler is never polled inside many
// built-ins. This meter reaches all of them, and counts the same on every machine.
import binaryen from "binaryen";
import { countHeap } from "./heap-counter.js";

/** The fuel that a module starts with: the most that its 32-bit global can hold. */
const INITIAL_FUEL = 2 ** 31 - 1;

/** The function that Binaryen's `log-execution` pass calls at each function entry and loop. */
const HOOK = "log_execution";

/** A size, in Binaryen's units, just large enough for the hook to be inlined everywhere. */
const HOOK_INLINE_SIZE = 20;

/** The passes that remove the locals and blocks which inlining leaves behind. */
const CLEAN_UP_PASSES = [
  "simplify-locals",
  "vacuum",
  "coalesce-locals",
  "reorder-locals",
  "merge-blocks",
  "remove-unused-names",
  "vacuum",
];

/**
 * QuickJS's module, with a counter on its heap and an exported `fuel` global. Its other globals are
 * exported too, so that the sandbox can put an instance back as it was before a trap.
 * @param {Uint8Array} bytes
 */
export function meter(bytes) {
  const { Features, i32, none } = binaryen;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(Features.MutableGlobals | Features.SignExt | Features.NontrappingFPToInt | Features.BulkMemoryOpt);
  // A copy of megabytes is a single instruction, so copies become loops before the hooks go in.
  module.runPasses(["llvm-memory-copy-fill-lowering", "log-execution"]);

  // Emscripten's only global is its stack pointer.
  module.addGlobalExport(binaryen.getGlobalInfo(module.getGlobalByIndex(0)).name, "stackPointer");
  // The counter goes in after the hooks, so that it burns no fuel.
  countHeap(module);

  const isMutable = true;
  module.addGlobal("fuel", i32, isMutable, module.i32.const(INITIAL_FUEL));
  module.addGlobalExport("fuel", "fuel");
  const fuel = () => module.global.get("fuel", i32);
  const burn = module.block(null, [
    module.if(module.i32.eqz(fuel()), module.unreachable()),
    module.global.set("fuel", module.i32.sub(fuel(), module.i32.const(1))),
  ]);
  // The pass declares its hook as an import. A function that burns fuel takes its place.
  module.removeFunction(HOOK);
  module.addFunction(HOOK, i32, none, [], burn);

  binaryen.setAlwaysInlineMaxSize(HOOK_INLINE_SIZE);
  binaryen.setOneCallerInlineMaxSize(0);
  module.runPasses(["inlining", ...CLEAN_UP_PASSES]);
  if (!module.validate()) throw new Error("The metered module is not valid.");
  return module.emitBinary();
}
