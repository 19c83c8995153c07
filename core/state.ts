/** The whole state, and what is derived from it. */
import { type ApprovalState, INITIAL_APPROVAL, isPending, latestId, openPlan } from "./approval/state.ts";
import { planWidget } from "./approval/wording.ts";
import { type DialogsState, INITIAL_DIALOGS } from "./dialogs/reducer.ts";
import { mayChange } from "./guard/paths.ts";
import type { Rules } from "./guard/rules.ts";
import { type GuardState, INITIAL_GUARD, rulesOf } from "./guard/state.ts";
import { statusOf } from "./loop/catalogue.ts";
import { obstacle } from "./loop/request.ts";
import { loopIdOf } from "./loop/run.ts";
import { findLoop, hasIterationEnded, INITIAL_LOOPS, lastStarted, type LoopState } from "./loop/state.ts";
import { loopWidget } from "./loop/widget.ts";
import { type Config, isReadOnly, isWorking } from "./modes/mode.ts";
import { currentMode, initialModes, type ModesState, workingMode } from "./modes/reducer.ts";
import { type ContextState, INITIAL_CONTEXT } from "./notices/reducer.ts";
import type { Effect, Summary, View } from "./protocol/effect.ts";
import type { Situation } from "./reducer.ts";
import { INITIAL_REWIND, type RewindState } from "./rewind/reducer.ts";
import type { Holder } from "./rewind/timeline.ts";
import { INITIAL_SESSION, type SessionState } from "./session/reducer.ts";
import type { FileChange } from "./snapshots/snapshot.ts";
import { join } from "./util/path.ts";
import { sameJson } from "./util/text.ts";

/** All that the core knows. It is readonly JSON. */
export type State = {
  readonly now: number;
  readonly session: SessionState;
  readonly modes: ModesState;
  readonly guard: GuardState;
  readonly dialogs: DialogsState;
  readonly loops: LoopState;
  readonly rewind: RewindState;
  readonly approval: ApprovalState;
  readonly context: ContextState;
};

/** The state before any input, in the config's default mode. `session_started` says where the session runs. */
export function initialState(config: Config): State {
  return {
    now: 0,
    session: INITIAL_SESSION,
    modes: initialModes(config),
    guard: INITIAL_GUARD,
    dialogs: INITIAL_DIALOGS,
    loops: INITIAL_LOOPS,
    rewind: INITIAL_REWIND,
    approval: INITIAL_APPROVAL,
    context: INITIAL_CONTEXT,
  };
}

/** What each reducer may know of the others. */
export function situationOf({ now, session: { setup, inTurn }, modes, loops, approval }: State): Situation {
  const plan = approval.plan?.status === "approved" ? approval.plan : undefined;
  const isBuilt = plan !== undefined && findLoop(loops, loopIdOf(loops.run))?.plan === plan.id;
  return {
    now,
    setup,
    inTurn,
    config: modes.config,
    mode: currentMode(modes),
    working: workingMode(modes),
    looping: loops.run !== undefined,
    iterationEnded: hasIterationEnded(loops),
    stopping: inTurn && loops.requestsLeft === 0,
    lastRun: lastStarted(loops),
    plan,
    pendingPlan: !isWorking(currentMode(modes)) && isPending(approval) ? latestId(approval) : undefined,
    noLoop: obstacle(loops, setup),
    openSteps: isBuilt ? plan.steps.length - plan.ticked.length : 0,
  };
}

/** The rules of this session, after those of the sessions above it. */
export function ceilingsOf(state: State): Rules[] {
  return [...state.session.setup.ceilings, rulesOf(state.guard, situationOf(state))];
}

/** Whether nothing is under way that a process with no UI must stay for. */
export function isAtRest({ session, loops, approval }: State): boolean {
  return !session.inTurn && !loops.run && !approval.checking;
}

/** What a host performs before it passes on anything that the user typed. */
export function planFileToRead(state: State): Effect | undefined {
  const path = openPlan(state.approval)?.file?.path;
  return path !== undefined && isAtRest(state) ? { type: "read_plan_file", path, by: "user" } : undefined;
}

function viewOf(state: State): View {
  const { status, border_label: label, border_style: style } = currentMode(state.modes);
  const plan = planWidget(state.approval);
  return {
    status,
    label,
    style,
    plan,
    loop: loopWidget(state.loops, state.now, plan.length > 0 ? latestId(state.approval) : undefined),
    busy: state.loops.run !== undefined || state.approval.checking === true,
  };
}

function summaryOf({ modes, guard, approval: { plan }, loops }: State): Summary {
  const loop = findLoop(loops, loops.latest);
  return {
    mode: modes.current,
    standDown: guard.standDown,
    plan: plan && { revision: plan.id, status: plan.status, steps: plan.steps.length, done: plan.ticked.length },
    loop: loop && { id: loop.id, status: statusOf(loop, loops), iterations: loop.iterations.length },
  };
}

/** Who has the files is only worth following once there is some point to go back to. */
function holderOf(state: State): Holder {
  const { loops, approval, rewind, modes } = state;
  const hasPoint = loops.run !== undefined || lastStarted(loops) !== undefined || rewind.stored.length > 0 ||
    state.guard.hasSecured || currentMode(modes).bash_policy === "contained" || rewind.last !== undefined ||
    approval.wasApproved;
  return hasPoint && !isAtRest(state) && !isReadOnly(currentMode(modes)) ? "agent" : "user";
}

/** The effect that goes before all others of a step in which the files change hands. */
export function handOver(before: State, after: State): Effect[] {
  return holderOf(before) === holderOf(after) ? [] : [{ type: "hand_over", to: holderOf(after) }];
}

/** Those of the changes that the mode may not make. */
export function straysOf(state: State, changes: readonly FileChange[]): FileChange[] {
  const rules = rulesOf(state.guard, situationOf(state));
  return changes.filter(({ path }) => !mayChange({ path: join(rules.site.project[0], path), kind: "file" }, rules));
}

/** The files may be changed by the agent, or by checks that it wrote, for as long as the session is not at rest. */
function keepConfig(before: State | undefined, after: State): Effect[] {
  const { sources } = after.modes.config;
  const isSame = before !== undefined && before.modes.config.sources === sources &&
    isAtRest(before) === isAtRest(after);
  return sources && !isSame ? [{ type: "keep_config", sources, running: !isAtRest(after) }] : [];
}

/** The effects that keep the host in step with the state: one for each derived value that has changed. */
export function derivedEffects(before: State | undefined, after: State): Effect[] {
  const ifChanged = <T>(derive: (state: State) => T, effect: (value: T) => Effect): Effect[] => {
    const value = derive(after);
    return before && sameJson(derive(before), value) ? [] : [effect(value)];
  };
  return [
    ...keepConfig(before, after),
    ...ifChanged(ceilingsOf, (ceilings) => ({ type: "hand_down", ceilings })),
    ...ifChanged(viewOf, (view) => ({ type: "show", view })),
    ...ifChanged(summaryOf, (summary) => ({ type: "announce", summary })),
  ];
}
