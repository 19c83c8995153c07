/** The state of the approval reducer, and how stored entries change it. */
import { isWorking, type Mode } from "../modes/mode.ts";
import type { Entry } from "../protocol/entry.ts";
import type { Signal } from "../protocol/signal.ts";
import { andThen, type Situation, type Step, store } from "../reducer.ts";
import {
  digestOf,
  keptTicks,
  MAX_PLAN_LENGTH,
  type Plan,
  type PlanFile,
  type PlanReading,
  type PlanSource,
  type Progress,
} from "./plan.ts";

/** The state of the approval reducer. */
export type ApprovalState = {
  readonly plan?: Progress;
  /** For each snapshot on this branch, the steps of the latest plan that were done in it. */
  readonly doneAt: Readonly<Record<string, readonly number[]>>;
  /** Some plan on this branch has been approved. */
  readonly wasApproved?: boolean;
  /** Documents written in a designing mode, the latest last. */
  readonly documents: readonly string[];
  /** The project's decision records, as the agent is told of them. */
  readonly records?: string;
  /** The agent's finished answers since it began to plan, and the plan that they come to. */
  readonly replies: readonly string[];
  readonly prose?: Plan;
  /** Where that was saved. It is tied to the plan if that is approved as it is. */
  readonly proseFile?: PlanFile;
  /** The plan's file has not been read since the session was restored, so anyone may have changed it. */
  readonly isFileUnwatched?: boolean;
  /** The latest turn was aborted, or failed. */
  readonly wasCutShort?: boolean;
  /** The plan dates from before the last switch of mode. */
  readonly planIsOld?: boolean;
  /** The agent's latest text in the turn under way. */
  readonly saying: string;
  /** The agent has submitted a plan since the user last spoke. */
  readonly submitted: boolean;
  /** What the user has noted in `/plan-review`: comments by step, and the mode that is to build. */
  readonly comments?: Readonly<Record<number, string>>;
  readonly buildMode?: string;
  /** A build as a loop, which waits for its checks to be vetted. */
  readonly vetting?: Extract<Signal, { type: "build_asked" }>;
  /** The build has moved since its last report. */
  readonly reportDue: boolean;
  /** How the plan's loop has just ended. Its own checks stand in for the build's. */
  readonly looped?: "done" | "not done";
  /** The plan's tests are running. */
  readonly checking?: boolean;
  /** What was wrong when they last ran, and the snapshot of the files that they ran on. */
  readonly failure?: { readonly text: string; readonly snapshot?: string };
};

export const INITIAL_APPROVAL: ApprovalState = {
  doneAt: {},
  documents: [],
  replies: [],
  saying: "",
  submitted: false,
  reportDue: false,
};

const MAX_DOCUMENTS = 20;
export const MAX_REPLIES = 10;

/** The snapshot of the files as they were when an entry was stored. */
function snapshotOf(entry: Entry): string | undefined {
  if (entry.type === "iteration") return entry.iteration.snapshot;
  if (entry.type === "rewind") return entry.undo;
  return entry.type === "plan_baseline" || entry.type === "loop_start" ? entry.snapshot : undefined;
}

export function replayApproval(state: ApprovalState, entries: readonly Entry[]): ApprovalState {
  let { plan, documents, planIsOld, wasApproved } = state;
  const doneAt = { ...state.doneAt };
  for (const entry of entries) {
    const snapshot = snapshotOf(entry);
    if (snapshot) doneAt[snapshot] = plan?.ticked ?? [];
    if (entry.type === "mode" || entry.type === "plan") planIsOld = entry.type === "mode";
    wasApproved ||= entry.type === "plan_status" && entry.status === "approved";
    if (entry.type === "document") {
      documents = [...documents.filter((path) => path !== entry.path), entry.path].slice(-MAX_DOCUMENTS);
    } else if (entry.type === "plan") {
      const { id, source, ticked = [] } = entry;
      const inherited = entry.revises && plan &&
        { baseline: plan.baseline, file: plan.file, isMidBuild: plan.isMidBuild || plan.status === "approved" };
      // Files from before a plan hold only the work that it came with.
      for (const [snapshot, done] of Object.entries(doneAt)) {
        doneAt[snapshot] = inherited ? keptTicks(plan!.steps, done, entry.plan.steps) : ticked;
      }
      plan = { ...entry.plan, id, source, status: "pending", ticked, ...inherited };
    } else if (!plan || !("id" in entry) || entry.id !== plan.id) continue;
    else if (entry.type === "plan_status") plan = { ...plan, status: entry.status };
    else if (entry.type === "plan_baseline") plan = { ...plan, baseline: entry.snapshot };
    else if (entry.type === "plan_file") plan = { ...plan, file: entry.file };
    else if (entry.type === "plan_step") {
      plan = {
        ...plan,
        ticked: [...plan.ticked.filter((step) => step !== entry.step), ...entry.undone ? [] : [entry.step]],
        ...entry.undone && { setbacks: (plan.setbacks ?? 0) + 1 },
      };
    }
  }
  return { ...state, plan, doneAt, documents, planIsOld, wasApproved };
}

export function record(state: ApprovalState, ...entries: readonly Entry[]): Step<ApprovalState> {
  return [replayApproval(state, entries), entries.map(store)];
}

/** The id of the latest plan, or 0. */
export function latestId({ plan }: ApprovalState): number {
  return plan?.id ?? 0;
}

/**
 * A plan revises the open one, and keeps its file, its baseline and the ticks of unchanged steps, unless it comes from
 * another file or is about something else: another goal, with no step in common.
 */
export function recordPlan(
  state: ApprovalState,
  { plan, ticked, path }: PlanReading & { readonly path?: string },
  source: PlanSource,
): Step<ApprovalState> {
  const old = source === "file" && state.plan?.file?.path !== path ? undefined : openPlan(state);
  const revises = old !== undefined &&
    (source === "user" || old.goal === plan.goal || plan.steps.some((step) => old.steps.includes(step)));
  const kept = revises ? keptTicks(old.steps, old.ticked, plan.steps) : [];
  const entry: Entry = {
    type: "plan",
    id: latestId(state) + 1,
    plan,
    source,
    revises,
    ticked: [...new Set([...ticked, ...kept])],
  };
  return record({ ...state, comments: undefined, failure: undefined, looped: undefined }, entry);
}

/** A mode plans if that is its role, or while it limits writes and a plan that was made in it awaits approval. */
export function isPlanning({ plan, planIsOld }: ApprovalState, mode: Mode): boolean {
  return mode.role === "planning" ||
    (plan?.status === "pending" && !planIsOld && (!isWorking(mode) || plan.isMidBuild === true));
}

/** The mode that an approval builds in, unless the user chooses another. */
export function builderOf({ mode, working }: Situation): Mode {
  return isWorking(mode) ? mode : working;
}

/** Steps read out of prose were never promised to be ticked, unless the agent has begun to. */
export function isFinished({ ticked, steps, source }: Progress): boolean {
  return ticked.length >= steps.length || (source === "prose" && ticked.length === 0);
}

export function openPlan({ plan }: ApprovalState): Progress | undefined {
  return plan?.status === "closed" ? undefined : plan;
}

/**
 * With no plan submitted, what the agent has said while planning is the plan; a later answer may amend an earlier one.
 * It takes the place of an open plan from an earlier visit only if it lists something, and is not just an answer.
 */
export function proseText(state: ApprovalState): string | undefined {
  const text = state.replies.join("\n\n---\n\n");
  const stands = openPlan(state) && !(state.planIsOld && /^\s*(\d+[.)]|[-*+]|#+) /m.test(text));
  return text === "" || stands ? undefined : text;
}

export function prosePlan(state: ApprovalState): Plan | undefined {
  return proseText(state) === undefined ? undefined : state.prose;
}

/** Why what the agent has said cannot be built, if it cannot. */
export function proseFault(state: ApprovalState): string | undefined {
  if (proseText(state) === undefined || state.prose) return undefined;
  return proseText(state)!.length > MAX_PLAN_LENGTH
    ? `The agent's answers are over ${MAX_PLAN_LENGTH} characters, which is the most for a plan. Ask it to submit a shorter one.`
    : "The agent's answer has not been read yet. Try again.";
}

/** The plan that an approval would build. */
export function planAtHand(state: ApprovalState): Plan | undefined {
  return prosePlan(state) ?? openPlan(state);
}

/** Whether there is a plan with steps that awaits approval. */
export function isPending(state: ApprovalState): boolean {
  return (prosePlan(state)?.steps.length ?? 0) > 0 || openPlan(state)?.status === "pending";
}

/** Makes a plan in prose a plan on record, so that it can be ticked, commented on or approved. */
export function recordProse(state: ApprovalState): Step<ApprovalState> {
  const plan = prosePlan(state);
  if (!plan) return [state, []];
  const file = state.proseFile?.seen === digestOf(plan) ? state.proseFile : undefined;
  return andThen(
    recordPlan(state, { plan, ticked: [] }, "prose"),
    (next) => record(next, ...file ? [{ type: "plan_file", id: latestId(next), file } as const] : []),
  );
}
