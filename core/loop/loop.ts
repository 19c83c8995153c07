/** What a loop is. */
import type { Outcome, Proof } from "../proof/proof.ts";
import { clip, printable } from "../util/text.ts";
import type { LoopOptions } from "./options.ts";

const MAX_CHECKPOINT_TEXT = 20_000;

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
  /** The mode that it will run in, if that is not the one in force. */
  readonly mode?: string;
};

/** How a check went. `summary` is a few words, such as `exit 1`; `tail` has a failure's tests, or the end of its output. */
export type CheckResult = {
  readonly command: string;
  readonly passed: boolean;
  readonly summary: string;
  readonly tail: string;
  /** How many of its tests failed, and the names of the first few. */
  readonly failed?: number;
  readonly failing?: readonly string[];
  /** The file with all that a failure printed. It lasts as long as the session. */
  readonly log?: string;
};

/** The checks of one round, with the time that each may take and how often it must pass. */
export type Round = { readonly checks: readonly Check[]; readonly timeout: number; readonly repeat: number };

/** Time in milliseconds, tokens, and dollars. */
export type Usage = { readonly time: number; readonly tokens: number; readonly cost: number };

/** One iteration. Its status is `none` if it ended without a checkpoint. */
export type Iteration = Usage & {
  readonly status: "done" | "continue" | "blocked" | "none";
  readonly progress: string;
  readonly nextPrompt: string;
  readonly results?: readonly CheckResult[];
  readonly snapshot?: string;
  readonly proofs?: readonly Proof[];
  /** In a loop that aims at a number: that number or why there was none, and whether its files were kept. */
  readonly value?: number | string;
  readonly kept?: boolean;
  /** There too: the files that it changed, with the first few named, and whether they have been taken back. */
  readonly files?: { readonly count: number; readonly paths: readonly string[] };
  readonly undone?: boolean;
  /** It said "done", and was sent back for these steps of its plan. */
  readonly openSteps?: readonly number[];
};

/** A saved loop with its history. It has an outcome from its first start on. */
export type Loop = {
  readonly id: number;
  readonly blueprint: Blueprint;
  readonly options: LoopOptions;
  /** The files at the command that first started it, and the checks before any work. */
  readonly snapshot?: string;
  readonly baseline?: readonly CheckResult[];
  /** The first number of its aim with its unit, and how many iterations came before that aim was set. */
  readonly firstValue?: number;
  readonly unit?: string;
  readonly aimedAfter?: number;
  /** The files that an iteration which is not kept goes back to, and their number. */
  readonly best?: { readonly snapshot: string; readonly value: number };
  /** The files had changed by the time that those checks ran. */
  readonly workedInDesign?: boolean;
  readonly iterations: readonly Iteration[];
  /** All that the user has typed for it, from their first words on. */
  readonly words: readonly string[];
  /** What was refused as nobody answered, or as there was nobody to ask. */
  readonly refusals: readonly string[];
  /** The user's latest rewind, and how many iterations came before it. */
  readonly rewound?: { readonly label: string; readonly after: number };
  /** What its latest run used. */
  readonly used?: Usage;
  readonly outcome?: Outcome;
  /** The plan that it builds, and the files at that plan's approval. */
  readonly plan?: number;
  readonly origin?: string;
};

/** The snapshot that a loop's work is proved against. A plan's build may have begun before its loop did. */
export function originOf({ origin, snapshot }: Loop): string | undefined {
  return origin ?? snapshot;
}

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

/** The blueprint's checks, the user's and the project's, each once. The user has accepted the project's as their own. */
export function checksOf(verification: readonly string[], options: LoopOptions): Check[] {
  const { checks, fromFile = [], projectChecks = [] } = options;
  return [...new Set([...verification, ...checks, ...projectChecks])].map((command) => ({
    command,
    guarded: !projectChecks.includes(command) && (!checks.includes(command) || fromFile.includes(command)),
  }));
}

/** The command of a loop's aim, as something to run. */
export function aimOf({ aim, fromFile = [] }: LoopOptions): Check | undefined {
  return aim && { command: aim.command, guarded: fromFile.includes(aim.command) };
}

export function checkpointText(text = ""): string {
  return clip(printable(text).trim(), MAX_CHECKPOINT_TEXT);
}
