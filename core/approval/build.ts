/** From the user's "build" to an approved plan, the working mode, and the prompt or the loop that builds. */
import { checksOf } from "../loop/loop.ts";
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import { findMode, type Mode } from "../modes/mode.ts";
import {
  adding,
  andThen,
  type EventOf,
  inform,
  type Output,
  prompt,
  raise,
  type Situation,
  type Step,
  warn,
} from "../reducer.ts";
import { approvalPoint } from "../rewind/timeline.ts";
import { checkAgain } from "./checked_build.ts";
import { recordLoaded } from "./file.ts";
import {
  type ApprovalState,
  builderOf,
  latestId,
  openPlan,
  planAtHand,
  proseFault,
  record,
  recordProse,
} from "./state.ts";
import { blueprintOf, BUILD_PROMPT, foundIn, passedOverAdvice, STALE } from "./wording.ts";

type Asked = EventOf<"build_asked">;

/** Why this cannot be built now, if it cannot. */
function obstacleTo(
  state: ApprovalState,
  { fresh, loop, loaded, plan: shown }: Asked,
  target: Mode,
  situation: Situation,
): string | undefined {
  if (shown !== undefined && shown !== latestId(state)) return STALE;
  if (target !== situation.mode && flagForbids(situation, target)) return HELD_BY_FLAG;
  if (!loaded && proseFault(state)) return proseFault(state);
  if (!fresh && !loop && !loaded) return undefined;
  if (!loaded && !planAtHand(state)) return "There is no plan to build. Ask for one with /plan <task>.";
  if (situation.inTurn) return "The agent is still running. Wait for its answer, or press Esc.";
  return loop || situation.looping ? situation.noLoop : undefined;
}

/** A loop's checks are vetted first, under the mode that will run them, so that a refusal changes nothing. */
export function startBuild(
  state: ApprovalState,
  asked: Asked,
  situation: Situation,
  vetted = false,
): Step<ApprovalState> {
  const { task, fresh, loop: options, start, typed, loaded } = asked;
  const { mode, inTurn, config } = situation;
  const target = findMode(config, asked.mode) ?? builderOf(situation);
  const reason = obstacleTo(state, asked, target, situation);
  if (reason) return [state, [raise({ type: "loop_refused", reason })]];
  const plan = loaded?.plan ?? planAtHand(state);
  if (options && !vetted) {
    const checks = checksOf(plan!.tests, { ...options, projectChecks: config.checks }).map((check) => ({
      ...check,
      mode: target.mode,
    }));
    return [{ ...state, vetting: { ...asked, plan: latestId(state) } }, [{ type: "vet_plan", checks }]];
  }

  const pending = plan !== undefined && (plan !== state.plan || state.plan.status === "pending");
  const sendsMessage = !options && (typed || task || start);
  const found = pending && (loaded || plan !== state.plan) ? `, with ${foundIn(plan)}` : "";
  const said = `${pending ? `Plan approved${found}. ` : ""}Building in ${target.mode} mode.${
    pending && !sendsMessage && !options && !inTurn ? " Send any message to begin." : ""
  }`;
  const advice = pending && passedOverAdvice(plan);
  const deferring: Step<ApprovalState> = [state, sendsMessage && !inTurn ? [{ type: "defer_storing" }] : []];
  const recorded = andThen(deferring, (next) => loaded ? recordLoaded(next, loaded) : recordProse(next));
  const approved = andThen(recorded, approve);
  const request = options &&
    { kind: "given", blueprint: blueprintOf(plan!, task), options, plan: latestId(approved[0]) } as const;
  const switched = adding(
    approved,
    raise({ type: "mode_named", name: target.mode }),
    ...pending || target !== mode ? [inform(said)] : [],
    ...advice ? [warn(advice)] : [],
    ...fresh ? [raise({ type: "context_cut" })] : [],
    ...request ? [raise({ type: "loop_requested", request })] : task || start ? [prompt(task || BUILD_PROMPT)] : [],
  );
  if (pending || sendsMessage || options) return switched;
  return andThen(switched, (next) => checkAgain(next, state.failure !== undefined, { ...situation, mode: target }));
}

function approve(before: ApprovalState): Step<ApprovalState> {
  const state = { ...before, buildMode: undefined, failure: undefined, reportDue: openPlan(before) !== undefined };
  const { plan } = state;
  if (plan?.status !== "pending") return [state, []];
  const snapshot: Output = {
    type: "take_snapshot",
    occasion: { type: "approval", plan: plan.id },
    point: approvalPoint(plan.goal),
  };
  return adding(record(state, { type: "plan_status", id: plan.id, status: "approved" }), snapshot);
}
