/** Brings stored data of an earlier format up to today's. What is in the session itself is never rewritten. */
import { isRecord } from "../util/schema.ts";
import type { Entry } from "./entry.ts";

/** The latest plan among the entries read so far. Format 1 left it to their order to say which plan one was about. */
export type LatestPlan = { readonly id: number; readonly goal?: string; readonly approved: boolean };

export const NO_PLAN: LatestPlan = { id: 0, approved: false };

export function planAfter(latest: LatestPlan, entry: Entry): LatestPlan {
  if (entry.type === "plan") return { id: entry.id, goal: entry.plan.goal, approved: false };
  return entry.type === "plan_status" ? { ...latest, approved: entry.status === "approved" } : latest;
}

/** Data of format 1 as format 2 has it. Anything else is returned as it is. */
export function migrate(data: unknown, plan: LatestPlan): unknown {
  if (!isRecord(data) || data.v !== 1) return data;
  const raised = { ...data, v: 2 };
  switch (data.type) {
    case "plan":
      return { ...raised, id: plan.id + 1 };
    case "plan_status":
    case "plan_baseline":
    case "plan_step":
      return { ...raised, id: plan.id };
    case "loop": {
      const buildsPlan = plan.approved && isRecord(data.blueprint) && data.blueprint.objective === plan.goal;
      return buildsPlan ? { ...raised, plan: plan.id } : raised;
    }
    case "loop_end":
      return isRecord(data.outcome) ? { ...raised, outcome: { ...data.outcome, proofs: [] } } : raised;
    default:
      return raised;
  }
}
