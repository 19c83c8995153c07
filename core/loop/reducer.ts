/**
 * Loops.
 *
 * Invariants: at most one run exists, and only the user's request or consent creates one. An iteration begins only in
 * `beginIteration`, after every limit has been tested. Checks run while a request or a checkpoint call waits for
 * them, so the agent is never at rest in mid-loop: Esc reaches it, and typed text steers it. What comes back from an
 * ended run changes nothing.
 */
import type { Event } from "../event.ts";
import { type Around, inform, type Step } from "../reducer.ts";
import { oneLine } from "../util/text.ts";
import { askAbout } from "./catalogue.ts";
import { end, refusal, reportIfDue } from "./ending.ts";
import { checksFinished, concludeDone, requestStarting, runEnded } from "./iteration.ts";
import { findLoop, INITIAL_LOOPS, type LoopState, record, replayLoops } from "./loop.ts";
import { paused, timeSpent } from "./outcome.ts";
import { rewind } from "./rewind.ts";
import { prepared, requested } from "./start.ts";
import { autoStartAnswered, loopTool, vetted } from "./tool.ts";

/** Starts, drives and ends loops. */
export function stepLoops(state: LoopState, event: Event, around: Around): Step<LoopState> {
  const { run } = state;
  const current = "token" in event && event.token === run?.token ? run : undefined;
  switch (event.type) {
    case "restored":
      return [replayLoops({ ...INITIAL_LOOPS, tokens: state.tokens }, event.entries), []];
    case "loop_requested":
      return event.switchFirst ? [state, []] : requested(state, event.request, around);
    case "loop_refused":
      return [state, refusal(event.reason)];
    case "loop_prepared":
      return current?.phase === "preparing" ? prepared(state, current, event.tree, event.faults, around) : [state, []];

    case "own_tool_called":
      return event.tool === "loop_designer" ? loopTool(state, event.id, event.input, around) : [state, []];
    case "blueprint_vetted":
      return vetted(state, event, around);
    case "auto_start_answered":
      return autoStartAnswered(state, event, around);

    case "request_starting":
      return requestStarting(state, event.id, around);
    case "reply_received":
      return [
        run && run.phase !== "waiting"
          ? { ...state, run: { ...run, tokens: run.tokens + event.tokens, cost: run.cost + event.cost } }
          : state,
        [],
      ];
    case "user_typed":
      return [{ ...state, closing: undefined, run: run && { ...run, steered: true } }, []];
    case "check_finished":
      return [
        current?.held ? { ...state, run: { ...current, results: [...current.results, event.result] } } : state,
        [],
      ];
    case "checks_finished":
      return current?.held ? checksFinished(state, current, event.before, event.after, around) : [state, []];
    case "weakening_assessed":
      return current?.phase === "checking" ? concludeDone(state, current, event.findings, around) : [state, []];
    case "run_ended": {
      const rested = { ...state, closing: undefined };
      if (!run) return reportIfDue(rested, around);
      if (event.how === "finished") return runEnded(rested, run, around);
      const reason = event.how === "aborted"
        ? "stopped by the user"
        : `the model's provider failed: ${oneLine(event.error ?? "", 300)}`;
      return end(rested, run, paused(reason), around);
    }

    case "loop_stopped":
      if (run) return end(state, run, paused(event.reason), around, "at once");
      return [state, event.asked ? [inform("No loop is running.")] : []];
    case "clock_ticked": {
      const reason = run && timeSpent(run, around.now);
      return run && reason ? end(state, run, paused(reason), around, "at once") : [state, []];
    }
    case "iteration_recorded": {
      const { loop: id, n, tree: { snapshot } } = event;
      const iteration = findLoop(state, id)?.iterations[n - 1];
      if (!iteration || iteration.snapshot || !snapshot) return [state, []];
      return record(state, { type: "iteration", id, n, iteration: { ...iteration, snapshot } });
    }

    case "loops_asked":
      return [state, askAbout(state, event.what, event.args)];
    default:
      return rewind(state, event, around);
  }
}
