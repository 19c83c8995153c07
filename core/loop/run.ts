/** A run: one stretch of a loop, from the user's command to an outcome. It is never stored, so no loop resumes by itself. */
import type { Proof } from "../proof/proof.ts";
import type { TreeState } from "../rewind/timeline.ts";
import type { Best } from "./aim.ts";
import { checkpointText, type CheckResult, type Iteration, type Loop, type LoopRequest, type Usage } from "./loop.ts";
import type { LoopOptions } from "./options.ts";

/** A row of errors from the provider: when the first came, and how many there have been. */
export type Failures = { readonly since: number; readonly count: number };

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
  /** The number that it aims to beat, and the unit in which it counts. */
  readonly first?: number;
  readonly unit?: string;
  /** The agent's latest text. */
  readonly saying?: string;
  /** The user has typed something that the model has not seen yet. */
  readonly steered?: boolean;
  readonly failures?: Failures;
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
  /** The iteration's task went out as a prompt. */
  readonly prompted?: boolean;
  /** The last iteration was a claim of "done", and its checks pass. */
  readonly claimed?: boolean;
  /** Why no iteration may follow the last. */
  readonly pause?: string;
  readonly best?: Best;
};

/** The request or the checkpoint call that waits for the checks. There is none if the agent is at rest. */
export type Held = { readonly type: "request" | "call"; readonly id: string };

/** The phases in which a model request can fail, and to which the run then comes back. */
export type Asking =
  | RunBase & { readonly phase: "designing"; readonly requests: number }
  /** The next iteration begins with the next request. */
  | Underway & { readonly phase: "due" }
  | Underway & { readonly phase: "working"; readonly requests: number };

/** A run, by phase. `machine.ts` says what can happen in each. */
export type Run =
  /** For the agent to end a turn that was under way. */
  | RunBase & { readonly phase: "waiting" }
  /** The checks are vetted, and the first snapshot is taken. `vetting` is gone once the checks are known to be sound. */
  | RunBase & { readonly phase: "preparing"; readonly vetting?: number }
  | Asking
  /** It waits for the provider to recover. */
  | RunBase & { readonly phase: "retrying"; readonly until: number; readonly error: string; readonly resume: Asking }
  /** The checks run before the first iteration. */
  | Underway & { readonly phase: "measuring"; readonly held?: Held; readonly results: readonly CheckResult[] }
  /** The checks run after an iteration. */
  | Underway & { readonly phase: "checking"; readonly held?: Held; readonly results: readonly CheckResult[] }
  | Underway & { readonly phase: "proving"; readonly held?: Held }
  | Underway & { readonly phase: "reviewing"; readonly held?: Held; readonly proofs: readonly Proof[] }
  /** A limit has cut an iteration short, and its turn has to end before the files go back. */
  | Underway & { readonly phase: "closing" }
  /** The files go back to the best so far. */
  | Underway & { readonly phase: "reverting"; readonly held?: Held };

export type Phase = Run["phase"];
export type RunIn<P extends Phase> = Extract<Run, { phase: P }>;

export function baseOf(
  { id, request, options, startedAt, tokens, cost, tree, first, unit, saying, steered, failures }: RunBase,
): RunBase {
  return { id, request, options, startedAt, tokens, cost, tree, first, unit, saying, steered, failures };
}

/** The run without what belongs to its phase. */
export function underway(run: Underway): Underway {
  const { loop, iterations, mark, stalls, evidence, prompted, claimed, pause, best } = run;
  return { ...baseOf(run), loop, iterations, mark, stalls, evidence, prompted, claimed, pause, best };
}

/** The run as it is apart from a wait for the provider. */
export function activeOf(run: Run | undefined): Exclude<Run, { phase: "retrying" }> | undefined {
  return run?.phase === "retrying" ? run.resume : run;
}

/** Changes what a run has in every phase. */
export function withBase(run: Run, more: Partial<RunBase>): Run {
  return run.phase === "retrying" ? { ...run, ...more, resume: { ...run.resume, ...more } } : { ...run, ...more };
}

/** The loop that a run drives, once there is one. */
export function loopIdOf(run: Run | undefined): number | undefined {
  const active = activeOf(run);
  return active && "loop" in active ? active.loop : undefined;
}

export function usageOf({ startedAt, tokens, cost }: RunBase, now: number): Usage {
  return { time: now - startedAt, tokens, cost };
}

/** The iteration under way, as it would be recorded if it were cut short. */
export function iterationSoFar(run: Underway, now: number): Iteration {
  const [{ time, tokens, cost }, { mark }] = [usageOf(run, now), run];
  // Without rounding, the difference of two sums of cents can fall just short of a cent.
  const used = { time: time - mark.time, tokens: tokens - mark.tokens, cost: Number((cost - mark.cost).toFixed(9)) };
  return { status: "none", progress: "", nextPrompt: "", ...used };
}

/** What stands for a checkpoint when a turn ends without one. */
export function inProse({ saying = "" }: RunBase): Pick<Iteration, "status" | "progress" | "nextPrompt"> {
  return { status: "none", progress: checkpointText(saying), nextPrompt: "" };
}

/** The files are compared before the checks run, as a check may write a report of its own each time. */
export function changedNothing({ tree, results, evidence = [] }: RunIn<"checking">, { snapshot }: TreeState): boolean {
  return snapshot !== undefined && snapshot === tree?.snapshot &&
    results.every(({ summary }, i) => summary === evidence[i]?.summary);
}

/**
 * A run that aims at a number begins with the present files as its best, so that it never takes back what the user did
 * in a pause. They may be what an earlier run kept. The number to beat stays the loop's first.
 */
export function startingBest(
  { iterations, firstValue, aimedAfter }: Loop,
  { first: present, tree }: RunBase,
): Pick<Underway, "best" | "first"> {
  if (present === undefined) return {};
  const snapshot = tree!.snapshot!;
  const { value, results, proofs } =
    iterations.slice(aimedAfter).findLast((each) => each.kept && each.snapshot === snapshot) ?? {};
  const isProved = typeof value === "number" && results && proofs;
  return {
    first: firstValue ?? present,
    best: isProved ? { value, snapshot, proved: { results, proofs } } : { value: present, snapshot },
  };
}
