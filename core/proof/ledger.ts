/** Ledger: did tests run at all, did each that failed at first pass, and do no fewer run? A rename or a move is no loss. */
import { counted, oneLine } from "../util/text.ts";
import { judged, type Suspect } from "./excuses.ts";
import { lostGoPackages, lostGoTests } from "./go_tests.ts";
import { firstDifference, placeOf } from "./places.ts";
import { type Proof, proof } from "./proof.ts";
import { follow } from "./reach.ts";
import type { TestReport, TestResult } from "./runners/report.ts";
import { isRunner } from "./runners/table.ts";
import { baselineOf, type CheckRun, type Evidence } from "./trials.ts";

const MOST_NAMED = 50;

function ran({ passed, failed }: TestReport): number {
  return passed + failed;
}

export function ledger(evidence: Evidence): Proof {
  const { final, trials, before, after } = evidence;
  const earlier = [baselineOf(evidence), trials.replay, trials.control].filter((trial) => typeof trial === "object");
  const found = final.flatMap((run, i) => losses(run, earlier.map((trial) => trial[i]!), evidence));
  const reports = final.flatMap(({ report }) => report ?? []);
  const total = reports.reduce((sum, { passed }) => sum + passed, 0);
  const isCounted = reports.every(({ counted }) => counted);
  const verdict = judged("ledger", [...found, ...isCounted ? [] : lostGoTests(evidence)], evidence, {
    pass: reports.length === 0
      ? "no check is a test runner"
      : isCounted
      ? `${counted(total, "test")} passed, and none was lost`
      : "the tests passed, and their files show no loss (Go counts them only with -v)",
    fail: "a test that ran before did not pass now",
  });
  if (verdict.verdict === "fail") return verdict;
  const runsTests = (command: string): boolean =>
    [before, new Map([...before, ...after])].some((texts) => follow([command], texts).commands.some(isRunner));
  const unread = final.find(({ result, report }) => !report && runsTests(result.command));
  if (unread) {
    const command = oneLine(unread.result.command, 80);
    return proof("ledger", "unknown", `\`${command}\` runs tests, but their results could not be read from its output`);
  }
  const empty = final.find(({ report }) => report?.counted && report.passed === 0);
  if (empty) return { ...verdict, verdict: "fail", summary: `no test ran in \`${oneLine(empty.result.command, 80)}\`` };
  const baseline = baselineOf(evidence);
  return typeof baseline === "string"
    ? proof("ledger", "unknown", `the tests before the work are not known: ${baseline}`)
    : verdict;
}

function losses({ result, report }: CheckRun, earlier: readonly CheckRun[], evidence: Evidence): Suspect[] {
  const reports = earlier.flatMap((run) => run.report ?? []);
  const fullest = reports.toSorted((a, b) => ran(b) - ran(a))[0];
  if (!report?.finished) {
    const text = `\`${oneLine(result.command, 80)}\` exits 0, but its tests do not run to their end`;
    const test = reports.flatMap(({ tests }) => tests).find(({ status, isFile }) => status === "failed" && !isFile);
    // Some reporters print nothing but failures, so silence tells only if the runner once printed a summary.
    return report || reports.some((each) => each.finished && ran(each) > 0)
      ? [{ ...test && placeOf(test, evidence), test: test?.name, text }]
      : [];
  }

  const now = new Map<string, TestResult["status"]>();
  for (const { name, status } of report.tests) if (now.get(name) !== "passed") now.set(name, status);
  const isFewer = report.counted && fullest?.counted && report.passed < ran(fullest);
  const lost = new Map<string, Suspect>();
  const add = (test: TestResult, text: string): unknown =>
    lost.size < MOST_NAMED && !lost.has(test.name) &&
    lost.set(test.name, { ...placeOf(test, evidence), test: test.name, text });
  for (const test of report.tests) {
    if (test.status === "failed" && !test.isFile) add(test, "fails, though the check exits 0");
  }
  const suitesGone = (name: string): boolean => isFewer === true && report.namesAll && !now.has(name);
  for (
    const test of reports.flatMap(({ tests }) => tests).filter(({ status, isFile }) => status !== "skipped" && !isFile)
  ) {
    if (now.get(test.name) === "skipped") add(test, "is now skipped");
    else if (suitesGone(test.name)) add(test, "no longer runs");
  }
  if (lost.size > 0) return [...lost.values()];
  if (report.failed > 0) return [{ text: `${counted(report.failed, "test")} failed, though the check exits 0` }];
  if (!isFewer) return report.counted && fullest?.counted ? [] : lostGoPackages(report, reports, evidence);
  const text = `only ${report.passed} of the ${ran(fullest)} tests that ran before pass now`;
  const touched = evidence.changes.filter(({ testSide, status }) => testSide && status !== "added");
  const { before, after } = evidence;
  return touched.length === 0
    ? [{ text }]
    : touched.map(({ path }) => ({ file: path, line: firstDifference(before.get(path), after.get(path)), text }));
}
