/** Compaction: keeps what a fresh start cut away out of the summary, and counts what the summary cost. */
import { printable } from "../../mod.ts";
import type { Runtime } from "../runtime/mod.ts";
import { refOf } from "./transcript.ts";
import type { PiSession } from "./turns.ts";
import { type BeforeCompact, type Compaction, type Context, usedBy } from "./types.ts";
import { compactInView } from "./versions.ts";

const ALL_CUT = "The earlier conversation was left out on purpose.";

export async function beforeCompact(
  { pi, ctx, runtime, turns }: PiSession,
  event: BeforeCompact,
): Promise<{ compaction?: Compaction; cancel?: boolean } | undefined> {
  const { preparation, branchEntries } = event;
  const { firstKeptEntryId, tokensBefore } = preparation;
  const signal = turns.compacting(event.signal);
  const [history, prefix] = [preparation.messagesToSummarize, preparation.turnPrefixMessages];
  const kept = branchEntries.slice(branchEntries.findIndex(({ id }) => id === firstKeptEntryId)).flatMap((entry) =>
    entry.type === "message" ? [entry.message] : []
  );
  const cut = runtime.cutFrom([...history, ...prefix].map(refOf), kept.map(refOf));
  if (cut > 0) {
    if (cut === history.length + prefix.length) {
      return { compaction: { summary: ALL_CUT, firstKeptEntryId, tokensBefore } };
    }
    // Pi goes on with this very object.
    const rest = {
      messagesToSummarize: history.slice(cut),
      turnPrefixMessages: prefix.slice(Math.max(0, cut - history.length)),
    };
    Object.assign(preparation, { ...rest, previousSummary: undefined });
  }
  if (!runtime.state.loops.run) return undefined;
  try {
    const compaction = await compactInView(pi, event, ctx, signal);
    if (compaction) countCompaction(runtime, ctx, compaction);
    return compaction && { compaction };
  } catch (error) {
    turns.compacted();
    if (!signal.aborted) ctx.ui.notify(printable(`The compaction failed: ${(error as Error).message}`), "warning");
    return { cancel: true };
  }
}

/** A Pi that does not report the usage has read about as many tokens as the context held. */
export function countCompaction(
  runtime: Runtime,
  { model }: Context,
  { usage, tokensBefore }: Pick<Compaction, "usage" | "tokensBefore">,
): void {
  const estimate = { tokens: tokensBefore, cost: tokensBefore * (model?.cost.input ?? 0) / 1e6 };
  runtime.send({ type: "usage_reported", ...usage ? usedBy(usage) : estimate });
}
