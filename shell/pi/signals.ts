/** Tells the runtime that a signal is ending Pi, before Pi's own handler aborts the turn as if the user had. */
import process from "node:process";
import type { Runtime } from "../runtime/mod.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Returns the function that stops listening. */
export function onTermination(runtime: Runtime): () => void {
  const stop = (): void => SIGNALS.forEach((signal) => process.off(signal, heard));
  function heard(signal: NodeJS.Signals): void {
    stop();
    // With no other listener, the signal would have ended the process. It does, once the checks and jails are gone.
    const isAlone = process.listenerCount(signal) === 0;
    runtime.send({ type: "session_ending", terminated: true });
    const rest = new Promise((resolve) => setTimeout(resolve, 2000));
    if (isAlone) Promise.race([runtime.close(), rest]).finally(() => process.kill(process.pid, signal));
  }
  for (const signal of SIGNALS) process.prependListener(signal, heard);
  return stop;
}
