/** The `plan` tool. */
import { PLAN_ACTION } from "../protocol/tools.ts";
import { adding, answer, type EventOf, type Output, raise, reject, type Situation, type Step } from "../reducer.ts";
import { INTEGER, object, oneOf, readAs, STRINGS, TEXT } from "../util/schema.ts";
import { counted } from "../util/text.ts";
import { tick } from "./file.ts";
import { composePlan, MAX_PLAN_LENGTH } from "./plan.ts";
import { type ApprovalState, openPlan, recordPlan } from "./state.ts";
import { showPlan } from "./wording.ts";

const ACTION = object({ action: PLAN_ACTION });
const SUBMIT = object({ action: oneOf("submit"), goal: TEXT, steps: STRINGS }, {
  files: STRINGS,
  tests: STRINGS,
  risks: STRINGS,
});
const STEP = object({ action: oneOf("step"), step: INTEGER });

export function planTool(state: ApprovalState, id: string, input: unknown, situation: Situation): Step<ApprovalState> {
  const refuse = (text: string): Step<ApprovalState> => [state, [reject(id, text)]];
  const action = readAs(ACTION, input);
  const given = typeof action === "string"
    ? action
    : action.action === "step"
    ? readAs(STEP, input)
    : readAs(SUBMIT, input);
  if (typeof given === "string") return refuse(`${given} Nothing was changed; mend the call and repeat it.`);
  const old = openPlan(state);

  if (given.action === "step") {
    const { step } = given;
    if (!old) return refuse("There is no plan under way, so there is nothing to tick.");
    if (old.status === "pending") return refuse("The user has not approved this plan, so its steps cannot be ticked.");
    if (step < 1 || step > old.steps.length) {
      return refuse(`There is no step ${step}: the plan has ${counted(old.steps.length, "step")}, counted from 1.`);
    }
    const [next, stored] = old.ticked.includes(step) ? [state, []] : tick(state, old, step);
    const open = old.steps.length - (next.plan?.ticked.length ?? 0);
    return [{ ...next, reportDue: true }, [...stored, answer(id, `Step ${step} is done; ${open} open.`)]];
  }

  if (situation.looping && old?.status === "approved") {
    return refuse("The approved plan cannot be replaced while a loop runs.");
  }
  const plan = composePlan(given);
  if (plan.steps.length === 0) {
    return refuse("steps: a plan needs at least one step. Nothing was changed; submit it again.");
  }
  if (plan.text.length > MAX_PLAN_LENGTH) {
    return refuse(`The plan is over ${MAX_PLAN_LENGTH} characters. Submit a shorter one.`);
  }
  return adding(recordPlan({ ...state, submitted: true }, { plan, ticked: [] }, "agent"), {
    type: "describe_plan",
    plan,
    before: old,
    call: id,
  });
}

/** Shows a plan, in the result of the call that submitted it or by itself. */
export function planDescribed(
  state: ApprovalState,
  described: EventOf<"plan_described">,
  situation: Situation,
): Output[] {
  const { call: id, then } = described;
  const shown = showPlan(described, state, situation);
  const text = "The user has been shown the plan. Do not repeat it or start on it: wait for their approval.";
  const { hasUI } = situation.setup;
  return [
    ...id === undefined ? [] : [{ type: "tool_answer", id, text, shown, format: "markdown" } as const],
    // With no UI, nothing draws a tool's result.
    ...id === undefined || !hasUI ? [{ type: "print", text: shown, format: "markdown" } as const] : [],
    ...then === "review" && hasUI ? [raise({ type: "plan_review_opened" })] : [],
  ];
}
