/** Those of Pi's settings that an extension cannot ask for. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../mod.ts";
import { expandHome } from "../runtime/mod.ts";
import { agentDir } from "./own_files.ts";
import type { Context } from "./types.ts";

interface Settings {
  readonly retry?: { enabled?: boolean; maxRetries?: number; baseDelayMs?: number };
  readonly shellPath?: string;
  readonly shellCommandPrefix?: string;
}

function read(folder: string): Settings {
  try {
    return { ...JSON.parse(new TextDecoder().decode(readFileSync(join(folder, "settings.json")))) };
  } catch {
    return {};
  }
}

function settingsOf(ctx: Context): Settings {
  const [own, project] = [read(agentDir()), ctx.isProjectTrusted?.() === false ? {} : read(join(ctx.cwd, ".pi"))];
  return { ...own, ...project, retry: { ...own.retry, ...project.retry } };
}

/** How long Pi may take to try again, after this many failures in a row. */
export function retryDelay(ctx: Context, failures: number): number {
  const { enabled = true, maxRetries = 3, baseDelayMs = 2000 } = settingsOf(ctx).retry ?? {};
  return 500 + (enabled && failures <= maxRetries ? baseDelayMs * 2 ** (failures - 1) : 0);
}

/** The command as Pi's bash tool would run it: in the user's shell, after their prefix, with Pi's programs on the PATH. */
export function asPiRuns(ctx: Context, command: string): string {
  const { shellPath, shellCommandPrefix } = settingsOf(ctx);
  const whole = `${shellCommandPrefix ? `${shellCommandPrefix}\n` : ""}${command}`;
  const run = shellPath ? `exec ${shellQuote(expandHome(shellPath))} -o pipefail -c ${shellQuote(whole)}` : whole;
  return `export PATH=${shellQuote(join(agentDir(), "bin"))}:"$PATH"; ${run}`;
}
