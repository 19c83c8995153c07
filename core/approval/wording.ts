/** How a plan is put to the user, to the model and to a loop. */
import type { Blueprint } from "../loop/loop.ts";
import { isWorking } from "../modes/mode.ts";
import type { Notices } from "../notices/notice.ts";
import type { Situation } from "../reducer.ts";
import { digest, lines, oneLine } from "../util/text.ts";
import { type Plan, planChanges } from "./plan.ts";
import { type ApprovalState, openPlan } from "./state.ts";

export const BUILD_PROMPT = "Build the approved plan.";

export function showPlan(plan: Plan, before: Plan | undefined, { mode, working }: Situation): string {
  const changes = before && planChanges(before, plan);
  return lines(
    plan.text,
    changes &&
      lines("", "## Changed since the last revision", ...changes.length > 0 ? changes : ["Nothing in its lists."]),
    "",
    `To approve, say "${
      isWorking(mode) ? "build" : "go"
    }": it will be built in ${working.mode} mode. Or /build --loop, or /plan-review.`,
  );
}

export function planNotices(
  state: ApprovalState,
  { mode, inTurn }: Situation,
  designing: boolean,
): Notices {
  const plan = openPlan(state);
  const list = state.documents.map((path) => `- ${path}`).join("\n");
  const documents = list !== "" && (mode.role === "planning" || designing)
    ? {
      key: digest(list),
      text:
        `[Decisions] These documents were written in arch mode. Read those that bear on the task, and keep to them:\n${list}`,
    }
    : undefined;
  if (!plan) {
    const closed = { key: "closed", text: "[Plan] The earlier plan is finished or discarded.", optional: true };
    return { documents, plan_status: state.plan && closed };
  }
  const intro = plan.source === "user"
    ? "[Plan] The user edited the plan. This text replaces every earlier version:"
    : "[Plan] The current plan:";
  const done = plan.ticked.length > 0 && `\nSteps done so far: ${plan.ticked.join(", ")}.`;
  const status = plan.status === "pending" ? "[Plan] The plan awaits the user's approval." : lines(
    "[Plan] The user has approved the plan. Build it as written, and tell them if you must depart from it.",
    plan.steps.length > 0 && 'As you finish each step, call plan {action: "step", step: n}.',
  );
  const justWritten = inTurn && plan.source === "agent" && state.submitted;
  return {
    documents,
    plan: { key: String(plan.id), text: lines(intro, "", plan.text, done), known: justWritten },
    plan_status: {
      key: `${plan.id} ${plan.status}`,
      text: status,
      known: justWritten && plan.status === "pending",
    },
  };
}

/** At most a few lines, around the first step that is open. */
export function planWidget(state: ApprovalState): string[] {
  const plan = openPlan(state);
  if (plan?.status !== "approved" || plan.steps.length === 0) return [];
  const next = plan.steps.findIndex((_, i) => !plan.ticked.includes(i + 1));
  const first = Math.max(0, Math.min(next - 1, plan.steps.length - 5));
  const steps = plan.steps.slice(first, first + 5).map((step, i) => {
    const n = first + i + 1;
    return `  ${plan.ticked.includes(n) ? "✓" : n === next + 1 ? "▸" : "·"} ${n}. ${oneLine(step, 200)}`;
  });
  return [`Plan ${plan.ticked.length}/${plan.steps.length}: ${oneLine(plan.goal, 200)}`, ...steps];
}

export function blueprintOf(plan: Plan, task: string): Blueprint {
  return {
    objective: plan.goal,
    stateModel: "Which steps of the plan are done, and which checks still fail.",
    iterationPrompt: `Work through the open steps of the approved plan, in order.${task && ` The user adds: ${task}`}`,
    verification: plan.tests,
    criteria: [],
    reflectionCadence: "Whenever a check fails twice in the same way, read the plan's risks and question the approach.",
    stopRules: ["The plan turns out to be wrong, or needs a decision of the user's."],
    nextPrompt: BUILD_PROMPT,
  };
}
