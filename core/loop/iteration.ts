/** One iteration: its requests, its checkpoint, and what follows from the checks. */
import type { Entry } from "../entry.ts";
import type { TreeState } from "../event.ts";
import { adding, andThen, type Around, type Output, raise, type Step } from "../reducer.ts";
import { sameJson } from "../util/text.ts";
import { end, iterationSoFar } from "./ending.ts";
import {
  type CheckResult,
  checksOf,
  findLoop,
  type Iteration,
  type Loop,
  type LoopState,
  record,
  type Run,
} from "./loop.ts";
import { DEFAULT_CHECK_TIMEOUT } from "./options.ts";
import { budgetSpent, claimHolds, judgeDone, MAX_REQUESTS, paused, reasonToPause, usageOf } from "./outcome.ts";
import { prepare } from "./start.ts";
import { checkpointAnswer, iterationPrompt } from "./wording.ts";

export function requestStarting(state: LoopState, id: string, around: Around): Step<LoopState> {
  const { run, closing } = state;
  const pass: Output = { type: "pass_request", id };
  if (closing !== undefined) {
    return closing > 0 ? [{ ...state, closing: closing - 1 }, [pass]] : [state, [{ type: "abort" }, pass]];
  }
  if (!run || !["designing", "due", "working"].includes(run.phase)) return [state, [pass]];
  const tooMany = run.phase !== "due" && run.requests >= MAX_REQUESTS;
  const spent = tooMany
    ? `the agent made ${MAX_REQUESTS} model requests without a checkpoint`
    : budgetSpent(run, around.now);
  if (spent) return adding(end(state, run, paused(spent), around, "at once"), pass);
  if (run.phase !== "due") return [{ ...state, run: { ...run, requests: run.requests + 1, steered: false } }, [pass]];
  if (run.evidence) return adding(beginIteration(state, run, around), pass);
  return measure(state, { ...run, phase: "measuring" }, id);
}

function beginIteration(state: LoopState, run: Run, { now }: Around): Step<LoopState> {
  const begun: Run = {
    ...run,
    phase: "working",
    iterations: run.iterations + 1,
    requests: 1,
    mark: usageOf(run, now),
    held: undefined,
    steered: false,
  };
  return [{ ...state, run: begun }, run.options.fresh ? [raise({ type: "context_cut" })] : []];
}

function loopOf(state: LoopState, run: Run): Loop {
  return findLoop(state, run.loop)!;
}

function measure(state: LoopState, run: Run, held: string): Step<LoopState> {
  const checks = checksOf(loopOf(state, run).blueprint.verification, run.options);
  const timeout = run.options.checkTimeout ?? DEFAULT_CHECK_TIMEOUT;
  return [{ ...state, run: { ...run, held, results: [] } }, [{
    type: "run_checks",
    token: run.token,
    checks,
    timeout,
  }]];
}

/** The checkpoint is stored before the checks run, so that a crash in them does not lose it. */
export function checkpoint(
  state: LoopState,
  run: Run,
  id: string,
  said: Pick<Iteration, "status" | "progress" | "nextPrompt">,
  around: Around,
): Step<LoopState> {
  const loop = loopOf(state, run);
  const iteration = { ...iterationSoFar(run, around.now), ...said };
  const stored = record(state, { type: "iteration", id: loop.id, n: loop.iterations.length + 1, iteration });
  return andThen(stored, (next) => measure(next, { ...run, phase: "checking" }, id));
}

function verdictsOf(results: readonly CheckResult[] = []): string[] {
  return results.map(({ summary }) => summary);
}

export function checksFinished(
  state: LoopState,
  before: Run,
  start: TreeState,
  tree: TreeState,
  around: Around,
): Step<LoopState> {
  const loop = loopOf(state, before);
  const { results, held: id = "" } = before;
  // The files are compared before the checks run, as a check may write a report of its own each time.
  const idle = start.fingerprint !== undefined && start.fingerprint === before.tree.fingerprint &&
    sameJson(verdictsOf(results), verdictsOf(before.evidence));
  const run: Run = {
    ...before,
    tree,
    evidence: results,
    stalls: idle && before.phase === "checking" ? before.stalls + 1 : 0,
  };

  if (run.phase === "measuring") {
    const entries: Entry[] = loop.baseline ? [] : [{ type: "loop_baseline", id: loop.id, results }];
    return andThen(
      record(state, ...entries),
      (next) => requestStarting({ ...next, run: { ...run, phase: "due", held: undefined } }, id, around),
    );
  }
  const n = loop.iterations.length;
  const iteration: Iteration = {
    ...loop.iterations[n - 1]!,
    time: iterationSoFar(run, around.now).time,
    results,
    snapshot: tree.snapshot,
  };
  return andThen(record({ ...state, run }, { type: "iteration", id: loop.id, n, iteration }), (next) => {
    if (claimHolds(iteration)) {
      if (!loop.snapshot || !tree.snapshot || results.length === 0) return concludeDone(next, run, undefined, around);
      const commands = results.map(({ command }) => command);
      return [next, [{ type: "assess_weakening", token: run.token, from: loop.snapshot, to: tree.snapshot, commands }]];
    }
    const reason = reasonToPause(run, iteration, around.now);
    if (reason) return end(next, run, paused(reason), around);
    const due = { ...next, run: { ...run, phase: "due", held: undefined } } as const;
    return [due, [{ type: "tool_answer", id, text: checkpointAnswer(results), endsRun: true }]];
  });
}

export function concludeDone(
  state: LoopState,
  run: Run,
  weakened: readonly string[] | undefined,
  around: Around,
): Step<LoopState> {
  const loop = loopOf(state, run);
  const last = loop.iterations.at(-1);
  if (!last?.results || !claimHolds(last)) return [state, []];
  return end(state, run, judgeDone(loop, last.results.length, weakened), around);
}

/** The agent has come to rest of its own accord. */
export function runEnded(state: LoopState, run: Run, around: Around): Step<LoopState> {
  switch (run.phase) {
    case "waiting":
      return prepare(state, run);
    case "preparing":
      return [state, []];
    case "due":
      return [state, [{ type: "prompt", text: iterationPrompt(loopOf(state, run), run) }]];
    case "designing": {
      // It may have asked a question. The blueprint that follows the answer is still the one that the user meant.
      const [ended, outputs] = end(state, run, paused("the agent saved no blueprint"), around);
      return [{ ...ended, unsaved: state.unsaved }, outputs];
    }
    default:
      return end(state, run, paused("the agent ended its turn with no checkpoint"), around);
  }
}
