/** The state of the approval reducer, and how stored entries change it. */
import { isWorking, type Mode } from "../modes/mode.ts";
import type { Entry } from "../protocol/entry.ts";
import { type Step, store } from "../reducer.ts";
import { tail } from "../util/text.ts";
import { MAX_PLAN_LENGTH, parsePlan, type Plan } from "./plan.ts";

/** The latest plan, and how far it has come. */
export type Progress = Plan & {
  /** Each revision has an id of its own, counted from 1 along the branch. */
  readonly id: number;
  readonly source: "agent" | "prose" | "user";
  readonly status: "pending" | "approved" | "closed";
  /** The steps that are done, from 1. */
  readonly ticked: readonly number[];
  /** The files when it was approved. */
  readonly baseline?: string;
};

/** The state of the approval reducer. */
export type ApprovalState = {
  readonly plan?: Progress;
  /** Some plan on this branch has been approved. */
  readonly wasApproved?: boolean;
  /** Documents written in arch mode, the latest last. */
  readonly documents: readonly string[];
  /** The agent's finished answers since plan mode was entered. */
  readonly replies: readonly string[];
  /** The plan dates from before plan mode was last entered. */
  readonly planIsOld?: boolean;
  /** The agent's latest text in the turn under way. */
  readonly saying: string;
  /** The agent has submitted a plan since the user last spoke. */
  readonly submitted: boolean;
  /** The build has moved since its last report. */
  readonly reportDue: boolean;
  /** The plan's loop is done, so the next report is its last, whatever was left unticked. */
  readonly proved?: boolean;
};

export const INITIAL_APPROVAL: ApprovalState = {
  documents: [],
  replies: [],
  saying: "",
  submitted: false,
  reportDue: false,
};

const MAX_DOCUMENTS = 20;
export const MAX_REPLIES = 10;

export function replayApproval(state: ApprovalState, entries: readonly Entry[]): ApprovalState {
  let { plan, documents, planIsOld, wasApproved } = state;
  for (const entry of entries) {
    if (entry.type === "mode" || entry.type === "plan") planIsOld = entry.type === "mode";
    wasApproved ||= entry.type === "plan_status" && entry.status === "approved";
    if (entry.type === "document") {
      documents = [...documents.filter((path) => path !== entry.path), entry.path].slice(-MAX_DOCUMENTS);
    } else if (entry.type === "plan") {
      plan = {
        ...entry.plan,
        source: entry.source,
        id: entry.id,
        status: "pending",
        ticked: [],
      };
    } else if (!plan || !("id" in entry) || entry.id !== plan.id) continue;
    else if (entry.type === "plan_status") plan = { ...plan, status: entry.status };
    else if (entry.type === "plan_baseline") plan = { ...plan, baseline: entry.snapshot };
    else if (entry.type === "plan_step" && !plan.ticked.includes(entry.step)) {
      plan = { ...plan, ticked: [...plan.ticked, entry.step] };
    }
  }
  return { ...state, plan, documents, planIsOld, wasApproved };
}

export function record(state: ApprovalState, ...entries: readonly Entry[]): Step<ApprovalState> {
  return [replayApproval(state, entries), entries.map(store)];
}

/** The id of the latest plan, or 0. */
export function latestId({ plan }: ApprovalState): number {
  return plan?.id ?? 0;
}

export function recordPlan(state: ApprovalState, plan: Plan, source: Progress["source"]): Step<ApprovalState> {
  return record(state, { type: "plan", id: latestId(state) + 1, plan, source });
}

/** A mode plans if that is its role, or while it limits writes and a plan that was made in it awaits approval. */
export function isPlanning({ plan, planIsOld }: ApprovalState, mode: Mode): boolean {
  return mode.role === "planning" || (!isWorking(mode) && plan?.status === "pending" && !planIsOld);
}

export function openPlan({ plan }: ApprovalState): Progress | undefined {
  return plan?.status === "closed" ? undefined : plan;
}

/**
 * With no plan submitted, what the agent has said in plan mode is the plan; a later answer may amend an earlier one.
 * It takes the place of an open plan from an earlier visit only if it lists something, and is not just an answer.
 */
export function prosePlan(state: ApprovalState): Plan | undefined {
  const text = tail(state.replies.join("\n\n---\n\n"), MAX_PLAN_LENGTH);
  const stands = openPlan(state) && !(state.planIsOld && /^\s*(\d+[.)]|[-*+]|#+) /m.test(text));
  return text === "" || stands ? undefined : parsePlan(text);
}

/** The plan that an approval would build. */
export function planAtHand(state: ApprovalState): Plan | undefined {
  return prosePlan(state) ?? openPlan(state);
}
