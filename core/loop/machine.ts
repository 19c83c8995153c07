/**
 * A run's state machine. Every change of phase is made in this file, and the diagram in `docs/loops.md` is tested
 * against it.
 *
 * Invariants: an iteration begins only in `becomeWorking`, after every limit has been tested. While the checks and the
 * proofs run, any request or checkpoint call of the agent's is held, so it changes no file under them. Every way out
 * goes through `end`, which leaves nothing running and nobody waiting.
 */
import { type Outcome, paused, type Proof, proof, unproved } from "../proof/proof.ts";
import { reviewProof } from "../proof/review.ts";
import type { Entry } from "../protocol/entry.ts";
import { adding, andThen, inform, type Output, prompt, raise, type Situation, type Step } from "../reducer.ts";
import { iterationPoint, loopPoint, type TreeState } from "../rewind/timeline.ts";
import { beats, withNumberAsControl } from "./aim.ts";
import { completeBlueprint } from "./blueprint.ts";
import {
  claimsDone,
  findingsOf,
  hasNewFindings,
  outcomeOf,
  paceOf,
  proofRequest,
  reviewRequest,
  roundOf,
} from "./claims.ts";
import { type Ending, letGo, neverStarted, recordEnd, replyTo } from "./ending.ts";
import { budgetSpent, reasonToPause } from "./limits.ts";
import { aimOf, type CheckResult, checksOf, type Iteration, type Loop, type LoopRequest } from "./loop.ts";
import { commandsOf, type LoopOptions } from "./options.ts";
import { iterationLine } from "./report.ts";
import { retryTime } from "./retry.ts";
import {
  baseOf,
  changedNothing,
  type Held,
  inProse,
  iterationSoFar,
  type Phase,
  type Run,
  type RunBase,
  type RunIn,
  startingBest,
  type Underway,
  underway,
  usageOf,
} from "./run.ts";
import { blueprintFor, findLoop, loopOf, type LoopState, record, saveDesign, saveLoop } from "./state.ts";
import { waitingLine } from "./widget.ts";
import { CARRY_ON, designPrompt, iterationPrompt } from "./wording.ts";

/** What can happen to a run, and what each brings with it. */
type Triggers = {
  /** A model request is about to leave. */
  request: { id: string };
  /** The agent has come to rest. */
  rest: undefined;
  /** The agent's turn ended in an error of the provider's. */
  failure: { error: string; resetAt?: number };
  tick: undefined;
  vetted: { vetting: number; faults: readonly string[]; value?: number };
  snapshot: { tree: TreeState };
  saved: { loop: Loop };
  checkpoint: { id: string; said: Said };
  result: { result: CheckResult };
  checked: { before: TreeState; after: TreeState; value?: number | string };
  proved: { proofs: readonly Proof[] };
  reviewed: { proof: Proof };
  reverted: { tree: TreeState };
};

type Said = Pick<Iteration, "status" | "progress" | "nextPrompt">;
type Move = Step<LoopState>;
type Transition<R, Given> = (state: LoopState, run: R, given: Given, situation: Situation) => Move;
type Transitions<R> = { readonly [Name in keyof Triggers]?: Transition<R, Triggers[Name]> };
/** The phases in which the agent waits for the package. */
type Judging = RunIn<"measuring" | "checking" | "proving" | "reviewing" | "reverting">;

/** Each phase must say what a request and a rest do to it. Any other trigger that it does not name comes late. */
const PHASES: {
  readonly [P in Phase]: Transitions<RunIn<P>> & Required<Pick<Transitions<RunIn<P>>, "request" | "rest">>;
} = {
  waiting: { request: pass, rest: (state, run) => becomePreparing(state, run) },

  preparing: {
    request: pass,
    rest: (state) => [state, []],
    vetted(state, run, { vetting, faults, value }, situation) {
      if (vetting !== run.vetting) return [state, []];
      if (faults.length > 0) return end(state, run, paused(faults.join(" ")), situation);
      return leavePreparing(state, { ...run, vetting: undefined, first: value }, situation);
    },
    snapshot: (state, run, { tree }, situation) => leavePreparing(state, { ...run, tree }, situation),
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
    request(state, run, { id }, situation) {
      const spent = budgetSpent(run, situation.now);
      if (spent) return adding(reachLimit(state, run, spent, situation), passing(id));
      if (run.evidence) return adding(becomeWorking(state, run, situation), passing(id));
      return runChecks(state, { ...run, phase: "measuring", held: { type: "request", id }, results: [] });
    },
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
        if (!isDone) return becomeDue(next, { ...run, tree: checked.after, evidence: results }, situation);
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
    proved(state, run, { proofs }, situation) {
      const { best, tree, evidence: results = [] } = run;
      if (!best) return afterProofs(state, run, proofs, situation);
      // An iteration that gamed the checks or the number, or that changed nothing, is not kept.
      const kept = proofs.every(({ verdict }) => verdict !== "fail");
      const { value } = loopOf(state, run).iterations.at(-1)!;
      return andThen(amendIteration(state, run, { proofs, kept }), (next) => {
        if (!kept) return becomeReverting(next, run);
        return goOn(next, {
          ...run,
          best: { value: value as number, snapshot: tree!.snapshot!, proved: { results, proofs } },
        }, situation);
      });
    },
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
      if (tree.snapshot) return goOn(state, { ...run, tree }, situation);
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

function passing(id: string): Output {
  return { type: "pass_request", id };
}

function pass(state: LoopState, _run: Run, { id }: Triggers["request"]): Move {
  return [state, [passing(id)]];
}

/** The user has typed something while the agent was at rest. Its request begins the next iteration. */
function hold(state: LoopState, run: Judging, { id }: Triggers["request"]): Move {
  return run.held ? [state, [passing(id)]] : [{ ...state, run: { ...run, held: { type: "request", id } } }, []];
}

function release(state: LoopState, run: Judging): Move {
  return [{ ...state, run: { ...run, held: undefined } }, replyTo(run.held, "The turn has ended.")];
}

function countRequest(
  state: LoopState,
  run: RunIn<"designing" | "working">,
  { id }: Triggers["request"],
  situation: Situation,
): Move {
  const spent = budgetSpent(run, situation.now, run.requests);
  if (spent) return adding(reachLimit(state, run, spent, situation), passing(id));
  return [{ ...state, run: { ...run, requests: run.requests + 1, steered: false } }, [passing(id)]];
}

function collect(state: LoopState, run: RunIn<"measuring" | "checking">, { result }: Triggers["result"]): Move {
  return [{ ...state, run: { ...run, results: [...run.results, result] } }, []];
}

export function start(state: LoopState, request: LoopRequest, options: LoopOptions, { now, inTurn }: Situation): Move {
  const run: Run = { phase: "waiting", id: state.runs + 1, request, options, startedAt: now, tokens: 0, cost: 0 };
  const next = { ...state, runs: run.id, run };
  return inTurn ? [next, []] : becomePreparing(next, run);
}

function becomePreparing(state: LoopState, run: RunBase): Move {
  const vetting = state.vettings + 1;
  const { request, options } = run;
  const blueprint = blueprintFor(state, request);
  const resumed = request.kind === "resume" && findLoop(state, request.id)!.outcome ? request.id : undefined;
  const point = loopPoint("objective" in request ? request.objective : blueprint!.objective, resumed);
  const runs = request.kind !== "design";
  return [{ ...state, vettings: vetting, run: { ...run, phase: "preparing", vetting } }, [
    ...runs ? [{ type: "take_snapshot", occasion: { type: "run", run: run.id }, point } as const] : [],
    {
      type: "vet_checks",
      vetting,
      checks: checksOf(blueprint?.verification ?? [], options),
      aim: runs ? aimOf(options) : undefined,
      ...paceOf(options),
    },
  ]];
}

/** A design need not wait for the snapshot, as no tool runs before it is taken. */
function leavePreparing(state: LoopState, preparing: RunIn<"preparing">, situation: Situation): Move {
  const { vetting, ...run } = preparing;
  const { request, options, tree } = run;
  if (vetting !== undefined || !(tree || "objective" in request)) return [{ ...state, run: preparing }, []];
  if (run.first !== undefined && !tree?.snapshot) {
    return end(state, preparing, paused("without snapshots, a worse result could not be taken back"), situation);
  }
  if ("objective" in request) {
    const unsaved = { run: run.id, options, snapshot: tree?.snapshot, words: [request.objective] };
    const designing: Run = { ...run, phase: "designing", requests: 0 };
    return [{ ...state, unsaved, run: designing }, [prompt(designPrompt(request.objective, request.kind === "run"))]];
  }
  if (request.kind === "resume") return beginLoop(state, run, findLoop(state, request.id)!, situation);
  return andThen(
    saveLoop(state, { blueprint: request.blueprint, options, plan: request.plan }),
    (next) => beginLoop(next, run, findLoop(next, next.latest)!, situation),
  );
}

function startLoop(state: LoopState, run: RunBase, loop: Loop): Move {
  const counts = { iterations: 0, stalls: 0, mark: { time: 0, tokens: 0, cost: 0 } };
  const due: Run = { ...baseOf(run), phase: "due", loop: loop.id, ...counts, ...startingBest(loop, run) };
  return record({ ...state, run: due }, {
    type: "loop_start",
    id: loop.id,
    options: run.options,
    snapshot: run.tree?.snapshot,
  });
}

function beginLoop(state: LoopState, run: RunBase, loop: Loop, { inTurn }: Situation): Move {
  return andThen(
    startLoop(state, run, loop),
    (next) => inTurn ? [next, []] : promptIteration(next, next.run as Underway),
  );
}

function promptIteration(state: LoopState, run: Underway): Move {
  return [{ ...state, run: { ...run, phase: "due", prompted: true } }, [
    prompt(iterationPrompt(loopOf(state, run), run)),
  ]];
}

function becomeDue(state: LoopState, judging: Judging, situation: Situation): Move {
  const { held, ...rest } = judging;
  const run: Run = { ...underway(rest), phase: "due" };
  const next = { ...state, run };
  if (held?.type === "request") return drive(next, "request", held, situation);
  if (held) return [next, replyTo(held, "Recorded.", run.evidence)];
  return situation.inTurn ? [next, []] : promptIteration(next, run);
}

function becomeWorking(state: LoopState, run: Underway, { now }: Situation): Move {
  const counts = { iterations: run.iterations + 1, requests: 1, mark: usageOf(run, now), steered: false, saying: "" };
  const cut = run.options.fresh ? [raise({ type: "context_cut" })] : [];
  return [{ ...state, run: { ...run, phase: "working", ...counts } }, cut];
}

function becomeRetrying(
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

function recordIteration(state: LoopState, run: Underway, said: Partial<Said>, { now }: Situation): Move {
  const n = loopOf(state, run).iterations.length + 1;
  return record(state, { type: "iteration", id: run.loop, n, iteration: { ...iterationSoFar(run, now), ...said } });
}

function amendIteration(state: LoopState, run: Underway, more: Partial<Iteration>): Move {
  const { iterations } = loopOf(state, run);
  return record(state, {
    type: "iteration",
    id: run.loop,
    n: iterations.length,
    iteration: { ...iterations.at(-1)!, ...more },
  });
}

/** The iteration is stored before the checks run, so that a crash in them does not lose it. */
function becomeChecking(
  state: LoopState,
  run: RunIn<"working">,
  said: Said,
  held: Held | undefined,
  situation: Situation,
): Move {
  const checking: Run = { ...underway(run), phase: "checking", prompted: false, held, results: [] };
  return andThen(recordIteration(state, run, said, situation), (next) => runChecks(next, checking));
}

function runChecks(state: LoopState, run: RunIn<"measuring" | "checking">): Move {
  const { id, iterations } = loopOf(state, run);
  const after = run.phase === "checking" &&
    { point: iterationPoint(id, iterations.length, iterations.at(-1)!.progress), aim: aimOf(run.options) };
  return [{ ...state, run }, [{ type: "run_checks", run: run.id, ...roundOf(state, run), ...after }]];
}

/** What follows from an iteration's checks. */
function judge(
  state: LoopState,
  checking: RunIn<"checking">,
  { before, after, value }: Triggers["checked"],
  situation: Situation,
): Move {
  const { results, best, options } = checking;
  const stalls = changedNothing(checking, before) ? checking.stalls + 1 : 0;
  const { time } = iterationSoFar(checking, situation.now);
  const amended = amendIteration(state, checking, { time, results, snapshot: after.snapshot, value });
  return andThen(amended, (next) => {
    const loop = loopOf(next, checking);
    const iteration = loop.iterations.at(-1)!;
    const judged = { ...checking, tree: after, evidence: results, stalls };
    const passes = results.every(({ passed }) => passed);
    const claimed = passes && claimsDone(loop, judged, iteration, situation);
    const run = { ...judged, claimed, pause: reasonToPause(judged, iteration, situation.now) };
    const told: Move = [next, situation.setup.hasUI ? [] : [inform(iterationLine(loop))]];
    return andThen(told, () => {
      if (best) {
        return passes && beats(options.aim!, value, best.value)
          ? becomeProving(next, run, situation)
          : becomeReverting(next, run);
      }
      // A loop that ends with passing checks is proved even unclaimed, so that no finding goes unseen.
      if (claimed || (run.pause && passes && results.length > 0 && after.snapshot !== loop.snapshot)) {
        return becomeProving(next, run, situation);
      }
      return goOn(next, run, situation);
    });
  });
}

function becomeProving(state: LoopState, checked: Judging, situation: Situation): Move {
  const run: Run = { ...underway(checked), phase: "proving", held: checked.held };
  const [from, to] = [loopOf(state, run).snapshot, run.tree?.snapshot];
  if (from && to && (run.best || run.evidence!.length > 0)) {
    return [{ ...state, run }, [proofRequest(state, run, from, to, situation)]];
  }
  return drive(
    { ...state, run },
    "proved",
    { proofs: unproved("there is no snapshot to compare the work with") },
    situation,
  );
}

function afterProofs(state: LoopState, run: Judging, proofs: readonly Proof[], situation: Situation): Move {
  return andThen(run.best ? [state, []] : amendIteration(state, run, { proofs }), (next) => {
    const loop = loopOf(next, run);
    if (!run.pause && !run.best && hasNewFindings(loop)) return becomeDue(next, run, situation);
    if (!run.claimed && !run.best && findingsOf(proofs).length === 0) {
      return end(next, run, paused(run.pause!), situation);
    }
    if (!run.options.review || run.phase === "reviewing" || !(loop.snapshot && run.tree?.snapshot)) {
      return end(next, run, outcomeOf(loop, run.best?.proved?.results ?? run.evidence!, proofs), situation);
    }
    const reviewing: Run = { ...underway(run), phase: "reviewing", held: run.held, proofs };
    const spent = budgetSpent(run, situation.now);
    if (spent) return afterProofs(next, reviewing, [...proofs, reviewProof(undefined, spent)], situation);
    return [{ ...next, run: reviewing }, [reviewRequest(next, run, proofs, situation)]];
  });
}

function becomeReverting(state: LoopState, from: Underway & { readonly held?: Held }): Move {
  const run: Run = { ...underway(from), phase: "reverting", held: from.held };
  return [{ ...state, run }, [{ type: "revert", run: run.id, to: run.best!.snapshot }]];
}

/** After an iteration that ends nothing by itself: the next one, or the end that its limits or its claim call for. */
function goOn(state: LoopState, run: Judging, situation: Situation): Move {
  const { best, first, claimed, pause } = run;
  if (!pause && !(best && claimed)) return becomeDue(state, run, situation);
  if (best?.proved) {
    return afterProofs(state, run, withNumberAsControl(best.proved.proofs, first!, best.value), situation);
  }
  const noBetter = `no iteration that was kept beat ${first}`;
  if (best && claimed) {
    return end(state, run, {
      kind: "unverified",
      reason: noBetter,
      notes: [],
      proofs: [proof("control", "fail", noBetter)],
    }, situation);
  }
  return end(state, run, paused(best ? `${pause}, and ${noBetter}` : pause!), situation);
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
