/** What a loop is, the state of the loop reducer, and how stored entries change it. */
import type { Entry } from "../entry.ts";
import type { LoopRequest, TreeState } from "../event.ts";
import { type Step, store } from "../reducer.ts";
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

/** How a loop ended. */
export type Outcome = {
  readonly kind: "done" | "unverified" | "review" | "paused";
  readonly reason: string;
  readonly notes: readonly string[];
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
};

/**
 * One allowance, from the user's command to an outcome. It is never stored, so no loop resumes by itself.
 *
 * `waiting` for the agent to rest → `preparing` a snapshot → `designing` → `due` for a request → `measuring` before the
 * first iteration → `working` → `checking` → `due` again, or an outcome.
 */
export type Run = {
  readonly token: number;
  readonly request: LoopRequest;
  readonly options: LoopOptions;
  readonly phase: "waiting" | "preparing" | "designing" | "due" | "measuring" | "working" | "checking";
  readonly loop?: number;
  readonly startedAt: number;
  readonly tokens: number;
  readonly cost: number;
  /** Iterations begun in this allowance, and requests made in the one under way. */
  readonly iterations: number;
  readonly requests: number;
  /** What had been used when that iteration began. */
  readonly mark: Usage;
  readonly stalls: number;
  /** The files, and the checks' results, when the checks last ran. */
  readonly tree: TreeState;
  readonly evidence?: readonly CheckResult[];
  /** The results so far of the checks that are running. */
  readonly results: readonly CheckResult[];
  /** The request or the checkpoint call that waits for them. */
  readonly held?: string;
  /** The user has typed something that the model has not seen yet. */
  readonly steered?: boolean;
};

/** The state of the loop reducer. */
export type LoopState = {
  readonly loops: readonly Loop[];
  /** The loop that was last saved or started. */
  readonly latest?: number;
  readonly run?: Run;
  readonly tokens: number;
  /** A loop has ended while the agent was running: how many more requests it may make. */
  readonly closing?: number;
  /** The loop whose table is printed when the agent rests. */
  readonly reportDue?: number;
  /** A design that has not been saved yet, as the agent may first have to ask: its options, and a run's baseline. */
  readonly unsaved?: { readonly options: LoopOptions; readonly snapshot?: string };
  /** The files before each rewind, and those of them that `undo` has yet to go back through. */
  readonly rewinds: readonly { readonly undo: string; readonly label: string }[];
  readonly undoable: readonly string[];
};

export const INITIAL_LOOPS: LoopState = { loops: [], tokens: 0, rewinds: [], undoable: [] };

/** What a started loop is until it says otherwise, so that a crash leaves it paused. */
const INTERRUPTED: Outcome = { kind: "paused", reason: "the session was interrupted", notes: [] };

export function replayLoops(state: LoopState, entries: readonly Entry[]): LoopState {
  type Draft = { -readonly [Key in keyof Loop]: Key extends "iterations" ? Iteration[] : Loop[Key] };
  const loops = new Map(state.loops.map((loop) => [loop.id, loop]));
  // Each loop is copied once, however many entries change it.
  const drafts = new Map<number, Draft>();
  let { latest } = state;
  const [rewinds, undoable] = [[...state.rewinds], [...state.undoable]];
  for (const entry of entries) {
    if (entry.type === "rewind") {
      rewinds.push({ undo: entry.undo, label: entry.label });
      if (entry.to !== undefined && entry.to === undoable.at(-1)) undoable.pop();
      else undoable.push(entry.undo);
    }
    if (!("id" in entry)) continue;
    if (entry.type === "loop") {
      loops.set(entry.id, {
        id: entry.id,
        blueprint: entry.blueprint,
        options: entry.options,
        snapshot: entry.snapshot,
        iterations: [],
      });
      drafts.delete(entry.id);
    }
    const stored = loops.get(entry.id);
    if (!stored) continue;
    const loop = drafts.get(entry.id) ?? { ...stored, iterations: [...stored.iterations] };
    drafts.set(entry.id, loop);
    if (entry.type === "loop" || entry.type === "loop_start") latest = entry.id;
    if (entry.type === "loop_start") {
      if (!loop.outcome) loop.snapshot ??= entry.snapshot;
      loop.options = entry.options;
      loop.outcome = INTERRUPTED;
    } else if (entry.type === "loop_baseline") loop.baseline = entry.results;
    else if (entry.type === "iteration") {
      loop.iterations[Math.min(Math.max(entry.n - 1, 0), loop.iterations.length)] = entry.iteration;
    } else if (entry.type === "loop_end") loop.outcome = entry.outcome;
  }
  return { ...state, loops: [...loops.values()].map((loop) => drafts.get(loop.id) ?? loop), latest, rewinds, undoable };
}

export function record(state: LoopState, ...entries: readonly Entry[]): Step<LoopState> {
  return [replayLoops(state, entries), entries.map(store)];
}

export function findLoop({ loops }: LoopState, id: number | undefined): Loop | undefined {
  return loops.find((loop) => loop.id === id);
}

export function noSuchLoop({ loops }: LoopState, id: number | string | undefined): string {
  if (loops.length === 0) return "There is no loop yet. Design one with /loop <objective>.";
  return `There is no loop ${id}. The loops are ${loops.map((loop) => loop.id).join(", ")}.`;
}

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
