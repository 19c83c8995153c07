/** unittest's own output, for a run that left no record (see python_hook.ts). It names passes with `-v`. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, messageOf, numberOf, type Run, sum, withFailures } from "./run.ts";

const TEST = /^([\w.]+) \(([\w.]+)\)(?: \.\.\.|$)/;
const OUTCOME = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped ['"].*|expected failure|unexpected success)$/;
const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)/;
const isRule = (line = ""): boolean => /^(?:={70}|-{70})$/.test(line);

export function readUnittest(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let listed: TestResult[] = [];
  let failures: TestResult[] = [];
  let waiting: TestResult | undefined;
  let isStarted = false;
  lines.forEach((line, index) => {
    const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(line);
    const verdict = lines[index + 2] ?? "";
    const failure = FAILURE.exec(line);
    if (ran && isRule(lines[index - 1]) && /^(?:OK|FAILED|NO TESTS RAN)\b/.test(verdict)) {
      const tests = withFailures(listed, failures);
      // The verdict counts each subtest that failed, so the tests are counted by their names.
      const named = withFailures([], failures).filter((test) => !test.isFile).length;
      const failed = Math.max(
        named,
        sum(verdict, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g) - failures.length,
      );
      const skipped = sum(verdict, /(?:skipped|expected failures)=(\d+)/g);
      const unloaded = failures.filter((test) => test.isFile && test.name === test.file).length;
      const passed = Math.max(0, Number(ran[1]) - failed - skipped - unloaded);
      runs.push(ended("unittest", tests, { passed, failed, skipped }));
      [listed, failures, waiting, isStarted] = [[], [], undefined, false];
    } else if (failure && isRule(lines[index - 1])) {
      failures.push(failureAt(lines, index, testOf(failure)));
    } else if (failures.length === 0) {
      const test = TEST.exec(line);
      if (test) waiting = testOf(test);
      isStarted ||= !!test && line.includes(" ...");
      // What the test prints, or its docstring, comes between its name and its outcome.
      const outcome = waiting && OUTCOME.exec(line)?.[1];
      if (!waiting || !outcome) return;
      const status = outcome === "ok" ? "passed" : /^(?:skipped|expected)/.test(outcome) ? "skipped" : "failed";
      listed.push({ ...waiting, status });
      waiting = undefined;
    }
  });
  return isStarted ? [...runs, cutOff("unittest", listed)] : runs;
}

function testOf([, method = "", place = ""]: RegExpExecArray): TestResult {
  const fileOf = (module: string): string => `${module.replaceAll(".", "/")}.py`;
  const unloaded = /^unittest\.loader\.\w+(?:\.(.*))?$/.exec(place);
  if (unloaded) return failedFile(fileOf(unloaded[1] ?? method));
  // Before Python 3.11 the place ends with the class.
  const parts = (place.endsWith(`.${method}`) ? place.slice(0, -method.length - 1) : place).split(".");
  const isOfModule = method.endsWith("Module");
  const name = isOfModule ? method : `${parts.pop()}.${method}`;
  const file = parts.join() === "__main__" ? undefined : fileOf(parts.join("."));
  return { name, status: "failed", file, ...(/^(?:setUp|tearDown)(?:Class|Module)$/.test(method) && { isFile: true }) };
}

function failureAt(lines: readonly string[], index: number, test: TestResult): TestResult {
  const rule = isRule(lines[index + 1]) ? index + 1 : index + 2;
  const body = after(lines, rule, isRule);
  const frame = body.findLastIndex((line) => line.startsWith('  File "'));
  const error = body.findIndex((line, at) => at > frame && /^\S/.test(line));
  const line = /", line (\d+)/.exec(body.findLast((line) => line.includes(`${test.file}", line`)) ?? "")?.[1];
  return { ...test, line: numberOf(line), message: messageOf(body.slice(error)) };
}
