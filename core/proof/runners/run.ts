/** One start of one runner, and what the readers share to describe it. */
import { clip } from "../../util/text.ts";
import type { TestResult } from "./report.ts";

export type Status = TestResult["status"];
export type Counts = Readonly<Record<Status, number>>;

export type Run = {
  readonly runner: string;
  readonly tests: readonly TestResult[];
  /** Absent if the runner gave none. */
  readonly counts?: Counts;
  readonly finished: boolean;
  /** The Go package, if tests ran in it. */
  readonly package?: string;
};

export const STATUSES: readonly Status[] = ["passed", "failed", "skipped"];

export function tally(tests: readonly TestResult[], ofFiles = false): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const test of tests) if (!!test.isFile === ofFiles) counts[test.status]++;
  return counts;
}

export function ended(runner: string, tests: readonly TestResult[], counts: Counts = tally(tests)): Run {
  return { runner, tests, counts, finished: true };
}

export function cutOff(runner: string, tests: readonly TestResult[]): Run {
  return { runner, tests, finished: false };
}

/** For a runner whose summary counts a file as a test. */
export function withoutFiles(counts: Counts, tests: readonly TestResult[]): Counts {
  const files = tally(tests, true);
  const less = (status: Status): number => Math.max(0, counts[status] - files[status]);
  return { passed: less("passed"), failed: less("failed"), skipped: less("skipped") };
}

export function failedFile(file: string, message?: string): TestResult {
  return { name: file, status: "failed", file, message, isFile: true };
}

/** The sum of the numbers that a global pattern captures. */
export function sum(text: string, pattern: RegExp): number {
  let total = 0;
  for (const [, number] of text.matchAll(pattern)) total += Number(number);
  return total;
}

export function numberOf(digits: string | undefined): number | undefined {
  return Number(digits) || undefined;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The cost of a name is bounded, however deep the input claims to be nested. */
export function nameOf(suites: readonly string[], title: string): string {
  return [...suites.slice(0, 20), title].join(" > ");
}

const MOST_LINES = 80;

/** The lines after `index`, up to one that ends them. The bound keeps a reader that looks ahead linear. */
export function after(lines: readonly string[], index: number, isEnd: (line: string) => boolean): string[] {
  const found: string[] = [];
  for (let at = index + 1; at <= index + MOST_LINES; at++) {
    const line = lines[at];
    if (line === undefined || isEnd(line)) break;
    found.push(line);
  }
  return found;
}

/** A stack frame, or a line of quoted source. What follows the first of them is about the runner. */
const FRAME = /^\s*(?:at (?:async |new )?\S+(?: \[as \S+\])?(?: \(|:\d+)|❯ .*:\d+$|(?:> )?\d+ ?\|(?: |$))/;

export function messageOf(lines: readonly string[]): string | undefined {
  const text = after(lines, -1, (line) => FRAME.test(line));
  const margin = Math.min(...text.filter((line) => line.trim()).map(indentOf));
  return clip(text.map((line) => line.slice(margin)).join("\n").trim(), 600) || undefined;
}

/** Adds failures that a runner describes after its list of tests, without naming any test twice. */
export function withFailures(listed: readonly TestResult[], failures: readonly TestResult[]): TestResult[] {
  const keyOf = ({ file, name }: TestResult): string => `${file}\n${name}`;
  const described = new Map<string, TestResult>();
  for (const failure of failures) if (!described.has(keyOf(failure))) described.set(keyOf(failure), failure);
  const unlisted = new Map(described);
  return listed.map((test) => {
    if (test.status !== "failed") return test;
    unlisted.delete(keyOf(test));
    return described.get(keyOf(test)) ?? test;
  }).concat([...unlisted.values()]);
}
