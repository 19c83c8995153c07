/** The moves of one iteration, from its prompt to its checks. */
import { paused } from "../../proof/proof.ts";
import { adding, andThen, inform, type Output, prompt, raise, type Situation } from "../../reducer.ts";
import { iterationPoint } from "../../rewind/timeline.ts";
import { roundOf } from "../claims.ts";
import { replyTo } from "../ending.ts";
import { budgetSpent } from "../limits.ts";
import { aimOf, type Iteration } from "../loop.ts";
import { retryTime } from "../retry.ts";
import { baseOf, type Held, iterationSoFar, type Run, type RunIn, type Underway, underway, usageOf } from "../run.ts";
import { loopOf, type LoopState, record } from "../state.ts";
import { waitingLine } from "../widget.ts";
import { iterationPrompt } from "../wording.ts";
import { end, reachLimit } from "./leaving.ts";
import type { Judging, Move, Said, Triggers } from "./triggers.ts";

function passing(id: string): Output {
  return { type: "pass_request", id };
}

export function pass(state: LoopState, _run: Run, { id }: Triggers["request"]): Move {
  return [state, [passing(id)]];
}

/** The user has typed something while the agent was at rest. Its request begins the next iteration. */
export function hold(state: LoopState, run: Judging, { id }: Triggers["request"]): Move {
  return run.held ? [state, [passing(id)]] : [{ ...state, run: { ...run, held: { type: "request", id } } }, []];
}

export function release(state: LoopState, run: Judging): Move {
  return [{ ...state, run: { ...run, held: undefined } }, replyTo(run.held, "The turn has ended.")];
}

export function countRequest(
  state: LoopState,
  run: RunIn<"designing" | "working">,
  { id }: Triggers["request"],
  situation: Situation,
): Move {
  const spent = budgetSpent(run, situation.now, run.requests);
  if (spent) return adding(reachLimit(state, run, spent, situation), passing(id));
  return [{ ...state, run: { ...run, requests: run.requests + 1, steered: false } }, [passing(id)]];
}

export function collect(state: LoopState, run: RunIn<"measuring" | "checking">, { result }: Triggers["result"]): Move {
  return [{ ...state, run: { ...run, results: [...run.results, result] } }, []];
}

export function promptIteration(state: LoopState, run: Underway): Move {
  return [{ ...state, run: { ...run, phase: "due", prompted: true } }, [
    prompt(iterationPrompt(loopOf(state, run), run)),
  ]];
}

export function becomeDue(state: LoopState, judging: Judging, situation: Situation): Move {
  const { held, ...rest } = judging;
  const run: RunIn<"due"> = { ...underway(rest), phase: "due" };
  const next = { ...state, run };
  if (held?.type === "request") return beginIteration(next, run, held, situation);
  if (held) return [next, replyTo(held, "Recorded.", run.evidence)];
  return situation.inTurn ? [next, []] : promptIteration(next, run);
}

export function beginIteration(
  state: LoopState,
  run: RunIn<"due">,
  { id }: Triggers["request"],
  situation: Situation,
): Move {
  const spent = budgetSpent(run, situation.now);
  if (spent) return adding(reachLimit(state, run, spent, situation), passing(id));
  if (run.evidence) return adding(becomeWorking(state, run, situation), passing(id));
  return runChecks(state, { ...run, phase: "measuring", held: { type: "request", id }, results: [] });
}

function becomeWorking(state: LoopState, run: Underway, { now }: Situation): Move {
  const counts = { iterations: run.iterations + 1, requests: 1, mark: usageOf(run, now), steered: false, saying: "" };
  const cut = run.options.fresh ? [raise({ type: "context_cut" })] : [];
  return [{ ...state, run: { ...run, phase: "working", ...counts } }, cut];
}

export function becomeRetrying(
  state: LoopState,
  run: RunIn<"designing" | "due" | "working">,
  { error, resetAt }: Triggers["failure"],
  situation: Situation,
): Move {
  const { now } = situation;
  const failures = { since: run.failures?.since ?? now, count: (run.failures?.count ?? 0) + 1 };
  const until = retryTime(run, error, failures, now, resetAt);
  if (typeof until === "string") return end(state, run, paused(until), situation);
  const retrying: Run = { ...baseOf(run), phase: "retrying", until, error, resume: { ...run, failures } };
  return [{ ...state, run: retrying }, situation.setup.hasUI ? [] : [inform(waitingLine(retrying, now))]];
}

export function recordIteration(state: LoopState, run: Underway, said: Partial<Said>, { now }: Situation): Move {
  const n = loopOf(state, run).iterations.length + 1;
  return record(state, { type: "iteration", id: run.loop, n, iteration: { ...iterationSoFar(run, now), ...said } });
}

export function amendIteration(state: LoopState, run: Underway, more: Partial<Iteration>): Move {
  const { iterations } = loopOf(state, run);
  return record(state, {
    type: "iteration",
    id: run.loop,
    n: iterations.length,
    iteration: { ...iterations.at(-1)!, ...more },
  });
}

/** The iteration is stored before the checks run, so that a crash in them does not lose it. */
export function becomeChecking(
  state: LoopState,
  run: RunIn<"working">,
  said: Said,
  held: Held | undefined,
  situation: Situation,
): Move {
  const checking: Run = { ...underway(run), phase: "checking", prompted: false, held, results: [] };
  return andThen(recordIteration(state, run, said, situation), (next) => runChecks(next, checking));
}

export function runChecks(state: LoopState, run: RunIn<"measuring" | "checking">): Move {
  const { id, iterations } = loopOf(state, run);
  const after = run.phase === "checking" && {
    point: iterationPoint(id, iterations.length, iterations.at(-1)!.progress),
    aim: aimOf(run.options),
    unit: run.unit,
    since: run.best?.snapshot,
  };
  return [{ ...state, run }, [{ type: "run_checks", run: run.id, ...roundOf(state, run), ...after }]];
}
