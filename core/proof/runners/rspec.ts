/** RSpec. A passing example cannot be told from what one prints, so only failed and pending ones are named. */
import type { TestResult } from "./report.ts";
import { after, ended, failedFile, messageOf, numberOf, type Run, type Status } from "./run.ts";

const SUMMARY = /^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?(?:, \d+ errors? occurred outside of examples)?$/;

export function readRspec(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let tests: TestResult[] = [];
  let status: Status | undefined;
  lines.forEach((line, index) => {
    const summary = SUMMARY.exec(line);
    const name = /^ {2}\d+\) (.*)$/.exec(line)?.[1];
    const unloaded = /^An error occurred while loading (.*)\.$/.exec(line)?.[1];
    if (summary && lines[index - 1]?.startsWith("Finished in ")) {
      const [all = 0, failed = 0, skipped = 0] = summary.slice(1).map((digits) => Number(digits ?? 0));
      runs.push(ended("rspec", tests, { passed: Math.max(0, all - failed - skipped), failed, skipped }));
      [tests, status] = [[], undefined];
    } else if (line.startsWith("Pending: (Failures listed here")) status = "skipped";
    else if (line === "Failures:") status = "failed";
    else if (unloaded) {
      tests.push(failedFile(unloaded, messageOf(after(lines, index, (line) => line.startsWith("# ")))));
    } else if (name && status) {
      const body = after(lines, index, (line) => /^(?:\S| {2}\d+\) )/.test(line));
      const [, file, at] = /^ +# (.*?_spec\.rb):(\d+)/.exec(body.findLast((line) => /_spec\.rb:\d/.test(line)) ?? "") ??
        [];
      const message = status === "failed" ? messageOf(body.filter((line) => !/^ +# /.test(line))) : undefined;
      tests.push({ name, status, file, line: numberOf(at), message });
    }
  });
  return runs;
}
