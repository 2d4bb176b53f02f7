// Makes a wasm module burn one unit of fuel at each function call and each turn of a loop, and
// trap when it has none left. QuickJS's own interrupt handler is never polled inside many
// built-ins; this reaches all of them, and counts the same on every machine.
import binaryen from "binaryen";

/**
 * The same module, with an exported `fuel` global.
 * @param {Uint8Array} bytes
 */
export function meter(bytes) {
  const { Features, i32, none } = binaryen;
  const features = Features.MutableGlobals | Features.SignExt | Features.NontrappingFPToInt | Features.BulkMemoryOpt;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(features);
  // A copy of megabytes is a single instruction, so copies become loops first.
  module.runPasses(["llvm-memory-copy-fill-lowering", "log-execution"]);
  module.addGlobal("fuel", i32, true, module.i32.const(2 ** 31 - 1));
  module.addGlobalExport("fuel", "fuel");
  const fuel = () => module.global.get("fuel", i32);
  const burn = module.block(null, [
    module.if(module.i32.eqz(fuel()), module.unreachable()),
    module.global.set("fuel", module.i32.sub(fuel(), module.i32.const(1))),
  ]);
  module.removeFunction("log_execution");
  module.addFunction("log_execution", i32, none, [], burn);
  binaryen.setAlwaysInlineMaxSize(20);
  binaryen.setOneCallerInlineMaxSize(0);
  module.runPasses([
    "inlining",
    "simplify-locals",
    "vacuum",
    "coalesce-locals",
    "reorder-locals",
    "merge-blocks",
    "remove-unused-names",
    "vacuum",
  ]);
  if (!module.validate()) throw new Error("The metered module is not valid.");
  return module.emitBinary();
}
