/**
 * Tells the runtime when a turn starts and when it is really over. Newer versions of Pi have an event for that. Older
 * ones end a turn at each failed attempt and compact after it, so until that event has been seen, this waits to see
 * whether the turn goes on.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Runtime } from "../runtime/mod.ts";
import { retryDelay } from "./settings.ts";
import type { Context, Message, Pi } from "./types.ts";

/** For a compaction whose end Pi never tells of. */
const LONGEST_COMPACTION = 180_000;

interface Parts {
  readonly ctx: Context;
  readonly runtime: Runtime;
}

/** One session of Pi's, as the parts of the adapter share it. */
export interface PiSession extends Parts {
  readonly pi: Pi;
  readonly turns: Turns;
}

export class Turns {
  /** Counts starts, so that a wait can tell that it has been overtaken. */
  starts = 0;
  /** When the provider's last refusal said that it would take requests again. */
  resetAt: number | undefined;
  private error: string | undefined;
  /** The latest turn was aborted. */
  aborted = false;
  private failures = 0;
  private phase: "rested" | "running" | "ending" = "rested";
  private settles = false;
  private compactingUntil = 0;
  private compaction = new AbortController();
  private watched: AbortSignal | undefined;

  constructor(private readonly session: Parts) {}

  started(): void {
    this.starts++;
    [this.error, this.aborted, this.phase, this.compactingUntil] = [undefined, false, "running", 0];
    this.session.runtime.send({ type: "turn_started" });
  }

  /** An abort must reach the core at once, as a request or a tool call may be waiting for checks. */
  watch(signal: AbortSignal | undefined): void {
    if (!signal || signal === this.watched) return;
    this.watched = signal;
    const aborted = (): void => {
      this.aborted = true;
      this.session.runtime.send({ type: "escape_pressed" });
      // When `/compact` aborts a turn, Pi 0.73 sends no further event.
      void this.attemptEnded([]);
    };
    if (signal.aborted) aborted();
    else signal.addEventListener("abort", aborted, { once: true });
  }

  async attemptEnded(messages: readonly Message[]): Promise<void> {
    const { session: { runtime, ctx }, starts } = this;
    const last = messages.findLast((message) => message.role === "assistant");
    this.aborted ||= last?.stopReason === "aborted";
    this.error = last?.stopReason === "error" ? last.errorMessage ?? "unknown error" : undefined;
    if (runtime.closed || this.settles || this.phase === "rested") return;
    this.phase = "ending";
    this.failures = this.error === undefined ? 0 : this.failures + 1;
    const overtaken = (): boolean => runtime.closed || starts !== this.starts || this.phase !== "ending";
    const retryAt = Date.now() + (this.error === undefined ? 0 : retryDelay(ctx, this.failures));
    // A compaction begins a moment after the turn has ended, and resumes the turn a moment after it is done.
    do await sleep(10); while (
      !overtaken() && (!ctx.isIdle() || this.isCompacting() || (!this.aborted && Date.now() < retryAt))
    );
    if (!overtaken()) this.end();
  }

  settled(aborted: boolean | undefined): void {
    [this.settles, this.aborted, this.compactingUntil] = [true, this.aborted || aborted === true, 0];
    if (this.phase !== "rested") this.end();
  }

  /** The user may act before the wait above is over. Outside a loop, nothing depends on that wait. */
  catchUp(): void {
    if (this.phase === "ending" && this.session.ctx.isIdle()) this.end();
  }

  /** Older versions cancel a retry without an event, and a compaction not at all. */
  cancelled(): void {
    [this.aborted, this.compactingUntil] = [true, 0];
    this.compaction.abort();
  }

  /** Returns the signal that ends a compaction which is run from here. */
  compacting(signal: AbortSignal): AbortSignal {
    const own = this.compaction = new AbortController();
    this.compactingUntil = Date.now() + LONGEST_COMPACTION;
    signal.addEventListener("abort", () => this.cancelled(), { once: true });
    return own.signal;
  }

  compacted(): void {
    this.compactingUntil = this.settles ? 0 : Date.now() + 250;
  }

  /** Pi takes no prompt now, neither to start a turn nor to steer one. */
  isCompacting(): boolean {
    const { ctx } = this.session;
    return Date.now() < this.compactingUntil || (!ctx.isIdle() && !ctx.signal);
  }

  private end(): void {
    const { error, aborted, resetAt } = this;
    [this.phase, this.failures, this.resetAt] = ["rested", 0, undefined];
    this.session.runtime.send({
      type: "turn_ended",
      how: aborted ? "aborted" : error === undefined ? "finished" : "failed",
      error,
      resetAt,
    });
  }
}

/** The time in a `Retry-After` header, which is a count of seconds or a date. */
export function resetTimeOf(headers: Record<string, string>): number | undefined {
  const value = headers["retry-after"] ?? "";
  return (/^\d+$/.test(value) ? Date.now() + Number(value) * 1000 : Date.parse(value)) || undefined;
}
