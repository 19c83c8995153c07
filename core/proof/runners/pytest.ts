/** pytest's own output, for a run that left no record (see python_hook.ts). It names passes with `-v` or `-rA`. */
import type { TestResult } from "./report.ts";
import { type Counts, cutOff, ended, messageOf, numberOf, type Run, type Status, sum, withoutFiles } from "./run.ts";

const SUMMARY =
  /^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?)(?:, \d+ [a-z ]+?)*) in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const START = /^=+ test session starts =+$|^[.FEsxX]+ +\[ *\d+%\]$/;
const VERBOSE = /^([^:]+\.\w+::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: |$)/;
const SHORT = /^(?:\[gw\d+\] \[ *\d+%\] )?(PASSED|FAILED|ERROR|XFAIL|XPASS|SKIPPED) ([^:[]+\.\w+(?:::.*| - .*)?)$/;
const SUBTEST = /^SUBFAILED\b.{0,500}? ([^\s:]+\.py::.+?)(?: - .*)?$/;
const WORDS: Readonly<Record<string, Status>> = {
  PASSED: "passed",
  SKIPPED: "skipped",
  XFAIL: "skipped",
  XPASS: "skipped",
};

type Trace = { readonly errors: string[]; readonly lines: Map<string, string> };
type Open = {
  readonly tests: Map<string, TestResult>;
  readonly traces: Map<string, Trace>;
  /** For each failed subtest, its test. */
  readonly subtests: string[];
  /** The tests that the summary counts as failed in their own right. */
  readonly failed: Set<string>;
  section: "list" | "traces" | "captured" | "short";
  trace?: Trace;
  /** A summary under what a test printed. It is the run's own only if no other follows. */
  counts?: Counts;
  /** `-qq` prints no summary, so this is all that shows its end. */
  hasRunAll?: boolean;
  hasExited?: boolean;
};

export function readPytest(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let open: Open | undefined;
  const fresh = (): Open => ({ tests: new Map(), traces: new Map(), subtests: [], failed: new Set(), section: "list" });
  const close = (): undefined => {
    if (open) runs.push(runOf(open));
    return undefined;
  };
  for (const line of lines) {
    if (START.test(line)) {
      if (open?.counts) open = close();
      open ??= fresh();
    } else if (SUMMARY.test(line)) {
      open ??= fresh();
      open.counts = {
        passed: sum(line, /\b(\d+) passed/g),
        failed: sum(line, /\b(\d+) (?:failed|error)/g),
        skipped: sum(line, /\b(\d+) (?:skipped|xfailed|xpassed)/g),
      };
      if (open.section !== "captured") open = close();
    } else if (/^=+ (?:ERRORS|FAILURES|short test summary info) =+$/.test(line)) {
      open ??= fresh();
      open.section = line.includes("short") ? "short" : "traces";
    } else if (open) read(open, line);
    if (open && line.endsWith("[100%]")) open.hasRunAll = true;
    if (open && /^!+ (?:_pytest\.outcomes\.Exit|KeyboardInterrupt)/.test(line)) open.hasExited = true;
  }
  close();
  return runs;
}

function read(open: Open, line: string): void {
  if (open.section === "list" || open.section === "short") {
    const [, id, word] = VERBOSE.exec(line) ?? [];
    const short = open.section === "short" || line.startsWith("[gw") ? SHORT.exec(line) : null;
    const subtest = SUBTEST.exec(line)?.[1];
    if (subtest) {
      open.subtests.push(subtest);
      note(open, line.slice(line.indexOf(subtest)), "SUBFAILED");
    } else if (short) note(open, short[2]!, short[1]!);
    else if (id && open.section === "list") note(open, id, word!);
    return;
  }
  const heading = /^_+ (?:ERROR (?:at \w+ of|collecting) )?(.*[^ _]|.*\w_) _+$/.exec(line)?.[1];
  if (heading) {
    open.trace = { errors: [], lines: new Map() };
    open.traces.set(heading, open.trace);
    open.section = "traces";
  } else if (/^-+ Captured /.test(line)) open.section = "captured";
  else if (open.section === "traces") {
    const place = /^([^:]+):(\d+):/.exec(line);
    if (/^E(?: |$)/.test(line)) open.trace?.errors.push(line.slice(1));
    else if (place) open.trace?.lines.set(place[1]!, place[2]!);
  }
}

function note({ tests, traces, failed }: Open, text: string, word: string): void {
  // A parameter may itself hold " - ".
  const bracket = text.indexOf("[");
  const dash = text.indexOf(" - ");
  const end = bracket >= 0 && bracket < dash ? text.indexOf("] - ") + 1 : dash;
  const id = end > 0 ? text.slice(0, end) : text;
  const [file = "", ...titles] = id.split("::");
  const status = WORDS[word] ?? "failed";
  if (word === "FAILED") failed.add(id);
  // A test that passed and then failed in its teardown is listed as both.
  if (status !== "failed" && tests.has(id)) return;
  const trace = traces.get(titles.join(".") || file);
  const message = messageOf(trace?.errors ?? []) ?? messageOf([text.slice(id.length + 3)]);
  tests.set(id, {
    name: titles.join("::") || file,
    status,
    file,
    ...(status === "failed" && { message, line: numberOf(trace?.lines.get(file)) }),
    ...(titles.length === 0 && { isFile: true }),
  });
}

/** The summary counts each failed subtest as a failure, and a `unittest` case that has one as a pass. */
function withoutSubtests({ passed, failed, skipped }: Counts, open: Open): Counts {
  const miscounted = new Set(open.subtests.filter((id) => !open.failed.has(id))).size;
  return { passed: passed - miscounted, failed: failed - open.subtests.length + miscounted, skipped };
}

function runOf(open: Open): Run {
  const { tests, counts, hasRunAll = false, hasExited } = open;
  const named = [...tests.values()];
  if (hasExited) return cutOff("pytest", named);
  return counts
    ? ended("pytest", named, withoutFiles(withoutSubtests(counts, open), named))
    : { runner: "pytest", tests: named, finished: hasRunAll };
}
