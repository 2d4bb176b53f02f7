// Makes calls into the wasm module that a trap cannot spread from.
//
// A trap abandons a call where it stands. It leaves the stack pointer lowered, and blocks of memory
// that nothing will free. So each call runs in an arena, which owns what the call allocates and can
// free that unseen. `heap/mod.rs` in the wasm crate has the other half.
import { enterArena, hasAllocationFailed, mergeArena, newArena, releaseArena } from "../../wasm/bindings.js";
import { asError, Fault, FlockworkError, faultOf, OUT_OF_MEMORY } from "../error.js";
import { stackPointer } from "../loading/core.js";

/** The address that stands for no arena. */
const NO_ARENA = 0;

/** Calls nest, since a brain may call into another world. This is the innermost call's arena. */
let currentAddress = NO_ARENA;

/**
 * Cuts a generated object off from its memory, without running its destructor now or when it is
 * collected. `wasm-bindgen` does the same to an object that is passed by value.
 * @param {object} object
 */
export function forget(object) {
  /** @type {{ __destroy_into_raw(): number }} */ (object).__destroy_into_raw();
}

/** An owner of wasm memory. It ends with one call of `release` or `mergeInto`. */
export class Arena {
  #address = newArena();
  /** @type {object[]} */
  #objects = [];

  constructor() {
    if (this.#address === NO_ARENA) throw new FlockworkError("limit", OUT_OF_MEMORY);
  }

  /**
   * Runs a call into the module. It throws a `Fault` if the call was abandoned, and a plain
   * `FlockworkError` if it was refused.
   * @template T
   * @param {() => T} call
   */
  run(call) {
    const outerAddress = currentAddress;
    const stackTop = stackPointer.value;
    enterArena(this.#address);
    currentAddress = this.#address;
    try {
      return call();
    } catch (/** @type {any} */ thrown) {
      stackPointer.value = stackTop;
      if (thrown instanceof FlockworkError || thrown?.refusal) throw asError(thrown);
      throw faultOf(thrown, hasAllocationFailed());
    } finally {
      currentAddress = outerAddress;
      enterArena(outerAddress);
    }
  }

  /**
   * Notes a generated object that lies in this arena, so that `release` can cut it off.
   * @template {object} T
   * @param {T} object
   */
  hold(object) {
    this.#objects.push(object);
    return object;
  }

  /** Frees all that was allocated in it, and runs no destructor. */
  release() {
    for (const object of this.#objects) forget(object);
    releaseArena(this.#address);
  }

  /**
   * Hands whatever is still allocated in it to another arena, or to none.
   * @param {Arena} [heir]
   */
  mergeInto(heir) {
    mergeArena(this.#address, heir ? heir.#address : NO_ARENA);
  }
}

/**
 * Runs a call in an arena of its own. If the call is abandoned, all that it has allocated is freed.
 * @template T
 * @param {() => T} call It must store no new block in an object that outlives a failure.
 * @param {Arena} [heir] It gets the blocks that the call leaves behind otherwise.
 */
export function callWasm(call, heir) {
  const arena = new Arena();
  let isAbandoned = false;
  try {
    return arena.run(call);
  } catch (thrown) {
    isAbandoned = thrown instanceof Fault;
    throw thrown;
  } finally {
    if (isAbandoned) arena.release();
    else arena.mergeInto(heir);
  }
}
