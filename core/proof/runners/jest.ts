/** Jest. It lists passing tests only with `--verbose`, or when it runs a single file. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, indentOf, messageOf, nameOf, numberOf } from "./run.ts";
import { type Run, type Status, sum, withFailures } from "./run.ts";

/** Vitest's failures begin alike, but go on with " > ". */
const FILE = /^ ?(PASS|FAIL) {1,2}(?!.* > )(.+\.(?:[cm]?[jt]sx?|coffee))(?: \(\d[^()]*\))?$/;
const TEST = /^ +(✓|✕|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
const MARKS: Readonly<Record<string, Status>> = { "✓": "passed", "✕": "failed" };

export function readJest(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let listed: TestResult[] = [];
  let failures: TestResult[] = [];
  let file: string | undefined;
  let hasFailed = false;
  let suites: string[] | undefined;
  lines.forEach((line, index) => {
    const header = FILE.exec(line);
    if (header) [file, hasFailed, suites] = [header[2]!.replace(/^\.\//, ""), header[1] === "FAIL", []];
    else if (line.startsWith("Tests: ") && lines[index - 1]?.startsWith("Test Suites: ")) {
      const counts = {
        passed: sum(line, / (\d+) passed/g),
        failed: sum(line, / (\d+) failed/g),
        skipped: sum(line, / (\d+) (?:skipped|todo)/g),
      };
      runs.push(ended("jest", withFailures(listed, failures), counts));
      [listed, failures, file, hasFailed, suites] = [[], [], undefined, false, undefined];
    } else if (/^No tests found(?:, exiting with code| related to files)/.test(line)) runs.push(ended("jest", []));
    else if (line.startsWith("  ● ")) {
      suites = undefined;
      if (hasFailed && !/^ {2}● (?:Console$| )/.test(line)) failures.push(failureAt(lines, index, file!));
    } else if (!line.startsWith("  ")) suites = undefined;
    else if (suites) {
      const [, mark, title] = TEST.exec(line) ?? [];
      suites = suites.slice(0, (indentOf(line) >> 1) - 1);
      if (mark) listed.push({ name: nameOf(suites, title!), status: MARKS[mark] ?? "skipped", file });
      else suites.push(line.trim());
    }
  });
  const hasExited = lines.some((line) => line.startsWith("  ●  process.exit called with"));
  return file || (hasExited && runs.length === 0) ? [...runs, cutOff("jest", withFailures(listed, failures))] : runs;
}

function failureAt(lines: readonly string[], index: number, file: string): TestResult {
  const title = lines[index]!.slice(4);
  const body = after(lines, index, (line) => /^ {0,2}\S/.test(line));
  const message = messageOf(body);
  if (title === "Test suite failed to run") return failedFile(file, message);
  const line = /:(\d+):\d+\)?$/.exec(body.find((line) => line.includes(`${file}:`)) ?? "")?.[1];
  return { name: title.replaceAll(" › ", " > "), status: "failed", file, line: numberOf(line), message };
}
