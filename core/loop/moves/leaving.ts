/** The moves that take work back or end a run. */
import { type Outcome, paused } from "../../proof/proof.ts";
import { adding, andThen, inform, type Situation } from "../../reducer.ts";
import { type Ending, letGo, neverStarted, recordEnd } from "../ending.ts";
import type { Iteration, Loop } from "../loop.ts";
import { undoneLine } from "../report.ts";
import { type Held, type Run, type RunIn, type Underway, underway } from "../run.ts";
import { loopOf, type LoopState, record } from "../state.ts";
import type { Move } from "./triggers.ts";

export function becomeReverting(state: LoopState, from: Underway & { readonly held?: Held }): Move {
  const run: Run = { ...underway(from), phase: "reverting", held: from.held };
  return [{ ...state, run }, [{ type: "revert", run: run.id, to: run.best!.snapshot }]];
}

/** The proofs take a while, and what the user has edited meanwhile is in no snapshot on the timeline yet. */
export function revertAfterProofs(state: LoopState, run: RunIn<"proving">): Move {
  const { id, iterations: { length: n } } = loopOf(state, run);
  const point = { moment: `before iteration ${n} of loop ${id} was taken back`, about: "the proofs failed" };
  return andThen(
    [state, [{ type: "take_snapshot", occasion: { type: "iteration", loop: id, n }, point }]],
    (next) => becomeReverting(next, run),
  );
}

/** The files of a loop's last iteration have gone back. Some of the edits in them may have been the user's. */
export function noteUndone(
  state: LoopState,
  { id, iterations }: Loop,
  { setup }: Situation,
  files?: Iteration["files"],
): Move {
  const [last, n] = [iterations.at(-1), iterations.length];
  if (!last || last.kept || last.undone) return [state, []];
  const iteration = { ...last, undone: true, files: files ?? last.files };
  const said = setup.hasUI && iteration.files?.count !== 0 ? [inform(undoneLine(iteration, n))] : [];
  return adding(record(state, { type: "iteration", id, n, iteration }), ...said);
}

/** A limit is reached in mid-iteration. A loop that aims at a number goes back to its best files before it ends. */
export function reachLimit(state: LoopState, current: Run, reason: string, situation: Situation): Move {
  const run = current.phase === "retrying" ? current.resume : current;
  if (!("best" in run && run.best) || run.phase === "reviewing") {
    return end(state, run, paused(reason), situation, "at once");
  }
  if (run.phase === "closing" || run.phase === "reverting") {
    return [{ ...state, run: { ...run, pause: run.pause ?? reason } }, []];
  }
  const closing: Run = { ...underway(run), phase: "closing", pause: reason };
  return andThen(
    letGo(state, run, paused(reason), situation, "at once"),
    (next) => situation.inTurn ? [{ ...next, run: closing }, []] : becomeReverting(next, closing),
  );
}

/** Ends the run. `at once` interrupts the agent's turn too. `call` is a call of the agent's that asked for the end. */
export function end(state: LoopState, current: Run, outcome: Outcome, situation: Situation, when?: Ending): Move {
  const run = current.phase === "retrying" ? current.resume : current;
  return andThen(letGo(state, run, outcome, situation, when), (next) => {
    const ended = { ...next, run: undefined, unsaved: undefined };
    if ("loop" in run) return recordEnd(ended, run, outcome, situation);
    const reportFile = run.request.kind === "design" ? undefined : run.options.report;
    return [{ ...ended, reportFile }, [neverStarted(run, outcome)]];
  });
}
