/**
 * A plan's file: loading it, saving it, and keeping the two in step.
 *
 * Invariant: what is built changes only by an edit made while the agent rested, to a file that the agent has not
 * changed. Any other edit has to be approved, and so has one made while the session was closed.
 */
import type { Entry } from "../protocol/entry.ts";
import {
  adding,
  andThen,
  complain,
  type EventOf,
  inform,
  type Output,
  raise,
  type Situation,
  type Step,
  warn,
} from "../reducer.ts";
import type { Holder } from "../rewind/timeline.ts";
import { shortPath } from "../util/path.ts";
import { sameJson } from "../util/text.ts";
import { digestOf, keptTicks, type PlanFile, type PlanReading, type Progress } from "./plan.ts";
import {
  type ApprovalState,
  latestId,
  openPlan,
  planAtHand,
  proseFault,
  prosePlan,
  record,
  recordPlan,
} from "./state.ts";
import { STILL_RUNNING } from "./wording.ts";

/** In place of a digest, for a file that is gone or holds no plan. The user is told of that once. */
const UNREADABLE = "";

export function recordLoaded(
  state: ApprovalState,
  loaded: PlanReading & { readonly path: string },
): Step<ApprovalState> {
  const file = { path: loaded.path, seen: digestOf(loaded.plan) };
  return andThen(
    recordPlan({ ...state, replies: [], isFileUnwatched: false }, loaded, "file"),
    (next) => record(next, { type: "plan_file", id: latestId(next), file }),
  );
}

export function planLoaded(
  state: ApprovalState,
  { path, reading, build }: EventOf<"plan_loaded">,
  situation: Situation,
): Step<ApprovalState> {
  if (typeof reading === "string") return [state, [raise({ type: "loop_refused", reason: reading })]];
  const loaded = { ...reading, path };
  if (build) return [state, [raise({ type: "build_asked", task: "", start: true, ...build, loaded })]];
  if (situation.inTurn || situation.looping) return [state, [complain(STILL_RUNNING)]];
  const recorded = recordLoaded({ ...state, submitted: true }, loaded);
  return adding(recorded, { type: "describe_plan", plan: reading.plan, then: "review" });
}

export function savePlan(state: ApprovalState, path: string, cwd: string): Output {
  const plan = planAtHand(state) ?? state.plan;
  if (!plan) return complain(proseFault(state) ?? "There is no plan to save.");
  const { ticked = [], file }: Partial<Progress> = plan;
  return {
    type: "save_plan",
    path: path || (file ? shortPath(file.path, cwd) : "PLAN.md"),
    text: plan.text,
    ticked,
    plan: digestOf(plan),
  };
}

export function planSaved(
  before: ApprovalState,
  { path, plan: saved, seen }: EventOf<"plan_saved">,
): Step<ApprovalState> {
  const state = { ...before, isFileUnwatched: false };
  const [prose, open] = [prosePlan(state), openPlan(state)];
  if (prose && digestOf(prose) === saved) return [{ ...state, proseFile: { path, seen } }, []];
  return open && digestOf(open) === saved
    ? record(state, { type: "plan_file", id: open.id, file: { path, seen } })
    : [state, []];
}

/** Ticks a step, also in the plan's file. A step is named there by its text, as the user may have moved it. */
export function tick(
  state: ApprovalState,
  { id, steps, file }: Progress,
  step: number,
  undone?: true,
): Step<ApprovalState> {
  const text = steps[step - 1]!;
  const occurrence = steps.slice(0, step).filter((each) => each === text).length;
  const inFile: Output[] = file ? [{ type: "tick_file", path: file.path, step: { text, occurrence }, undone }] : [];
  return adding(record(state, { type: "plan_step", id, step, undone }), ...inFile);
}

export function fileRead(
  before: ApprovalState,
  { path, reading, by }: EventOf<"plan_file_read">,
  { setup }: Situation,
): Step<ApprovalState> {
  const plan = openPlan(before);
  if (plan?.file?.path !== path) return [before, []];
  if (typeof reading === "string") {
    if (plan.file.seen === UNREADABLE) return [before, []];
    // What the agent has spoilt may come back with the agent's words in it.
    const file = { path, seen: UNREADABLE, tainted: plan.file.tainted || by === "agent" };
    return adding(
      record(before, { type: "plan_file", id: plan.id, file }),
      warn(`${reading} The plan stays as it was.`),
    );
  }
  const state = { ...before, isFileUnwatched: false };
  const { id, file } = plan;
  const [seen, name] = [digestOf(reading.plan), shortPath(path, setup.cwd)];
  if (seen === file.seen) return takeTicks(state, plan, reading, by);
  const noting = (file: PlanFile, read: PlanReading): Step<ApprovalState> =>
    andThen(record(state, { type: "plan_file", id, file }), (next) => takeTicks(next, plan, read, by));
  if (seen === digestOf(plan)) return noting({ path, seen }, reading);
  if (by === "agent") {
    const said = warn(
      `${name} changed while the agent was working. The plan stays as it was, apart from ticks; /build ${name} takes the file instead.`,
    );
    return adding(noting({ path, seen, tainted: true }, withoutRemarks(reading, plan)), said);
  }
  const isUsers = !file.tainted && !before.isFileUnwatched;
  const stands = plan.status === "approved" && isUsers;
  // The words that the user has just typed came before this was shown, so they approve only the user's own edit.
  return andThen(recordPlan({ ...state, submitted: isUsers, replies: [] }, reading, "user"), (next) => {
    const entries: Entry[] = [{ type: "plan_file", id: latestId(next), file: { path, seen } }];
    if (stands) entries.push({ type: "plan_status", id: latestId(next), status: "approved" });
    const said = inform(`${isUsers ? `You edited ${name}` : `${name} has changed`}, so that is the plan now.`);
    return adding(record(next, ...entries), said, { type: "describe_plan", plan: reading.plan, before: plan });
  });
}

/** A step is still the plan's if the agent has only written a remark after it. */
function withoutRemarks({ plan, ticked }: PlanReading, { steps }: Progress): PlanReading {
  const isInPlace = plan.steps.length === steps.length && plan.steps.every((text, i) => text.startsWith(steps[i]!));
  return { plan: isInPlace ? { ...plan, steps } : plan, ticked };
}

/** Ticks in the file count, whoever made them. Only the user takes one away. */
function takeTicks(
  state: ApprovalState,
  { id, steps, ticked }: Progress,
  { plan, ticked: inFile }: PlanReading,
  by: Holder,
): Step<ApprovalState> {
  const done = keptTicks(plan.steps, inFile, steps);
  const mayUntick = by === "user" && sameJson(plan.steps, steps) && /\[ \]/.test(plan.text);
  return record(
    state,
    ...done.filter((step) => !ticked.includes(step)).map((step): Entry => ({ type: "plan_step", id, step })),
    ...ticked.filter((step) => mayUntick && !done.includes(step)).map((step): Entry => ({
      type: "plan_step",
      id,
      step,
      undone: true,
    })),
  );
}
