// Makes the simulation's wasm module smaller.
import binaryen from "binaryen";

/** The functions by which Rust begins a panic, and others that only they or nothing call. */
const PANICS = new RegExp(
  [
    String.raw`^core\S*::(panicking::|option::\w+_failed|result::unwrap_failed|slice::\S*_fail\b|str::slice_error_fail|cell::panic_)`,
    String.raw`^alloc\S*::(handle_error|capacity_overflow|handle_alloc_error)\b|::do_panic|::assert_failed|::panic_handler::`,
    // js-sys keeps the glue for Rust closures and futures alive. The module hands out neither.
    "wasm_bindgen::convert::closures::|js_sys::futures::",
    // Numbers are shown through `Value`, which has a printer of its own.
    String.raw`^core\S*::(fmt::float|num::flt2dec|unicode::printable)::|fmt::Debug(>| for )`,
  ].join("|"),
);

/**
 * Blanks the file, line and column that Rust keeps for each place that can panic.
 * @param {Buffer} bytes
 */
function blankLocations(bytes) {
  // Rust lays its constants out from this address on, and each location is four words.
  const FIRST_ADDRESS = 1 << 20;
  const module = new WebAssembly.Module(new Uint8Array(bytes));
  /** @type {any} */
  const stubs = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
  const memory = Buffer.from(
    /** @type {WebAssembly.Memory} */ (new WebAssembly.Instance(module, stubs).exports.memory).buffer,
  );
  for (let at = FIRST_ADDRESS; at + 16 <= memory.length; at += 4) {
    const [address, length] = [memory.readUInt32LE(at), memory.readUInt32LE(at + 4)];
    const path =
      address >= FIRST_ADDRESS && length < 300 ? memory.toString("latin1", address, address + length + 1) : "";
    if (!/^[\w./\\:+-]+\.rs\0$/.test(path)) continue;
    for (const part of [memory.subarray(at, at + 16), Buffer.from(path, "latin1")]) {
      const found = bytes.indexOf(part);
      if (found >= 0) bytes.fill(0, found, found + part.length);
    }
  }
  return bytes;
}

/**
 * In this module a panic only ever ends in a trap: nothing prints its message. Trapping at once
 * drops all the code that would build one.
 * @param {Uint8Array} bytes A module that still has its names.
 */
export function shrink(bytes) {
  const { Features } = binaryen;
  // The package's types lag its code, in which this takes the features.
  const module = /** @type {(bytes: Uint8Array, features: number) => binaryen.Module} */ (binaryen.readBinary)(
    blankLocations(Buffer.from(bytes)),
    Features.MutableGlobals |
      Features.SignExt |
      Features.NontrappingFPToInt |
      Features.BulkMemory |
      Features.BulkMemoryOpt |
      Features.SIMD128 |
      Features.ReferenceTypes |
      Features.Multivalue |
      Features.CallIndirectOverlong,
  );
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const fn = module.getFunctionByIndex(index);
    if (PANICS.test(binaryen.getFunctionInfo(fn).name))
      Reflect.get(binaryen, "Function").setBody(fn, module.unreachable());
  }
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  // Merging every function into its one caller would only hurt the engine's register allocation.
  binaryen.setOneCallerInlineMaxSize(200);
  module.optimize();
  module.runPasses([
    "dae-optimizing",
    "duplicate-function-elimination",
    "merge-similar-functions",
    "remove-unused-module-elements",
  ]);
  // Copies of one generic function compress best side by side.
  module.runPasses(["reorder-functions-by-name"]);
  if (!module.validate()) throw new Error("The shrunk module is not valid.");
  return module.emitBinary();
}
