/** PHPUnit. Its output names only the tests that fail; `--log-junit` names them all. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, messageOf, numberOf, type Run, sum } from "./run.ts";

const FRAME = /^(\/.*):(\d+)$/;

export function readPhpunit(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let tests: TestResult[] | undefined;
  let isAmongFailures = false;
  lines.forEach((line, index) => {
    const kind = /^There (?:was|were) \d+ (.*):$/.exec(line)?.[1];
    const name = /^\d+\) (\S+::.*)$/.exec(line)?.[1];
    const all = /^(?:OK \((\d+) tests?, \d+ assertions?\)$|Tests: (\d+), Assertions: |No tests executed!$)/.exec(line);
    if (/^PHPUnit \d\S* (?:by Sebastian|#)/.test(line)) {
      if (tests) runs.push(cutOff("phpunit", tests));
      [tests, isAmongFailures] = [[], false];
    } else if (!tests) return;
    else if (kind) isAmongFailures = /^(?:failure|error)/.test(kind);
    else if (all) {
      const failed = sum(line, /(?:Errors|Failures): (\d+)/g);
      const skipped = sum(line, /(?:Skipped|Incomplete): (\d+)/g);
      const passed = Math.max(0, Number(all[1] ?? all[2] ?? 0) - failed - skipped);
      runs.push(ended("phpunit", tests, { passed, failed, skipped }));
      tests = undefined;
    } else if (name && isAmongFailures) {
      const body = after(lines, index, (line) => /^(?:\d+\) |--$|FAILURES!|ERRORS!)/.test(line));
      const [, file, at] = FRAME.exec(body.findLast((line) => FRAME.test(line)) ?? "") ?? [];
      const message = messageOf(body.filter((line) => !FRAME.test(line)));
      // The values of a data set follow its name, and are no part of it.
      const title = name.replace(/^(\S+ with data set (?:#\d+|"[^"]*")) \(.*/, "$1");
      tests.push({ name: title, status: "failed", file, line: numberOf(at), message });
    }
  });
  return tests ? [...runs, cutOff("phpunit", tests)] : runs;
}
