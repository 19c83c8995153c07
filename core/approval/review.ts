/** `/plan-review`: its dialogs, and editing the plan's text. */
import { NO_OPTIONS } from "../loop/options.ts";
import { isWorking } from "../modes/mode.ts";
import type { ReviewAction, Signal } from "../protocol/signal.ts";
import {
  adding,
  andThen,
  ask,
  complain,
  type EventOf,
  inform,
  type Output,
  prompt,
  raise,
  type Situation,
  type Step,
} from "../reducer.ts";
import { counted, oneLine } from "../util/text.ts";
import { tick } from "./file.ts";
import { keptTicks, MAX_PLAN_LENGTH, type PlanReading } from "./plan.ts";
import {
  type ApprovalState,
  builderOf,
  latestId,
  planAtHand,
  proseFault,
  record,
  recordPlan,
  recordProse,
} from "./state.ts";
import { brief, commentsPrompt, STALE, STILL_RUNNING } from "./wording.ts";

const AGAIN: Signal = { type: "plan_review_opened" };
/** A host's dialog may not scroll, so it gets this many steps at a time. */
const PAGE = 10;

export function reviewPlan(state: ApprovalState, situation: Situation): Output {
  const { setup, inTurn, looping } = situation;
  const plan = planAtHand(state);
  if (!plan) return complain(proseFault(state) ?? "There is no plan to review. Ask for one with /plan <task>.");
  if (!setup.hasUI) return { type: "print", text: plan.text };
  if (inTurn || looping) return complain(STILL_RUNNING);
  const id = latestId(state);
  const builder = state.buildMode ?? builderOf(situation).mode;
  const build = { type: "build_asked", task: "", start: true, plan: id, mode: builder } as const satisfies Signal;
  const act = (action: ReviewAction): Signal => ({ type: "review_chosen", plan: id, action });
  const comments = Object.keys(state.comments ?? {}).length;
  return ask({
    type: "choose",
    title: `${brief(plan.goal, 150)}\n${counted(plan.steps.length, "step")}, to be built in ${builder} mode`,
    choices: [
      ...comments > 0 ? [{ label: `Send ${counted(comments, "comment")} to the agent`, signal: act("send") }] : [],
      { label: "Build", signal: build },
      { label: "Build as a loop, until its tests pass", signal: { ...build, loop: NO_OPTIONS } },
      { label: "Build fresh, without the planning conversation", signal: { ...build, fresh: true } },
      { label: "Edit the plan's text", signal: act("edit") },
      ...plan.steps.length > 0 ? [{ label: "Comment on, drop or tick a step", signal: act("steps") }] : [],
      { label: "Choose the mode that builds", signal: act("modes") },
      { label: "Keep planning" },
      { label: "Close the plan as done", signal: act("close") },
      { label: "Discard the plan", signal: act("discard") },
    ],
  });
}

export function reviewChosen(
  state: ApprovalState,
  { plan: id, action, step, text }: EventOf<"review_chosen">,
  situation: Situation,
): Step<ApprovalState> {
  const plan = planAtHand(state);
  if (!plan || id !== latestId(state)) {
    // What the user wrote is not lost with the refusal.
    return [state, [complain(STALE), ...text ? [{ type: "set_editor", text } as const] : []]];
  }
  const next = (action: ReviewAction, more: { step?: number; text?: string } = { step }): EventOf<"review_chosen"> => ({
    type: "review_chosen",
    plan: id,
    action,
    ...more,
  });
  const [open, backToSteps] = [state.plan!, raise(next("steps"))];
  switch (action) {
    case "edit":
      return [state, [ask({ type: "ask_text", title: "Edit the plan", draft: plan.text, signal: next("edited") })]];
    case "edited":
      if (text === undefined) return [state, []];
      if (text.length <= MAX_PLAN_LENGTH) {
        return [state, [{ type: "read_plan", text, purpose: { type: "edit", plan: id } }]];
      }
      return [state, refuseEdit(`The edited plan is over ${MAX_PLAN_LENGTH} characters.`, text)];
    case "steps":
      return andThen(recordProse(state), (recorded) => [recorded, [listSteps(recorded, step)]]);
    case "step": {
      const choices = [
        { label: "Comment on it", signal: next("comment") },
        { label: open.ticked.includes(step!) ? "Untick it" : "Tick it as done", signal: next("tick") },
        { label: "Drop it", signal: next("drop") },
        { label: "Back", signal: next("steps") },
      ];
      return [state, [
        ask({
          type: "choose",
          title: `Step ${step}: ${brief(open.steps[step! - 1]!, 400)}`,
          choices,
          dismissed: next("steps"),
        }),
      ]];
    }
    case "comment":
      return [state, [ask({ type: "ask_text", title: `Your comment on step ${step}`, signal: next("commented") })]];
    case "commented":
      return [text?.trim() ? { ...state, comments: { ...state.comments, [step!]: text.trim() } } : state, [
        backToSteps,
      ]];
    case "tick":
      return adding(tick(state, open, step!, open.ticked.includes(step!) || undefined), backToSteps);
    case "drop":
      return [state, [{ type: "read_plan", text: plan.text, purpose: { type: "edit", plan: id, without: step } }]];
    case "send":
      return [{ ...state, comments: undefined }, [prompt(commentsPrompt(open, state.comments ?? {}))]];
    case "modes": {
      const choices = situation.config.modes.filter(isWorking).map(({ mode, description }) => (
        { label: `${mode}: ${oneLine(description, 70 - mode.length)}`, signal: next("mode", { text: mode }) }
      ));
      return [state, [ask({ type: "choose", title: "Build in which mode?", choices, dismissed: AGAIN })]];
    }
    case "mode":
      return [{ ...state, buildMode: text }, [raise(AGAIN)]];
    case "close":
    case "discard": {
      const closed = record({ ...state, replies: [] }, { type: "plan_status", id, status: "closed" });
      return adding(closed, inform(action === "close" ? "The plan is closed as done." : "The plan is discarded."));
    }
  }
}

/** The page of steps that step `near` is on. */
function listSteps({ plan, comments = {} }: ApprovalState, near = 1): Output {
  const { id, steps, ticked } = plan!;
  const first = near - (near - 1) % PAGE;
  const choice = (label: string, action: ReviewAction, step: number): { label: string; signal: Signal } => (
    { label, signal: { type: "review_chosen", plan: id, action, step } }
  );
  const choices = steps.slice(first - 1, first - 1 + PAGE).map((text, i) => {
    const n = first + i;
    const label = `${ticked.includes(n) ? "✓" : "·"} ${n}. ${comments[n] ? "(commented) " : ""}${text}`;
    return choice(brief(label, 74), "step", n);
  });
  if (first + PAGE <= steps.length) choices.push(choice("Later steps", "steps", first + PAGE));
  if (first > 1) choices.push(choice("Earlier steps", "steps", first - PAGE));
  return ask({
    type: "choose",
    title: "Which step?",
    choices: [...choices, { label: "Back", signal: AGAIN }],
    dismissed: AGAIN,
  });
}

function refuseEdit(why: string, text: string): Output[] {
  return [complain(`${why} The previous plan stays.`), ...text === "" ? [] : [{ type: "set_editor", text } as const]];
}

export function planEdited(state: ApprovalState, id: number, reading: PlanReading): Step<ApprovalState> {
  const [old, { plan }] = [planAtHand(state), reading];
  if (!old || id !== latestId(state)) return [state, refuseEdit(STALE, plan.text)];
  if (plan.text === "") return [state, refuseEdit("The edited plan is empty.", "")];
  if (plan.steps.length === 0 && old.steps.length > 0) {
    return [state, refuseEdit("The edited plan has no steps.", plan.text)];
  }
  if (plan.text === old.text) return [state, [raise(AGAIN)]];
  // A comment stays with its step.
  const comments = Object.entries(state.comments ?? {}).flatMap(([n, text]) =>
    keptTicks(old.steps, [Number(n)], plan.steps).map((step) => [step, text])
  );
  const [next, outputs] = recordPlan({ ...state, submitted: true }, reading, "user");
  return [{ ...next, comments: Object.fromEntries(comments) }, [...outputs, {
    type: "describe_plan",
    plan,
    before: old,
    then: "review",
  }]];
}
