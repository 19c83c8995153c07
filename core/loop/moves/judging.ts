/** The moves from an iteration's checks, through the proofs, to the next iteration or the end. */
import { findingsOf, paused, type Proof, proof, unproved } from "../../proof/proof.ts";
import { reviewProof } from "../../proof/review.ts";
import { andThen, inform, type Situation } from "../../reducer.ts";
import { beats, filesOf, shortfall, withNumberAsControl } from "../aim.ts";
import { claimsDone, hasNewFindings, outcomeOf, proofRequest, reviewRequest, stepsToRecall } from "../claims.ts";
import { budgetSpent, reasonToPause } from "../limits.ts";
import { originOf } from "../loop.ts";
import { iterationLine } from "../report.ts";
import { changedNothing, iterationSoFar, type Run, type RunIn, underway } from "../run.ts";
import { loopOf, type LoopState } from "../state.ts";
import { amendIteration, becomeDue } from "./iterating.ts";
import { becomeReverting, end, revertAfterProofs } from "./leaving.ts";
import type { Judging, Move, Triggers } from "./triggers.ts";

/** What follows from an iteration's checks. */
export function judge(
  state: LoopState,
  checking: RunIn<"checking">,
  { before, after, value, changed }: Triggers["checked"],
  situation: Situation,
): Move {
  const { results, best, options } = checking;
  const stalls = changedNothing(checking, before) ? checking.stalls + 1 : 0;
  const { time } = iterationSoFar(checking, situation.now);
  const files = changed && filesOf(changed);
  const amended = amendIteration(state, checking, { time, results, snapshot: after.snapshot, value, files });
  return andThen(amended, (next) => {
    const loop = loopOf(next, checking);
    const iteration = loop.iterations.at(-1)!;
    const judged = { ...checking, tree: after, evidence: results, stalls };
    const passes = results.every(({ passed }) => passed);
    const claimed = passes && claimsDone(loop, judged, iteration, situation);
    const run = { ...judged, claimed, pause: reasonToPause(judged, iteration, situation.now) };
    const told: Move = [next, situation.setup.hasUI ? [] : [inform(iterationLine(loop))]];
    return andThen(told, () => {
      if (best) {
        return passes && beats(options.aim!, value, best.value)
          ? becomeProving(next, run, situation)
          : becomeReverting(next, run);
      }
      const openSteps = claimed && !run.pause ? stepsToRecall(loop, situation) : [];
      if (openSteps.length > 0) {
        return andThen(amendIteration(next, run, { openSteps }), (more) => becomeDue(more, run, situation));
      }
      // A loop that ends with passing checks is proved even unclaimed, so that no finding goes unseen.
      if (claimed || (run.pause && passes && results.length > 0 && after.snapshot !== originOf(loop))) {
        return becomeProving(next, run, situation);
      }
      return goOn(next, run, situation);
    });
  });
}

/** A resumed loop may find better files than its first that no iteration left so. They count once they are proved. */
export function leaveMeasuring(state: LoopState, run: RunIn<"measuring">, situation: Situation): Move {
  const { best, first, options, results } = run;
  const isBetter = best && !best.proved && beats(options.aim!, best.value, first!);
  return (isBetter && results.every(({ passed }) => passed) ? becomeProving : becomeDue)(state, run, situation);
}

function becomeProving(state: LoopState, checked: Judging, situation: Situation): Move {
  const run: RunIn<"proving"> = { ...underway(checked), phase: "proving", held: checked.held };
  const [from, to] = [originOf(loopOf(state, run)), run.tree?.snapshot];
  if (from && to && (run.best || run.evidence!.length > 0)) {
    return [{ ...state, run }, [proofRequest(state, run, from, to, situation)]];
  }
  return weighProofs(
    { ...state, run },
    run,
    { proofs: unproved("there is no snapshot to compare the work with") },
    situation,
  );
}

export function weighProofs(
  state: LoopState,
  run: RunIn<"proving">,
  { proofs }: Triggers["proved"],
  situation: Situation,
): Move {
  const { best, tree, evidence: results = [] } = run;
  if (!best) return afterProofs(state, run, proofs, situation);
  // An iteration that gamed the checks or the number, or that changed nothing, is not kept.
  const kept = proofs.every(({ verdict }) => verdict !== "fail");
  if (run.iterations === 0) {
    return becomeDue(state, kept ? { ...run, best: { ...best, proved: { results, proofs } } } : run, situation);
  }
  const { value } = loopOf(state, run).iterations.at(-1)!;
  return andThen(amendIteration(state, run, { proofs, kept }), (next) => {
    if (!kept) return revertAfterProofs(next, run);
    return goOn(next, {
      ...run,
      best: { value: value as number, snapshot: tree!.snapshot!, proved: { results, proofs } },
    }, situation);
  });
}

export function afterProofs(state: LoopState, run: Judging, proofs: readonly Proof[], situation: Situation): Move {
  return andThen(run.best ? [state, []] : amendIteration(state, run, { proofs }), (next) => {
    const loop = loopOf(next, run);
    if (!run.pause && !run.best && hasNewFindings(loop)) return becomeDue(next, run, situation);
    if (!run.claimed && !run.best && findingsOf(proofs).length === 0) {
      return end(next, run, paused(run.pause!), situation);
    }
    if (!run.options.review || run.phase === "reviewing" || !(originOf(loop) && run.tree?.snapshot)) {
      return end(next, run, outcomeOf(loop, run.best?.proved?.results ?? run.evidence!, proofs), situation);
    }
    const reviewing: Run = { ...underway(run), phase: "reviewing", held: run.held, proofs };
    const spent = budgetSpent(run, situation.now);
    if (spent) return afterProofs(next, reviewing, [...proofs, reviewProof(undefined, spent)], situation);
    return [{ ...next, run: reviewing }, [reviewRequest(next, run, proofs, situation)]];
  });
}

/** After an iteration that ends nothing by itself: the next one, or the end that its limits or its claim call for. */
export function goOn(state: LoopState, run: Judging, situation: Situation): Move {
  const { best, first, claimed, pause } = run;
  if (!pause && !(best && claimed)) return becomeDue(state, run, situation);
  if (best?.proved && beats(run.options.aim!, best.value, first!)) {
    return afterProofs(state, run, withNumberAsControl(best.proved.proofs, first!, best.value), situation);
  }
  const noBetter = best ? shortfall(best, first!) : "";
  if (best && claimed) {
    return end(state, run, {
      kind: "unverified",
      reason: noBetter,
      notes: [],
      proofs: [proof("control", "fail", noBetter)],
    }, situation);
  }
  return end(state, run, paused(best ? `${pause}, and ${noBetter}` : pause!), situation);
}
