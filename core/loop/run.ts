/** A run: one stretch of a loop, from the user's command to an outcome. It is never stored, so no loop resumes by itself. */
import type { TreeState } from "../rewind/timeline.ts";
import type { CheckResult, Iteration, LoopRequest, Usage } from "./loop.ts";
import type { LoopOptions } from "./options.ts";

/** What a run has in every phase. Its id lets what comes back from an earlier run be ignored. */
export type RunBase = {
  readonly id: number;
  readonly request: LoopRequest;
  readonly options: LoopOptions;
  readonly startedAt: number;
  readonly tokens: number;
  readonly cost: number;
  /** The files at its start, and then after each round of checks. */
  readonly tree?: TreeState;
};

/** What a run has once its loop is saved. */
export type Underway = RunBase & {
  readonly loop: number;
  /** Iterations begun in this run, and what had been used when the latest began. */
  readonly iterations: number;
  readonly mark: Usage;
  /** How many iterations in a row have changed nothing. */
  readonly stalls: number;
  /** The checks' results when they last ran. */
  readonly evidence?: readonly CheckResult[];
  /** The user has typed something that the model has not seen yet. */
  readonly steered?: boolean;
};

/** The request or the checkpoint call that waits for the checks. */
export type Held = { readonly type: "request" | "call"; readonly id: string };

/** A run, by phase. `machine.ts` has every way from one phase to another. */
export type Run =
  /** For the agent to end a turn that was under way. */
  | RunBase & { readonly phase: "waiting" }
  /** The checks are vetted, and the first snapshot is taken. `vetting` is gone once the checks are known to be sound. */
  | RunBase & { readonly phase: "preparing"; readonly vetting?: number }
  | RunBase & { readonly phase: "designing"; readonly requests: number }
  /** The next iteration begins with the next request. */
  | Underway & { readonly phase: "due" }
  /** The checks run before the first iteration. */
  | Underway & { readonly phase: "measuring"; readonly held: Held; readonly results: readonly CheckResult[] }
  | Underway & { readonly phase: "working"; readonly requests: number }
  /** The checks run after an iteration. */
  | Underway & { readonly phase: "checking"; readonly held: Held; readonly results: readonly CheckResult[] }
  /** The checks bear out a "done", and the proofs run. */
  | Underway & { readonly phase: "proving"; readonly held: Held };

export type Phase = Run["phase"];
export type RunIn<P extends Phase> = Extract<Run, { phase: P }>;

/** The loop that a run drives, once there is one. */
export function loopIdOf(run: Run | undefined): number | undefined {
  return run && "loop" in run ? run.loop : undefined;
}

export function usageOf({ startedAt, tokens, cost }: RunBase, now: number): Usage {
  return { time: now - startedAt, tokens, cost };
}

/** The iteration under way, as it would be recorded without a checkpoint. */
export function iterationSoFar(run: Underway, now: number): Iteration {
  const [{ time, tokens, cost }, { mark }] = [usageOf(run, now), run];
  const used = { time: time - mark.time, tokens: tokens - mark.tokens, cost: cost - mark.cost };
  return { status: "none", progress: "", nextPrompt: "", ...used };
}
