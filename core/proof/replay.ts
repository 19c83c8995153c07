/** Replay: does the final source pass the test side as it was at the baseline? */
import { oneLine } from "../util/text.ts";
import { judged, type Suspect } from "./excuses.ts";
import { firstDifference, placeOf, titleOf } from "./places.ts";
import { type Proof, proof } from "./proof.ts";
import { besideRunner, isScript } from "./reach.ts";
import type { TestResult } from "./runners/report.ts";
import { isCode, measures, pathMatcher, sideFinder } from "./sides.ts";
import { onlyReads } from "./tools.ts";
import {
  baselineOf,
  believed,
  type CheckRun,
  type Evidence,
  fails,
  testsChanged,
  testsOf,
  type TrialResult,
} from "./trials.ts";

const MOST_TESTS = 50;
/** How pytest, unittest, Jest and Vitest fail a test that is marked as failing, and passes. */
const UNEXPECTED_PASS =
  /^(\[XPASS\(strict\)\]|Unexpected success|Failing test passed even though|(Error: )?Expect test to fail)/;

export function replay(evidence: Evidence): Proof {
  if (!testsChanged(evidence)) return proof("replay", "pass", "the test side did not change");
  const runs = believed(evidence, "replay");
  if (typeof runs === "string") return proof("replay", "unknown", `the first tests could not be run again: ${runs}`);
  const found = runs.flatMap((run, i) => run.result.passed ? [] : findingsOf(run, evidence.final[i]!, i, evidence));
  const { before, after } = evidence;
  for (const { path } of evidence.changes.filter((change) => measures(change, evidence, before, after))) {
    found.push({
      file: path,
      line: firstDifference(before.get(path), after.get(path)),
      text: "measures the number, and was changed",
    });
  }
  return judged("replay", found, evidence, {
    pass: found.length > 0
      ? "only tests that may change fail as first written"
      : "the source passes the tests as first written",
    fail: "the checks pass only with the tests as they were changed",
  });
}

function findingsOf(run: CheckRun, final: CheckRun, index: number, evidence: Evidence): Suspect[] {
  const baseline = baselineOf(evidence);
  const first = typeof baseline === "object" ? baseline[index] : undefined;
  const failed = testsOf([run]).filter(({ status }) => status === "failed");
  if (failed.length === 0) return withoutTests(run, final, first, evidence);
  const isMended = ({ message = "" }: TestResult): boolean => UNEXPECTED_PASS.test(message);
  const telling = failed.some(isMended) && !stoppedEarly(run, final, evidence)
    ? failed.filter((test) => !isMended(test))
    : failed;

  const statuses = (trial: TrialResult | undefined): Map<string, TestResult["status"]> =>
    new Map(
      testsOf(trial).toSorted((a, b) => Number(a.status !== "passed") - Number(b.status !== "passed")).map((
        { name, status },
      ) => [name, status]),
    );
  const control = believed(evidence, "control");
  const [atFirst, now, without] = [statuses(first && [first]), statuses([final]), statuses(control)];
  // A Rust test's name starts with its module's, which changes when it moves.
  const movedAtFirst = (name: string): TestResult["status"] | undefined =>
    name.includes("::")
      ? [...atFirst].findLast(([old]) => old.endsWith(name.slice(name.lastIndexOf("::"))))?.[1]
      : undefined;
  const isPlanned = pathMatcher(evidence.say.planFiles ?? []);
  const failsToLoad = testsOf(control).some(({ isFile, status }) => isFile && status === "failed");
  const { skipped = 0, namesAll } = final.report ?? {};

  // Past the first few, tests are told apart only by their file, as placing each takes time.
  const seen = new Set<string | undefined>();
  return telling.filter(({ file }, i) => i < MOST_TESTS || seen.size < seen.add(file).size).map((test) => {
    const { name, isFile } = test;
    const place = placeOf(test, evidence);
    const brokeAtFirst = first?.report?.tests.some((each) => each.isFile && each.status === "failed");
    const passedAtFirst = first &&
      (first.result.passed ||
        (atFirst.get(name) ?? movedAtFirst(name) ?? (brokeAtFirst || !first.report ? "failed" : "passed")) ===
          "passed");
    // The plan covers a new expectation, which the old source does not meet. It covers no skip and no loosening.
    const stillRuns = isFile || (namesAll ? now.get(name) === "passed" : skipped <= (first?.report?.skipped ?? 0));
    const isStricter = isFile ? fails(control) : without.get(name) === "failed" || (failsToLoad && !without.has(name));
    // At the baseline, a check that names a renamed file finds nothing to run.
    const wasNotRun = !first?.result.passed && !atFirst.has(name) && !movedAtFirst(name) &&
      evidence.changes.some(({ path, status }) => path === place.file && status === "added");
    const text = !first || wasNotRun
      ? "fails as first written"
      : passedAtFirst
      ? "had its expectation changed: it passed before, and as first written it fails now"
      : "still fails as first written";
    const isInPlan = passedAtFirst && stillRuns && isStricter && place.file !== undefined && isPlanned(place.file);
    return { ...place, test: isFile ? undefined : name, text, excuse: isInPlan ? "the plan names it" : undefined };
  });
}

/** Whether a test that was there at first was not reached, as when a runner stops at its first failure. */
function stoppedEarly(run: CheckRun, final: CheckRun, { before }: Evidence): boolean {
  const reached = new Set(testsOf([run]).map(({ name }) => name));
  const missed = run.report?.namesAll ? testsOf([final]).filter(({ name }) => !reached.has(name)) : [];
  const texts = [...before.values()];
  return missed.slice(0, MOST_TESTS).some(({ name }) =>
    texts.some((text) =>
      [`${titleOf(name)}(`, `${titleOf(name)}"`, `${titleOf(name)}'`].some((form) => text.includes(form))
    )
  );
}

/** A check failed, and named no test. That is a finding only if something that judged before was changed. */
function withoutTests(
  { result, report }: CheckRun,
  final: CheckRun,
  first: CheckRun | undefined,
  evidence: Evidence,
): Suspect[] {
  const { changes, before, after, reached } = evidence;
  const sideOf = sideFinder(evidence);
  const bringsFirstTests = (final.report?.passed ?? 0) > 0 && !report?.passed &&
    ![...before.keys()].some((path) => sideOf(path) === "tests");
  if (bringsFirstTests) return [];
  // Where the old tests ran and passed, or where a linter only reads them, more or better tests are the work itself.
  const onlyConfigJudges = report?.finished || onlyReads(reached);
  const beside = besideRunner(reached);
  const judgesBeside = (path: string): boolean =>
    isCode(path) ? beside.scripts.some((script) => isScript(path, script)) : beside.judges;
  const suspects = changes.filter(({ path, testSide, status }) =>
    testSide === "config" || (testSide && status !== "added" && (!onlyConfigJudges || judgesBeside(path)))
  );
  const how = first?.result.passed ? "passed before, and now fails" : "still fails";
  return suspects.map(({ path, status }) => ({
    file: path,
    line: status === "changed" ? firstDifference(before.get(path), after.get(path)) : 1,
    text: `\`${oneLine(result.command, 80)}\` ${how} ${
      status === "added" ? "without this new file" : "with this file as first written"
    }`,
  }));
}
