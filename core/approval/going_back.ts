/** When the files are put back, the plan's ticks go back with them. */
import { adding, andThen, type EventOf, inform, type Step, warn } from "../reducer.ts";
import { listed } from "../util/text.ts";
import { tick } from "./file.ts";
import { type ApprovalState, openPlan } from "./state.ts";

/** Notes which steps are done in a snapshot that has just been taken. */
export function noteTicks(state: ApprovalState, snapshot: string | undefined): ApprovalState {
  return snapshot ? { ...state, doneAt: { ...state.doneAt, [snapshot]: state.plan?.ticked ?? [] } } : state;
}

/** The plan's file is ticked too, as it may be one that no snapshot holds. */
export function ticksBackTo(state: ApprovalState, snapshot: string | undefined): Step<ApprovalState> {
  const [{ plan }, done] = [state, state.doneAt[snapshot ?? ""]];
  if (!plan || !done) return [state, []];
  const differing = [...plan.ticked, ...done].filter((step) => plan.ticked.includes(step) !== done.includes(step));
  return differing.reduce<Step<ApprovalState>>(
    (so, step) => andThen(so, (next) => tick(next, plan, step, done.includes(step) ? undefined : true)),
    [state, []],
  );
}

export function rewound(before: ApprovalState, { to, undo }: EventOf<"rewind_finished">): Step<ApprovalState> {
  const [state, plan] = [noteTicks(before, undo), openPlan(before)];
  const back = ticksBackTo(state, to.snapshot);
  if (!plan) return back;
  if (back[0] !== state) {
    const done = listed(back[0].plan!.ticked.map(String)) || "none";
    return adding(back, inform(`The plan's ticks went back with the files. Steps done: ${done}.`));
  }
  // A file's checkboxes have gone back with it, and are read at the next message.
  const isInDoubt = !state.doneAt[to.snapshot] && plan.ticked.length > 0 && !plan.file;
  const said =
    "It is not known which steps of the plan were done then, so its ticks stay. /plan-review can untick them.";
  return [state, isInDoubt ? [warn(said)] : []];
}
