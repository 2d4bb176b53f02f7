// Tells which edits belong to one act of the user, so that one Undo takes them all back. An act lasts
// for one task, or for as long as a pointer is down or some work is awaited.

export class Gesture {
  /** Whether an act has made an edit, and is not yet over. */
  isOpen = false;
  /** @type {Set<number>} */
  #pressedPointers = new Set();
  #awaitedCount = 0;
  #onEnd;

  /** @param {() => void} onEnd */
  constructor(onEnd) {
    this.#onEnd = onEnd;
    const options = { capture: true };
    addEventListener("pointerdown", (event) => this.#onPress(event), options);
    addEventListener("pointerup", (event) => this.#onRelease(event), options);
    addEventListener("pointercancel", (event) => this.#onRelease(event), options);
    // A menu that opens on a press swallows the release.
    addEventListener("change", () => this.#releaseAll(), options);
    addEventListener("keydown", () => this.#releaseAll(), options);
    addEventListener("keydown", () => this.#endIfIdle(), options);
  }

  begin() {
    this.isOpen = true;
    this.#endSoon();
  }

  end() {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#onEnd();
  }

  /**
   * Makes one act of some work that waits between its edits.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  async during(work) {
    this.#endIfIdle();
    this.#awaitedCount++;
    try {
      return await work();
    } finally {
      this.#awaitedCount--;
      this.#endSoon();
    }
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    if (event.isPrimary) this.#pressedPointers.clear();
    this.#endIfIdle();
    if (event.button === 0) this.#pressedPointers.add(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    this.#pressedPointers.delete(event.pointerId);
    this.#endSoon();
  }

  #releaseAll() {
    this.#pressedPointers.clear();
    this.#endSoon();
  }

  #endSoon() {
    setTimeout(() => this.#endIfIdle());
  }

  #endIfIdle() {
    if (this.#pressedPointers.size === 0 && this.#awaitedCount === 0) this.end();
  }
}
