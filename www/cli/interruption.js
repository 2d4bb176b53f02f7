// Lets a command finish what it is writing when it is told to stop.
import { tell } from "./terminal.js";

/** Ctrl-C sends the first, and a scheduler whose time limit has passed sends the second. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM"];
/** A reader that has stalled, or a sample of a million agents, is waited for only this long. */
const PATIENCE_MS = 3000;

/**
 * Does some work that a signal can cancel. The process then ends by that signal, so that a shell's loop
 * stops too. One Ctrl-C may come twice, from the terminal and by way of `npx`, so a second signal changes nothing.
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {() => string} describeStop Says how far the work has come.
 */
export async function interruptibly(work, describeStop) {
  const controller = new AbortController();
  const stopListening = () => {
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  };
  /** @param {string} message */
  const end = (message) => {
    tell(message);
    stopListening();
    process.kill(process.pid, controller.signal.reason);
  };
  /** @param {string} name */
  const onSignal = (name) => {
    controller.abort(name);
    setTimeout(end, PATIENCE_MS, "Stopped in the middle of writing, so the data may end anywhere.").unref();
  };
  for (const name of STOP_SIGNALS) process.on(name, onSignal);

  try {
    await work(controller.signal);
  } catch (thrown) {
    if (!controller.signal.aborted) throw thrown;
    end(describeStop());
  } finally {
    stopListening();
  }
}
