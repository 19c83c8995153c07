/** When an iteration counts as a claim of "done", and what becomes of what the proofs find. */
import { sayOf } from "../approval/plan.ts";
import type { Site } from "../guard/rules.ts";
import { judgeDone } from "../proof/judgement.ts";
import { findingsOf, type Outcome, type Proof, type Say } from "../proof/proof.ts";
import type { Effect } from "../protocol/effect.ts";
import type { Situation } from "../reducer.ts";
import { absolute, shortPath } from "../util/path.ts";
import { lines } from "../util/text.ts";
import { isStalled } from "./limits.ts";
import { type CheckResult, type Iteration, type Loop, originOf, type Round } from "./loop.ts";
import { DEFAULT_CHECK_TIMEOUT, type LoopOptions } from "./options.ts";
import type { Underway } from "./run.ts";
import { inheritanceOf } from "./standing.ts";
import { checksOfRun, loopOf, type LoopState } from "./state.ts";

/** A turn that ended in prose is a claim if the checks have come to pass, or once nothing more is happening. */
export function claimsDone(
  { baseline = [], workedInDesign, iterations }: Loop,
  run: Underway,
  { status }: Iteration,
  { openSteps }: Situation,
): boolean {
  if (status !== "none") return status === "done";
  if (run.options.aim || run.evidence?.length === 0) return false;
  // The agent may answer the reminder of open steps in prose, and its claim then stands.
  if (iterations.at(-2)?.openSteps) return true;
  return isStalled(run) || ((workedInDesign || baseline.some(({ passed }) => !passed)) && openSteps === 0);
}

/** The steps of a loop's plan that are not ticked, counted from 1. */
export function openStepsOf(loop: Loop, { plan }: Situation): number[] {
  if (!plan || plan.id !== loop.plan) return [];
  return plan.steps.map((_, i) => i + 1).filter((step) => !plan.ticked.includes(step));
}

/**
 * The open steps that a claim is sent back for. Agents often forget to tick, so that happens once, and only to one that
 * has ticked other steps.
 */
export function stepsToRecall(loop: Loop, situation: Situation): number[] {
  const isRecalled = loop.iterations.some(({ openSteps }) => openSteps);
  return situation.plan?.ticked.length && !isRecalled ? openStepsOf(loop, situation) : [];
}

/** The file of `--report`, as a change to it is named. */
export function reportPaths({ report }: LoopOptions, { cwd, home, project: [root] }: Site): string[] {
  return report === undefined ? [] : [shortPath(absolute(cwd, report.replace(/^~(?=\/)/, () => home)), root)];
}

/** Each finding goes back to the agent once. A reviewer words its objections anew each time, so they count as one. */
export function hasNewFindings({ iterations }: Loop): boolean {
  const keys = ({ proofs = [] }: Iteration): string[] =>
    proofs.flatMap(({ name, findings }) =>
      findings.map(({ file, test }) => name === "review" ? name : `${file} ${test ?? name}`)
    );
  const told = new Set(iterations.slice(0, -1).flatMap(keys));
  return keys(iterations.at(-1)!).some((key) => !told.has(key));
}

export function proofRequest(
  state: LoopState,
  run: Underway,
  from: string,
  to: string,
  { plan, setup }: Situation,
): Effect {
  const loop = loopOf(state, run);
  const { mayChange, keepGreen, aim } = run.options;
  const ofPlan = plan !== undefined && plan.id === loop.plan ? sayOf(plan, setup) : {};
  const noWork = [...ofPlan.noWork ?? [], ...reportPaths(run.options, setup)];
  const say = { mayChange, keepGreen: keepGreen || aim !== undefined, ...ofPlan, noWork };
  return {
    type: "prove",
    run: run.id,
    from,
    to,
    say,
    aim: aim?.command,
    standing: inheritanceOf(state, loop),
    ...roundOf(state, run),
  };
}

/** How a run's checks are run. */
export function roundOf(state: LoopState, run: Underway): Round {
  return { checks: checksOfRun(state, run), ...paceOf(run.options) };
}

export function paceOf({ checkTimeout = DEFAULT_CHECK_TIMEOUT, repeat = 1 }: LoopOptions): Omit<Round, "checks"> {
  return { timeout: checkTimeout, repeat };
}

export function reviewRequest(
  state: LoopState,
  run: Underway,
  proofs: readonly Proof[],
  { plan, config }: Situation,
): Effect {
  const loop = loopOf(state, run);
  const { objective, criteria } = loop.blueprint;
  const brief = {
    objective: lines(...new Set([...loop.words, objective])),
    plan: plan?.id === loop.plan ? plan?.text : undefined,
    criteria,
    checks: checksOfRun(state, run).map(({ command }) => command),
    findings: findingsOf(proofs),
  };
  return {
    type: "review",
    run: run.id,
    from: originOf(loop)!,
    to: run.tree!.snapshot!,
    brief,
    model: config.review_model,
  };
}

export function outcomeOf(loop: Loop, results: readonly CheckResult[], proofs: readonly Proof[]): Outcome {
  const isRead = proofs.some(({ name }) => name === "review");
  return judgeDone(
    results,
    proofs,
    isRead ? [] : loop.blueprint.criteria.map((criterion) => `No command checked: ${criterion}`),
  );
}

/** The files that the user has changed themselves count as if `--may-change` named them. */
export function withUsersChanges(say: Say, paths: readonly string[]): Say {
  // A bare name would match in every folder, and a glob's first `./` is dropped.
  const globs = paths.map((path) => `././${path.replace(/[*?[\]{}()!+@|\\]/g, "\\$&")}`);
  return { ...say, mayChange: [...say.mayChange ?? [], ...globs] };
}
