/** The whole state, and what is derived from it. */
import { type ApprovalState, INITIAL_APPROVAL } from "./approval/state.ts";
import { planWidget } from "./approval/wording.ts";
import { type ContextState, INITIAL_CONTEXT } from "./context.ts";
import type { Summary, View } from "./effect.ts";
import type { Host } from "./event.ts";
import { type GuardState, INITIAL_GUARD, rulesOf } from "./guard/reducer.ts";
import { type Rules, siteOf } from "./guard/rules.ts";
import { hasLimits } from "./guard/verdict.ts";
import { statusOf } from "./loop/catalogue.ts";
import { findLoop, INITIAL_LOOPS, type LoopState } from "./loop/loop.ts";
import { loopWidget } from "./loop/report.ts";
import type { Config } from "./modes/mode.ts";
import { currentMode, initialModes, type ModesState, workingMode } from "./modes/reducer.ts";
import type { Around } from "./reducer.ts";

/** All that the core knows. It is readonly JSON. */
export type State = {
  readonly now: number;
  readonly host: Host;
  /** The agent is at work, or has been sent a prompt. */
  readonly running: boolean;
  /** Text that waits for an aborted run to end. */
  readonly waitingText?: string;
  readonly modes: ModesState;
  readonly guard: GuardState;
  readonly approval: ApprovalState;
  readonly loops: LoopState;
  readonly context: ContextState;
};

/** The state before any event, in the config's default mode. `session_started` says where the session runs. */
export function initialState(config: Config): State {
  return {
    now: 0,
    host: { ...siteOf({ cwd: "/", home: "/", tempDir: "/tmp" }), hasUI: false, isChild: false, ceilings: [] },
    running: false,
    modes: initialModes(config),
    guard: INITIAL_GUARD,
    approval: INITIAL_APPROVAL,
    loops: INITIAL_LOOPS,
    context: INITIAL_CONTEXT,
  };
}

/** What each reducer may know of the others. */
export function aroundOf({ now, host, running, modes, loops: { run, closing } }: State): Around {
  return {
    now,
    host,
    running,
    config: modes.config,
    mode: currentMode(modes),
    working: workingMode(modes),
    looping: run !== undefined,
    sealed: closing !== undefined || run?.phase === "due" || run?.phase === "checking",
  };
}

/** The rules of this process, after those of the processes above it. */
export function ceilingsOf(state: State): Rules[] {
  return [...state.host.ceilings, rulesOf(state.guard, aroundOf(state))];
}

/** Whether a tool call must be looked into before it is judged. If not, no parser need be loaded. */
export function needsFacts(state: State): boolean {
  return ceilingsOf(state).some(hasLimits);
}

export function viewOf(state: State): View {
  const { status, border_label: label, border_style: style } = currentMode(state.modes);
  return {
    status,
    label,
    style,
    plan: planWidget(state.approval),
    loop: loopWidget(state.loops, state.now),
    busy: state.loops.run !== undefined,
  };
}

export function summaryOf({ modes, guard, approval: { plan }, loops }: State): Summary {
  const loop = findLoop(loops, loops.latest);
  return {
    mode: modes.current,
    standDown: guard.standDown,
    plan: plan && { revision: plan.revision, status: plan.status, steps: plan.steps.length, done: plan.ticked.length },
    loop: loop && { id: loop.id, status: statusOf(loop, loops), iterations: loop.iterations.length },
  };
}
