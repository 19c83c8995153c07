/** From the user's request to a loop whose first iteration is due. */
import type { Event, LoopRequest, TreeState } from "../event.ts";
import { isReadOnly, isWorking } from "../modes/mode.ts";
import { adding, andThen, type Around, inform, type Output, type Step, warn } from "../reducer.ts";
import { end, refusal } from "./ending.ts";
import { type Blueprint, checksOf, findLoop, type Loop, type LoopState, noSuchLoop, record, type Run } from "./loop.ts";
import { HARD_MAX, type LoopOptions, mergeOptions } from "./options.ts";
import { paused } from "./outcome.ts";
import { echo } from "./report.ts";
import { designPrompt, iterationPrompt } from "./wording.ts";

/** Why no loop can start now, whatever it is. */
export function obstacle({ run }: LoopState, { host }: Around): string | undefined {
  if (host.isChild) return "A subagent cannot run loops.";
  return run && "A loop is already under way. Pause it with /loop-stop first.";
}

export function requested(state: LoopState, given: LoopRequest, around: Around): Step<LoopState> {
  const id = given.kind === "resume" ? given.id ?? state.latest : undefined;
  const loop = findLoop(state, id);
  const fault = obstacle(state, around) ?? (given.kind === "resume" && !loop ? noSuchLoop(state, id) : undefined);
  if (fault) return [state, refusal(fault)];
  const request = given.kind === "resume" ? { ...given, id } : given;
  if (request.kind !== "design" && !request.confirmed && !isWorking(around.mode)) {
    return [state, askFirst(request, around)];
  }

  const options = loop ? mergeOptions(loop.options, request.options) : request.options;
  const blueprint = request.kind === "given" ? request.blueprint : loop?.blueprint;
  const objective = "objective" in request ? request.objective : blueprint?.objective ?? "";
  const cut = (request.options.max ?? 0) > HARD_MAX
    ? [warn(`--max ${request.options.max} is cut to ${HARD_MAX}, the most for one run.`)]
    : [];
  const said = [...cut, inform(echo(objective, blueprint?.verification ?? [], options))];
  const next = newRun(state, request, options, around.now);
  return adding(around.running ? [next, []] : prepare(next, next.run), ...said);
}

function newRun(state: LoopState, request: LoopRequest, options: LoopOptions, now: number): LoopState & { run: Run } {
  const token = state.tokens + 1;
  const counters = { tokens: 0, cost: 0, iterations: 0, requests: 0, stalls: 0, mark: { time: 0, tokens: 0, cost: 0 } };
  return {
    ...state,
    tokens: token,
    run: { token, request, options, phase: "waiting", startedAt: now, ...counters, tree: {}, results: [] },
  };
}

/** A loop never widens the mode. The user may, here. */
function askFirst(request: LoopRequest, { mode, working, host }: Around): Output[] {
  const limited = `${mode.mode} mode limits writes`;
  if (!host.hasUI) {
    return refusal(
      `No loop started: ${limited}, and there is nobody to ask. Start Pi with --agent-mode ${working.mode}.`,
    );
  }
  const stay: Event = { type: "loop_requested", request: { ...request, confirmed: true } };
  const leave: Event = { ...stay, switchFirst: true };
  const cancel: Event = { type: "loop_refused", reason: `No loop started: ${limited}.` };
  if (isReadOnly(mode)) {
    const title = `Switch to ${working.mode} mode and run the loop?`;
    return [{
      type: "confirm",
      title,
      message: `A loop could change nothing in ${mode.mode} mode.`,
      yes: leave,
      no: cancel,
    }];
  }
  const choices = [
    { label: `Switch to ${working.mode} mode and run the loop`, event: leave },
    { label: `Stay in ${mode.mode} mode and loop within its limits`, event: stay },
    { label: "Cancel", event: cancel },
  ];
  return [{ type: "choose", title: `Run a loop? ${limited}.`, choices, dismissed: cancel }];
}

function blueprintOf(state: LoopState, { request }: Run): Blueprint | undefined {
  return request.kind === "given"
    ? request.blueprint
    : request.kind === "resume"
    ? findLoop(state, request.id)?.blueprint
    : undefined;
}

export function prepare(state: LoopState, run: Run): Step<LoopState> {
  const checks = checksOf(blueprintOf(state, run)?.verification ?? [], run.options);
  return [{ ...state, run: { ...run, phase: "preparing" } }, [{ type: "prepare_loop", token: run.token, checks }]];
}

export function prepared(
  state: LoopState,
  before: Run,
  tree: TreeState,
  faults: readonly string[],
  around: Around,
): Step<LoopState> {
  if (faults.length > 0) return end(state, before, paused(faults.join(" ")), around);
  const run = { ...before, tree };
  const { request } = run;
  const noSnapshots = `${
    tree.error ?? "This is not a git repository"
  }: there are no snapshots, no rewind and no test for weakened checks.`;
  const said = tree.snapshot || request.kind === "design" ? [] : [warn(noSnapshots)];
  if ("objective" in request) {
    const prompt: Output = { type: "prompt", text: designPrompt(request.objective, request.kind === "run") };
    const unsaved = { options: run.options, snapshot: request.kind === "run" ? tree.snapshot : undefined };
    return [{ ...state, unsaved, run: { ...run, phase: "designing" } }, [...said, prompt]];
  }
  const saved = request.kind === "given"
    ? save(state, request.blueprint, { options: run.options })
    : [state, []] as const;
  return andThen(
    adding(saved, ...said),
    (next) => begin(next, run, findLoop(next, request.kind === "resume" ? request.id : next.latest)!, around),
  );
}

export function save(
  state: LoopState,
  blueprint: Blueprint,
  given: NonNullable<LoopState["unsaved"]>,
): Step<LoopState> {
  const id = state.loops.reduce((highest, loop) => Math.max(highest, loop.id), 0) + 1;
  return record({ ...state, unsaved: undefined }, { type: "loop", id, blueprint, ...given });
}

export function begin(state: LoopState, run: Run, loop: Loop, around: Around): Step<LoopState> {
  const due: Run = { ...run, loop: loop.id, phase: "due" };
  const started = record({ ...state, run: due }, {
    type: "loop_start",
    id: loop.id,
    options: run.options,
    snapshot: run.tree.snapshot,
  });
  return around.running ? started : adding(started, { type: "prompt", text: iterationPrompt(loop, due) });
}
