/**
 * A run's state machine. Every change of phase is made here or in `moves/`, and the diagram in `docs/loops.md` is
 * tested against them.
 *
 * Invariants: an iteration begins only in `becomeWorking`, after every limit has been tested. While the checks and the
 * proofs run, any request or checkpoint call of the agent's is held, so it changes no file under them. Every way out
 * goes through `end`, which leaves nothing running and nobody waiting.
 */
import { paused } from "../proof/proof.ts";
import type { Entry } from "../protocol/entry.ts";
import { andThen, prompt, type Situation } from "../reducer.ts";
import { completeBlueprint } from "./blueprint.ts";
import type { LoopRequest } from "./loop.ts";
import {
  becomeChecking,
  becomeRetrying,
  beginIteration,
  collect,
  countRequest,
  hold,
  pass,
  promptIteration,
  recordIteration,
  release,
  runChecks,
} from "./moves/iterating.ts";
import { afterProofs, goOn, judge, leaveMeasuring, weighProofs } from "./moves/judging.ts";
import { becomeReverting, end, noteUndone } from "./moves/leaving.ts";
import { becomePreparing, beginLoop, leavePreparing, startLoop, takeVetting } from "./moves/starting.ts";
import type { Move, Triggers } from "./moves/triggers.ts";
import { commandsOf, type LoopOptions } from "./options.ts";
import { inProse, type Phase, type Run, type RunIn, type Underway } from "./run.ts";
import { findLoop, loopOf, type LoopState, record, saveDesign } from "./state.ts";
import { CARRY_ON } from "./wording.ts";

type Transition<R, Given> = (state: LoopState, run: R, given: Given, situation: Situation) => Move;
type Transitions<R> = { readonly [Name in keyof Triggers]?: Transition<R, Triggers[Name]> };

/** Each phase must say what a request and a rest do to it. Any other trigger that it does not name comes late. */
const PHASES: {
  readonly [P in Phase]: Transitions<RunIn<P>> & Required<Pick<Transitions<RunIn<P>>, "request" | "rest">>;
} = {
  waiting: { request: pass, rest: (state, run) => becomePreparing(state, run) },

  preparing: {
    request: pass,
    rest: (state) => [state, []],
    vetted: (state, run, given, situation) =>
      given.vetting === run.vetting ? takeVetting(state, run, given, situation) : [state, []],
    snapshot: (state, run, { tree }, situation) => leavePreparing(state, { ...run, tree: run.tree ?? tree }, situation),
  },

  designing: {
    request: countRequest,
    failure: becomeRetrying,
    snapshot: (state, run, { tree }) => [{ ...state, run: { ...run, tree } }, []],
    saved: (state, run, { loop }, situation) =>
      run.request.kind === "run" ? beginLoop(state, run, loop, situation) : [{ ...state, run: undefined }, []],
    rest(state, run, _, situation) {
      const { request, options } = run;
      if (request.kind === "run" && commandsOf(options).length > 0) {
        const blueprint = completeBlueprint({ objective: request.objective });
        // The snapshot may still be under way. If so, the first checks come after it.
        return andThen(saveDesign(state, blueprint), (next) => {
          const due = startLoop(next, run, findLoop(next, next.latest)!);
          return andThen(
            due,
            (started) => runChecks(started, { ...started.run as Underway, phase: "measuring", results: [] }),
          );
        });
      }
      // It may have asked a question. The blueprint that follows the answer is still the one that the user meant.
      const [ended, outputs] = end(state, run, paused("the agent saved no blueprint"), situation);
      return [{ ...ended, unsaved: state.unsaved }, outputs];
    },
  },

  due: {
    request: beginIteration,
    rest: (state, run) => promptIteration(state, run),
    failure: becomeRetrying,
  },

  measuring: {
    request: hold,
    rest: release,
    result: collect,
    snapshot: (state, run, { tree }) =>
      record({ ...state, run: { ...run, tree } }, {
        type: "loop_start",
        id: run.loop,
        options: run.options,
        snapshot: tree.snapshot,
      }),
    checked(state, run, checked, situation) {
      const loop = loopOf(state, run);
      const { results, held } = run;
      const workedInDesign = checked.before.snapshot !== run.tree?.snapshot;
      const entries: Entry[] = loop.baseline
        ? []
        : [{ type: "loop_baseline", id: loop.id, results, value: run.first, workedInDesign }];
      return andThen(record(state, ...entries), (next) => {
        const isDone = workedInDesign && !held && !run.options.aim && results.every(({ passed }) => passed);
        if (!isDone) return leaveMeasuring(next, { ...run, tree: checked.after, evidence: results }, situation);
        const counted: RunIn<"checking"> = { ...run, phase: "checking", iterations: 1 };
        return andThen(
          recordIteration(next, counted, inProse(run), situation),
          (more) => judge(more, counted, checked, situation),
        );
      });
    },
  },

  working: {
    request: countRequest,
    failure: becomeRetrying,
    rest: (state, run, _, situation) => becomeChecking(state, run, inProse(run), undefined, situation),
    checkpoint: (state, run, { id, said }, situation) =>
      becomeChecking(state, run, said, { type: "call", id }, situation),
  },

  retrying: {
    request: (state, { resume }, given, situation) => drive({ ...state, run: resume }, "request", given, situation),
    rest: (state) => [state, []],
    tick(state, { until, resume }, _, { now, inTurn }) {
      if (now < until || inTurn) return [state, []];
      return resume.phase === "due" ? promptIteration(state, resume) : [{ ...state, run: resume }, [prompt(CARRY_ON)]];
    },
  },

  checking: { request: hold, rest: release, result: collect, checked: judge },

  proving: {
    request: hold,
    rest: release,
    proved: weighProofs,
  },

  reviewing: {
    request: hold,
    rest: release,
    reviewed: (state, run, { proof }, situation) => afterProofs(state, run, [...run.proofs, proof], situation),
  },

  closing: { request: pass, rest: (state, run) => becomeReverting(state, run) },

  reverting: {
    request: hold,
    rest: release,
    reverted(state, run, { tree }, situation) {
      if (tree.snapshot) {
        const noted: Move = run.iterations > 0 ? noteUndone(state, loopOf(state, run), situation) : [state, []];
        return andThen(noted, (next) => goOn(next, { ...run, tree }, situation));
      }
      return end(state, run, paused(`the files could not be put back to the best so far: ${tree.error}`), situation);
    },
  },
};

/** Lets something happen to the run, if there is one. */
export function drive<Name extends keyof Triggers>(
  state: LoopState,
  name: Name,
  given: Triggers[Name],
  situation: Situation,
): Move {
  const { run } = state;
  const transition = run && PHASES[run.phase][name] as Transition<Run, Triggers[Name]> | undefined;
  if (transition) return transition(state, run!, given, situation);
  // In the other phases, a failed turn was none of the loop's.
  return run && name === "failure" ? drive(state, "rest", undefined, situation) : [state, []];
}

export function start(state: LoopState, request: LoopRequest, options: LoopOptions, { now, inTurn }: Situation): Move {
  const run: Run = { phase: "waiting", id: state.runs + 1, request, options, startedAt: now, tokens: 0, cost: 0 };
  const next = { ...state, runs: run.id, run, reportFile: undefined };
  return inTurn ? [next, []] : becomePreparing(next, run);
}
