/** When a run must pause. The order of the tests here is their priority. */
import { counted } from "../util/text.ts";
import type { Iteration } from "./loop.ts";
import { DEFAULT_MAX, formatCost, formatTime, formatTokens, HARD_MAX, type LoopOptions } from "./options.ts";
import type { RunBase, Underway } from "./run.ts";

const MAX_REQUESTS = 100;
const MAX_STALLS = 2;

export function maxOf({ max = DEFAULT_MAX }: LoopOptions): number {
  return Math.min(max, HARD_MAX);
}

export function timeSpent(run: RunBase, now: number): string | undefined {
  const { time = Infinity } = run.options;
  return now - run.startedAt >= time ? `the time limit of ${formatTime(time)} was reached` : undefined;
}

/** Why no further request may be made, after this many in the iteration or the design. */
export function budgetSpent(run: RunBase, now: number, requests = 0): string | undefined {
  const { tokens = Infinity, cost = Infinity } = run.options;
  if (requests >= MAX_REQUESTS) return `the agent made ${MAX_REQUESTS} model requests without a checkpoint`;
  if (run.tokens >= tokens) return `the limit of ${formatTokens(tokens)} tokens was reached`;
  if (run.cost >= cost) return `the cost limit of ${formatCost(cost)} was reached`;
  return timeSpent(run, now);
}

/** Why no iteration follows this one, if none does. */
export function reasonToPause(
  run: Underway,
  { status, progress, nextPrompt }: Iteration,
  now: number,
): string | undefined {
  if (status === "blocked") return `the agent is blocked: ${progress}`;
  if (status === "continue" && nextPrompt === "") return "the agent gave no next prompt";
  if (run.stalls >= MAX_STALLS) {
    return `stalled: ${MAX_STALLS} iterations in a row changed no file and no check's result`;
  }
  if (run.iterations >= maxOf(run.options)) {
    return `the limit of ${counted(maxOf(run.options), "iteration")} was reached`;
  }
  return budgetSpent(run, now);
}
