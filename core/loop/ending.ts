/** What is done as a run ends, apart from the change of phase. */
import { EXIT_CODES, type Outcome } from "../proof/proof.ts";
import { checkLine, OUTCOME_NAMES } from "../proof/wording.ts";
import type { Entry } from "../protocol/entry.ts";
import { adding, andThen, type Output, raise, type Situation, type Step } from "../reducer.ts";
import { iterationPoint } from "../rewind/timeline.ts";
import { lines } from "../util/text.ts";
import type { CheckResult, Loop, Usage } from "./loop.ts";
import { type Held, iterationSoFar, type Run, type RunBase, type Underway, usageOf } from "./run.ts";
import { findLoop, loopOf, type LoopState, record } from "./state.ts";

export type Ending = "at once" | { readonly call: string };

/** The reply that a held request or call is owed. The user is shown the checks' results in the place of the text. */
export function replyTo(held: Held | undefined, text: string, results: readonly CheckResult[] = []): Output[] {
  if (!held) return [];
  if (held.type === "request") return [{ type: "pass_request", id: held.id }];
  return [{
    type: "tool_answer",
    id: held.id,
    text,
    shown: lines(...results.map(checkLine)) || undefined,
    endsTurn: true,
  }];
}

/** Ends all that is under way for a run, and records an iteration that is cut short. */
export function letGo(
  state: LoopState,
  run: Run,
  outcome: Outcome,
  { inTurn, now }: Situation,
  when?: Ending,
): Step<LoopState> {
  const held: Held | undefined = typeof when === "object"
    ? { type: "call", id: when.call }
    : "held" in run
    ? run.held
    : undefined;
  const interrupts = when === "at once" && inTurn && run.phase !== "waiting";
  // A model that batched other calls with its last checkpoint gets one request to sum up. The user's text gets its answer.
  const sumsUp = inTurn && held !== undefined && !run.steered;
  const requestsLeft = interrupts ? 0 : sumsUp ? Number(outcome.kind !== "paused") : undefined;
  const outputs: Output[] = [
    { type: "cancel_checks" },
    ...when === "at once" ? [{ type: "cancel_snapshots" } as const] : [],
    ...interrupts ? [raise({ type: "turn_interrupted" })] : [],
    ...replyTo(held, `The loop has ended (${OUTCOME_NAMES[outcome.kind]}): ${outcome.reason}.`),
  ];
  if (!("loop" in run)) return [{ ...state, requestsLeft }, outputs];

  const { id, iterations } = loopOf(state, run);
  const cutShort = run.phase === "working";
  const n = iterations.length + Number(cutShort);
  const entries: Entry[] = cutShort ? [{ type: "iteration", id, n, iteration: iterationSoFar(run, now) }] : [];
  if (cutShort || (run.phase === "checking" && !iterations.at(-1)!.results)) {
    const point = iterationPoint(id, n, iterations[n - 1]?.progress ?? "");
    outputs.push({ type: "take_snapshot", occasion: { type: "iteration", loop: id, n }, point });
  }
  return adding(record({ ...state, requestsLeft }, ...entries), ...outputs);
}

export function neverStarted({ request }: RunBase, { reason }: Outcome): Output {
  const what = request.kind === "design" ? "No loop was designed" : "No loop started";
  return raise({ type: "loop_refused", reason: `${what}: ${reason.replace(/\.$/, "")}.` });
}

export function recordEnd(state: LoopState, run: Underway, outcome: Outcome, situation: Situation): Step<LoopState> {
  return conclude(
    { ...state, reportDue: run.loop },
    loopOf(state, run),
    outcome,
    usageOf(run, situation.now),
    situation,
  );
}

export function conclude(
  state: LoopState,
  { id, plan }: Loop,
  outcome: Outcome,
  used: Usage | undefined,
  situation: Situation,
): Step<LoopState> {
  return adding(
    andThen(record(state, { type: "loop_end", id, outcome, used }), (next) => reportIfDue(next, situation)),
    ...plan === undefined ? [] : [raise({ type: "plan_looped", plan, isDone: outcome.kind === "done" })],
    raise({ type: "outcome_reached", subject: `loop ${id}`, code: EXIT_CODES[outcome.kind] }),
  );
}

/** The report waits until the agent rests, as it may yet sum up. */
export function reportIfDue(state: LoopState, { inTurn }: Situation): Step<LoopState> {
  const loop = findLoop(state, state.reportDue);
  if (inTurn || !loop) return [state, []];
  return [{ ...state, reportDue: undefined }, [{ type: "gather_report", loop: loop.id, from: loop.snapshot }]];
}
