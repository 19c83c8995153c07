/** What a run's machine is given, and what it gives back. */
import type { Proof } from "../../proof/proof.ts";
import type { EventOf, Step } from "../../reducer.ts";
import type { TreeState } from "../../rewind/timeline.ts";
import type { CheckResult, Iteration, Loop } from "../loop.ts";
import type { RunIn } from "../run.ts";
import type { LoopState } from "../state.ts";

/** What can happen to a run, and what each brings with it. */
export type Triggers = {
  /** A model request is about to leave. */
  request: { id: string };
  /** The agent has come to rest. */
  rest: undefined;
  /** The agent's turn ended in an error of the provider's. */
  failure: { error: string; resetAt?: number };
  tick: undefined;
  vetted: Omit<EventOf<"checks_vetted">, "type">;
  snapshot: { tree: TreeState };
  saved: { loop: Loop };
  checkpoint: { id: string; said: Said };
  result: { result: CheckResult };
  checked: { before: TreeState; after: TreeState; value?: number | string; changed?: readonly string[] };
  proved: { proofs: readonly Proof[] };
  reviewed: { proof: Proof };
  reverted: { tree: TreeState };
};

export type Said = Pick<Iteration, "status" | "progress" | "nextPrompt">;
export type Move = Step<LoopState>;
/** The phases in which the agent waits for the package. */
export type Judging = RunIn<"measuring" | "checking" | "proving" | "reviewing" | "reverting">;
