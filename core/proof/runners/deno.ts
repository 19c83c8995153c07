/** Deno. A step counts as a test, as a subtest does in node:test: `describe` and `it` are built on steps. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, messageOf, nameOf, numberOf } from "./run.ts";
import { type Counts, type Run, type Status, sum, withoutFiles } from "./run.ts";

const RESULT = /^( *)(\S.*?) \.\.\.(?: (ok|FAILED|ignored|cancelled)(?: \([^()]*\)){0,2})?$/;
const SUMMARY = /^(?:ok|FAILED) \| \d+ passed.* \(\d\w*\)$/;
const MARKS: Readonly<Record<string, Status>> = { ok: "passed", ignored: "skipped" };

export function readDeno(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let listed: TestResult[] = [];
  let failures: TestResult[] = [];
  let file: string | undefined;
  let parents: string[] = [];
  let section: "list" | "output" | "errors" | "names" = "list";
  lines.forEach((line, index) => {
    if (section === "output") {
      if (line.endsWith("output end -----")) section = "list";
    } else if (/------- (?:p\w+-test )?output -------$/.test(line)) section = "output";
    else if (SUMMARY.test(line)) {
      const tests = described(listed, failures);
      runs.push(ended("deno", tests, withoutFiles(countsOf(line), tests)));
      [listed, failures, file, section] = [[], [], undefined, "list"];
    } else if (line === "error: No test modules found") runs.push(ended("deno", []));
    else if (line === " ERRORS" && listed.length > 0) section = "errors";
    else if (line === " FAILURES" && section === "errors") section = "names";
    else if (section === "errors") {
      const failure = failureAt(lines, index);
      if (failure) failures.push(failure);
    } else if (section === "list") {
      file = /^running \d+ tests? from (.*)$/.exec(line)?.[1] ?? file;
      const broken = /^Uncaught error from (.*) FAILED$/.exec(line);
      if (broken) listed.push(failedFile(broken[1]!));
      const [, indent = "", text, mark] = RESULT.exec(line) ?? [];
      if (!text) return;
      // With --parallel, each line has its own file and parents.
      const [, path, title = text] = file ? [] : /^(\.\.?\/.*?) => (.*)$/.exec(text) ?? [];
      parents = parents.slice(0, indent.length >> 1);
      if (!mark) parents.push(title);
      else if (file ?? path) {
        const name = nameOf(parents, title.replaceAll(" ... ", " > "));
        listed.push({ name, status: MARKS[mark] ?? "failed", file: file ?? path });
      }
    }
  });
  return file || listed.length > 0 ? [...runs, cutOff("deno", listed)] : runs;
}

/** The place of an error is where the test was declared, which may be a helper's file, so only names are matched. */
function described(listed: readonly TestResult[], failures: readonly TestResult[]): TestResult[] {
  const waiting = new Map<string, TestResult[]>();
  for (const each of failures.toReversed()) {
    waiting.set(each.name, waiting.get(each.name) ?? []).get(each.name)!.push(each);
  }
  return listed.map((test) => {
    const failure = test.status === "failed" ? waiting.get(test.name)?.pop() : undefined;
    return failure
      ? { ...test, message: failure.message, line: failure.file === test.file ? failure.line : undefined }
      : test;
  });
}

function countsOf(summary: string): Counts {
  const count = (word: string): number =>
    sum(summary, new RegExp(` (\\d+) ${word}`, "g")) + sum(summary, new RegExp(`${word} \\((\\d+) step`, "g"));
  return { passed: count("passed"), failed: count("failed"), skipped: count("ignored") };
}

function failureAt(lines: readonly string[], index: number): TestResult | undefined {
  if (!lines[index + 1]?.startsWith("error: ")) return undefined;
  const body = after(lines, index, (line) => /^ +at |^ FAILURES$/.test(line));
  // The line that threw is quoted, over a caret.
  const message = messageOf(body.at(-1)?.trim() === "^" ? body.slice(0, -2) : body)?.slice("error: ".length);
  const heading = lines[index]!;
  if (heading.endsWith(" (uncaught error)")) return failedFile(heading.slice(0, -" (uncaught error)".length), message);
  const arrow = heading.lastIndexOf(" => ");
  const [, file, line] = /^(.*):(\d+):\d+$/.exec(heading.slice(arrow + 4)) ?? [];
  if (arrow < 0) return undefined;
  return {
    name: heading.slice(0, arrow).replaceAll(" ... ", " > "),
    status: "failed",
    file,
    line: numberOf(line),
    message,
  };
}
