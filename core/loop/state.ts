/** The state of the loop reducer, and how stored entries change it. */
import { type Outcome, paused } from "../proof/proof.ts";
import type { Entry } from "../protocol/entry.ts";
import { andThen, type Step, store } from "../reducer.ts";
import { hasSameAim } from "./aim.ts";
import { type Blueprint, type Check, checksOf, type Iteration, type Loop, type LoopRequest } from "./loop.ts";
import { type LoopOptions, NO_OPTIONS } from "./options.ts";
import type { Run, Underway } from "./run.ts";

/** A blueprint from the agent, whose call waits while its checks are vetted. */
export type Save = {
  readonly vetting: number;
  readonly id: string;
  readonly blueprint: Blueprint;
  readonly autoStart: boolean;
};

/** The state of the loop reducer. */
export type LoopState = {
  readonly loops: readonly Loop[];
  /** The loop that was last saved or started. */
  readonly latest?: number;
  readonly run?: Run;
  /** How many runs and vettings there have been, which gives each its id. */
  readonly runs: number;
  readonly vettings: number;
  readonly saves: readonly Save[];
  /** A loop has ended in mid-turn: how many more requests the agent may make. */
  readonly requestsLeft?: number;
  /** The loop whose report is printed when the agent rests. */
  readonly reportDue?: number;
  /** The `--report` of the user's latest command, which must not keep an older result if no loop starts. */
  readonly reportFile?: string;
  /** A design that has not been saved yet, as the agent may first have to ask: its options, the files before it, the user's words, and the dialogs that nobody answered. */
  readonly unsaved?: {
    readonly run: number;
    readonly options: LoopOptions;
    readonly snapshot?: string;
    readonly words: readonly string[];
    readonly refusals?: readonly string[];
  };
};

export const INITIAL_LOOPS: LoopState = { loops: [], runs: 0, vettings: 0, saves: [] };

/** What a started loop is until it says otherwise, so that a crash leaves it paused. */
export const INTERRUPTED: Outcome = paused("the session was interrupted");

const MOST_REFUSALS = 100;

type Draft = { -readonly [Key in keyof Loop]: Key extends "iterations" ? Iteration[] : Loop[Key] };

/** Numbers of another aim do not compare, so a run with a new one starts afresh. */
function setAim(loop: Draft, { options, snapshot, value, unit }: Extract<Entry, { type: "loop_start" }>): void {
  if (!options.aim) return;
  if (!hasSameAim(loop, options)) [loop.firstValue, loop.aimedAfter] = [undefined, loop.iterations.length];
  if (!snapshot || value === undefined) return;
  [loop.firstValue, loop.unit, loop.best] = [loop.firstValue ?? value, unit, { snapshot, value }];
}

export function replayLoops(state: LoopState, entries: readonly Entry[]): LoopState {
  const loops = new Map(state.loops.map((loop) => [loop.id, loop]));
  // Each loop is copied once, however many entries change it.
  const drafts = new Map<number, Draft>();
  const draft = (id: number): Draft | undefined => {
    const stored = loops.get(id);
    if (stored && stored !== drafts.get(id)) {
      drafts.set(id, { ...stored, iterations: [...stored.iterations] });
      loops.set(id, drafts.get(id)!);
    }
    return drafts.get(id);
  };
  let { latest } = state;
  for (const entry of entries) {
    if (entry.type === "loop") {
      const { id, blueprint, options, snapshot, plan, origin, words = [] } = entry;
      loops.set(latest = id, { id, blueprint, options, snapshot, plan, origin, words, refusals: [], iterations: [] });
      continue;
    }
    if (entry.type === "rewind") {
      for (const { id, iterations } of loops.values()) {
        if (iterations.length > 0) draft(id)!.rewound = { label: entry.label, after: iterations.length };
      }
    }
    const loop = "id" in entry && !entry.type.startsWith("plan") ? draft(entry.id) : undefined;
    if (!loop) continue;
    if (entry.type === "loop_start") {
      if (!loop.baseline && loop.iterations.length === 0) loop.snapshot ??= entry.snapshot;
      setAim(loop, entry);
      [latest, loop.options, loop.outcome] = [entry.id, entry.options, INTERRUPTED];
    } else if (entry.type === "loop_baseline") {
      [loop.baseline, loop.firstValue, loop.workedInDesign] = [entry.results, entry.value, entry.workedInDesign];
    } else if (entry.type === "loop_words") loop.words = [...loop.words, entry.text];
    else if (entry.type === "loop_refusal") {
      loop.refusals = [...new Set([...loop.refusals, entry.text])].slice(-MOST_REFUSALS);
    } else if (entry.type === "iteration") {
      loop.iterations[Math.min(Math.max(entry.n - 1, 0), loop.iterations.length)] = entry.iteration;
      const { kept, snapshot, value } = entry.iteration;
      if (kept && snapshot && typeof value === "number") loop.best = { snapshot, value };
    } else if (entry.type === "loop_end") [loop.outcome, loop.used] = [entry.outcome, entry.used];
  }
  return { ...state, loops: [...loops.values()], latest };
}

export function record(state: LoopState, ...entries: readonly Entry[]): Step<LoopState> {
  return [replayLoops(state, entries), entries.map(store)];
}

export function saveLoop(
  state: LoopState,
  given: Omit<Extract<Entry, { type: "loop" }>, "type" | "id">,
): Step<LoopState> {
  const id = state.loops.reduce((highest, loop) => Math.max(highest, loop.id), 0) + 1;
  return record({ ...state, unsaved: undefined }, { type: "loop", id, ...given });
}

/** Saves a blueprint with all that the user gave for its design. */
export function saveDesign(state: LoopState, blueprint: Blueprint): Step<LoopState> {
  const { options = NO_OPTIONS, snapshot, words, refusals = [] } = state.unsaved ?? {};
  return andThen(
    saveLoop(state, { blueprint, options, snapshot, words }),
    (next) => record(next, ...refusals.map((text): Entry => ({ type: "loop_refusal", id: next.latest!, text }))),
  );
}

export function findLoop({ loops }: LoopState, id: number | undefined): Loop | undefined {
  return loops.find((loop) => loop.id === id);
}

export function loopOf(state: LoopState, run: Underway): Loop {
  return findLoop(state, run.loop)!;
}

export function lastStarted({ loops, latest }: LoopState): Loop | undefined {
  const started = loops.filter(({ outcome }) => outcome);
  return started.find(({ id }) => id === latest) ?? started.at(-1);
}

/** The blueprint of a request, unless it is yet to be designed. */
export function blueprintFor(state: LoopState, request: LoopRequest): Blueprint | undefined {
  if (request.kind === "given") return request.blueprint;
  return request.kind === "resume" ? findLoop(state, request.id)?.blueprint : undefined;
}

export function checksOfRun(state: LoopState, run: Underway): Check[] {
  return checksOf(loopOf(state, run).blueprint.verification, run.options);
}

export function hasIterationEnded({ run, requestsLeft }: LoopState): boolean {
  return requestsLeft !== undefined || (run !== undefined && "loop" in run && run.phase !== "working");
}

export function noSuchLoop({ loops }: LoopState, id: number | string | undefined): string {
  if (loops.length === 0) return "There is no loop yet. Design one with /loop <objective>.";
  return `There is no loop ${id}. The loops are ${loops.map((loop) => loop.id).join(", ")}.`;
}
