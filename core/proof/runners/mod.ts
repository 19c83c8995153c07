/** Reads the result of each test from one run of a check. */
import { printable } from "../../util/text.ts";
import { JUNIT, readJunit } from "./junit.ts";
import { NODE } from "./node.ts";
import { readRecord } from "./python_hook.ts";
import type { TestReport, TestResult } from "./report.ts";
import { type Counts, type Run, type Status, STATUSES, tally } from "./run.ts";
import { streamsOf } from "./streams.ts";
import { RUNNERS } from "./table.ts";

export { reportingEnv } from "./python_hook.ts";
export type { TestReport, TestResult } from "./report.ts";
export { isRunner } from "./table.ts";

/**
 * `reportFiles` are the texts of the files in the folder given to `reportingEnv`, and of any JUnit files that the run
 * wrote. Other texts among them are passed over. The result is undefined if no runner is recognised.
 */
export function readTests(output: string, reportFiles: readonly string[]): TestReport | undefined {
  const text = printable(output);
  const rows = RUNNERS.filter(({ signs }) => signs.some((sign) => text.includes(sign)));
  const printed = rows.length > 0 ? streamsOf(text).flatMap((lines) => rows.flatMap(({ read }) => read(lines))) : [];
  const records = reportFiles.flatMap((file) => readRecord(file) ?? []);
  const junit = reportFiles.flatMap((file) => readJunit(file) ?? []);
  // Each run counts once, from the source that says most about it. Node's JUnit leaves out tests that have subtests.
  const best = records.concat(printed.filter((run) => run.runner === NODE));
  const rest = without(printed.filter((run) => run.runner !== NODE), records);
  const files = without(junit, best);
  const runs = best.concat(files, without(rest, files.filter((run) => run.finished)));
  return runs.length > 0 ? reportOf(runs) : undefined;
}

const countsOf = (run: Run): Counts => run.counts ?? tally(run.tests);
const sizeOf = ({ passed, failed, skipped }: Counts): number => passed + failed + skipped;

/** `runs`, less the one that each of `others` also describes: that of the same runner with the nearest counts. */
function without(runs: readonly Run[], others: readonly Run[]): Run[] {
  const left = new Map(runs.map((run) => [run, countsOf(run)]));
  for (const other of others) {
    const theirs = countsOf(other);
    let twin: Run | undefined;
    let least = Infinity;
    for (const [run, counts] of left) {
      // One file holds all the packages of a `go test`.
      if (run.runner === "go" && other.runner === "go") left.delete(run);
      const distance = STATUSES.reduce((total, status) => total + Math.abs(counts[status] - theirs[status]), 0);
      // Only the number of tests ties an unsigned file to a run: the two may disagree on what is a failure.
      const mayBeSame = run.runner === other.runner ||
        ([run.runner, other.runner].includes(JUNIT) && sizeOf(counts) === sizeOf(theirs));
      if (mayBeSame && distance < least) [twin, least] = [run, distance];
    }
    if (twin) left.delete(twin);
  }
  return [...left.keys()];
}

function reportOf(runs: readonly Run[]): TestReport {
  const total = (status: Status): number => runs.reduce((sum, run) => sum + countsOf(run)[status], 0);
  const packages = runs.flatMap((run) => run.package ?? []);
  return {
    runners: [...new Set(runs.map((run) => run.runner))],
    tests: runs.flatMap((run) => run.tests).map(withoutGaps),
    passed: total("passed"),
    failed: total("failed"),
    skipped: total("skipped"),
    namesAll: runs.every(({ tests, counts }) => {
      const named = tally(tests);
      return counts && STATUSES.every((status) => named[status] >= counts[status]);
    }),
    counted: runs.every((run) => run.counts),
    finished: runs.every((run) => run.finished),
    ...(packages.length > 0 && { packages }),
  };
}

/** A result is stored as JSON, so it has no undefined fields. Only a failure has a message. */
function withoutGaps({ name, status, file, line, message, isFile }: TestResult): TestResult {
  return {
    name,
    status,
    ...(file && { file }),
    ...(line !== undefined && { line }),
    ...(message && status === "failed" && { message }),
    ...(isFile && { isFile }),
  };
}
