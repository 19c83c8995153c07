/** `cargo test`. Each binary is a run, and its root source stands as the file of its tests. */
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, messageOf, numberOf, type Run, type Status, withFailures } from "./run.ts";

const RESULT = /^test (.*?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok$|FAILED$|ignored)/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; /;
const WORDS: Readonly<Record<string, Status>> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

export function readCargo(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let listed: TestResult[] = [];
  let failures: TestResult[] = [];
  let file: string | undefined;
  let section: "list" | "printed" | undefined;
  let isAmongFailures = false;
  lines.forEach((line, index) => {
    // With --show-output, passing tests have their output shown in the same form.
    if (line === "failures:" || line === "successes:") isAmongFailures = line === "failures:";
    const summary = SUMMARY.exec(line);
    const printer = /^---- (.*) stdout ----$/.exec(line)?.[1];
    if (section && printer) {
      section = "printed";
      if (isAmongFailures) failures.push(failureAt(lines, index, testOf(printer, "failed", file)));
    } else if (section === "printed") {
      if (line === "failures:" || line === "successes:") section = "list";
    } else if (section && summary) {
      const [, passed = 0, failed = 0, skipped = 0] = summary.map(Number);
      runs.push(ended("cargo", withFailures(listed, failures), { passed, failed, skipped }));
      [listed, failures, section, file] = [[], [], undefined, undefined];
    } else if (/^running \d+ tests?$/.test(line)) {
      if (section) runs.push(cutOff("cargo", listed));
      [listed, failures, section] = [[], [], "list"];
    } else {
      file = /^ +Running (?:unittests )?(.*\.rs) \(/.exec(line)?.[1] ?? file;
      const [, title, word] = RESULT.exec(line) ?? /^(\S.*) --- (FAILED)$/.exec(line) ?? [];
      if (title) listed.push(testOf(title, WORDS[word!]!, file));
      const unbuilt = /^error: could not compile `([^`]*)` \((?:lib |bin "[^"]*" )?test\b/.exec(line);
      if (unbuilt) runs.push(ended("cargo", [failedFile(unbuilt[1]!, line)]));
    }
  });
  return section ? [...runs, cutOff("cargo", listed)] : runs;
}

/** A doc-test's title holds its line, which moves with every edit above it. */
function testOf(title: string, status: Status, file: string | undefined): TestResult {
  const [, path, item, line] = /^(\S+) - (.*?) ?\(line (\d+)\)$/.exec(title) ?? [];
  return path ? { name: item || "(module)", status, file: path, line: Number(line) } : { name: title, status, file };
}

function failureAt(lines: readonly string[], index: number, test: TestResult): TestResult {
  const body = after(lines, index, (line) => /^(?:---- |failures:$|stack backtrace:|note: run with)/.test(line));
  const panic = body.findIndex((line) => line.startsWith("thread '"));
  const [, file, line] = / panicked at ([^:]*):(\d+):\d+:$/.exec(body[panic] ?? "") ?? [];
  return {
    ...test,
    line: test.line ?? (file === test.file ? numberOf(line) : undefined),
    message: messageOf(file ? body.slice(panic + 1) : body),
  };
}
