/** From the evidence to the proofs. */
import { control } from "./control.ts";
import { ledger } from "./ledger.ts";
import type { Finding, Proof, Standing } from "./proof.ts";
import { replay } from "./replay.ts";
import { scan } from "./scan.ts";
import { baselineOf, controlOf, type Evidence, fails, testsChanged, type Trial } from "./trials.ts";

/** The next trial to run, if the proofs need another. */
export function nextTrial(evidence: Evidence): Trial | undefined {
  const { changes, trials, say, inPlace, final } = evidence;
  if (changes.length === 0) return undefined;
  if (testsChanged(evidence) && !trials.replay) return "replay";
  const brokeOldTest = fails(trials.replay);
  const stands = brokeOldTest && replay({ ...evidence, inPlace: true }).verdict === "fail";
  // The baseline tells a changed expectation from a test that never passed. With no control, the ledger counts by it.
  const needsBaseline = stands || (say.keepGreen && final.some(({ report }) => report));
  if (needsBaseline && !baselineOf(evidence)) return "baseline";
  // A finding stands whatever the control says, unless a plan may excuse it. So the baseline's run takes its place.
  const needsControl = stands
    ? say.planFiles !== undefined || (!say.keepGreen && !evidence.lacksBaseline)
    : !say.keepGreen;
  if (needsControl && !trials[controlOf(evidence)]) return "control";
  return !inPlace && !trials.calibration && [trials.replay, trials.control].some(fails) ? "calibration" : undefined;
}

export function proofsOf(evidence: Evidence): Proof[] {
  const replayed = replay(evidence);
  const counted = ledger(evidence);
  // A test that was skipped or deleted while it still fails is one finding, not two.
  const told = new Set(replayed.findings.map(({ test }) => test ?? ""));
  const findings = counted.findings.filter(({ test }) => test === undefined || !told.has(test));
  return [replayed, { ...counted, findings }, control(evidence), scan(evidence)];
}

/** The proofs, with what the same proofs against an earlier loop's baseline still find in the files that it was held up for. */
export function withStanding(proofs: readonly Proof[], earlier: readonly Proof[], { loop, files }: Standing): Proof[] {
  return proofs.map((own, i) => {
    const { verdict, summary, findings } = earlier[i]!;
    const isTold = ({ file, test }: Finding): boolean =>
      own.findings.some((each) => each.file === file && each.test === test);
    const still = findings.filter((each) => files.includes(each.file ?? "") && !isTold(each)).map((each) => ({
      ...each,
      text: `${each.text} (since loop ${loop})`,
    }));
    if (still.length > 0) return { ...own, verdict: "fail", summary, findings: [...own.findings, ...still] };
    return verdict === "unknown" && own.verdict === "pass" ? { ...own, verdict, summary } : own;
  });
}
