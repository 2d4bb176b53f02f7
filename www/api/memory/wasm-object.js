// Owns one object of the wasm module, such as a world, and decides what a trap in it costs.
import { Fault } from "../error.js";
import { Arena, callWasm, forget } from "./arena.js";

/** @type {FinalizationRegistry<{ free(): void }>} */
const collected = new FinalizationRegistry((object) => object.free());

/**
 * A generated object, with the arena that holds all of its memory.
 * @template {{ free(): void, unlock?(): any }} Raw
 */
export class WasmObject {
  #arena = new Arena();
  /** @type {Raw | undefined} */
  #raw;
  /**
   * The arena of the object that `unlock` gave. It holds nothing else, so that the next can replace it.
   * @type {Arena | undefined}
   */
  #unlockedArena;

  /** @param {(arena: Arena) => Raw} make It must `hold` any other generated object that it makes. */
  constructor(make) {
    try {
      this.#raw = this.#arena.run(() => make(this.#arena));
    } catch (thrown) {
      if (thrown instanceof Fault) this.#arena.release();
      else this.#arena.mergeInto();
      throw thrown;
    }
  }

  /** Whether its memory has been given back, by `free` or after a fault. */
  get isFreed() {
    return !this.#raw;
  }

  /**
   * Has it freed when `owner` is collected, for a program that never calls `free`.
   * @param {object} owner
   */
  freeAlongWith(owner) {
    collected.register(owner, this);
  }

  /**
   * Runs a call that changes the object. A fault leaves it half changed, and so frees it.
   * @template T
   * @param {(raw: Raw) => T} call
   */
  change(call) {
    const raw = /** @type {Raw} */ (this.#raw);
    try {
      return this.#arena.run(() => call(raw));
    } catch (thrown) {
      if (thrown instanceof Fault) this.#discard();
      throw thrown;
    }
  }

  /**
   * Runs a call that only reads the object, which therefore outlasts a fault. The call may fill a
   * cache in the object, so whatever it had allocated by then is kept until the object is freed.
   * @template T
   * @param {(raw: Raw) => T} call
   */
  read(call) {
    const raw = /** @type {Raw} */ (this.#raw);
    return this.#unlockAfterFault(() => this.#arena.run(() => call(raw)));
  }

  /**
   * Like `read`, for a call that fills no cache. A fault frees at once what the call had allocated.
   * @template T
   * @param {(raw: Raw) => T} call
   */
  copyOut(call) {
    const raw = /** @type {Raw} */ (this.#raw);
    return this.#unlockAfterFault(() => callWasm(() => call(raw), this.#arena));
  }

  /**
   * Turns the object into another, which takes over its memory.
   * @template {{ free(): void }} Next
   * @param {(raw: Raw) => Next} consume It must not refuse.
   * @returns {WasmObject<Next>} This same owner.
   */
  become(consume) {
    this.#raw = /** @type {any} */ (this.change(consume));
    return /** @type {any} */ (this);
  }

  /** Gives its memory back. Calling it again does nothing. */
  free() {
    if (!this.#raw) return;
    this.change((raw) => raw.free());
    this.#raw = undefined;
    // Only an abandoned read leaves blocks that the destructor does not know of.
    if (this.#unlockedArena) this.#discard();
    else this.#arena.mergeInto();
  }

  /**
   * @template T
   * @param {() => T} read
   */
  #unlockAfterFault(read) {
    try {
      return read();
    } catch (thrown) {
      if (thrown instanceof Fault) this.#unlock();
      throw thrown;
    }
  }

  /** The bindings count an object as borrowed for good after a trap, so it moves into a new one. */
  #unlock() {
    const locked = /** @type {{ unlock(): Raw }} */ (this.#raw);
    const oldArena = this.#unlockedArena;
    try {
      const arena = new Arena();
      this.#unlockedArena = arena;
      this.#raw = arena.run(() => locked.unlock());
      forget(locked);
    } catch {
      // There is not even room for that. The caller reports the first fault.
      this.#discard();
    }
    if (oldArena !== this.#unlockedArena) oldArena?.release();
  }

  /** Frees its memory without running its destructor, which could not trust what it finds. */
  #discard() {
    if (this.#raw) forget(this.#raw);
    this.#raw = undefined;
    this.#arena.release();
    this.#unlockedArena?.release();
  }
}
