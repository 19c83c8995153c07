/** `/plan-review`: the dialog, and editing the plan's text. */
import type { Event } from "../event.ts";
import { NO_OPTIONS } from "../loop/options.ts";
import { adding, type Around, complain, type Output, raise, type Step } from "../reducer.ts";
import { counted, oneLine } from "../util/text.ts";
import { MAX_PLAN_LENGTH, parsePlan } from "./plan.ts";
import { type ApprovalState, planAtHand, record } from "./state.ts";
import { showPlan } from "./wording.ts";

export const STALE = "The plan has changed since that dialog opened. Look at the new one first: /plan-review.";

export function revisionOf({ plan }: ApprovalState): number {
  return plan?.revision ?? 0;
}

export function reviewPlan(state: ApprovalState, editing: boolean, { host, working, running }: Around): Output {
  const plan = planAtHand(state);
  if (!plan) return complain("There is no plan to review. Ask for one with /plan <task>.");
  if (!host.hasUI) return { type: "print", text: plan.text };
  if (running) return complain("The agent is still running. Review the plan when it has finished, or press Esc.");
  const revision = revisionOf(state);
  if (editing) {
    return { type: "ask_text", title: "Edit the plan", draft: plan.text, event: { type: "plan_edited", revision } };
  }
  const build = { type: "build_asked", task: "", start: true, revision } as const satisfies Event;
  return {
    type: "choose",
    title: `${oneLine(plan.goal, 150)}\n${counted(plan.steps.length, "step")}, to be built in ${working.mode} mode`,
    choices: [
      { label: "Build", event: build },
      { label: "Build as a loop, until its tests pass", event: { ...build, loop: NO_OPTIONS } },
      { label: "Build fresh, without the planning conversation", event: { ...build, fresh: true } },
      { label: "Edit the plan's text", event: { type: "plan_edit_opened" } },
      { label: "Keep planning" },
      { label: "Discard the plan", event: { type: "plan_discarded" } },
    ],
  };
}

export function editPlan(
  state: ApprovalState,
  revision: number,
  text: string | undefined,
  around: Around,
): Step<ApprovalState> {
  const old = planAtHand(state);
  if (text === undefined || !old) return [state, []];
  const refuse = (why: string): Step<ApprovalState> => {
    // What the user wrote is not lost with the refusal.
    const kept: Output[] = text.trim() === "" ? [] : [{ type: "set_editor", text }];
    return [state, [complain(why), ...kept]];
  };
  if (revision !== revisionOf(state)) return refuse(STALE);
  if (text.length > MAX_PLAN_LENGTH) {
    return refuse(`The edited plan is over ${MAX_PLAN_LENGTH} characters. The previous plan stays.`);
  }
  const plan = parsePlan(text);
  if (plan.text === "") return refuse("The edited plan is empty. The previous plan stays.");
  if (plan.steps.length === 0 && /^#+\s*steps\s*$/im.test(plan.text)) {
    return refuse("The edited plan has no steps. The previous plan stays.");
  }
  const again = raise({ type: "plan_review_opened" });
  if (plan.text === old.text) return [state, [again]];
  return adding(record({ ...state, submitted: true }, { type: "plan", plan, source: "user" }), {
    type: "print",
    text: showPlan(plan, old, around),
  }, again);
}
