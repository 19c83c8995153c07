/**
 * Loops. This file takes each event to the run's machine, and keeps count of what a run uses.
 *
 * Invariants: at most one run exists, and only the user's request or consent creates one. What comes back from an ended
 * run changes nothing.
 */
import { paused } from "../proof/proof.ts";
import { reviewProof } from "../proof/review.ts";
import {
  adding,
  andThen,
  complain,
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
import { FAILED } from "../session/exit_code.ts";
import { counted, oneLine, sameJson } from "../util/text.ts";
import { askAbout } from "./catalogue.ts";
import { reportIfDue } from "./ending.ts";
import { accepted, askForDiff, askToAccept, diffRead, reportGathered } from "./inspection.ts";
import { budgetSpent, timeSpent } from "./limits.ts";
import { checkpointText, type Usage } from "./loop.ts";
import { drive } from "./machine.ts";
import { end, reachLimit } from "./moves/leaving.ts";
import { refusalData, writeReport } from "./report.ts";
import { refusal, requested } from "./request.ts";
import { loopIdOf, type Run, type RunBase, withBase } from "./run.ts";
import { checksOfRun, findLoop, INITIAL_LOOPS, type LoopState, record, replayLoops } from "./state.ts";
import { autoStartAnswered, loopTool, vetted } from "./tool.ts";

export const LOOPS = {
  restored: ({ runs, vettings }, { entries }) => [replayLoops({ ...INITIAL_LOOPS, runs, vettings }, entries), []],
  loop_requested: (state, { request }, situation) => requested(state, request, situation),
  loop_refused: ({ reportFile, ...state }, { reason }) => [state, [
    complain(reason),
    raise({ type: "outcome_reached", subject: "a refusal", code: FAILED }),
    ...writeReport(reportFile, refusalData(reason)),
  ]],
  command_given: (state) => [{ ...state, reportFile: undefined }, []],
  report_named: (state, { path }) => [{ ...state, reportFile: path }, []],
  rewind_finished: (state, { to, undo }) => [replayLoops(state, [{ type: "rewind", undo, label: to.label }]), []],
  blueprint_loaded: (
    state,
    { request },
  ) => [state, typeof request === "string" ? refusal(request) : [raise({ type: "loop_requested", request })]],
  loops_asked: (state, { what, args }) => [state, askAbout(state, what, args)],
  diff_asked: (state, { args }, situation) => [state, [askForDiff(args, situation)]],
  accept_asked: (state, { args }, situation) => [state, [askToAccept(state, args, situation)]],
  report_gathered: (state, input, situation) => [state, reportGathered(state, input, situation)],
  diff_read: (state, input, situation) => [state, diffRead(state, input, situation)],
  loop_accepted: accepted,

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
  reply_received: (
    state,
    { text, failed, ...used },
  ) => [counting(state, used, failed ? {} : { failures: undefined, ...text.trim() !== "" && { saying: text } }), []],
  usage_reported(before, used, situation) {
    const state = counting(before, used);
    // Only a child's work can run on between two requests.
    const spent = state.run?.phase === "working" && situation.inTurn && budgetSpent(state.run, situation.now);
    return spent ? reachLimit(state, state.run!, spent, situation) : [state, []];
  },
  user_typed({ run, ...state }, { text }) {
    const next = {
      ...state,
      reportFile: undefined,
      requestsLeft: run?.phase === "closing" ? 0 : undefined,
      run: run && withBase(run, { steered: true }),
    };
    return run && run.phase !== "waiting" ? noteWords(next, text) : [next, []];
  },
  dialog_refused(state, { title }) {
    const [id, text, { unsaved }] = [loopIdOf(state.run), oneLine(title, 200), state];
    if (id !== undefined) return record(state, { type: "loop_refusal", id, text });
    return [{ ...state, unsaved: unsaved && { ...unsaved, refusals: [...unsaved.refusals ?? [], text] } }, []];
  },
  turn_ended(before, { how, error = "", resetAt }, situation) {
    const state = { ...before, requestsLeft: undefined };
    if (!state.run) {
      const failed = how === "failed" && before.requestsLeft === undefined;
      return adding(
        reportIfDue(state, situation),
        ...failed ? [raise({ type: "outcome_reached", subject: "a turn", code: FAILED })] : [],
      );
    }
    if (how === "failed") return drive(state, "failure", { error, resetAt }, situation);
    if (how === "finished" || state.run.phase === "closing") return drive(state, "rest", undefined, situation);
    return end(state, state.run, paused("stopped by the user"), situation);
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
  review_finished: (state, input, situation) =>
    forRun(state, input, () => drive(state, "reviewed", { proof: reviewProof(input.answer, input.error) }, situation)),
  reverted: (state, input, situation) => forRun(state, input, () => drive(state, "reverted", input, situation)),

  loop_stopped(state, { reason, asked }, situation) {
    if (state.run) return end(state, state.run, paused(reason), situation, "at once");
    return [state, asked ? [inform("No loop is running.")] : []];
  },
  clock_ticked(state, _, situation) {
    const reason = state.run && timeSpent(state.run, situation.now);
    return reason ? reachLimit(state, state.run!, reason, situation) : drive(state, "tick", undefined, situation);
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

function counting(state: LoopState, { tokens, cost }: Omit<Usage, "time">, more: Partial<RunBase> = {}): LoopState {
  const { run } = state;
  if (!run || run.phase === "waiting") return state;
  return { ...state, run: withBase(run, { tokens: run.tokens + tokens, cost: run.cost + cost, ...more }) };
}

/** What the user types holds for the rest of the loop, whatever becomes of the conversation. */
function noteWords(state: LoopState, text: string): Step<LoopState> {
  const { run, unsaved } = state;
  const id = loopIdOf(run);
  if (id !== undefined) return record(state, { type: "loop_words", id, text: checkpointText(text) });
  return [unsaved ? { ...state, unsaved: { ...unsaved, words: [...unsaved.words, text] } } : state, []];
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
  if (next.run?.id !== occasion.run) return [next, []];
  if (next.run.phase === "retrying") return [{ ...next, run: withBase(next.run, { tree }) }, []];
  const said = snapshot
    ? []
    : [warn(`No snapshot could be taken (${error}), so this loop cannot be rewound, and its "done" cannot be proved.`)];
  return andThen([next, said], () => drive(next, "snapshot", { tree }, situation));
}
