/** The `plan` tool. */
import { adding, answer, type Around, type Output, reject, type Step } from "../reducer.ts";
import { describeProblems, INTEGER, object, oneOf, STRINGS, TEXT, validate } from "../util/schema.ts";
import { counted } from "../util/text.ts";
import { composePlan, MAX_PLAN_LENGTH } from "./plan.ts";
import { type ApprovalState, openPlan, record } from "./state.ts";
import { showPlan } from "./wording.ts";

const ACTION = object({ action: oneOf("submit", "step") });
const SUBMIT = object({ goal: TEXT, steps: STRINGS }, { files: STRINGS, tests: STRINGS, risks: STRINGS });
const STEP = object({ step: INTEGER });

export function planTool(state: ApprovalState, id: string, input: unknown, around: Around): Step<ApprovalState> {
  const refuse = (text: string): Step<ApprovalState> => [state, [reject(id, text)]];
  const isStep = (input as { action?: unknown } | null)?.action === "step";
  const problems = [ACTION, isStep ? STEP : SUBMIT].flatMap((schema) => validate(schema, input));
  if (problems.length > 0) {
    return refuse(`${describeProblems(problems)} Nothing was changed; mend the call and repeat it.`);
  }
  const old = openPlan(state);

  if (isStep) {
    const { step } = input as { step: number };
    if (!old) return refuse("There is no plan under way, so there is nothing to tick.");
    if (old.status === "pending") return refuse("The user has not approved this plan, so its steps cannot be ticked.");
    if (step < 1 || step > old.steps.length) {
      return refuse(`There is no step ${step}: the plan has ${counted(old.steps.length, "step")}, counted from 1.`);
    }
    const [next, stored] = old.ticked.includes(step) ? [state, []] : record(state, { type: "plan_step", step });
    const open = old.steps.length - (next.plan?.ticked.length ?? 0);
    return [{ ...next, reportDue: true }, [...stored, answer(id, `Step ${step} is done; ${open} open.`)]];
  }

  if (around.looping && old?.status === "approved") {
    return refuse("The approved plan cannot be replaced while a loop runs.");
  }
  const plan = composePlan(input as { goal: string });
  if (plan.steps.length === 0) {
    return refuse("steps: a plan needs at least one step. Nothing was changed; submit it again.");
  }
  if (plan.text.length > MAX_PLAN_LENGTH) {
    return refuse(`The plan is over ${MAX_PLAN_LENGTH} characters. Submit a shorter one.`);
  }
  const shown = showPlan(plan, old, around);
  const text = "The user has been shown the plan. Do not repeat it or start on it: wait for their approval.";
  // With no UI, nothing draws a tool's result.
  const printed: Output[] = around.host.hasUI ? [] : [{ type: "print", text: shown }];
  return adding(record({ ...state, submitted: true }, { type: "plan", plan, source: "agent" }), {
    type: "tool_answer",
    id,
    text,
    shown,
  }, ...printed);
}
