/** When a loop ends, and how. The order of the tests here is their priority. */
import { counted } from "../util/text.ts";
import type { Iteration, Loop, Outcome, Run, Usage } from "./loop.ts";
import { DEFAULT_MAX, formatCost, formatTime, formatTokens, HARD_MAX, type LoopOptions } from "./options.ts";

export const MAX_REQUESTS = 100;
const MAX_STALLS = 2;

export const EXIT_CODES: Readonly<Record<Outcome["kind"], number>> = { done: 0, paused: 2, unverified: 3, review: 3 };
export const NEVER_STARTED = 1;

export function paused(reason: string): Outcome {
  return { kind: "paused", reason, notes: [] };
}

export function maxOf({ max = DEFAULT_MAX }: LoopOptions): number {
  return Math.min(max, HARD_MAX);
}

export function usageOf({ startedAt, tokens, cost }: Run, now: number): Usage {
  return { time: now - startedAt, tokens, cost };
}

export function timeSpent(run: Run, now: number): string | undefined {
  const { time = Infinity } = run.options;
  return now - run.startedAt >= time ? `the time limit of ${formatTime(time)} was reached` : undefined;
}

/** The budget that allows no further request. */
export function budgetSpent(run: Run, now: number): string | undefined {
  const { tokens = Infinity, cost = Infinity } = run.options;
  if (run.tokens >= tokens) return `the limit of ${formatTokens(tokens)} tokens was reached`;
  if (run.cost >= cost) return `the cost limit of ${formatCost(cost)} was reached`;
  return timeSpent(run, now);
}

export function claimHolds({ status, results = [] }: Iteration): boolean {
  return status === "done" && results.every(({ passed }) => passed);
}

/** The outcome of a "done" that the checks bear out. `weakened` is undefined where that could not be assessed. */
export function judgeDone(loop: Loop, results: number, weakened: readonly string[] | undefined): Outcome {
  const criteria = loop.blueprint.criteria.map((criterion) => `No command checked: ${criterion}`);
  if (results === 0) return { kind: "unverified", reason: "there are no checks", notes: criteria };
  if (weakened && weakened.length > 0) {
    return { kind: "review", reason: "the checks pass, but they were weakened", notes: weakened };
  }
  const notes = weakened
    ? criteria
    : ["Whether the checks were weakened could not be assessed: that needs a git snapshot.", ...criteria];
  const proves = loop.options.checks.length > 0 || loop.baseline?.some(({ passed }) => !passed);
  if (!proves) return { kind: "unverified", reason: "the agent's own checks passed before any work", notes };
  return { kind: "done", reason: results === 1 ? "the check passes" : `all ${results} checks pass`, notes };
}

/** Why no iteration follows this one, if none does. */
export function reasonToPause(run: Run, { status, progress, nextPrompt }: Iteration, now: number): string | undefined {
  if (status === "blocked") return `the agent is blocked: ${progress}`;
  if (status === "continue" && nextPrompt === "") return "the agent gave no next prompt";
  if (run.stalls >= MAX_STALLS) {
    return `stalled: ${MAX_STALLS} iterations running changed no file and no check's result`;
  }
  if (run.iterations >= maxOf(run.options)) {
    return `the limit of ${counted(maxOf(run.options), "iteration")} was reached`;
  }
  return budgetSpent(run, now);
}
