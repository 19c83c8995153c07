/**
 * A run's state machine. Every change of phase is made in this file, and the diagram in `docs/loops.md` is tested
 * against it.
 *
 * Invariants: an iteration begins only in `becomeWorking`, after every limit has been tested. Checks run while a
 * request or a checkpoint call is held, so the agent is in a turn: Esc reaches it, and typed text steers it. Every way
 * out goes through `end`, which leaves nothing running and nobody waiting.
 */
import { EXIT_CODES, type Outcome, paused, type Proof } from "../proof/proof.ts";
import type { Entry } from "../protocol/entry.ts";
import { adding, andThen, type Output, prompt, raise, type Situation, type Step } from "../reducer.ts";
import { iterationPoint, loopPoint, type TreeState } from "../rewind/timeline.ts";
import { judgeDone } from "./judgement.ts";
import { budgetSpent, reasonToPause } from "./limits.ts";
import { type CheckResult, checksOf, type Iteration, type Loop, type LoopRequest } from "./loop.ts";
import { DEFAULT_CHECK_TIMEOUT, type LoopOptions } from "./options.ts";
import { reportIfDue } from "./report.ts";
import {
  type Held,
  iterationSoFar,
  type Phase,
  type Run,
  type RunBase,
  type RunIn,
  type Underway,
  usageOf,
} from "./run.ts";
import { blueprintFor, checksOfRun, findLoop, loopOf, type LoopState, record, saveLoop } from "./state.ts";
import { checkpointAnswer, designPrompt, iterationPrompt } from "./wording.ts";

/** What can happen to a run, and what each brings with it. */
type Triggers = {
  /** A model request is about to leave. */
  request: { id: string };
  /** The agent has come to rest of its own accord. */
  rest: undefined;
  vetted: { vetting: number; faults: readonly string[] };
  snapshot: { tree: TreeState };
  saved: { loop: Loop };
  checkpoint: { id: string; said: Pick<Iteration, "status" | "progress" | "nextPrompt"> };
  result: { result: CheckResult };
  checked: { before: TreeState; after: TreeState };
  proved: { proofs: readonly Proof[] };
};

type Move = Step<LoopState>;
type Transition<R, Given> = (state: LoopState, run: R, given: Given, situation: Situation) => Move;
type Transitions<R> = { readonly [Name in keyof Triggers]?: Transition<R, Triggers[Name]> };

/** Each phase must say what a request and a rest do to it. Any other trigger that it does not name comes late. */
const PHASES: {
  readonly [P in Phase]: Transitions<RunIn<P>> & Required<Pick<Transitions<RunIn<P>>, "request" | "rest">>;
} = {
  waiting: {
    request: pass,
    rest: (state, run) => becomePreparing(state, run),
  },

  preparing: {
    request: pass,
    rest: stay,
    vetted(state, run, { vetting, faults }, situation) {
      if (vetting !== run.vetting) return [state, []];
      if (faults.length > 0) return end(state, run, paused(faults.join(" ")), situation);
      return leavePreparing(state, { ...run, vetting: undefined }, situation);
    },
    snapshot: (state, run, { tree }, situation) => leavePreparing(state, { ...run, tree }, situation),
  },

  designing: {
    request: countRequest,
    rest(state, run, _, situation) {
      // It may have asked a question. The blueprint that follows the answer is still the one that the user meant.
      const [ended, outputs] = end(state, run, paused("the agent saved no blueprint"), situation);
      return [{ ...ended, unsaved: state.unsaved }, outputs];
    },
    snapshot: (state, run, { tree }) => [{ ...state, run: { ...run, tree } }, []],
    saved: (state, run, { loop }, situation) =>
      run.request.kind === "run" ? beginLoop(state, run, loop, situation) : [{ ...state, run: undefined }, []],
  },

  due: {
    request(state, run, { id }, situation) {
      const spent = budgetSpent(run, situation.now);
      if (spent) return adding(end(state, run, paused(spent), situation, "at once"), passing(id));
      if (run.evidence) return adding(becomeWorking(state, run, situation), passing(id));
      return runChecks(state, { ...run, phase: "measuring", held: { type: "request", id }, results: [] });
    },
    rest: (state, run) => [state, [prompt(iterationPrompt(loopOf(state, run), run))]],
  },

  measuring: {
    request: pass,
    rest: endWithoutCheckpoint,
    result: collect,
    checked(state, { held, results, ...run }, { after }, situation) {
      const loop = loopOf(state, run);
      const due: Run = { ...run, phase: "due", tree: after, evidence: results };
      const entries: Entry[] = loop.baseline ? [] : [{ type: "loop_baseline", id: loop.id, results }];
      return andThen(record({ ...state, run: due }, ...entries), (next) => drive(next, "request", held, situation));
    },
  },

  working: {
    request: countRequest,
    rest: endWithoutCheckpoint,
    // The checkpoint is stored before the checks run, so that a crash in them does not lose it.
    checkpoint(state, { requests: _, ...run }, { id, said }, { now }) {
      const n = loopOf(state, run).iterations.length + 1;
      const iteration = { ...iterationSoFar(run, now), ...said };
      return andThen(
        record(state, { type: "iteration", id: run.loop, n, iteration }),
        (next) => runChecks(next, { ...run, phase: "checking", held: { type: "call", id }, results: [] }),
      );
    },
  },

  checking: {
    request: pass,
    rest: endWithoutCheckpoint,
    result: collect,
    checked(state, before, { before: start, after }, situation) {
      const { results } = before;
      const stalls = changedNothing(before, start) ? before.stalls + 1 : 0;
      const run = { ...before, tree: after, evidence: results, stalls };
      const { iterations } = loopOf(state, run);
      const { time } = iterationSoFar(run, situation.now);
      const iteration = { ...iterations.at(-1)!, time, results, snapshot: after.snapshot };
      const recorded = record(state, { type: "iteration", id: run.loop, n: iterations.length, iteration });
      return andThen(recorded, (next) => {
        if (iteration.status === "done" && results.every(({ passed }) => passed)) {
          return becomeProving(next, run, situation);
        }
        const reason = reasonToPause(run, iteration, situation.now);
        return reason ? end(next, run, paused(reason), situation) : becomeDue(next, run);
      });
    },
  },

  proving: {
    request: pass,
    rest: endWithoutCheckpoint,
    proved: (state, run, { proofs }, situation) => end(state, run, judgeDone(loopOf(state, run), proofs), situation),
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
  return transition ? transition(state, run!, given, situation) : [state, []];
}

function passing(id: string): Output {
  return { type: "pass_request", id };
}

function pass(state: LoopState, _run: Run, { id }: Triggers["request"]): Move {
  return [state, [passing(id)]];
}

function stay(state: LoopState): Move {
  return [state, []];
}

function countRequest(
  state: LoopState,
  run: RunIn<"designing" | "working">,
  { id }: Triggers["request"],
  situation: Situation,
): Move {
  const spent = budgetSpent(run, situation.now, run.requests);
  if (spent) return adding(end(state, run, paused(spent), situation, "at once"), passing(id));
  return [{ ...state, run: { ...run, requests: run.requests + 1, ..."loop" in run && { steered: false } } }, [
    passing(id),
  ]];
}

function collect(state: LoopState, run: RunIn<"measuring" | "checking">, { result }: Triggers["result"]): Move {
  return [{ ...state, run: { ...run, results: [...run.results, result] } }, []];
}

function endWithoutCheckpoint(state: LoopState, run: Run, _: undefined, situation: Situation): Move {
  return end(state, run, paused("the agent ended its turn with no checkpoint"), situation);
}

/** The files are compared before the checks run, as a check may write a report of its own each time. */
function changedNothing({ tree, results, evidence = [] }: RunIn<"checking">, { snapshot }: TreeState): boolean {
  return snapshot !== undefined && snapshot === tree?.snapshot &&
    results.every(({ summary }, i) => summary === evidence[i]?.summary);
}

export function start(state: LoopState, request: LoopRequest, options: LoopOptions, { now, inTurn }: Situation): Move {
  const run: Run = { phase: "waiting", id: state.runs + 1, request, options, startedAt: now, tokens: 0, cost: 0 };
  const next = { ...state, runs: run.id, run };
  return inTurn ? [next, []] : becomePreparing(next, run);
}

function becomePreparing(state: LoopState, run: RunBase): Move {
  const vetting = state.vettings + 1;
  const { request } = run;
  const blueprint = blueprintFor(state, request);
  const checks = checksOf(blueprint?.verification ?? [], run.options);
  const resumed = request.kind === "resume" && findLoop(state, request.id)!.outcome ? request.id : undefined;
  const point = loopPoint("objective" in request ? request.objective : blueprint!.objective, resumed);
  const snapshot: Output = { type: "take_snapshot", occasion: { type: "run", run: run.id }, point };
  return [{ ...state, vettings: vetting, run: { ...run, phase: "preparing", vetting } }, [
    ...request.kind === "design" ? [] : [snapshot],
    { type: "vet_checks", vetting, checks },
  ]];
}

/** A design need not wait for the snapshot, as no tool runs before it is taken. */
function leavePreparing(state: LoopState, preparing: RunIn<"preparing">, situation: Situation): Move {
  const { vetting, ...run } = preparing;
  const { request, options, tree } = run;
  if (vetting !== undefined || !(tree || "objective" in request)) return [{ ...state, run: preparing }, []];
  if ("objective" in request) {
    const unsaved = { run: run.id, options, snapshot: tree?.snapshot };
    const designing: Run = { ...run, phase: "designing", requests: 0 };
    return [{ ...state, unsaved, run: designing }, [prompt(designPrompt(request.objective, request.kind === "run"))]];
  }
  if (request.kind === "resume") return beginLoop(state, run, findLoop(state, request.id)!, situation);
  return andThen(
    saveLoop(state, { blueprint: request.blueprint, options, plan: request.plan }),
    (next) => beginLoop(next, run, findLoop(next, next.latest)!, situation),
  );
}

function beginLoop(state: LoopState, run: RunBase, loop: Loop, { inTurn }: Situation): Move {
  const mark = { time: 0, tokens: 0, cost: 0 };
  const due: RunIn<"due"> = { ...run, phase: "due", loop: loop.id, iterations: 0, stalls: 0, mark };
  const entry: Entry = { type: "loop_start", id: loop.id, options: run.options, snapshot: run.tree?.snapshot };
  return adding(record({ ...state, run: due }, entry), ...inTurn ? [] : [prompt(iterationPrompt(loop, due))]);
}

function becomeDue(state: LoopState, { held, results, ...run }: RunIn<"checking">): Move {
  const reply: Output = { type: "tool_answer", id: held.id, text: checkpointAnswer(results), endsTurn: true };
  return [{ ...state, run: { ...run, phase: "due" } }, [reply]];
}

function becomeWorking(state: LoopState, run: Underway, { now }: Situation): Move {
  const counts = { iterations: run.iterations + 1, requests: 1, mark: usageOf(run, now), steered: false };
  const cut = run.options.fresh ? [raise({ type: "context_cut" })] : [];
  return [{ ...state, run: { ...run, phase: "working", ...counts } }, cut];
}

function runChecks(state: LoopState, run: RunIn<"measuring" | "checking">): Move {
  const timeout = run.options.checkTimeout ?? DEFAULT_CHECK_TIMEOUT;
  const { id, iterations } = loopOf(state, run);
  const point = run.phase === "checking"
    ? iterationPoint(id, iterations.length, iterations.at(-1)!.progress)
    : undefined;
  return [{ ...state, run }, [{ type: "run_checks", run: run.id, checks: checksOfRun(state, run), timeout, point }]];
}

function becomeProving(state: LoopState, { results, ...checked }: RunIn<"checking">, situation: Situation): Move {
  const run: Run = { ...checked, phase: "proving" };
  const [from, to] = [loopOf(state, run).snapshot, run.tree?.snapshot];
  if (!from || !to || results.length === 0) return drive({ ...state, run }, "proved", { proofs: [] }, situation);
  const commands = results.map(({ command }) => command);
  return [{ ...state, run }, [{ type: "prove", run: run.id, from, to, commands }]];
}

/** Ends the run. `at once` interrupts the agent's turn too. `call` is a call of the agent's that asked for the end. */
export function end(
  state: LoopState,
  run: Run,
  outcome: Outcome,
  situation: Situation,
  when?: "at once" | { readonly call: string },
): Move {
  const { inTurn, now } = situation;
  const held: Held | undefined = typeof when === "object"
    ? { type: "call", id: when.call }
    : "held" in run
    ? run.held
    : undefined;
  const interrupts = when === "at once" && inTurn && run.phase !== "waiting";
  // A model that batched other calls with its last checkpoint gets one request to sum up. The user's text gets its answer.
  const sumsUp = inTurn && held !== undefined && !("steered" in run && run.steered);
  const requestsLeft = interrupts ? 0 : sumsUp ? Number(outcome.kind !== "paused") : undefined;
  const outputs: Output[] = [{ type: "cancel_checks" }, ...interrupts ? [raise({ type: "turn_interrupted" })] : []];
  if (when === "at once") outputs.push({ type: "cancel_snapshots" });
  if (held?.type === "request") outputs.push(passing(held.id));
  else if (held) {
    const results = "results" in run ? run.results : run.phase === "proving" ? run.evidence : [];
    outputs.push({ type: "tool_answer", id: held.id, text: checkpointAnswer(results ?? [], outcome), endsTurn: true });
  }
  const ended = { ...state, run: undefined, requestsLeft, unsaved: undefined };
  if (!("loop" in run)) {
    const what = run.request.kind === "design" ? "No loop was designed" : "No loop started";
    return [ended, [
      ...outputs,
      raise({ type: "loop_refused", reason: `${what}: ${outcome.reason.replace(/\.$/, "")}.` }),
    ]];
  }

  const { id, iterations, plan } = loopOf(state, run);
  const cutShort = run.phase === "working";
  const n = iterations.length + Number(cutShort);
  const entries: Entry[] = cutShort ? [{ type: "iteration", id, n, iteration: iterationSoFar(run, now) }] : [];
  if (cutShort || (run.phase === "checking" && !iterations.at(-1)!.results)) {
    const point = iterationPoint(id, n, iterations[n - 1]?.progress ?? "");
    outputs.push({ type: "take_snapshot", occasion: { type: "iteration", loop: id, n }, point });
  }
  if (outcome.kind === "done" && plan !== undefined) outputs.push(raise({ type: "plan_proved", plan }));
  const stored = record({ ...ended, reportDue: id }, ...entries, { type: "loop_end", id, outcome });
  const told = adding(stored, ...outputs, { type: "exit_code", code: EXIT_CODES[outcome.kind] });
  return andThen(told, (next) => reportIfDue(next, situation));
}
