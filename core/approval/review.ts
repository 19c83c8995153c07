/** `/plan-review`: the dialog, and editing the plan's text. */
import { NO_OPTIONS } from "../loop/options.ts";
import type { Signal } from "../protocol/signal.ts";
import { adding, ask, complain, type EventOf, type Output, raise, type Situation, type Step } from "../reducer.ts";
import { counted, oneLine } from "../util/text.ts";
import { MAX_PLAN_LENGTH, parsePlan } from "./plan.ts";
import { type ApprovalState, latestId, planAtHand, recordPlan } from "./state.ts";
import { showPlan } from "./wording.ts";

export const STALE = "The plan has changed since that dialog opened. Look at the new one first: /plan-review.";

export function reviewPlan(state: ApprovalState, editing: boolean, { setup, working, inTurn }: Situation): Output {
  const plan = planAtHand(state);
  if (!plan) return complain("There is no plan to review. Ask for one with /plan <task>.");
  if (!setup.hasUI) return { type: "print", text: plan.text };
  if (inTurn) return complain("The agent is still running. Review the plan when it has finished, or press Esc.");
  const id = latestId(state);
  if (editing) {
    return ask({
      type: "ask_text",
      title: "Edit the plan",
      draft: plan.text,
      signal: { type: "plan_edited", plan: id },
    });
  }
  const build = { type: "build_asked", task: "", start: true, plan: id } as const satisfies Signal;
  return ask({
    type: "choose",
    title: `${oneLine(plan.goal, 150)}\n${counted(plan.steps.length, "step")}, to be built in ${working.mode} mode`,
    choices: [
      { label: "Build", signal: build },
      { label: "Build as a loop, until its tests pass", signal: { ...build, loop: NO_OPTIONS } },
      { label: "Build fresh, without the planning conversation", signal: { ...build, fresh: true } },
      { label: "Edit the plan's text", signal: { type: "plan_edit_opened" } },
      { label: "Keep planning" },
      { label: "Discard the plan", signal: { type: "plan_discarded", plan: id } },
    ],
  });
}

export function editPlan(
  state: ApprovalState,
  { plan: id, text }: EventOf<"plan_edited">,
  situation: Situation,
): Step<ApprovalState> {
  const old = planAtHand(state);
  if (text === undefined || !old) return [state, []];
  const refuse = (why: string): Step<ApprovalState> => {
    // What the user wrote is not lost with the refusal.
    const kept: Output[] = text.trim() === "" ? [] : [{ type: "set_editor", text }];
    return [state, [complain(why), ...kept]];
  };
  if (id !== latestId(state)) return refuse(STALE);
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
  return adding(recordPlan({ ...state, submitted: true }, plan, "user"), {
    type: "print",
    text: showPlan(plan, old, situation),
  }, again);
}
