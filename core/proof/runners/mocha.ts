/** Mocha. It prints no heading, so a run is known only by its summary. */
import type { TestResult } from "./report.ts";
import { after, ended, indentOf, messageOf, nameOf, numberOf, type Run, sum } from "./run.ts";

const TEST = /^ +([✔✓-]|\d+\)) (.*?)(?: \(\d+ms\))?$/;

export function readMocha(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let start = 0;
  lines.forEach((line, index) => {
    if (/^Error: No test files found/.test(line)) runs.push(ended("mocha", []));
    if (!/^ {2}\d+ passing \(\d+\w+\)$/.test(line) || lines[index - 1]) return;
    const summary = [line, ...after(lines, index, (line) => !/^ {2}\d+ (?:pending|failing)$/.test(line))].join();
    const counts = {
      passed: sum(summary, / (\d+) passing/g),
      failed: sum(summary, / (\d+) failing/g),
      skipped: sum(summary, / (\d+) pending/g),
    };
    const listed = listOf(lines.slice(start, index));
    // What an earlier program printed may look like the list, so no more are taken than were counted.
    const last = (status: "passed" | "skipped"): TestResult[] =>
      counts[status] > 0 ? listed.filter((test) => test.status === status).slice(-counts[status]) : [];
    runs.push(
      ended("mocha", last("passed").concat(last("skipped"), failuresAfter(lines, index, counts.failed)), counts),
    );
    start = index + 1;
  });
  return runs;
}

function listOf(lines: readonly string[]): TestResult[] {
  const tests: TestResult[] = [];
  let suites: string[] = [];
  let isInSuite = false;
  lines.forEach((line, index) => {
    const depth = indentOf(line) / 2 - 1;
    if (depth < 0 || depth > suites.length || !Number.isInteger(depth)) return;
    const [, mark, title] = TEST.exec(line) ?? [];
    if (mark) {
      isInSuite = depth > 0;
      const status = mark === "-" ? "skipped" : "passed";
      if (!mark.endsWith(")")) tests.push({ name: nameOf(suites.slice(0, depth), title!), status });
    } else if (depth > 0 || !isInSuite || !lines[index - 1]) {
      // An empty line comes between outer suites, and tells a title from an object that a test prints.
      suites = [...suites.slice(0, depth), line.trim()];
    }
  });
  return tests;
}

function failuresAfter(lines: readonly string[], summary: number, count: number): TestResult[] {
  const tests: TestResult[] = [];
  for (let index = summary + 1; index < lines.length && tests.length < count; index++) {
    if (/^ {2}\d+ passing \(/.test(lines[index]!)) break;
    const ordinal = `  ${tests.length + 1}) `;
    if (!lines[index]!.startsWith(ordinal)) continue;
    const block = [lines[index]!.slice(ordinal.length), ...after(lines, index, (line) => /^ {2}\d+\) /.test(line))];
    // A suite's title may end in a colon too, but then the test's title is still to come, further in.
    const last = block.findIndex((line, at) => line.endsWith(":") && indentOf(block[at + 1] ?? "") < 7 + 2 * at);
    const name = block.slice(0, last + 1).map((line) => line.trim()).join(" > ").slice(0, -1) || block[0]!;
    const body = block.slice(last + 1);
    const [, file, line] = /\(([^()]*):(\d+):\d+\)$/.exec(body.find((line) => /^ +at Context\./.test(line)) ?? "") ??
      [];
    tests.push({ name, status: "failed", file, line: numberOf(line), message: messageOf(body) });
  }
  return tests;
}
