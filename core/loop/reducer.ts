/**
 * Loops. This file takes each event to the run's machine, and keeps count of what a run uses.
 *
 * Invariants: at most one run exists, and only the user's request or consent creates one. What comes back from an ended
 * run changes nothing.
 */
import { paused } from "../proof/proof.ts";
import {
  adding,
  andThen,
  type Event,
  type EventOf,
  type Handlers,
  inform,
  mistake,
  type Output,
  raise,
  reduce,
  type Situation,
  type Step,
  warn,
} from "../reducer.ts";
import { counted, oneLine, sameJson } from "../util/text.ts";
import { askAbout } from "./catalogue.ts";
import { timeSpent } from "./limits.ts";
import { drive, end } from "./machine.ts";
import { reportIfDue } from "./report.ts";
import { refusal, requested } from "./request.ts";
import type { Run } from "./run.ts";
import { checksOfRun, findLoop, INITIAL_LOOPS, type LoopState, record, replayLoops } from "./state.ts";
import { autoStartAnswered, loopTool, vetted } from "./tool.ts";

export const LOOPS = {
  restored: ({ runs, vettings }, { entries }) => [replayLoops({ ...INITIAL_LOOPS, runs, vettings }, entries), []],
  loop_requested: (state, { request }, situation) => requested(state, request, situation),
  loop_refused: (state, { reason }) => [state, refusal(reason)],
  blueprint_loaded: (
    state,
    { request },
  ) => [state, typeof request === "string" ? refusal(request) : [raise({ type: "loop_requested", request })]],
  loops_asked: (state, { what, args }) => [state, askAbout(state, what, args)],

  own_tool_called: (state, { id, tool, input }, situation) =>
    tool === "loop_designer" ? loopTool(state, id, input, situation) : [state, []],
  auto_start_answered: autoStartAnswered,
  checks_vetted(state, input, situation) {
    if (input.vetting > state.vettings) return [state, [mistake(`Vetting ${input.vetting} was never asked for.`)]];
    const save = state.saves.find(({ vetting }) => vetting === input.vetting);
    return save ? vetted(state, save, input.faults, situation) : drive(state, "vetted", input, situation);
  },
  snapshot_taken: snapshotTaken,

  request_starting(state, { id }, situation) {
    const { run, requestsLeft } = state;
    const pass: Output = { type: "pass_request", id };
    if (requestsLeft === 0) return [state, [raise({ type: "turn_interrupted" }), pass]];
    if (requestsLeft !== undefined) return [{ ...state, requestsLeft: requestsLeft - 1 }, [pass]];
    return run ? drive(state, "request", { id }, situation) : [state, [pass]];
  },
  reply_received(state, { tokens, cost }) {
    const { run } = state;
    if (!run || run.phase === "waiting") return [state, []];
    return [{ ...state, run: { ...run, tokens: run.tokens + tokens, cost: run.cost + cost } }, []];
  },
  user_typed({ run, ...state }) {
    return [{ ...state, requestsLeft: undefined, run: run && "loop" in run ? { ...run, steered: true } : run }, []];
  },
  turn_ended(before, { how, error = "" }, situation) {
    const state = { ...before, requestsLeft: undefined };
    if (!state.run) return reportIfDue(state, situation);
    if (how === "finished") return drive(state, "rest", undefined, situation);
    const reason = how === "aborted" ? "stopped by the user" : `the model's provider failed: ${oneLine(error, 300)}`;
    return end(state, state.run, paused(reason), situation);
  },

  check_finished: (state, input, situation) => forRun(state, input, () => drive(state, "result", input, situation)),
  checks_finished: (state, input, situation) =>
    forRun(state, input, (run) => {
      if (!("results" in run)) return [state, []];
      const [asked, got] = [checksOfRun(state, run), run.results].map((all) => all.map(({ command }) => command));
      if (sameJson(asked, got)) return drive(state, "checked", input, situation);
      const text = `The host gave ${counted(got!.length, "result")} that do not match the ${
        counted(asked!.length, "check")
      } asked for.`;
      return adding(end(state, run, paused("not every check has its result"), situation, "at once"), mistake(text));
    }),
  checks_failed: (state, input, situation) =>
    forRun(
      state,
      input,
      (run) => end(state, run, paused(`its checks could not be run: ${input.error}`), situation, "at once"),
    ),
  proofs_finished: (state, input, situation) => forRun(state, input, () => drive(state, "proved", input, situation)),

  loop_stopped(state, { reason, asked }, situation) {
    if (state.run) return end(state, state.run, paused(reason), situation, "at once");
    return [state, asked ? [inform("No loop is running.")] : []];
  },
  clock_ticked(state, _, situation) {
    const reason = state.run && timeSpent(state.run, situation.now);
    return reason ? end(state, state.run!, paused(reason), situation, "at once") : [state, []];
  },
} satisfies Handlers<LoopState>;

/** Starts, drives and ends loops. */
export function stepLoops(state: LoopState, event: Event, situation: Situation): Step<LoopState> {
  return reduce<LoopState>(LOOPS, state, event, situation);
}

function forRun(
  state: LoopState,
  input: { type: string; run: number },
  act: (run: Run) => Step<LoopState>,
): Step<LoopState> {
  if (input.run > state.runs) return [state, [mistake(`${input.type} names run ${input.run}, which never began.`)]];
  return state.run?.id === input.run ? act(state.run) : [state, []];
}

function snapshotTaken(
  state: LoopState,
  { occasion, tree }: EventOf<"snapshot_taken">,
  situation: Situation,
): Step<LoopState> {
  const { snapshot, error } = tree;
  if (occasion.type === "iteration") {
    const { loop: id, n } = occasion;
    const iteration = findLoop(state, id)?.iterations[n - 1];
    if (!iteration || iteration.snapshot || !snapshot) return [state, []];
    return record(state, { type: "iteration", id, n, iteration: { ...iteration, snapshot } });
  }
  if (occasion.type !== "run") return [state, []];
  const next = state.unsaved?.run === occasion.run ? { ...state, unsaved: { ...state.unsaved, snapshot } } : state;
  if (state.run?.id !== occasion.run) return [next, []];
  const said = snapshot
    ? []
    : [warn(`No snapshot could be taken (${error}), so this loop cannot be rewound, and its "done" cannot be proved.`)];
  return andThen([next, said], () => drive(next, "snapshot", { tree }, situation));
}
