/** The moves that take work back or end a run. */
import { type Outcome, paused } from "../../proof/proof.ts";
import { andThen, type Situation } from "../../reducer.ts";
import { type Ending, letGo, neverStarted, recordEnd } from "../ending.ts";
import { type Held, type Run, type Underway, underway } from "../run.ts";
import type { LoopState } from "../state.ts";
import type { Move } from "./triggers.ts";

export function becomeReverting(state: LoopState, from: Underway & { readonly held?: Held }): Move {
  const run: Run = { ...underway(from), phase: "reverting", held: from.held };
  return [{ ...state, run }, [{ type: "revert", run: run.id, to: run.best!.snapshot }]];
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
    return "loop" in run ? recordEnd(ended, run, outcome, situation) : [ended, [neverStarted(run, outcome)]];
  });
}
