/** All that differs between the old host (`@mariozechner`, 0.73) and the new (`@earendil-works`, 1.x). */
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expandHome, type Runtime } from "../runtime/mod.ts";
import { agentDir } from "./own_files.ts";
import type { Context, Message, Pi } from "./types.ts";

/** The old host says nothing when a compaction fails. */
const LONGEST_COMPACTION = 180_000;

function isNew(ctx: Context): boolean {
  return ctx.mode !== undefined;
}

function valuesOfModeFlag(): string[] {
  return process.argv.filter((_, i) => process.argv[i - 1] === "--mode");
}

export function outputMode(ctx: Context): string {
  return ctx.mode ?? valuesOfModeFlag().findLast((value) => value === "json" || value === "rpc") ??
    (ctx.hasUI ? "tui" : "print");
}

/** `--mode` is Pi's own flag, and Pi exits if two extensions register one name, so it is claimed only when used. */
export function registerFlags(pi: Pi): void {
  pi.registerFlag("agent-mode", {
    type: "string",
    description: "Start in this mode: yolo, plan, code, ask, orchestrator, arch",
  });
  if (process.argv.some((arg) => arg.startsWith("--mode="))) pi.registerFlag("mode", { type: "string" });
}

/** The old host drops `--mode plan` silently; the new one refuses it. */
export function flagMode(pi: Pi): string | undefined {
  const given = [pi.getFlag("agent-mode"), pi.getFlag("mode"), ...valuesOfModeFlag()];
  return given.find((value): value is string => typeof value === "string" && !["text", "json", "rpc"].includes(value));
}

/** The path that the host's `write` and `edit` make of what the model gave. */
export function toolPath(ctx: Context, given: string): string {
  if (isNew(ctx)) return resolve(ctx.cwd, given.startsWith("file://") ? fileURLToPath(given) : expandHome(given));
  const path = expandHome(given.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " "));
  return path.startsWith("/") ? path : resolve(ctx.cwd, path);
}

/** On the new host, a change made in `context` would fold later system messages into the first, and cost the cache. */
export function onContext(pi: Pi, rewrite: (messages: Message[], ctx: Context) => Promise<Message[]>): void {
  pi.on("context", async (event, ctx) => isNew(ctx) ? undefined : { messages: await rewrite(event.messages, ctx) });
  pi.on("context_with_system", async (event, ctx) => ({ messages: await rewrite(event.messages, ctx) }));
}

interface Parts {
  readonly ctx: Context;
  readonly runtime: Runtime;
}

/** One session of Pi's, as the parts of the adapter share it. */
export interface PiSession extends Parts {
  readonly pi: Pi;
  readonly turns: Turns;
}

/**
 * Tells the core when a turn starts and when it is really over. The new host has an event for that. The old one ends a
 * turn at each failed attempt and compacts after it, so there this waits to see whether the turn goes on.
 */
export class Turns {
  /** Counts starts, so that a wait can tell that it has been overtaken. */
  starts = 0;
  private error: string | undefined;
  private aborted = false;
  private failures = 0;
  private ending = false;
  private compactingUntil = 0;
  private watched: AbortSignal | undefined;

  constructor(private readonly session: Parts) {}

  started(): void {
    this.starts++;
    [this.error, this.aborted, this.ending, this.compactingUntil] = [undefined, false, false, 0];
    this.session.runtime.send({ type: "turn_started" });
  }

  /** An abort must reach the core at once, as a request or a tool call may be waiting for checks. */
  watch(signal: AbortSignal | undefined): void {
    if (!signal || signal === this.watched) return;
    this.watched = signal;
    const aborted = (): void => {
      this.aborted = true;
      this.session.runtime.send({ type: "escape_pressed" });
      // When `/compact` aborts a turn, the old host sends no further event.
      void this.attemptEnded([]);
    };
    if (signal.aborted) aborted();
    else signal.addEventListener("abort", aborted, { once: true });
  }

  async attemptEnded(messages: readonly Message[]): Promise<void> {
    const { session, starts } = this;
    const last = messages.findLast((message) => message.role === "assistant");
    this.aborted ||= last?.stopReason === "aborted";
    this.error = last?.stopReason === "error" ? last.errorMessage ?? "unknown error" : undefined;
    if (session.runtime.closed || isNew(session.ctx)) return;
    this.ending = true;
    this.failures = this.error === undefined ? 0 : this.failures + 1;
    const overtaken = (): boolean => session.runtime.closed || starts !== this.starts || !this.ending;
    const retryAt = Date.now() + (this.error === undefined ? 0 : this.retryDelay());
    // A compaction begins a moment after the turn has ended, and resumes the turn a moment after it is done.
    do await sleep(10); while (
      !overtaken() && (!session.ctx.isIdle() || this.isCompacting() || (!this.aborted && Date.now() < retryAt))
    );
    if (!overtaken()) this.settled(false);
  }

  settled(aborted: boolean): void {
    const { error } = this;
    [this.ending, this.failures] = [false, 0];
    this.session.runtime.send({
      type: "turn_ended",
      how: aborted || this.aborted ? "aborted" : error === undefined ? "finished" : "failed",
      error,
    });
  }

  /** The user may act before the wait above is over. Outside a loop, nothing depends on that wait. */
  catchUp(): void {
    if (this.ending && this.session.ctx.isIdle()) this.settled(false);
  }

  /** The old host cancels a retry without an event. */
  cancelled(): void {
    this.aborted = true;
  }

  compacting(signal: AbortSignal): void {
    if (isNew(this.session.ctx)) return;
    this.compactingUntil = Date.now() + LONGEST_COMPACTION;
    signal.addEventListener("abort", () => [this.compactingUntil, this.aborted] = [0, true], { once: true });
  }

  compacted(): void {
    this.compactingUntil = Date.now() + 250;
  }

  /** Pi takes no prompt now, neither to start a turn nor to steer one. */
  isCompacting(): boolean {
    const { ctx } = this.session;
    return isNew(ctx) ? !ctx.isIdle() && !ctx.signal : Date.now() < this.compactingUntil;
  }

  /** How long the old host may take to try again, by its settings. */
  private retryDelay(): number {
    const retry = { enabled: true, maxRetries: 3, baseDelayMs: 2000 };
    for (const folder of [agentDir(), join(this.session.ctx.cwd, ".pi")]) {
      try {
        Object.assign(retry, JSON.parse(readFileSync(join(folder, "settings.json"), "utf8")).retry);
      } catch { /* Pi's defaults hold */ }
    }
    return 500 +
      (retry.enabled && this.failures <= retry.maxRetries ? retry.baseDelayMs * 2 ** (this.failures - 1) : 0);
  }
}
