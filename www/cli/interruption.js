// Lets a command finish the row that it is writing when it is told to stop.

/** Ctrl-C sends the first, and a scheduler whose time limit has passed sends the second. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM"];

/**
 * Does some work that a signal can cancel. The process then ends by that signal, so that a shell's loop
 * stops too. A second signal ends it at once.
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {() => void} onStopped Says how far the work has come.
 */
export async function interruptibly(work, onStopped) {
  const controller = new AbortController();
  const stopListening = () => {
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  };
  /** @param {string} name */
  const onSignal = (name) => {
    stopListening();
    controller.abort(name);
  };
  for (const name of STOP_SIGNALS) process.on(name, onSignal);

  try {
    await work(controller.signal);
  } catch (thrown) {
    if (!controller.signal.aborted) throw thrown;
    onStopped();
    process.kill(process.pid, controller.signal.reason);
  } finally {
    stopListening();
  }
}
