/** When a run must pause. The order of the tests here is their priority. */
import { formatCost, formatTime, formatTokens } from "../util/format.ts";
import { counted } from "../util/text.ts";
import type { Iteration } from "./loop.ts";
import type { LoopOptions } from "./options.ts";
import type { RunBase, Underway } from "./run.ts";

const DEFAULT_MAX = 5;
const MOST_ITERATIONS = 25;
const MOST_WITH_BUDGET = 500;
const MAX_REQUESTS = 100;
const MAX_STALLS = 2;

/** Many iterations need a budget beside them, so that no slip of a digit runs up a bill. */
export function maxOf({ max = DEFAULT_MAX, time, tokens, cost }: LoopOptions): number {
  return Math.min(max, time ?? tokens ?? cost ? MOST_WITH_BUDGET : MOST_ITERATIONS);
}

export function isStalled({ stalls }: Underway): boolean {
  return stalls >= MAX_STALLS;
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
  if (isStalled(run)) {
    return `stalled: ${MAX_STALLS} iterations in a row changed no file and no check's result`;
  }
  if (run.iterations >= maxOf(run.options)) {
    return `the limit of ${counted(maxOf(run.options), "iteration")} was reached`;
  }
  return budgetSpent(run, now);
}
