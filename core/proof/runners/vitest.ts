/** Vitest. It lists passing tests with `--reporter=verbose`, and in some versions for a file that has a failure. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, messageOf, nameOf, numberOf } from "./run.ts";
import { type Run, type Status, sum, withFailures } from "./run.ts";

/** A project's label comes before the file: between bars, or between spaces when there is colour. */
const ENTRY = /^( +)([✓×↓□❯]) (?:\|[^|]*\| | \S+ {2})?(.*?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))?$/;
const FAILURE = /^ FAIL {2}(?:\|[^|]*\| | \S+ {2})?(.*?)(?: > (.*)| \[ .*)?$/;
const MARKS: Readonly<Record<string, Status>> = { "✓": "passed", "×": "failed" };

export function readVitest(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let listed: TestResult[] = [];
  let failures: TestResult[] = [];
  let isOpen = false;
  let section: string | undefined;
  let file: string | undefined;
  let suites: string[] = [];
  const close = (run: Run): void => {
    runs.push(run);
    [listed, failures, isOpen, section, file] = [[], [], false, undefined, undefined];
  };
  lines.forEach((line, index) => {
    if (/^ (?:RUN|DEV) {2}v\d/.test(line)) {
      if (isOpen) close(cutOff("vitest", withFailures(listed, failures)));
      isOpen = true;
    } else if (line.startsWith("      Tests  ") && lines[index - 1]?.startsWith(" Test Files  ")) {
      const counts = {
        passed: sum(line, / (\d+) passed/g),
        failed: sum(line, / (\d+) failed/g),
        skipped: sum(line, / (\d+) (?:skipped|todo|expected fail)/g),
      };
      close(ended("vitest", withFailures(listed, failures), counts));
    } else if (!isOpen) return;
    else if (line.startsWith("No test files found")) close(ended("vitest", []));
    else if (line.startsWith("⎯")) section = / Failed (Suites|Tests) /.exec(line)?.[1] ?? section;
    else if (section) {
      const [, path, name] = FAILURE.exec(line) ?? [];
      if (path) failures.push(failureAt(lines, index, path, section === "Tests" ? name : undefined));
    } else {
      const [, indent, mark = "", text = ""] = ENTRY.exec(line) ?? [];
      const status = MARKS[mark] ?? "skipped";
      if (indent === " ") {
        const split = text.indexOf(" > ");
        [file, suites] = [/^(.*) \(\d+ tests?\b/.exec(text)?.[1], []];
        if (split > 0) listed.push({ name: text.slice(split + 3), status, file: text.slice(0, split) });
      } else if (indent && file) {
        const depth = (indent.length - 3) >> 1;
        const suite = /^(.*) \(\d+\)$/.exec(text)?.[1];
        // A slow test may be shown without its suites, and would then have another name than in other runs.
        if (depth > suites.length) return;
        suites = suites.slice(0, depth);
        if (suite && !/\dms$/.test(line)) suites.push(suite);
        else listed.push({ name: nameOf(suites, text), status, file });
      }
    }
  });
  return isOpen ? [...runs, cutOff("vitest", withFailures(listed, failures))] : runs;
}

function failureAt(lines: readonly string[], index: number, file: string, name: string | undefined): TestResult {
  // Tests that fail alike share one error, under all their names.
  const body = after(lines, index, (line) => line.startsWith("⎯")).filter((line) => !line.startsWith(" FAIL  "));
  if (!name) return failedFile(file, messageOf(body));
  const line = /:(\d+):\d+$/.exec(body.find((line) => line.includes(`${file}:`)) ?? "")?.[1];
  return { name, status: "failed", file, line: numberOf(line), message: messageOf(body) };
}
