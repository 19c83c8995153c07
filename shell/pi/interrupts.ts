/** Hears the user's stop while no request is under way, when Pi has nothing to abort and so says nothing of it. */
import process from "node:process";
import type { Context } from "./types.ts";

/** An `abort` command is short, and a line with an image is not worth keeping. */
const LONGEST_LINE = 1000;

function isAbort(line: string): boolean {
  try {
    return ["abort", "abort_retry"].includes(JSON.parse(line).type);
  } catch {
    return false;
  }
}

/** Returns the function that stops listening. */
export function onInterrupt(ctx: Context, mode: string, interrupted: () => void): () => void {
  if (mode === "tui") {
    return ctx.ui.onTerminalInput((key) => void ((key === "\x1b" || key === "\x1b[27u") && interrupted()));
  }
  // If Pi were not reading its input yet, it would miss what is read here.
  if (mode !== "rpc" || process.stdin.listenerCount("data") === 0) return () => {};
  let unfinished = "";
  const read = (chunk: unknown): void => {
    const lines = `${unfinished}${chunk}`.split("\n").map((line) => line.slice(0, LONGEST_LINE));
    unfinished = lines.pop()!;
    if (lines.some(isAbort)) interrupted();
  };
  process.stdin.on("data", read);
  return () => void process.stdin.off("data", read);
}
