/** Every way out of a run goes through `end`, which leaves nothing running and nobody waiting. */
import type { Entry } from "../entry.ts";
import { adding, andThen, type Around, complain, type Output, raise, type Step } from "../reducer.ts";
import { findLoop, type Iteration, type LoopState, type Outcome, record, type Run } from "./loop.ts";
import { EXIT_CODES, NEVER_STARTED, usageOf } from "./outcome.ts";
import { closingReport } from "./report.ts";
import { checkpointAnswer } from "./wording.ts";

export function refusal(reason: string): Output[] {
  return [complain(reason), { type: "exit_code", code: NEVER_STARTED }];
}

export function iterationSoFar(run: Run, now: number): Iteration {
  const { time, tokens, cost } = usageOf(run, now);
  const { mark } = run;
  return {
    status: "none",
    progress: "",
    nextPrompt: "",
    time: time - mark.time,
    tokens: tokens - mark.tokens,
    cost: cost - mark.cost,
  };
}

export function end(state: LoopState, run: Run, outcome: Outcome, around: Around, when?: "at once"): Step<LoopState> {
  const loop = findLoop(state, run.loop);
  const interrupts = when !== undefined && around.running && run.phase !== "waiting";
  // A model that batched other calls with its last checkpoint gets one request to sum up. The user's text gets its answer.
  const lastWords = outcome.kind === "paused" ? 0 : 1;
  const closing = interrupts ? 0 : around.running && run.held && !run.steered ? lastWords : undefined;
  const outputs: Output[] = [{ type: "cancel_checks" }, ...interrupts ? [{ type: "abort" } as const] : []];
  if (run.held && run.phase === "measuring") outputs.push({ type: "pass_request", id: run.held });
  else if (run.held) {
    outputs.push({ type: "tool_answer", id: run.held, text: checkpointAnswer(run.results, outcome), endsRun: true });
  }
  const ended = { ...state, run: undefined, closing, unsaved: undefined };
  if (!loop) {
    const what = run.request.kind === "design" ? "No loop was designed" : "No loop started";
    return [ended, [...outputs, ...refusal(`${what}: ${outcome.reason.replace(/\.$/, "")}.`)]];
  }

  const { id } = loop;
  const cutShort = run.phase === "working";
  const n = loop.iterations.length + (cutShort ? 1 : 0);
  const entries: Entry[] = cutShort ? [{ type: "iteration", id, n, iteration: iterationSoFar(run, around.now) }] : [];
  if (cutShort || (run.phase === "checking" && !loop.iterations[n - 1]?.results)) {
    outputs.push({ type: "record_iteration", loop: id, n });
  }
  if (outcome.kind === "done") outputs.push(raise({ type: "loop_done", objective: loop.blueprint.objective }));
  const stored = record({ ...ended, reportDue: id }, ...entries, { type: "loop_end", id, outcome });
  const told = adding(stored, ...outputs, { type: "exit_code", code: EXIT_CODES[outcome.kind] });
  return andThen(told, (next) => reportIfDue(next, around));
}

export function reportIfDue(state: LoopState, { running }: Around): Step<LoopState> {
  const loop = findLoop(state, state.reportDue);
  if (running || !loop?.outcome) return [state, []];
  return [{ ...state, reportDue: undefined }, [{ type: "print", text: closingReport(loop, loop.outcome) }]];
}
