/** node:test's spec reporter, and what it shares with its TAP and JUnit reporters. */
import type { TestResult } from "./report.ts";
import { after, type Counts, cutOff, ended, messageOf, nameOf, numberOf, type Run, withoutFiles } from "./run.ts";

export const NODE = "node:test";

const SUMMARY =
  /^tests \d+,(?:suites \d+,)?pass (\d+),fail (\d+),cancelled (\d+),skipped (\d+),todo (\d+),duration_ms /;

/** The summary that starts at `index`. Only the whole block counts, since a test may print any one line of it. */
export function summaryAt(lines: readonly string[], index: number, mark: string): Counts | undefined {
  if (!lines[index]!.startsWith(`${mark} tests `)) return undefined;
  const found = SUMMARY.exec(lines.slice(index, index + 8).map((line) => line.slice(2)).join());
  if (!found) return undefined;
  const [, passed = 0, failed = 0, cancelled = 0, skipped = 0, todo = 0] = found.map(Number);
  return { passed, failed: failed + cancelled, skipped: skipped + todo };
}

/**
 * Node reports a file that gave no result as a test named by its path. A real test may be named after a file too,
 * but it seldom takes as long as the start of a process does.
 */
export function standsForFile(name: string, milliseconds: number): boolean {
  return milliseconds >= 10 && /\.[cm]?[jt]sx?$/.test(name) &&
    /^\S+$|^\/|[._-](?:test|spec)\.\w+$|(?:^|\/)tests?\//.test(name);
}

/** The fraction in the duration tells these lines from Mocha's. */
const TIMED = /^( *)([✔✖﹣⚠▶]) (.*?) \((\d+\.\d+)ms\)( # .*)?$/;
const UNTIMED = /^( *)([✖﹣▶]) (.*?)()( # .*)?$/;

export function readNodeSpec(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let tests: TestResult[] = [];
  let parents = new Set<TestResult>();
  let open: string[] = [];
  let isStarted = false;
  for (let index = 0; index < lines.length; index++) {
    const counts = summaryAt(lines, index, "ℹ");
    if (counts) {
      // A suite and a test with subtests look alike. If the others make up the count, all of them were suites.
      const leaves = tests.filter((test) => !parents.has(test));
      const named = leaves.length < counts.passed + counts.failed + counts.skipped ? tests : leaves;
      index = describeFailures(lines, index, named);
      runs.push(ended(NODE, named, withoutFiles(counts, named)));
      [tests, parents, open, isStarted] = [[], new Set(), [], false];
      continue;
    }
    const found = TIMED.exec(lines[index]!) ?? UNTIMED.exec(lines[index]!);
    if (!found) continue;
    const [, indent = "", mark, title = "", duration, directive] = found;
    const depth = indent.length >> 1;
    if (!duration && mark === "▶") {
      open = [...open.slice(0, depth), title];
      continue;
    }
    // ESLint ends with such a line.
    if (!duration && mark === "✖" && depth === 0) continue;
    const isParent = open[depth] === title;
    open = open.slice(0, depth);
    // In early versions of Node 20 a parent's last line does not say how it ended.
    if (mark === "▶") continue;
    const status = directive || mark === "﹣" ? "skipped" : mark === "✔" ? "passed" : "failed";
    const isFile = depth === 0 && !isParent && standsForFile(title, Number(duration));
    const test: TestResult = { name: nameOf(open, title), status, ...(isFile && { isFile, file: title }) };
    tests.push(test);
    if (isParent) parents.add(test);
    isStarted ||= !!duration;
  }
  return isStarted ? [...runs, cutOff(NODE, tests.filter((test) => !parents.has(test)))] : runs;
}

/** Fills in `tests` from the list of failures under a summary, and returns the index of the last line it used. */
function describeFailures(lines: readonly string[], summary: number, tests: TestResult[]): number {
  const start = afterSummary(lines, summary) + 1;
  if (lines[start] !== "✖ failing tests:") return summary;
  // The list has titles without suites, in the order of the tests.
  const places = new Map<string, number[]>();
  for (let at = tests.length - 1; at >= 0; at--) {
    if (tests[at]!.status !== "failed") continue;
    const title = lastTitle(tests[at]!.name);
    places.set(title, places.get(title) ?? []).get(title)!.push(at);
  }
  let index = start + 1;
  for (; /^(?:$| |test at |[✖⚠] )/.test(lines[index] ?? "end"); index++) {
    // Straight after an error's text, this is the first result of another run.
    if (lines[index]!.startsWith("✖") && lines[index - 1]!.startsWith(" ")) break;
    const title = /^✖ (.*?)(?: \([\d.]+ms\))?$/.exec(lines[index]!)?.[1];
    const at = title === undefined ? undefined : places.get(lastTitle(title))?.pop();
    if (at === undefined) continue;
    const [, file = tests[at]!.file, line] = /^test at (.*):(\d+):\d+$/.exec(lines[index - 1]!) ?? [];
    const message = messageOf(after(lines, index, (line) => /^\S/.test(line)));
    tests[at] = { ...tests[at]!, file, line: numberOf(line), message };
  }
  return index - 1;
}

/** A table of coverage may follow the counts. */
function afterSummary(lines: readonly string[], summary: number): number {
  let index = summary + 1;
  while (/^ℹ (?!tests )/.test(lines[index] ?? "")) index++;
  return index;
}

function lastTitle(name: string): string {
  return name.split(" > ").at(-1)!;
}
