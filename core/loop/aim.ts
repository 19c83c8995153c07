/** A loop that aims at a number: which files are its best, also from one run to the next. */
import { type Proof, proof, type Stretch } from "../proof/proof.ts";
import type { CheckResult, Iteration, Loop } from "./loop.ts";
import type { Aim, LoopOptions } from "./options.ts";

/** The best files so far. Those that the run began with have no proofs. */
export type Best = {
  readonly value: number;
  readonly snapshot: string;
  readonly proved?: { readonly results: readonly CheckResult[]; readonly proofs: readonly Proof[] };
};

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function beats({ direction }: Aim, value: number | string | undefined, best: number): value is number {
  return typeof value === "number" && (direction === "minimize" ? value < best : value > best);
}

/** The better number stands in for the control. */
export function withNumberAsControl(proofs: readonly Proof[], first: number, best: number): Proof[] {
  return proofs.map((each) =>
    each.name === "control" ? proof("control", "pass", `the number went from ${first} to ${best}`) : each
  );
}

export function hasSameAim({ options }: Loop, { aim }: LoopOptions): boolean {
  return aim !== undefined && options.aim?.command === aim.command && options.aim.direction === aim.direction;
}

/** The kept iteration with the best number, counted from 1. After a resume, that need not be the last that was kept. */
export function bestIteration({ iterations, aimedAfter = 0, options }: Loop): { n: number; value: number } | undefined {
  let best: { n: number; value: number } | undefined;
  for (const [i, { kept, value }] of iterations.entries()) {
    if (i < aimedAfter || !kept || typeof value !== "number") continue;
    if (!best || beats(options.aim!, value, best.value)) best = { n: i + 1, value };
  }
  return best;
}

/** The changes of an iteration that a pause cut short, which are still in the files. */
export function unfinishedWork({ iterations, aimedAfter = 0, best }: Loop): Stretch | undefined {
  const last = iterations.length > aimedAfter ? iterations.at(-1) : undefined;
  return best && last?.snapshot && !last.kept && !last.undone ? { from: best.snapshot, to: last.snapshot } : undefined;
}

const MOST_NAMED = 50;

export function filesOf(paths: readonly string[]): Iteration["files"] {
  return { count: paths.length, paths: paths.slice(0, MOST_NAMED) };
}

/** Why a run's best files are no success. */
export function shortfall({ value, proved }: Best, first: number): string {
  if (value === first) return `no iteration that was kept beat ${first}`;
  return proved
    ? `the best number since the loop was resumed, ${value}, does not beat the first, ${first}`
    : `no iteration that was kept since the loop was resumed beat ${value}`;
}
