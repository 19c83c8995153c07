/** The end of a build that is no loop: the plan's tests, the proofs, and the report. */
import { paceOf } from "../loop/claims.ts";
import { type Check, checksOf } from "../loop/loop.ts";
import { NO_OPTIONS } from "../loop/options.ts";
import { type Config, isWorking } from "../modes/mode.ts";
import { judgementOf } from "../proof/judgement.ts";
import { EXIT_CODES, findingsOf } from "../proof/proof.ts";
import type { Effect } from "../protocol/effect.ts";
import { adding, type EventOf, inform, type Output, raise, type Situation, type Step } from "../reducer.ts";
import { type Progress, sayOf } from "./plan.ts";
import { buildReport, failureText } from "./report.ts";
import { type ApprovalState, isFinished, record } from "./state.ts";

function reached(code: number): Output {
  return raise({ type: "outcome_reached", subject: "the build", code });
}

function checksFor({ tests }: Progress, config: Config): Check[] {
  return checksOf(tests, { ...NO_OPTIONS, projectChecks: config.checks });
}

export function reportBuild(
  state: ApprovalState,
  { inTurn, looping, mode, setup, config }: Situation,
): Step<ApprovalState> {
  const { plan, looped, failure } = state;
  if (plan?.status !== "approved" || inTurn || looping || !isWorking(mode) || state.checking) return [state, []];
  if (!state.reportDue && !failure && !isFinished(plan)) return [state, []];
  // With no UI there is nobody to say "go on", and the exit code must not hide a failing test behind an open step.
  const checks = (isFinished(plan) || !setup.hasUI) && !looped ? checksFor(plan, config) : [];
  const effect: Effect = {
    type: "check_build",
    plan: plan.id,
    from: plan.baseline,
    unless: failure?.snapshot,
    say: sayOf(plan, setup),
    checks,
    ...paceOf(NO_OPTIONS),
  };
  return [{ ...state, reportDue: false, checking: checks.length > 0 }, [effect]];
}

/** `/build` for a plan that is approved already, with nothing for the agent to do. `failed` if its last check did. */
export function checkAgain(state: ApprovalState, failed: boolean, situation: Situation): Step<ApprovalState> {
  const { plan } = state;
  if (plan?.status !== "approved" || situation.inTurn || situation.looping) return [state, []];
  // A plan in prose with no tick may not have been begun. With no UI, no message need follow, so the exit code is due.
  const isDue = failed || (plan.steps.length > 0 && plan.ticked.length >= plan.steps.length) ||
    (!situation.setup.hasUI && (!isFinished(plan) || checksFor(plan, situation.config).length > 0));
  if (!isDue) return [state, [inform("The plan is approved already. Send any message to go on with it.")]];
  const [next, outputs] = reportBuild(state, situation);
  return [{ ...next, reportDue: true }, outputs];
}

export function stopChecking(state: ApprovalState): Step<ApprovalState> {
  if (!state.checking) return [state, []];
  const said = inform("The plan's tests were stopped. They run again when the agent next finishes.");
  return [{ ...state, checking: false }, [{ type: "cancel_checks" }, said]];
}

export function buildChecked(
  before: ApprovalState,
  { plan: id, build }: EventOf<"build_checked">,
  { setup, config }: Situation,
): Step<ApprovalState> {
  const { plan, looped } = before;
  const state = { ...before, checking: false, looped: undefined };
  if (plan?.id !== id) return [state, []];
  // Either the files are those that failed before, or the tests could not be run.
  if (!build) return [state, before.checking && !before.failure ? [reached(EXIT_CODES.paused)] : []];
  const { exitCode } = judgementOf(build.results, build.proofs);
  const isChecked = build.results.length > 0;
  // Work that is only unverified gets a note. Most plans have no test that shows their whole goal.
  const isSound = exitCode !== EXIT_CODES.paused && findingsOf(build.proofs).length === 0;
  const closes = looped
    ? looped === "done"
    : isFinished(plan) && isSound && (isChecked || checksFor(plan, config).length === 0);
  const outputs: Output[] = [
    { type: "print", text: buildReport(plan, build, setup, closes) },
    ...isChecked || closes ? [reached(isSound ? EXIT_CODES.done : exitCode)] : [],
  ];
  const next = { ...state, failure: isSound ? undefined : { text: failureText(build), snapshot: build.snapshot } };
  return adding(record(next, ...closes ? [{ type: "plan_status", id, status: "closed" } as const] : []), ...outputs);
}
