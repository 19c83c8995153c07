/** What a loop is. */
import type { Outcome } from "../proof/proof.ts";
import type { LoopOptions } from "./options.ts";

/** The seven parts of a loop's design. `criteria` is the part of the verification that no command can show. */
export type Blueprint = {
  readonly objective: string;
  readonly stateModel: string;
  readonly iterationPrompt: string;
  readonly verification: readonly string[];
  readonly criteria: readonly string[];
  readonly reflectionCadence: string;
  readonly stopRules: readonly string[];
  readonly nextPrompt: string;
};

/** A command that the package runs. All but those that the user typed pass the guard. */
export type Check = {
  readonly command: string;
  readonly guarded: boolean;
  /** A script that it names by path must exist already. Otherwise the loop may be yet to write it. */
  readonly needsScripts?: boolean;
};

/** How a check went. `summary` is a few words, such as `exit 1`; `tail` is the end of a failure's output. */
export type CheckResult = {
  readonly command: string;
  readonly passed: boolean;
  readonly summary: string;
  readonly tail: string;
};

/** Time in milliseconds, tokens, and dollars. */
export type Usage = { readonly time: number; readonly tokens: number; readonly cost: number };

/** One iteration. Its status is `none` if it ended without a checkpoint. */
export type Iteration = Usage & {
  readonly status: "done" | "continue" | "blocked" | "none";
  readonly progress: string;
  readonly nextPrompt: string;
  readonly results?: readonly CheckResult[];
  readonly snapshot?: string;
};

/** A saved loop with its history. It has an outcome from its first start on. */
export type Loop = {
  readonly id: number;
  readonly blueprint: Blueprint;
  readonly options: LoopOptions;
  /** The files at the command that first started it, and the checks before any work. */
  readonly snapshot?: string;
  readonly baseline?: readonly CheckResult[];
  readonly iterations: readonly Iteration[];
  readonly outcome?: Outcome;
  /** The plan that it builds. */
  readonly plan?: number;
};

/** What the user wants of a loop. */
export type LoopRequest =
  & {
    readonly options: LoopOptions;
    /** The user has been asked about the mode's limits. */
    readonly confirmed?: boolean;
  }
  & (
    | { readonly kind: "design" | "run"; readonly objective: string }
    | { readonly kind: "resume"; readonly id?: number }
    | { readonly kind: "given"; readonly blueprint: Blueprint; readonly plan?: number }
  );

/** The blueprint's checks and then the user's, each once. */
export function checksOf(verification: readonly string[], { checks, fromFile = [] }: LoopOptions): Check[] {
  return [...new Set([...verification, ...checks])].map((command) => ({
    command,
    guarded: !checks.includes(command) || fromFile.includes(command),
  }));
}

/** The task of the next iteration: the last one that the agent named, unless it then claimed to be done. */
export function nextTask({ iterations, blueprint }: Loop): string {
  const last = iterations.findLast(({ status }) => status !== "none");
  if (!last) return blueprint.nextPrompt;
  if (last.status === "done" && last.results?.some(({ passed }) => !passed)) {
    return "You reported done, but a check fails. Find the cause and fix it.";
  }
  return last.nextPrompt || "Carry on towards the objective.";
}
